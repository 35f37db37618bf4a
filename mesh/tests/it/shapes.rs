//! Things to draw, and a way to draw them.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;
use railod_mesh::{Camera, Frame, Lens, Material, Mesh, Texture, Vertex, render};

pub(crate) const CREAM: Vec3 = vec3(0.8, 0.75, 0.6);
pub(crate) const RED: Vec3 = vec3(0.6, 0.02, 0.02);
pub(crate) const SLATE: Vec3 = vec3(0.08, 0.09, 0.1);

pub(crate) fn paint(color: Vec3) -> Material {
    Material::plain(color.extend(1.0))
}

pub(crate) fn textured(width: u32, pixels: Vec<[u8; 4]>) -> Material {
    let texture = Texture::new(width, pixels.len() as u32 / width, pixels);
    Material { day: Some(Arc::new(texture)), ..Material::default() }
}

/// Adds a square that faces -Z, with the texture upright.
pub(crate) fn square(mesh: &mut Mesh, material: Material, half: f32, z: f32) {
    let corner = |uv: Vec2| Vertex {
        position: vec3((uv.x * 2.0 - 1.0) * half, (1.0 - uv.y * 2.0) * half, z),
        normal: Vec3::NEG_Z,
        uv,
    };
    let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner);
    mesh.add(material, [[a, b, c], [a, c, d]]);
}

/// Squares of 2 m, each at its depth.
pub(crate) fn squares(layers: impl IntoIterator<Item = (Material, f32)>) -> Mesh {
    let mut mesh = Mesh::default();
    layers.into_iter().for_each(|(material, z)| square(&mut mesh, material, 1.0, z));
    mesh
}

/// A lens under which a metre covers this many pixels, a metre away.
pub(crate) fn focal(length: f32, side: usize) -> Lens {
    Lens::Perspective(2.0 * (side as f32 / 2.0 / length).atan())
}

pub(crate) fn draw(mesh: &Mesh, lens: Lens, side: usize) -> Frame<Vec3> {
    render(mesh, &Camera::new(Vec3::ZERO, Vec3::Z, lens, [side; 2]), |at| at.lit_by(Vec3::ONE))
}

pub(crate) fn vectors(size: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-size..size).prop_map(Vec3::from)
}
