//! The part of a texture that some triangles use.

use glam::{BVec2, Vec2};
use railod_mesh::Vertex;

use super::Paint;

/// No patch is copied at more texels than this along a side.
pub(super) const LARGEST_PATCH: f32 = 2048.0;

/// A rectangle of a texture.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    pub(crate) from: Vec2,
    pub(crate) to: Vec2,
    /// How many texels the whole texture would take at this fineness.
    pub(crate) density: Vec2,
}

impl Patch {
    /// Also moves a triangle of a repeating texture to the first repeat.
    pub(crate) fn under(corners: &mut [Vertex; 3], paint: &Paint, texels_a_metre: f32) -> Self {
        let Some(size) = paint.size() else {
            corners.iter_mut().for_each(|corner| corner.uv = Vec2::ZERO);
            return Self { from: Vec2::ZERO, to: Vec2::ZERO, density: Vec2::ZERO };
        };
        corners.iter_mut().filter(|it| !it.uv.is_finite()).for_each(|it| it.uv = Vec2::ZERO);
        let least = corners[0].uv.min(corners[1].uv).min(corners[2].uv);
        let whole =
            Vec2::select(BVec2::from_array(paint.repeat), (least + 1e-3).floor(), Vec2::ZERO);
        corners.iter_mut().for_each(|corner| corner.uv -= whole);
        let (from, to) = (least - whole, corners[0].uv.max(corners[1].uv).max(corners[2].uv));
        let span = [0, 1].map(|axis| texture_span(corners, axis).map_or(0.0, |(span, _)| span));
        let most = LARGEST_PATCH / (to - from).max(Vec2::splat(1e-6));
        Self { from, to, density: (Vec2::from(span) * texels_a_metre).min(size).min(most) }
    }

    pub(crate) fn texels(self) -> Vec2 {
        ((self.to - self.from) * self.density).max(Vec2::ONE)
    }

    /// Where a point of the texture lies in a rectangle that holds the patch.
    pub(crate) fn moved(self, uv: Vec2, corner: Vec2, size: Vec2) -> Vec2 {
        let Self { from, to, .. } = self;
        corner + size * Vec2::select(to.cmpgt(from), (uv - from) / (to - from), Vec2::splat(0.5))
    }

    pub(crate) fn with(self, other: Self) -> Self {
        let density = self.density.max(other.density);
        Self { from: self.from.min(other.from), to: self.to.max(other.to), density }
    }

    /// Lays it on the texture's own texels where it keeps them all, so that copying blurs nothing.
    pub(crate) fn snapped(self, size: Vec2) -> Self {
        let is_whole = self.density.cmpge(size);
        let from = Vec2::select(is_whole, (self.from * size + 1e-2).floor() / size, self.from);
        let to = Vec2::select(is_whole, (self.to * size - 1e-2).ceil() / size, self.to);
        Self { from, to: to.max(from), ..self }
    }
}

/// How many metres a whole texture spans on a triangle, along u or v, and twice the triangle's area.
/// `None` for one that is smeared with a single row of texels.
pub(crate) fn texture_span([a, b, c]: &[Vertex; 3], axis: usize) -> Option<(f32, f32)> {
    let (along_b, along_c) = (b.position - a.position, c.position - a.position);
    let crossed = (along_b * (c.uv - a.uv)[axis] - along_c * (b.uv - a.uv)[axis]).length();
    let twice_area = along_b.cross(along_c).length();
    (crossed > twice_area / 1000.0).then(|| (twice_area / crossed, twice_area))
}
