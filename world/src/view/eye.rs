//! Whose levels a list is drawn with.

use railod_mesh::Camera;
use railod_models::Elapsed;
use railod_tiers::{DrawDistance, Fleet, FleetBlock, Frame, SceneryView};

use crate::ids::ViewId;
use crate::state::Car;

/// Where each car's level comes from.
#[derive(Clone, Copy)]
pub(crate) enum Levels<'a> {
    Chosen(&'a Fleet<Vec<FleetBlock>>),
    /// This one, or a car's last if it has fewer.
    Forced(usize),
}

impl Levels<'_> {
    #[inline]
    pub(crate) fn frame(self, number: usize, car: &Car) -> Frame {
        match self {
            Self::Chosen(fleet) => fleet.frame(number),
            Self::Forced(level) => Frame::settled(level.min(car.kind.levels.len() - 1)),
        }
    }
}

/// The view that decides levels: the one being drawn, or the one that it borrows from.
#[derive(Clone, Copy)]
pub(crate) struct Eye<'a> {
    pub(crate) id: ViewId,
    pub(crate) slot: usize,
    pub(crate) camera: Camera,
    pub(crate) levels: Levels<'a>,
    pub(crate) range: DrawDistance,
    /// `None` with level of detail off.
    pub(crate) scenery: Option<SceneryView>,
    /// What it has not looked at since this update appears as at first sight.
    pub(crate) remembers_since: u64,
    /// Counts the world's updates.
    pub(crate) update: u64,
    pub(crate) now: Elapsed,
    /// The clock that formulas read.
    pub(crate) time: f64,
}
