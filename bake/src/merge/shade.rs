//! Moves colours into vertices, so that two materials serve a whole route.
//!
//! OpenBVE clamps light after a material's colour and before a vertex's, so one cannot simply stand
//! for the other. Where a route's light never changes, each vertex can be given the exact difference.

use glam::Vec3;
use railod_mesh::{Material, srgb};
use railod_models::route::Route;
use railod_world::RouteLight;

/// Under changing light, colours that it could clamp are rounded up to one of this many steps. None
/// is then out by more than a twentieth, and only in full sun.
const STEPS: f32 = 6.0;
/// A share of a colour that nobody misses.
const UNSEEN: f32 = 0.04;
/// Light is sampled this many metres apart, unless blocks are longer, at every hour.
const SAMPLE_STEP: f64 = 20.0;

pub(super) enum Lighting {
    Steady {
        light: RouteLight,
        to_sun: Vec3,
    },
    /// With the most that falls on any face.
    Changing(Vec3),
}

/// A material's stored colour and emission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Finish {
    pub(super) color: [u8; 3],
    pub(super) emissive: [u8; 3],
}

impl Finish {
    const LIT: Self = Self { color: [u8::MAX; 3], emissive: [0; 3] };
    pub(super) const SHINING: Self = Self { color: [u8::MAX; 3], emissive: [u8::MAX; 3] };

    pub(super) fn of(material: &Material) -> Self {
        let bytes = |linear: Vec3| linear.to_array().map(srgb::to_byte);
        Self { color: bytes(material.color.truncate()), emissive: bytes(material.emissive) }
    }

    pub(super) fn material(self, alpha: u8) -> Material {
        let [r, g, b] = self.color;
        let emissive = Vec3::from(self.emissive.map(srgb::to_linear));
        Material { emissive, ..Material::from_srgb([r, g, b, alpha]) }
    }

    fn stored(self) -> [Vec3; 2] {
        [self.color, self.emissive].map(|bytes| Vec3::from(bytes.map(f32::from)) / 255.0)
    }
}

impl Lighting {
    pub(super) fn of(route: &Route) -> Self {
        if route.blueprint.as_ref().is_some_and(|it| !it.is_light_certain) {
            return Self::Changing(Vec3::splat(2.0));
        }
        let (track, atmosphere) = (&route.track, &route.atmosphere);
        let light = |at, time| {
            let weather = atmosphere.at(at, time);
            (RouteLight::new(&weather), weather.toward_light)
        };
        let first = light(track.start(), None);
        let step = track.block_length().max(SAMPLE_STEP);
        let places = (0..).map(|n| track.start() + f64::from(n) * step);
        let all = places
            .take_while(|&at| at <= track.built_end())
            .flat_map(|at| (0..24).map(move |hour| light(at, Some(f64::from(hour) * 3600.0))));
        let most = |(light, _): (RouteLight, Vec3)| light.ambient + light.sun;
        let (is_steady, brightest) = all.fold((true, most(first)), |(is_steady, brightest), it| {
            (is_steady && it == first, brightest.max(most(it)))
        });
        if is_steady {
            Self::Steady { light: first.0, to_sun: first.1 }
        } else {
            Self::Changing(brightest)
        }
    }

    /// The finish under which vertex colours can make a material look as it does.
    pub(super) fn finish(&self, material: &Material) -> Finish {
        let own = Finish::of(material);
        match self {
            _ if material.unlit || own.emissive == Finish::SHINING.emissive => Finish::SHINING,
            Self::Steady { .. } if own.emissive == [0; 3] => Finish::LIT,
            Self::Steady { .. } => Finish::SHINING,
            Self::Changing(_) if own.emissive != [0; 3] => own,
            Self::Changing(brightest) => {
                let unclamped = brightest.max(Vec3::ONE).recip();
                let step = ((1.0 - unclamped) / STEPS).max(Vec3::splat(1e-6));
                let steps = ((own.stored()[0] - unclamped) / step - 1e-3).ceil().max(Vec3::ZERO);
                Finish { color: srgb::quantize((unclamped + steps * step).min(Vec3::ONE)), ..own }
            }
        }
    }

    /// Whether a piece's vertex colours depend on which way it faces, by more than anyone would see.
    pub(super) fn follows_sun(&self, [own, finish]: [Finish; 2]) -> bool {
        let Self::Steady { light, .. } = self else { return false };
        let is_clamped = (light.ambient + light.sun).max_element() > 1.0 + UNSEEN;
        own != finish && (is_clamped || finish == Finish::SHINING)
    }

    /// The stored colour that a vertex needs under `finish`, with its normal in the world.
    pub(super) fn tint(&self, own: Finish, is_unlit: bool, finish: Finish, normal: Vec3) -> Vec3 {
        let shown = |finish: Finish, light: Vec3| {
            let [color, emissive] = finish.stored();
            (color * light + emissive).min(Vec3::ONE)
        };
        let light = match self {
            _ if is_unlit => return own.stored()[0],
            Self::Steady { light, to_sun } => {
                light.ambient + light.sun * normal.dot(*to_sun).max(0.0)
            }
            Self::Changing(_) => Vec3::ONE,
        };
        // In no light at all any colour will do, and the material's own suits a lamp that may come.
        let light = light.max(Vec3::splat(1e-3));
        (shown(own, light) / shown(finish, light).max(Vec3::splat(1e-6))).min(Vec3::ONE)
    }
}
