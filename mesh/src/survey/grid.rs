//! Cubic cells over the space round a car, and the sides that it is seen from.

use core::ops::Range;

use glam::{Vec2, Vec3};

use crate::bounds::Bounds;
use crate::triangle::Triangle;

/// Fine enough to tell a window from its pillar, in metres.
const FINEST_CELL: f32 = 0.04;
/// Along any axis.
const MOST_CELLS: f32 = 1024.0;
/// How many cells the boxes of a car's triangles may cover in all. Real cars need under half of this.
const MOST_WORK: f32 = 1.2e7;

/// Where a car is seen from. Nobody looks from below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// From -X.
    Left,
    /// From +X.
    Right,
    /// From above.
    Top,
    /// From -Z.
    Back,
    /// From +Z.
    Front,
}

impl Side {
    /// Every side.
    pub const ALL: [Self; 5] = [Self::Left, Self::Right, Self::Top, Self::Back, Self::Front];

    /// The unit vector toward the viewer.
    #[inline]
    pub fn outward(self) -> Vec3 {
        [Vec3::NEG_X, Vec3::X, Vec3::Y, Vec3::NEG_Z, Vec3::Z][self as usize]
    }

    /// Whether it is the back or the front.
    #[inline]
    pub fn is_end(self) -> bool {
        matches!(self, Self::Back | Self::Front)
    }

    /// The two axes that span its view.
    #[inline]
    pub fn axes(self) -> [usize; 2] {
        match self {
            Self::Left | Self::Right => [2, 1],
            Self::Top => [2, 0],
            Self::Back | Self::Front => [0, 1],
        }
    }

    /// A point's coordinates along those axes.
    #[inline]
    pub fn flat(self, Vec3 { x, y, z }: Vec3) -> Vec2 {
        match self {
            Self::Left | Self::Right => Vec2::new(z, y),
            Self::Top => Vec2::new(z, x),
            Self::Back | Self::Front => Vec2::new(x, y),
        }
    }

    /// A cell's column and row in its view.
    #[inline]
    pub(super) fn place(self, [x, y, z]: [usize; 3]) -> [usize; 2] {
        match self {
            Self::Left | Self::Right => [z, y],
            Self::Top => [z, x],
            Self::Back | Self::Front => [x, y],
        }
    }

    /// The cell at a column and row of its view.
    #[inline]
    pub fn cell(self, [column, row]: [usize; 2]) -> [usize; 3] {
        match self {
            Self::Left | Self::Right => [0, row, column],
            Self::Top => [row, 0, column],
            Self::Back | Self::Front => [column, row, 0],
        }
    }
}

/// Cubic cells over the space round a car. A cell is an index along each axis.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The least corner of the first cell.
    pub origin: Vec3,
    /// A cell's side, in metres.
    pub cell: f32,
    /// How many there are along each axis.
    pub counts: [usize; 3],
}

impl Grid {
    /// The finest grid over `region` on which these triangles can be drawn in bounded time, with a
    /// corner of a cell at `anchor`.
    pub(super) fn over<'a>(
        region: Bounds,
        anchor: Vec3,
        triangles: impl Iterator<Item = &'a Triangle>,
    ) -> Self {
        let boxes = triangles.filter_map(|triangle| triangle.bounds().intersection(region));
        let sizes = boxes.map(|part| part.size());
        let area: f64 =
            sizes.map(|size| f64::from(size.x * size.y + size.y * size.z + size.z * size.x)).sum();
        let cell = FINEST_CELL
            .max(region.size().max_element() / MOST_CELLS)
            .max(libm::sqrtf(area as f32 / MOST_WORK));
        let origin = anchor - ((anchor - region.min) / cell).floor() * cell;
        let counts = ((region.max - origin) / cell).ceil().to_array();
        Self { origin, cell, counts: counts.map(|count| (count.min(MOST_CELLS) as usize).max(1)) }
    }

    /// The space that it covers.
    pub fn bounds(&self) -> Bounds {
        let counts = Vec3::from_array(self.counts.map(|count| count as f32));
        Bounds { min: self.origin, max: self.origin + counts * self.cell }
    }

    /// The coordinate at which a cell starts.
    #[inline]
    pub fn edge(&self, axis: usize, index: usize) -> f32 {
        self.origin[axis] + index as u32 as f32 * self.cell
    }

    /// The coordinate of a cell's middle.
    #[inline]
    pub fn middle(&self, axis: usize, index: usize) -> f32 {
        self.edge(axis, index) + self.cell / 2.0
    }

    /// The middle of a cell.
    #[inline]
    pub fn centre(&self, [x, y, z]: [usize; 3]) -> Vec3 {
        Vec3::new(self.middle(0, x), self.middle(1, y), self.middle(2, z))
    }

    /// The point on a cell's line of sight from a side, at a height toward that side.
    #[inline]
    pub fn point(&self, side: Side, cell: [usize; 3], height: f32) -> Vec3 {
        let centre = self.centre(cell);
        match side {
            Side::Left => centre.with_x(-height),
            Side::Right => centre.with_x(height),
            Side::Top => centre.with_y(height),
            Side::Back => centre.with_z(-height),
            Side::Front => centre.with_z(height),
        }
    }

    /// The cell that holds a point, or the first along an axis where it lies before them all.
    #[inline]
    pub fn cell_of(&self, point: Vec3) -> [usize; 3] {
        let at = ((point - self.origin) / self.cell).as_uvec3();
        [at.x as usize, at.y as usize, at.z as usize]
    }

    /// How many cells make a length.
    #[inline]
    pub fn cells(&self, metres: f32) -> usize {
        (metres / self.cell + 0.5) as usize
    }

    /// The cells whose middles lie between two coordinates.
    pub fn span(&self, axis: usize, from: f32, to: f32) -> Range<usize> {
        let next = |at: f32| self.cells(at - self.origin[axis]).min(self.counts[axis]);
        next(from)..next(to)
    }
}
