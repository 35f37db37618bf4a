//! Columns and figures for people to read.

use std::fmt;

use crate::console::plain;

/// Aligned columns under a header.
pub(crate) struct Table<const N: usize> {
    numeric: [bool; N],
    rows: Vec<[String; N]>,
}

impl<const N: usize> Table<N> {
    /// A heading that starts with `>` aligns its column to the right.
    pub(crate) fn new(headings: [&str; N]) -> Self {
        let numeric = headings.map(|heading| heading.starts_with('>'));
        Self {
            numeric,
            rows: vec![headings.map(|heading| heading.trim_start_matches('>').to_owned())],
        }
    }

    pub(crate) fn row(&mut self, cells: [&dyn fmt::Display; N]) {
        self.rows.push(cells.map(|cell| plain(cell.to_string())));
    }
}

/// A table of any width, for the window to lay out. Its first row is its header.
#[cfg(feature = "view")]
pub(crate) struct Cells {
    pub(crate) numeric: Vec<bool>,
    pub(crate) rows: Vec<Vec<String>>,
}

#[cfg(feature = "view")]
impl<const N: usize> From<Table<N>> for Cells {
    fn from(Table { numeric, rows }: Table<N>) -> Self {
        Self { numeric: numeric.into(), rows: rows.into_iter().map(Vec::from).collect() }
    }
}

impl<const N: usize> fmt::Display for Table<N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let widest = |column: usize| {
            self.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        };
        let widths: [usize; N] = std::array::from_fn(widest);
        for row in &self.rows {
            let cells =
                row.iter().zip(widths).zip(self.numeric).filter(|((_, width), _)| *width > 0);
            let line: String =
                cells
                    .map(|((cell, width), numeric)| {
                        if numeric {
                            format!("  {cell:>width$}")
                        } else {
                            format!("  {cell:width$}")
                        }
                    })
                    .collect();
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// 12345 as `12,345`.
pub(crate) fn grouped(count: u64) -> indicatif::HumanCount {
    indicatif::HumanCount(count)
}

/// `1 part`, or `2 parts`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

pub(crate) fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
