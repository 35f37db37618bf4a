//! The one rule for how a surface joins what lies behind it.

use crate::material::Material;
use crate::texture::{Alpha, Texture};

/// Seen from close by, a cut-out is solid where its filtered alpha reaches this.
pub const CUT_OUT_THRESHOLD: f32 = 0.5;

/// A texel of glass with this alpha or more is a window's frame: it is solid, and writes depth.
/// Paint programs leave such texels a little under 1.
pub const SOLID_ALPHA: f32 = (SOLID_BYTE as f32 - 0.5) / 255.0;
pub(crate) const SOLID_BYTE: u8 = 245;

/// Under half a step of an alpha byte, nothing would show.
const CLEAR_ALPHA: f32 = 0.5 / 255.0;

/// A glow that gives no light, and is half there this close, is a tint: authors use one to darken a
/// window for all but those who stand right at it.
const FARTHEST_TINT: f32 = 20.0;

/// How a surface joins what lies behind it. Mixing and adding are done on stored sRGB values, as in
/// OpenBVE. Surfaces are drawn in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blend {
    /// Hides everything.
    #[default]
    Opaque,
    /// Solid, with holes cut by its texture.
    CutOut,
    /// Mixed by alpha.
    Glass,
    /// Added, scaled by alpha.
    Additive,
}

impl Material {
    /// How it blends, by the least solid of its texels.
    #[inline]
    pub fn blend(&self) -> Blend {
        let alpha = |texture: Option<&Texture>| texture.map_or(Alpha::Opaque, |it| it.alpha);
        match alpha(self.day.as_deref()).max(alpha(self.night.as_deref())) {
            _ if self.additive => Blend::Additive,
            _ if self.color.w < 1.0 || self.glow.is_some() => Blend::Glass,
            Alpha::Partial => Blend::Glass,
            Alpha::CutOut => Blend::CutOut,
            Alpha::Opaque => Blend::Opaque,
        }
    }

    /// Whether it is glass by its texture alone. It is then drawn twice: first the texels that reach
    /// [`SOLID_ALPHA`], which write depth, and later the rest, blended.
    #[inline]
    pub fn takes_two_passes(&self) -> bool {
        self.blend() == Blend::Glass && self.color.w >= 1.0 && self.glow.is_none()
    }

    /// How a point blends whose texel has this alpha, from close by. `None` where nothing is drawn.
    #[inline]
    pub fn blend_at(&self, alpha: f32) -> Option<Blend> {
        match self.blend() {
            Blend::Opaque => Some(Blend::Opaque),
            Blend::CutOut => (alpha >= CUT_OUT_THRESHOLD).then_some(Blend::Opaque),
            _ if alpha >= SOLID_ALPHA && self.takes_two_passes() => Some(Blend::Opaque),
            blend => is_visible(alpha * self.color.w).then_some(blend),
        }
    }

    /// Whether it only darkens a window from afar, though it is written as a glow.
    pub fn is_tint(&self) -> bool {
        self.glow.is_some_and(|glow| glow.half_distance <= FARTHEST_TINT)
            && !self.additive
            && self.emissive == glam::Vec3::ZERO
    }

    /// Whether it is light alone, and no part of a car's shape.
    pub fn is_glow(&self) -> bool {
        self.additive || (self.glow.is_some() && !self.is_tint())
    }
}

#[inline]
pub(crate) fn is_visible(alpha: f32) -> bool {
    alpha >= CLEAR_ALPHA
}

/// The share of a pixel that a cut-out covers, from its filtered alpha and how many texels the pixel
/// spans. A threshold alone would lose a distant railing, whose mip maps are all under it.
#[inline]
pub fn cut_out_cover(alpha: f32, footprint: f32) -> f32 {
    let sharp = f32::from(alpha >= CUT_OUT_THRESHOLD);
    sharp + (alpha - sharp) * (footprint - 1.0).clamp(0.0, 1.0)
}

/// A pixel's threshold in an 8 x 8 Bayer matrix, between 0 and 1.
#[inline]
pub fn dither_threshold(x: usize, y: usize) -> f32 {
    let x = x ^ y;
    let rank = 32 * (x & 1) + 16 * (y & 1) + 4 * (x & 2) + 2 * (y & 2) + (x & 4) / 2 + (y & 4) / 4;
    (rank as f32 + 0.5) / 64.0
}
