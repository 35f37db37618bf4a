//! Decoded images.

#[cfg(feature = "shape")]
mod ace;
#[cfg(any(feature = "images", feature = "shape"))]
mod blocks;
#[cfg(feature = "images")]
mod dds;
mod decode;
mod palette;
mod size;
mod transparency;

use std::fmt;

pub(crate) use self::decode::decode;
pub(crate) use self::palette::bmp_palette;
pub(crate) use self::transparency::{AlphaUse, Image, Key, Transparency};

/// An image. A loader keeps identical ones in one `Arc`.
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Rows from the top: sRGB with straight alpha, and any colour key applied.
    pub pixels: Vec<[u8; 4]>,
    /// What the alpha channel holds.
    pub alpha: Alpha,
}

/// What a texture's alpha channel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Alpha {
    /// Only 255.
    Opaque,
    /// Only 0 and 255.
    CutOut,
    /// Values in between.
    Partial,
}

impl Texture {
    /// Takes rows of pixels from the top, and works out [`Alpha`].
    ///
    /// # Panics
    /// Unless there are `width * height` pixels.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Self {
        assert_eq!(pixels.len() as u64, u64::from(width) * u64::from(height));
        let (clear, partial) = pixels.iter().fold((false, false), |(clear, partial), &[.., a]| {
            (clear | (a == 0), partial | (a != 0 && a != 255))
        });
        let alpha = match (clear, partial) {
            (_, true) => Alpha::Partial,
            (true, false) => Alpha::CutOut,
            (false, false) => Alpha::Opaque,
        };
        Self { width, height, pixels, alpha }
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Texture({} x {}, {:?})", self.width, self.height, self.alpha)
    }
}
