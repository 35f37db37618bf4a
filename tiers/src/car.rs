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
    /// The squared distances `[inner, outer)` within which it needs no decision.
    band: [f32; 2],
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
        Self { status: Status::placed(ladder, view), clocks: Clocks::new(seed), band: [0.0; 2] }
    }

    /// Moves on by `dt` real seconds.
    #[inline]
    pub fn update(&mut self, ladder: &Ladder, view: View, dt: f32) -> Frame {
        self.clocks.advance(time_step(dt));
        if view.occupied || !view.is_within(self.band) {
            self.decide(ladder, view);
        }
        self.frame()
    }

    #[cold]
    fn decide(&mut self, ladder: &Ladder, view: View) {
        let band = self.status.decide(&mut self.clocks, ladder, view);
        self.band = [band.start, band.end];
    }

    /// What the last update returned.
    #[inline]
    pub fn frame(&self) -> Frame {
        self.status.frame(&self.clocks)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Preset;

    proptest! {
        #[test]
        fn resting_within_a_band_gives_what_deciding_in_every_frame_would(
            preset in prop::sample::select(&Preset::ALL[..]),
            start in 0.0_f32..900.0,
            steps in prop::collection::vec((-1.0_f32..1.0, 0.0_f32..0.3, prop::bool::weighted(0.02)), 300),
        ) {
            let (ladder, mut distance) = (Ladder::built_in(preset), start);
            let mut cars = [CarLod::new(&ladder, View::at(start)); 2];
            for (step, dt, is_occupied) in steps {
                distance = (distance + 200.0 * step.powi(5)).abs();
                cars[1].band = [0.0; 2];
                let view = View::at(distance).occupied(is_occupied);
                let [resting, deciding] = cars.each_mut().map(|car| car.update(&ladder, view, dt));
                prop_assert_eq!(resting, deciding);
            }
        }
    }
}
