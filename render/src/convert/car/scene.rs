//! Meshes to and from `standin`'s scenes.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use railod_models::{Alpha, Material, Mesh, Surface, Texture, Vertex};
use railod_standin::{self as standin, Blend, Scene};
use rayon::prelude::*;

use super::Placed;

/// Turns models into scenes for `standin`'s rasteriser, by day. The default makes no mip maps.
#[derive(Debug, Default)]
pub struct SceneMaker<'a> {
    /// By the address of the original.
    filtered: HashMap<usize, Arc<standin::Texture<'a>>>,
}

fn address(texture: &Texture) -> usize {
    std::ptr::from_ref(texture).addr()
}

fn borrowed(texture: &Texture) -> Option<standin::Texture<'_>> {
    standin::Texture::new(texture.width as usize, &texture.pixels[..])
}

impl<'a> SceneMaker<'a> {
    /// Makes mip maps, once each, for the textures that these models show.
    pub fn with_mips(models: impl IntoIterator<Item = Placed<'a>>) -> Self {
        let surfaces = models
            .into_iter()
            .flat_map(|placed| placed.shown())
            .flat_map(|(_, mesh, _)| &mesh.surfaces);
        let textures: HashMap<usize, &Texture> = surfaces
            .filter_map(|surface| surface.material.day.as_deref())
            .map(|texture| (address(texture), texture))
            .collect();
        let filter = |(address, texture)| Some((address, Arc::new(borrowed(texture)?.with_mips())));
        Self { filtered: textures.into_par_iter().filter_map(filter).collect() }
    }

    /// Adds the parts of a model that show and whose indices are wanted.
    pub fn add(&self, scene: &mut Scene<'a>, placed: &Placed<'a>, wanted: impl Fn(usize) -> bool) {
        for (_, mesh, pose) in placed.shown().filter(|(part, ..)| wanted(*part)) {
            let corner = |index: u32| {
                let Vertex { position, normal, uv } = mesh.vertices[index as usize];
                standin::Vertex {
                    position: pose.transform.transform_point3(position),
                    normal: pose.transform.transform_vector3(normal).normalize_or(Vec3::Y),
                    uv: uv + pose.uv_shift,
                }
            };
            for surface in &mesh.surfaces {
                scene.add(
                    self.material(&surface.material),
                    surface.triangles.iter().map(|triangle| triangle.map(corner)),
                );
            }
        }
    }

    fn material(&self, material: &'a Material) -> standin::Material<'a> {
        let Material { color, emissive, repeat, two_sided, unlit, .. } = *material;
        let day = material.day.as_deref();
        let blend = match day.map_or(Alpha::Opaque, |texture| texture.alpha) {
            _ if material.additive => Blend::Additive,
            _ if color.w < 1.0 || material.glow.is_some() => Blend::Glass,
            Alpha::Partial => Blend::Glass,
            Alpha::CutOut => Blend::CutOut,
            Alpha::Opaque => Blend::Opaque,
        };
        let texture = day.and_then(|day| {
            self.filtered.get(&address(day)).cloned().or_else(|| borrowed(day).map(Arc::new))
        });
        let glow = material.glow.map(|glow| standin::Glow {
            half_distance: glow.half_distance,
            exponent: glow.exponent,
        });
        standin::Material { color, emissive, texture, repeat, blend, glow, two_sided, unlit }
    }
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
