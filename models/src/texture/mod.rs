//! Decoded images.

#[cfg(feature = "shape")]
mod ace;
#[cfg(any(feature = "images", feature = "shape"))]
mod blocks;
#[cfg(feature = "images")]
mod dds;
mod decode;
mod key;
mod palette;
mod size;
mod transparency;

pub(crate) use self::decode::{decode, is_large};
pub(crate) use self::key::cleared_of;
pub(crate) use self::palette::bmp_palette;
pub(crate) use self::transparency::{AlphaUse, Image, Key, Transparency, lacks_alpha};
