//! The hits of one side.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use super::SurveyHit;
use super::map::Window;
use super::spans::{Span, Spans};

/// The hits of the window's cell `c` are `hits[starts[c]..starts[c + 1]]`.
#[derive(Clone, Debug)]
pub(super) struct SideView {
    pub(super) window: Window,
    starts: Vec<u32>,
    hits: Vec<SurveyHit>,
}

impl SideView {
    pub(super) fn of(window: Window, spans: &Spans) -> Self {
        let starts = Vec::with_capacity(window.size[0] * window.size[1] + 1);
        let mut view = Self { window, starts, hits: Vec::with_capacity(spans.cells()) };
        let mut latest = vec![0.0; window.size[0]];
        spans.rows().for_each(|row| view.add_row(row, &mut latest));
        view.starts.push(view.hits.len() as u32);
        view
    }

    /// A row at a time stays in the fastest cache. `latest` is room for each cell's latest height, which
    /// turns to NaN if they come out of order: only those few cells need sorting.
    fn add_row(&mut self, spans: &[Span], latest: &mut [f32]) {
        let Self { window: Window { first, size, .. }, starts, hits } = self;
        let cells = |span: &Span| {
            usize::from(span.columns.start) - first[0]..usize::from(span.columns.end) - first[0]
        };
        let before = starts.len();
        starts.resize(before + size[0] + 1, 0);
        latest.fill(f32::NEG_INFINITY);

        // A counting sort by cell, which fills each from its end. A count is noted only where it changes.
        for Range { start, end } in spans.iter().map(cells) {
            starts[before + start] = starts[before + start].wrapping_add(1);
            starts[before + end] = starts[before + end].wrapping_sub(1);
        }
        starts.pop();
        let (starts, mut count, mut end) = (&mut starts[before..], 0_u32, hits.len() as u32);
        for start in &mut *starts {
            count = count.wrapping_add(*start);
            end += count;
            *start = end;
        }
        hits.resize(end as usize, SurveyHit::default());
        let hits = &mut hits[..];
        for span in spans {
            let mut steps = 0.0;
            for (start, latest) in starts[cells(span)].iter_mut().zip(&mut latest[cells(span)]) {
                let height = span.height_after(steps);
                (*start, steps) = (*start - 1, steps + 1.0);
                hits[*start as usize] = SurveyHit::new(height, span.triangle);
                *latest = core::hint::select_unpredictable(height > *latest, height, f32::NAN);
            }
        }
        for (&start, latest) in starts.iter().zip(&*latest).rev() {
            let line = start as usize..core::mem::replace(&mut end, start) as usize;
            if latest.is_nan() {
                hits[line].sort_unstable_by_key(rank);
            }
        }
    }

    #[inline]
    pub(super) fn hits(&self, cell: [usize; 3]) -> &[SurveyHit] {
        self.window.index(cell).map_or(&[], |index| self.line(&self.starts[index..]))
    }

    /// The hits of each of the window's cells.
    #[inline]
    pub(super) fn lines(&self) -> impl Iterator<Item = &[SurveyHit]> {
        self.starts.windows(2).map(|starts| self.line(starts))
    }

    #[inline]
    pub(super) fn visit(&self, mut visit: impl FnMut([usize; 3], &[SurveyHit])) {
        let (Window { side, first, size }, mut lines) = (self.window, self.lines());
        for row in first[1]..first[1] + size[1] {
            for (column, hits) in (first[0]..first[0] + size[0]).zip(&mut lines) {
                visit(side.cell([column, row]), hits);
            }
        }
    }

    #[inline]
    fn line(&self, starts: &[u32]) -> &[SurveyHit] {
        &self.hits[starts[0] as usize..starts[1] as usize]
    }
}

/// The outermost comes first, and the later of two in a plane.
#[inline]
fn rank(hit: &SurveyHit) -> Reverse<i64> {
    let bits = hit.height.to_bits() as i32;
    Reverse(i64::from(bits ^ (bits >> 31 & i32::MAX)) << 32 | i64::from(hit.triangle.get()))
}
