//! Flat cut-outs for whatever the hull leaves out.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use glam::Vec3;
use railod_mesh::Side;

use super::hull::Hull;
use super::layout::{Layout, Role};
use crate::gear::gear;
use crate::relief::Relief;
use crate::series::quantile;

const MOST_GEAR: usize = 6;
const MOST_FITTINGS: usize = 3;
/// The most that fittings can take.
pub(super) const FITTING_TRIANGLES: usize = MOST_FITTINGS * 4;
/// The smallest fitting that gets a card, in square metres seen from the side.
const LEAST_FITTING: f32 = 0.04;
/// Gear that hangs less than this under the floor, in metres, is the floor's own edge.
const SHALLOWEST_GEAR: f32 = 0.05;
/// How far cards reach into the hull, so that no light shows between.
const GEAR_OVERLAP: f32 = 0.05;
/// The same for a fitting, whose cells start clear of the hull.
const FITTING_OVERLAP: f32 = CLEAR_OF_HULL + 0.04;
/// The ends of running gear are seldom seen, and get this share of the usual texels to a metre.
const GEAR_END_DETAIL: f32 = 0.6;
/// The hull misses the car by up to two cells, so anything nearer to it is not a fitting.
const CLEAR_OF_HULL: f32 = 0.08;
/// Cells this close along the car are one fitting: a pantograph's arms and its insulators.
const SAME_FITTING: f32 = 0.6;
/// What an end view sees within this of the end is the nose, and does not stand on the roof.
const NOSE: f32 = 1.0;
/// A narrower fitting is a post, for which the card along the car is enough.
const NARROWEST_HEAD: f32 = 0.3;

/// Boxes in the running gear with four cards to each stretch of it.
pub(super) fn add_gear(layout: &mut Layout, relief: &Relief<'_>, floor: usize) {
    for gear in gear(relief, floor, 0..relief.grid.counts[2], MOST_GEAR)
        .into_iter()
        .filter(|gear| gear.mean_depth > SHALLOWEST_GEAR)
    {
        let [left, front, right, back, ..] =
            layout.quads.add_box(gear.min, gear.max + Vec3::Y * GEAR_OVERLAP);
        [left, right].into_iter().for_each(|flank| layout.add_card(flank, Role::Gear, 1.0));
        [front, back].into_iter().for_each(|end| layout.add_card(end, Role::Gear, GEAR_END_DETAIL));
    }
}

/// Cells outside the hull and above the floor.
struct RoofGear {
    slices: Range<usize>,
    /// Each cell's row and slice, and the least and greatest x there.
    cells: Vec<(usize, usize, (f32, f32))>,
}

/// Gives pantographs, chimneys and the like a card along the car, and one across it if they are wide.
pub(super) fn add_fittings(layout: &mut Layout, relief: &Relief<'_>, floor: usize, hull: &Hull) {
    let mut fittings: Vec<RoofGear> = Vec::new();
    let edge_on = edge_on(relief);
    for z in 0..relief.grid.counts[2] {
        let heights = hull.heights(relief.grid.middle(2, z));
        let is_outside = |y: &usize| {
            heights.is_none_or(|(low, high)| {
                !(low - CLEAR_OF_HULL..high + CLEAR_OF_HULL).contains(&relief.grid.middle(1, *y))
            })
        };
        for cell in (floor..relief.grid.counts[1])
            .filter(is_outside)
            .filter_map(|y| Some((y, z, relief.flanks(y, z).or(edge_on.get(&(y, z)).copied())?)))
        {
            match fittings.last_mut() {
                Some(fitting) if z <= fitting.slices.end + relief.grid.cells(SAME_FITTING) => {
                    fitting.slices.end = z + 1;
                    fitting.cells.push(cell);
                }
                _ => fittings.push(RoofGear { slices: z..z + 1, cells: Vec::from([cell]) }),
            }
        }
    }
    fittings.retain(|fitting| {
        fitting.cells.len() as f32 * relief.grid.cell * relief.grid.cell >= LEAST_FITTING
    });
    fittings.sort_by_key(|fitting| Reverse(fitting.cells.len()));
    for fitting in fittings.iter().take(MOST_FITTINGS) {
        add_fitting(layout, relief, fitting);
    }
}

/// By row and slice, the least and greatest x of what stands on the car and shows from above or from
/// an end. Pantographs are often flat ribbons, which the flanks see edge on.
fn edge_on(relief: &Relief<'_>) -> BTreeMap<(usize, usize), (f32, f32)> {
    let [across, rows, slices] = relief.grid.counts;
    let upper = relief.body[1].start.midpoint(relief.body[1].end)..rows;
    let end = relief.grid.cells(NOSE);
    let clear_of_ends = relief.body[2].start + end..relief.body[2].end.saturating_sub(end);
    let mut spans = BTreeMap::new();
    for x in 0..across {
        let top = (0..slices).map(|z| (Side::Top, [x, 0, z]));
        let ends =
            upper.clone().flat_map(|y| [Side::Back, Side::Front].map(|end| (end, [x, y, 0])));
        for point in top.chain(ends).filter_map(|(side, cell)| relief.point(side, cell)) {
            let (place, x) = ((point - relief.grid.origin) / relief.grid.cell, point.x);
            if upper.contains(&(place.y as usize)) && clear_of_ends.contains(&(place.z as usize)) {
                let span = spans.entry((place.y as usize, place.z as usize)).or_insert((x, x));
                *span = (span.0.min(x), span.1.max(x));
            }
        }
    }
    spans
}

fn add_fitting(
    layout: &mut Layout,
    relief: &Relief<'_>,
    RoofGear { slices, cells }: &RoofGear,
) -> Option<()> {
    let rows = cells.iter().map(|cell| cell.0);
    let (low, high) = (
        relief.grid.edge(1, rows.clone().min()?) - FITTING_OVERLAP,
        relief.grid.edge(1, rows.max()? + 1),
    );
    let (back, front) = (relief.grid.edge(2, slices.start), relief.grid.edge(2, slices.end));
    let x = quantile(cells.iter().map(|(.., (left, right))| left.midpoint(*right)), 0.5)?;
    let along =
        [(high, back), (high, front), (low, front), (low, back)].map(|(y, z)| Vec3::new(x, y, z));
    let along = layout.quads.add(along);
    layout.add_card(along, Role::RoofGear, 1.0);

    let left = cells.iter().map(|cell| cell.2.0).reduce(f32::min)?;
    let right = cells.iter().map(|cell| cell.2.1).reduce(f32::max)?;
    // A pantograph's head is both its highest and its widest part.
    let head = relief.grid.middle(2, cells.iter().max_by_key(|cell| cell.0)?.1);
    // An arm that the card along the car cannot show is left to this one, which leans with it.
    let is_edge_on =
        2 * cells.iter().filter(|&&(y, z, _)| relief.flanks(y, z).is_none()).count() > cells.len();
    let knee = if head - back > front - head { back } else { front };
    let foot = if is_edge_on { knee } else { head };
    (right - left > NARROWEST_HEAD).then(|| {
        let across =
            [(right, high, head), (left, high, head), (left, low, foot), (right, low, foot)];
        let across = layout.quads.add(across.map(Vec3::from));
        layout.add_card(across, Role::RoofGear, 1.0);
    })
}
