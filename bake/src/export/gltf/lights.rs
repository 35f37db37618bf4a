//! From our lights to `KHR_lights_punctual`.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};
use railod_lights::{Cone, Light, Shape, candela_from_lumens};
use railod_models::ModelLight;
use serde_json::json;

use super::glb::{Glb, NodeTransform, append, member};

const PUNCTUAL: &str = "KHR_lights_punctual";
/// glTF's inner angle must be less than its outer one, by this many radians here.
const LEAST_SOFT_EDGE: f32 = 1e-3;

/// The point or spot light with the same flux and reach, and what it loses, if anything.
pub(super) fn punctual(light: &Light, name: String) -> (ModelLight, Option<String>) {
    // glTF has no beam wider than a hemisphere.
    let is_point = light.shape == Shape::Point || light.cone.inner > FRAC_PI_2;
    let outer = light.cone.outer.min(FRAC_PI_2);
    let cone =
        if is_point { Cone::ALL_ROUND } else { Cone { inner: light.cone.inner.min(outer), outer } };
    let (kind, written) = (light.shape.kind().name(), if is_point { "point" } else { "spot" });
    let loss = match light.shape {
        Shape::Point => None,
        Shape::Spot if cone == light.cone => None,
        Shape::Spot => Some(format!(
            "glTF has no beam over 90 degrees, so it is a {written} light of the same flux"
        )),
        _ => Some(format!("glTF has no {kind} light, so it is a {written} light of the same flux")),
    };
    let light = ModelLight {
        name,
        position: light.position,
        direction: light.direction().normalize_or(Vec3::Y),
        color: light.color.clamp(Vec3::ZERO, Vec3::ONE),
        candela: candela_from_lumens(light.capped_flux(), cone.solid_angle().max(f32::EPSILON)),
        range: Some(light.radius),
        cone: (!is_point).then_some([cone.inner, cone.outer]),
    };
    (light, loss)
}

pub(super) fn add_light(glb: &mut Glb, parent: usize, light: &ModelLight) {
    let mut written = json!({
        "name": light.name,
        "type": if light.cone.is_some() { "spot" } else { "point" },
        "color": light.color.to_array(),
        "intensity": light.candela,
    });
    light.range.into_iter().filter(|&it| it > 0.0).for_each(|it| written["range"] = it.into());
    if let Some([inner, outer]) = light.cone {
        // As an f32, a right angle is a little over one.
        let outer = outer.clamp(LEAST_SOFT_EDGE, FRAC_PI_2.next_down());
        written["spot"] = json!({ "innerConeAngle": inner.min(outer - LEAST_SOFT_EDGE), "outerConeAngle": outer });
    }
    let index = append(member(member(&mut glb.json, "extensions"), PUNCTUAL), "lights", written);
    let aim = Quat::from_rotation_arc(Vec3::NEG_Z, light.direction);
    let mut node = NodeTransform::of(Affine3A::from_rotation_translation(aim, light.position))
        .node(&light.name);
    glb.extend(&mut node, PUNCTUAL, json!({ "light": index }));
    glb.child(parent, node);
}
