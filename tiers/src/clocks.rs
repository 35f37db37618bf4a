//! A car's timers.

use crate::DWELL;

/// Animation ticks a second.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Rate(pub(crate) f32);

impl Rate {
    pub(crate) const EVERY_FRAME: Self = Self(f32::MAX);
    pub(crate) const TIER1: Self = Self(15.0);
    pub(crate) const TIER2: Self = Self(2.0);
    pub(crate) const STOPPED: Self = Self(0.0);
}

/// Marks the frame of a change, which zero could not: time steps may be zero too.
const JUST_CHANGED: f32 = -1.0;

/// A usable time step: not negative, not NaN, and small enough that sums stay finite.
#[inline]
pub(crate) fn time_step(dt: f32) -> f32 {
    const LONGEST: f32 = 1e9;
    if dt > 0.0 { dt.min(LONGEST) } else { 0.0 }
}

/// Every rate ticks a whole number of times a second, so a longer step would only lose the stagger.
#[inline]
fn tick_step(dt: f32) -> f32 {
    if dt < 1.0 { dt } else { 1.0 }
}

/// The part of a small number that is not whole. Unlike a cast or `floor`, this is as quick on
/// eight at once for any processor.
#[inline(always)]
fn fraction(phase: f32) -> f32 {
    /// From here on, a float has no bits for a fraction.
    const WHOLE: f32 = (1 << 23) as f32;
    let from_nearest = phase - ((phase + WHOLE) - WHOLE);
    from_nearest + if from_nearest < 0.0 { 1.0 } else { 0.0 }
}

/// `T` is `f32` for one car, and an array for several.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clocks<T> {
    /// Seconds since the level changed, up to `DWELL`; or `JUST_CHANGED`.
    pub(crate) since_change: T,
    /// The [`Rate`].
    pub(crate) rate: T,
    /// Progress towards the next tick. It is left at 1 or more for the frame that ticks.
    pub(crate) phase: T,
    /// Seconds that the animations are behind, until the frame after they run.
    pub(crate) missed: T,
}

impl Clocks<f32> {
    pub(crate) fn new(seed: u32) -> Self {
        // Multiples of the golden ratio spread any run of seeds evenly.
        let phase = (seed.wrapping_mul(0x9e37_79b9) >> 16) as f32 / 65536.0;
        Self { since_change: DWELL, rate: Rate::STOPPED.0, phase, missed: 0.0 }
    }

    /// It only chooses between values, so that the compiler can run it on several cars at once.
    #[inline(always)]
    pub(crate) fn advance(&mut self, dt: f32) {
        let since_change = self.since_change() + dt;
        self.since_change = if since_change < DWELL { since_change } else { DWELL };
        self.missed = if self.ticks() { 0.0 } else { self.missed } + dt;
        let step = if self.rate == Rate::EVERY_FRAME.0 { 1.0 } else { self.rate * tick_step(dt) };
        self.phase = fraction(self.phase) + step;
    }

    #[inline]
    pub(crate) fn ticks(&self) -> bool {
        self.phase >= 1.0
    }

    pub(crate) fn tick_now(&mut self) {
        if !self.ticks() {
            self.phase += 1.0;
        }
    }

    #[inline]
    pub(crate) fn since_change(&self) -> f32 {
        if self.since_change > 0.0 { self.since_change } else { 0.0 }
    }

    #[inline]
    pub(crate) fn just_changed(&self) -> bool {
        self.since_change == JUST_CHANGED
    }

    pub(crate) fn mark_change(&mut self) {
        self.since_change = JUST_CHANGED;
    }
}

impl<const CARS: usize> Clocks<[f32; CARS]> {
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Clocks<f32> {
        Clocks {
            since_change: self.since_change[lane],
            rate: self.rate[lane],
            phase: self.phase[lane],
            missed: self.missed[lane],
        }
    }

    #[inline(always)]
    pub(crate) fn set_lane(&mut self, lane: usize, clocks: Clocks<f32>) {
        self.since_change[lane] = clocks.since_change;
        self.rate[lane] = clocks.rate;
        self.phase[lane] = clocks.phase;
        self.missed[lane] = clocks.missed;
    }
}
