//! A position and a rotation in the world.

use std::f32::consts::PI;

use glam::{DVec3, Quat, Vec3};

/// Where a model stands in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// The model's origin, in metres.
    pub origin: DVec3,
    /// Takes the model's axes to the world's.
    pub rotation: Quat,
}

impl Placement {
    /// Upright, turned by `yaw` radians. Yaw 0 heads toward +Z and a quarter turn toward +X.
    pub fn new(origin: DVec3, yaw: f32) -> Self {
        Self { origin, rotation: Quat::from_rotation_y(yaw) }
    }

    /// Upright, with +Z along `forward`.
    pub(crate) fn heading(origin: DVec3, forward: DVec3) -> Self {
        let forward = forward.normalize_or(DVec3::Z).as_vec3();
        let pitch = Quat::from_rotation_x(-forward.y.clamp(-1.0, 1.0).asin());
        Self { origin, rotation: Quat::from_rotation_y(forward.x.atan2(forward.z)) * pitch }
    }

    pub(crate) fn turned_if(self, turned: bool) -> Self {
        let rotation =
            if turned { self.rotation * Quat::from_rotation_y(PI) } else { self.rotation };
        Self { rotation, ..self }
    }

    /// A point of the model, in the world.
    pub fn to_world(&self, point: Vec3) -> DVec3 {
        self.origin + (self.rotation * point).as_dvec3()
    }

    /// A point of the world, in the model's space.
    pub fn to_local(&self, point: DVec3) -> Vec3 {
        self.rotation.inverse() * (point - self.origin).as_vec3()
    }
}
