//! How a surface looks.

use alloc::sync::Arc;

use glam::{Vec3, Vec4};

use crate::srgb;
use crate::texture::Texture;

/// How a surface looks. The default is opaque white.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Linear RGB and alpha. Multiplies the texture.
    pub color: Vec4,
    /// Linear light that falls on the texture whatever the scene's lighting.
    pub emissive: Vec3,
    /// Added to what lies behind it.
    pub additive: bool,
    /// Fades out as the camera comes near.
    pub glow: Option<Glow>,
    /// The texture. White if there is none.
    pub day: Option<Arc<Texture>>,
    /// The texture in the dark, if that is another.
    pub night: Option<Arc<Texture>>,
    /// Whether u and v repeat. Otherwise they clamp.
    pub repeat: [bool; 2],
    /// Drawn from behind too.
    pub two_sided: bool,
    /// Not shaded by the scene's lights. This is not emission.
    pub unlit: bool,
}

/// Opacity is multiplied by dⁿ / (dⁿ + hⁿ) at a distance d from the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    /// h, in metres.
    pub half_distance: f32,
    /// n: 2 or 4.
    pub exponent: u8,
}

/// Which of a material's textures shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TimeOfDay {
    /// [`Material::day`].
    #[default]
    Day,
    /// [`Material::night`], where there is one.
    Night,
}

impl Glow {
    /// What opacity is multiplied by at a distance.
    pub fn share_at(self, distance: f32) -> f32 {
        1.0 / (1.0 + libm::powf(self.half_distance / distance.max(1e-3), self.exponent.into()))
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::plain(Vec4::ONE)
    }
}

impl Material {
    /// One-sided and untextured, from a linear colour and an alpha. It is glass if that is under 1.
    pub fn plain(color: impl Into<Vec4>) -> Self {
        Self {
            color: color.into(),
            emissive: Vec3::ZERO,
            additive: false,
            glow: None,
            day: None,
            night: None,
            repeat: [false; 2],
            two_sided: false,
            unlit: false,
        }
    }

    /// The same, from an sRGB colour.
    pub fn from_srgb([r, g, b, alpha]: [u8; 4]) -> Self {
        Self::plain(Vec3::from([r, g, b].map(srgb::to_linear)).extend(f32::from(alpha) / 255.0))
    }

    /// Whether it has an emissive colour, a glow or additive blending.
    pub fn is_lit(&self) -> bool {
        self.emissive != Vec3::ZERO || self.additive || self.glow.is_some()
    }

    /// The texture that shows.
    #[inline]
    pub fn texture(&self, time: TimeOfDay) -> Option<&Arc<Texture>> {
        self.night.as_ref().filter(|_| time == TimeOfDay::Night).or(self.day.as_ref())
    }

    /// Its day and night textures.
    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.day.iter().chain(&self.night)
    }

    /// Equal for materials that have the same figures and share their textures. It is far quicker
    /// than comparing texels.
    pub fn key(&self) -> impl core::hash::Hash + Eq + Copy + use<> {
        let address = |texture: &Arc<Texture>| Arc::as_ptr(texture).addr();
        (
            [&self.day, &self.night].map(|texture| texture.as_ref().map(address)),
            self.color.to_array().map(f32::to_bits),
            self.emissive.to_array().map(f32::to_bits),
            self.glow.map(|glow| (glow.half_distance.to_bits(), glow.exponent)),
            (self.repeat, self.additive, self.two_sided, self.unlit),
        )
    }
}
