//! Depth maps of a car, along the axes.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use glam::{Vec2, Vec3};

use crate::{Bounds, Finish, Triangle};

const FINEST_CELL: f32 = 0.04;
const MOST_CELLS: f32 = 1024.0;
/// How many cells may be tested in drawing a car. Real cars need under a quarter of this.
const WORK: f32 = 2e7;

/// Where a car is seen from. Nobody looks from below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
    Top,
    Back,
    Front,
}

impl Side {
    pub(crate) const ALL: [Self; 5] = [Self::Left, Self::Right, Self::Top, Self::Back, Self::Front];

    pub(crate) fn outward(self) -> Vec3 {
        [Vec3::NEG_X, Vec3::X, Vec3::Y, Vec3::NEG_Z, Vec3::Z][self as usize]
    }

    pub(crate) fn is_end(self) -> bool {
        matches!(self, Self::Back | Self::Front)
    }

    /// The two axes that span the side's map.
    fn axes(self) -> [usize; 2] {
        match self {
            Self::Left | Self::Right => [2, 1],
            Self::Top => [2, 0],
            Self::Back | Self::Front => [0, 1],
        }
    }
}

/// Cubic cells over the space round a car.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    origin: Vec3,
    pub(crate) cell: f32,
    pub(crate) counts: [usize; 3],
}

impl Grid {
    /// The finest grid over `region` on which these triangles can be drawn in bounded time.
    pub(crate) fn over<'a>(region: Bounds, triangles: impl Iterator<Item = &'a Triangle>) -> Self {
        let sizes = triangles
            .filter_map(|triangle| triangle.bounds().intersection(region))
            .map(|part| part.size());
        let area: f64 =
            sizes.map(|size| f64::from(size.x * size.y + size.y * size.z + size.z * size.x)).sum();
        let mut cell = FINEST_CELL.max(region.size().max_element() / MOST_CELLS);
        while area as f32 > WORK * cell * cell {
            cell *= 1.25;
        }
        let counts = (region.size() / cell).ceil().to_array().map(|count| (count as usize).max(1));
        Self { origin: region.min, cell, counts }
    }

    /// The coordinate at which a cell starts.
    pub(crate) fn edge(&self, axis: usize, index: usize) -> f32 {
        self.origin[axis] + index as f32 * self.cell
    }

    /// The middle of a cell.
    pub(crate) fn centre(&self, cell: [usize; 3]) -> Vec3 {
        self.origin + (Vec3::from_array(cell.map(|index| index as f32)) + 0.5) * self.cell
    }

    /// The cells whose middles lie between two coordinates.
    pub(crate) fn span(&self, axis: usize, from: f32, to: f32) -> Range<usize> {
        let next = |at: f32| {
            (((at - self.origin[axis]) / self.cell + 0.5).max(0.0) as usize).min(self.counts[axis])
        };
        next(from)..next(to)
    }
}

/// The outermost surface over a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// Measured along the side's outward direction.
    pub(crate) height: f32,
    pub(crate) part: u32,
    pub(crate) finish: Finish,
    pub(crate) lit: bool,
}

/// A car seen from one side, with glass and cut-outs solid and back faces culled.
pub(crate) struct DepthMap {
    side: Side,
    grid: Grid,
    hits: Vec<Option<Hit>>,
}

impl DepthMap {
    pub(crate) fn new(side: Side, grid: Grid) -> Self {
        let [across, up] = side.axes();
        Self { side, grid, hits: vec![None; grid.counts[across] * grid.counts[up]] }
    }

    pub(crate) fn draw(&mut self, triangle: &Triangle, part: usize) {
        let outward = self.side.outward();
        if !triangle.two_sided && triangle.area_vector().dot(outward) <= 0.0 {
            return;
        }
        let [across, up] = self.side.axes();
        let flat = |point: Vec3| Vec2::new(point[across], point[up]);
        let [a, b, c] = triangle.corners.map(flat);
        let twice_area = (b - a).perp_dot(c - a);
        if twice_area.abs() < 1e-9 {
            return;
        }
        let heights = Vec3::from_array(triangle.corners.map(|corner| corner.dot(outward)));
        let (Bounds { min, max }, grid) = (triangle.bounds(), self.grid);
        let first = flat(grid.centre([0; 3]));
        let columns = grid.span(across, min[across], max[across]);
        for row in grid.span(up, min[up], max[up]) {
            for column in columns.clone() {
                let at = first + Vec2::new(column as f32, row as f32) * grid.cell;
                let (a, b, c) = (a - at, b - at, c - at);
                let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / twice_area;
                // The slack keeps rounding from opening cracks between neighbours.
                if weights.min_element() < -1e-4 {
                    continue;
                }
                let height = weights.dot(heights);
                let hit = &mut self.hits[row * grid.counts[across] + column];
                if hit.is_none_or(|hit| hit.height < height) {
                    *hit = Some(Hit {
                        height,
                        part: part as u32,
                        finish: triangle.finish,
                        lit: triangle.lit,
                    });
                }
            }
        }
    }

    /// What covers a cell. The index along the line of sight is ignored.
    pub(crate) fn at(&self, cell: [usize; 3]) -> Option<Hit> {
        let [across, up] = self.side.axes();
        let width = self.grid.counts[across];
        (cell[across] < width).then(|| *self.hits.get(cell[up] * width + cell[across])?)?
    }

    /// The lowest of the four hits round a point, or `None` if any is open. A sloping surface thus never hides itself.
    pub(crate) fn lowest_round(&self, point: Vec3) -> Option<Hit> {
        let [across, up] = self.side.axes();
        let at = (point - self.grid.origin) / self.grid.cell - 0.5;
        let within = |axis: usize| (0.0..self.grid.counts[axis] as f32).contains(&at[axis]);
        if !within(across) || !within(up) {
            return None;
        }
        let neighbour = |right: usize, above: usize| {
            let mut cell = [0; 3];
            (cell[across], cell[up]) = (at[across] as usize + right, at[up] as usize + above);
            self.at(cell)
        };
        let hits = [neighbour(0, 0)?, neighbour(1, 0)?, neighbour(0, 1)?, neighbour(1, 1)?];
        hits.into_iter().min_by(|a, b| a.height.total_cmp(&b.height))
    }

    /// Every hit, with its place in the car.
    pub(crate) fn hits(&self) -> impl Iterator<Item = (Vec3, Hit)> {
        let ([across, up], outward) = (self.side.axes(), self.side.outward());
        let width = self.grid.counts[across];
        self.hits.iter().enumerate().filter_map(move |(index, hit)| {
            let hit = (*hit)?;
            let mut cell = [0; 3];
            (cell[across], cell[up]) = (index % width, index / width);
            Some((
                self.grid.centre(cell).reject_from_normalized(outward) + outward * hit.height,
                hit,
            ))
        })
    }
}

/// A depth map from each side.
pub(crate) struct Views {
    pub(crate) grid: Grid,
    maps: [DepthMap; 5],
}

impl Views {
    /// Draws triangles, each with the index of its part.
    pub(crate) fn draw<'a>(
        grid: Grid,
        triangles: impl Iterator<Item = (usize, &'a Triangle)>,
    ) -> Self {
        let mut maps = Side::ALL.map(|side| DepthMap::new(side, grid));
        for (part, triangle) in triangles {
            maps.iter_mut().for_each(|map| map.draw(triangle, part));
        }
        Self { grid, maps }
    }

    pub(crate) fn from(&self, side: Side) -> &DepthMap {
        &self.maps[side as usize]
    }
}
