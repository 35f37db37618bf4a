//! Primitives that list their faces: `Polygon` and `PolygonMesh`.

use earcut::Earcut;
use glam::{DVec3, Vec2, Vec3};

use super::Shape;
use crate::formats::mdl::keyword::Dimension;
use crate::formats::mdl::statement::words;
use crate::mesh::Bounds;
use crate::{Diagnostic, limits};

impl Shape<'_> {
    pub(super) fn polygon(&mut self) -> Result<(), Diagnostic> {
        self.geometry.sharp = true;
        if self.outline.profile(3).is_empty() {
            return Ok(());
        }
        self.add_rows();
        let all: Vec<_> = (0..self.geometry.points.len() as u32).collect();
        self.any_polygon(self.outline.at, &all)
    }

    pub(super) fn mesh(&mut self) -> Result<(), Diagnostic> {
        let (outline, reader) = (self.outline, self.outline.reader);
        outline.check_count(Dimension::NumPolys, outline.polygons.len());
        if outline.polygons.is_empty() {
            reader.warn(outline.at, "this mesh has no `Polys`");
        }
        self.add_rows();
        let mut indices: Vec<u32> = Vec::new();
        for &row in &outline.polygons {
            let mut words = words(row).peekable();
            let is_strip = words.next_if_eq(&"-1").is_some();
            let count = words.next().and_then(|count| count.parse().ok());
            let index = |word: &str| {
                word.parse::<u32>().ok().filter(|&index| (index as usize) < outline.points.len())
            };
            indices.clear();
            indices.extend(words.map_while(index).take(count.unwrap_or(0)));
            if count != Some(indices.len()) {
                let points = outline.points.len();
                reader.warn(row, format_args!("a row is a count and that many indices below {points}; this one is left out"));
            } else if is_strip {
                self.make_room(indices.len())?;
                for (step, &[a, b, c]) in indices.array_windows().enumerate() {
                    self.face([if step % 2 == 0 { [a, b, c] } else { [b, a, c] }]);
                }
            } else {
                self.any_polygon(row, &indices)?;
            }
        }
        Ok(())
    }

    /// Rows without coordinates get the texture spread over the two longest sides of their box.
    fn add_rows(&mut self) {
        let rows = &self.outline.points;
        let sound = rows.iter().filter(|(point, _)| point.is_finite());
        let Bounds { min, max } = Bounds::of(sound.map(|&(point, _)| point)).unwrap_or_default();
        let along = self.outline.projection.unwrap_or((max - min).min_position());
        let (u, v) = [(1, 2), (0, 2), (0, 1)][along];
        for &(position, uv) in rows {
            let share = (position - min) / (max - min).max(Vec3::splat(f32::MIN_POSITIVE));
            self.point(position, uv.unwrap_or(Vec2::new(share[u], share[v])));
        }
    }

    /// A polygon that may be concave: ears are clipped in the plane that fits it best.
    fn any_polygon(&mut self, at: &str, indices: &[u32]) -> Result<(), Diagnostic> {
        self.outline.reader.within(at, indices.len(), limits::SIDES, "corners in a polygon")?;
        self.make_room(indices.len().saturating_sub(2))?;
        if let &[a, b, c] = indices {
            self.face([[a, b, c]]);
            return Ok(());
        }
        let position = |index: u32| self.geometry.points[index as usize].position.as_dvec3();
        let sound: Vec<_> =
            indices.iter().copied().filter(|&index| position(index).is_finite()).collect();
        let edges = sound.iter().zip(sound.iter().cycle().skip(1));
        let normal: DVec3 = edges
            .map(|(&a, &b)| {
                (position(a) - position(sound[0])).cross(position(b) - position(sound[0]))
            })
            .sum();
        let Some(normal) = normal.try_normalize() else { return Ok(()) };

        let (u, v) = normal.any_orthonormal_pair();
        let mut ears: Vec<u32> = Vec::new();
        Earcut::new().earcut(
            sound.iter().map(|&index| [position(index).dot(u), position(index).dot(v)]),
            &[],
            &mut ears,
        );
        let facing = ears.as_chunks().0.iter().map(|ear: &[u32; 3]| {
            let [a, b, c] = ear.map(|corner| sound[corner as usize]);
            let faces_front =
                (position(b) - position(a)).cross(position(c) - position(a)).dot(normal) >= 0.0;
            if faces_front { [a, b, c] } else { [a, c, b] }
        });
        let triangles: Vec<_> = facing.collect();
        self.face(triangles);
        Ok(())
    }
}
