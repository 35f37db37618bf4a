//! What the rasteriser makes.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Add, Mul};

use glam::{UVec2, Vec3};

use crate::picture::Picture;
use crate::srgb;

/// Anything that can be blended like a colour. The default is nothing at all.
pub trait Value: Copy + Default + Add<Output = Self> + Mul<f32, Output = Self> {}

impl<T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>> Value for T {}

/// A picture over a clear background. Its pixels run in rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame<T> {
    /// Width and height.
    pub size: [usize; 2],
    /// What the shader gave, multiplied by coverage. Add the background times what is left.
    pub values: Vec<T>,
    /// How much of the background is hidden, from 0 to 1.
    pub coverage: Vec<f32>,
    /// Along the line of sight, to the nearest solid surface or glass. Infinite where there is none.
    pub depth: Vec<f32>,
    /// The index of the triangle at that depth.
    pub triangle: Vec<Option<u32>>,
    /// For each of the mesh's triangles, how many pixels it adds to, through glass or not.
    pub seen: Vec<u32>,
}

pub(super) fn refill<T: Clone>(items: &mut Vec<T>, length: usize, item: T) {
    items.clear();
    items.resize(length, item);
}

impl<T: Value> Frame<T> {
    pub(super) fn clear(size: [usize; 2], triangles: usize) -> Self {
        let (values, coverage, depth, triangle) = Default::default();
        let mut frame = Self { size, values, coverage, depth, triangle, seen: vec![0; triangles] };
        frame.start_again(size);
        frame
    }

    /// Clears all but what was seen.
    pub(super) fn start_again(&mut self, size: [usize; 2]) {
        let pixels = size[0] * size[1];
        self.size = size;
        refill(&mut self.values, pixels, T::default());
        refill(&mut self.coverage, pixels, 0.0);
        refill(&mut self.depth, pixels, f32::INFINITY);
        refill(&mut self.triangle, pixels, None);
    }

    /// Averages squares of `factor` pixels a side, as drawn by [`Camera::enlarged`](crate::Camera::enlarged).
    /// The nearest pixel of each gives the depth and triangle.
    pub fn shrunk(self, factor: usize) -> Self {
        let factor = factor.max(1);
        let mut small = Self::clear(self.size.map(|side| side / factor), 0);
        small.add_shrunk(&self, [0; 2], factor);
        Self { seen: self.seen, ..small }
    }

    /// The same into a part of this frame that is still clear, from a column and row.
    pub(super) fn add_shrunk(&mut self, large: &Self, [left, top]: [usize; 2], factor: usize) {
        let share = 1.0 / (factor * factor) as f32;
        for y in 0..large.size[1] / factor * factor {
            let row = (top + y / factor) * self.size[0] + left;
            for x in 0..large.size[0] / factor {
                let (to, first) = (row + x, y * large.size[0] + x * factor);
                for from in first..first + factor {
                    self.values[to] = self.values[to] + large.values[from] * share;
                    self.coverage[to] += large.coverage[from] * share;
                    if large.depth[from] < self.depth[to] {
                        (self.depth[to], self.triangle[to]) =
                            (large.depth[from], large.triangle[from]);
                    }
                }
            }
        }
    }
}

impl Frame<Vec3> {
    /// The picture over a background, for a shader that gave [stored values](srgb::encode). The
    /// background is one too.
    pub fn over(&self, background: Vec3) -> Picture {
        let pixels = self.values.iter().zip(&self.coverage);
        Picture {
            size: UVec2::from_array(self.size.map(|side| side as u32)),
            pixels: pixels
                .map(|(&value, coverage)| srgb::quantize(value + background * (1.0 - coverage)))
                .collect(),
        }
    }
}
