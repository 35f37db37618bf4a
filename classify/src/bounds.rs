//! Boxes along the axes.

use glam::Vec3;

use crate::Triangle;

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
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The middle of the box.
    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box that both share, if they touch.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    /// The box's surface as solid triangles that face outward.
    pub fn triangles(&self) -> [Triangle; 12] {
        let corner =
            |bits: usize| {
                Vec3::from_array([0, 1, 2].map(|axis| {
                    if bits >> axis & 1 == 0 { self.min[axis] } else { self.max[axis] }
                }))
            };
        let quads =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        core::array::from_fn(|index| {
            let (quad, half) = (quads[index / 2], index % 2);
            Triangle::new([quad[0], quad[half + 1], quad[half + 2]].map(corner))
        })
    }

    pub(crate) fn grown(self, by: Vec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }
}
