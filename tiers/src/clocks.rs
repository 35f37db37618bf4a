//! A car's timers. They advance the same way for one car and for eight, to the last bit.

use wide::f32x8;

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
    dt.min(1.0)
}

/// `T` is `f32` for one car and `f32x8` for eight.
#[derive(Clone, Copy, Debug, PartialEq)]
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

    #[inline]
    pub(crate) fn advance(&mut self, dt: f32) {
        self.since_change = (self.since_change() + dt).min(DWELL);
        self.missed = if self.ticks() { 0.0 } else { self.missed } + dt;
        let step = if self.rate == Rate::EVERY_FRAME.0 { 1.0 } else { self.rate * tick_step(dt) };
        self.phase = self.phase - (self.phase as i32) as f32 + step;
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
        self.since_change.max(0.0)
    }

    #[inline]
    pub(crate) fn just_changed(&self) -> bool {
        self.since_change == JUST_CHANGED
    }

    pub(crate) fn mark_change(&mut self) {
        self.since_change = JUST_CHANGED;
    }
}

impl Clocks<f32x8> {
    #[inline]
    pub(crate) fn advance(&mut self, dt: f32) {
        let elapsed = f32x8::splat(dt);
        self.since_change =
            (self.since_change.fast_max(f32x8::ZERO) + elapsed).fast_min(f32x8::splat(DWELL));
        self.missed = (self.phase.simd_lt(f32x8::ONE) & self.missed) + elapsed;
        let every_frame = self.rate.simd_eq(f32x8::splat(Rate::EVERY_FRAME.0));
        let step = every_frame.select(f32x8::ONE, self.rate * f32x8::splat(tick_step(dt)));
        self.phase = self.phase - self.phase.fast_trunc_int().round_float() + step;
    }

    #[inline]
    pub(crate) fn lane(&self, lane: usize) -> Clocks<f32> {
        Clocks {
            since_change: self.since_change.as_array()[lane],
            rate: self.rate.as_array()[lane],
            phase: self.phase.as_array()[lane],
            missed: self.missed.as_array()[lane],
        }
    }

    pub(crate) fn set_lane(&mut self, lane: usize, clocks: Clocks<f32>) {
        self.since_change.as_mut_array()[lane] = clocks.since_change;
        self.rate.as_mut_array()[lane] = clocks.rate;
        self.phase.as_mut_array()[lane] = clocks.phase;
        self.missed.as_mut_array()[lane] = clocks.missed;
    }
}
