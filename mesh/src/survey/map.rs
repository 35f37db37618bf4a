//! A value for each cell of one side's view.

use alloc::vec::Vec;
use core::ops::Range;

use super::grid::Side;

/// The rectangle of a side's view in which something shows. A car fills about a quarter of its grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) side: Side,
    /// Its first column and row, and how many of each.
    pub(super) first: [usize; 2],
    pub(super) size: [usize; 2],
}

impl Window {
    /// A cell's place among the window's, row by row.
    #[inline]
    pub(super) fn index(&self, cell: [usize; 3]) -> Option<usize> {
        let [column, row] = self.side.place(cell);
        let (column, row) = (column.wrapping_sub(self.first[0]), row.wrapping_sub(self.first[1]));
        (column < self.size[0] && row < self.size[1]).then(|| row * self.size[0] + column)
    }
}

/// A value for the cells of one side's view, from [`Survey::map`](crate::Survey::map). Those far
/// from any surface have none.
#[derive(Clone, Debug)]
pub struct SideMap<T> {
    pub(super) window: Window,
    pub(super) values: Vec<T>,
}

impl<T> SideMap<T> {
    /// The cell's index along the line of sight is ignored.
    #[inline]
    pub fn get(&self, cell: [usize; 3]) -> Option<&T> {
        self.values.get(self.window.index(cell)?)
    }

    /// Visits each cell that has a value, row by row.
    #[inline(always)]
    pub fn visit(&self, mut visit: impl FnMut([usize; 3], &T)) {
        let Window { side, first, size } = self.window;
        for (values, row) in self.values.chunks(size[0].max(1)).zip(first[1]..) {
            for (value, column) in values.iter().zip(first[0]..) {
                visit(side.cell([column, row]), value);
            }
        }
    }

    /// Makes another value from each.
    #[inline]
    pub fn map<U>(&self, mut value: impl FnMut([usize; 3], &T) -> U) -> SideMap<U> {
        let mut values = Vec::with_capacity(self.values.len());
        self.visit(|cell, own| values.push(value(cell, own)));
        SideMap { window: self.window, values }
    }

    /// The values of two columns and two rows, row by row from the least of each. `None` unless it has all four.
    #[inline]
    pub fn square(&self, [column, row]: [usize; 2]) -> Option<[&T; 4]> {
        let Window { first, size: [width, height], .. } = self.window;
        let (column, row) = (column.wrapping_sub(first[0]), row.wrapping_sub(first[1]));
        (column < width.saturating_sub(1) && row < height.saturating_sub(1)).then(|| {
            let values = &self.values[row * width + column..][..width + 2];
            [&values[0], &values[1], &values[width], &values[width + 1]]
        })
    }

    /// The values that some columns of a row have, after how many of those columns that have none.
    #[inline]
    pub fn row(&self, row: usize, columns: Range<usize>) -> (usize, &[T]) {
        let Window { side, first, size } = self.window;
        let (start, end) = (columns.start.max(first[0]), columns.end.min(first[0] + size[0]));
        match self.window.index(side.cell([start, row])).filter(|_| start < end) {
            Some(index) => (start - columns.start, &self.values[index..][..end - start]),
            None => (0, &[]),
        }
    }
}
