//! The formulas of one part.

use glam::{DVec3, Vec2};

use crate::{Formula, VariableSet};

/// What an `[Object]` section says about movement. [`Motion`](crate::Motion) runs it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    /// Picks the state.
    pub state: Option<Formula>,
    /// Metres along a direction, which is not normalised.
    pub translate: [Option<Channel<DVec3>>; 3],
    /// Radians about a unit axis. The first is applied first.
    pub rotate: [Option<Channel<DVec3>>; 3],
    /// A spring for each rotation.
    pub damping: [Option<Damping>; 3],
    /// Factors along the mesh's axes.
    pub scale: [Option<Formula>; 3],
    /// Fractions of the texture along a direction.
    pub texture_shift: [Option<Channel<Vec2>>; 2],
    /// The least time between evaluations, in seconds.
    pub refresh: f64,
}

/// A formula and the direction in which it acts.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel<D> {
    /// How far.
    pub formula: Formula,
    /// Which way.
    pub direction: D,
}

/// A spring that pulls the shown angle toward a formula's result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damping {
    /// Natural frequency in radians a second, above 0.
    pub frequency: f64,
    /// Above 0. Below 1 it overshoots.
    pub ratio: f64,
}

impl Animation {
    /// All its formulas.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.slots().into_iter().flatten()
    }

    /// Every variable that its formulas read.
    pub fn reads(&self) -> VariableSet {
        self.formulas().map(Formula::reads).collect()
    }

    /// Whether its pose depends on what has gone before. Such a part must
    /// [catch up](crate::Motion::catch_up) before any variable that it reads is changed.
    pub fn has_memory(&self) -> bool {
        self.formulas().any(Formula::has_memory)
    }

    /// Whether the part holds one pose for ever, once it has settled.
    pub fn is_constant(&self) -> bool {
        self.formulas().all(Formula::is_constant)
    }

    /// Whether the mesh can move, as opposed to only switching state or shifting its texture.
    pub fn moves(&self) -> bool {
        let slots = self.slots();
        slots[TRANSLATE..TEXTURE_SHIFT].iter().flatten().any(|formula| !formula.is_constant())
    }

    /// The formulas in the order in which they run.
    pub(super) fn slots(&self) -> [Option<&Formula>; SLOTS] {
        fn formula<D>(channel: &Option<Channel<D>>) -> Option<&Formula> {
            channel.as_ref().map(|channel| &channel.formula)
        }
        std::array::from_fn(|slot| match slot {
            STATE => self.state.as_ref(),
            TRANSLATE..ROTATE => formula(&self.translate[slot - TRANSLATE]),
            ROTATE..SCALE => formula(&self.rotate[slot - ROTATE]),
            SCALE..TEXTURE_SHIFT => self.scale[slot - SCALE].as_ref(),
            _ => formula(&self.texture_shift[slot - TEXTURE_SHIFT]),
        })
    }
}

// Where each kind of formula starts among the slots.
pub(super) const STATE: usize = 0;
pub(super) const TRANSLATE: usize = 1;
pub(super) const ROTATE: usize = 4;
pub(super) const SCALE: usize = 7;
pub(super) const TEXTURE_SHIFT: usize = 10;
pub(super) const SLOTS: usize = 12;
