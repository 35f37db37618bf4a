//! Finished pictures.

use alloc::vec::Vec;

use glam::UVec2;

/// An opaque picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    /// Width and height.
    pub size: UVec2,
    /// sRGB, in rows from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The pixel at a column and row. Panics outside the picture.
    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        assert!(x < self.size.x, "column {x} of {}", self.size.x);
        self.pixels[y as usize * self.size.x as usize + x as usize]
    }
}
