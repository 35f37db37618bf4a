//! An emissive texture that is not the colour texture. Our emission only lights a surface's own
//! texels, so what it lights gets a day and a night texture, as lit windows do in OpenBVE.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use railod_mesh::{Mip, srgb};

use super::document::Document;
use crate::{Diagnostic, Material, Texture};

/// Stored values under this are the black of a JPEG, and give no light.
const DARK: u8 = 12;

pub(super) struct Emission {
    pub(super) material: Material,
    /// It has a hole wherever there is light.
    dark: Texture,
}

impl Emission {
    /// `factor` multiplies `emissive`, which lies on a surface as the texture of `plain` does.
    pub(super) fn of(
        document: &Document,
        plain: &Material,
        emissive: &Arc<Texture>,
        factor: Vec3,
    ) -> Result<Self, Diagnostic> {
        let white = || Arc::new(Texture::new(1, 1, vec![[u8::MAX; 4]]));
        let day = plain.day.clone().unwrap_or_else(white);
        let sizes = [&day, emissive].map(|texture| texture.whole_size());
        let larger = std::cmp::max_by_key(sizes[0], sizes[1], |size| size.element_product());
        let at = move |image: &Mip, x: u32, y: u32| {
            let (x, y) = (x * image.width / larger.x, y * image.height / larger.y);
            image.pixels[(y * image.width + x) as usize]
        };
        let composed = |share: Vec3| {
            let made = document.made_texture(
                larger.into(),
                [&day, emissive],
                move |[day, emissive], x, y| {
                    let surface = at(day, x, y);
                    let sum = linear(at(emissive, x, y)) * factor + linear(surface) * share;
                    let [r, g, b] = sum.to_array().map(srgb::to_byte);
                    [r, g, b, surface[3]]
                },
            );
            made.map(Some)
        };
        let material = Material {
            color: Vec4::ONE.with_w(plain.color.w),
            emissive: Vec3::ONE,
            unlit: true,
            day: composed(plain.color.truncate())?,
            night: composed(Vec3::ZERO)?,
            ..plain.clone()
        };
        let hole = |&[r, g, b, _]: &[u8; 4]| [if r.max(g).max(b) < DARK { u8::MAX } else { 0 }; 4];
        let emissive = emissive.level(0);
        let holes = emissive.pixels.iter().map(hole).collect();
        Ok(Self { material, dark: Texture::new(emissive.width, emissive.height, holes) })
    }

    /// Whether any light falls on a triangle. It errs toward yes.
    pub(super) fn lights(&self, uvs: [Vec2; 3]) -> bool {
        self.dark.has_holes_under(uvs)
    }
}

fn linear([r, g, b, _]: [u8; 4]) -> Vec3 {
    [r, g, b].map(srgb::to_linear).into()
}

pub(super) fn mean_color(texture: &Texture) -> Vec3 {
    let sum: glam::DVec3 = texture.pixels.iter().map(|&texel| linear(texel).as_dvec3()).sum();
    (sum / texture.pixels.len() as f64).as_vec3()
}
