//! The state machine itself, which one car and the fleet share.

use core::ops::Range;

use crate::clocks::{Clocks, Rate};
use crate::{DWELL, Frame, Ladder, View};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    /// It has no level yet.
    #[default]
    Unplaced,
    /// It has a level, but has not had a frame.
    Placed,
    FirstFrame,
    Seen,
}

/// The part of a car's state that changes only on a decision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Status {
    level: u8,
    previous: u8,
    /// The length of the last change's fade, in hundredths of a second. Zero if it had none.
    fade_length: u8,
    stage: Stage,
}

impl Status {
    /// A car first seen from `view`.
    pub(crate) fn placed(ladder: &Ladder, view: View) -> Self {
        let level = if view.occupied { 0 } else { ladder.target(0, view.distance_squared) as u8 };
        Self { level, previous: level, fade_length: 0, stage: Stage::Placed }
    }

    /// Chooses the level and animation rate, once the clocks have advanced.
    ///
    /// Returns the squared distances within which, unless the car is occupied, deciding again
    /// would change nothing.
    pub(crate) fn decide(
        &mut self,
        clocks: &mut Clocks<f32>,
        ladder: &Ladder,
        view: View,
    ) -> Range<f32> {
        if self.stage == Stage::Unplaced || self.level() >= ladder.rungs().len() {
            *self = Self::placed(ladder, view);
        }
        self.stage = if self.stage == Stage::Placed { Stage::FirstFrame } else { Stage::Seen };

        let full_squared = ladder.full_detail() * ladder.full_detail();
        if view.occupied || view.distance_squared < full_squared {
            self.change_to(0, 0.0, clocks);
            self.fade_length = 0;
        } else if clocks.since_change() >= DWELL {
            let target = ladder.target(self.level(), view.distance_squared);
            self.change_to(target, ladder.fade_time(), clocks);
        }

        let (rate, rate_inner, rate_outer) = ladder.rate(self.level(), view.distance_squared);
        // A level that comes into view must not show a stale pose until its next tick.
        let returning = rate > Rate(clocks.rate) || (clocks.just_changed() && rate > Rate::STOPPED);
        clocks.rate = rate.0;
        if returning || self.stage == Stage::FirstFrame {
            clocks.tick_now();
        }

        if self.stage == Stage::FirstFrame {
            return f32::INFINITY..0.0;
        }
        let (inner, outer) = ladder.band(self.level());
        let cuts_fade = if self.fade(clocks) < 1.0 { full_squared } else { 0.0 };
        inner.max(rate_inner).max(cuts_fade)..outer.min(rate_outer)
    }

    #[inline]
    pub(crate) fn frame(&self, clocks: &Clocks<f32>) -> Frame {
        let (fade, previous) = (self.fade(clocks), usize::from(self.previous));
        Frame {
            level: self.level(),
            fading_from: (fade < 1.0).then_some(previous),
            fade,
            changed_from: clocks.just_changed().then_some(previous),
            first_sight: self.stage == Stage::FirstFrame,
            animate: clocks.ticks(),
            elapsed: if clocks.ticks() { clocks.missed } else { 0.0 },
        }
    }

    #[inline]
    fn level(&self) -> usize {
        usize::from(self.level)
    }

    #[inline]
    fn fade(&self, clocks: &Clocks<f32>) -> f32 {
        let (done, length) = (clocks.since_change() * 100.0, f32::from(self.fade_length));
        if done < length { done / length } else { 1.0 }
    }

    fn change_to(&mut self, level: usize, fade_time: f32, clocks: &mut Clocks<f32>) {
        if level != self.level() {
            self.previous = self.level;
            self.level = level as u8;
            self.fade_length = (fade_time * 100.0 + 0.5) as u8;
            clocks.mark_change();
        }
    }
}
