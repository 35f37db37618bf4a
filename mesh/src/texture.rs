//! Images, and looking up their texels.
//!
//! Texels are filtered on their stored sRGB values, as in OpenBVE, for which the content is made.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::panic::RefUnwindSafe;

use glam::{UVec2, Vec2, Vec4};
use once_cell::race::OnceBox;

use crate::holes::Holes;
use crate::mips::Mip;

/// An image. What is worked out from its pixels is kept, so do not change them after drawing it.
pub struct Texture {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Rows from the top: sRGB with straight alpha, and any colour key applied.
    pub pixels: Vec<[u8; 4]>,
    /// What the alpha channel holds.
    pub alpha: Alpha,
    /// From level 1. A renderer with its own copy never asks for them.
    mips: OnceBox<Vec<Mip<'static>>>,
    holes: OnceBox<Holes>,
    whole: Option<Arc<Whole>>,
}

/// The image that a [reduced](Texture::reduced) texture stands for.
struct Whole {
    size: UVec2,
    /// From it to the pixels that are held.
    halvings: u32,
    /// `None` if it is opaque.
    holes: Option<Box<Holes>>,
    make: Box<dyn Fn() -> Option<Texture> + Send + Sync + RefUnwindSafe>,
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

#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn alpha_of(pixels: &[[u8; 4]]) -> Alpha {
    // Whole words and no branch, so that it takes several pixels at a time. A closure would not be inlined here.
    let (mut all, mut between) = (255, 0);
    for &pixel in pixels {
        let alpha = u32::from_le_bytes(pixel) >> 24;
        (all, between) = (all & alpha, between | ((alpha + 1) & 254));
    }
    match (all, between) {
        (255, _) => Alpha::Opaque,
        (_, 0) => Alpha::CutOut,
        _ => Alpha::Partial,
    }
}

