//! Bilinear filtering.

use glam::{Vec2, Vec4, Vec4Swizzles};

#[inline]
pub(crate) fn as_floats(texel: [u8; 4]) -> Vec4 {
    Vec4::new(texel[0].into(), texel[1].into(), texel[2].into(), texel[3].into())
}

/// The four texels round a point.
#[derive(Clone, Copy)]
pub(crate) struct Square {
    /// Row by row.
    pub(crate) texels: [[u8; 4]; 4],
    /// How far the point lies across and down them.
    pub(crate) shares: Vec2,
}

impl Square {
    pub(crate) const WHITE: Self = Self { texels: [[u8::MAX; 4]; 4], shares: Vec2::ZERO };

    /// Stored values and straight alpha. A colour counts as much as it is solid.
    #[inline(always)]
    pub(crate) fn filtered(self) -> Vec4 {
        let Self { texels: [a, b, c, d], shares } = self;
        let weighted = |texel| {
            let texel = as_floats(texel);
            texel.max(Vec4::W * 255.0) * texel.wwww()
        };
        let row = |left, right| weighted(left).lerp(weighted(right), shares.x);
        let sum = row(a, b).lerp(row(c, d), shares.y);
        (sum / sum.w.max(1e-6)).with_w(sum.w * (1.0 / (255.0 * 255.0)))
    }

    /// Its alpha alone, which mostly needs no filtering.
    #[inline(always)]
    pub(crate) fn alpha(self) -> f32 {
        let [[.., a], [.., b], [.., c], [.., d]] = self.texels;
        match (a | b | c | d, a & b & c & d) {
            (0, _) => 0.0,
            (_, u8::MAX) => 1.0,
            _ => self.filtered().w,
        }
    }
}
