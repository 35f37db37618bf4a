//! From our materials to glTF's.

use glam::Vec3;
use railod_mesh::{Blend, CUT_OUT_THRESHOLD, Face, Material, SOLID_ALPHA, TimeOfDay, srgb};
use serde_json::json;

use super::glb::{Glb, member};
use super::textures::{Picture, Textures};

/// A triangle is searched for solid and clear texels at this many points squared.
const TEXELS_A_SIDE: u32 = 24;

/// One of glTF's alpha modes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    Opaque,
    /// With its cutoff.
    Mask(f32),
    Blend,
}

impl Pass {
    /// Engines write no depth for what they blend, so a wall that shares its texture with its
    /// windows is drawn twice, as in OpenBVE: first what is solid, and then the glass.
    pub(super) fn of(face: &Face) -> [Option<Self>; 2] {
        let material = face.material;
        match material.blend() {
            Blend::Opaque => [Some(Self::Opaque), None],
            Blend::CutOut => [Some(Self::Mask(CUT_OUT_THRESHOLD)), None],
            _ if !material.takes_two_passes() => [None, Some(Self::Blend)],
            _ if !material.day.iter().any(|it| it.has_holes_under(face.uvs())) => {
                [Some(Self::Mask(SOLID_ALPHA)), None]
            }
            _ => {
                let is_solid = |at| face.texel(at, TimeOfDay::Day).w >= SOLID_ALPHA;
                let has = |solid| Face::spread(TEXELS_A_SIDE).any(|at| is_solid(at) == solid);
                [has(true).then_some(Self::Mask(SOLID_ALPHA)), has(false).then_some(Self::Blend)]
            }
        }
    }
}

/// The index of a material as it looks from `distance`, which matters only to a glow.
pub(super) fn material(
    glb: &mut Glb,
    textures: &mut Textures,
    source: &Material,
    pass: Pass,
    distance: f32,
) -> usize {
    let unit = |color: Vec3| color.max(Vec3::ZERO).min(Vec3::ONE);
    let (mut color, mut emissive) = (unit(source.color.truncate()), unit(source.emissive));
    let night = source.night.clone().filter(|night| source.day.as_ref() != Some(night));
    let is_unlit = source.unlit && !source.is_lit() && night.is_none();
    if source.unlit && !is_unlit {
        (color, emissive) = (Vec3::ZERO, unit(color + emissive));
    }
    let (mut alpha, mut kept) = (source.color.w.clamp(0.0, 1.0), json!({}));
    if source.additive {
        let reflected = if night.is_some() && emissive != Vec3::ZERO { Vec3::ZERO } else { color };
        kept = json!({
            "additive": true,
            "color": reflected.extend(alpha).to_array(),
            "emissive": emissive.to_array(),
        });
        // A dim glow is a bright one that is mostly clear. Blended as it is, it would darken.
        let most = unit(color + emissive).max_element().max(f32::MIN_POSITIVE);
        (color, emissive) = (unit(color / most), unit(emissive / most));
        alpha *= srgb::encode(Vec3::splat(most)).x.min(1.0);
    }

    let picture = if source.additive { Picture::Glow } else { Picture::Plain };
    let day = source.day.clone().map(picture);
    // Our emission lifts a surface to its texture's brightness and no further. glTF's has no end.
    let (factor, base, glow) = match night.filter(|_| emissive != Vec3::ZERO) {
        Some(night) if source.additive => {
            (Vec3::ZERO, Some(picture(night.clone())), Some(picture(night)))
        }
        Some(night) => {
            let by_day = unit(color + emissive);
            let base = Picture::DayLessNight(source.day.clone(), by_day, night.clone(), emissive);
            (Vec3::ONE, Some(base), Some(Picture::Plain(night)))
        }
        None => {
            let factor = color.min(1.0 - emissive);
            if !source.additive && (factor != color || source.glow.is_some()) {
                kept["color"] = json!(color.extend(alpha).to_array());
            }
            (factor, day.clone(), day)
        }
    };
    if let Some(glow) = source.glow {
        kept["glow"] = json!([glow.half_distance, glow.exponent]);
        alpha *= glow.share_at(distance);
    }

    let mut slot = |picture| textures.slot(glb, picture, source.repeat);
    let mut pbr =
        json!({ "baseColorFactor": factor.extend(alpha).to_array(), "metallicFactor": 0 });
    base.into_iter().for_each(|base| pbr["baseColorTexture"] = slot(base));
    let mut material = json!({ "pbrMetallicRoughness": pbr, "doubleSided": source.two_sided });
    if emissive != Vec3::ZERO {
        material["emissiveFactor"] = json!(emissive.to_array());
        glow.into_iter().for_each(|glow| material["emissiveTexture"] = slot(glow));
    }
    match pass {
        Pass::Opaque => {}
        Pass::Mask(cutoff) => {
            (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into());
        }
        Pass::Blend => material["alphaMode"] = "BLEND".into(),
    }
    if is_unlit {
        glb.extend(&mut material, "KHR_materials_unlit", json!({}));
    }
    if kept != json!({}) {
        member(&mut material, "extras")["railod"] = kept;
    }
    glb.share("materials", material)
}
