//! What the caller says about a car.

use glam::Vec3;

use crate::Scene;

/// A point on a lamp that will be drawn with the stand-in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// In the car's space.
    pub position: Vec3,
    /// The unit direction in which it shines.
    pub facing: Vec3,
}

/// A car to make a stand-in for. Its length lies along Z.
#[derive(Clone, Copy, Debug)]
pub struct Car<'a> {
    /// Everything that the stand-in replaces, bogies included. Additive faces are ignored.
    pub scene: &'a Scene<'a>,
    /// The left, bottom, rear corner of the body.
    pub min: Vec3,
    /// The right, top, front corner of the body, without any pantograph.
    pub max: Vec3,
    /// Points that must stay in sight.
    pub lamps: &'a [Lamp],
}
