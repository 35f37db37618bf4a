//! The running gear and equipment under a car's floor, as a few boxes.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use crate::relief::Relief;
use crate::series::{Series, cuts, quantile};

/// How much a change of width counts beside one of depth.
const WIDTH_WEIGHT: f64 = 0.1;
/// A further box must remove this much squared error, in m² summed over metres of length.
const BOX_PRICE: f64 = 0.01;
/// A box's flanks stand at this quantile of the surfaces, from outside: wheels hide the axles' ends.
const FLANK_QUANTILE: f32 = 0.4;

/// A stretch of what hangs under the floor.
pub(crate) struct Gear {
    pub(crate) slices: Range<usize>,
    /// Its flanks lie where most of the surface does. It reaches from its lowest point to the floor.
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
    /// How far under the floor it would reach with its gaps squeezed out.
    pub(crate) mean_depth: f32,
}

/// Finds at most `most` boxes among the slices `along`, below the row `floor`.
pub(crate) fn gear(
    relief: &Relief<'_>,
    floor: usize,
    along: Range<usize>,
    most: usize,
) -> Vec<Gear> {
    // Row by row, as the survey lies in memory.
    let mut slices: Vec<_> = along.clone().map(|_| Vec::with_capacity(floor)).collect();
    for y in 0..floor {
        for (slice, z) in slices.iter_mut().zip(along.clone()) {
            slice.extend(relief.flanks(y, z).map(|flanks| (y, flanks)));
        }
    }
    let hits = |z: usize| slices[z - along.start].iter().copied();
    let depths = Series::new(along.clone().map(|z| hits(z).count() as f32 * relief.grid.cell));
    let width = |z| quantile(hits(z).map(|(_, (left, right))| right - left), 0.5).unwrap_or(0.0);
    let widths = Series::new(along.clone().map(width));
    let error = |from, to| {
        (depths.flat_error(from, to) + WIDTH_WEIGHT * widths.flat_error(from, to))
            * f64::from(relief.grid.cell)
    };

    let piece = |cut: &[usize]| {
        let mut slices =
            (along.start + cut[0]..along.start + cut[1]).filter(|&z| hits(z).next().is_some());
        let first = slices.next()?;
        let slices = first..slices.next_back().unwrap_or(first) + 1;
        let all = || slices.clone().flat_map(hits);
        let (left, right) = (
            quantile(all().map(|hit| hit.1.0), FLANK_QUANTILE)?,
            quantile(all().map(|hit| hit.1.1), 1.0 - FLANK_QUANTILE)?,
        );
        Some(Gear {
            min: Vec3::new(
                left.min(right),
                relief.grid.edge(1, all().map(|hit| hit.0).min()?),
                relief.grid.edge(2, slices.start),
            ),
            max: Vec3::new(
                left.max(right),
                relief.grid.edge(1, floor),
                relief.grid.edge(2, slices.end),
            ),
            mean_depth: all().count() as f32 * relief.grid.cell / slices.len() as f32,
            slices,
        })
    };
    cuts(along.len(), most, BOX_PRICE, error).windows(2).filter_map(piece).collect()
}
