//! What each level draws of a car, and what two levels share during a fade.

use crate::frame::{Dither, Frame};
use crate::ladder::Ladder;
use crate::level::{LevelKind, Rung};

/// Parts of a model that disappear together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    /// Left out from tier 1: the interior and the smallest parts.
    Fine,
    /// Left out from tier 2.
    Medium,
    /// Stays until something replaces the car.
    Body,
    /// Outside lamps, which stay with the stand-in.
    Lamp,
}

impl Layer {
    /// Every layer, from the first to go.
    pub const ALL: [Self; 4] = [Self::Fine, Self::Medium, Self::Body, Self::Lamp];

    /// From the first tier that leaves a part out, as `railod-classify` gives it.
    pub fn hidden_from(tier: Option<u8>) -> Self {
        match tier {
            Some(0 | 1) => Self::Fine,
            Some(2) => Self::Medium,
            Some(_) => Self::Body,
            None => Self::Lamp,
        }
    }
}

bitflags::bitflags! {
    /// A set of layers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Layers: u8 {
        /// [`Layer::Fine`].
        const FINE = 1 << Layer::Fine as u8;
        /// [`Layer::Medium`].
        const MEDIUM = 1 << Layer::Medium as u8;
        /// [`Layer::Body`].
        const BODY = 1 << Layer::Body as u8;
        /// [`Layer::Lamp`].
        const LAMP = 1 << Layer::Lamp as u8;
    }
}

impl Layers {
    /// Whether `layer` is in the set.
    #[inline]
    pub fn has(self, layer: Layer) -> bool {
        self.bits() & (1 << layer as u8) != 0
    }
}

/// One of the models that make a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// Its own model, with its parts sorted into layers.
    Exterior,
    /// Its own model, where that was not sorted. Nothing of it stays beside a replacement.
    Unsorted,
    /// A bogie object.
    Bogie,
    /// A coupler object.
    Coupler,
    /// The box behind the windows.
    DarkBox,
    /// The generated box.
    StandIn,
    /// The model of the [`CustomLevel`](crate::CustomLevel) at this place among those given.
    Model(usize),
}

/// Where one of a car's lights is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightPlace {
    /// It goes with the interior.
    Saloon,
    /// It goes with the outside lamps.
    Outside,
}

/// Some layers of a piece, and the pixels that they may cover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Portion {
    /// Never empty.
    pub layers: Layers,
    /// Solid, except for what only one level of a fade draws.
    pub dither: Dither,
    /// The level that it is drawn for. What two levels share counts as the new one's.
    pub level: usize,
}

impl Rung {
    /// The layers of a piece that this level draws.
    #[inline]
    pub fn layers(&self, piece: Piece) -> Layers {
        let whole_or = |is_drawn: bool, rest: Layers| if is_drawn { Layers::all() } else { rest };
        let lamps = if self.lights { Layers::LAMP } else { Layers::empty() };
        let is_tier = matches!(self.kind, LevelKind::Tier1 | LevelKind::Tier2);
        match (piece, self.kind) {
            (Piece::Exterior, LevelKind::Tier1) => Layers::MEDIUM | Layers::BODY | Layers::LAMP,
            (Piece::Exterior, LevelKind::Tier2) => Layers::BODY | Layers::LAMP,
            (Piece::Exterior, kind) => whole_or(kind == LevelKind::Full, lamps),
            (Piece::Unsorted, kind) => {
                whole_or(kind == LevelKind::Full || is_tier, Layers::empty())
            }
            (Piece::Bogie, _) => whole_or(self.bogies, lamps),
            (Piece::Coupler, kind) => {
                whole_or(matches!(kind, LevelKind::Full | LevelKind::Tier1), lamps)
            }
            (Piece::DarkBox, _) => whole_or(is_tier, Layers::empty()),
            (Piece::StandIn, kind) => whole_or(kind == LevelKind::StandIn, Layers::empty()),
            (Piece::Model(source), kind) => {
                whole_or(kind == LevelKind::Model && self.source == Some(source), Layers::empty())
            }
        }
    }
}

impl Frame {
    /// How to draw a piece. What both levels of a fade have is drawn once, solid, which saves work
    /// and blends no glass twice. The rest share out the pixels.
    #[inline]
    pub fn portions(&self, ladder: &Ladder, piece: Piece) -> impl Iterator<Item = Portion> + use<> {
        let of = |level: usize| ladder.rungs().get(level).map(|rung| rung.layers(piece));
        self.portions_of(|level| of(level).unwrap_or_default())
    }

    /// The same, where `layers` says what each level draws of the piece.
    #[inline]
    pub fn portions_of<F: Fn(usize) -> Layers>(&self, layers: F) -> Portions {
        let (level, fade) = (self.level, self.fade);
        let (going, new) = (self.fading_from.unwrap_or(level), layers(level));
        let old = if going == level { new } else { layers(going) };
        // A frame that is neither settled nor fading is the absent one.
        let shared = if self.fading_from.is_some() { 1.0 } else { fade };
        Portions(
            [
                Portion { layers: new & old, dither: Dither { from: 0.0, to: shared }, level },
                Portion { layers: new - old, dither: Dither { from: 0.0, to: fade }, level },
                Portion { layers: old - new, dither: Dither { from: fade, to: 1.0 }, level: going },
            ]
            .into_iter(),
        )
    }

    /// The pixels that one layer of a piece may cover. `None` if it is not drawn.
    #[inline]
    pub fn dither(&self, ladder: &Ladder, piece: Piece, layer: Layer) -> Option<Dither> {
        self.portions(ladder, piece).find(|portion| portion.layers.has(layer)).map(|it| it.dither)
    }

    /// What to multiply one of the car's lights by, from 0 to 1.
    pub fn light_share(&self, ladder: &Ladder, place: LightPlace) -> f32 {
        let shines = |rung: &Rung| match place {
            LightPlace::Saloon => rung.kind == LevelKind::Full,
            LightPlace::Outside => rung.lights,
        };
        let shining =
            self.draws().filter(|&(level, _)| ladder.rungs().get(level).is_some_and(shines));
        shining.map(|(_, dither)| dither.to - dither.from).sum()
    }
}

/// At most three [`Portion`]s.
#[derive(Clone, Debug)]
pub struct Portions(core::array::IntoIter<Portion, 3>);

impl Iterator for Portions {
    type Item = Portion;

    #[inline]
    fn next(&mut self) -> Option<Portion> {
        self.0.find(|portion| !portion.layers.is_empty() && portion.dither.from < portion.dither.to)
    }
}
