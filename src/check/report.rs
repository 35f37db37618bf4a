//! The page that `check --report` writes. maud escapes every name, so they all stay text.

use std::path::Path;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use railod_bake::{CLASS_COLORS, Comparison, Gauge, Picture};
use railod_models::mesh::TimeOfDay;
use railod_models::output::{Output, Seal};
use railod_models::{Diagnostic, Loader};
use railod_render::CarKind;
use rayon::prelude::*;

use super::advice::Advice;
use super::findings::{CarFindings, Findings, LevelFindings};
use super::repeats::repeats;
use super::slow::{fix, groups, heading, same_fixes, saving, shared_folder, totals};
use super::text::{body_size, start, tier_name, title};
use super::weight::{FileWeight, Weight, heaviest};
use crate::console::{Console, Message, plain};
use crate::table::{counted, grouped, megabytes};

const PORTRAIT_WIDTH: u32 = 300;
const CLASSES_WIDTH: u32 = 1040;
/// The least width of a level's column, past which the table scrolls.
const LEVEL_REMS: usize = 13;
/// Rows for each of draws, triangles and memory.
const HEAVIEST: usize = 5;
/// A longer list of fixes starts folded.
const MOST_OPEN: usize = 8;
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// Each view's name, and its azimuth in degrees. Between them they show both sides and both ends.
const VIEWS: [(&str, f32); 3] = [("Front", 35.0), ("Side", 90.0), ("Rear", 215.0)];
const TIMES: [(&str, TimeOfDay); 2] = [("by day", TimeOfDay::Day), ("by night", TimeOfDay::Night)];

/// Of one kind of car.
pub(super) struct Pictures {
    classes: Option<Picture>,
    /// For each view at each time, its name and a close picture of each level.
    portraits: Vec<(String, Vec<Option<Picture>>)>,
    /// For each level, at its own distance.
    comparisons: Vec<Option<Comparison>>,
}

impl Pictures {
    pub(super) fn take<'a>(gauge: &Gauge<'a>, kind: &'a CarKind) -> Self {
        let row = |((view, azimuth), (when, time)): ((&str, f32), (&str, TimeOfDay))| {
            let take =
                |level| gauge.portrait_from(level, PORTRAIT_WIDTH, azimuth.to_radians(), time);
            (format!("{view}, {when}"), kind.levels.par_iter().map(take).collect())
        };
        let rows = TIMES.into_iter().flat_map(|time| VIEWS.map(|view| (view, time)));
        let compare = |(number, level)| (number > 0).then(|| gauge.compare(level)).flatten();
        Self {
            classes: gauge.classes(CLASSES_WIDTH),
            portraits: rows.map(row).collect(),
            comparisons: kind.levels.iter().enumerate().map(compare).collect(),
        }
    }
}

/// `pictures` has an entry for each kind of car.
pub(super) fn page(
    name: &str,
    findings: &Findings,
    diagnostics: &[Diagnostic],
    pictures: &[Pictures],
) -> String {
    let body = html! {
        p {
            (counted(findings.cars.len(), "car")) " under the " (findings.preset) " preset. "
            "Error runs from 0, the same as full detail, to 1, and is measured where the level starts. "
            "In an error map, black is right and bright is wrong."
        }
        nav { a href="#slow" { "What makes it slow" } @for (cars, car) in findings.kinds() { a href={ "#car" (car.index) } { (cars) } } }
        (messages(diagnostics))
        (slow(&findings.openbve))
        @for ((cars, car), pictures) in findings.kinds().zip(pictures) {
            section id={ "car" (car.index) } {
                h2 { (cars) }
                p { code { (car.exterior) } ", body " (body_size(car)) }
                (levels(car, pictures))
                (camera_levels(car))
                (parts(car, pictures.classes.as_ref()))
            }
        }
    };
    document(name, "levels of detail", &body)
}

pub(super) fn document(name: &str, subject: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (name) ": " (subject) }
                style { (PreEscaped(include_str!("report.css").replace(['\r', '\n'], " "))) }
            }
            body { h1 { (name) } (body) }
        }
    };
    // Done once for the whole page, so that no name can be missed.
    plain(page.into_string())
}

pub(super) fn save(page: String, path: &Path, loader: &Loader, console: &Console) -> Result<()> {
    let backup =
        Output::new(loader.files_read()).write_file(path, Seal::Html.apply(page.into()))?;
    console.report(backup.map(Into::into).as_slice());
    Ok(())
}

