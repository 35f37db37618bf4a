//! Boxes along the axes.

use glam::{BVec3, Vec3};

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The left, bottom, rear corner.
    pub min: Vec3,
    /// The right, top, front corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box that holds the points, if there are any.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// Width, height and length.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The middle of the box.
    #[inline]
    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box that both share, if they touch.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    /// Whether a point lies in the box or on its surface.
    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    /// The same box with each face moved outward.
    #[inline]
    pub fn grown(self, by: Vec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// The eight corners. Bits 0, 1 and 2 of an index choose the greater x, y and z.
    pub fn corners(&self) -> [Vec3; 8] {
        core::array::from_fn(|bits| {
            let greater = BVec3::from_array([0, 1, 2].map(|axis| bits >> axis & 1 == 1));
            Vec3::select(greater, self.max, self.min)
        })
    }

    /// The left, front, right and back faces, then the bottom and the top. Each faces outward, and
    /// runs clockwise from its top left.
    pub fn faces(&self) -> [[Vec3; 4]; 6] {
        let corners = self.corners();
        [[6, 2, 0, 4], [7, 6, 4, 5], [3, 7, 5, 1], [2, 3, 1, 0], [1, 5, 4, 0], [2, 6, 7, 3]]
            .map(|face| face.map(|corner| corners[corner]))
    }
}
