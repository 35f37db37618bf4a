//! From our meshes to glTF's: a primitive for each material.

use std::collections::HashMap;

use glam::Vec3;
use railod_mesh::{Mesh, Vertex};
use serde_json::{Value, json};

use super::glb::{Glb, VERTICES, mirrored};
use super::material::{Pass, material};
use super::textures::Textures;

/// The index of a mesh as it looks from `distance`. `None` if it has no triangles.
pub(super) fn mesh(
    glb: &mut Glb,
    textures: &mut Textures,
    source: &Mesh,
    distance: f32,
) -> Option<usize> {
    // In the order of first use, since of two surfaces in one plane the later should show.
    let (mut draws, mut places) = (Vec::<(usize, Vec<u32>)>::new(), HashMap::new());
    for surface in &source.surfaces {
        let mut known = [None; 2];
        for face in source.faces_of(surface) {
            let [a, b, c] = face.indices();
            for (pass, known) in Pass::of(&face).into_iter().zip(&mut known) {
                let Some(pass) = pass else { continue };
                let place = *known.get_or_insert_with(|| {
                    let index = material(glb, textures, &surface.material, pass, distance);
                    *places.entry(index).or_insert_with(|| {
                        draws.push((index, Vec::new()));
                        draws.len() - 1
                    })
                });
                // Mirroring keeps clockwise corners clockwise on screen, and glTF's run the other way.
                draws[place].1.extend([a, c, b]);
            }
        }
    }
    let primitives: Vec<_> = draws
        .iter()
        .map(|(material, corners)| primitive(glb, source, *material, corners))
        .collect();
    (!primitives.is_empty()).then(|| glb.push("meshes", json!({ "primitives": primitives })))
}

fn primitive(glb: &mut Glb, source: &Mesh, material: usize, corners: &[u32]) -> Value {
    let (mut used, mut places) = (Vec::new(), HashMap::new());
    let renumbered = corners.iter().map(|&corner| {
        *places.entry(corner).or_insert_with(|| {
            used.push(corner);
            used.len() as u32 - 1
        })
    });
    let indices = glb.indices(&Vec::from_iter(renumbered));
    let vertices = || used.iter().map(|&at| &source.vertices[at as usize]);
    let mut directions = |of: fn(&Vertex) -> Vec3| {
        glb.floats(&Vec::from_iter(vertices().map(|it| mirrored(of(it)).to_array())), VERTICES)
    };
    let mut attributes = json!({
        "POSITION": directions(|vertex| vertex.position),
        "NORMAL": directions(|vertex| vertex.normal.normalize_or(Vec3::Y)),
    });
    if glb.json["materials"][material]["pbrMetallicRoughness"]["baseColorTexture"].is_object() {
        let uvs = Vec::from_iter(vertices().map(|vertex| vertex.uv.to_array()));
        attributes["TEXCOORD_0"] = glb.floats(&uvs, VERTICES).into();
    }
    let colors =
        used.iter().map(|&at| source.color(at).color.clamp(Vec3::ZERO, Vec3::ONE).to_array());
    if colors.clone().any(|color| color != [1.0; 3]) {
        attributes["COLOR_0"] = glb.floats(&Vec::from_iter(colors), VERTICES).into();
    }
    json!({ "attributes": attributes, "indices": indices, "material": material })
}
