//! One primitive's triangles, and putting them into a draft.

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use railod_mesh::VertexColor;

use super::buffers::Buffers;
use super::material::Look;
use crate::formats::{Corner, Draft, Paint};
use crate::{Diagnostic, Material, Severity};

/// Triangles in their mesh's own space. Each list of vertices is whole, or empty.
#[derive(Default)]
pub(super) struct Geometry {
    pub(super) positions: Vec<Vec3>,
    pub(super) normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
    /// Counter-clockwise, and within the vertices.
    pub(super) triangles: Vec<[u32; 3]>,
}

/// Reads a primitive's attributes, which must be as many as its positions.
pub(super) struct Attributes<'a> {
    pub(super) buffers: &'a Buffers<'a>,
    pub(super) primitive: &'a Primitive,
    /// For messages.
    pub(super) mesh: usize,
}

impl Attributes<'_> {
    pub(super) fn accessor(&self, semantic: Semantic) -> Option<usize> {
        self.primitive.attributes.get(&Checked::Valid(semantic)).map(|it| it.value())
    }

    fn fault(&self, why: std::fmt::Arguments) -> Diagnostic {
        self.buffers.document.error(format_args!("mesh {}: {why}", self.mesh))
    }

    /// Empty if there is no accessor.
    pub(super) fn each<T: From<[f32; N]>, const N: usize>(
        &self,
        accessor: Option<usize>,
        vertices: usize,
    ) -> Result<Vec<T>, Diagnostic> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        match self.buffers.floats(accessor)? {
            all if all.len() >= vertices => {
                Ok(all.into_iter().take(vertices).map(T::from).collect())
            }
            all => Err(self.fault(format_args!(
                "accessor {accessor} has {} elements, for {vertices} vertices",
                all.len()
            ))),
        }
    }

    /// `weights` are those of its morph targets.
    pub(super) fn geometry(&self, look: &Look, weights: &[f32]) -> Result<Geometry, Diagnostic> {
        let Some(positions) = self.accessor(Semantic::Positions) else {
            return Ok(Geometry::default());
        };
        let mut positions =
            Vec::from_iter(self.buffers.floats(positions)?.into_iter().map(Vec3::from));
        let count = positions.len();
        let mut normals: Vec<Vec3> = self.each(self.accessor(Semantic::Normals), count)?;
        let targets = self.primitive.targets.iter().flatten().zip(weights);
        for (target, &weight) in targets.filter(|(_, weight)| **weight != 0.0) {
            for (all, shifts) in
                [(&mut positions, target.positions), (&mut normals, target.normals)]
            {
                let shifts: Vec<Vec3> = self.each(shifts.map(|it| it.value()), count)?;
                all.iter_mut().zip(shifts).for_each(|(own, shift)| *own += shift * weight);
            }
        }
        let mut uvs = self.each(self.accessor(Semantic::TexCoords(look.mapping.set)), count)?;
        uvs.iter_mut().for_each(|uv| *uv = look.mapping.transform.transform_point2(*uv));
        let colors = self.each(self.accessor(Semantic::Colors(0)), count)?;
        Ok(Geometry { triangles: self.triangles(count)?, positions, normals, uvs, colors })
    }

    fn triangles(&self, vertices: usize) -> Result<Vec<[u32; 3]>, Diagnostic> {
        let corners: Vec<u32> = match self.primitive.indices {
            Some(accessor) => self.buffers.integers::<1>(accessor.value())?.into_flattened(),
            None => (0..vertices as u32).collect(),
        };
        if let Some(past) = corners.iter().find(|&&corner| corner as usize >= vertices) {
            return Err(
                self.fault(format_args!("the index {past} is past its {vertices} vertices"))
            );
        }
        let runs = corners.array_windows();
        Ok(match self.primitive.mode {
            Checked::Valid(Mode::Triangles) => corners.as_chunks().0.to_vec(),
            Checked::Valid(Mode::TriangleStrip) => runs
                .enumerate()
                .map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] })
                .collect(),
            Checked::Valid(Mode::TriangleFan) => {
                runs.map(|&[_, b, c]| [b, c, corners[0]]).collect()
            }
            Checked::Valid(_) => {
                self.buffers.document.say(Severity::Note, "points and lines are not drawn");
                Vec::new()
            }
            Checked::Invalid => {
                return Err(self.fault(format_args!("a primitive's mode is unknown")));
            }
        })
    }
}

/// Turns normals as `transform` turns faces, even where it stretches or flattens them.
pub(super) fn normal_matrix(transform: &Affine3A) -> Mat3A {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * transform.matrix3.determinant().signum()
}

impl Geometry {
    /// Adds a copy at each of some places. The draft's node is to hold them.
    pub(super) fn add_to(
        &self,
        draft: &mut Draft,
        look: &Look,
        places: &[Affine3A],
        node: usize,
    ) -> Result<(), Diagnostic> {
        let uv = |corner: u32| self.uvs.get(corner as usize).copied().unwrap_or_default();
        let (lit, plain) = self.triangles.iter().partition::<Vec<_>, _>(|corners| {
            look.emission.as_ref().is_some_and(|emission| emission.lights(corners.map(uv)))
        });
        let lit = look.emission.as_ref().map(|emission| (&emission.material, lit));
        for (material, triangles) in [(&look.material, plain)].into_iter().chain(lit) {
            let color = material.color.with_w(material.color.w * self.mean_alpha(look));
            let (material, repeat) = (Material { color, ..material.clone() }, material.repeat);
            draft.paint(Paint {
                material,
                repeat: Some(repeat),
                node: Some(node),
                ..Paint::default()
            })?;
            for place in places {
                let (turn, is_mirror) = (normal_matrix(place), place.matrix3.determinant() < 0.0);
                let corner = |point: u32| Corner {
                    point,
                    position: place.transform_point3(self.positions[point as usize]),
                    normal: self.normals.get(point as usize).map_or(Vec3::ZERO, |&it| turn * it),
                    uv: uv(point),
                };
                for &&[a, b, c] in &triangles {
                    let points = if is_mirror { [a, c, b] } else { [a, b, c] };
                    draft.colored_face(&points.map(corner), |at| self.color(points[at]))?;
                }
            }
        }
        Ok(())
    }

    fn color(&self, point: u32) -> VertexColor {
        let own = self.colors.get(point as usize).filter(|color| color.is_finite());
        let color = own.map_or(Vec3::ONE, |it| it.truncate().clamp(Vec3::ZERO, Vec3::ONE));
        VertexColor { color, ..VertexColor::default() }
    }

    /// Our vertices have no alpha of their own.
    fn mean_alpha(&self, look: &Look) -> f32 {
        let sum: f64 = self.colors.iter().map(|color| f64::from(color.w)).sum();
        let mean = (sum / self.colors.len() as f64) as f32;
        if look.blends && mean.is_finite() { mean.clamp(0.0, 1.0) } else { 1.0 }
    }
}
