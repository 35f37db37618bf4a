//! Image error, from a ring of views round a car.

use glam::Vec3;
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageFloat, FlipImageRgb8};
use railod_mesh::{Bounds, Camera, Frame, Lens, Mesh, Picture, srgb};
use railod_world::Sky;
use rayon::prelude::*;

const SCREEN: [usize; 2] = [1920, 1080];
const FOV_DEGREES: f32 = 45.0;
const VIEWS: usize = 12;
/// From a platform and from a footbridge, in degrees. Views take them in turn.
const ELEVATIONS: [f32; 2] = [1.0, 15.0];
/// A raised view of the front and the right flank.
const SHOWN_VIEW: usize = 1;
/// As wide as FLIP's filters reach, so that cropping changes nothing.
const MARGIN: usize = 12;
const SUPERSAMPLING: usize = 4;
/// A car that fills the screen is supersampled less, to stay within this.
const MOST_SAMPLES: usize = 2_500_000;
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

/// Compares models with a car in full, as a player sees them by day at 1080 lines and 45 degrees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewpoints<'a> {
    /// The car in full.
    pub(crate) full: &'a Mesh,
    /// Its body.
    pub(crate) body: Bounds,
    /// The point that distances are measured to.
    pub(crate) target: Vec3,
}

/// A supersampled picture.
fn draw(mesh: &Mesh, camera: &Camera) -> Frame<Vec3> {
    let pixels = (camera.size.element_product() as usize).max(1);
    let factor = (MOST_SAMPLES / pixels).isqrt().clamp(1, SUPERSAMPLING);
    Sky::DAY.render(mesh, &camera.enlarged(factor)).shrunk(factor)
}

/// The sky at the horizon is what lies behind a distant train.
fn over_sky(frame: &Frame<Vec3>) -> Picture {
    frame.over(srgb::encode(Sky::DAY.horizon))
}

pub(crate) fn photograph(mesh: &Mesh, camera: &Camera) -> Picture {
    over_sky(&draw(mesh, camera))
}

fn flip(full: &Picture, level: &Picture) -> FlipImageFloat {
    let image = |picture: &Picture| {
        FlipImageRgb8::with_data(picture.size.x, picture.size.y, picture.pixels.as_flattened())
    };
    nv_flip::flip(image(full), image(level), DEFAULT_PIXELS_PER_DEGREE)
}

impl Viewpoints<'_> {
    /// Mean FLIP error, from 0 to 1, over the pixels that either picture covers in twelve views.
    /// `None` if neither covers any.
    pub(crate) fn error(&self, level: &Mesh, distance: f32) -> Option<f32> {
        let bounds = self.bounds(level);
        let view = |view: usize| {
            let Some(camera) = self.camera(view, distance, bounds) else { return (0.0, 0) };
            let frames = [self.full, level].map(|scene| draw(scene, &camera));
            let [full, level] = frames.each_ref().map(over_sky);
            // A glow covers nothing, and counts only where it is not the same in both.
            let counts = |&pixel: &usize| {
                frames.iter().any(|frame| frame.coverage[pixel] > 0.0)
                    || full.pixels[pixel] != level.pixels[pixel]
            };
            let errors = flip(&full, &level).to_vec();
            (0..errors.len()).filter(counts).fold((0.0, 0_usize), |(sum, count), pixel| {
                (sum + f64::from(errors[pixel]), count + 1)
            })
        };
        // Summed in order, so that the result does not depend on the threads.
        let views: Vec<(f64, usize)> = (0..VIEWS).into_par_iter().map(view).collect();
        let pixels: usize = views.iter().map(|view| view.1).sum();
        (pixels > 0).then(|| (views.iter().map(|view| view.0).sum::<f64>() / pixels as f64) as f32)
    }

    /// One of the twelve views, pixel for pixel as it was measured. `None` if the car is out of sight.
    pub(crate) fn compare(&self, level: &Mesh, distance: f32) -> Option<Comparison> {
        let camera = self.camera(SHOWN_VIEW, distance, self.bounds(level))?;
        let [full, level] = [self.full, level].map(|scene| photograph(scene, &camera));
        let colors = flip(&full, &level).apply_color_lut(&nv_flip::magma_lut()).to_vec();
        Some(Comparison {
            error_map: Picture { pixels: colors.as_chunks().0.to_vec(), ..full },
            full,
            level,
        })
    }

    /// The view that [`compare`](Self::compare) takes, from where the car is about `width` pixels long.
    pub(crate) fn portrait_camera(&self, width: f32) -> Option<Camera> {
        let distance = self.body.size().max_element() * focal_length() * 0.75 / width;
        self.camera(SHOWN_VIEW, distance, self.bounds(self.full))
    }

    fn bounds(&self, level: &Mesh) -> Bounds {
        let near = self.body.grown(SURROUNDINGS);
        let boxes = [self.full, level].into_iter().filter_map(Mesh::bounds);
        boxes.reduce(Bounds::union).and_then(|both| both.intersection(near)).unwrap_or(self.body)
    }

    fn camera(&self, view: usize, distance: f32, bounds: Bounds) -> Option<Camera> {
        // A distance says nothing of how large a car looks that lies far from where it is measured to.
        if !self.body.grown(self.body.size().max(SURROUNDINGS) * 2.0).contains(self.target) {
            return None;
        }
        let azimuth = (view as f32 + 0.5) * std::f32::consts::TAU / VIEWS as f32;
        let toward = Camera::orbit(azimuth, ELEVATIONS[view % 2].to_radians());
        // A level that starts at 0 m is measured from just outside the car.
        let distance = distance.max(self.body.size().length() * 0.75);
        let camera = Camera::new(
            self.target + toward * distance,
            -toward,
            Lens::Perspective(FOV_DEGREES.to_radians()),
            SCREEN,
        );
        Some(camera.cropped(bounds, MARGIN)).filter(|camera| camera.size.min_element() > 0)
    }
}

fn focal_length() -> f32 {
    SCREEN[1] as f32 / 2.0 / (FOV_DEGREES / 2.0).to_radians().tan()
}
