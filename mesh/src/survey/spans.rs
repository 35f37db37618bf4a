//! Triangles cut into the runs of cells that they cover from one side.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use super::grid::{Grid, Side};
use super::map::Window;
use crate::raster::Scan;
use crate::triangle::Triangle;

/// The cells of one row that a triangle covers. A car has some 100,000, so it is kept small.
#[derive(Clone, Default)]
pub(super) struct Span {
    row: u16,
    pub(super) columns: Range<u16>,
    pub(super) triangle: u32,
    /// Over the first of them, and the step to the next.
    height: f64,
    slope: f64,
}

impl Span {
    #[inline]
    pub(super) fn height_after(&self, steps: f64) -> f32 {
        (self.height + self.slope * steps) as f32
    }

    /// Heights rise or fall all along it, so those in a range are next to each other.
    fn within(self, heights: [f32; 2]) -> Option<Self> {
        let is_within =
            |&steps: &u32| (heights[0]..=heights[1]).contains(&self.height_after(steps.into()));
        let all = 0..self.columns.len() as u32;
        let (first, last) = (all.clone().find(is_within)?, all.clone().rfind(is_within)?);
        Some(Self {
            columns: self.columns.start + first as u16..self.columns.start + last as u16 + 1,
            height: self.height + self.slope * f64::from(first),
            ..self
        })
    }
}

/// Those of one side. The sides take turns with its memory.
#[derive(Default)]
pub(super) struct Spans {
    by_triangle: Vec<Span>,
    /// How far out each triangle lies, and its range of those.
    triangles: Vec<(f32, Range<u32>)>,
    by_row: Vec<Span>,
    /// Where each of the window's rows starts in those, and where the last ends.
    row_starts: Vec<usize>,
}

impl Spans {
    /// Returns the rectangle that holds them.
    pub(super) fn find<'a>(
        &mut self,
        grid: &Grid,
        side: Side,
        shapes: impl Iterator<Item = (&'a Triangle, u32)>,
    ) -> Window {
        self.cut(grid, side, shapes);
        let ends = |span: &Span| ([span.columns.start, span.row], [span.columns.end, span.row + 1]);
        let (first, end) = (self.by_triangle.iter().map(ends))
            .reduce(|(a, b), (c, d)| {
                ([a[0].min(c[0]), a[1].min(c[1])], [b[0].max(d[0]), b[1].max(d[1])])
            })
            .unwrap_or_default();
        let [first, end] = [first, end].map(|corner| corner.map(usize::from));
        self.sort_by_row(first[1]..end[1]);
        Window { side, first, size: [end[0] - first[0], end[1] - first[1]] }
    }

    /// How many cells they cover, with repeats.
    pub(super) fn cells(&self) -> usize {
        self.by_row.iter().map(|span| span.columns.len()).sum()
    }

    /// Those of each row, roughly from the innermost.
    pub(super) fn rows(&self) -> impl Iterator<Item = &[Span]> {
        self.row_starts.windows(2).map(|row| &self.by_row[row[0]..row[1]])
    }

    fn cut<'a>(
        &mut self,
        grid: &Grid,
        side: Side,
        shapes: impl Iterator<Item = (&'a Triangle, u32)>,
    ) {
        let Self { by_triangle: spans, triangles, .. } = self;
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
                Span { row, columns, triangle, height, slope }
                    .within([near.min(far), near.max(far)])
            }));
            triangles.push((heights.element_sum() as f32, first..spans.len() as u32));
        }
    }

    fn sort_by_row(&mut self, rows: Range<usize>) {
        let Self { by_triangle, triangles, by_row, row_starts } = self;
        let row = |span: &Span| usize::from(span.row) - rows.start;
        *row_starts = vec![0; rows.len() + 1];
        by_triangle.iter().for_each(|span| row_starts[row(span)] += 1);
        let mut total = 0;
        for start in &mut *row_starts {
            total += *start;
            *start = total;
        }
        by_row.resize(total, Span::default());
        // Each row fills from its end.
        triangles.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for (_, own) in triangles {
            for span in &by_triangle[own.start as usize..own.end as usize] {
                row_starts[row(span)] -= 1;
                by_row[row_starts[row(span)]] = span.clone();
            }
        }
    }
}
