//! A closed hull, lofted through convex sections of the body.
//!
//! A section is the space within a few lines of fixed direction, each pushed up against the car.
//! Being convex, it bridges the windows, and still has the car's outline from any height.

use alloc::vec;
use alloc::vec::Vec;
use core::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};
use railod_mesh::Side;

use crate::relief::Relief;
use crate::series::{Series, cuts, filled};

/// Directions are chosen among this many, which start straight down and pass the right flank first.
const DIRECTIONS: usize = 72;
/// Besides floor, roof and flanks, each flank gets up to this many bevels.
const MOST_BEVELS: usize = 3;
/// A bevel must cut this much from the mean section, in square metres.
const LEAST_BEVEL: f32 = 0.015;
/// A further ring must remove this much squared error, in m² summed over metres of length.
const RING_PRICE: f64 = 0.0005;
/// Bevels are judged on this many sections. Neighbours are alike, so more would only take longer.
const JUDGED_SECTIONS: usize = 64;
/// A bump or dent shorter than this along the car, such as a handrail, does not move the hull.
const SHORTEST_BUMP: f32 = 0.16;

type Reaches = [f32; DIRECTIONS];

/// Rings from the back to the front. Each starts at the floor's left edge, and goes on to its right.
pub(super) struct Hull {
    pub(super) rings: Vec<Vec<Vec3>>,
}

fn direction(index: usize) -> Vec2 {
    Vec2::from_angle(index as f32 * TAU / DIRECTIONS as f32 - FRAC_PI_2)
}

/// The corners of the polygon whose sides face the chosen directions, each at its reach.
fn polygon(chosen: &[usize], reach: impl Fn(usize) -> f32) -> Vec<Vec2> {
    let corner = |side: usize| {
        let before = (side + chosen.len() - 1) % chosen.len();
        let (a, b) = (direction(chosen[before]), direction(chosen[side]));
        (a.perp() * reach(side) - b.perp() * reach(before)) / a.perp_dot(b)
    };
    (0..chosen.len()).map(corner).collect()
}

/// How far one slice of the body reaches in every direction.
fn section(
    relief: &Relief<'_>,
    directions: &[Vec2],
    floor: usize,
    roof: f32,
    z: usize,
) -> Option<Reaches> {
    let (bottom, half) = (relief.grid.edge(1, floor), relief.grid.cell / 2.0);
    let (left, right) = (
        relief.grid.edge(0, relief.body[0].start) - half,
        relief.grid.edge(0, relief.body[0].end) + half,
    );
    let rows = (floor..relief.grid.counts[1]).take_while(|&y| relief.grid.middle(1, y) < roof);
    let flanks = rows.filter_map(|y| Some((relief.flanks(y, z)?, relief.grid.middle(1, y))));
    let flanks = flanks.flat_map(|((left, right), y)| [Vec2::new(left, y), Vec2::new(right, y)]);
    let top = relief.body[0].clone().filter_map(|x| relief.point(Side::Top, [x, 0, z]));
    let top = top.map(Vec3::truncate).filter(|point| (bottom..=roof + half).contains(&point.y));

    let mut points: Vec<Vec2> =
        flanks.chain(top).map(|point| point.with_x(point.x.clamp(left, right))).collect();
    // The lowest row was measured at its middle, but fills its cell.
    let lowest = points.iter().map(|point| point.y).reduce(f32::min)?;
    points
        .iter_mut()
        .filter(|point| point.y < lowest + half)
        .for_each(|point| point.y = (point.y - half).max(bottom));
    Some(core::array::from_fn(|index| {
        points.iter().map(|point| point.dot(directions[index])).fold(f32::MIN, f32::max)
    }))
}

/// Floor, flanks and roof, and then the pairs of bevels that trim the sections most.
fn choose_directions(sections: &[Reaches]) -> Vec<usize> {
    let sample: Vec<&Reaches> =
        sections.iter().step_by(sections.len().div_ceil(JUDGED_SECTIONS)).collect();
    let mean_area = |chosen: &[usize]| {
        let area = |section: &&Reaches| {
            let corners = polygon(chosen, |side| section[chosen[side]]);
            corners
                .windows(2)
                .map(|pair| (pair[0] - corners[0]).perp_dot(pair[1] - corners[0]))
                .sum::<f32>()
                / 2.0
        };
        sample.iter().map(area).sum::<f32>() / sample.len() as f32
    };
    let mut chosen = vec![0, DIRECTIONS / 4, DIRECTIONS / 2, DIRECTIONS * 3 / 4];
    for _ in 0..MOST_BEVELS {
        // The corner between two sides that are nearly in line slides far for a small change in either.
        let bevels = (1..DIRECTIONS / 2)
            .filter(|bevel| chosen.iter().all(|other| bevel.abs_diff(*other) > 1));
        let trials = bevels.map(|bevel| {
            let mut trial = [chosen.as_slice(), &[bevel, DIRECTIONS - bevel]].concat();
            trial.sort_unstable();
            (mean_area(&trial), trial)
        });
        match trials.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((area, trial)) if mean_area(&chosen) - area >= LEAST_BEVEL => chosen = trial,
            _ => break,
        }
    }
    chosen
}

impl Hull {
    /// Fits the body above the row `floor` with at most `triangles`.
    pub(super) fn fit(relief: &Relief<'_>, floor: usize, triangles: usize) -> Option<Self> {
        let directions: Vec<Vec2> = (0..DIRECTIONS).map(direction).collect();
        let slices = relief.body[2].clone().zip(relief.roof()?);
        let sections: Vec<_> =
            slices.map(|(z, roof)| section(relief, &directions, floor, roof, z)).collect();
        let (first, last) = (
            sections.iter().position(Option::is_some)?,
            sections.iter().rposition(Option::is_some)?,
        );
        let sections = filled(sections[first..=last].iter().copied())?;

        let chosen = choose_directions(&sections);
        let along =
            |&side: &usize| sections.iter().map(|section| section[side]).collect::<Vec<_>>();
        let reaches: Vec<Series> = chosen
            .iter()
            .map(|side| Series::despiked(&along(side), relief.grid.cells(SHORTEST_BUMP)))
            .collect();
        let error = |from, to| {
            reaches.iter().map(|reach| reach.chord_error(from, to)).sum::<f64>()
                * f64::from(relief.grid.cell)
        };
        let most = (triangles - 2 * (chosen.len() - 2)) / (2 * chosen.len());
        let stations = cuts(sections.len(), most, RING_PRICE, error);

        let ring = |station: usize| {
            let z = relief.grid.edge(2, relief.body[2].start + first + station);
            let corners = polygon(&chosen, |side| reaches[side].at(station));
            corners
                .into_iter()
                .map(|corner| corner.extend(z).max(relief.space.min).min(relief.space.max))
                .collect()
        };
        Some(Self { rings: stations.into_iter().map(ring).collect() })
    }

    /// The lowest and highest points of the hull at `z`, if it reaches there.
    pub(super) fn heights(&self, z: f32) -> Option<(f32, f32)> {
        let pair = self.rings.windows(2).find(|pair| (pair[0][0].z..=pair[1][0].z).contains(&z))?;
        let share = (z - pair[0][0].z) / (pair[1][0].z - pair[0][0].z);
        let heights = pair[0].iter().zip(&pair[1]).map(|(back, front)| back.lerp(*front, share).y);
        heights.map(|y| (y, y)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}
