use glam::{Vec2, Vec3};

use crate::distant::smoothstep;
use crate::{Frustum, PreparedLight};

/// A streak is this many times as wide as it is high.
const STREAK_ASPECT: f32 = 16.0;

/// A flare fades over this outer share of the way from the screen's centre to its edge.
const EDGE_FADE: f32 = 0.15;

/// The look of a flare's sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FlareShape {
    /// A bright core with a long, soft skirt.
    Glow,
    /// A thin halo.
    Ring,
    /// A glow drawn out sideways.
    Streak,
    /// An even disc with a soft rim: a ghost of the lens's opening.
    Disc,
}

impl FlareShape {
    /// Every shape.
    pub const ALL: [Self; 4] = [Self::Glow, Self::Ring, Self::Streak, Self::Disc];

    /// Its word in a file.
    pub const fn name(self) -> &'static str {
        ["glow", "ring", "streak", "disc"][self as usize]
    }

    /// The shape with this name, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|shape| shape.name().eq_ignore_ascii_case(name))
    }

    /// The share of a sprite's colour at `r`, which runs from 0 at its centre to 1 at its rim.
    pub fn profile(self, r: f32) -> f32 {
        let inside = (1.0 - r).max(0.0);
        match self {
            Self::Glow | Self::Streak => inside * inside / (1.0 + 24.0 * r * r),
            Self::Ring => smoothstep(0.7, 0.85, r) * smoothstep(1.0, 0.85, r),
            Self::Disc => smoothstep(1.0, 0.8, r),
        }
    }
}

/// One sprite of a lens flare. A flare is a list of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlareSprite {
    /// Its look.
    pub shape: FlareShape,
    /// 0 is on the light, 0.5 at the screen's centre, and 1 opposite the light.
    pub position: f32,
    /// Its full width beside the light, as a share of the screen's height. It shrinks with distance.
    pub size: f32,
    /// Multiplies the light's colour.
    pub color: Vec3,
    /// Multiplies the light's brightness.
    pub intensity: f32,
}

const fn sprite(
    shape: FlareShape,
    position: f32,
    size: f32,
    color: Vec3,
    intensity: f32,
) -> FlareSprite {
    FlareSprite { shape, position, size, color, intensity }
}

const BLUE: Vec3 = Vec3::new(0.45, 0.65, 1.0);
const GREEN: Vec3 = Vec3::new(0.5, 1.0, 0.7);
const AMBER: Vec3 = Vec3::new(1.0, 0.7, 0.4);

/// The flares that need no definition, by name.
pub const BUILT_IN_FLARES: [(&str, &[FlareSprite]); 4] = {
    use FlareShape::{Disc, Glow, Ring, Streak};
    [
        ("glow", &[sprite(Glow, 0.0, 0.2, Vec3::ONE, 1.5)]),
        (
            "headlight",
            &[
                sprite(Glow, 0.0, 0.25, Vec3::ONE, 2.0),
                sprite(Streak, 0.0, 0.7, BLUE, 0.8),
                sprite(Disc, 0.35, 0.04, AMBER, 0.012),
                sprite(Disc, 0.65, 0.07, GREEN, 0.008),
                sprite(Ring, 0.9, 0.16, BLUE, 0.01),
            ],
        ),
        (
            "streetlight",
            &[sprite(Glow, 0.0, 0.3, Vec3::ONE, 1.5), sprite(Ring, 0.0, 0.16, AMBER, 0.015)],
        ),
        (
            "signal",
            &[sprite(Glow, 0.0, 0.12, Vec3::ONE, 3.0), sprite(Streak, 0.0, 0.3, Vec3::ONE, 1.0)],
        ),
    ]
};

/// The built-in flare with this name, in any case.
pub fn built_in_flare(name: &str) -> Option<&'static [FlareSprite]> {
    BUILT_IN_FLARES
        .into_iter()
        .find(|flare| flare.0.eq_ignore_ascii_case(name))
        .map(|flare| flare.1)
}

/// A light as the lens sees it. Whether something hides it is for the renderer to test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlareSource {
    /// Where it is on the screen, from -1 to 1 with y up.
    pub screen: Vec2,
    /// Its depth in view space, for the occlusion test.
    pub depth: f32,
    /// Its colour times its strength from here.
    pub color: Vec3,
    /// Screen units, across and up, for half a sprite of size 1.
    half_unit: Vec2,
}

/// A [`FlareSprite`] on the screen, to be added to the picture before tone mapping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedSprite {
    /// Its look.
    pub shape: FlareShape,
    /// From -1 to 1, with y up.
    pub centre: Vec2,
    /// Half its width and height, in the same units.
    pub half_size: Vec2,
    /// Linear colour where the [profile](FlareShape::profile) is 1.
    pub color: Vec3,
}

impl FlareSource {
    /// `None` if the light is off the screen, beyond the far distance, or faces away.
    pub fn new(light: &PreparedLight, frustum: &Frustum) -> Option<Self> {
        let screen = frustum.project(light.position)?;
        let depth = frustum.view_position(light.position).z;
        let on_screen = smoothstep(1.0, 1.0 - EDGE_FADE, screen.abs().max_element());
        let facing = libm::sqrtf(light.cone_toward(light.offset_from_emitter(Vec3::ZERO)));
        // A lamp dazzles from much farther away than it lights anything: half as much at its radius.
        let nearness = libm::sqrtf(light.radius / (light.radius + 3.0 * light.position.length()));
        let strength = light.peak * on_screen * facing * nearness;
        (strength > 0.0 && depth <= frustum.far).then(|| Self {
            screen,
            depth,
            color: light.color * strength,
            half_unit: Vec2::new(frustum.tangents.y / frustum.tangents.x, 1.0) * nearness,
        })
    }

    /// Lays one sprite on the line from the light through the screen's centre.
    pub fn place(&self, sprite: &FlareSprite) -> PlacedSprite {
        let height = if sprite.shape == FlareShape::Streak { 1.0 / STREAK_ASPECT } else { 1.0 };
        PlacedSprite {
            shape: sprite.shape,
            centre: self.screen * (1.0 - 2.0 * sprite.position),
            half_size: self.half_unit * Vec2::new(1.0, height) * sprite.size,
            color: self.color * sprite.color * sprite.intensity,
        }
    }
}
