//! C's enums, which may hold any number.

use std::marker::PhantomData;

use super::{Failure, Outcome, name_of};

/// An enum of the header's that stands for one of railod's.
pub trait Mirror {
    type Rust: Copy + PartialEq + 'static;
    /// What each variant stands for, in their order.
    const VALUES: &'static [Self::Rust];
}

/// A number that should be one of `T`'s variants.
#[repr(transparent)]
pub struct Enum<T>(u32, PhantomData<T>);

impl<T> Clone for Enum<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Enum<T> {}

impl<T: Mirror> Enum<T> {
    pub(crate) fn new(value: T::Rust) -> Self {
        let place = T::VALUES.iter().position(|&known| known == value);
        Self(place.expect("a mirror lists every value") as u32, PhantomData)
    }

    pub(crate) fn get(self) -> Outcome<T::Rust> {
        let unknown = || Failure::invalid(format!("{} is not a {}", self.0, name_of::<T>()));
        T::VALUES.get(self.0 as usize).copied().ok_or_else(unknown)
    }
}
