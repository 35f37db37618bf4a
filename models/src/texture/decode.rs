//! Image files to pixels.

use std::path::Path;

#[cfg(feature = "images")]
use image::{ColorType, DynamicImage, ImageDecoder, ImageReader, Limits};

use super::size::check_size;
use crate::Texture;
use crate::limits;

const LARGE_TEXELS: u64 = 2048 * 2048;

/// The error is the cause, in words.
pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<Texture, String> {
    match bytes {
        #[cfg(feature = "shape")]
        [b'S', b'I', b'M', b'I', b'S', b'A', ..] => super::ace::decode(bytes),
        #[cfg(feature = "images")]
        [b'D', b'D', b'S', b' ', ..] => super::dds::decode(bytes),
        _ => common(path, bytes),
    }
}

/// Whether a file is so large when decoded that two should not be held at once.
pub(crate) fn is_large(path: &Path, bytes: &[u8]) -> bool {
    // The densest of the formats with no such header holds two texels in a byte.
    common_texels(path, bytes).unwrap_or(2 * bytes.len() as u64) > LARGE_TEXELS
}

#[cfg(feature = "images")]
fn damaged(error: image::ImageError) -> String {
    format!("the image cannot be decoded: {error}")
}

#[cfg(feature = "images")]
fn decoder<'a>(path: &Path, bytes: &'a [u8]) -> Result<impl ImageDecoder + use<'a>, String> {
    use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, Tiff};

    let signed = [Bmp, Png, Gif, Jpeg, Tiff];
    let guessed = image::guess_format(bytes).ok().filter(|format| signed.contains(format));
    // TGA has no signature.
    let tga = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tga"));
    let format = guessed.or(tga.then_some(Tga));
    let format = format.ok_or("not a BMP, PNG, GIF, JPEG, TIFF, TGA, DDS or ACE image")?;
    let mut reader = ImageReader::with_format(std::io::Cursor::new(bytes), format);
    reader.limits(Limits::default());
    reader.into_decoder().map_err(damaged)
}

#[cfg(feature = "images")]
fn common_texels(path: &Path, bytes: &[u8]) -> Option<u64> {
    let (width, height) = decoder(path, bytes).ok()?.dimensions();
    Some(u64::from(width) * u64::from(height))
}

#[cfg(feature = "images")]
fn common(path: &Path, bytes: &[u8]) -> Result<Texture, String> {
    let decoder = decoder(path, bytes)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    if decoder.total_bytes() > 4 * limits::IMAGE_PIXELS {
        return Err(format!("over the limit of {} bytes in an image", 4 * limits::IMAGE_PIXELS));
    }
    let (kind, length) = (decoder.color_type(), decoder.total_bytes() as usize);
    if !matches!(kind, ColorType::Rgb8 | ColorType::Rgba8) {
        let rgba = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
        return Ok(Texture::new(width, height, rgba.as_chunks().0.to_vec()));
    }
    let mut pixels = vec![[0; 4]; width as usize * height as usize];
    decoder.read_image(&mut pixels.as_flattened_mut()[..length]).map_err(damaged)?;
    if kind == ColorType::Rgb8 {
        add_alpha(&mut pixels, width as usize);
    }
    Ok(Texture::new(width, height, pixels))
}

/// Spreads out the three-byte pixels that lie at the start, from the last row, with no second image.
#[cfg(feature = "images")]
fn add_alpha(pixels: &mut [[u8; 4]], width: usize) {
    // With a byte to spare, so that each pixel is read as one word.
    let mut row = vec![0; 3 * width + 1];
    for start in (0..pixels.len()).step_by(width).rev() {
        row[..3 * width].copy_from_slice(&pixels.as_flattened()[3 * start..][..3 * width]);
        let (fours, rest) = pixels[start..][..width].as_chunks_mut::<4>();
        let opaque = |bytes: &[u8]| {
            let word = bytes.first_chunk().copied().map_or(0, u32::from_le_bytes);
            (word | 0xff00_0000).to_le_bytes()
        };
        for (four, bytes) in fours.iter_mut().zip(row.windows(13).step_by(12)) {
            *four = [opaque(bytes), opaque(&bytes[3..]), opaque(&bytes[6..]), opaque(&bytes[9..])];
        }
        for (pixel, at) in rest.iter_mut().zip((12 * fours.len()..).step_by(3)) {
            *pixel = opaque(&row[at..]);
        }
    }
}

#[cfg(not(feature = "images"))]
fn common_texels(_: &Path, _: &[u8]) -> Option<u64> {
    None
}

#[cfg(not(feature = "images"))]
fn common(_: &Path, _: &[u8]) -> Result<Texture, String> {
    Err("this build has no `images` feature".into())
}
