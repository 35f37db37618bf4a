//! What is recorded of a car at each pixel.

use core::ops::{Add, AddAssign, Mul};

use glam::{Vec3, Vec3A};

use crate::raster::render_only;
use crate::{Camera, Fragment, Frame, Material, Scene};

/// Linear colours, or a weighted sum of them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Look {
    /// By day.
    pub(crate) color: Vec3A,
    /// In the dark.
    pub(crate) glow: Vec3A,
    /// The shading normal, scaled by how much the light's direction matters there.
    pub(crate) normal: Vec3A,
}

impl Look {
    /// Draws the wanted materials of a car, under a light that depends on the normal.
    pub(crate) fn render(
        scene: &Scene<'_>,
        camera: &Camera,
        wanted: fn(&Material<'_>) -> bool,
        light: impl Fn(Vec3) -> Vec3,
    ) -> Frame<Self> {
        let shade = |fragment: &Fragment<'_>| {
            let color = fragment.lit_by(light(fragment.normal));
            let glow = fragment.texel * fragment.material.emissive.min(Vec3::ONE);
            let normal = fragment.normal * (brightness((color - glow).into()) + 0.01);
            // Clamping also rids a broken material of NaN.
            let sound = |value: Vec3, least: f32| {
                Vec3A::from(value).max(Vec3A::splat(least)).min(Vec3A::splat(4.0))
            };
            Self { color: sound(color, 0.0), glow: sound(glow, 0.0), normal: sound(normal, -4.0) }
        };
        render_only(scene, camera, wanted, shade)
    }
}

/// The luminance of a linear colour.
pub(crate) fn brightness(color: Vec3A) -> f32 {
    color.dot(Vec3A::new(0.2126, 0.7152, 0.0722))
}

impl Add for Look {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            color: self.color + other.color,
            glow: self.glow + other.glow,
            normal: self.normal + other.normal,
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
        Self { color: self.color * by, glow: self.glow * by, normal: self.normal * by }
    }
}

/// The mean of looks that are already multiplied by their weights, if those come to anything.
pub(crate) fn mean(looks: impl IntoIterator<Item = (Look, f32)>) -> Option<Look> {
    let (sum, weight) =
        looks.into_iter().fold((Look::default(), 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
    (weight > 1e-6).then(|| sum * weight.recip())
}
