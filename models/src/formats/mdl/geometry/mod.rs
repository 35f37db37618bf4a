//! The primitives as triangles, in MDL's own axes with counter-clockwise fronts.

mod listed;
mod outline;
mod swept;

use glam::{Vec2, Vec3};

pub(super) use self::outline::Outline;
use super::keyword::{Dimension, Primitive};
use crate::{Diagnostic, limits};

#[derive(Default)]
pub(super) struct Geometry {
    pub(super) points: Vec<Point>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// How many successive triangles each face has.
    pub(super) faces: Vec<u32>,
    /// Flat-shaded, whatever `SmoothShading` says.
    pub(super) sharp: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) position: Vec3,
    /// v runs up.
    pub(super) uv: Vec2,
    /// The point whose normal it shares: itself, or its twin across a seam.
    pub(super) twin: u32,
}

/// `earlier` is how many triangles the file's other primitives have.
pub(super) fn build(
    kind: Primitive,
    outline: Outline,
    earlier: usize,
) -> Result<Geometry, Diagnostic> {
    outline.check_count(Dimension::NumVerts, outline.points.len());
    let mut shape = Shape { outline: &outline, geometry: Geometry::default(), earlier };
    match kind {
        Primitive::Polygon => shape.polygon(),
        Primitive::PolygonMesh => shape.mesh(),
        Primitive::Cylinder => shape.cylinder(),
        Primitive::Extrusion => shape.extrusion(),
        Primitive::Revolve => shape.revolve(),
        Primitive::Skin => shape.skin(),
        Primitive::Sphere => shape.sphere(),
        Primitive::Helix => shape.helix(),
        Primitive::Refer => Ok(()),
    }?;
    Ok(shape.geometry)
}

/// A primitive on its way from outline to geometry.
struct Shape<'a> {
    outline: &'a Outline<'a>,
    geometry: Geometry,
    earlier: usize,
}

impl Shape<'_> {
    fn make_room(&self, triangles: usize) -> Result<(), Diagnostic> {
        let total = (self.earlier + self.geometry.triangles.len()).saturating_add(triangles);
        self.outline.reader.within(self.outline.at, total, limits::TRIANGLES, "triangles")
    }

    fn point(&mut self, position: Vec3, uv: Vec2) -> u32 {
        let index = self.geometry.points.len() as u32;
        self.geometry.points.push(Point { position, uv, twin: index });
        index
    }

    /// Adds those of a face's triangles that have three sound and distinct corners.
    fn face(&mut self, triangles: impl IntoIterator<Item = [u32; 3]>) {
        let Geometry { points, triangles: all, faces, .. } = &mut self.geometry;
        let before = all.len();
        all.extend(triangles.into_iter().filter(|triangle| {
            let [a, b, c] = triangle.map(|index| points[index as usize].position);
            !(a + b + c).is_nan() && a != b && b != c && c != a
        }));
        if all.len() > before {
            faces.push((all.len() - before) as u32);
        }
    }
}
