//! A mesh of four-sided faces with shared points, while it is being shaped.

use alloc::vec::Vec;

use glam::{Vec2, Vec3};
use railod_mesh::{Bounds, LampPoint, Vertex};

/// How far a lamp is left standing proud.
const PROUD: f32 = 0.02;
/// A lamp deeper than this under a flank belongs to the far side, or the inside.
const DEEPEST_IN_FLANK: f32 = 0.35;
/// A lamp this near a flank is on it.
const ON_FLANK: f32 = 0.15;
/// The cosine within which a lamp shines out of a side.
const FACING: f32 = 0.5;
/// Twice the area, in square metres, under which a triangle is a corner that two points share.
const SLIVER: f32 = 1e-7;
/// The same for a triangle seen edge on, under which a depth would be rounding.
const EDGE_ON: f32 = 1e-6;

/// Indices of points, clockwise from the front.
pub(crate) type Quad = [usize; 4];

#[derive(Default)]
pub(crate) struct Quads {
    pub(crate) points: Vec<Vec3>,
}

/// The two triangles of a quad.
pub(crate) fn halves<T: Copy>([a, b, c, d]: [T; 4]) -> [[T; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// The triangles of a quad that have any area.
pub(crate) fn triangles(corners: [Vertex; 4]) -> impl Iterator<Item = [Vertex; 3]> {
    halves(corners).into_iter().filter(|[a, b, c]| {
        (b.position - a.position).cross(c.position - a.position).length() > SLIVER
    })
}

impl Quads {
    /// Returns the indices that the points got.
    pub(crate) fn add<const N: usize>(&mut self, points: [Vec3; N]) -> [usize; N] {
        self.points.extend(points);
        core::array::from_fn(|index| self.points.len() - N + index)
    }

    /// Adds a level rectangle: back left, front left, front right, back right. As a quad it faces up.
    pub(crate) fn add_level(&mut self, min: Vec3, max: Vec3, y: f32) -> Quad {
        self.add(
            [(min.x, min.z), (min.x, max.z), (max.x, max.z), (max.x, min.z)]
                .map(|(x, z)| Vec3::new(x, y, z)),
        )
    }

    /// Returns the left, front, right and back faces, then the bottom and the top.
    pub(crate) fn add_box(&mut self, min: Vec3, max: Vec3) -> [Quad; 6] {
        let (below, above) = (self.add_level(min, max, min.y), self.add_level(min, max, max.y));
        let [left, front, right, back] = walls(below, above);
        [left, front, right, back, turned(below), above]
    }

    pub(crate) fn corners(&self, quad: Quad) -> [Vec3; 4] {
        quad.map(|index| self.points[index])
    }

    /// A quad's unit normal.
    pub(crate) fn normal(&self, quad: Quad) -> Vec3 {
        let [a, b, c, d] = self.corners(quad);
        (c - a).cross(d - b).normalize_or(Vec3::Y)
    }

    /// A quad's triangles, flat shaded, with the whole texture across them.
    pub(crate) fn flat(&self, quad: Quad) -> impl Iterator<Item = [Vertex; 3]> + use<> {
        let (normal, uvs) = (self.normal(quad), [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]);
        triangles([0, 1, 2, 3].map(|corner| Vertex {
            position: self.points[quad[corner]],
            normal,
            uv: uvs[corner],
        }))
    }

    /// Pushes faces in until they lie behind the lamps, by up to `deepest` at the ends.
    pub(crate) fn uncover(&mut self, quads: &[Quad], lamps: &[LampPoint], deepest: f32) {
        let Some(Bounds { min, max }) = Bounds::of(self.points.iter().copied()) else { return };
        let flank = DEEPEST_IN_FLANK.min((max.x - min.x) / 4.0);
        let end = deepest.min((max.z - min.z) / 4.0);
        for (outward, deepest) in
            [(Vec3::X, flank), (Vec3::NEG_X, flank), (Vec3::Z, end), (Vec3::NEG_Z, end)]
        {
            // Every depth is taken before anything moves, so that pushes do not add up.
            let mut pushes = alloc::vec![0.0_f32; self.points.len()];
            for lamp in lamps.iter().filter(|lamp| lamp.facing.dot(outward) > FACING) {
                // A lamp on a flank faces along the car too, but is not seen through the end.
                let on_flank = (lamp.position.x - min.x).min(max.x - lamp.position.x) < ON_FLANK;
                let deepest = if on_flank { deepest.min(DEEPEST_IN_FLANK) } else { deepest };
                for &quad in quads {
                    let depths = halves(self.corners(quad))
                        .map(|half| depth_under(half, lamp.position, outward));
                    for depth in depths
                        .into_iter()
                        .flatten()
                        .filter(|depth| (-PROUD..deepest).contains(depth))
                    {
                        quad.iter()
                            .for_each(|&point| pushes[point] = pushes[point].max(depth + PROUD));
                    }
                }
            }
            self.points
                .iter_mut()
                .zip(pushes)
                .for_each(|(point, push)| *point = (*point - outward * push).clamp(min, max));
        }
    }
}

/// The left, front, right and back faces between two level rectangles.
pub(crate) fn walls(below: Quad, above: Quad) -> [Quad; 4] {
    [0, 1, 2, 3]
        .map(|side| [above[(side + 1) % 4], above[side], below[side], below[(side + 1) % 4]])
}

/// The same quad, facing the other way.
pub(crate) fn turned([a, b, c, d]: Quad) -> Quad {
    [d, c, b, a]
}

/// How far a point lies behind a triangle that faces `outward`, if it is in line with it.
fn depth_under([a, b, c]: [Vec3; 3], point: Vec3, outward: Vec3) -> Option<f32> {
    let [a, b, c] = [a, b, c].map(|corner| corner - point);
    let weights =
        Vec3::from_array([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(outward)));
    let heights = Vec3::from_array([a, b, c].map(|corner| corner.dot(outward)));
    (weights.min_element() >= 0.0 && weights.element_sum() > EDGE_ON)
        .then(|| weights.dot(heights) / weights.element_sum())
}
