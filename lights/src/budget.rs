use crate::LightKind;

/// How many lights of each kind are drawn at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget([usize; 6]);

impl Budget {
    /// For the weakest graphics cards.
    pub const MIN: Self = Self([256, 256, 128, 128, 128, 12]);

    /// For the strongest. No budget is larger.
    pub const MAX: Self = Self([1024, 1024, 512, 512, 512, 64]);

    /// From [`MIN`](Self::MIN) at 0 to [`MAX`](Self::MAX) at 1, by the power of the graphics card.
    pub fn for_power(power: f32) -> Self {
        Self(core::array::from_fn(|kind| {
            let (least, most) = (Self::MIN.0[kind], Self::MAX.0[kind]);
            least + ((most - least) as f32 * power.clamp(0.0, 1.0)) as usize
        }))
    }

    /// The same with another count for one kind, up to that of [`MAX`](Self::MAX).
    #[must_use]
    pub fn with(mut self, kind: LightKind, count: usize) -> Self {
        self.0[kind as usize] = count.min(Self::MAX.of(kind));
        self
    }

    /// The count for one kind.
    #[inline]
    pub const fn of(&self, kind: LightKind) -> usize {
        self.0[kind as usize]
    }

    /// The count for all kinds together.
    pub const fn total(&self) -> usize {
        let [point, spot, line, area, circle, projected] = self.0;
        point + spot + line + area + circle + projected
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::MIN
    }
}
