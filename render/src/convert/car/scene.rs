//! Meshes to and from `standin`'s scenes.

use std::sync::Arc;

use glam::Vec3;
use railod_models::{Alpha, Material, Mesh, Surface, Texture, Vertex};
use railod_standin::{self as standin, Blend, Scene};

use super::Placed;

impl<'a> Placed<'a> {
    /// Adds the parts that show, and whose indices are wanted, to a scene for `standin`'s rasteriser.
    ///
    /// `filtered` may give a day texture's copy with mip maps. Where it gives none, the pixels are borrowed.
    pub fn add_to(
        &self,
        scene: &mut Scene<'a>,
        wanted: impl Fn(usize) -> bool,
        filtered: impl Fn(&'a Texture) -> Option<Arc<standin::Texture<'a>>>,
    ) {
        for (_, mesh, pose) in self.shown().filter(|(part, ..)| wanted(*part)) {
            let corner = |index: u32| {
                let Vertex { position, normal, uv } = mesh.vertices[index as usize];
                standin::Vertex {
                    position: pose.transform.transform_point3(position),
                    normal: pose.transform.transform_vector3(normal).normalize_or(Vec3::Y),
                    uv: uv + pose.uv_shift,
                }
            };
            for Surface { material, triangles, .. } in &mesh.surfaces {
                let borrowed = |day: &'a Texture| {
                    standin::Texture::new(day.width as usize, &day.pixels[..]).map(Arc::new)
                };
                let texture =
                    material.day.as_deref().and_then(|day| filtered(day).or_else(|| borrowed(day)));
                scene.add(
                    with_texture(material, texture),
                    triangles.iter().map(|triangle| triangle.map(corner)),
                );
            }
        }
    }
}

fn with_texture<'a>(
    material: &Material,
    texture: Option<Arc<standin::Texture<'a>>>,
) -> standin::Material<'a> {
    let Material { color, emissive, repeat, two_sided, unlit, .. } = *material;
    let blend = match material.day.as_ref().map_or(Alpha::Opaque, |day| day.alpha) {
        _ if material.additive => Blend::Additive,
        _ if color.w < 1.0 || material.glow.is_some() => Blend::Glass,
        Alpha::Partial => Blend::Glass,
        Alpha::CutOut => Blend::CutOut,
        Alpha::Opaque => Blend::Opaque,
    };
    let glow = material
        .glow
        .map(|glow| standin::Glow { half_distance: glow.half_distance, exponent: glow.exponent });
    standin::Material { color, emissive, texture, repeat, blend, glow, two_sided, unlit }
}

/// A generated box as a mesh.
pub(super) fn untextured_mesh(scene: &Scene) -> Mesh {
    let mut mesh = Mesh::default();
    for triangles in scene.triangles.chunk_by(|a, b| a.material == b.material) {
        let standin::Material { color, emissive, .. } = scene.materials[triangles[0].material];
        let first = mesh.vertices.len() as u32;
        let corners = triangles.iter().flat_map(|triangle| triangle.corners);
        mesh.vertices.extend(corners.map(|standin::Vertex { position, normal, uv }| Vertex {
            position,
            normal,
            uv,
        }));
        mesh.surfaces.push(Surface {
            material: Material { color, emissive, ..Material::default() },
            triangles: (first..mesh.vertices.len() as u32)
                .step_by(3)
                .map(|at| [at, at + 1, at + 2])
                .collect(),
            faces: triangles.len() as u32,
        });
    }
    mesh
}
