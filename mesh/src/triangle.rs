//! A triangle without its texture.

use glam::{Vec2, Vec3};

use crate::blend::Blend;
use crate::bounds::Bounds;

/// Corners further out than this, in metres, are mistakes, and their areas would overflow.
const FURTHEST: f32 = 1e5;

/// What a triangle does to a car's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Clockwise from the front.
    pub corners: [Vec3; 3],
    /// Whether the back is drawn too.
    pub two_sided: bool,
    /// How much it hides, by its own texels. Every [glow](crate::Material::is_glow) counts as additive.
    pub blend: Blend,
    /// Whether it gives light.
    pub lit: bool,
}

impl Triangle {
    /// An opaque, unlit, one-sided triangle.
    pub fn new(corners: [impl Into<Vec3>; 3]) -> Self {
        Self {
            corners: corners.map(Into::into),
            two_sided: false,
            blend: Blend::Opaque,
            lit: false,
        }
    }

    /// Toward the front, as long as the triangle's area.
    #[inline]
    pub fn area_vector(&self) -> Vec3 {
        area_vector(self.corners)
    }

    /// In square metres.
    #[inline]
    pub fn area(&self) -> f32 {
        self.area_vector().length()
    }

    /// The unit vector toward the front, or zero if it has no area.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        self.area_vector().normalize_or_zero()
    }

    /// The box round it.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let [a, b, c] = self.corners;
        Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// Whether every corner is finite, and within 100 km.
    #[inline]
    pub fn is_sound(&self) -> bool {
        self.corners.iter().all(|corner| corner.abs().cmple(Vec3::splat(FURTHEST)).all())
    }

    /// One of a series of points that spreads evenly over the triangle, starting at its middle.
    #[inline]
    pub fn point(&self, index: usize) -> Vec3 {
        // Roberts' R2 sequence, folded from the square onto the triangle.
        let at =
            (Vec2::splat(1.0 / 3.0) + Vec2::new(0.754_877_7, 0.569_840_3) * index as f32).fract();
        let at = if at.element_sum() > 1.0 { 1.0 - at } else { at };
        let [a, b, c] = self.corners;
        a + (b - a) * at.x + (c - a) * at.y
    }
}

#[inline]
pub(crate) fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

impl Bounds {
    /// The box's surface as opaque triangles that face outward.
    pub fn triangles(&self) -> [Triangle; 12] {
        let faces = self.faces();
        core::array::from_fn(|index| {
            let (face, half) = (faces[index / 2], index % 2);
            Triangle::new([face[0], face[half + 1], face[half + 2]])
        })
    }
}
