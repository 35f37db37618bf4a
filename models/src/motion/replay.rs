//! Taking the frames that a part's formulas missed.
//!
//! A formula that reads `value` counts frames or sums `delta`, so one long step gives another result
//! than many short ones. Each missed frame is therefore run as it would have been. Where that would
//! be thousands, stretches in which nothing changes but steadily are leapt over.

use super::animation::SLOTS;
use super::{Animation, Motion};
use crate::{Inputs, Part};

/// The most evaluations for one absence. It is half a minute of frames, should none be leapt.
const MOST_EVALUATIONS: u32 = 2048;
/// Formulas that read the clock cannot be foreseen, so this many of their last steps are all run.
const LAST_STEPS: u64 = 1024;
/// Nor are they leapt by more seconds than this while evaluations last, lest a short cue be missed.
const LONGEST_BLIND_LEAP: f64 = 0.5;
/// Each leap that lands well is followed by one this many times as long.
const LEAP_GROWTH: u64 = 4;
/// Two steps are alike within this share of the step, and this share of the value, which is rounding.
const ALIKE: (f64, f64) = (1e-7, 1e-13);
/// A slow easing has no two steps alike. After this many evaluations, steps within this share will
/// do, which puts it under a hundredth of its way wrong.
const ROUGHLY_ALIKE: (u32, f64) = (512, 0.03);

/// The results that the formulas will read again. The others are 0.
type Memory = [f64; SLOTS];

/// The frames that are still to run.
pub(super) struct Replay<'a> {
    pub(super) part: &'a Part,
    pub(super) animation: &'a Animation,
    /// As they are in the frame after the last of these.
    pub(super) inputs: &'a Inputs<'a>,
    pub(super) frames: u64,
    pub(super) dt: f64,
}

/// How the memory has been changing.
#[derive(Default)]
struct Trend {
    /// Its change in the last step.
    rate: Memory,
    /// How many steps to try to leap.
    leap: u64,
    /// The share of a step by which another may differ, and still be alike.
    slack: f64,
    /// By how much the one moving value last fell short of its rate, as when an angle wraps round.
    wrap: Option<f64>,
}

impl Replay<'_> {
    pub(super) fn run(mut self, motion: &mut Motion) {
        let stride = self.frames_until(0.0);
        let mut trend = Trend::default();
        // Brent's way to find a cycle: compare with a snapshot taken at each power of two.
        let mut snapshot = None;
        for count in 1..=MOST_EVALUATIONS {
            let before = (motion.memory(), motion.pose.state);
            if !self.step(motion) {
                return;
            }
            let now = (motion.memory(), motion.pose.state);
            if !motion.is_driven {
                let repeats = snapshot.filter(|&(then, _)| then == now);
                let period = repeats.map(|(_, frames): (_, u64)| frames - self.frames);
                if let Some(period) = period.or((now == before).then_some(stride)) {
                    self.frames %= period;
                    snapshot = None;
                    continue;
                } else if count.is_power_of_two() {
                    snapshot = Some((now, self.frames));
                }
            }
            let rate = std::array::from_fn(|slot| now.0[slot] - before.0[slot]);
            let spare = (self.frames / stride).saturating_sub(if motion.is_driven {
                LAST_STEPS
            } else {
                1
            });
            trend.slack = if count > ROUGHLY_ALIKE.0 { ROUGHLY_ALIKE.1 } else { ALIKE.0 };
            if trend.holds_for(&rate, &now.0) {
                let longest = self.longest_leap(motion, spare, stride, MOST_EVALUATIONS - count);
                (trend.rate, trend.leap) = (rate, trend.leap.min(longest).max(2));
                if trend.leap <= spare {
                    self.leap(motion, &mut trend, stride);
                }
            } else if trend.leap > 0 {
                if let Some(steps) = wrap_round(motion, &mut trend, &rate, spare) {
                    (self.frames, snapshot) = (self.frames - steps * stride, None);
                }
                // The rate that held until now is likely to come back.
                trend.leap = 0;
            } else {
                trend.rate = rate;
            }
        }
        self.frames = self.frames.min(LAST_STEPS.saturating_mul(stride));
        while self.step(motion) {}
    }

    /// In steps. Half of the evaluations that are `left` are kept for finding where the rate changes.
    fn longest_leap(&self, motion: &Motion, spare: u64, stride: u64, left: u32) -> u64 {
        let brief = (LONGEST_BLIND_LEAP / (stride as f64 * self.dt)) as u64;
        let needed = spare / u64::from(left / 2).max(1);
        if motion.is_driven { brief.max(needed).min(spare) } else { spare }
    }

    /// How many frames pass before formulas run that have waited this long.
    fn frames_until(&self, waited: f64) -> u64 {
        let left = self.animation.refresh - waited;
        if left > 0.0 { ((left / self.dt).ceil() as u64).max(1) } else { 1 }
    }

    /// Runs the formulas once more, unless the frames end first.
    fn step(&mut self, motion: &mut Motion) -> bool {
        let wait = self.frames_until(motion.waited);
        let is_due = wait <= self.frames;
        let passed = wait.min(self.frames);
        self.frames -= passed;
        motion.waited += passed as f64 * self.dt;
        if is_due {
            let time = self.inputs.time - (self.frames + 1) as f64 * self.dt;
            let delta = std::mem::take(&mut motion.waited);
            motion.evaluate(self.part, self.animation, &Inputs { time, ..*self.inputs }, delta);
        }
        is_due
    }

    /// Takes the trend's leap if the formulas still follow it there, and sets the next length to try.
    fn leap(&mut self, motion: &mut Motion, trend: &mut Trend, stride: u64) {
        let steps = trend.leap;
        let (mut trial, mut rest) =
            (motion.clone(), Replay { frames: self.frames - steps * stride, ..*self });
        (0..SLOTS).for_each(|slot| trial.values[slot] += trend.rate[slot] * steps as f64);
        trial.evaluations += steps;
        let landed = trial.memory();
        rest.step(&mut trial);
        let next = trial.memory();
        let rate = std::array::from_fn(|slot| next[slot] - landed[slot]);
        if trend.holds_for(&rate, &next) {
            (*motion, self.frames) = (trial, rest.frames);
            (trend.rate, trend.leap) = (rate, steps.saturating_mul(LEAP_GROWTH));
        } else {
            trend.leap = (steps / LEAP_GROWTH).max(1);
        }
    }
}

impl Trend {
    /// Whether a step that ended at `values` is like the last.
    fn holds_for(&self, rate: &Memory, values: &Memory) -> bool {
        (0..SLOTS).all(|slot| {
            let allowed = self.slack * rate[slot].abs() + ALIKE.1 * values[slot].abs();
            (rate[slot] - self.rate[slot]).abs() <= allowed
        })
    }
}

/// Skips all the `spare` steps of a lone value that has twice fallen back by the same amount.
fn wrap_round(motion: &mut Motion, trend: &mut Trend, rate: &Memory, spare: u64) -> Option<u64> {
    let mut moving = (0..SLOTS).filter(|&slot| trend.rate[slot] != 0.0 || rate[slot] != 0.0);
    let slot = moving.next().filter(|_| moving.next().is_none() && !motion.is_driven)?;
    let (steady, turn) = (trend.rate[slot], trend.rate[slot] - rate[slot]);
    let last = trend.wrap.replace(turn)?;
    let is_sawtooth = turn / steady > 1.0 && (turn - last).abs() <= ALIKE.0 * turn.abs();
    is_sawtooth.then(|| {
        motion.values[slot] += (steady * spare as f64) % turn;
        motion.evaluations += spare;
        spare
    })
}
