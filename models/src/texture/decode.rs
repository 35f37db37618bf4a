//! Image files to pixels.

use std::path::Path;

use super::Texture;
use crate::bytes::Bytes;
use crate::limits;

/// The error is the cause, in words.
pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<Texture, String> {
    match bytes {
        #[cfg(feature = "shape")]
        [b'S', b'I', b'M', b'I', b'S', b'A', ..] => super::ace::decode(bytes),
        _ => common(path, bytes),
    }
}

#[cfg(feature = "images")]
fn common(path: &Path, bytes: &[u8]) -> Result<Texture, String> {
    use image::ImageFormat::{Bmp, Dds, Gif, Jpeg, Png, Tga, Tiff};
    use image::{DynamicImage, ImageDecoder, ImageReader, Limits};

    // TGA has no signature.
    let tga = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tga"));
    let signed = [Bmp, Png, Gif, Jpeg, Tiff, Dds];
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

pub(super) fn check_size(width: u32, height: u32) -> Result<(), String> {
    use limits::{IMAGE_PIXELS, IMAGE_SIDE};
    match u64::from(width) * u64::from(height) {
        0 => Err("the image has no pixels".into()),
        1..=IMAGE_PIXELS if width.max(height) <= IMAGE_SIDE => Ok(()),
        _ => Err(format!(
            "{width} x {height} is over the limit of {IMAGE_SIDE} pixels a side and {IMAGE_PIXELS} in all"
        )),
    }
}

/// The colour table of a paletted BMP, PNG or GIF, which decoders do not hand out.
pub(crate) fn palette(file: &[u8]) -> Vec<[u8; 3]> {
    let colors = match file {
        [b'B', b'M', ..] => bmp_palette(file),
        [0x89, b'P', b'N', b'G', ..] if file.get(25) == Some(&3) => png_palette(file),
        [b'G', b'I', b'F', ..] => gif_palette(file),
        _ => None,
    };
    colors.unwrap_or_default()
}

fn bmp_palette(file: &[u8]) -> Option<Vec<[u8; 3]>> {
    let header = Bytes(file).u32_at(14).filter(|size| (40..=124).contains(size))? as usize;
    let most = 1 << file.get(28).filter(|&&bits| bits <= 8)?;
    let used = Bytes(file).u32_at(46).filter(|used| (1..most).contains(used)).unwrap_or(most);
    let table = file.get(14 + header..)?.as_chunks().0.iter().take(used as usize);
    Some(table.map(|&[b, g, r, _]| [r, g, b]).collect())
}

fn png_palette(file: &[u8]) -> Option<Vec<[u8; 3]>> {
    let mut chunks = Bytes(file.get(8..)?);
    loop {
        let length = u32::from_be_bytes(chunks.array()?) as usize;
        let (name, body, _checksum) = (chunks.array()?, chunks.take(length)?, chunks.u32()?);
        if &name == b"PLTE" {
            return Some(body.as_chunks().0.iter().copied().take(256).collect());
        }
    }
}

/// The first frame's own table, else the file's.
fn gif_palette(file: &[u8]) -> Option<Vec<[u8; 3]>> {
    let table = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    let mut bytes = Bytes(file);
    let [.., flags, _, _] = bytes.array::<13>()?;
    let global = bytes.take(table(flags))?;
    while bytes.array()? == *b"!" {
        bytes.take(1)?;
        while let [length @ 1..=255] = bytes.array()? {
            bytes.take(length.into())?;
        }
    }
    let [.., flags] = bytes.array::<9>()?;
    let local = bytes.take(table(flags))?;
    Some(if local.is_empty() { global } else { local }.as_chunks().0.to_vec())
}
