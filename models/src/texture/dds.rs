//! DirectDraw `.dds` textures. Only the largest level of the first face or slice is read.

use half::f16;

use super::blocks::{Tile, expand, tile};
use super::size::check_size;
use crate::Texture;
use crate::bytes::Bytes;

const HEADER: usize = 128;
/// Follows the header when the four-character code is `DX10`.
const DX10_HEADER: usize = 20;
const HAS_ALPHA: u32 = 0x1;
const ONLY_ALPHA: u32 = 0x2;
const HAS_CODE: u32 = 0x4;
const PALETTED: u32 = 0x28;
const LUMINANCE: u32 = 0x2_0000;
const DX10_PREMULTIPLIED: u32 = 2;
const DAMAGED: &str = "the DDS image is cut short or damaged";

/// How a file stores its pixels.
#[derive(Clone, Copy)]
enum Storage {
    Dxt1,
    Dxt3,
    Dxt5,
    /// DXT5 with red in the alpha channel.
    Rxgb,
    /// Grey.
    Ati1,
    /// Two components of a unit vector.
    Ati2,
    Bc7,
    /// Red, green, blue and alpha as bit fields of one little-endian integer.
    Masked {
        bytes: usize,
        masks: [u32; 4],
    },
    /// The first `count` of red, green, blue and alpha.
    Channels {
        count: usize,
        sample: Sample,
    },
}

#[derive(Clone, Copy)]
enum Sample {
    U16,
    F16,
    F32,
}

pub(super) fn decode(file: &[u8]) -> Result<Texture, String> {
    let field = |offset| Bytes(file).u32_at(offset).ok_or(DAMAGED);
    let (height, width, flags, code) = (field(12)?, field(16)?, field(80)?, field(84)?);
    check_size(width, height)?;
    let (storage, premultiplied, start) = match &code.to_le_bytes() {
        _ if flags & HAS_CODE == 0 => {
            let masks = [field(92)?, field(96)?, field(100)?, field(104)?];
            (Storage::masked(flags, field(88)?, masks)?, false, HEADER)
        }
        b"DX10" => {
            let premultiplied = field(HEADER + 16)? & 7 == DX10_PREMULTIPLIED;
            (Storage::by_dxgi_number(field(HEADER)?)?, premultiplied, HEADER + DX10_HEADER)
        }
        name => (Storage::by_code(code)?, matches!(name, b"DXT2" | b"DXT4"), HEADER),
    };
    let data = file.get(start..).ok_or(DAMAGED)?;
    let mut pixels = storage.pixels(data, width as usize, height as usize).ok_or(DAMAGED)?;
    if premultiplied {
        pixels.iter_mut().for_each(straighten);
    }
    Ok(Texture::new(width, height, pixels))
}

impl Storage {
    fn masked(flags: u32, bits: u32, [red, green, blue, alpha]: [u32; 4]) -> Result<Self, String> {
        let alpha = if flags & (HAS_ALPHA | ONLY_ALPHA) == 0 { 0 } else { alpha };
        let masks = match flags & LUMINANCE {
            0 => [red, green, blue, alpha],
            _ => [red, red, red, alpha],
        };
        match bits {
            _ if flags & PALETTED != 0 => Err(unsupported("a palette")),
            _ if masks == [0; 4] => Err(DAMAGED.into()),
            8 | 16 | 24 | 32 => Ok(Self::Masked { bytes: bits as usize / 8, masks }),
            _ => Err(unsupported(format_args!("{bits} bits a pixel"))),
        }
    }

    /// Four characters, or the number of a Direct3D 9 format.
    fn by_code(code: u32) -> Result<Self, String> {
        let channels = |count, sample| Self::Channels { count, sample };
        Ok(match (&code.to_le_bytes(), code) {
            (b"DXT1", _) => Self::Dxt1,
            (b"DXT2" | b"DXT3", _) => Self::Dxt3,
            (b"DXT4" | b"DXT5", _) => Self::Dxt5,
            (b"RXGB", _) => Self::Rxgb,
            (b"ATI1" | b"BC4U", _) => Self::Ati1,
            (b"ATI2" | b"BC5U", _) => Self::Ati2,
            (_, 36) => channels(4, Sample::U16),
            (_, 111) => channels(1, Sample::F16),
            (_, 112) => channels(2, Sample::F16),
            (_, 113) => channels(4, Sample::F16),
            (_, 114) => channels(1, Sample::F32),
            (_, 115) => channels(2, Sample::F32),
            (_, 116) => channels(4, Sample::F32),
            (name, _) => return Err(unsupported(format_args!("format `{}`", name.escape_ascii()))),
        })
    }

