//! Views from all round, to learn what shows from outside.

use std::f32::consts::TAU;

use glam::Vec3;
use railod_mesh::{Bounds, Camera, Lens};
use rayon::prelude::*;

/// Rings of views, from the track to overhead: the elevation in degrees, and how many.
const RINGS: [(f32, usize); 5] = [(-3.0, 14), (4.0, 16), (20.0, 14), (45.0, 8), (80.0, 2)];
const MOST_PIXELS_A_SIDE: usize = 1200;

/// Counts the pixels of some things in each view, at about `scale` pixels a metre, and gives the
/// most that each thing shows, in square metres.
pub(crate) fn most_seen(
    body: Bounds,
    scale: f32,
    count: impl Fn(&Camera) -> Vec<u32> + Sync,
) -> Vec<f32> {
    let (min, max) = (body.min - Vec3::new(1.0, 1.5, 2.0), body.max + Vec3::new(1.0, 3.0, 2.0));
    let scale = scale.min(MOST_PIXELS_A_SIDE as f32 / min.distance(max));
    let ring = |(elevation, count): (f32, usize)| {
        (0..count).map(move |step| {
            Camera::orbit((step as f32 + 0.25) * TAU / count as f32, elevation.to_radians())
        })
    };
    let seen = |toward: Vec3| {
        let camera = Camera::new(
            min.midpoint(max),
            -toward,
            Lens::Orthographic(scale),
            [MOST_PIXELS_A_SIDE; 2],
        );
        count(&camera.cropped(Bounds { min, max }, 0))
    };
    let views: Vec<Vec3> = RINGS.into_iter().flat_map(ring).collect();
    let most = views
        .into_par_iter()
        .map(seen)
        .reduce_with(|a, b| a.into_iter().zip(b).map(|(a, b)| a.max(b)).collect());
    most.unwrap_or_default().into_iter().map(|pixels| pixels as f32 / (scale * scale)).collect()
}
