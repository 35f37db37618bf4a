//! A route's profile as an SVG chart.

use maud::{Markup, html};

use super::findings::RouteFindings;
use super::profile::stretches;
use crate::table::grouped;

const WIDTH: f64 = 1200.0;
const HEIGHT: f64 = 400.0;
/// The edges of the chart itself. Station names lean into the room above it and to its right.
const LEFT: f64 = 56.0;
const RIGHT: f64 = 1100.0;
const TOP: f64 = 120.0;
const BOTTOM: f64 = 370.0;
/// A name nearer than this to the last would run into it, and shows only under the pointer.
const NAME_ROOM: f64 = 19.0;
const LONGEST_NAME: usize = 24;

pub(super) fn plot(findings: &RouteFindings) -> Markup {
    let (start, length) = (findings.start, findings.length.max(1.0));
    let draws_step = round_step(findings.openbve.most_draws as f64 / 5.0);
    let ceiling = (findings.openbve.most_draws as f64 / draws_step).ceil().max(1.0) * draws_step;
    let x = |at: f64| tenths(LEFT + (RIGHT - LEFT) * (at - start) / length);
    let y = |draws: f64| tenths(BOTTOM - (BOTTOM - TOP) * draws / ceiling);

    let columns: Vec<_> = stretches(&findings.profile, (RIGHT - LEFT) as usize).collect();
    let end = columns.last().map(|&(_, draws)| (start + length, draws));
    let corners = columns.into_iter().chain(end);
    let outline: String =
        corners.map(|(at, draws)| format!("{},{} ", x(at), y(draws as f64))).collect();
    let mut last_name = f64::NEG_INFINITY;
    let stations = findings.stations.iter().map(|station| {
        let has_room = x(station.position) - last_name >= NAME_ROOM;
        last_name = if has_room { x(station.position) } else { last_name };
        (station, x(station.position), has_room)
    });
    html! {
        svg.plot viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label="OpenBVE's draws along the line" {
            text x=(LEFT - 8.0) y=(TOP - 16.0) text-anchor="end" { "draws" }
            @for draws in multiples(draws_step, 0.0, ceiling) {
                line x1=(LEFT) x2=(RIGHT) y1=(y(draws)) y2=(y(draws)) {}
                text x=(LEFT - 8.0) y=(y(draws) + 4.0) text-anchor="end" { (grouped(draws as u64)) }
            }
            @for at in multiples(round_step(length / 10.0), start, start + length) {
                line x1=(x(at)) x2=(x(at)) y1=(BOTTOM) y2=(BOTTOM + 6.0) {}
                text x=(x(at)) y=(BOTTOM + 20.0) text-anchor="middle" { (at / 1000.0) " km" }
            }
            polygon.draws points={ (LEFT) "," (BOTTOM) " " (outline) (RIGHT) "," (BOTTOM) } {}
            @for (station, x, has_room) in stations {
                g.station {
                    title { (station.name) }
                    line x1=(x) x2=(x) y1=(TOP - 10.0) y2=(BOTTOM) {}
                    @if has_room {
                        text transform={ "translate(" (x) " " (TOP - 14.0) ") rotate(-40)" } { (shortened(station.name)) }
                    }
                }
            }
            @for (rank, place) in (1..).zip(&findings.worst) {
                @let (x, y) = (x(place.at), y(place.openbve_draws as f64));
                a href={ "#place" (rank) } {
                    circle cx=(x) cy=(y) r="9" {}
                    text x=(x) y=(y + 4.0) text-anchor="middle" { (rank) }
                }
            }
        }
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// The least whole 1, 2 or 5 times a power of ten that reaches `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.max(1.0).log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
    steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}

fn multiples(step: f64, from: f64, to: f64) -> impl Iterator<Item = f64> {
    ((from / step).ceil() as u64..=(to / step) as u64).map(move |count| count as f64 * step)
}

fn shortened(name: &str) -> String {
    match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into(),
    }
}
