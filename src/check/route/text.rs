//! A route's findings, for the terminal.

use super::blame::{ObjectCost, TextureCost, figure};
use super::findings::RouteFindings;
use super::profile::stretches;
use crate::check::slow::advice_text;
use crate::check::text::faults;
use crate::console::plain;
use crate::table::{Table, grouped, megabytes};

/// Rows of the profile.
const STRETCHES: usize = 20;
/// Characters in its longest bar.
const BAR: usize = 32;
/// Station names in one of its rows.
const NAMES: usize = 2;
pub(super) const HEAVIEST_OBJECTS: usize = 8;
/// Rows for each of draws and memory.
pub(super) const HEAVIEST_TEXTURES: usize = 4;

/// With `is_whole`, no file and no advice is left out.
pub(super) fn text(findings: &RouteFindings, is_whole: bool) -> String {
    let costs = &findings.openbve;
    let mut text = format!("In OpenBVE: {}\n", costs.totals());
    if !findings.worst.is_empty() {
        let most = |usual| if is_whole { usize::MAX } else { usual };
        text += &format!("\n{}\nThe worst places:\n{}", profile(findings), worst(findings));
        text += "\nIn an average frame:\n";
        text += &objects(costs.blame.objects.iter().take(most(HEAVIEST_OBJECTS))).to_string();
        if !costs.blame.textures.is_empty() {
            text += &format!("\n{}", textures(&costs.heaviest_textures(most(HEAVIEST_TEXTURES))));
        }
    }
    if !costs.advice.is_empty() {
        text += "\nFixes, with the draws that they save at the worst place. Run commands in the Object folder.\n";
        text += &advice_text(&costs.advice, is_whole);
    }
    if let Some(command) = findings.bake_command() {
        text += &format!("\nFor a copy that takes fewer draws, run `{}`.\n", plain(command));
    }
    text += &format!("\n{}: {}.", findings.extent(), faults(&findings.diagnostics));
    text + if is_whole { "\n" } else { " Add --parts to list every file and fix.\n" }
}

pub(super) fn metres(at: f64) -> String {
    format!("{} m", grouped(at.round() as u64))
}

fn profile(findings: &RouteFindings) -> Table<4> {
    let mut table = Table::new([">from", ">most draws", "", "stations"]);
    let rows: Vec<_> = stretches(&findings.profile, STRETCHES).collect();
    for (row, &(from, draws)) in rows.iter().enumerate() {
        let stretch = from..rows.get(row + 1).map_or(f64::INFINITY, |next| next.0);
        let here = findings.stations.iter().filter(|it| stretch.contains(&it.position));
        let names: Vec<_> = here.map(|station| station.name).collect();
        let mut listed = names[..names.len().min(NAMES)].join(", ");
        if names.len() > NAMES {
            listed += &format!(" and {} more", names.len() - NAMES);
        }
        let bar = "#".repeat((draws * BAR).div_ceil(findings.openbve.most_draws));
        table.row([&metres(from), &grouped(draws as u64), &bar, &listed]);
    }
    table
}

fn worst(findings: &RouteFindings) -> Table<5> {
    let ours = format!(">under {}", findings.preset);
    let mut table = Table::new([">at", ">in OpenBVE", &ours, "near", "most from"]);
    for place in &findings.worst {
        let heaviest = place.blame.objects.first();
        let heaviest = heaviest.map(|it| format!("{} ({})", it.path, figure(it.draws)));
        table.row([
            &metres(place.at),
            &grouped(place.openbve_draws as u64),
            &place.draws,
            &place.station.unwrap_or_default(),
            &heaviest.unwrap_or_default(),
        ]);
    }
    table
}

pub(super) fn objects<'a>(rows: impl Iterator<Item = &'a ObjectCost>) -> Table<5> {
    let mut table = Table::new([">draws", ">shown", ">triangles", "object", "first placed by"]);
    for ObjectCost { path, shown, draws, triangles, file, line, .. } in rows {
        let [draws, shown, triangles] = [*draws, *shown, *triangles].map(figure);
        table.row([&draws, &shown, &triangles, path, &format!("{file}:{line}")]);
    }
    table
}

pub(super) fn textures(rows: &[&TextureCost]) -> Table<4> {
    let mut table = Table::new([">draws", ">memory", ">size", "texture"]);
    for TextureCost { path, draws, texture_bytes, size: [width, height] } in rows {
        let size = format!("{width} x {height}");
        table.row([&figure(*draws), &megabytes(*texture_bytes), &size, path]);
    }
    table
}
