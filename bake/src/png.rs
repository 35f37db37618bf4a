//! PNG files.

use std::io::Cursor;

use image::ExtendedColorType;
use railod_mesh::Picture;

/// A picture as a PNG file. Empty if the pixels do not fill its size.
pub fn to_png(picture: &Picture) -> Vec<u8> {
    png(picture.pixels.as_flattened(), picture.size.to_array(), ExtendedColorType::Rgb8)
}

pub(crate) fn png(bytes: &[u8], [width, height]: [u32; 2], color: ExtendedColorType) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let is_whole = bytes.len() as u64
        == u64::from(width) * u64::from(height) * u64::from(color.channel_count());
    let written = is_whole
        && image::write_buffer_with_format(
            &mut file,
            bytes,
            width,
            height,
            color,
            image::ImageFormat::Png,
        )
        .is_ok();
    if written { file.into_inner() } else { Vec::new() }
}
