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
