//! The box that stands behind the windows while the interior is left out.

use glam::Vec3;
use railod_mesh::{Bounds, Material, Mesh, TimeOfDay};

use crate::look::{Look, mean};
use crate::subject::Subject;

/// The share of the interior's stored colour that the box keeps by day: an eighth of its light.
const BY_DAY: f32 = 0.38;
/// The same for a lit saloon at night. The box fills each window, where the saloon left gaps.
const AT_NIGHT: f32 = 0.7;

impl Subject<'_> {
    /// A box in a dim shade of the interior's mean colour. At night it glows if the saloon is lit.
    ///
    /// `is_interior` takes the index of one of the survey's parts.
    pub fn dark_box(&self, bounds: Bounds, is_interior: impl Fn(usize) -> bool) -> Mesh {
        let faces = self.survey.mesh().faces();
        let interior = faces.filter(|face| is_interior(self.survey.part_of(face.index)));
        let looks = interior.filter(|face| !face.material.is_glow()).map(|face| {
            let middle = Vec3::splat(1.0 / 3.0);
            let texel = face.texel(middle, TimeOfDay::Day);
            let (look, alpha) = (Look::at(&face, middle, texel), texel.w);
            let weight = face.area_vector().length() * alpha * face.material.color.w;
            (look * weight, weight)
        });
        let look = mean(looks.filter(|(_, weight)| weight.is_finite())).unwrap_or_default();
        let mut mesh = Mesh::default();
        mesh.add_box(Material::default(), bounds.min, bounds.max);
        let color = (look * AT_NIGHT).dimmed_by_day(BY_DAY / AT_NIGHT).vertex_color();
        mesh.colors = alloc::vec![color; mesh.vertices.len()];
        mesh
    }
}
