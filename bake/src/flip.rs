//! How different two pictures look, by FLIP (Andersson et al., 2020).

use std::ops::Range;

use glam::UVec2;
use nv_flip::{FlipImageFloat, FlipImageRgb8};
use railod_mesh::Picture;

/// A 24-inch monitor of 1080 lines, at 0.7 m.
const PIXELS_A_DEGREE: f32 = 44.0;
/// As wide as FLIP's filters reach, so that cropping changes nothing.
pub(crate) const MARGIN: usize = 8;
/// Strips of this many columns follow a car's outline, and stay in the processor's cache.
const STRIP: usize = 192;

/// The mean FLIP error of a picture against a reference, from 0 to 1, on a 24-inch monitor of 1080
/// lines at 0.7 m. `None` unless they are of one size.
pub fn picture_error(reference: &Picture, other: &Picture) -> Option<f32> {
    let is_whole =
        |it: &Picture| it.pixels.len() as u64 == u64::from(it.size.x) * u64::from(it.size.y);
    let fits = reference.size == other.size && is_whole(reference) && is_whole(other);
    (fits && !other.pixels.is_empty()).then(|| {
        let (sum, count) = summed_error(reference, other, &vec![true; other.pixels.len()]);
        (sum / count as f64) as f32
    })
}

/// From black through purple to yellow.
pub(crate) fn error_map(reference: &Picture, other: &Picture) -> Picture {
    let colors = flip(reference, other).apply_color_lut(&nv_flip::magma_lut()).to_vec();
    Picture { pixels: colors.as_chunks().0.to_vec(), ..*reference }
}

/// The sum of the errors of the pixels that count, and how many those are.
pub(crate) fn summed_error(reference: &Picture, other: &Picture, counts: &[bool]) -> (f64, usize) {
    let [width, height] = reference.size.to_array().map(|side| side as usize);
    let of_strip = |left: usize| {
        let own = left..width.min(left + STRIP);
        let read = widened(&own, width);
        let line =
            |y: usize, columns: &Range<usize>| y * width + columns.start..y * width + columns.end;
        let differs = |y| reference.pixels[line(y, &read)] != other.pixels[line(y, &read)];
        // Away from any difference the error is nothing.
        let near = widened(&spanning(0..height, differs)?, height);
        let own_rows = spanning(near, |y| counts[line(y, &own)].contains(&true))?;
        let read_rows = widened(&own_rows, height);
        let cropped = |picture: &Picture| Picture {
            size: UVec2::new(read.len() as u32, read_rows.len() as u32),
            pixels: Vec::from_iter(read_rows.clone().map(|y| &picture.pixels[line(y, &read)]))
                .concat(),
        };
        let errors = flip(&cropped(reference), &cropped(other)).to_vec();
        let of_row = |y: usize| {
            let errors = &errors[(y - read_rows.start) * read.len() + own.start - read.start..];
            let counted = errors.iter().zip(&counts[line(y, &own)]).filter(|it| *it.1);
            counted.map(|(&error, _)| f64::from(error)).sum::<f64>()
        };
        Some(own_rows.map(of_row).sum::<f64>())
    };
    let sum = (0..width).step_by(STRIP).filter_map(of_strip).fold(0.0, |sum, own| sum + own);
    (sum, counts.iter().filter(|counts| **counts).count())
}

fn widened(range: &Range<usize>, end: usize) -> Range<usize> {
    range.start.saturating_sub(MARGIN)..end.min(range.end + MARGIN)
}

/// From the first of some rows that passes a test to the last.
fn spanning(rows: Range<usize>, test: impl Fn(usize) -> bool) -> Option<Range<usize>> {
    let mut passed = rows.filter(|&y| test(y));
    let first = passed.next()?;
    Some(first..passed.next_back().unwrap_or(first) + 1)
}

fn flip(reference: &Picture, other: &Picture) -> FlipImageFloat {
    let image = |picture: &Picture| {
        FlipImageRgb8::with_data(picture.size.x, picture.size.y, picture.pixels.as_flattened())
    };
    nv_flip::flip(image(reference), image(other), PIXELS_A_DEGREE)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn strips_give_the_errors_of_the_whole_picture(
            (width, height) in (1..2 * STRIP + 30, 1..50_usize),
            spots in prop::collection::vec((STRIP - 2 * MARGIN..STRIP + 2 * MARGIN, 0..50_usize), 0..4),
            counted_rows in (0..20_usize, 20..50_usize),
        ) {
            let size = UVec2::new(width as u32, height as u32);
            let pixels = (0..width * height).map(|at| [at * 7, at * 13, at / 5].map(|it| it as u8));
            let reference = Picture { size, pixels: pixels.collect() };
            let mut other = reference.clone();
            spots.iter().for_each(|(x, y)| other.pixels[y % height * width + x % width] = [255, 0, 255]);
            let counts = |at: usize| (counted_rows.0..counted_rows.1).contains(&(at / width)) && !at.is_multiple_of(3);
            let counts: Vec<bool> = (0..width * height).map(counts).collect();

            let whole = flip(&reference, &other).to_vec().into_iter().zip(&counts).filter(|it| *it.1);
            let whole: Vec<f64> = whole.map(|(error, _)| error.into()).collect();
            let (sum, count) = summed_error(&reference, &other, &counts);
            prop_assert_eq!(count, whole.len());
            prop_assert!((sum - whole.iter().sum::<f64>()).abs() < 1e-9);
        }
    }
}
