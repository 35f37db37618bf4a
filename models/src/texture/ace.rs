//! MSTS `.ace` textures. Only the largest level is read.

use super::blocks::{expand, tile};
use super::size::check_size;
use crate::Texture;
use crate::bytes::Bytes;
use crate::formats::shape::unwrap_container;

const HAS_BLOCKS: u32 = 0x10;
const CHANNELS_AT: usize = 152;
const MASK: u32 = 2;
const RED: u32 = 3;
const ALPHA: u32 = 6;

pub(super) fn decode(file: &[u8]) -> Result<Texture, String> {
    let payload = unwrap_container(file)?;
    let damaged = || "the ACE image is cut short or damaged".to_owned();
    let field = |offset| Bytes(&payload).u32_at(offset).ok_or_else(damaged);
    let (flags, width, height, kind) = (field(4)?, field(8)?, field(12)?, field(16)?);
    let count =
        field(20).ok().filter(|count| (1..=5).contains(count)).ok_or_else(damaged)? as usize;
    check_size(width, height)?;
    let channels = (0..count).map(|channel| field(CHANNELS_AT + 16 * channel + 8));
    let channels = channels.collect::<Result<Vec<_>, _>>()?;
    let data = payload.get(field(CHANNELS_AT + 16 * count)? as usize..).ok_or_else(damaged)?;

    let (w, h) = (width as usize, height as usize);
    // A count of their bytes comes first.
    let blocks = data.get(4..).unwrap_or_default();
    let pixels = match kind {
        _ if flags & HAS_BLOCKS == 0 || w.max(h) < 4 => scan_lines(data, w, h, &channels),
        18 => expand::<8>(blocks, w, h, |block| tile(bcdec_rs::bc1, block)).map(|mut pixels| {
            if !channels.contains(&MASK) {
                pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
            }
            pixels
        }),
        20 => expand::<16>(blocks, w, h, |block| tile(bcdec_rs::bc2, block)),
        22 => expand::<16>(blocks, w, h, |block| tile(bcdec_rs::bc3, block)),
        _ => return Err(format!("ACE images of type {kind} are not supported")),
    };
    Ok(Texture::new(width, height, pixels.ok_or_else(damaged)?))
}

/// Each row holds all of one channel, then all of the next.
fn scan_lines(data: &[u8], width: usize, height: usize, channels: &[u32]) -> Option<Vec<[u8; 4]>> {
    let size = |&channel: &u32| if channel == MASK { width.div_ceil(8) } else { width };
    let mut data = Bytes(data.get(..height * channels.iter().map(size).sum::<usize>())?);
    let mut pixels = vec![[0, 0, 0, 255]; width * height];
    for row in pixels.chunks_exact_mut(width) {
        for channel in channels {
            let plane = data.take(size(channel))?;
            for (x, pixel) in row.iter_mut().enumerate() {
                match *channel {
                    MASK if !channels.contains(&ALPHA) => {
                        pixel[3] = 255 * (plane[x / 8] >> (7 - x % 8) & 1)
                    }
                    RED..=ALPHA => pixel[(channel - RED) as usize] = plane[x],
                    _ => {}
                }
            }
        }
    }
    Some(pixels)
}
