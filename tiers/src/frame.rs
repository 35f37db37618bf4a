/// What to do with one car in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The car's level, as a place in its ladder.
    pub level: usize,
    /// The level that is fading out, if any.
    pub fading_from: Option<usize>,
    /// How far the fade has come, from 0 to 1. It is 1 when settled.
    pub fade: f32,
    /// The level that the car left in this very frame, if any.
    pub changed_from: Option<usize>,
    /// Whether this is the car's first frame. Run its formulas until they settle.
    pub first_sight: bool,
    /// Whether to run the car's animations in this frame.
    pub animate: bool,
    /// Seconds to advance them by: all the time since they last ran. Zero unless `animate`.
    /// Take it in steps of a frame: a formula that adds to its own result goes wrong on one long step.
    pub elapsed: f32,
}

impl Frame {
    /// The frame of a car that is not there. It covers no pixel.
    pub const ABSENT: Self = Self { fade: 0.0, animate: false, ..Self::settled(0) };

    /// A car that stays at a level, and animates in every frame.
    pub const fn settled(level: usize) -> Self {
        Self {
            level,
            fading_from: None,
            fade: 1.0,
            changed_from: None,
            first_sight: false,
            animate: true,
            elapsed: 0.0,
        }
    }

    /// The levels to draw: one, or two during a fade. Their dithers share out every pixel.
    #[inline]
    pub fn draws(&self) -> impl Iterator<Item = (usize, Dither)> + use<> {
        let leaving = self.fading_from.map(|level| (level, Dither { from: self.fade, to: 1.0 }));
        core::iter::once((self.level, Dither { from: 0.0, to: self.fade })).chain(leaving)
    }
}

/// The pixels that a level may cover: those whose threshold, from 0 to just under 1, is in range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dither {
    /// The lowest threshold that is drawn.
    pub from: f32,
    /// The lowest threshold above `from` that is not.
    pub to: f32,
}

impl Dither {
    /// Every pixel.
    pub const SOLID: Self = Self { from: 0.0, to: 1.0 };

    /// The same, on a share of its own pixels.
    #[inline]
    #[must_use]
    pub fn thinned(self, coverage: f32) -> Self {
        Self { from: self.from * coverage, to: self.to * coverage }
    }

    /// Whether a pixel with this threshold is drawn.
    pub fn covers(self, threshold: f32) -> bool {
        (self.from..self.to).contains(&threshold)
    }
}
