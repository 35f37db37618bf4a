//! PNG files.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use railod_mesh::{Alpha, Picture, Texture};
use railod_models::output::Seal;

/// A picture as a PNG file. Empty if the pixels do not fill its size.
pub fn to_png(picture: &Picture) -> Vec<u8> {
    png(picture.pixels.as_flattened(), picture.size.to_array(), ExtendedColorType::Rgb8)
}

/// A sealed file, with no alpha channel unless it needs one.
pub(crate) fn texture_png(texture: &Texture) -> Vec<u8> {
    let size = [texture.width, texture.height];
    Seal::Png.apply(if texture.alpha == Alpha::Opaque {
        let solid: Vec<_> = texture.pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        png(solid.as_flattened(), size, ExtendedColorType::Rgb8)
    } else {
        png(texture.pixels.as_flattened(), size, ExtendedColorType::Rgba8)
    })
}

pub(crate) fn png(bytes: &[u8], [width, height]: [u32; 2], color: ExtendedColorType) -> Vec<u8> {
    let mut file = Vec::new();
    let is_whole = bytes.len() as u64
        == u64::from(width) * u64::from(height) * u64::from(color.channel_count());
    // OpenBVE takes three times as long to decode the filters that compress best.
    let encoder =
        PngEncoder::new_with_quality(&mut file, CompressionType::Level(2), FilterType::Up);
    let written = is_whole && encoder.write_image(bytes, width, height, color).is_ok();
    if written { file } else { Vec::new() }
}
