use crate::LightKind;

/// Which lights win when there are more than a [`Budget`] allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ranking {
    /// The nearest to the camera.
    #[default]
    Nearest,
    /// Those with the largest [contribution](crate::Light::contribution). With a handful of
    /// places, this keeps a headlight from losing to a few dim lamps beside the camera.
    Contribution,
}

/// How many lights of each kind are drawn at once, and which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The places in each pool.
    pub(crate) counts: [usize; 6],
    /// Whether every kind draws on the first pool.
    is_shared: bool,
    ranking: Ranking,
}

impl Budget {
    /// For the weakest graphics cards.
    pub const MIN: Self = Self::by_kind([256, 256, 128, 128, 128, 12]);

    /// For the strongest. No budget is larger.
    pub const MAX: Self = Self::by_kind([1024, 1024, 512, 512, 512, 64]);

    /// From [`MIN`](Self::MIN) at 0 to [`MAX`](Self::MAX) at 1, by the power of the graphics card.
    pub fn for_power(power: f32) -> Self {
        Self::by_kind(core::array::from_fn(|kind| {
            let (least, most) = (Self::MIN.counts[kind], Self::MAX.counts[kind]);
            least + ((most - least) as f32 * power.clamp(0.0, 1.0)) as usize
        }))
    }

    /// For a host with a few slots that take any kind of light. The most is 1,024.
    pub fn shared(slots: usize) -> Self {
        Self { is_shared: true, ..Self::by_kind([0; 6]) }.with(LightKind::Point, slots)
    }

    const fn by_kind(counts: [usize; 6]) -> Self {
        Self { counts, is_shared: false, ranking: Ranking::Nearest }
    }

    /// The same with another rule for who wins.
    #[must_use]
    pub const fn ranked_by(self, ranking: Ranking) -> Self {
        Self { ranking, ..self }
    }

    /// The rule for who wins.
    pub const fn ranking(&self) -> Ranking {
        self.ranking
    }

    #[inline]
    pub(crate) const fn pool_of(&self, kind: LightKind) -> usize {
        if self.is_shared { 0 } else { kind as usize }
    }

    /// The same with another count for one kind, up to that of [`MAX`](Self::MAX).
    #[must_use]
    pub fn with(mut self, kind: LightKind, count: usize) -> Self {
        let pool = self.pool_of(kind);
        self.counts[pool] = count.min(Self::MAX.counts[pool]);
        self
    }

    /// The count for one kind.
    #[inline]
    pub const fn of(&self, kind: LightKind) -> usize {
        self.counts[self.pool_of(kind)]
    }

    /// The count for all kinds together.
    pub const fn total(&self) -> usize {
        let [point, spot, line, area, circle, projected] = self.counts;
        point + spot + line + area + circle + projected
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::MIN
    }
}
