//! What a model does to an image's alpha: colour keys, masks and alpha tests.

use std::path::PathBuf;
use std::sync::Arc;

use super::key::{RUN, cut_out, cut_out_as_openbve, has_key, rgb};
use crate::{Alpha, Texture};

/// An image as its file has it.
#[derive(Clone)]
pub(crate) struct Image {
    pub(crate) texture: Arc<Texture>,
    /// Empty unless the file is a paletted BMP.
    pub(crate) palette: Arc<[[u8; 3]]>,
    /// Whether OpenBVE holds it with no alpha channel.
    pub(crate) lacks_alpha: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Transparency {
    pub(crate) key: Option<Key>,
    /// An image whose brightness gives alpha.
    pub(crate) mask: Option<PathBuf>,
    pub(crate) alpha: AlphaUse,
    /// As for a signal's glow, whose palest texels add the least light.
    pub(crate) inverts_lightness: bool,
}

/// The colour that is cut out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Exact([u8; 3]),
    /// In a paletted BMP, the entry nearest to this.
    Nearest([u8; 3]),
    TopLeft,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum AlphaUse {
    #[default]
    Blend,
    Ignore,
    /// Opaque from this value up, and invisible below it.
    Test(u8),
}

impl AlphaUse {
    /// The least alpha that is solid, if all others are clear.
    pub(crate) fn threshold(self) -> Option<u8> {
        match self {
            Self::Blend => None,
            Self::Ignore => Some(0),
            Self::Test(threshold) => Some(threshold),
        }
    }
}

impl Transparency {
    /// `None` where the image stays as it is.
    pub(crate) fn apply(
        &self,
        image: &Image,
        mask: Option<&Texture>,
        as_openbve: bool,
    ) -> Option<Texture> {
        let Texture { width, height, ref pixels, alpha, .. } = *image.texture;
        let key = self.key.map(|key| key.color(image));
        let key = key.filter(|&key| pixels.chunks(RUN).any(|run| has_key(run, key)));
        let threshold = self.alpha.threshold();
        let keeps_alpha = threshold.is_none() || alpha == Alpha::Opaque;
        if key.is_none() && mask.is_none() && keeps_alpha && !self.inverts_lightness {
            return None;
        }
        let mut changed = pixels.clone();
        if let Some(mask) = mask {
            apply_mask(&mut changed, width as usize, height as usize, mask);
        }
        if let Some(threshold) = threshold {
            changed.iter_mut().for_each(|[.., a]| *a = if *a >= threshold { 255 } else { 0 });
        }
        match key {
            Some(key) if as_openbve => cut_out_as_openbve(&mut changed, key, image.lacks_alpha),
            Some(key) => cut_out(&mut changed, pixels, width as usize, key),
            None => {}
        }
        if self.inverts_lightness {
            changed.iter_mut().for_each(invert_lightness);
        }
        Some(Texture::new(width, height, changed))
    }
}

impl Key {
    pub(crate) fn color(self, image: &Image) -> [u8; 3] {
        match self {
            Self::Exact(color) => color,
            Self::TopLeft => rgb(image.texture.pixels[0]),
            Self::Nearest(color) => {
                let distance = |entry: &[u8; 3]| -> u32 {
                    (0..3).map(|c| u32::from(entry[c].abs_diff(color[c])).pow(2)).sum()
                };
                image.palette.iter().copied().min_by_key(distance).unwrap_or(color)
            }
        }
    }
}

/// Hue and saturation are kept, and so is pure black.
fn invert_lightness([r, g, b, _]: &mut [u8; 4]) {
    let (least, most) = ((*r).min(*g).min(*b), (*r).max(*g).max(*b));
    if most > 0 {
        [r, g, b].into_iter().for_each(|channel| *channel = *channel - least + (255 - most));
    }
}

/// A mask of another size is stretched.
fn apply_mask(pixels: &mut [[u8; 4]], width: usize, height: usize, mask: &Texture) {
    let (mask_width, mask_height) = (mask.width as usize, mask.height as usize);
    for (y, row) in pixels.chunks_exact_mut(width).enumerate() {
        let mask_row = &mask.pixels[y * mask_height / height * mask_width..];
        for (x, pixel) in row.iter_mut().enumerate() {
            let [r, g, b] = rgb(mask_row[x * mask_width / width]).map(u32::from);
            pixel[3] = ((r + g + b) / 3) as u8;
        }
    }
}

/// Whether a file is a PNG of grey or colour with no alpha and no palette, by its header.
pub(crate) fn lacks_alpha(file: &[u8]) -> bool {
    file.starts_with(b"\x89PNG") && matches!(file.get(25), Some(0 | 2))
}
