//! A car as it is seen along the axes.

mod grid;

use alloc::vec;
use alloc::vec::Vec;

use glam::{Vec2, Vec3};

pub use self::grid::{Grid, Side};
use crate::blend::Blend;
use crate::bounds::Bounds;
use crate::face::Face;
use crate::mesh::Mesh;
use crate::raster::Scan;
use crate::triangle::Triangle;

/// Where a line of sight meets a surface that faces it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SurveyHit {
    /// Measured along the side's outward direction.
    pub height: f32,
    triangle: u32,
}

impl SurveyHit {
    /// The index of its triangle in the survey's mesh.
    #[inline]
    pub fn triangle(self) -> usize {
        self.triangle as usize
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

/// The hits of one side. Those of cell `c` are `hits[starts[c]..starts[c + 1]]`.
#[derive(Clone, Debug)]
struct SideView {
    starts: Vec<u32>,
    hits: Vec<SurveyHit>,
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
        let views = Side::ALL.map(|side| SideView::draw(&grid, side, shapes.clone()));
        Self { grid, mesh, triangles, views }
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
    #[inline]
    pub fn hits(&self, side: Side, cell: [usize; 3]) -> &[SurveyHit] {
        let ([across, up], counts) = (side.axes(), self.grid.counts);
        if cell[across] >= counts[across] || cell[up] >= counts[up] {
            return &[];
        }
        let (view, index) = (&self.views[side as usize], cell[up] * counts[across] + cell[across]);
        &view.hits[view.starts[index] as usize..view.starts[index + 1] as usize]
    }

    /// Every cell of one side's view.
    pub fn cells(&self, side: Side) -> impl Iterator<Item = [usize; 3]> + use<> {
        let ([across, up], counts) = (side.axes(), self.grid.counts);
        (0..counts[up]).flat_map(move |row| {
            (0..counts[across]).map(move |column| {
                let mut cell = [0; 3];
                (cell[across], cell[up]) = (column, row);
                cell
            })
        })
    }

    /// The triangle that a hit lies on.
    #[inline]
    pub fn triangle(&self, hit: SurveyHit) -> &Triangle {
        &self.triangles[hit.triangle as usize].0
    }

    /// The part that a hit lies on.
    #[inline]
    pub fn part(&self, hit: SurveyHit) -> usize {
        self.part_of(hit.triangle as usize)
    }

    /// Where a hit over a cell lies in the car.
    #[inline]
    pub fn point(&self, side: Side, cell: [usize; 3], hit: SurveyHit) -> Vec3 {
        let outward = side.outward();
        self.grid.centre(cell).reject_from_normalized(outward) + outward * hit.height
    }

    /// The face that a hit over a cell lies on, and its corners' weights there.
    pub fn face(&self, side: Side, cell: [usize; 3], hit: SurveyHit) -> Option<(Face<'_>, Vec3)> {
        let [across, up] = side.axes();
        let centre = self.grid.centre(cell);
        let [a, b, c] = self
            .triangle(hit)
            .corners
            .map(|corner| Vec2::new(corner[across] - centre[across], corner[up] - centre[up]));
        let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        Some((self.mesh.face(hit.triangle as usize)?, areas / areas.element_sum()))
    }
}

impl SideView {
    fn draw<'a>(
        grid: &Grid,
        side: Side,
        shapes: impl Iterator<Item = (&'a Triangle, u32)>,
    ) -> Self {
        let ([across, up], outward) = (side.axes(), side.outward());
        let (size, space) = ([grid.counts[across], grid.counts[up]], grid.bounds());
        let reach = [space.min, space.max].map(|corner| corner.dot(outward));
        let reach = reach[0].min(reach[1])..=reach[0].max(reach[1]);
        let mut found: Vec<(u32, SurveyHit)> = Vec::new();
        for (shape, triangle) in shapes {
            if !shape.two_sided && shape.area_vector().dot(outward) <= 0.0 {
                continue;
            }
            let on_grid = shape.corners.map(|corner| {
                let at = (corner - grid.origin).as_dvec3() / f64::from(grid.cell);
                glam::DVec3::new(at[across], at[up], 1.0)
            });
            let Some(scan) = Scan::new(on_grid, true, size) else { continue };
            let heights = Vec3::from_array(shape.corners.map(|at| at.dot(outward))).as_dvec3();
            let slope = scan.step().dot(heights);
            for (row, span) in scan.spans() {
                let first = scan.raw_weights(span.start, row).dot(heights);
                let hits = span.zip(0..).map(|(column, steps)| {
                    let height = (first + slope * f64::from(steps)) as f32;
                    ((row * size[0] + column) as u32, SurveyHit { height, triangle })
                });
                // Parts parked far off are not the car.
                found.extend(hits.filter(|(_, hit)| reach.contains(&hit.height)));
            }
        }

        // A counting sort by cell, which fills each from its end, so the later of two in a plane is first.
        let mut starts = vec![0; size[0] * size[1] + 1];
        found.iter().for_each(|&(cell, _)| starts[cell as usize] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut hits = vec![SurveyHit::default(); found.len()];
        for (cell, hit) in found {
            starts[cell as usize] -= 1;
            hits[starts[cell as usize] as usize] = hit;
        }
        for cell in starts.windows(2).filter(|cell| cell[1] - cell[0] > 1) {
            hits[cell[0] as usize..cell[1] as usize].sort_by(|a, b| b.height.total_cmp(&a.height));
        }
        Self { starts, hits }
    }
}