impl Texture {
    /// Takes rows of pixels from the top, and works out [`Alpha`].
    ///
    /// # Panics
    /// Unless there are `width * height` pixels.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Self {
        assert_eq!(pixels.len() as u64, u64::from(width) * u64::from(height));
        let alpha = alpha_of(&pixels);
        Self {
            width,
            height,
            pixels,
            alpha,
            mips: OnceBox::new(),
            holes: OnceBox::new(),
            whole: None,
        }
    }

    /// Like [`new`](Self::new), for pixels that may be wrong. `None` unless they fill the image exactly.
    pub fn try_new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Option<Self> {
        let is_whole = pixels.len() as u64 == u64::from(width) * u64::from(height);
        is_whole.then(|| Self::new(width, height, pixels))
    }

    /// Like [`new`](Self::new), from stored values that run from 0 to 1.
    pub fn from_stored(width: u32, height: u32, texels: impl IntoIterator<Item = Vec4>) -> Self {
        let bytes = |texel: Vec4| (texel * 255.0 + 0.5).to_array().map(|bytes| bytes as u8);
        Self::new(width, height, texels.into_iter().map(bytes).collect())
    }

    /// Holds only its first mip map that is at most `side` texels across and down. It blends as
    /// before, and [`level`](Self::level) calls `make` for the image whenever a larger one is needed.
    #[must_use]
    pub fn reduced(
        self: Arc<Self>,
        side: u32,
        make: impl Fn() -> Option<Self> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Arc<Self> {
        let size = self.whole_size();
        let halvings = (0..u32::BITS).take_while(|it| size.max_element() >> it > side.max(1));
        let halvings = halvings.count() as u32;
        if halvings == 0 || self.pixels.is_empty() || self.whole.is_some() {
            return self;
        }
        let Mip { width, height, pixels } = self.level(halvings);
        let holes = (self.alpha != Alpha::Opaque).then(|| Box::new(Holes::of(&self.top())));
        let whole = Some(Arc::new(Whole { size, halvings, holes, make: Box::new(make) }));
        Arc::new(Self { alpha: self.alpha, whole, ..Self::new(width, height, pixels.into_owned()) })
    }

    /// The size of the whole image, which a [reduced](Self::reduced) texture does not hold.
    pub fn whole_size(&self) -> UVec2 {
        self.whole.as_ref().map_or(UVec2::new(self.width, self.height), |whole| whole.size)
    }

    /// Whether that [`level`](Self::level) is larger than what a [reduced](Self::reduced) texture holds.
    pub fn decodes_again_for(&self, halvings: u32) -> bool {
        self.whole.as_ref().is_some_and(|whole| halvings < whole.halvings)
    }

    /// The whole image, halved some times. If a [reduced](Self::reduced) texture cannot make its
    /// image again, as when the file has gone, it stretches what it holds.
    pub fn level(&self, halvings: u32) -> Mip<'_> {
        let Some(whole) = self.whole.as_ref().filter(|_| self.decodes_again_for(halvings)) else {
            let done = self.whole.as_ref().map_or(0, |whole| whole.halvings);
            return self.top().halved_times(halvings - done);
        };
        match (whole.make)().filter(|made| UVec2::new(made.width, made.height) == whole.size) {
            Some(Self { width, height, pixels, .. }) => {
                Mip { width, height, pixels: pixels.into() }.halved_times(halvings)
            }
            None => self.top().stretched((whole.size >> halvings).max(UVec2::ONE)),
        }
    }

    /// Width and height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// The image itself, as the first of a chain of [halvings](Mip::halved).
    #[inline]
    pub fn top(&self) -> Mip<'_> {
        Mip { width: self.width, height: self.height, pixels: self.pixels.as_slice().into() }
    }

    /// The bytes that the whole image takes with its mip maps, after it has been halved some times.
    pub fn bytes(&self, halvings: u32) -> u64 {
        let [width, height] = self.whole_size().to_array().map(u64::from);
        (halvings..=width.max(height).max(1).ilog2())
            .map(|level| 4 * (width >> level).max(1) * (height >> level).max(1))
            .sum()
    }

    /// The texel at `uv`: stored values and straight alpha, from 0 to 1.
    #[inline(always)]
    pub fn texel(&self, uv: Vec2, repeat: [bool; 2]) -> Vec4 {
        self.top().nearest(uv, repeat)
    }

    /// The same, filtered for a pixel that spans `footprint` texels. The first use above one texel
    /// makes the mip maps.
    #[inline]
    pub fn sample(&self, uv: Vec2, footprint: f32, repeat: [bool; 2]) -> Vec4 {
        self.level_for(footprint).square(uv, repeat).filtered()
    }

    #[inline]
    pub(crate) fn level_for(&self, footprint: f32) -> Mip<'_> {
        let nearest = ((footprint * core::f32::consts::SQRT_2) as u32).max(1).ilog2() as usize;
        let smaller = nearest.checked_sub(1).and_then(|index| {
            let mips = self.mips();
            mips.get(index).or(mips.last())
        });
        smaller.map_or(self.top(), |mip| Mip { pixels: (&*mip.pixels).into(), ..*mip })
    }

    /// Every smaller level, down to one texel. They are made once, and kept.
    pub fn mips(&self) -> &[Mip<'static>] {
        self.mips.get_or_init(|| {
            Box::new(core::iter::successors(self.top().halved(), Mip::halved).collect())
        })
    }

    /// Whether any texel under a triangle may be less than solid. It errs toward yes.
    pub fn has_holes_under(&self, uvs: [Vec2; 3]) -> bool {
        self.holes().is_some_and(|holes| holes.any_under(uvs))
    }

    /// Where the first 32 texels of the whole image are that are less than solid, in rows from the top.
    pub fn first_holes(&self) -> &[UVec2] {
        self.holes().map_or(&[], |holes| &holes.first)
    }

    fn holes(&self) -> Option<&Holes> {
        match &self.whole {
            Some(whole) => whole.holes.as_deref(),
            None if self.alpha == Alpha::Opaque => None,
            None => Some(self.holes.get_or_init(|| Box::new(Holes::of(&self.top())))),
        }
    }
}

impl Clone for Texture {
    fn clone(&self) -> Self {
        let (mips, holes) = (OnceBox::new(), OnceBox::new());
        Self { pixels: self.pixels.clone(), mips, holes, whole: self.whole.clone(), ..*self }
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        // Different images may halve to the same pixels.
        let [own, others] = [self, other].map(|it| it.whole.as_ref().map(Arc::as_ptr));
        core::ptr::eq(self, other)
            || (own, self.width, &self.pixels) == (others, other.width, &other.pixels)
    }
}

impl Eq for Texture {}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({} x {}, {:?})", self.width, self.height, self.alpha)
    }
}
