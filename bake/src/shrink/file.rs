//! Writing a smaller image under the name of the original.
//!
//! OpenBVE and our readers both tell a format by its first bytes, and TGA by its extension.

use std::collections::HashMap;
use std::io::Cursor;

use image::codecs::bmp::BmpEncoder;
use image::codecs::gif::GifDecoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::tga::TgaEncoder;
use image::{AnimationDecoder, ExtendedColorType, ImageEncoder, ImageFormat, ImageResult};
use railod_mesh::{Alpha, Texture};
use railod_models::TextureFile;

use super::reduce::rgb;

/// High enough that encoding a second time adds far less error than the halving.
const JPEG_QUALITY: u8 = 95;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// With the original's palette, since a key there means the entry nearest to it.
    PalettedBmp,
    Bmp,
    Jpeg,
    Tga,
    /// Also for every format that cannot be written, or would lose a key or alpha.
    Png,
}

impl Format {
    /// The format for a smaller version of a file. `None` for a GIF that moves.
    pub(super) fn of(file: &TextureFile, bytes: &[u8]) -> Option<Self> {
        let is_opaque = file.alpha == Alpha::Opaque;
        let is_tga = file.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tga"));
        Some(match image::guess_format(bytes).ok() {
            Some(ImageFormat::Gif) if moves(bytes) => return None,
            Some(ImageFormat::Bmp) if !file.palette.is_empty() => Self::PalettedBmp,
            Some(ImageFormat::Bmp) if is_opaque => Self::Bmp,
            Some(ImageFormat::Jpeg) if file.keys.is_empty() => Self::Jpeg,
            _ if is_tga => Self::Tga,
            _ => Self::Png,
        })
    }

    pub(super) fn encode(self, image: &Texture, original: &TextureFile) -> ImageResult<Vec<u8>> {
        let Texture { width, height, ref pixels, alpha, .. } = *image;
        let (samples, color) = match alpha {
            _ if self == Self::PalettedBmp => (indices(pixels, original), ExtendedColorType::L8),
            Alpha::Opaque => {
                (pixels.iter().copied().flat_map(rgb).collect(), ExtendedColorType::Rgb8)
            }
            _ => (pixels.as_flattened().to_vec(), ExtendedColorType::Rgba8),
        };
        let mut file = Vec::new();
        match self {
            Self::PalettedBmp => {
                let palette = Some(&*original.palette);
                BmpEncoder::new(&mut file)
                    .encode_with_palette(&samples, width, height, color, palette)
            }
            Self::Bmp => BmpEncoder::new(&mut file).write_image(&samples, width, height, color),
            Self::Jpeg => JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY)
                .write_image(&samples, width, height, color),
            Self::Tga => {
                TgaEncoder::new(&mut file).disable_rle().write_image(&samples, width, height, color)
            }
            Self::Png => PngEncoder::new(&mut file).write_image(&samples, width, height, color),
        }?;
        Ok(file)
    }
}

/// Whether a file is a GIF of several frames, which OpenBVE plays.
pub(crate) fn moves(bytes: &[u8]) -> bool {
    GifDecoder::new(Cursor::new(bytes)).is_ok_and(|gif| gif.into_frames().nth(1).is_some())
}

/// Each texel's nearest entry in the original's palette. Only a key's own colour takes the key's entry.
fn indices(pixels: &[[u8; 4]], original: &TextureFile) -> Vec<u8> {
    let nearest = |color: [u8; 3]| {
        let distance = |entry: [u8; 3]| -> u32 {
            (0..3).map(|channel| u32::from(entry[channel].abs_diff(color[channel])).pow(2)).sum()
        };
        let entries = (0..=u8::MAX).zip(original.palette.iter().copied());
        let allowed =
            entries.filter(|(_, entry)| *entry == color || !original.keys.contains(entry));
        allowed.min_by_key(|&(_, entry)| distance(entry)).map_or(0, |(index, _)| index)
    };
    let mut known = HashMap::new();
    let colors = pixels.iter().copied().map(rgb);
    colors.map(|color| *known.entry(color).or_insert_with(|| nearest(color))).collect()
}
