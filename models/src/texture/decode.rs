//! Image files to pixels.

use std::path::Path;

use super::size::check_size;
use crate::Texture;
use crate::limits;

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

#[cfg(feature = "images")]
fn common(path: &Path, bytes: &[u8]) -> Result<Texture, String> {
    use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, Tiff};
    use image::{DynamicImage, ImageDecoder, ImageReader, Limits};

    // TGA has no signature.
    let tga = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tga"));
    let signed = [Bmp, Png, Gif, Jpeg, Tiff];
    let guessed = image::guess_format(bytes).ok().filter(|format| signed.contains(format));
    let format = guessed.or(tga.then_some(Tga));
    let format = format.ok_or("not a BMP, PNG, GIF, JPEG, TIFF, TGA, DDS or ACE image")?;

    let damaged = |error| format!("the image cannot be decoded: {error}");
    let mut reader = ImageReader::with_format(std::io::Cursor::new(bytes), format);
    reader.limits(Limits::default());
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    if decoder.total_bytes() > 4 * limits::IMAGE_PIXELS {
        return Err(format!("over the limit of {} bytes in an image", 4 * limits::IMAGE_PIXELS));
    }
    let pixels = match DynamicImage::from_decoder(decoder).map_err(damaged)? {
        DynamicImage::ImageRgb8(rgb) => {
            rgb.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect()
        }
        other => other.into_rgba8().as_chunks().0.to_vec(),
    };
    Ok(Texture::new(width, height, pixels))
}

#[cfg(not(feature = "images"))]
fn common(_: &Path, _: &[u8]) -> Result<Texture, String> {
    Err("this build has no `images` feature".into())
}
