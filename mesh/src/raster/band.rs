//! A few rows of a picture, as wide as what shows in them.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Vec3, Vec4};

use super::drawn::Drawn;
use super::frame::{Frame, Value};
use super::layers::{Layer, Layers};
use crate::blend::{Blend, SOLID_ALPHA, is_visible};
use crate::face::Fragment;
use crate::square::Square;

/// Depths within this ratio are one plane, and the later triangle shows.
const SAME_DEPTH: f32 = 3e-7;
/// Rounding grows with a point's distance from the model's origin too, which is up to this many metres.
const ROUNDING_REACH: f32 = 30.0;

/// A triangle, after its rows.
type Listed<'a> = (Range<usize>, &'a Drawn<'a>);

/// The pixels of one row that a triangle covers.
struct Span<'a> {
    drawn: &'a Drawn<'a>,
    y: usize,
    columns: Range<usize>,
    /// Whether any of them took it as solid.
    is_solid: bool,
    /// Outside these columns it blends nothing.
    blended: Range<usize>,
}

/// A pixel of a span that is to be shaded.
struct Point {
    x: usize,
    weights: Vec3,
    texel: Vec4,
}

pub(super) struct Band<'a, T> {
    /// Its count of what is seen runs on from band to band.
    pub(super) frame: Frame<T>,
    /// Its first column and row in the picture.
    pub(super) corner: [usize; 2],
    spans: Vec<Span<'a>>,
    /// Of the pixels that a triangle with holes has taken, as they had to be looked up for that.
    squares: Vec<Square>,
    /// A span is shaded in short loops, in which the processor works on several pixels at once.
    points: Vec<Point>,
    values: Vec<T>,
    layers: Layers<T>,
    solid_depth: Vec<f32>,
}

/// The nearest depth that is still in the same plane.
#[inline(always)]
fn front_of(depth: f32) -> f32 {
    depth - SAME_DEPTH * (depth.abs() + ROUNDING_REACH)
}

impl<'a, T: Value> Band<'a, T> {
    pub(super) fn new(triangles: usize) -> Self {
        Self {
            frame: Frame::clear([0; 2], triangles),
            corner: [0; 2],
            spans: Vec::new(),
            squares: Vec::new(),
            points: Vec::new(),
            values: Vec::new(),
            layers: Layers::default(),
            solid_depth: Vec::new(),
        }
    }

