//! Triangles and materials: what goes in, and what comes out.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{Vec2, Vec3, Vec4};

use crate::Texture;
use crate::quads::Quads;

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// In metres.
    pub position: Vec3,
    /// A unit vector. Both sides of a two-sided face use it.
    pub normal: Vec3,
    /// (0, 0) is the top left of the texture.
    pub uv: Vec2,
}

/// Three corners and a material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Clockwise from the front.
    pub corners: [Vertex; 3],
    /// An index into the scene's materials.
    pub material: usize,
}

impl Triangle {
    /// Toward the front, as long as the triangle's area.
    pub fn area_vector(&self) -> Vec3 {
        let [a, b, c] = self.corners.map(|corner| corner.position);
        (b - a).cross(c - a) / 2.0
    }
}

/// How a surface joins what lies behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// Solid where alpha is a half or more, and absent elsewhere.
    CutOut,
    /// Mixed by alpha.
    Glass,
    /// Added, scaled by alpha.
    Additive,
}

/// Multiplies alpha by dⁿ / (dⁿ + hⁿ), at a distance d from a perspective camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    /// h, in metres.
    pub half_distance: f32,
    /// n.
    pub exponent: u8,
}

/// How a surface looks.
#[derive(Clone, Debug, PartialEq)]
pub struct Material<'a> {
    /// Linear colour and alpha. Multiplies the texture.
    pub color: Vec4,
    /// Linear light that falls on the texture whatever the scene's lighting.
    pub emissive: Vec3,
    /// White if there is none.
    pub texture: Option<Arc<Texture<'a>>>,
    /// Whether u and v repeat. Otherwise they clamp.
    pub repeat: [bool; 2],
    /// How it joins what lies behind it.
    pub blend: Blend,
    /// Fades it as the camera comes near.
    pub glow: Option<Glow>,
    /// Drawn from behind too.
    pub two_sided: bool,
    /// Shown at its own colour, whatever the light.
    pub unlit: bool,
}

impl Material<'_> {
    /// One-sided and untextured. It is glass if its alpha is under 1.
    pub fn plain(color: Vec4) -> Self {
        Self {
            color,
            emissive: Vec3::ZERO,
            texture: None,
            repeat: [false; 2],
            blend: if color.w < 1.0 { Blend::Glass } else { Blend::Opaque },
            glow: None,
            two_sided: false,
            unlit: false,
        }
    }

    /// Whether it is light alone, and no part of a car's shape.
    pub fn is_glow(&self) -> bool {
        self.blend == Blend::Additive || self.glow.is_some()
    }
}

/// A model to draw or study, or one that was generated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene<'a> {
    /// Of two solid triangles in one plane, the later shows.
    pub triangles: Vec<Triangle>,
    /// What the triangles refer to.
    pub materials: Vec<Material<'a>>,
}

impl<'a> Scene<'a> {
    /// Adds triangles of one material, if there are any.
    pub fn add(
        &mut self,
        material: Material<'a>,
        triangles: impl IntoIterator<Item = [Vertex; 3]>,
    ) {
        let (index, before) = (self.materials.len(), self.triangles.len());
        self.triangles
            .extend(triangles.into_iter().map(|corners| Triangle { corners, material: index }));
        if self.triangles.len() > before {
            self.materials.push(material);
        }
    }

    /// Adds a box that faces outward, with the whole texture on each face.
    pub fn add_box(&mut self, material: Material<'a>, min: Vec3, max: Vec3) {
        let mut quads = Quads::default();
        let faces = quads.add_box(min, max);
        self.add(material, faces.into_iter().flat_map(|face| quads.flat(face)));
    }

    /// The least and greatest corners of the box round the finite triangles, if there are any.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let corners =
            self.triangles.iter().map(|triangle| triangle.corners.map(|corner| corner.position));
        let points =
            corners.filter(|corners| corners.iter().all(|point| point.is_finite())).flatten();
        points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}
