//! Scan conversion in homogeneous coordinates (Olano and Greer, 1997), which needs no clipping.

use core::ops::Range;

use glam::{DMat3, DVec3, Vec3};

/// A triangle on a grid of pixels.
#[derive(Clone, Debug)]
pub struct Scan {
    /// For each corner, the line opposite it; positive on the inside.
    edges: [DVec3; 3],
    /// Takes a pixel (x, y, 1) to the corners' weights, each divided by w.
    weights: DMat3,
    rows: Range<usize>,
    width: usize,
}

/// The first pixel whose middle lies at or after `at`.
#[inline]
fn pixel_from(at: f64, limit: usize) -> usize {
    let before = ((at + 0.5) as usize).min(limit);
    before - usize::from(before > 0 && before as f64 == at + 0.5)
}

impl Scan {
    /// From corners in homogeneous pixels, with y down. `None` if the triangle shows its back, is not
    /// finite, or misses every pixel's middle.
    #[inline]
    pub fn new(
        [a, b, c]: [DVec3; 3],
        two_sided: bool,
        [width, height]: [usize; 2],
    ) -> Option<Self> {
        let edges = [b.cross(c), c.cross(a), a.cross(b)];
        let volume = a.dot(edges[0]);
        if !volume.is_normal() || (volume < 0.0 && !two_sided) {
            return None;
        }
        let rows = if a.z.min(b.z).min(c.z) > 0.0 {
            let [a, b, c] = [a, b, c].map(|corner| corner.truncate() / corner.z);
            let (min, max) = (a.min(b).min(c), a.max(b).max(c));
            let columns = pixel_from(min.x, width)..pixel_from(max.x, width);
            if columns.is_empty() {
                0..0
            } else {
                pixel_from(min.y, height)..pixel_from(max.y, height)
            }
        } else {
            0..height
        };
        (!rows.is_empty()).then(|| Self {
            edges: edges.map(|edge| edge * volume.signum()),
            weights: DMat3::from_cols(edges[0], edges[1], edges[2]).transpose() * volume.recip(),
            rows,
            width,
        })
    }

    /// Each row, with the columns covered. Neighbours compute a shared edge alike, so no pixel is missed or drawn twice.
    #[inline]
    pub fn spans(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.spans_in(self.rows())
    }

    #[inline]
    pub(super) fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    #[inline]
    pub(super) fn spans_in(
        &self,
        rows: Range<usize>,
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        (rows.start.max(self.rows.start)..rows.end.min(self.rows.end)).filter_map(|y| {
            let mut span = 0..self.width;
            for edge in self.edges {
                let offset = edge.y * (y as f64 + 0.5) + edge.z;
                if edge.x > 0.0 {
                    span.start = span.start.max(pixel_from(-offset / edge.x, self.width));
                } else if edge.x < 0.0 {
                    span.end = span.end.min(pixel_from(-offset / edge.x, self.width));
                } else if offset < 0.0 {
                    return None;
                }
            }
            (!span.is_empty()).then_some((y, span))
        })
    }

    /// The corners' weights at a pixel's middle, each divided by w.
    #[inline]
    pub(crate) fn raw_weights(&self, x: usize, y: usize) -> DVec3 {
        self.weights * DVec3::new(f64::from(x as u32) + 0.5, f64::from(y as u32) + 0.5, 1.0)
    }

    /// How [`raw_weights`](Self::raw_weights) changes from one pixel to the next on the right.
    #[inline]
    pub(crate) fn step(&self) -> DVec3 {
        self.weights.x_axis
    }

    /// The corners' weights at a pixel's middle, which sum to 1.
    #[inline]
    pub fn weights(&self, x: usize, y: usize) -> Vec3 {
        let raw = self.raw_weights(x, y).as_vec3();
        raw / raw.element_sum()
    }
}
