//! The lights that a model's own file holds.

use glam::{Quat, Vec3};
use railod_lights::{Cone, Light, Shape, lumens_from_candela};
use railod_models::ModelLight;

/// A light with no range reaches to where it gives this many lux, about as much as the full moon.
const FAINTEST_LUX: f32 = 0.25;
/// In metres. Even a locomotive's headlight shows nothing beyond.
const FARTHEST_REACH: f32 = 1000.0;

/// The light of the same flux. `None` if there can be none, as for a beam with no width.
pub(super) fn light_of(source: &ModelLight) -> Option<Light> {
    let (shape, cone) = match source.cone {
        Some([inner, outer]) => (Shape::Spot, Cone { inner, outer }),
        None => (Shape::Point, Cone::ALL_ROUND),
    };
    let reach = (source.candela / FAINTEST_LUX).sqrt().min(FARTHEST_REACH);
    let flux = lumens_from_candela(source.candela, cone.solid_angle());
    let light = Light {
        orientation: Quat::from_rotation_arc(Vec3::Y, source.direction),
        color: source.color,
        cone,
        ..Light::new(shape, source.position, source.range.unwrap_or(reach), flux)
    };
    light.validate().ok().map(|()| light)
}
