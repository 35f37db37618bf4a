//! A mesh as a binary DirectX `.x` file, which OpenBVE loads eight times as fast as B3D.

use std::collections::HashMap;

use glam::Vec3;
use railod_mesh::{Material, Mesh, Vertex, srgb};
use railod_models::output::Seal;

use super::files::polygons;
use super::without_noise;

/// A normal this close to its polygon's own is left for the reader to work out.
const FLAT: f32 = 0.9999;

#[derive(Default)]
struct Tokens(Vec<u8>);

impl Tokens {
    fn token(&mut self, token: u16) {
        self.0.extend(token.to_le_bytes());
    }

    fn counted(&mut self, token: u16, count: usize, bytes: impl IntoIterator<Item = u8>) {
        self.token(token);
        self.0.extend((count as u32).to_le_bytes().into_iter().chain(bytes));
    }

    fn integers(&mut self, values: &[u32]) {
        self.counted(6, values.len(), values.iter().flat_map(|it| it.to_le_bytes()));
    }

    fn floats(&mut self, values: &[f32]) {
        let bytes = values.iter().flat_map(|&it| without_noise(it).to_le_bytes());
        self.counted(7, values.len(), bytes);
    }

    fn vectors<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) {
        let values: Vec<_> = values.collect();
        self.integers(&[values.len() as u32]);
        self.floats(values.as_flattened());
    }

    fn polygons(&mut self, polygons: &[Vec<u32>]) {
        let counted =
            polygons.iter().flat_map(|it| [it.len() as u32].into_iter().chain(it.iter().copied()));
        self.integers(&[polygons.len() as u32].into_iter().chain(counted).collect::<Vec<_>>());
    }

    fn block(&mut self, kind: &str, content: impl FnOnce(&mut Self)) {
        self.counted(1, kind.len(), kind.bytes());
        self.token(10);
        content(self);
        self.token(11);
    }
}

/// A block for each surface, with the texture that `texture` names for its index. The format has no
/// night textures, glows, additive blending or two-sided faces.
pub(crate) fn binary_x(mesh: &Mesh, texture: impl Fn(usize) -> Option<String>) -> Vec<u8> {
    let mut file = Tokens(b"xof 0303bin 0032".into());
    for (index, surface) in mesh.surfaces.iter().enumerate() {
        let own = mesh.surface_alone(surface);
        file.block("Mesh", |file| write_mesh(file, &own, &surface.material, texture(index)));
    }
    Seal::BinaryX.apply(file.0)
}

fn write_mesh(file: &mut Tokens, mesh: &Mesh, material: &Material, texture: Option<String>) {
    let faces = polygons(mesh, false);
    // Normals have indices of their own, and each point costs OpenBVE 90 bytes.
    let (mut points, mut known) = (Vec::new(), HashMap::new());
    let mut point = |&at: &u32| {
        let (Vertex { position, uv, .. }, color) =
            (mesh.vertices[at as usize], mesh.color(at).color);
        let key = [position, uv.extend(0.0), color]
            .map(|it| it.to_array().map(without_noise).map(f32::to_bits));
        *known.entry(key).or_insert_with(|| {
            points.push((position, uv, color));
            points.len() as u32 - 1
        })
    };
    let by_points: Vec<_> =
        faces.iter().map(|face| face.iter().map(&mut point).collect()).collect();
    file.vectors(points.iter().map(|(position, ..)| position.to_array()));
    file.polygons(&by_points);
    let is_flat = |face: &Vec<u32>| {
        let [a, b, c] = [0, 1, 2].map(|corner| mesh.vertices[face[corner] as usize].position);
        let own = (b - a).cross(c - a).normalize_or_zero();
        own == Vec3::ZERO
            || face.iter().all(|&at| mesh.vertices[at as usize].normal.dot(own) > FLAT)
    };
    // Full emission leaves nothing for light to do.
    if material.emissive != Vec3::ONE && !faces.iter().all(is_flat) {
        file.block("MeshNormals", |file| {
            file.vectors(mesh.vertices.iter().map(|it| it.normal.to_array()));
            file.polygons(&faces);
        });
    }
    if texture.is_some() {
        file.block("MeshTextureCoords", |file| {
            file.vectors(points.iter().map(|(_, uv, _)| uv.to_array()))
        });
    }
    // Some readers want a colour for every point or for none.
    if !mesh.colors.is_empty() {
        file.block("MeshVertexColors", |file| {
            file.integers(&[points.len() as u32]);
            for (index, &(.., color)) in (0..).zip(&points) {
                file.integers(&[index]);
                file.floats(&srgb::encode(color).extend(1.0).to_array());
            }
        });
    }
    file.block("MeshMaterialList", |file| {
        file.integers(&[1, 1, 0]);
        file.block("Material", |file| {
            // Readers round a material's colours down.
            let unit =
                |byte: u8| if byte == 0 { 0.0 } else { ((f32::from(byte) + 0.5) / 255.0).min(1.0) };
            let [color, emissive] = [material.color.truncate(), material.emissive]
                .map(|linear| linear.to_array().map(|it| unit(srgb::to_byte(it))));
            let alpha = unit((material.color.w * 255.0).round() as u8);
            file.floats(&[&color[..], &[alpha, 0.0, 0.0, 0.0, 0.0], &emissive].concat());
            if let Some(name) = &texture {
                file.block("TextureFilename", |file| {
                    file.counted(2, name.len(), name.bytes());
                    file.token(20);
                });
            }
        });
    });
}
