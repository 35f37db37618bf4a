use crate::clocks::{Clocks, time_step};
use crate::status::Status;
use crate::{Frame, Ladder, View};

/// One car's level of detail over time.
///
/// Give it the same ladder in every call. For another ladder, make a new one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CarLod {
    status: Status,
    clocks: Clocks<f32>,
}

impl CarLod {
    /// A car that appears at its right level, with no fade.
    pub fn new(ladder: &Ladder, view: View) -> Self {
        Self::staggered(ladder, view, 0)
    }

    /// Like [`new`](Self::new), but cars with different seeds animate in different frames.
    ///
    /// A car's number makes a good seed.
    pub fn staggered(ladder: &Ladder, view: View, seed: u32) -> Self {
        Self { status: Status::placed(ladder, view), clocks: Clocks::new(seed) }
    }

    /// Moves on by `dt` real seconds.
    pub fn update(&mut self, ladder: &Ladder, view: View, dt: f32) -> Frame {
        self.clocks.advance(time_step(dt));
        self.status.decide(&mut self.clocks, ladder, view);
        self.frame()
    }

    /// What the last update returned.
    pub fn frame(&self) -> Frame {
        self.status.frame(&self.clocks)
    }
}
