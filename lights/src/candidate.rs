//! What selection takes, keeps and gives for each light.

use glam::Vec3;

use crate::{Light, LightKind};

/// One light's memory between frames. The default is a light that has not been seen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LightState {
    pub(crate) status: Status,
    /// Out of `u16::MAX`.
    pub(crate) fade: u16,
}

impl LightState {
    /// As a number, for a host that keeps it in its own memory. The default is 0.
    #[inline]
    pub fn to_bits(self) -> u32 {
        (self.status as u32) << 16 | u32::from(self.fade)
    }

    /// From [`to_bits`](Self::to_bits). Any number gives a sound state.
    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        use Status::*;
        let status = [Absent, Waiting, Leaving, Holding][(bits >> 16) as usize % 4];
        Self { status, fade: bits as u16 }
    }

    /// Whether the light was among those last chosen.
    pub fn is_chosen(&self) -> bool {
        self.status.has_place()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Status {
    /// Off or out of view. It will appear at once.
    #[default]
    Absent,
    /// Beyond the limit. It will fade in.
    Waiting,
    /// Fading out, and holding its place until it has.
    Leaving,
    Holding,
}

impl Status {
    #[inline]
    pub(crate) fn has_place(self) -> bool {
        matches!(self, Self::Leaving | Self::Holding)
    }
}

/// The little that ranking needs to know of a light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// Relative to the camera.
    pub position: Vec3,
    /// [`Light::reach`].
    pub reach: f32,
    /// Which budget it counts against.
    pub kind: LightKind,
    /// A light that is off gives up its place at once.
    pub on: bool,
}

impl Candidate {
    /// For a light that is already relative to the camera.
    #[inline]
    pub fn new(light: &Light, on: bool) -> Self {
        Self { position: light.position, reach: light.reach(), kind: light.shape.kind(), on }
    }
}

/// A light to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chosen {
    /// Its place among the lights given.
    pub index: usize,
    /// What to multiply its brightness by, from 0 to 1.
    pub fade: f32,
}
