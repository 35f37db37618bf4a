//! Finished pictures.

use std::io::Cursor;

use glam::Vec3;
use image::ExtendedColorType;
use railod_models::linear_to_srgb;
use railod_render::Sky;
use railod_standin::Frame;

/// An opaque sRGB picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Rows from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// A frame over the sky at the horizon, which is what lies behind a distant train.
    pub(crate) fn of(frame: &Frame<Vec3>) -> Self {
        let over_sky = |(&color, coverage): (&Vec3, &f32)| {
            (color + Sky::DAY.horizon * (1.0 - coverage)).to_array().map(linear_to_srgb)
        };
        let pixels = frame.values.iter().zip(&frame.coverage).map(over_sky).collect();
        Self { width: frame.size[0] as u32, height: frame.size[1] as u32, pixels }
    }

    /// The picture as a PNG file. Empty if the pixels do not fill its size.
    pub fn to_png(&self) -> Vec<u8> {
        png(self.pixels.as_flattened(), [self.width, self.height], ExtendedColorType::Rgb8)
    }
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
