//! Vertices that a slip of the decimal point has thrown far from their car.

use alloc::vec::Vec;

use glam::Vec3;
use railod_mesh::Bounds;

/// In any one direction. Three corners can be a real end of the car.
const MOST_STRAYS: usize = 2;
/// A stray lies beyond the rest by this many times their extent. A slipped point multiplies by ten.
const GAP_RATIO: f32 = 3.0;
/// And by this many metres, which no aerial or pole does.
const LEAST_GAP: f32 = 5.0;

/// The box that holds all but the strays. It is unbounded in each direction that has none.
pub(crate) fn limits(corners: impl Iterator<Item = Vec3>) -> Bounds {
    // Toward the high end of each axis and the low, the farthest points; and the box within which no other is.
    let mut farthest: [[Vec<Vec3>; 2]; 3] = Default::default();
    let mut passed = Bounds { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
    for corner in corners {
        if passed.contains(corner) {
            continue;
        }
        for (axis, [high, low]) in farthest.iter_mut().enumerate() {
            passed.max[axis] = admit(high, corner, Vec3::AXES[axis]);
            passed.min[axis] = -admit(low, corner, -Vec3::AXES[axis]);
        }
    }
    let mut limits = Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };
    for (axis, toward) in Vec3::AXES.into_iter().enumerate() {
        let reaches = |end: usize, toward: Vec3| -> Vec<f32> {
            farthest[axis][end].iter().map(|point| point.dot(toward)).collect()
        };
        let (high, low) = (reaches(0, toward), reaches(1, -toward));
        let extent = high.get(MOST_STRAYS).zip(low.get(MOST_STRAYS)).map(|(high, low)| high + low);
        let Some(extent) = extent.filter(|extent| *extent > 0.0) else { continue };
        let limit = |reaches: &[f32]| {
            let is_gap = |pair: &&[f32]| pair[0] - pair[1] > LEAST_GAP.max(GAP_RATIO * extent);
            reaches.windows(2).rfind(is_gap).map_or(f32::INFINITY, |pair| pair[1])
        };
        (limits.min[axis], limits.max[axis]) = (-limit(&low), limit(&high));
    }
    limits
}

/// Keeps the points that lie farthest in a direction, in order. Returns how far another must lie to join them.
fn admit(points: &mut Vec<Vec3>, corner: Vec3, toward: Vec3) -> f32 {
    if !points.contains(&corner) {
        points.insert(points.partition_point(|it| it.dot(toward) >= corner.dot(toward)), corner);
        points.truncate(MOST_STRAYS + 1);
    }
    points.get(MOST_STRAYS).map_or(f32::NEG_INFINITY, |point| point.dot(toward))
}
