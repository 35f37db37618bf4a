use core::f32::consts::{PI, TAU};

use glam::Vec2;

/// A light's emitter. It lies in the light's own x-z plane, and shines along its +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A point that shines all round, whatever the light's cone.
    Point,
    /// A point with a cone.
    Spot,
    /// A line along x.
    Line {
        /// Its full length.
        length: f32,
    },
    /// A rectangle.
    Area {
        /// Its full size along x and z.
        size: Vec2,
    },
    /// A disc.
    Circle {
        /// The disc's radius.
        radius: f32,
    },
    /// A rectangle whose beam carries a texture.
    Projected {
        /// Its full size along x and z.
        size: Vec2,
    },
}

impl Shape {
    /// Which budget it counts against.
    #[inline]
    pub const fn kind(self) -> LightKind {
        match self {
            Self::Point => LightKind::Point,
            Self::Spot => LightKind::Spot,
            Self::Line { .. } => LightKind::Line,
            Self::Area { .. } => LightKind::Area,
            Self::Circle { .. } => LightKind::Circle,
            Self::Projected { .. } => LightKind::Projected,
        }
    }

    /// Every emitter is a rectangle widened by a disc: its half size, and the disc's radius.
    #[inline]
    pub(crate) fn extents(self) -> (Vec2, f32) {
        match self {
            Self::Point | Self::Spot => (Vec2::ZERO, 0.0),
            Self::Line { length } => (Vec2::new(length / 2.0, 0.0), 0.0),
            Self::Area { size } | Self::Projected { size } => (size / 2.0, 0.0),
            Self::Circle { radius } => (Vec2::ZERO, radius),
        }
    }
}

/// A [`Shape`] without its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LightKind {
    /// [`Shape::Point`].
    Point,
    /// [`Shape::Spot`].
    Spot,
    /// [`Shape::Line`].
    Line,
    /// [`Shape::Area`].
    Area,
    /// [`Shape::Circle`].
    Circle,
    /// [`Shape::Projected`].
    Projected,
}

impl LightKind {
    /// Every kind.
    pub const ALL: [Self; 6] =
        [Self::Point, Self::Spot, Self::Line, Self::Area, Self::Circle, Self::Projected];

    /// Its word in a file.
    pub const fn name(self) -> &'static str {
        ["point", "spot", "line", "area", "circle", "projected"][self as usize]
    }

    /// The kind with this name, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

/// A beam, as two half-angles from its direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    /// The light is whole inside this angle.
    pub inner: f32,
    /// There is none outside this angle, which is at most pi.
    pub outer: f32,
}

impl Cone {
    /// Every direction.
    pub const ALL_ROUND: Self = Self { inner: PI, outer: PI };

    /// From half-angles in degrees.
    pub const fn from_degrees(inner: f32, outer: f32) -> Self {
        Self { inner: inner.to_radians(), outer: outer.to_radians() }
    }

    /// The share of the light at an angle from the direction: glTF's curve between the two cones.
    pub fn factor(self, angle: f32) -> f32 {
        let (cos_outer, scale) = self.ramp();
        cone_factor(libm::cosf(angle), cos_outer, scale)
    }

    /// The steradians that the beam would fill if it were as bright all over as on its axis.
    pub fn solid_angle(self) -> f32 {
        let versine = |angle: f32| 2.0 * libm::sinf(angle / 2.0) * libm::sinf(angle / 2.0);
        let (inner, outer) = (versine(self.inner), versine(self.outer));
        TAU * (inner + (outer - inner) / 3.0)
    }

    /// The cosine where the light starts, and how steeply it rises from there.
    pub(crate) fn ramp(self) -> (f32, f32) {
        if self.inner >= PI {
            return (-2.0, 1.0);
        }
        // glTF's floor of 0.001 would dim the middle of any beam under 2.5 degrees.
        const NARROWEST: f32 = 1e-6;
        let cos_outer = libm::cosf(self.outer);
        (cos_outer, 1.0 / (libm::cosf(self.inner) - cos_outer).max(NARROWEST))
    }
}

impl Default for Cone {
    /// glTF's default: from 0 to 45 degrees.
    fn default() -> Self {
        Self::from_degrees(0.0, 45.0)
    }
}

pub(crate) fn cone_factor(cosine: f32, cos_outer: f32, scale: f32) -> f32 {
    let t = ((cosine - cos_outer) * scale).clamp(0.0, 1.0);
    t * t
}
