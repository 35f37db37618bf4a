//! The hits of one side.

use alloc::vec;
use alloc::vec::Vec;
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
pub(super) struct Span {
    row: u16,
    columns: Range<u16>,
    triangle: u32,
    /// Over the first of them, and the step to the next.
    height: f64,
    slope: f64,
}

impl SideView {
    /// `spans` is room to work in.
    pub(super) fn draw<'a>(
        grid: &Grid,
        side: Side,
        shapes: impl Iterator<Item = (&'a Triangle, u32)>,
        spans: &mut Vec<Span>,
    ) -> Self {
        find_spans(grid, side, shapes, spans);
        let ends = |span: &Span| ([span.columns.start, span.row], [span.columns.end, span.row + 1]);
        let (first, end) = (spans.iter().map(ends))
            .reduce(|(a, b), (c, d)| {
                ([a[0].min(c[0]), a[1].min(c[1])], [b[0].max(d[0]), b[1].max(d[1])])
            })
            .unwrap_or_default();
        let [first, end] = [first, end].map(|corner| corner.map(usize::from));
        let window = Window { side, first, size: [end[0] - first[0], end[1] - first[1]] };
        let cells = |span: &Span| {
            let (column, row) = (usize::from(span.columns.start), usize::from(span.row));
            let start = (row - first[1]) * window.size[0] + column - first[0];
            start..start + span.columns.len()
        };

        // A counting sort by cell, which fills each from its end, so the later of two in a plane is first.
        let mut starts = vec![0_u32; window.size[0] * window.size[1] + 1];
        spans.iter().for_each(|span| starts[cells(span)].iter_mut().for_each(|it| *it += 1));
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut hits = vec![SurveyHit::default(); total as usize];
        for span in &*spans {
            for (start, steps) in starts[cells(span)].iter_mut().zip(0..) {
                *start -= 1;
                hits[*start as usize] =
                    SurveyHit { height: span.height_after(steps), triangle: span.triangle };
            }
        }
        for cell in starts.windows(2).filter(|cell| cell[1] - cell[0] > 1) {
            let line = &mut hits[cell[0] as usize..cell[1] as usize];
            line.sort_by(|a, b| b.height.total_cmp(&a.height));
        }
        Self { window, starts, hits }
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

fn find_spans<'a>(
    grid: &Grid,
    side: Side,
    shapes: impl Iterator<Item = (&'a Triangle, u32)>,
    spans: &mut Vec<Span>,
) {
    let (outward, size, space) = (side.outward(), side.place(grid.counts), grid.bounds());
    let [near, far] = [space.min, space.max].map(|corner| corner.dot(outward));
    let on_grid = |corner: Vec3| {
        (side.flat(corner - grid.origin).as_dvec2() / f64::from(grid.cell)).extend(1.0)
    };
    spans.clear();
    for (shape, triangle) in shapes {
        if !shape.two_sided && shape.area_vector().dot(outward) <= 0.0 {
            continue;
        }
        let [a, b, c] = shape.corners;
        let Some(scan) = Scan::new([on_grid(a), on_grid(b), on_grid(c)], true, size) else {
            continue;
        };
        let heights = Vec3::new(a.dot(outward), b.dot(outward), c.dot(outward)).as_dvec3();
        let slope = scan.step().dot(heights);
        spans.extend(scan.spans().filter_map(|(row, columns)| {
            let height = scan.raw_weights(columns.start, row).dot(heights);
            let (row, columns) = (row as u16, columns.start as u16..columns.end as u16);
            // Parts parked far off are not the car.
            Span { row, columns, triangle, height, slope }.within([near.min(far), near.max(far)])
        }));
    }
}
