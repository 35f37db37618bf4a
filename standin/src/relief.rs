//! A car's surface, measured along the axes.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use crate::look::Look;
use crate::series::{filled, quantile};
use crate::{Camera, Car, Frame, Lens};

const FINEST_CELL: f32 = 0.04;
const MOST_CELLS: f32 = 1024.0;
/// How many pixels the five views may take together, hidden ones included. Real cars need a tenth of this.
const WORK: f32 = 2e7;
/// Anything on the roof that is thinner than this, such as a pantograph's arm, is not the roof.
const THIN: f32 = 0.3;

/// Where a car is seen from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
    Top,
    Back,
    Front,
}

impl Side {
    pub(crate) fn outward(self) -> Vec3 {
        [Vec3::NEG_X, Vec3::X, Vec3::Y, Vec3::NEG_Z, Vec3::Z][self as usize]
    }
}

/// What one side shows over a cell.
pub(crate) struct Hit {
    /// The outermost point.
    pub(crate) point: Vec3,
    /// Multiplied by the coverage.
    pub(crate) look: Look,
    pub(crate) coverage: f32,
    pub(crate) triangle: usize,
}

/// Five views of a car on one grid of cubic cells, under even white light.
pub(crate) struct Relief {
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
    pub(crate) cell: f32,
    pub(crate) counts: [usize; 3],
    /// The cells of the body, along each axis.
    pub(crate) body: [Range<usize>; 3],
    views: [(Camera, Frame<Look>); 5],
}

impl Relief {
    /// `None` if the car's box is not a sound one.
    pub(crate) fn of(car: &Car<'_>) -> Option<Self> {
        let near = |corner: Vec3| corner.abs().cmple(Vec3::splat(1e6)).all();
        if !near(car.min) || !near(car.max) || car.min.cmpgt(car.max).any() {
            return None;
        }
        let (low, high) = (car.min - Vec3::new(0.4, 1.4, 1.2), car.max + Vec3::new(0.4, 2.8, 1.2));
        let cell = cell_for(car, low, high);
        // Cells start at the body's corner, so that a plain box is measured exactly.
        let min = car.min - ((car.min - low) / cell).floor() * cell;
        let counts = ((high - min) / cell).to_array().map(|count| (count as usize).max(1));
        let max = min + Vec3::from_array(counts.map(|count| count as f32)) * cell;
        let body = [0, 1, 2].map(|axis| {
            let index =
                |corner: Vec3| (((corner - min)[axis] / cell + 0.5) as usize).min(counts[axis]);
            index(car.min)..index(car.max)
        });
        let [width, height, length] = counts;
        let views = [Side::Left, Side::Right, Side::Top, Side::Back, Side::Front].map(|side| {
            let size = match side {
                Side::Left | Side::Right => [length, height],
                Side::Top => [width, length],
                Side::Back | Side::Front => [width, height],
            };
            let camera = Camera::new(
                min.midpoint(max),
                -side.outward(),
                Lens::Orthographic(cell.recip()),
                size,
            );
            (
                camera,
                Look::render(car.scene, &camera, |material| !material.is_glow(), |_| Vec3::ONE),
            )
        });
        Some(Self { min, max, cell, counts, body, views })
    }

    /// The coordinate at which a cell starts.
    pub(crate) fn edge(&self, axis: usize, index: usize) -> f32 {
        self.min[axis] + index as f32 * self.cell
    }

    pub(crate) fn middle(&self, axis: usize, index: usize) -> f32 {
        self.edge(axis, index) + self.cell / 2.0
    }

    /// How many cells make a length.
    pub(crate) fn cells(&self, metres: f32) -> usize {
        (metres / self.cell + 0.5) as usize
    }

