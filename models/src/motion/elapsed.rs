//! Time as formulas meet it: in frames.

use std::ops::{Add, Sub};

/// No game draws so slowly: a longer frame is a stall or a jump of the clock.
const LONGEST_FRAME: f64 = 0.1;
/// Such a frame counts as many of this length, which is what authors tune their formulas to.
const USUAL_FRAME: f64 = 1.0 / 60.0;
/// Over thirty years, and far from overflowing a count of frames.
const LONGEST: f64 = 1e9;

/// Some frames, and the seconds that they took. Formulas count both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Elapsed {
    /// How many times the formulas would have run.
    pub frames: u64,
    /// The sum of their `delta`s.
    pub seconds: f64,
}

impl Elapsed {
    /// One of a host's frames. A long one counts as many short ones, and a negative or non-finite
    /// `dt` as 0.
    pub fn frame(dt: f64) -> Self {
        let seconds = if dt.is_finite() { dt.clamp(0.0, LONGEST) } else { 0.0 };
        let frames =
            if seconds > LONGEST_FRAME { (seconds / USUAL_FRAME).round() as u64 } else { 1 };
        Self { frames, seconds }
    }
}

impl Add for Elapsed {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            frames: self.frames.saturating_add(other.frames),
            seconds: self.seconds + other.seconds,
        }
    }
}

impl Sub for Elapsed {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            frames: self.frames.saturating_sub(earlier.frames),
            seconds: (self.seconds - earlier.seconds).max(0.0),
        }
    }
}
