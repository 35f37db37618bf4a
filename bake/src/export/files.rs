//! A baked model as B3D files and PNG textures.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::sync::Arc;

use glam::Vec3;
use railod_mesh::{Glow, Material, Mesh, Texture, Vertex, srgb};
use railod_models::output::Seal;
use railod_models::{Model, Part};

use super::LevelPart;
use crate::png::texture_png;

/// Writes a train's levels into one folder, with each texture and each distinct mesh once.
#[derive(Default)]
pub(crate) struct LevelFiles {
    textures: Vec<(Arc<Texture>, String)>,
    meshes: HashMap<String, String>,
    /// The names and contents of those made since they were last taken.
    new: Vec<(String, Vec<u8>)>,
}

impl LevelFiles {
    /// A model's parts, and the files that no earlier model needed. Their names start with `stem`,
    /// which must hold no comma or semicolon.
    pub(crate) fn add(
        &mut self,
        model: &Model,
        stem: &str,
    ) -> (Vec<LevelPart>, Vec<(String, Vec<u8>)>) {
        let part = |Part { states, position, animation, .. }: &Part| LevelPart {
            states: states
                .iter()
                .map(|it| it.as_ref().map(|it| self.mesh(&it.mesh, stem)))
                .collect(),
            position: *position,
            animation: animation.clone(),
        };
        let parts = model.parts.iter().map(part).collect();
        (parts, std::mem::take(&mut self.new))
    }

    fn new_name(&self, stem: &str, extension: &str) -> String {
        match self.new.iter().filter(|(name, _)| name.ends_with(extension)).count() {
            0 => format!("{stem}.{extension}"),
            count => format!("{stem}_{}.{extension}", count + 1),
        }
    }

    fn texture(&mut self, texture: &Arc<Texture>, stem: &str) -> String {
        if let Some((_, name)) = self.textures.iter().find(|(known, _)| known == texture) {
            return name.clone();
        }
        let name = self.new_name(stem, "png");
        self.new.push((name.clone(), texture_png(texture)));
        self.textures.push((Arc::clone(texture), name.clone()));
        name
    }

    fn mesh(&mut self, mesh: &Mesh, stem: &str) -> String {
        let text = b3d(mesh, |surface| {
            let Material { day, night, .. } = &mesh.surfaces[surface].material;
            [day, night].map(|it| it.as_ref().map(|texture| self.texture(texture, stem)))
        });
        if let Some(name) = self.meshes.get(&text) {
            return name.clone();
        }
        let name = self.new_name(stem, "b3d");
        self.new.push((name.clone(), Seal::Comment.apply(text.clone().into())));
        self.meshes.insert(text, name.clone());
        name
    }
}

/// `textures` names the day and night files of each surface, by its index.
pub(crate) fn b3d(mesh: &Mesh, mut textures: impl FnMut(usize) -> [Option<String>; 2]) -> String {
    let mut text = String::from(
        "; Made by railod bake. Baking again replaces this file, with a backup if it was edited.\n",
    );
    for (index, surface) in mesh.surfaces.iter().enumerate() {
        // Writing to a string cannot fail.
        let _ = write_builder(
            &mut text,
            &mesh.surface_alone(surface),
            &surface.material,
            textures(index),
        );
    }
    text
}

fn write_builder(
    text: &mut String,
    mesh: &Mesh,
    material: &Material,
    textures: [Option<String>; 2],
) -> std::fmt::Result {
    writeln!(text, "\n[MeshBuilder]")?;
    for Vertex { position: p, normal: n, .. } in &mesh.vertices {
        writeln!(text, "Vertex {:.4},{:.4},{:.4},{:.3},{:.3},{:.3}", p.x, p.y, p.z, n.x, n.y, n.z)?;
    }
    let face = if material.two_sided { "Face2" } else { "Face" };
    for polygon in polygons(mesh, material.two_sided) {
        let corners: Vec<String> = polygon.iter().map(u32::to_string).collect();
        writeln!(text, "{face} {}", corners.join(","))?;
    }
    material_lines(material).iter().try_for_each(|line| writeln!(text, "{line}"))?;
    match textures {
        [None, None] => return Ok(()),
        [Some(day), None] => writeln!(text, "Load {day}")?,
        [day, Some(night)] => writeln!(text, "Load {}, {night}", day.as_ref().unwrap_or(&night))?,
    }
    let mut coordinates = mesh.vertices.iter().map(|vertex| vertex.uv).enumerate();
    coordinates
        .try_for_each(|(index, uv)| writeln!(text, "Coordinates {index},{:.5},{:.5}", uv.x, uv.y))
}

/// The triangles, with each fan as one polygon: OpenBVE's loading time goes by the line.
pub(super) fn polygons(mesh: &Mesh, two_sided: bool) -> Vec<Vec<u32>> {
    let (mut polygons, mut known) = (Vec::<Vec<u32>>::new(), HashSet::new());
    for &[a, b, c] in &mesh.triangles {
        // Readers drop a two-sided face that repeats another, and so would count differently.
        let mut corners = [a, b, c];
        corners.sort_unstable();
        match polygons.last_mut() {
            _ if two_sided && !known.insert(corners) => {}
            Some(fan) if fan[0] == a && fan.last() == Some(&b) && !fan.contains(&c) => fan.push(c),
            _ => polygons.push(vec![a, b, c]),
        }
    }
    polygons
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
