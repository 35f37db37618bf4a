//! Supersampled pictures of a mesh, by day and by night.

use std::ops::{Add, Mul};

use glam::Vec3;
use railod_mesh::{
    Camera, Fragment, Frame, Mesh, Picture, RenderOptions, TimeOfDay, render_supersampled, srgb,
};
use railod_world::Sky;

const SUPERSAMPLING: usize = 4;
/// A car that is large on screen is supersampled less, to stay within this, but at least 2 x 2.
const MOST_SAMPLES: usize = 150_000;
const SKIES: [Sky; 2] = [Sky::DAY, Sky::NIGHT];

/// A colour under each of [`SKIES`], so that one pass draws both.
#[derive(Clone, Copy, Default)]
struct DayAndNight([Vec3; 2]);

impl Add for DayAndNight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl Mul<f32> for DayAndNight {
    type Output = Self;

    fn mul(self, by: f32) -> Self {
        Self([self.0[0] * by, self.0[1] * by])
    }
}

pub(crate) struct Photographs {
    /// By day and by night.
    pub(crate) pictures: [Picture; 2],
    pub(crate) coverage: Vec<f32>,
}

impl Photographs {
    pub(crate) fn take(mesh: &Mesh, camera: &Camera) -> Self {
        let pixels = (camera.size.element_product() as usize).max(1);
        let factor = (MOST_SAMPLES / pixels).isqrt().clamp(2, SUPERSAMPLING);
        let changes_at_night =
            !mesh.colors.is_empty() || mesh.surfaces.iter().any(|it| it.material.night.is_some());
        let [day, night] = if changes_at_night {
            SKIES.map(|sky| sky.render_supersampled(mesh, camera, factor))
        } else {
            let shade = |it: &Fragment| DayAndNight([SKIES[0].shade(it), SKIES[1].shade(it)]);
            let both = render_supersampled(mesh, camera, factor, RenderOptions::default(), shade);
            [0, 1].map(|time| {
                let values = both.values.iter().map(|it| it.0[time]).collect();
                let (size, coverage) = (both.size, both.coverage.clone());
                Frame { size, values, coverage, depth: vec![], triangle: vec![], seen: vec![] }
            })
        };
        // The sky at the horizon is what lies behind a distant train.
        let over = |frame: &Frame<Vec3>, sky: Sky| frame.over(srgb::encode(sky.horizon));
        let (pictures, coverage) = ([over(&day, SKIES[0]), over(&night, SKIES[1])], day.coverage);
        Self { pictures, coverage }
    }
}

pub(crate) fn photograph(mesh: &Mesh, camera: &Camera, time: TimeOfDay) -> Picture {
    let [day, night] = Photographs::take(mesh, camera).pictures;
    if time == TimeOfDay::Night { night } else { day }
}
