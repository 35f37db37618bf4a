//! The choices that `$Rnd` and `$Include` make.

use std::hash::{DefaultHasher, Hash, Hasher};

use hashbrown::HashMap;

use crate::route::Chance;

pub(crate) enum Dice {
    First,
    Seeded(fastrand::Rng),
    /// Each place takes its options in turn. By place: how many it has taken, and how many it has.
    InTurn(HashMap<u64, (f64, f64)>),
}

impl Dice {
    pub(crate) fn new(chance: Chance) -> Self {
        match chance {
            Chance::First => Self::First,
            Chance::Seed(seed) => Self::Seeded(fastrand::Rng::with_seed(seed)),
        }
    }

    /// From 0 up to 1, for a choice among some options.
    pub(super) fn roll(&mut self, place: impl Hash, options: f64) -> f64 {
        match self {
            Self::First => 0.0,
            Self::Seeded(rng) => rng.f64(),
            Self::InTurn(places) => {
                let mut hasher = DefaultHasher::new();
                place.hash(&mut hasher);
                let (taken, _) = places.entry(hasher.finish()).or_insert((0.0, options));
                *taken += 1.0;
                ((*taken - 0.5) / options.max(1.0)).fract()
            }
        }
    }

    pub(super) fn heeds_weights(&self) -> bool {
        !matches!(self, Self::InTurn(_))
    }

    pub(crate) fn has_options_left(&self) -> bool {
        matches!(self, Self::InTurn(places) if places.values().any(|(taken, all)| taken < all))
    }
}
