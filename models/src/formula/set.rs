//! Sets of variables: those that a formula reads, or that a host has changed.

use std::ops::{BitOr, BitOrAssign};

use super::variable::{Kind, Variable};

const _: () = assert!(Variable::COUNT <= u128::BITS as usize);

/// Some of the variables that formulas can read. All the indices of one count as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VariableSet(u128);

impl VariableSet {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Every variable.
    pub const ALL: Self = Self(u128::MAX);
    /// Those that depend on where the camera is.
    pub const CAMERA: Self = {
        use Variable::*;
        Self::of(&[CameraDistance, CameraX, CameraY, CameraZ, BillboardX, BillboardY])
    };
    pub(crate) const CLOCK: Self =
        Self::of(&[Variable::Time, Variable::Hour, Variable::Minute, Variable::Second]);
    pub(crate) const MEMORY: Self = Self::of(&[Variable::Value, Variable::CurrentState]);

    pub(super) const fn of(variables: &[Variable]) -> Self {
        match variables {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    /// Those that read differently once a host has set `variable`.
    pub(super) fn following(variable: Variable) -> Self {
        use Variable::*;
        match variable {
            Doors | LeftDoors | RightDoors => Self::of(&[
                Doors,
                LeftDoors,
                RightDoors,
                LeftDoorsTarget,
                RightDoorsTarget,
                PilotLamp,
            ]),
            Speed => Self::of(&[Speed, Speedometer]),
            Time => Self::CLOCK,
            _ => Self::of(&[variable]),
        }
    }

    /// Whether the two have any in common.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether a host can set any of them.
    pub fn has_settable(self) -> bool {
        Variable::all().any(|it| it.kind() != Kind::Context && self.meets(Self::of(&[it])))
    }
}

impl BitOr for VariableSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for VariableSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl FromIterator<Self> for VariableSet {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
