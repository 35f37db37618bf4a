//! Cutting a colour key out of an image. Pixels are taken as words, so that loops do several at a time.

use std::sync::Arc;

use crate::Texture;

/// Pixels are looked at in runs of this many, which stay in the fastest cache and often have no key.
pub(super) const RUN: usize = 1024;

pub(super) fn rgb([r, g, b, _]: [u8; 4]) -> [u8; 3] {
    [r, g, b]
}

/// The same with no alpha.
fn cleared(pixel: [u8; 4]) -> u32 {
    u32::from_le_bytes(pixel) & 0x00ff_ffff
}

fn word([r, g, b]: [u8; 3]) -> u32 {
    u32::from_le_bytes([r, g, b, 0])
}

pub(super) fn has_key(run: &[[u8; 4]], key: [u8; 3]) -> bool {
    run.iter().map(|&pixel| u32::from(cleared(pixel) == word(key))).sum::<u32>() > 0
}

/// Leaves black under the holes, in place if it can. Also returns whether there were any.
pub(crate) fn cleared_of(texture: Arc<Texture>, key: [u8; 3]) -> (Arc<Texture>, bool) {
    let Some(first) = texture.pixels.chunks(RUN).position(|run| has_key(run, key)) else {
        return (texture, false);
    };
    let Texture { width, height, mut pixels, .. } = Arc::unwrap_or_clone(texture);
    for pixel in &mut pixels[first * RUN..] {
        let is_cut = cleared(*pixel) == word(key);
        *pixel = if is_cut { 0 } else { u32::from_le_bytes(*pixel) }.to_le_bytes();
    }
    (Texture::new(width, height, pixels).into(), true)
}

/// Filtering blends a cut pixel's colour into every edge, so a copy must have the same one: black, or
/// that of the pixel before it if the image has an alpha channel.
pub(super) fn cut_out_as_openbve(pixels: &mut [[u8; 4]], key: [u8; 3], lacks_alpha: bool) {
    let mut before = [128; 3];
    for pixel in pixels {
        if rgb(*pixel) == key {
            let [r, g, b] = if lacks_alpha { [0; 3] } else { before };
            *pixel = [r, g, b, 0];
        }
        before = rgb(*pixel);
    }
}

/// A cut pixel takes a kept neighbour's colour, or else the image's mean, so that filtering does
/// not draw a fringe of the key round every edge.
pub(super) fn cut_out(pixels: &mut [[u8; 4]], original: &[[u8; 4]], width: usize, key: [u8; 3]) {
    let (mean, cut) = (word(mean_of_kept(original, word(key))), word(key));
    let runs = pixels.chunks_mut(RUN).zip(original.chunks(RUN)).zip((0_usize..).step_by(RUN));
    for ((run, own), start) in runs.filter(|((_, own), _)| has_key(own, key)) {
        for (pixel, &own) in run.iter_mut().zip(own) {
            *pixel =
                if cleared(own) == cut { mean } else { u32::from_le_bytes(*pixel) }.to_le_bytes();
        }
        // The last that is kept wins.
        for step in [width as isize, -(width as isize), 1, -1] {
            let first = start as isize + step;
            let neighbours = original.get(first.max(0) as usize..).unwrap_or_default();
            let skipped = (first.min(0).unsigned_abs()).min(own.len());
            let pairs = own[skipped..].iter().zip(neighbours);
            for (pixel, (&own, &neighbour)) in run[skipped..].iter_mut().zip(pairs) {
                let takes = (cleared(own) == cut) & (cleared(neighbour) != cut);
                *pixel = if takes { cleared(neighbour) } else { u32::from_le_bytes(*pixel) }
                    .to_le_bytes();
            }
        }
    }
}

fn mean_of_kept(pixels: &[[u8; 4]], key: u32) -> [u8; 3] {
    let (mut count, mut sums) = (0, [0; 3]);
    for run in pixels.chunks(RUN) {
        let (mut kept, mut red, mut green, mut blue) = (0, 0, 0, 0);
        for color in run.iter().map(|&pixel| cleared(pixel)) {
            let own = if color == key { 0 } else { color };
            kept += u32::from(color != key);
            (red, green, blue) = (red + (own & 255), green + (own >> 8 & 255), blue + (own >> 16));
        }
        count += u64::from(kept);
        sums.iter_mut().zip([red, green, blue]).for_each(|(sum, own)| *sum += u64::from(own));
    }
    sums.map(|sum: u64| (sum / count.max(1)) as u8)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const KEY: [u8; 3] = [0, 0, 255];

    proptest! {
        #[test]
        fn a_cut_pixel_takes_its_first_kept_neighbour_across_runs(
            width in prop_oneof![1..9_usize, 1000..1100_usize],
            original in prop::collection::vec(prop_oneof![3 => Just([0, 0, 255, 255]), 1 => any::<[u8; 4]>()], 1..2500),
        ) {
            let mut pixels = original.clone();
            cut_out(&mut pixels, &original, width, KEY);
            let kept = || original.iter().map(|&it| rgb(it)).filter(|&it| it != KEY);
            let sum = |channel: usize| kept().map(|it| usize::from(it[channel])).sum::<usize>();
            let mean = [0, 1, 2].map(|channel| (sum(channel) / kept().count().max(1)) as u8);
            for (at, &own) in original.iter().enumerate() {
                let round = [at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width];
                let mut round = round.iter().filter_map(|&at| original.get(at).copied().map(rgb));
                let [r, g, b] = round.find(|&it| it != KEY).unwrap_or(mean);
                prop_assert_eq!(pixels[at], if rgb(own) == KEY { [r, g, b, 0] } else { own });
            }
        }
    }
}
