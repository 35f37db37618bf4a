//! A route's own light and fog, at one place on it.

use glam::Vec3;
use railod_mesh::{TimeOfDay, srgb};
use railod_models::route::Weather;
use railod_tiers::Fog;

use crate::environment::Environment;
use crate::sky::Sky;

/// Ambient light is full when its three bytes add up to this.
const FULL_AMBIENT: f32 = 480.0;
/// The share of a surface's brightness that goes with the ambient light, on top of its shading.
const DIMMING: f32 = 0.7;
/// The most light that a route keeps when a host asks for night: ambient, then the moon's.
const NIGHT: [[u8; 3]; 2] = [[40, 44, 60], [16, 18, 26]];
/// What a night leaves of a background or a fog that was made for day.
const NIGHT_SKY: Vec3 = Vec3::new(0.07, 0.085, 0.14);

/// A route's light. Routes are made to look right in OpenBVE, which shades stored sRGB values: a
/// texel is multiplied by `min(1, colour x (ambient + sun x cosine) + emission)`, with no tone mapping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouteLight {
    /// From 0 to 1.
    pub ambient: Vec3,
    /// From 0 to 1, on a surface that faces [`Sky::to_sun`].
    pub sun: Vec3,
    /// Multiplies each surface that is not emissive or additive, and has no night texture.
    pub dimming: f32,
    /// Multiplies the background.
    pub backdrop: Vec3,
}

/// What a route makes of a world's environment.
pub(crate) struct Look {
    pub(crate) environment: Environment,
    pub(crate) light: RouteLight,
    pub(crate) background: Option<usize>,
}

fn stored(bytes: [u8; 3]) -> Vec3 {
    Vec3::from(bytes.map(f32::from)) / 255.0
}

/// From 0 in the dark to 1 in full light.
fn daylight(ambient: Vec3) -> f32 {
    (ambient.element_sum() * 255.0 / FULL_AMBIENT).min(1.0)
}

impl RouteLight {
    /// A route's light as its files give it.
    pub fn new(weather: &Weather) -> Self {
        Self::of(stored(weather.ambient), stored(weather.directional), Vec3::ONE)
    }

    /// Night for any light that is less than full, as OpenBVE then draws night textures too.
    pub fn openbve_time(&self) -> TimeOfDay {
        if daylight(self.ambient) >= 1.0 { TimeOfDay::Day } else { TimeOfDay::Night }
    }

    /// Whether night textures outweigh day ones.
    pub fn is_night(&self) -> bool {
        daylight(self.ambient) < 0.5
    }

    fn of(ambient: Vec3, sun: Vec3, backdrop: Vec3) -> Self {
        Self { ambient, sun, dimming: 1.0 - DIMMING * (1.0 - daylight(ambient)), backdrop }
    }

    fn darkened(self) -> Self {
        Self::of(self.ambient.min(stored(NIGHT[0])), self.sun.min(stored(NIGHT[1])), NIGHT_SKY)
    }
}

impl Look {
    /// The host's own fog beats the route's, and its night darkens a route that is set by day.
    pub(crate) fn new(weather: &Weather, host: &Environment, viewing_distance: f32) -> Self {
        let own = RouteLight::new(weather);
        let light = if host.sky.night && !own.is_night() { own.darkened() } else { own };
        let plain = if light.is_night() { Sky::NIGHT } else { Sky::DAY };
        let fog = weather.fog.filter(|fog| fog.start < fog.end.min(viewing_distance));
        let fog_color = fog.map(|fog| srgb::decode(stored(fog.color) * light.backdrop));
        let [shade, lit] = [light.ambient, light.ambient + light.sun]
            .map(|stored| srgb::decode(stored.min(Vec3::ONE) * light.dimming));
        // For a renderer that shades in linear light, this comes nearest.
        let sky = Sky {
            to_sun: weather.toward_light,
            sun: lit - shade,
            above: shade,
            below: shade,
            horizon: fog_color.unwrap_or(plain.horizon),
            zenith: fog_color.unwrap_or(plain.zenith),
            night: plain.night,
        };
        let fog = host.fog.or(fog.map(|fog| Fog { start: fog.start, end: fog.end }));
        Self {
            environment: Environment { sky, fog, ..*host },
            light,
            background: weather.background,
        }
    }
}
