//! From glTF's materials to ours. Roughness, metalness and normal maps are not drawn.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use serde_json::Value;

use super::document::{Document, extension, extras, index, number, numbers};
use super::emission::{Emission, mean_color};
use super::images::Images;
use crate::texture::AlphaUse;
use crate::{Diagnostic, Glow, Material};

/// Glass that lets all light through still reflects, and would vanish without this much alpha.
const CLEAR_GLASS_ALPHA: f32 = 0.25;
const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

/// A material as it is drawn.
#[derive(Default)]
pub(super) struct Look {
    pub(super) material: Material,
    pub(super) mapping: Mapping,
    /// What takes the material's place on the triangles that an emissive texture lights.
    pub(super) emission: Option<Emission>,
    /// Whether the vertices' alpha counts.
    pub(super) blends: bool,
}

/// Which texture coordinates a texture takes, and how they are changed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mapping {
    pub(super) set: u32,
    pub(super) transform: Affine2,
}

/// A material's reference to a texture.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) texture: usize,
    pub(super) mapping: Mapping,
}

impl Slot {
    /// Those of a material's colour and of its emission.
    pub(super) fn both(material: &json::Material) -> [Option<Self>; 2] {
        let diffuse = &extension!(material, SPECULAR_GLOSSINESS)["diffuseTexture"];
        let diffuse = serde_json::from_value(diffuse.clone()).ok();
        let base = diffuse.as_ref().or(material.pbr_metallic_roughness.base_color_texture.as_ref());
        let emits = material.emissive_factor.0.iter().any(|&channel| channel > 0.0);
        [base, material.emissive_texture.as_ref().filter(|_| emits)].map(|it| it.map(Self::of))
    }

    fn of(info: &json::texture::Info) -> Self {
        let change = extension!(info, "KHR_texture_transform");
        let transform = Affine2::from_scale_angle_translation(
            numbers(&change["scale"]).map_or(Vec2::ONE, Vec2::from),
            -number(&change["rotation"]).unwrap_or(0.0),
            numbers(&change["offset"]).map_or(Vec2::ZERO, Vec2::from),
        );
        let set = index(&change["texCoord"]).map_or(info.tex_coord, |set| set as u32);
        Self { texture: info.index.value(), mapping: Mapping { set, transform } }
    }
}

impl Look {
    pub(super) fn of(
        document: &Document,
        images: &mut Images,
        source: &json::Material,
    ) -> Result<Self, Diagnostic> {
        let (color, alpha) = color_and_alpha(source);
        let mut sampled = |slot: Option<Slot>, alpha| {
            slot.map_or(Ok(None), |it| images.sampled(document, it, alpha))
        };
        let [base, emissive] = Slot::both(source);
        let names_emissive = emissive.is_some();
        // With the same alpha, one image in both slots is seen to be the same.
        let (base, emissive) = (sampled(base, alpha)?, sampled(emissive, alpha)?);
        let is_unlit = extension!(source, "KHR_materials_unlit").is_object();
        let strength = &extension!(source, "KHR_materials_emissive_strength")["emissiveStrength"];
        let factor = match is_unlit || (names_emissive && emissive.is_none()) {
            true => Vec3::ZERO,
            false => Vec3::from(source.emissive_factor.0) * number(strength).unwrap_or(1.0),
        };
        let factor = factor.max(Vec3::ZERO).min(Vec3::splat(f32::MAX));

        let placing = base.as_ref().or(emissive.as_ref());
        let (mapping, repeat) = placing.map(|it| (it.mapping, it.repeat)).unwrap_or_default();
        let day = base.as_ref().map(|base| Arc::clone(&base.texture));
        let (two_sided, unlit) = (source.double_sided, is_unlit);
        let mut material = Material { day, repeat, two_sided, unlit, ..Material::plain(color) };

        let mut emission = None;
        match emissive.filter(|_| factor != Vec3::ZERO) {
            None => material.emissive = factor,
            Some(own) if own.mapping != mapping => {
                material.emissive = factor * mean_color(&own.texture);
            }
            Some(own) if base.is_some_and(|base| base.texture == own.texture) => {
                material.emissive = factor;
            }
            Some(own) => emission = Some(Emission::of(document, &material, &own.texture, factor)?),
        }
        material.emissive = material.emissive.min(Vec3::ONE);
        restore(document, &mut material, &extras(&source.extras)["railod"])?;
        Ok(Self { material, mapping, emission, blends: alpha == AlphaUse::Blend })
    }
}

fn unit_color(color: [f32; 4]) -> Vec4 {
    Vec4::from(color).max(Vec4::ZERO).min(Vec4::ONE)
}

/// A material's colour, and what becomes of its texture's alpha.
fn color_and_alpha(source: &json::Material) -> (Vec4, AlphaUse) {
    let diffuse = numbers(&extension!(source, SPECULAR_GLOSSINESS)["diffuseFactor"]);
    let color = unit_color(diffuse.unwrap_or(source.pbr_metallic_roughness.base_color_factor.0));
    let (alpha, usage) = match source.alpha_mode {
        Checked::Valid(AlphaMode::Blend) => (color.w, AlphaUse::Blend),
        Checked::Valid(AlphaMode::Mask) => match source.alpha_cutoff.map_or(0.5, |it| it.0) {
            cutoff if color.w < cutoff => (0.0, AlphaUse::Ignore),
            cutoff => (1.0, AlphaUse::Test((cutoff / color.w * 255.0).ceil() as u8)),
        },
        _ => (1.0, AlphaUse::Ignore),
    };
    let passed = number(&extension!(source, "KHR_materials_transmission")["transmissionFactor"]);
    let kept = 1.0 - passed.unwrap_or(0.0).clamp(0.0, 1.0) * (1.0 - CLEAR_GLASS_ALPHA);
    (color.with_w(alpha * kept), usage)
}

/// Puts back what a baked file keeps in `extras`, because glTF cannot say it.
fn restore(document: &Document, material: &mut Material, kept: &Value) -> Result<(), Diagnostic> {
    material.color = numbers(&kept["color"]).map_or(material.color, unit_color);
    let emissive = numbers(&kept["emissive"]).map_or(material.emissive, Vec3::from);
    material.emissive = emissive.clamp(Vec3::ZERO, Vec3::ONE);
    material.additive = kept["additive"] == true;
    material.glow = numbers(&kept["glow"]).map(|[half_distance, exponent]| Glow {
        half_distance: half_distance.max(1.0),
        exponent: if exponent < 4.0 { 2 } else { 4 },
    });
    // A glow's darkness was written as alpha, since glTF can only blend.
    if let Some(glow) = material.day.take_if(|_| material.additive) {
        let size = glow.whole_size().into();
        material.day = Some(document.made_texture(size, [&glow], |[glow], x, y| {
            let [r, g, b, a] = glow.pixels[(y * glow.width + x) as usize].map(u32::from);
            let [r, g, b] = [r, g, b].map(|it| ((it * a + 127) / 255) as u8);
            [r, g, b, u8::MAX]
        })?);
    }
    Ok(())
}
