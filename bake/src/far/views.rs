//! Pictures of the car from all round, by day and by night.

use glam::Vec3;
use railod_mesh::{Bounds, Camera, Frame, Lens, Mesh, TimeOfDay, srgb};
use railod_world::Sky;
use rayon::prelude::*;

/// Views from the lineside, from a platform and from a footbridge.
const LOW_VIEWS: usize = 30;
/// The elevations that they span, in degrees. They crowd toward the lower.
const LOW_ELEVATIONS: [f32; 2] = [-1.0, 28.0];
/// A few more, so that a roof has no gaps from the air.
const HIGH_ELEVATIONS: [f32; 3] = [40.0, 55.0, 80.0];
/// In radians. Views this far apart never line up, however many there are.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// What a screen of 1080 lines and 45 degrees has at 200 m.
const PIXELS_A_METRE: f32 = 6.5;
/// Each way, in a pixel.
pub(super) const SAMPLES: usize = 3;
/// A longer car is drawn coarser, which bounds the time.
const MOST_PIXELS_A_SIDE: usize = 220;
/// How far running gear, couplers and smoke reach from a body: to the left, down and back, then to
/// the right, up and ahead. Parts further off are parked out of sight.
const SURROUNDINGS: [Vec3; 2] = [Vec3::new(2.0, 3.0, 6.0), Vec3::new(2.0, 8.0, 6.0)];
/// A sample counts this much more for each side of it that is sky: errors show most on the outline.
const OUTLINE_WEIGHT: f32 = 2.0;

/// The car from one direction.
pub(super) struct View {
    /// It draws [`SAMPLES`] to a pixel.
    pub(super) camera: Camera,
    day: Vec<Vec3>,
    /// Empty for a car that gives no light.
    night: Vec<Vec3>,
    /// For each triangle, the square metres of the picture that it fills.
    pub(super) seen: Vec<f32>,
}

pub(super) struct Views {
    pub(super) all: Vec<View>,
    /// What they take in.
    pub(super) space: Bounds,
    /// Pixels to a metre.
    pub(super) scale: f32,
}

/// A sky whose sun is spread round the compass, since a train may head any way.
pub(super) fn even_sky(time: TimeOfDay) -> Sky {
    let sky = if time == TimeOfDay::Day { Sky::DAY } else { Sky::NIGHT };
    let on_walls = sky.to_sun.with_y(0.0).length() / std::f32::consts::PI;
    Sky {
        to_sun: Vec3::Y,
        sun: sky.sun * (sky.to_sun.y - on_walls),
        above: sky.above + sky.sun * on_walls,
        below: sky.below + sky.sun * on_walls,
        ..sky
    }
}

/// A frame's pixels, as stored values over the horizon.
pub(super) fn pixels(frame: Frame<Vec3>, time: TimeOfDay) -> Vec<Vec3> {
    let (frame, horizon) = (frame.shrunk(SAMPLES), srgb::encode(even_sky(time).horizon));
    let pixels = frame.values.iter().zip(frame.coverage);
    pixels.map(|(value, coverage)| value + horizon * (1.0 - coverage)).collect()
}

/// For each triangle, how many samples it fills. Those by the outline count for more.
fn importance(frame: &Frame<Vec3>) -> Vec<f32> {
    let mut samples: Vec<f32> = frame.seen.iter().map(|&samples| samples as f32).collect();
    for (at, triangle) in frame.triangle.iter().enumerate() {
        let Some(triangle) = triangle else { continue };
        let round = [1, frame.size[0]].map(|step| [at.wrapping_sub(step), at + step]);
        let is_sky = |at: &&usize| frame.triangle.get(**at).is_none_or(Option::is_none);
        samples[*triangle as usize] +=
            OUTLINE_WEIGHT * round.as_flattened().iter().filter(is_sky).count() as f32;
    }
    samples
}

impl View {
    pub(super) fn pixels(&self, time: TimeOfDay) -> &[Vec3] {
        if time == TimeOfDay::Day { &self.day } else { &self.night }
    }
}

impl Views {
    /// `None` if the car has nothing near its body.
    pub(super) fn of(car: &Mesh, body: Bounds) -> Option<Self> {
        let near = Bounds { min: body.min - SURROUNDINGS[0], max: body.max + SURROUNDINGS[1] };
        let space = car.bounds()?.intersection(near)?;
        let scale = PIXELS_A_METRE.min(MOST_PIXELS_A_SIDE as f32 / space.size().length());
        let [lowest, highest] = LOW_ELEVATIONS;
        let low = (0..LOW_VIEWS)
            .map(|index| lowest + (highest - lowest) * (index as f32 / LOW_VIEWS as f32).powi(2));
        let elevations: Vec<f32> = low.chain(HIGH_ELEVATIONS).collect();
        let is_lit = car.surfaces.iter().any(|it| it.material.is_lit() || it.material.unlit)
            || car.colors.iter().any(|color| color.emissive != Vec3::ZERO);
        let view = |(index, elevation): (usize, &f32)| {
            let toward = Camera::orbit(index as f32 * GOLDEN_ANGLE, elevation.to_radians());
            let lens = Lens::Orthographic(scale);
            let camera = Camera::new(space.centre(), -toward, lens, [MOST_PIXELS_A_SIDE + 2; 2]);
            let camera = camera.cropped(space, 1).enlarged(SAMPLES);
            let frame = even_sky(TimeOfDay::Day).render(car, &camera);
            let sample = camera.focal_length().powi(-2);
            let night =
                || pixels(even_sky(TimeOfDay::Night).render(car, &camera), TimeOfDay::Night);
            View {
                seen: importance(&frame).into_iter().map(|samples| samples * sample).collect(),
                day: pixels(frame, TimeOfDay::Day),
                night: if is_lit { night() } else { Vec::new() },
                camera,
            }
        };
        let all = || elevations.par_iter().enumerate().map(view).collect();
        scale.is_normal().then(|| Self { all: all(), space, scale })
    }
}
