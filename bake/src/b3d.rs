//! A model as a B3D file and its PNG textures.

use std::sync::Arc;

use glam::Vec3;
use image::ExtendedColorType;
use railod_mesh::{Glow, Material, Mesh, Texture, Vertex, srgb};
use railod_models::output::Seal;

use crate::middle::indexed;
use crate::png::png;

/// OpenBVE's classic reader takes no index over 65,535.
const MOST_TRIANGLES_A_BUILDER: usize = 20_000;

/// The names and contents of `stem.b3d`'s textures, and lastly of itself. `stem` must hold no comma or semicolon.
pub(crate) fn files(mesh: &Mesh, stem: &str) -> Vec<(String, Vec<u8>)> {
    let mut textures: Vec<(&Arc<Texture>, String)> = Vec::new();
    let mut lines = vec![
        "; Made by railod bake. Baking again replaces this file, with a backup if it was edited."
            .to_owned(),
    ];
    let surfaces = crate::middle::surfaces(mesh);
    let builders = surfaces.iter().flat_map(|(material, triangles)| {
        triangles.chunks(MOST_TRIANGLES_A_BUILDER).map(move |triangles| (material, triangles))
    });
    for (material, triangles) in builders {
        let (vertices, indices) = indexed(triangles);
        lines.push("\n[MeshBuilder]".into());
        lines.extend(vertices.iter().map(|Vertex { position: p, normal: n, .. }| {
            format!("Vertex {:.4}, {:.4}, {:.4}, {:.3}, {:.3}, {:.3}", p.x, p.y, p.z, n.x, n.y, n.z)
        }));
        let face = if material.two_sided { "Face2" } else { "Face" };
        let mut faces = std::collections::HashSet::new();
        for &[a, b, c] in indices.as_chunks().0 {
            // Readers drop a two-sided face that repeats another, and so would count differently.
            let mut corners = [a, b, c];
            corners.sort_unstable();
            if !material.two_sided || faces.insert(corners) {
                lines.push(format!("{face} {a}, {b}, {c}"));
            }
        }
        lines.extend(material_lines(material));
        if let Some(texture) = &material.day {
            let known = textures
                .iter()
                .position(|(known, _)| Arc::ptr_eq(known, texture))
                .unwrap_or_else(|| {
                    let number = if textures.is_empty() {
                        String::new()
                    } else {
                        format!("_{}", textures.len() + 1)
                    };
                    textures.push((texture, format!("{stem}{number}.png")));
                    textures.len() - 1
                });
            lines.push(format!("Load {}", textures[known].1));
            let coordinates = |(index, Vertex { uv, .. }): (usize, &Vertex)| {
                format!("Coordinates {index}, {:.5}, {:.5}", uv.x, uv.y)
            };
            lines.extend(vertices.iter().enumerate().map(coordinates));
        }
    }
    let image = |(texture, name): (&Arc<Texture>, String)| {
        (
            name,
            Seal::Png.apply(png(
                texture.pixels.as_flattened(),
                [texture.width, texture.height],
                ExtendedColorType::Rgba8,
            )),
        )
    };
    textures
        .into_iter()
        .map(image)
        .chain([(format!("{stem}.b3d"), Seal::Comment.apply((lines.join("\n") + "\n").into()))])
        .collect()
}

fn material_lines(material: &Material) -> Vec<String> {
    let bytes =
        |color: Vec3| color.to_array().map(|channel| srgb::to_byte(channel).to_string()).join(", ");
    // The classic reader takes an alpha of 0 as opaque.
    let alpha = (material.color.w * 255.0).round().clamp(1.0, 255.0);
    let mut lines = vec![format!("Color {}, {alpha}", bytes(material.color.truncate()))];
    // It also forgets emission that comes before the colour.
    if material.emissive != Vec3::ZERO {
        lines.push(format!("EmissiveColor {}", bytes(material.emissive)));
    }
    let mode = if material.additive { "Additive" } else { "Normal" };
    match material.glow {
        Some(Glow { half_distance, exponent }) => {
            lines.push(format!("BlendMode {mode}, {half_distance}, DivideExponent{exponent}"))
        }
        None if material.additive => lines.push(format!("BlendMode {mode}")),
        None => {}
    }
    lines
}
