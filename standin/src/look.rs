//! What is recorded of a car at each point.

use core::ops::{Add, AddAssign, Mul};

use glam::{Vec3, Vec3A, Vec4};
use railod_mesh::{Face, TimeOfDay, VertexColor, srgb};

/// The light on a car's side on a fair day, where 1 is full white.
const DAYLIGHT: f32 = 0.6;
/// A glow fainter than this, in linear light, cannot be seen.
const FAINTEST_GLOW: f32 = 0.002;

/// Stored sRGB values, or a weighted sum of them: that is how a simulator blends and filters.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Look {
    /// In daylight.
    pub(crate) day: Vec3A,
    /// The light that it gives off by day.
    pub(crate) day_glow: Vec3A,
    /// The light that it gives off at night.
    pub(crate) night_glow: Vec3A,
}

impl Look {
    /// A point of a face, whose texel by day has been looked up.
    pub(crate) fn at(face: &Face<'_>, weights: Vec3, texel: Vec4) -> Self {
        let day = face.fragment(weights, texel, TimeOfDay::Day);
        let stored = |linear: Vec3| Vec3A::from(srgb::encode(linear));
        let mut look = Self { day: stored(day.lit_by(Vec3::splat(DAYLIGHT))), ..Self::default() };
        if day.emissive != Vec3::ZERO || face.material.unlit {
            look.day_glow = stored(day.lit_by(Vec3::ZERO));
            look.night_glow = look.day_glow;
        }
        if face.material.night.is_some() {
            let night =
                face.fragment(weights, face.texel(weights, TimeOfDay::Night), TimeOfDay::Night);
            look.night_glow = stored(night.lit_by(Vec3::ZERO));
        }
        look
    }

    /// Unlit paint of a linear grey.
    pub(crate) fn grey(level: f32) -> Self {
        Self { day: srgb::encode(Vec3::splat(level * DAYLIGHT)).into(), ..Self::default() }
    }

    /// The same at night, and by day with its stored values scaled.
    pub(crate) fn dimmed_by_day(self, share: f32) -> Self {
        Self { night_glow: self.night_glow, ..self * share }
    }

    /// The colours that give a white material this look.
    pub(crate) fn vertex_color(self) -> VertexColor {
        let [day, day_glow, night_glow] =
            [self.day, self.day_glow, self.night_glow].map(|stored| srgb::decode(stored.into()));
        let is_lit = brightness(night_glow) > FAINTEST_GLOW;
        let emissive = if is_lit { night_glow } else { Vec3::ZERO };
        let by_day =
            if is_lit { (brightness(day_glow) / brightness(emissive)).min(1.0) } else { 1.0 };
        let color = ((day - emissive * by_day) / DAYLIGHT).clamp(Vec3::ZERO, Vec3::ONE);
        VertexColor { color, emissive, by_day }
    }
}

/// The luminance of a linear colour.
pub(crate) fn brightness(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

impl Add for Look {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            day: self.day + other.day,
            day_glow: self.day_glow + other.day_glow,
            night_glow: self.night_glow + other.night_glow,
        }
    }
}

impl AddAssign for Look {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<f32> for Look {
    type Output = Self;

    #[inline]
    fn mul(self, by: f32) -> Self {
        Self { day: self.day * by, day_glow: self.day_glow * by, night_glow: self.night_glow * by }
    }
}

/// The mean of looks that are already multiplied by their weights, if those come to anything.
pub(crate) fn mean(looks: impl IntoIterator<Item = (Look, f32)>) -> Option<Look> {
    let (sum, weight) =
        looks.into_iter().fold((Look::default(), 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
    (weight > 1e-6).then(|| sum * weight.recip())
}
