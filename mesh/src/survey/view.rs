//! The hits of one side.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use glam::Vec3;

use super::SurveyHit;
use super::grid::{Grid, Side};
use super::map::Window;
use crate::raster::Scan;
use crate::triangle::Triangle;

/// The hits of the window's cell `c` are `hits[starts[c]..starts[c + 1]]`.
#[derive(Clone, Debug)]
pub(super) struct SideView {
    pub(super) window: Window,
    starts: Vec<u32>,
    hits: Vec<SurveyHit>,
}

/// The cells of one row that a triangle covers. A car has some 100,000, so it is kept small.
#[derive(Clone, Default)]
struct Span {
    row: u16,
    columns: Range<u16>,
    triangle: u32,
    /// Over the first of them, and the step to the next.
    height: f64,
    slope: f64,
}

/// Room to work in, which the views share.
#[derive(Default)]
pub(super) struct Spans {
    by_triangle: Vec<Span>,
    /// Each triangle's height and its range of those.
    triangles: Vec<(f32, Range<u32>)>,
    by_row: Vec<Span>,
    /// For each cell of a row, its latest height, or NaN once they have come out of order.
    latest: Vec<f32>,
}

impl SideView {
    pub(super) fn draw<'a>(
        grid: &Grid,
        side: Side,
        shapes: impl Iterator<Item = (&'a Triangle, u32)>,
        Spans { by_triangle: spans, triangles, by_row, latest }: &mut Spans,
    ) -> Self {
        find_spans(grid, side, shapes, spans, triangles);
        let ends = |span: &Span| ([span.columns.start, span.row], [span.columns.end, span.row + 1]);
        let (first, end) = (spans.iter().map(ends))
            .reduce(|(a, b), (c, d)| {
                ([a[0].min(c[0]), a[1].min(c[1])], [b[0].max(d[0]), b[1].max(d[1])])
            })
            .unwrap_or_default();
        let [first, end] = [first, end].map(|corner| corner.map(usize::from));
        let window = Window { side, first, size: [end[0] - first[0], end[1] - first[1]] };
        // Most lines then come out in order, and need no sorting.
        triangles.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let inner_first =
            triangles.iter().flat_map(|(_, own)| &spans[own.start as usize..own.end as usize]);
        let row_ends = sort_by_row(inner_first, first[1]..end[1], by_row);

        let mut view = Self { window, starts: Vec::new(), hits: Vec::new() };
        view.starts.reserve_exact(window.size[0] * window.size[1] + 1);
        view.hits.reserve_exact(spans.iter().map(|span| span.columns.len()).sum());
        let mut start = 0;
        for end in row_ends {
            view.add_row(&by_row[core::mem::replace(&mut start, end)..end], latest);
        }
        view.starts.push(view.hits.len() as u32);
        view
    }

    /// A row at a time stays in the fastest cache.
    fn add_row(&mut self, spans: &[Span], latest: &mut Vec<f32>) {
        let Self { window: Window { first, size, .. }, starts, hits } = self;
        let cells = |span: &Span| {
            usize::from(span.columns.start) - first[0]..usize::from(span.columns.end) - first[0]
        };
        let before = starts.len();
        starts.resize(before + size[0] + 1, 0);
        latest.clear();
        latest.resize(size[0], f32::NEG_INFINITY);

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
            let (&Span { triangle, height, slope, .. }, mut steps) = (span, 0.0);
            for (start, latest) in starts[cells(span)].iter_mut().zip(&mut latest[cells(span)]) {
                let height = (height + slope * steps) as f32;
                (*start, steps) = (*start - 1, steps + 1.0);
                hits[*start as usize] = SurveyHit { height, triangle };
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

impl Span {
    #[inline]
    fn height_after(&self, steps: u32) -> f32 {
        (self.height + self.slope * f64::from(steps)) as f32
    }

    /// Heights rise or fall all along it, so those in a range are next to each other.
    fn within(self, heights: [f32; 2]) -> Option<Self> {
        let is_within =
            |&steps: &u32| (heights[0]..=heights[1]).contains(&self.height_after(steps));
        let all = 0..self.columns.len() as u32;
        let (first, last) = (all.clone().find(is_within)?, all.clone().rfind(is_within)?);
        Some(Self {
            columns: self.columns.start + first as u16..self.columns.start + last as u16 + 1,
            height: self.height + self.slope * f64::from(first),
            ..self
        })
    }
}

/// The outermost comes first, and the later of two in a plane.
#[inline]
fn rank(hit: &SurveyHit) -> Reverse<i64> {
    let bits = hit.height.to_bits() as i32;
    Reverse(i64::from(bits ^ (bits >> 31 & i32::MAX)) << 32 | i64::from(hit.triangle))
}

/// Keeps their order within each row. Returns where each of `rows` ends in `sorted`.
fn sort_by_row<'a>(
    spans: impl Iterator<Item = &'a Span> + Clone,
    rows: Range<usize>,
    sorted: &mut Vec<Span>,
) -> Vec<usize> {
    let row = |span: &Span| usize::from(span.row) - rows.start;
    let (mut next, mut total) = (vec![0; rows.len()], 0);
    spans.clone().for_each(|span| next[row(span)] += 1);
    for next in &mut next {
        total += core::mem::replace(next, total);
    }
    sorted.resize(total, Span::default());
    spans.for_each(|span| {
        sorted[next[row(span)]] = span.clone();
        next[row(span)] += 1;
    });
    next
}

fn find_spans<'a>(
    grid: &Grid,
    side: Side,
    shapes: impl Iterator<Item = (&'a Triangle, u32)>,
    spans: &mut Vec<Span>,
    triangles: &mut Vec<(f32, Range<u32>)>,
) {
    let (outward, size, space) = (side.outward(), side.place(grid.counts), grid.bounds());
    let [near, far] = [space.min, space.max].map(|corner| corner.dot(outward));
    let on_grid = |corner: Vec3| {
        (side.flat(corner - grid.origin).as_dvec2() / f64::from(grid.cell)).extend(1.0)
    };
    spans.clear();
    triangles.clear();
    for (shape, triangle) in shapes {
        if !shape.two_sided && shape.area_vector().dot(outward) <= 0.0 {
            continue;
        }
        let [a, b, c] = shape.corners;
        let Some(scan) = Scan::new([on_grid(a), on_grid(b), on_grid(c)], true, size) else {
            continue;
        };
        let heights = Vec3::new(a.dot(outward), b.dot(outward), c.dot(outward)).as_dvec3();
        let (slope, first) = (scan.step().dot(heights), spans.len() as u32);
        spans.extend(scan.spans().filter_map(|(row, columns)| {
            let height = scan.raw_weights(columns.start, row).dot(heights);
            let (row, columns) = (row as u16, columns.start as u16..columns.end as u16);
            // Parts parked far off are not the car.
            Span { row, columns, triangle, height, slope }.within([near.min(far), near.max(far)])
        }));
        triangles.push((heights.element_sum() as f32, first..spans.len() as u32));
    }
}
