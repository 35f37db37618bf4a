//! A car as it is seen along the axes.

mod grid;
mod map;
mod spans;
mod view;

use alloc::vec::Vec;
use core::num::NonZeroU32;

use glam::Vec3;

pub use self::grid::{Grid, Side};
pub use self::map::SideMap;
use self::spans::Spans;
use self::view::SideView;
use crate::blend::Blend;
use crate::bounds::Bounds;
use crate::face::Face;
use crate::mesh::Mesh;
use crate::triangle::Triangle;

/// Where a line of sight meets a surface that faces it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurveyHit {
    /// Measured along the side's outward direction.
    pub height: f32,
    /// Counted from one, so that an `Option` of a hit is no larger.
    triangle: NonZeroU32,
}

impl Default for SurveyHit {
    fn default() -> Self {
        Self::new(0.0, 0)
    }
}

impl SurveyHit {
    #[inline]
    fn new(height: f32, triangle: u32) -> Self {
        Self { height, triangle: NonZeroU32::MIN.saturating_add(triangle) }
    }

    /// The index of its triangle in the survey's mesh.
    #[inline]
    pub fn triangle(self) -> usize {
        self.triangle.get() as usize - 1
    }
}

/// A point on a lamp, which a model that replaces its car must leave in sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LampPoint {
    /// In the car's space.
    pub position: Vec3,
    /// The unit direction in which it shines.
    pub facing: Vec3,
}

/// Every surface of a car along each line of sight from its two sides, its two ends and above.
///
/// It keeps what lies behind the outermost surface too, so one survey serves sorting, finding lamps
/// and making stand-ins, each with the parts that concern it. Glows are no part of it.
#[derive(Clone, Debug)]
pub struct Survey {
    /// Its cells.
    pub grid: Grid,
    mesh: Mesh,
    /// For each of the mesh's triangles, what it does to the shape, and its part.
    triangles: Vec<(Triangle, u32)>,
    /// For each of those, its surface.
    surfaces: Vec<u32>,
    views: [SideView; 5],
}

impl Survey {
    /// Surveys a region of a mesh that is one part. A corner of a cell lies at `anchor`.
    pub fn of(mesh: Mesh, region: Bounds, anchor: Vec3) -> Self {
        let judged = |index| mesh.face(index).map(|face| face.triangle());
        let absent = Triangle::new([Vec3::NAN; 3]);
        let triangles = (0..mesh.triangles.len()).map(|at| (judged(at).unwrap_or(absent), 0));
        let triangles = triangles.collect();
        Self::of_parts(mesh, triangles, region, anchor)
    }

    /// The same for a mesh of many parts. `triangles` has, for each of the mesh's, its shape and its part.
    pub fn of_parts(
        mesh: Mesh,
        triangles: Vec<(Triangle, u32)>,
        region: Bounds,
        anchor: Vec3,
    ) -> Self {
        let shapes = triangles.iter().map(|(triangle, _)| triangle).zip(0..);
        let shapes = shapes.filter(|(shape, _)| shape.is_sound() && shape.blend != Blend::Additive);
        let grid = Grid::over(region, anchor, shapes.clone().map(|(shape, _)| shape));
        let mut spans = Spans::default();
        let views =
            Side::ALL.map(|side| SideView::of(spans.find(&grid, side, shapes.clone()), &spans));
        let surfaces = (0..triangles.len()).map(|index| mesh.surface_of(index) as u32).collect();
        Self { grid, mesh, triangles, surfaces, views }
    }

    /// What was surveyed.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// For each of the mesh's triangles, its shape and its part.
    pub fn triangles(&self) -> &[(Triangle, u32)] {
        &self.triangles
    }

    /// The part that one of the mesh's triangles belongs to.
    #[inline]
    pub fn part_of(&self, triangle: usize) -> usize {
        self.triangles.get(triangle).map_or(0, |&(_, part)| part as usize)
    }

    /// The surfaces over a cell, from the outermost. Its index along the line of sight is ignored.
    #[inline(always)]
    pub fn hits(&self, side: Side, cell: [usize; 3]) -> &[SurveyHit] {
        self.views[side as usize].hits(cell)
    }

    /// Visits each cell of one side's view that has any surface over it, row by row.
    #[inline]
    pub fn visit(&self, side: Side, mut visit: impl FnMut([usize; 3], &[SurveyHit])) {
        self.views[side as usize].visit(|cell, hits| {
            if !hits.is_empty() {
                visit(cell, hits);
            }
        });
    }

    /// Makes a value from the surfaces over each cell of one side's view.
    #[inline]
    pub fn map<T>(&self, side: Side, mut value: impl FnMut(&[SurveyHit]) -> T) -> SideMap<T> {
        let view = &self.views[side as usize];
        SideMap { window: view.window, values: view.lines().map(&mut value).collect() }
    }

    /// The triangle that a hit lies on.
    #[inline]
    pub fn triangle(&self, hit: SurveyHit) -> &Triangle {
        &self.triangles[hit.triangle()].0
    }

    /// The part that a hit lies on.
    #[inline]
    pub fn part(&self, hit: SurveyHit) -> usize {
        self.part_of(hit.triangle())
    }

    /// Where a hit over a cell lies in the car.
    #[inline]
    pub fn point(&self, side: Side, cell: [usize; 3], hit: SurveyHit) -> Vec3 {
        self.grid.point(side, cell, hit.height)
    }

    /// The face that a hit over a cell lies on, and its corners' weights there.
    #[inline(always)]
    pub fn face(&self, side: Side, cell: [usize; 3], hit: SurveyHit) -> Option<(Face<'_>, Vec3)> {
        let (centre, [a, b, c]) = (self.grid.centre(cell), self.triangle(hit).corners);
        let (a, b, c) = (side.flat(a - centre), side.flat(b - centre), side.flat(c - centre));
        let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let face = self.mesh.face_in(self.surfaces[hit.triangle()] as usize, hit.triangle())?;
        Some((face, areas / areas.element_sum()))
    }
}
