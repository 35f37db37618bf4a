//! A host's axes, units and winding.

use glam::{Mat3, Vec3};

/// One of a host's six directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is its name")]
pub enum Axis {
    X,
    Y,
    Z,
    NegX,
    NegY,
    NegZ,
}

/// Which hand has x, y and z along its thumb, first finger and second finger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handedness {
    /// As in Direct3D, Unity and OpenBVE.
    Left,
    /// As in OpenGL, glTF, Bevy and Blender.
    Right,
}

/// The way that a triangle's corners run for someone who looks at its front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winding {
    /// As in Direct3D, Unity, Godot and OpenBVE.
    Clockwise,
    /// As in OpenGL, glTF, Bevy and Blender.
    CounterClockwise,
}

/// How a host's numbers describe a car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convention {
    /// Its columns are the car's right, up and forward, on the host's axes.
    to_host: Mat3,
    pub(super) winding: Winding,
    metres: f32,
}

impl Axis {
    fn vector(self) -> Vec3 {
        [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z][self as usize]
    }
}

impl Convention {
    /// railod's own, and OpenBVE's: left-handed, +Y up, +Z forward, clockwise.
    pub const RAILOD: Self =
        Self { to_host: Mat3::IDENTITY, winding: Winding::Clockwise, metres: 1.0 };

    /// glTF's: right-handed, +Y up, +Z forward, counter-clockwise.
    pub const GLTF: Self = Self {
        to_host: Mat3::from_cols(Vec3::NEG_X, Vec3::Y, Vec3::Z),
        winding: Winding::CounterClockwise,
        metres: 1.0,
    };

    /// In metres. `forward` is the way that a car heads. `None` if that is along `up`.
    pub fn new(handedness: Handedness, up: Axis, forward: Axis, winding: Winding) -> Option<Self> {
        let (up, forward) = (up.vector(), forward.vector());
        let right =
            if handedness == Handedness::Left { up.cross(forward) } else { forward.cross(up) };
        let to_host = Mat3::from_cols(right, up, forward);
        (right != Vec3::ZERO).then_some(Self { to_host, winding, metres: 1.0 })
    }

    /// The same, where one of the host's units is this many metres.
    #[must_use]
    pub fn with_unit(self, metres: f32) -> Self {
        Self { metres, ..self }
    }

    /// A host's point or offset, in railod's terms.
    pub fn import_point(&self, point: impl Into<Vec3>) -> Vec3 {
        self.import_direction(point) * self.metres
    }

    /// A host's direction, on railod's axes.
    pub fn import_direction(&self, direction: impl Into<Vec3>) -> Vec3 {
        self.to_host.transpose() * direction.into()
    }

    /// One of railod's points or offsets, in the host's terms.
    pub fn export_point(&self, point: Vec3) -> [f32; 3] {
        self.export_direction(point / self.metres)
    }

    /// One of railod's directions, on the host's axes.
    pub fn export_direction(&self, direction: Vec3) -> [f32; 3] {
        (self.to_host * direction).into()
    }
}