    /// Moves to other rows, with nothing drawn. Its sides lie at multiples of `factor`.
    pub(super) fn start(&mut self, rows: Range<usize>, factor: usize, listed: &[Listed<'a>]) {
        let (mut left, mut right) = (usize::MAX, 0);
        let crosses = |(own, _): &&Listed| (own.start < rows.end) & (rows.start < own.end);
        self.spans.clear();
        for &(_, drawn) in listed.iter().filter(crosses) {
            for (y, columns) in drawn.scan.spans_in(rows.clone()) {
                (left, right) = (left.min(columns.start), right.max(columns.end));
                let blended = columns.clone();
                self.spans.push(Span { drawn, y, columns, is_solid: false, blended });
            }
        }
        self.corner = [left.min(right) / factor * factor, rows.start];
        self.frame.start_again([right.next_multiple_of(factor) - self.corner[0], rows.len()]);
        self.squares.resize(self.frame.depth.len().max(self.squares.len()), Square::WHITE);
    }

    pub(super) fn draw(&mut self, shade: &impl Fn(&Fragment<'_>) -> T) {
        let mut spans = core::mem::take(&mut self.spans);
        for span in
            spans.iter_mut().filter(|it| it.drawn.blend < Blend::Glass || it.drawn.has_frame)
        {
            self.write_depth(span);
        }
        spans.iter().filter(|span| span.is_solid).for_each(|span| self.shade_solid(span, shade));
        spans.retain(|span| span.drawn.blend >= Blend::Glass && !span.blended.is_empty());
        if !spans.is_empty() {
            spans.sort_by_key(|span| span.drawn.face.index);
            // Glass is tested against solid surfaces only.
            self.solid_depth.clone_from(&self.frame.depth);
            self.layers.start_again(self.frame.depth.len());
            spans.iter().for_each(|span| self.add_layers(span, shade));
            self.layers.lay_over(&mut self.frame);
        }
        self.spans = spans;
    }

    #[inline(always)]
    fn pixels(&self, y: usize, columns: &Range<usize>) -> Range<usize> {
        let first = (y - self.corner[1]) * self.frame.size[0] + columns.start - self.corner[0];
        first..first + columns.len()
    }

    fn write_depth(&mut self, span: &mut Span) {
        let Span { drawn, y, ref columns, .. } = *span;
        let (pixels, depth_at) = (self.pixels(y, columns), drawn.depths(y, columns.start));
        let (own, mut texels) = (Some(drawn.face.index as u32), None);
        let (mut is_solid, mut first, mut end) = (false, columns.end, columns.start);
        let mut may_blend = |x: usize| (first, end) = (first.min(x), x + 1);
        let Frame { depth, triangle, .. } = &mut self.frame;
        let kept = depth[pixels.clone()].iter_mut().zip(&mut triangle[pixels.clone()]);
        for (x, ((nearest, triangle), kept)) in
            columns.clone().zip(kept.zip(&mut self.squares[pixels]))
        {
            let depth = depth_at(x);
            let shows = front_of(depth) <= *nearest;
            if !shows {
                continue;
            } else if own < *triangle && depth >= front_of(*nearest) {
                // A later triangle lies in its plane.
                may_blend(x);
                continue;
            } else if drawn.blend != Blend::Opaque {
                let texels = texels.get_or_insert_with(|| drawn.texels(y, columns));
                let square = texels.square(drawn.scan.weights(x, y));
                let alpha = square.alpha();
                if !texels.is_solid(alpha, x, y) {
                    if alpha > 0.0 {
                        may_blend(x);
                    }
                    continue;
                }
                *kept = square;
            }
            (*nearest, *triangle, is_solid) = (depth, own, true);
        }
        (span.is_solid, span.blended) = (is_solid, first..end);
    }

    fn shade_solid(&mut self, span: &Span, shade: &impl Fn(&Fragment<'_>) -> T) {
        let (&Span { drawn, y, ref columns, .. }, mut texels) = (span, None);
        let (own, pixels) = (Some(drawn.face.index as u32), self.pixels(y, columns));
        self.points.clear();
        for (x, pixel) in columns.clone().zip(pixels.clone()) {
            if self.frame.triangle[pixel] == own {
                let weights = drawn.scan.weights(x, y);
                let texel = match drawn.blend {
                    _ if drawn.texture.is_none() => Vec4::ONE,
                    Blend::Opaque => texels
                        .get_or_insert_with(|| drawn.texels(y, columns))
                        .square(weights)
                        .filtered(),
                    _ => self.squares[pixel].filtered(),
                };
                self.points.push(Point { x, weights, texel });
            }
        }
        self.shade_points(drawn, shade);
        for (point, &value) in self.points.iter().zip(&self.values) {
            let pixel = pixels.start + point.x - columns.start;
            (self.frame.values[pixel], self.frame.coverage[pixel]) = (value, 1.0);
        }
    }

    fn add_layers(&mut self, span: &Span, shade: &impl Fn(&Fragment<'_>) -> T) {
        let (&Span { drawn, y, ref columns, ref blended, .. }, mut texels) = (span, None);
        let (own, is_glass) = (Some(drawn.face.index as u32), drawn.blend == Blend::Glass);
        let (pixels, depth_at) = (self.pixels(y, blended), drawn.depths(y, columns.start));
        let opacity = |alpha: f32| (alpha * drawn.opacity).min(1.0);
        self.points.clear();
        for (x, pixel) in blended.clone().zip(pixels.clone()) {
            if front_of(depth_at(x)) <= self.solid_depth[pixel] && self.frame.triangle[pixel] != own
            {
                let weights = drawn.scan.weights(x, y);
                let square = texels.get_or_insert_with(|| drawn.texels(y, columns)).square(weights);
                let alpha = square.alpha();
                if is_visible(opacity(alpha)) && !(drawn.has_frame && alpha >= SOLID_ALPHA) {
                    self.points.push(Point { x, weights, texel: square.filtered() });
                }
            }
        }
        self.shade_points(drawn, shade);
        for (point, &value) in self.points.iter().zip(&self.values) {
            let pixel = pixels.start + point.x - blended.start;
            let (depth, alpha) = (depth_at(point.x), opacity(point.texel.w));
            let layer =
                Layer { depth, value: value * alpha, hides: if is_glass { alpha } else { 0.0 } };
            self.layers.insert(pixel, layer, |other| front_of(depth) <= other);
            if is_glass && depth < self.frame.depth[pixel] {
                (self.frame.depth[pixel], self.frame.triangle[pixel]) = (depth, own);
            }
        }
    }

    /// As the shader's only caller, this gets it inlined.
    #[inline(never)]
    fn shade_points(
        &mut self,
        &Drawn { face, time, .. }: &Drawn,
        shade: &impl Fn(&Fragment<'_>) -> T,
    ) {
        self.values.clear();
        let value = |point: &Point| shade(&face.fragment(point.weights, point.texel, time));
        self.values.extend(self.points.iter().map(value));
        self.frame.seen[face.index] += self.points.len() as u32;
    }
}