pub(super) fn messages(diagnostics: &[Diagnostic]) -> Markup {
    let groups = repeats(diagnostics);
    html! {
        details open[(1..=10).contains(&groups.len())] {
            summary { (counted(diagnostics.len(), "message")) }
            ul {
                @for group in &groups {
                    li {
                        (message(group.first))
                        @if !group.rest.is_empty() {
                            details {
                                summary { (group.tally()) }
                                ul { @for other in &group.rest { li { (message(other)) } } }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn message(diagnostic: &Diagnostic) -> Markup {
    let Message { severity, file, line, message } = diagnostic.into();
    html! {
        b class=(severity) { (severity) } " "
        code { (file) @if let Some(line) = line { ":" (line) } } " " (message)
    }
}

fn slow(weight: &Weight) -> Markup {
    html! {
        section #slow {
            h2 { "What makes it slow" }
            p { "In OpenBVE it takes " (totals(weight)) " A frame's time follows the draws." }
            div.pair { (weights("Heaviest parts", &weight.parts)) (weights("Heaviest textures", &weight.textures)) }
            (fixes(&weight.advice, "the train folder"))
        }
    }
}

pub(super) fn fixes(all: &[Advice], folder: &str) -> Markup {
    html! {
        @if !all.is_empty() {
            h3 { "Fixes" }
            p { "Run commands in " (folder) ". " code { "mogrify" } " is part of ImageMagick, and changes the file in place." }
        }
        @for group in groups(all) {
            details open[group.len() <= MOST_OPEN] {
                summary { (heading(group)) }
                table.fixes {
                    tr { th { "File" } th.number { "Saves" } th { "Fix" } }
                    @for same in same_fixes(group) {
                        @for (row, advice) in same.iter().enumerate() {
                            tr {
                                td { code { (advice.path) } br; (advice.problem) }
                                td.number { (saving(std::slice::from_ref(advice))) }
                                @if row == 0 {
                                    td rowspan=(same.len()) {
                                        (fix(advice))
                                        @if let Some(paste) = &advice.paste {
                                            pre { @for line in paste.lines() { (line) br; } }
                                        }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn weights(name: &str, rows: &[FileWeight]) -> Markup {
    let rows = heaviest(rows, HEAVIEST);
    let folder = shared_folder(&rows);
    html! {
        @if !rows.is_empty() {
            div {
                h3 { (name) }
                @if !folder.is_empty() { p { "In " code { (folder) } } }
                table {
                    tr { th { "File" } @for name in ["Shown", "Draws", "Triangles", "Textures"] { th.number { (name) } } }
                    @for row in rows {
                        tr {
                            td { code { (row.path[folder.len()..]) } }
                            @for count in [row.shown, row.draws, row.triangles] { td.number { (grouped(count as u64)) } }
                            td.number { (megabytes(row.texture_bytes)) }
                        }
                    }
                }
            }
        }
    }
}

fn camera_levels(car: &CarFindings) -> Markup {
    html! {
        @if !car.camera_levels.is_empty() {
            h3 { "Its own levels, by " code { "cameraDistance" } }
            table.narrow {
                tr { @for name in ["From", "Parts", "Triangles", "Draws in OpenBVE"] { th.number { (name) } } }
                @for band in &car.camera_levels {
                    tr {
                        td.number { (band.from) " m" }
                        @for count in [band.parts, band.triangles, band.openbve_draws] { td.number { (grouped(count as u64)) } }
                    }
                }
            }
        }
    }
}

fn levels(car: &CarFindings, pictures: &Pictures) -> Markup {
    html! {
        div.wide {
            table.levels style={ "min-width:" (LEVEL_REMS * car.levels.len()) "rem" } {
                tr { th {} @for (number, level) in car.levels.iter().enumerate() { td { (cost(number, level)) } } }
                @for (view, portraits) in &pictures.portraits {
                    tr {
                        th { (view) }
                        @for (level, portrait) in car.levels.iter().zip(portraits) {
                            td { @if let Some(portrait) = portrait { (image(portrait, &title(level))) } }
                        }
                    }
                }
                tr {
                    th { "Where it starts: full detail, this level, error map" }
                    @for comparison in &pictures.comparisons {
                        td.actual {
                            @if let Some(Comparison { full, level, error_map }) = comparison {
                                (image(full, "full detail")) (image(level, "this level")) (image(error_map, "error map"))
                            }
                        }
                    }
                }
            }
        }
    }
}

fn cost(number: usize, level: &LevelFindings) -> Markup {
    html! {
        b { (number) ". " (title(level)) } br;
        "from " (start(level)) br;
        (grouped(level.triangles)) " triangles, " (counted(level.parts, "part")) br;
        (counted(level.draws, "draw")) ", and " (grouped(level.openbve_draws as u64)) " in OpenBVE" br;
        (megabytes(level.texture_bytes)) br;
        @if let Some(error) = level.error.filter(|_| number > 0) {
            "error " b { (format!("{error:.3}")) } " " meter value=(error) low="0.1" high="0.25" optimum="0" {}
        }
    }
}

fn parts(car: &CarFindings, classes: Option<&Picture>) -> Markup {
    html! {
        h3 { "Parts" }
        @if let Some(classes) = classes { (image(classes, "parts coloured by class")) }
        @for (class, [r, g, b]) in CLASS_COLORS {
            @let parts: Vec<_> = car.folded_parts().into_iter().filter(|(part, _)| part.class == class).collect();
            @if !parts.is_empty() {
                details {
                    summary { i style={ "background:rgb(" (r) "," (g) "," (b) ")" } {} (class) ": " (counted(parts.iter().map(|(_, count)| count).sum(), "part")) }
                    table {
                        tr { th { "File" } @for name in ["Parts", "Triangles", "Draws in OpenBVE"] { th.number { (name) } } th { "Hidden from" } th { "Because" } }
                        @for (part, count) in parts {
                            tr {
                                td { code { (part.path) } }
                                @for count in [count, part.triangles, part.openbve_draws] { td.number { (grouped(count as u64)) } }
                                td { (tier_name(part.hidden_from)) } td { (part.reason) }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub(super) fn image(picture: &Picture, about: &str) -> Markup {
    html! { img alt=(about) title=(about) src={ "data:image/png;base64," (BASE64_STANDARD.encode(railod_bake::to_png(picture))) }; }
}
