//! Positions and rotations in the world.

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

/// A point on the centre line of a track, at the height of the rails.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrackPoint {
    /// In metres.
    pub position: DVec3,
    /// How far the track leans to the right of a train that heads along it, in radians.
    pub cant: f32,
}

/// Where a host's own physics has one car. Each placement heads the way that the train does, with its
/// origin at the height of the rails; a car that is reversed is turned from that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CarPose {
    /// At the middle of its length.
    pub body: Placement,
    /// The leading bogie and the trailing one. Without them they follow the body, at its axles.
    pub bogies: Option<[Placement; 2]>,
    /// The coupler behind it. Without it, it follows the body.
    pub coupler: Option<Placement>,
}

/// Where a train stands on a route.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinePlace {
    /// The track position of its nose.
    pub at: f64,
    /// Metres to the right of rail 0. A train on another track leaves the signals alone.
    pub offset: f32,
    /// Whether it heads toward the start of the route.
    pub is_backward: bool,
}

impl LinePlace {
    /// On rail 0, heading along the route.
    pub fn new(at: f64) -> Self {
        Self { at, ..Self::default() }
    }

    pub(crate) fn direction(&self) -> f64 {
        if self.is_backward { -1.0 } else { 1.0 }
    }
}

impl From<DVec3> for TrackPoint {
    fn from(position: DVec3) -> Self {
        Self { position, cant: 0.0 }
    }
}

impl From<[f64; 3]> for TrackPoint {
    fn from(position: [f64; 3]) -> Self {
        DVec3::from(position).into()
    }
}

impl Placement {
    /// Upright, turned by `yaw` radians. Yaw 0 heads toward +Z and a quarter turn toward +X.
    pub fn new(origin: impl Into<DVec3>, yaw: f32) -> Self {
        Self { origin: origin.into(), rotation: Quat::from_rotation_y(yaw) }
    }

    /// With +Z along `forward`, leaning `cant` radians to the right.
    pub fn heading(origin: impl Into<DVec3>, forward: impl Into<DVec3>, cant: f32) -> Self {
        let forward = forward.into().normalize_or(DVec3::Z).as_vec3();
        let (yaw, pitch) = (forward.x.atan2(forward.z), -forward.y.clamp(-1.0, 1.0).asin());
        Self {
            origin: origin.into(),
            rotation: Quat::from_euler(glam::EulerRot::YXZ, yaw, pitch, -cant),
        }
    }

    /// With any rotation, as a quaternion's x, y, z and w.
    pub fn rotated(origin: impl Into<DVec3>, quaternion: [f32; 4]) -> Self {
        let rotation = Quat::from_vec4(glam::Vec4::from(quaternion).normalize_or(glam::Vec4::W));
        Self { origin: origin.into(), rotation }
    }

    pub(crate) fn turned_if(self, turned: bool) -> Self {
        let rotation =
            if turned { self.rotation * Quat::from_rotation_y(PI) } else { self.rotation };
        Self { rotation, ..self }
    }

    /// Moved along its own axes.
    pub(crate) fn moved(self, offset: Vec3) -> Self {
        Self { origin: self.to_world(offset), ..self }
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
