//! `KHR_lights_punctual`.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec3;

use super::document::{Document, extension, index, number, numbers};
use super::tree::Tree;
use crate::{Diagnostic, ModelLight, Severity, limits};

const PUNCTUAL: &str = "KHR_lights_punctual";

pub(super) fn lights(document: &Document, tree: &Tree) -> Result<Vec<ModelLight>, Diagnostic> {
    let all = extension!(document.root, PUNCTUAL)["lights"].as_array();
    let mut lights = Vec::new();
    for placed in &tree.nodes {
        let Some(number_in_file) = index(&extension!(placed.node, PUNCTUAL)["light"]) else {
            continue;
        };
        let light = document.item(all.map_or(&[][..], Vec::as_slice), number_in_file, "light")?;
        let angle =
            |name, usual| number(&light["spot"][name]).unwrap_or(usual).clamp(0.0, FRAC_PI_2);
        let cone = match light["type"].as_str() {
            Some("point") => None,
            Some("spot") => {
                let outer = angle("outerConeAngle", FRAC_PI_4);
                Some([angle("innerConeAngle", 0.0).min(outer), outer])
            }
            _ => {
                let why = "only point and spot lights are read, as the scene has its own sun";
                document
                    .say(Severity::Note, format_args!("light {number_in_file} is left out: {why}"));
                continue;
            }
        };
        let name = light["name"].as_str().or(placed.node.name.as_deref()).unwrap_or_default();
        let light = ModelLight {
            name: crate::model::short_name(name).into(),
            position: placed.transform.translation.into(),
            direction: placed.transform.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z),
            color: numbers(&light["color"])
                .map_or(Vec3::ONE, Vec3::from)
                .clamp(Vec3::ZERO, Vec3::ONE),
            candela: number(&light["intensity"]).unwrap_or(1.0),
            range: number(&light["range"]).filter(|&range| range > 0.0),
            cone,
        };
        let is_in_range = light.position.abs().cmple(Vec3::splat(limits::COORDINATE)).all();
        lights.extend((is_in_range && light.candela > 0.0).then_some(light));
        document.within(lights.len(), limits::LIGHTS, "lights")?;
    }
    Ok(lights)
}
