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
pub(crate) fn limits(corners: impl Iterator<Item = Vec3> + Clone) -> Bounds {
    let farthest = |toward: Vec3| {
        let mut points: Vec<Vec3> = Vec::with_capacity(MOST_STRAYS + 2);
        corners.clone().for_each(|corner| {
            let is_as_far = |point: &Vec3| point.dot(toward) >= corner.dot(toward);
            if !points.get(MOST_STRAYS).is_some_and(is_as_far) && !points.contains(&corner) {
                points.insert(points.partition_point(is_as_far), corner);
                points.truncate(MOST_STRAYS + 1);
            }
        });
        points.iter().map(|point| point.dot(toward)).collect::<Vec<f32>>()
    };
    let mut limits = Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };
    for (axis, toward) in Vec3::AXES.into_iter().enumerate() {
        let (high, low) = (farthest(toward), farthest(-toward));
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
