//! Images and their mip maps.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use glam::{Vec2, Vec4};

use crate::srgb::{decode, encode};

#[derive(Clone, PartialEq)]
struct Level<'a> {
    size: [usize; 2],
    pixels: Cow<'a, [[u8; 4]]>,
}

/// An sRGB image with straight alpha. It may borrow its pixels.
#[derive(Clone, PartialEq)]
pub struct Texture<'a> {
    /// Never empty.
    levels: Vec<Level<'a>>,
}

/// Undoes multiplication by alpha.
#[inline]
fn straight(color: Vec4) -> Vec4 {
    (color / color.w.max(1e-6)).with_w(color.w)
}

impl<'a> Texture<'a> {
    /// Takes rows from the top. `None` unless they fill one or more whole rows.
    pub fn new(width: usize, pixels: impl Into<Cow<'a, [[u8; 4]]>>) -> Option<Self> {
        let pixels = pixels.into();
        let height = pixels.len().checked_div(width)?;
        (height > 0 && width * height == pixels.len())
            .then(|| Self { levels: vec![Level { size: [width, height], pixels }] })
    }

    /// Takes linear colours with straight alpha, as [`new`](Self::new) takes bytes.
    pub fn from_linear(width: usize, colors: impl IntoIterator<Item = Vec4>) -> Option<Self> {
        Self::new(width, colors.into_iter().map(encode).collect::<Vec<_>>())
    }

    /// Adds mip maps, averaged in linear light. Without them, distant detail aliases.
    pub fn with_mips(mut self) -> Self {
        while let Some(next) =
            self.levels.last().filter(|last| last.size != [1, 1]).map(Level::halved)
        {
            self.levels.push(next);
        }
        self
    }

    /// Width and height.
    pub fn size(&self) -> [usize; 2] {
        self.levels[0].size
    }

    /// The full-size rows, from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.levels[0].pixels
    }

    /// The filtered linear colour and straight alpha at `uv`, for a pixel that spans `footprint` texels.
    #[inline]
    pub fn sample(&self, uv: Vec2, footprint: f32, repeat: [bool; 2]) -> Vec4 {
        let nearest = ((footprint * core::f32::consts::SQRT_2) as u32).max(1).ilog2() as usize;
        straight(self.levels[nearest.min(self.levels.len() - 1)].bilinear(uv, repeat))
    }
}

impl Level<'_> {
    fn halved(&self) -> Self {
        let [width, height] = self.size;
        let size = self.size.map(|side| (side / 2).max(1));
        // Two texels, or three where an odd size leaves one over.
        let sources = |at: usize, from: usize, to: usize| at * from / to..(at + 1) * from / to;
        let columns: Vec<_> = (0..size[0]).map(|x| sources(x, width, size[0])).collect();
        let mut pixels = Vec::with_capacity(size[0] * size[1]);
        for rows in (0..size[1]).map(|y| sources(y, height, size[1])) {
            for columns in &columns {
                let mut sum = Vec4::ZERO;
                for row in rows.clone() {
                    self.pixels[row * width..][columns.clone()]
                        .iter()
                        .for_each(|&texel| sum += decode(texel));
                }
                pixels.push(encode(straight(sum / (rows.len() * columns.len()) as f32)));
            }
        }
        Self { size, pixels: pixels.into() }
    }

    #[inline]
    fn bilinear(&self, uv: Vec2, repeat: [bool; 2]) -> Vec4 {
        let taps = |axis: usize| {
            let last = self.size[axis] - 1;
            let at = if repeat[axis] {
                uv[axis] - libm::floorf(uv[axis])
            } else {
                uv[axis].clamp(0.0, 1.0)
            };
            // Counted from the texel before the first, so that truncation rounds down.
            let at = at * self.size[axis] as f32 + 0.5;
            let next = (at as usize).min(last + 1);
            let (before, after) = if repeat[axis] { (last, 0) } else { (0, last) };
            let weight = if at.is_finite() { at - next as f32 } else { 0.0 };
            (next.checked_sub(1).unwrap_or(before), if next > last { after } else { next }, weight)
        };
        let ((left, right, across), (top, bottom, down)) = (taps(0), taps(1));
        let row = |y: usize| {
            let row = &self.pixels[y * self.size[0]..];
            decode(row[left]).lerp(decode(row[right]), across)
        };
        row(top).lerp(row(bottom), down)
    }
}

impl fmt::Debug for Texture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size();
        write!(f, "Texture({width} x {height})")
    }
}
