//! An image at half its size.
//!
//! A colour counts as much as it is solid, so that a colour key leaves no fringe. Alpha is the plain
//! mean, which is the share that a cut-out covers.

use alloc::vec::Vec;

use glam::{UVec4, Vec4};

type Texel = [u8; 4];

/// Texels are mended in runs of this many, which mostly need nothing.
const RUN: usize = 8;

/// Each texel is the mean of two rows and two columns, or of three where an odd size leaves one over.
pub(crate) fn halved(pixels: &[Texel], width: usize) -> Vec<Texel> {
    let height = pixels.len() / width;
    let (new_width, new_height) = ((width / 2).max(1), (height / 2).max(1));
    let sources =
        |at: usize, from: usize, to: usize| 2 * at..if at + 1 < to { 2 * at + 2 } else { from };
    let mut half = Vec::with_capacity(new_width * new_height);
    for y in 0..new_height {
        let rows = sources(y, height, new_height);
        let rows = &pixels[rows.start * width..rows.end * width];
        let squares = if rows.len() == 2 * width { new_width - width % 2 } else { 0 };
        if squares > 0 {
            let pairs = |row: usize| &rows[row * width..].as_chunks().0[..squares];
            add_squares(&mut half, pairs(0), pairs(1));
        }
        half.extend((squares..new_width).map(|x| {
            let columns = sources(x, width, new_width);
            mean(rows.chunks_exact(width).flat_map(|row| &row[columns.clone()]).copied())
        }));
    }
    half
}

/// Takes the plain mean of every square, several at a time, and then mends those whose alphas differ.
#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn add_squares(half: &mut Vec<Texel>, upper: &[[Texel; 2]], lower: &[[Texel; 2]]) {
    let (start, word) = (half.len(), u32::from_le_bytes);
    let mut any_uneven = 0;
    let uneven = |[a, b]: [Texel; 2], [c, d]: [Texel; 2]| {
        ((word(a) ^ word(b)) | (word(a) ^ word(c)) | (word(a) ^ word(d))) >> 24
    };
    half.resize(start + upper.len(), [0; 4]);
    for (texel, (&[a, b], &[c, d])) in half[start..].iter_mut().zip(upper.iter().zip(lower)) {
        // Every other channel, with room between them for the sums.
        let mean = |shift: u32| {
            let two = |texel| (word(texel) >> shift) & 0x00ff_00ff;
            (((two(a) + two(b) + two(c) + two(d) + 0x0002_0002) >> 2) & 0x00ff_00ff) << shift
        };
        *texel = (mean(0) | mean(8)).to_le_bytes();
        any_uneven |= uneven([a, b], [c, d]);
    }
    if any_uneven == 0 {
        return;
    }
    let runs = half[start..].chunks_mut(RUN).zip(upper.chunks(RUN).zip(lower.chunks(RUN)));
    for (texels, (upper, lower)) in runs {
        let squares = upper.iter().zip(lower);
        if squares.clone().fold(0, |any, (&upper, &lower)| any | uneven(upper, lower)) != 0 {
            for (texel, (&[a, b], &[c, d])) in texels.iter_mut().zip(squares) {
                if uneven([a, b], [c, d]) != 0 {
                    *texel = mean([a, b, c, d].into_iter());
                }
            }
        }
    }
}

#[inline]
fn mean(texels: impl Iterator<Item = Texel>) -> Texel {
    let (sum, count) = texels.fold((UVec4::ZERO, 0), |(sum, count), [r, g, b, alpha]| {
        (sum + UVec4::new(r.into(), g.into(), b.into(), 1) * u32::from(alpha), count + 1)
    });
    let color: Vec4 = sum.as_vec4() * (1.0 / sum.w.max(1) as f32) + 0.5;
    [color.x as u8, color.y as u8, color.z as u8, ((sum.w + count / 2) / count) as u8]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_texel_is_the_weighted_mean_of_those_under_it(
            (width, height) in (1..40_usize, 1..7_usize),
            colors in prop::collection::vec(any::<[u8; 3]>(), 240),
            alphas in prop::collection::vec(prop_oneof![12 => Just(255), 1 => 1..=255_u8], 240),
        ) {
            let texels = colors.iter().zip(alphas).map(|(&[r, g, b], alpha)| [r, g, b, alpha]);
            let pixels: Vec<Texel> = texels.take(width * height).collect();
            let (half, size) = (halved(&pixels, width), [width, height].map(|it| (it / 2).max(1)));
            prop_assert_eq!(half.len(), size[0] * size[1]);
            for (index, texel) in half.iter().enumerate() {
                let is_under = |at: &usize| {
                    (at / width / 2).min(size[1] - 1) * size[0] + (at % width / 2).min(size[0] - 1) == index
                };
                let under: Vec<_> = (0..pixels.len()).filter(is_under).map(|at| pixels[at].map(f64::from)).collect();
                let solid: f64 = under.iter().map(|it| it[3]).sum();
                for channel in 0..3 {
                    let exact = under.iter().map(|it| it[channel] * it[3]).sum::<f64>() / solid;
                    prop_assert!((f64::from(texel[channel]) - exact).abs() < 0.501);
                }
                prop_assert!((f64::from(texel[3]) - solid / under.len() as f64).abs() < 0.501);
            }
        }
    }
}
