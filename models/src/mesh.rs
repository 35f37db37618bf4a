//! Triangles and their materials.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use crate::{Texture, srgb_to_linear};

/// A corner that triangles share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Metres; finite.
    pub position: Vec3,
    /// Unit length.
    pub normal: Vec3,
    /// (0, 0) is the top left of the image.
    pub uv: Vec2,
}

/// The geometry of one static file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Shared by all the surfaces.
    pub vertices: Vec<Vertex>,
    /// In the file's order, which authors rely on for blended faces.
    pub surfaces: Vec<Surface>,
}

/// Triangles of one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// How they look.
    pub material: Material,
    /// Indices of the mesh's vertices, clockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// How many of the file's polygons the triangles came from.
    pub faces: u32,
}

/// How a surface looks. The default is opaque white.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Linear RGB and alpha. Multiplies the texture.
    pub color: Vec4,
    /// Linear light, added whatever the scene's lighting.
    pub emissive: Vec3,
    /// Added to what lies behind it.
    pub additive: bool,
    /// Fades out as the camera comes near.
    pub glow: Option<Glow>,
    /// The texture.
    pub day: Option<Arc<Texture>>,
    /// The texture in the dark.
    pub night: Option<Arc<Texture>>,
    /// Whether u and v repeat. Otherwise they clamp.
    pub repeat: [bool; 2],
    /// Drawn from behind too.
    pub two_sided: bool,
    /// Not shaded by the scene's lights. This is not emission.
    pub unlit: bool,
}

/// Opacity is multiplied by dⁿ / (dⁿ + hⁿ) at a distance d from the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    /// h, in metres.
    pub half_distance: f32,
    /// n: 2 or 4.
    pub exponent: u8,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            emissive: Vec3::ZERO,
            additive: false,
            glow: None,
            day: None,
            night: None,
            repeat: [false; 2],
            two_sided: false,
            unlit: false,
        }
    }
}

impl Material {
    /// A plain material of an sRGB colour and an alpha.
    pub fn from_srgb([r, g, b, alpha]: [u8; 4]) -> Self {
        let rgb = Vec3::from([r, g, b].map(srgb_to_linear));
        Self { color: rgb.extend(f32::from(alpha) / 255.0), ..Self::default() }
    }

    /// Whether it gives light: an emissive colour, a glow or additive blending.
    pub fn is_lit(&self) -> bool {
        self.emissive != Vec3::ZERO || self.additive || self.glow.is_some()
    }
}

impl Mesh {
    /// The least and greatest corners of the box round the triangles, if there are any.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        enclose(self.corners().flatten().map(|point| (point, point)))
    }

    /// Square metres. A two-sided face counts once.
    pub fn area(&self) -> f64 {
        let doubled = |[a, b, c]: [glam::DVec3; 3]| (b - a).cross(c - a).length();
        self.corners().fold(0.0, |sum, corners| sum + doubled(corners.map(Vec3::as_dvec3))) / 2.0
    }

    /// How many polygons the file gave.
    pub fn faces(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.faces as usize).sum()
    }

    /// How many of the file's polygons [give light](Material::is_lit).
    pub fn lit_faces(&self) -> usize {
        let lit = self.surfaces.iter().filter(|surface| surface.material.is_lit());
        lit.map(|surface| surface.faces as usize).sum()
    }

    /// How many triangles there are.
    pub fn triangles(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.triangles.len()).sum()
    }

    /// Each triangle's positions.
    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let triangles = self.surfaces.iter().flat_map(|surface| &surface.triangles);
        triangles.map(|triangle| triangle.map(|index| self.vertices[index as usize].position))
    }
}

/// The box round some boxes.
pub(crate) fn enclose(boxes: impl Iterator<Item = (Vec3, Vec3)>) -> Option<(Vec3, Vec3)> {
    boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
