//! The running gear and equipment under a car's floor, as a few boxes.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use crate::relief::Relief;
use crate::series::{Series, cuts, quantile};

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
pub(crate) fn gear(relief: &Relief, floor: usize, along: Range<usize>, most: usize) -> Vec<Gear> {
    let hits = |z: usize| (0..floor).filter_map(move |y| Some((y, relief.flanks(y, z)?)));
    let depths = Series::new(along.clone().map(|z| hits(z).count() as f32 * relief.cell));
    let width = |z| quantile(hits(z).map(|(_, (left, right))| right - left), 0.5).unwrap_or(0.0);
    let widths = Series::new(along.clone().map(width));
    let error = |from, to| {
        (depths.flat_error(from, to) + 0.1 * widths.flat_error(from, to)) * f64::from(relief.cell)
    };

    let piece = |cut: &[usize]| {
        let mut slices =
            (along.start + cut[0]..along.start + cut[1]).filter(|&z| hits(z).next().is_some());
        let first = slices.next()?;
        let slices = first..slices.next_back().unwrap_or(first) + 1;
        let all = || slices.clone().flat_map(hits);
        let (left, right) =
            (quantile(all().map(|hit| hit.1.0), 0.4)?, quantile(all().map(|hit| hit.1.1), 0.6)?);
        Some(Gear {
            min: Vec3::new(
                left.min(right),
                relief.edge(1, all().map(|hit| hit.0).min()?),
                relief.edge(2, slices.start),
            ),
            max: Vec3::new(left.max(right), relief.edge(1, floor), relief.edge(2, slices.end)),
            mean_depth: all().count() as f32 * relief.cell / slices.len() as f32,
            slices,
        })
    };
    cuts(along.len(), most, 0.01, error).windows(2).filter_map(piece).collect()
}
