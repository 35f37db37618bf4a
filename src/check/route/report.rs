//! The page that `check --report` writes for a route.

use anyhow::Result;
use glam::{UVec2, uvec2};
use maud::{Markup, html};
use railod_models::Diagnostic;
use railod_render::{Gpu, LoadedRoute, Picture, Renderer, World};

use super::blame::{ObjectCost, TextureCost, figure};
use super::findings::{Place, RouteFindings, view_from};
use super::plot::plot;
use crate::check::report::{document, fixes, image, messages};
use crate::table::{counted, grouped, megabytes};

const PICTURE: UVec2 = uvec2(640, 360);
/// Rows of objects, and of textures, for one place.
const AT_A_PLACE: usize = 5;
/// Rows of objects for the whole line. Textures get as many, half for draws and half for memory.
const ALONG_THE_LINE: usize = 16;

/// One of each of the worst places.
pub(super) fn pictures(
    findings: &RouteFindings,
    loaded: &LoadedRoute,
    world: &mut World,
) -> Result<Vec<Picture>> {
    let mut renderer = Renderer::headless(&Gpu::headless()?);
    let take = |place: &Place| Ok(renderer.picture(view_from(place.at, PICTURE, loaded, world)?)?);
    findings.worst.iter().map(take).collect()
}

pub(super) fn page(
    findings: &RouteFindings,
    diagnostics: &[Diagnostic],
    pictures: &[Picture],
) -> String {
    let costs = &findings.openbve;
    let body = html! {
        p { (findings.extent()) ". In OpenBVE it takes " (costs.totals()) " A frame's time follows the draws." }
        @if let Some(command) = findings.bake_command() {
            p { "For a copy that takes fewer draws, run " code { (command) } "." }
        }
        nav { a href="#worst" { "The worst places" } a href="#slow" { "What makes it slow" } }
        (messages(diagnostics))
        section {
            h2 { "Draws along the line" }
            p { "For a driver who looks along the track, under OpenBVE's default options." }
            div.wide { (plot(findings)) }
        }
        section #worst {
            h2 { "The worst places" }
            @for (index, it) in findings.worst.iter().enumerate() {
                (place(index + 1, it, pictures.get(index), findings.preset))
            }
        }
        section #slow {
            h2 { "What makes it slow" }
            p { "In an average frame. The draws that a fix saves are those at the worst place." }
            div.pair {
                (objects(costs.blame.objects.iter().take(ALONG_THE_LINE)))
                (textures(&costs.heaviest_textures(ALONG_THE_LINE / 2)))
            }
            (fixes(&costs.advice, "the Object folder"))
        }
    };
    let name = findings.path.file_name().unwrap_or_default().to_string_lossy();
    document(&name, "draws along the line", &body)
}

fn place(rank: usize, place: &Place, picture: Option<&Picture>, preset: &str) -> Markup {
    let at = format!("{} m", grouped(place.at.round() as u64));
    html! {
        h3 id={ "place" (rank) } {
            (rank) ". At " (at) @if let Some(station) = place.station { ", near " b { (station) } }
        }
        p {
            (counted(place.openbve_draws, "draw")) " in OpenBVE, and " (place.draws) " here under the "
            (preset) " preset. To go there, give " code { "railod view" } " the route and " code { "--at " (place.at) } "."
        }
        div.pair {
            @if let Some(picture) = picture { (image(picture, &format!("the view from {at}"))) }
            div {
                (objects(place.blame.objects.iter().take(AT_A_PLACE)))
                @if !place.blame.textures.is_empty() {
                    details {
                        summary { "Textures" }
                        (textures(&place.blame.textures.iter().take(AT_A_PLACE).collect::<Vec<_>>()))
                    }
                }
            }
        }
    }
}

/// Its name comes first, as folders in routes run deep.
fn file(path: &str) -> Markup {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    html! { code { (name) } @if !folder.is_empty() { " " small { "in " (folder) } } }
}

fn objects<'a>(rows: impl Iterator<Item = &'a ObjectCost>) -> Markup {
    html! {
        table.costs {
            tr { th { "Object, and where it is placed" } @for name in ["Shown", "Draws", "Triangles"] { th.number { (name) } } }
            @for row in rows {
                tr {
                    td { (file(&row.path)) br; small { (row.file) ":" (row.line) } }
                    @for mean in [row.shown, row.draws, row.triangles] { td.number { (figure(mean)) } }
                }
            }
        }
    }
}

fn textures(rows: &[&TextureCost]) -> Markup {
    html! {
        @if !rows.is_empty() {
            table.costs {
                tr { th { "Texture" } @for name in ["Draws", "Memory"] { th.number { (name) } } }
                @for row in rows {
                    tr {
                        td { (file(&row.path)) br; small { (row.size[0]) " x " (row.size[1]) } }
                        td.number { (figure(row.draws)) }
                        td.number { (megabytes(row.texture_bytes)) }
                    }
                }
            }
        }
    }
}
