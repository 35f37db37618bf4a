//! Light, fog and backgrounds, along the line and through the day.

mod read;

use std::f64::consts::PI;
use std::sync::Arc;

use glam::Vec3;

pub(super) use self::read::Sky;
use crate::{Model, Texture};

const DAY: f64 = 86_400.0;
/// OpenBVE's stand-in for no fog, from which and to which it blends.
const CLEAR: RouteFog = RouteFog { start: 800.0, end: 1600.0, color: [128; 3] };

/// What a route looks like apart from its objects.
#[derive(Clone, Debug)]
pub struct Atmosphere {
    start: f64,
    start_time: f64,
    backgrounds: Vec<Background>,
    /// Each list is by position, and each list inside one by time.
    skies: Vec<(f64, Timed<usize>)>,
    lights: Vec<(f64, Timed<Light>)>,
    fogs: Vec<(f64, RouteFog)>,
    brightness: Vec<(f64, f32)>,
}

/// Values by seconds from midnight.
type Timed<T> = Arc<[(f64, T)]>;

/// What is drawn round the camera, behind everything.
#[derive(Clone, Debug)]
pub enum Background {
    /// An image on a cylinder.
    Image {
        /// The image.
        texture: Arc<Texture>,
        /// How many times it goes round. It is mirrored if this is negative.
        repeats: f32,
        /// Whether the cylinder's height follows the image's proportions.
        keeps_aspect: bool,
    },
    /// A model that moves with the camera.
    Object {
        /// The model.
        model: Arc<Model>,
    },
}

/// The atmosphere at one place and time. Colours are sRGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weather {
    /// The light that reaches every face.
    pub ambient: [u8; 3],
    /// The sun's light.
    pub directional: [u8; 3],
    /// A unit vector.
    pub toward_light: Vec3,
    /// One fog for the whole picture.
    pub fog: Option<RouteFog>,
    /// An index of [`Atmosphere::backgrounds`].
    pub background: Option<usize>,
    /// From 0 to 1. It dims trains only.
    pub brightness: f32,
}

/// Fog that thickens linearly with distance from the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouteFog {
    /// Metres to where it begins. It may be negative.
    pub start: f32,
    /// Metres to where it hides everything.
    pub end: f32,
    /// In sRGB.
    pub color: [u8; 3],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Light {
    pub(super) ambient: [u8; 3],
    pub(super) directional: [u8; 3],
    pub(super) toward: Vec3,
}

impl Light {
    /// The degrees by which the sun stands above the horizon, and its rays turn from +Z.
    const DEFAULT_ANGLES: [f64; 2] = [60.0, -26.565_051_177_078];

    pub(super) fn toward(degrees: [f64; 2]) -> Vec3 {
        let [(up, level), (sin, cos)] = degrees.map(|angle| angle.to_radians().sin_cos());
        glam::dvec3(-level * sin, up, -level * cos).as_vec3()
    }
}

impl Default for Light {
    fn default() -> Self {
        Self {
            ambient: [178; 3],
            directional: [178; 3],
            toward: Self::toward(Self::DEFAULT_ANGLES),
        }
    }
}

impl Atmosphere {
    /// Every background that shows somewhere, at some time.
    pub fn backgrounds(&self) -> &[Background] {
        &self.backgrounds
    }

    /// The seconds from midnight at which the route starts.
    pub fn start_time(&self) -> f64 {
        self.start_time
    }

    /// The weather at a track position, at some seconds from midnight or else at the start time.
    pub fn at(&self, position: f64, seconds_of_day: Option<f64>) -> Weather {
        let position = position.max(self.start);
        let time = seconds_of_day.unwrap_or(self.start_time).rem_euclid(DAY);
        let light = in_force(&self.lights, position).and_then(|all| light_at(all, time));
        let Light { ambient, directional, toward } = light.unwrap_or_default();
        let fog = between(&self.fogs, position).map(|(from, to, share)| RouteFog {
            start: mix(from.start, to.start, share),
            end: mix(from.end, to.end, share),
            color: mix_colors(from.color, to.color, share),
        });
        let brightness = between(&self.brightness, position);
        Weather {
            ambient,
            directional,
            toward_light: toward.normalize_or(Vec3::Y),
            fog: fog.filter(|fog| (fog.start, fog.end) != (CLEAR.start, CLEAR.end)),
            background: in_force(&self.skies, position)
                .and_then(|all| in_force(all, time))
                .copied(),
            brightness: brightness.map_or(1.0, |(from, to, share)| mix(from, to, share)),
        }
    }
}

/// The last value from at or before a key, or else the first.
fn in_force<T>(steps: &[(f64, T)], key: f64) -> Option<&T> {
    let next = steps.partition_point(|&(from, _)| from <= key);
    steps.get(next.saturating_sub(1)).map(|(_, value)| value)
}

/// The values on either side of a key, and how far it lies from the first to the second.
fn between<T: Copy>(points: &[(f64, T)], key: f64) -> Option<(T, T, f32)> {
    let next = points.partition_point(|&(at, _)| at <= key);
    let &(start, from) = points.get(next.saturating_sub(1))?;
    let &(end, to) = points.get(next).or(points.last())?;
    Some((from, to, if end > start { ((key - start) / (end - start)) as f32 } else { 0.0 }))
}

/// Light eases from each time to the next, round the clock.
fn light_at(all: &[(f64, Light)], time: f64) -> Option<Light> {
    let next = all.partition_point(|&(at, _)| at <= time);
    let &(start, from) = next.checked_sub(1).map_or(all.last(), |index| all.get(index))?;
    let &(end, to) = all.get(next).or(all.first())?;
    let span = (end - start).rem_euclid(DAY);
    let passed = if span > 0.0 { (time - start).rem_euclid(DAY) / span } else { 0.0 };
    let share = ((1.0 - (passed * PI).cos()) / 2.0) as f32;
    Some(Light {
        ambient: mix_colors(from.ambient, to.ambient, share),
        directional: mix_colors(from.directional, to.directional, share),
        toward: from.toward.lerp(to.toward, share),
    })
}

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

fn mix_colors(from: [u8; 3], to: [u8; 3], share: f32) -> [u8; 3] {
    [0, 1, 2].map(|channel| mix(from[channel].into(), to[channel].into(), share).round() as u8)
}