    /// What a side shows over a cell, whose index along the line of sight is ignored. Parts parked far off do not count.
    pub(crate) fn hit(&self, side: Side, cell: [usize; 3]) -> Option<Hit> {
        let (camera, frame) = &self.views[side as usize];
        let centre = Vec3::from_array([0, 1, 2].map(|axis| self.middle(axis, cell[axis])));
        let at = camera.project(centre);
        let pixel = camera.pixel(at)?;
        let triangle = frame.triangle[pixel]? as usize;
        let point = centre + side.outward() * (at.z - frame.depth[pixel]);
        let hit =
            Hit { point, look: frame.values[pixel], coverage: frame.coverage[pixel], triangle };
        (point.cmpge(self.min) & point.cmple(self.max)).all().then_some(hit)
    }

    /// The least and greatest x that the flanks show at a height and place along the car.
    pub(crate) fn flanks(&self, y: usize, z: usize) -> Option<(f32, f32)> {
        let [left, right] =
            [Side::Left, Side::Right].map(|side| self.hit(side, [0, y, z]).map(|hit| hit.point.x));
        let (left, right) = (left.or(right)?, right.or(left)?);
        Some((left.min(right), left.max(right)))
    }

    /// The lowest row in which the car is nearly as full as it ever gets. Running gear lies below.
    pub(crate) fn floor(&self) -> Option<usize> {
        let width = |y, z| self.flanks(y, z).map_or(0.0, |(left, right)| right - left + self.cell);
        let fullness: Vec<f32> =
            self.body[1].clone().map(|y| self.body[2].clone().map(|z| width(y, z)).sum()).collect();
        let fullest = quantile(fullness.iter().copied(), 0.95).filter(|fullest| *fullest > 0.0)?;
        Some(self.body[1].start + fullness.iter().position(|&row| row >= 0.85 * fullest)?)
    }

    /// The height of the roof over each slice of the body, without anything thin that stands on it.
    pub(crate) fn roof(&self) -> Option<Vec<f32>> {
        let thin = self.cells(THIN).max(1);
        let lowest = |heights: &[f32]| heights.iter().copied().fold(f32::MAX, f32::min);
        let highest = |heights: &[f32]| heights.iter().copied().fold(f32::MIN, f32::max);
        let slice = |z| {
            let height = |x| self.hit(Side::Top, [x, 0, z]).map_or(f32::MIN, |hit| hit.point.y);
            let heights: Vec<f32> = self.body[0].clone().map(height).collect();
            let broad = heights.windows(thin).map(lowest).fold(f32::MIN, f32::max);
            // Pillars beside an unglazed windscreen, and the walls of an open wagon, are thin but come in pairs.
            // Walls of no thickness show only from the side.
            let outer = heights.len() / 7;
            let walls = highest(&heights[..outer]).min(highest(&heights[heights.len() - outer..]));
            let wide = 0.75 * self.body[0].len() as f32 * self.cell;
            let is_wide =
                |y: &usize| self.flanks(*y, z).is_some_and(|(left, right)| right - left >= wide);
            let sheets =
                self.body[1].clone().rfind(is_wide).map_or(f32::MIN, |y| self.middle(1, y));
            Some(broad.max(walls).max(sheets)).filter(|height| *height > f32::MIN)
        };
        let heights = filled(self.body[2].clone().map(slice)).or_else(|| {
            filled(self.body[2].clone().map(|_| Some(self.edge(1, self.body[1].end))))
        })?;
        let round = |index: usize| {
            index.saturating_sub(thin / 2)..(index + thin / 2 + 1).min(heights.len())
        };
        let eroded: Vec<f32> =
            (0..heights.len()).map(|index| lowest(&heights[round(index)])).collect();
        Some((0..heights.len()).map(|index| highest(&eroded[round(index)])).collect())
    }
}

/// The finest cell at which the car can be drawn in bounded time.
fn cell_for(car: &Car<'_>, min: Vec3, max: Vec3) -> f32 {
    let size = max - min;
    let most = size.x * size.y + size.y * size.z + size.z * size.x;
    let areas = car
        .scene
        .triangles
        .iter()
        .map(|triangle| triangle.area_vector().abs().element_sum().min(most));
    let area = 2.0 * areas.map(f64::from).sum::<f64>() as f32;
    FINEST_CELL.max(size.max_element() / MOST_CELLS).max(libm::sqrtf(area / WORK))
}
