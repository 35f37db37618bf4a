//! The sets of parts that levels switch on and off.

use crate::shape::bits;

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
    pub(crate) const ALL: [Self; 4] = [Self::Fine, Self::Medium, Self::Body, Self::Lamp];
}

/// A set of layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layers(u8);

impl Layers {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Every layer.
    pub const ALL: Self = Self::from(Layer::Fine);

    pub(crate) const COMBINATIONS: usize = 1 << Layer::ALL.len();

    /// `layer` and those that outlast it.
    pub const fn from(layer: Layer) -> Self {
        Self((0b1111 << layer as u8) & 0b1111)
    }

    /// Whether `layer` is in the set.
    pub fn contains(self, layer: Layer) -> bool {
        self.0 & (1 << layer as u8) != 0
    }

    /// Whether no layer is in the set.
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Layer> {
        bits(self.0.into()).map(|bit| Layer::ALL[bit])
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn with_index(index: usize) -> Self {
        Self(index as u8)
    }
}