    /// Each range is one format's typeless, plain and sRGB variants, which hold the same bytes.
    fn by_dxgi_number(number: u32) -> Result<Self, String> {
        let four_bytes = |masks| Self::Masked { bytes: 4, masks };
        Ok(match number {
            27..=29 => four_bytes([0xff, 0xff00, 0xff_0000, 0xff00_0000]),
            70..=72 => Self::Dxt1,
            73..=75 => Self::Dxt3,
            76..=78 => Self::Dxt5,
            79 | 80 => Self::Ati1,
            82 | 83 => Self::Ati2,
            87 | 90 | 91 => four_bytes([0xff_0000, 0xff00, 0xff, 0xff00_0000]),
            88 | 92 | 93 => four_bytes([0xff_0000, 0xff00, 0xff, 0]),
            97..=99 => Self::Bc7,
            _ => return Err(unsupported(format_args!("DXGI format {number}"))),
        })
    }

    fn pixels(self, data: &[u8], width: usize, height: usize) -> Option<Vec<[u8; 4]>> {
        let wide = |decode: fn(&[u8; 16]) -> Tile| expand(data, width, height, decode);
        let each = |bytes: usize| Some(data.get(..width * height * bytes)?.chunks_exact(bytes));
        match self {
            Self::Dxt1 => expand(data, width, height, dxt1),
            Self::Ati1 => expand(data, width, height, |block: &[u8; 8]| {
                one_channel(block).map(|grey| [grey, grey, grey, 255])
            }),
            Self::Dxt3 => wide(|block| tile(bcdec_rs::bc2, block)),
            Self::Dxt5 => wide(|block| tile(bcdec_rs::bc3, block)),
            Self::Rxgb => {
                wide(|block| tile(bcdec_rs::bc3, block).map(|[_, g, b, r]| [r, g, b, 255]))
            }
            Self::Ati2 => wide(ati2),
            Self::Bc7 => wide(|block| tile(bcdec_rs::bc7, block)),
            Self::Masked { bytes, masks } => {
                Some(each(bytes)?.map(|pixel| unmask(pixel, masks)).collect())
            }
            Self::Channels { count, sample } => {
                Some(each(count * sample.bytes())?.map(|pixel| sample.pixel(pixel)).collect())
            }
        }
    }
}

impl Sample {
    fn bytes(self) -> usize {
        match self {
            Self::U16 | Self::F16 => 2,
            Self::F32 => 4,
        }
    }

    /// Direct3D 9 reads an absent channel of these formats as 1.
    fn pixel(self, samples: &[u8]) -> [u8; 4] {
        let mut samples = Bytes(samples);
        std::array::from_fn(|_| {
            let value = match self {
                Self::U16 => samples.u16().map(|value| f32::from(value) / f32::from(u16::MAX)),
                Self::F16 => samples.u16().map(|bits| f16::from_bits(bits).to_f32()),
                Self::F32 => samples.u32().map(f32::from_bits),
            };
            to_byte(value.unwrap_or(1.0))
        })
    }
}

fn unsupported(what: impl std::fmt::Display) -> String {
    format!("DDS images with {what} are not supported")
}

fn to_byte(share: f32) -> u8 {
    (255.0 * share).round() as u8
}

/// A clear pixel takes a colour of its block, as in OpenBVE: black would draw a dark fringe.
fn dxt1(block: &[u8; 8]) -> Tile {
    let mut pixels = tile(bcdec_rs::bc1, block);
    if pixels.iter().any(|&[.., alpha]| alpha == 0) {
        let all_clear = tile(bcdec_rs::bc2, [[0; 8], *block].as_flattened());
        for (pixel, clear) in pixels.iter_mut().zip(all_clear).filter(|(pixel, _)| pixel[3] == 0) {
            *pixel = clear;
        }
    }
    pixels
}

fn one_channel(block: &[u8]) -> [u8; 16] {
    let mut values = [0; 16];
    bcdec_rs::bc4(block, &mut values, 4, false);
    values
}

/// Blue completes the vector.
fn ati2(block: &[u8; 16]) -> Tile {
    let (red, green) = (one_channel(&block[..8]), one_channel(&block[8..]));
    std::array::from_fn(|at| {
        let [x, y] = [red[at], green[at]].map(|byte| f32::from(byte) / 127.5 - 1.0);
        let z = (1.0 - x * x - y * y).max(0.0).sqrt();
        [red[at], green[at], to_byte((z + 1.0) / 2.0), 255]
    })
}

/// An absent colour is 0, and an absent alpha is opaque.
fn unmask(pixel: &[u8], masks: [u32; 4]) -> [u8; 4] {
    let word = pixel.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    std::array::from_fn(|channel| match masks[channel] {
        0 => [0, 0, 0, 255][channel],
        mask => to_byte((word & mask) as f32 / mask as f32),
    })
}

fn straighten([color @ .., alpha]: &mut [u8; 4]) {
    if *alpha != 0 {
        *color = color.map(|value| to_byte(f32::from(value) / f32::from(*alpha)));
    }
}
