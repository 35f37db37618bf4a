//! Cutting a run of measurements into the few pieces that describe it best.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// Measurements along a car, with running sums so that any piece is judged in constant time.
pub(crate) struct Series {
    values: Vec<f32>,
    /// Of v, v² and index × v, over the values before each index.
    sums: Vec<[f64; 3]>,
}

impl Series {
    pub(crate) fn new(values: impl IntoIterator<Item = f32>) -> Self {
        let values: Vec<f32> = values.into_iter().collect();
        let mut sums = vec![[0.0; 3]];
        for (index, &value) in values.iter().enumerate() {
            let (value, [sum, squares, moment]) = (f64::from(value), sums[index]);
            sums.push([sum + value, squares + value * value, moment + index as f64 * value]);
        }
        Self { values, sums }
    }

    /// Each value becomes the median of those within `reach`, which drops spikes and keeps steps and slopes.
    pub(crate) fn despiked(values: &[f32], reach: usize) -> Self {
        Self::new((0..values.len()).map(|index| {
            let reach = reach.min(index).min(values.len() - 1 - index);
            quantile(values[index - reach..=index + reach].iter().copied(), 0.5).unwrap_or_default()
        }))
    }

    /// Past the end, the last value.
    pub(crate) fn at(&self, index: usize) -> f32 {
        self.values[index.min(self.values.len() - 1)]
    }

    #[inline]
    fn over(&self, from: usize, to: usize) -> [f64; 3] {
        let (from, to) = (self.sums[from], self.sums[to]);
        [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
    }

    /// The squared error of taking `from..to` as its mean.
    #[inline]
    pub(crate) fn flat_error(&self, from: usize, to: usize) -> f64 {
        let [sum, squares, _] = self.over(from, to);
        squares - sum * sum / f64::from((to - from) as u32)
    }

    /// The squared error of taking `from..to` as the line between the values at `from` and `to`.
    pub(crate) fn chord_error(&self, from: usize, to: usize) -> f64 {
        let ([sum, squares, moment], count) = (self.over(from, to), (to - from) as f64);
        let start = f64::from(self.at(from));
        let slope = (f64::from(self.at(to)) - start) / count;
        let (steps, step_squares) =
            (count * (count - 1.0) / 2.0, count * (count - 1.0) * (2.0 * count - 1.0) / 6.0);
        let line_squares =
            start * start * count + 2.0 * start * slope * steps + slope * slope * step_squares;
        squares - 2.0 * (start * sum + slope * (moment - from as f64 * sum)) + line_squares
    }
}

/// At most `most` of some cells: one from each equal stretch. Where it lies in its stretch varies,
/// so that evenly spaced windows or ribs cannot fool it. Each `row` gets others, so that the errors
/// of a band's rows cancel.
pub(crate) fn sampled(
    cells: Range<usize>,
    most: usize,
    row: usize,
) -> impl Iterator<Item = usize> + Clone {
    let (first, length, count) = (cells.start, cells.len(), cells.len().min(most));
    (0..count).map(move |stretch| {
        // Multiples of the golden ratio, in 256ths.
        let share = (stretch + row) * 158 % 256;
        first + ((stretch * 256 + share) * length / count) / 256
    })
}

/// The value that `share` of the others lie below.
pub(crate) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    let index = (values.len().checked_sub(1)? as f32 * share + 0.5) as usize;
    Some(*values.select_nth_unstable_by(index, f32::total_cmp).1)
}

/// Fills each gap with the value before it, or at the start with the first. `None` if all are gaps.
pub(crate) fn filled<T: Clone>(values: impl IntoIterator<Item = Option<T>>) -> Option<Vec<T>> {
    let values: Vec<Option<T>> = values.into_iter().collect();
    let mut last = values.iter().flatten().next()?.clone();
    let fill = |value: Option<T>| {
        last = value.unwrap_or_else(|| last.clone());
        last.clone()
    };
    Some(values.into_iter().map(fill).collect())
}

/// The cuts, 0 and `length` included, that make at most `most` pieces with the least sum of `error`,
/// where each piece also costs `price`. Dynamic programming, after Bellman (1961).
pub(crate) fn cuts(
    length: usize,
    most: usize,
    price: f64,
    error: impl Fn(usize, usize) -> f64,
) -> Vec<usize> {
    // By the number of pieces allowed and by end: the least cost, and where the last piece starts.
    let mut least = vec![vec![f64::INFINITY; length + 1]; most + 1];
    least.iter_mut().for_each(|by_end| by_end[0] = 0.0);
    let (mut starts, mut costs) = (vec![vec![0; length + 1]; most + 1], Vec::new());
    for to in 1..=length {
        costs.clear();
        costs.extend((0..to).map(|from| error(from, to) + price));
        // Nothing follows the last piece, and nothing comes before the first.
        for pieces in 1..most + usize::from(to == length) {
            let before = &least[pieces - 1][..if pieces == 1 { 1 } else { to }];
            let mut best = (f64::INFINITY, 0);
            for (from, (before, cost)) in before.iter().zip(&costs).enumerate() {
                if before + cost < best.0 {
                    best = (before + cost, from);
                }
            }
            (least[pieces][to], starts[pieces][to]) = best;
        }
    }
    let mut cuts = vec![length];
    let (mut end, mut pieces) = (length, most);
    while end > 0 {
        (end, pieces) = (starts[pieces][end], pieces.saturating_sub(1));
        cuts.push(end);
    }
    cuts.reverse();
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_all_of_a_short_run_and_is_not_fooled_by_ribs_on_a_long_one() {
        assert!(sampled(3..9, 6, 5).eq(3..9));
        assert_eq!(sampled(3..3, 6, 0).count(), 0);
        for period in 2..=12 {
            let cells = sampled(10..10 + 96 * period, 96, 0);
            assert!(cells.clone().zip(0..).all(|(cell, stretch)| (cell - 10) / period == stretch));
            let on_ribs = cells.filter(|cell| cell % period == 0).count();
            assert!(on_ribs.abs_diff(96 / period) <= 2, "{on_ribs} with a rib in {period} cells");
        }
    }

    #[test]
    fn flat_pieces_break_at_the_steps() {
        let series = Series::new([1.0, 1.0, 5.0, 5.0, 5.0, 2.0]);
        assert_eq!(cuts(6, 5, 0.01, |from, to| series.flat_error(from, to)), [0, 2, 5, 6]);
        assert_eq!(cuts(6, 2, 0.01, |from, to| series.flat_error(from, to)), [0, 2, 6]);
    }

    #[test]
    fn chords_break_at_the_bends() {
        let series = Series::new([0.0, 1.0, 2.0, 3.0, 3.0, 3.0, 1.0]);
        assert_eq!(cuts(6, 6, 0.01, |from, to| series.chord_error(from, to)), [0, 3, 5, 6]);
    }
}
