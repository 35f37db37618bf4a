//! `check`'s tables for the terminal.

use std::collections::{BTreeMap, HashMap};

use railod_tiers::LevelKind;

use super::findings::{CarFindings, Findings, LevelFindings};
use crate::console::{Message, plain};
use crate::table::{Table, counted, grouped, megabytes};

/// How many file names stand for a group of hidden parts.
const EXAMPLES: usize = 3;

/// Each kind of car's levels and the parts that they hide, and the count of messages.
pub(crate) fn text(findings: &Findings) -> String {
    cars_text(findings, false) + &closing(findings, false)
}

pub(super) fn cars_text(findings: &Findings, every_part: bool) -> String {
    let (mut text, mut told) = (String::new(), HashMap::new());
    for (cars, car) in findings.kinds() {
        text +=
            &format!("{cars}: {}, body {}\n{}", plain(&car.exterior), body_size(car), levels(car));
        text += &camera_levels(car);
        let parts = if every_part { parts(car) } else { hidden_parts(car) };
        text += &match *told.entry(parts.clone()).or_insert(car.index) {
            first if first == car.index || parts.is_empty() => parts,
            first => format!("\n  Its parts are sorted like car {first}'s.\n"),
        };
        text += "\n";
    }
    text
}

pub(super) fn closing(findings: &Findings, every_part: bool) -> String {
    let (cars, faults) = (counted(findings.cars.len(), "car"), faults(&findings.diagnostics));
    let text = format!("{cars} under {}: {faults}.", findings.preset);
    text + if every_part { "\n" } else { " Add --parts to list every part and fix.\n" }
}

/// Such as `1 error, 2 warnings`.
pub(super) fn faults(messages: &[Message]) -> String {
    let count = |severity| messages.iter().filter(|message| message.severity == severity).count();
    let errors = Some(count("error"))
        .filter(|&errors| errors > 0)
        .map(|errors| counted(errors, "error") + ", ");
    errors.unwrap_or_default() + &counted(count("warning"), "warning")
}

pub(super) fn body_size(car: &CarFindings) -> String {
    let [width, height, length] = [0, 1, 2].map(|axis| car.body.max[axis] - car.body.min[axis]);
    format!("{width:.2} x {height:.2} x {length:.2} m")
}

pub(crate) fn level_name(kind: LevelKind) -> &'static str {
    match kind {
        LevelKind::Full => "full detail",
        LevelKind::Tier1 => "tier 1",
        LevelKind::Tier2 => "tier 2",
        LevelKind::StandIn => "stand-in",
        LevelKind::Model => "model",
        LevelKind::None => "nothing",
    }
}

pub(super) fn start(level: &LevelFindings) -> String {
    if level.from == f32::MAX { "--switch".into() } else { format!("{:.0} m", level.from) }
}

pub(super) fn title(level: &LevelFindings) -> String {
    level.model.as_ref().map_or_else(|| level_name(level.kind).into(), plain)
}

fn levels(car: &CarFindings) -> Table<9> {
    let error = if car.levels.iter().any(|level| level.error.is_some()) { ">error" } else { "" };
    let mut table = Table::new([
        ">level",
        ">from",
        "shows",
        ">parts",
        ">triangles",
        ">draws",
        ">in OpenBVE",
        ">textures",
        error,
    ]);
    for (number, level) in car.levels.iter().enumerate() {
        let error = level.error.map(|error| format!("{error:.3}")).unwrap_or_default();
        let (triangles, textures) = (grouped(level.triangles), megabytes(level.texture_bytes));
        table.row([
            &number,
            &start(level),
            &title(level),
            &level.parts,
            &triangles,
            &level.draws,
            &grouped(level.openbve_draws as u64),
            &textures,
            &error,
        ]);
    }
    table
}

fn camera_levels(car: &CarFindings) -> String {
    if car.camera_levels.is_empty() {
        return String::new();
    }
    let mut table =
        Table::new([">cameraDistance from", ">parts", ">triangles", ">draws in OpenBVE"]);
    for band in &car.camera_levels {
        let [triangles, draws] = [band.triangles, band.openbve_draws].map(|it| grouped(it as u64));
        table.row([&format!("{} m", band.from), &band.parts, &triangles, &draws]);
    }
    format!("\n{table}")
}

pub(super) fn tier_name(hidden_from: Option<u8>) -> &'static str {
    hidden_from.map_or("never", |tier| ["tier 1", "tier 2", "stand-in"][usize::from(tier) - 1])
}

fn parts(car: &CarFindings) -> String {
    let mut table = Table::new([
        "hidden from",
        "class",
        ">parts",
        "file",
        ">triangles",
        ">in OpenBVE",
        "because",
    ]);
    for (part, count) in car.folded_parts() {
        let [triangles, draws] = [part.triangles, part.openbve_draws].map(|it| grouped(it as u64));
        table.row([
            &tier_name(part.hidden_from),
            &part.class,
            &count,
            &part.path,
            &triangles,
            &draws,
            &part.reason,
        ]);
    }
    format!("\n{table}")
}

/// The parts that tiers 1 and 2 hide, a row for each reason.
fn hidden_parts(car: &CarFindings) -> String {
    let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for part in car.parts.iter().filter(|part| matches!(part.hidden_from, Some(1 | 2))) {
        let name = part.path.rsplit('/').next().unwrap_or_default();
        groups.entry((part.hidden_from, part.class, &part.rule)).or_default().push(name);
    }
    if groups.is_empty() {
        return String::new();
    }
    let mut table = Table::new(["hidden from", ">parts", "class", "because", "such as"]);
    for ((tier, class, rule), mut names) in groups {
        let count = names.len();
        names.sort_unstable();
        names.dedup();
        names.truncate(EXAMPLES);
        table.row([&tier_name(tier), &count, &class, rule, &names.join(", ")]);
    }
    format!("\n{table}")
}
