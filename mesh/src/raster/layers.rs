//! The see-through surfaces over each pixel, in order of depth.

use alloc::vec::Vec;

use super::frame::{Frame, Value, refill};

/// Past this many over one pixel, the farthest two are joined, which bounds the memory.
const MOST_LAYERS: usize = 24;
const END: u32 = u32::MAX;

/// One see-through surface over one pixel.
#[derive(Clone, Copy)]
pub(super) struct Layer<T> {
    pub(super) depth: f32,
    /// Multiplied by alpha.
    pub(super) value: T,
    /// The share of what lies behind it that it hides.
    pub(super) hides: f32,
}

impl<T: Value> Layer<T> {
    fn over(self, behind: Self) -> Self {
        let left = 1.0 - self.hides;
        Self {
            value: self.value + behind.value * left,
            hides: self.hides + behind.hides * left,
            ..self
        }
    }
}

/// A list for each pixel, from the nearest. Each entry has the index of the next.
#[derive(Default)]
pub(super) struct Layers<T> {
    nearest: Vec<u32>,
    entries: Vec<(Layer<T>, u32)>,
    /// An entry that a joining freed.
    spare: Option<u32>,
}

impl<T: Value> Layers<T> {
    pub(super) fn start_again(&mut self, pixels: usize) {
        refill(&mut self.nearest, pixels, END);
        self.entries.clear();
        self.spare = None;
    }

    /// Puts a layer before the first that `is_behind` it, by that one's depth.
    #[inline]
    pub(super) fn insert(
        &mut self,
        pixel: usize,
        layer: Layer<T>,
        is_behind: impl Fn(f32) -> bool,
    ) {
        let (mut before, mut after) = (None, self.nearest[pixel]);
        while let Some(&(other, next)) = self.entries.get(after as usize) {
            if is_behind(other.depth) {
                break;
            }
            (before, after) = (Some(after), next);
        }
        let index = self.spare.take().unwrap_or(self.entries.len() as u32);
        match self.entries.get_mut(index as usize) {
            Some(entry) => *entry = (layer, after),
            None => self.entries.push((layer, after)),
        }
        *before.map_or(&mut self.nearest[pixel], |at| &mut self.entries[at as usize].1) = index;

        let last = self.chain(pixel).nth(MOST_LAYERS - 1);
        if let Some(last) = last.filter(|&last| self.entries[last].1 != END) {
            let (layer, extra) = self.entries[last];
            self.entries[last] = (layer.over(self.entries[extra as usize].0), END);
            self.spare = Some(extra);
        }
    }

    pub(super) fn lay_over(&self, frame: &mut Frame<T>) {
        for pixel in 0..self.nearest.len() {
            let layers = self.chain(pixel).map(|index| self.entries[index].0);
            if let Some(Layer { value, hides, .. }) = layers.reduce(Layer::over) {
                frame.values[pixel] = value + frame.values[pixel] * (1.0 - hides);
                frame.coverage[pixel] += (1.0 - frame.coverage[pixel]) * hides;
            }
        }
    }

    #[inline]
    fn chain(&self, pixel: usize) -> impl Iterator<Item = usize> {
        let listed = |index: u32| (index != END).then_some(index as usize);
        core::iter::successors(listed(self.nearest[pixel]), move |&at| listed(self.entries[at].1))
    }
}
