//! The damped rotation of `.animated` parts.

use super::Damping;

/// A spring on its way from one angle to another. It looks at its target only once in
/// 1 / frequency seconds, as OpenBVE's does.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spring {
    from: f64,
    to: f64,
    clock: f64,
    slope: f64,
    pub(super) shown: f64,
}

impl Spring {
    pub(super) fn at_rest(angle: f64) -> Self {
        Self { from: angle, to: angle, shown: angle, ..Self::default() }
    }

    pub(super) fn update(&mut self, damping: Damping, target: f64, dt: f64) {
        let period = damping.frequency.recip();
        if self.clock > period {
            let (_, slope) = self.remaining(damping);
            let span = target - self.shown;
            self.slope = if span == 0.0 { slope } else { slope * (self.to - self.from) / span };
            (self.from, self.to) = (self.shown, target);
            self.clock %= period;
        }
        self.shown = self.to + (self.from - self.to) * self.remaining(damping).0;
        self.clock += dt.min(1.0);
        if !self.shown.is_finite() {
            *self = Self::at_rest(target);
        }
    }

    /// The share of the way that is left, and its rate of change.
    fn remaining(&self, Damping { frequency: w, ratio: z }: Damping) -> (f64, f64) {
        let t = self.clock;
        let wd = w * (1.0 - z * z).abs().sqrt();
        let k = self.slope + z * w;
        let decay = (-z * w * t).exp();
        // Decaying cos(wd t) and sin(wd t) / wd, their limits, or their hyperbolic forms.
        let (cos, sin, curvature) = if z < 1.0 {
            (decay * (wd * t).cos(), decay * (wd * t).sin() / wd, -wd * wd)
        } else if z == 1.0 {
            (decay, decay * t, 0.0)
        } else {
            let (slow, fast) = (((wd - z * w) * t).exp(), ((-wd - z * w) * t).exp());
            ((slow + fast) / 2.0, (slow - fast) / (2.0 * wd), wd * wd)
        };
        let share = cos + k * sin;
        (share, curvature * sin + k * cos - z * w * share)
    }
}
