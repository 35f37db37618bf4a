//! Image error, from a ring of views round a car.

use std::f32::consts::TAU;

use glam::Vec3;
use railod_mesh::{Bounds, Camera, Lens, Mesh, Picture, TimeOfDay};
use rayon::prelude::*;

use crate::Cancel;
use crate::flip::{MARGIN, error_map, summed_error};
use crate::photograph::{Photographs, photograph};

const SCREEN: [usize; 2] = [1920, 1080];
const FOV_DEGREES: f32 = 45.0;
/// How many views go round a car that is small on screen, and one that is large.
pub(crate) const VIEWS: [usize; 2] = [12, 6];
/// The same for each state but the default one, from which it differs only in places.
pub(crate) const FEWER_VIEWS: [usize; 2] = [6, 4];
/// A car longer than this many pixels gives so many to each view that half of the views will do.
const LARGE_ON_SCREEN: f32 = 450.0;
/// From a platform and from a footbridge, in degrees. Views take them in turn.
const ELEVATIONS: [f32; 2] = [1.0, 15.0];
/// A raised view of the front and the right flank.
pub(crate) const SHOWN_AZIMUTH: f32 = TAU / 8.0;
/// Parts parked further than this from the body are out of the picture.
const SURROUNDINGS: Vec3 = Vec3::new(2.0, 3.0, 6.0);

/// A level beside full detail, from one side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// The car in full.
    pub full: Picture,
    /// The level, from the same place.
    pub level: Picture,
    /// FLIP's map of the difference, from black through purple to yellow.
    pub error_map: Picture,
}

/// Where a player sees a car from, at 1080 lines and 45 degrees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewpoints {
    pub(crate) body: Bounds,
    /// The point that distances are measured to.
    pub(crate) target: Vec3,
}

/// How many pixels a metre covers at a distance.
pub(crate) fn pixels_a_metre(distance: f32) -> f32 {
    SCREEN[1] as f32 / 2.0 / (FOV_DEGREES / 2.0).to_radians().tan() / distance
}

impl Viewpoints {
    /// Mean FLIP error, from 0 to 1, over the pixels that either picture covers in all the views: by
    /// day or by night, whichever is worse. `None` if neither covers any.
    pub(crate) fn error(
        &self,
        full: &Mesh,
        level: &Mesh,
        distance: f32,
        views: [usize; 2],
        cancel: &Cancel,
    ) -> Option<f32> {
        let bounds = self.bounds([full, level]);
        let is_large = self.body.size().max_element() * pixels_a_metre(distance) > LARGE_ON_SCREEN;
        let count = views[usize::from(is_large)];
        let view = |view: usize| {
            cancel.check().ok()?;
            let azimuth = (view as f32 + 0.5) * TAU / count as f32;
            let camera = self.camera(azimuth, ELEVATIONS[view % 2], distance, bounds)?;
            let both = [full, level].map(|mesh| Photographs::take(mesh, &camera));
            Some([0, 1].map(|time| {
                let [full, level] = both.each_ref().map(|taken| &taken.pictures[time]);
                // A glow covers nothing, and counts only where it is not the same in both.
                let counts = |pixel: usize| {
                    both.iter().any(|taken| taken.coverage[pixel] > 0.0)
                        || full.pixels[pixel] != level.pixels[pixel]
                };
                summed_error(full, level, &Vec::from_iter((0..full.pixels.len()).map(counts)))
            }))
        };
        // Summed in order, so that the result does not depend on the threads.
        let views: Vec<[(f64, usize); 2]> = (0..count).into_par_iter().filter_map(view).collect();
        let mean = |time: usize| {
            let pixels: usize = views.iter().map(|view| view[time].1).sum();
            (pixels > 0).then(|| views.iter().map(|view| view[time].0).sum::<f64>() / pixels as f64)
        };
        [0, 1].into_iter().filter_map(mean).reduce(f64::max).map(|worst| worst as f32)
    }

    /// One view by day, pixel for pixel as it is measured. `None` if the car is out of sight.
    pub(crate) fn compare(&self, full: &Mesh, level: &Mesh, distance: f32) -> Option<Comparison> {
        let camera =
            self.camera(SHOWN_AZIMUTH, ELEVATIONS[1], distance, self.bounds([full, level]))?;
        let [full, level] = [full, level].map(|mesh| photograph(mesh, &camera, TimeOfDay::Day));
        Some(Comparison { error_map: error_map(&full, &level), full, level })
    }

    /// A raised view of a mesh, from where the car is about `width` pixels long.
    pub(crate) fn portrait_camera(&self, full: &Mesh, width: f32, azimuth: f32) -> Option<Camera> {
        let distance = self.body.size().max_element() * pixels_a_metre(1.0) * 0.75 / width;
        self.camera(azimuth, ELEVATIONS[1], distance, self.bounds([full]))
    }

    /// A distance says nothing of how large a car looks that lies far from where it is measured to.
    pub(crate) fn is_aimed_at_car(&self) -> bool {
        self.body.grown(self.body.size().max(SURROUNDINGS) * 2.0).contains(self.target)
    }

    fn bounds<const N: usize>(&self, meshes: [&Mesh; N]) -> Bounds {
        let whole = meshes.into_iter().filter_map(Mesh::bounds).reduce(Bounds::union);
        whole.and_then(|it| it.intersection(self.body.grown(SURROUNDINGS))).unwrap_or(self.body)
    }

    fn camera(
        &self,
        azimuth: f32,
        elevation: f32,
        distance: f32,
        bounds: Bounds,
    ) -> Option<Camera> {
        if !self.is_aimed_at_car() {
            return None;
        }
        let toward = Camera::orbit(azimuth, elevation.to_radians());
        // A level that starts at 0 m is measured from just outside the car.
        let distance = distance.max(self.body.size().length() * 0.75);
        let lens = Lens::Perspective(FOV_DEGREES.to_radians());
        let camera = Camera::new(self.target + toward * distance, -toward, lens, SCREEN);
        Some(camera.cropped(bounds, MARGIN)).filter(|camera| camera.size.min_element() > 0)
    }
}
