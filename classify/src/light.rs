//! What can be said of lights and lit meshes without sorting a car.

use glam::Vec3;

use crate::Bounds;

/// The lamp test: at least half of a mesh's faces are lit.
pub fn is_mostly_lit(lit_faces: usize, faces: usize) -> bool {
    lit_faces > 0 && lit_faces >= faces.div_ceil(2)
}

/// Whether a light, shining along the unit `direction`, is inside a car's body and goes with its interior.
///
/// One that shines out of an end does not: a headlight may sit well behind the tip of a sloping nose.
pub fn is_saloon_light(body: Bounds, position: Vec3, direction: Vec3) -> bool {
    const WALLS: Vec3 = Vec3::new(0.25, 0.05, 0.3);
    const NOSE: f32 = 3.0;
    let offset = position - body.centre();
    let room = body.size() / 2.0 - offset.abs();
    let shines_out_of_an_end = room.z < NOSE && direction.z * offset.z.signum() > 0.7;
    room.cmpge(WALLS).all() && !shines_out_of_an_end
}
