//! One level of a texture.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use glam::{UVec2, Vec2, Vec4};

/// One level of a texture: sRGB with straight alpha, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mip<'a> {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// `width * height` of them.
    pub pixels: Cow<'a, [[u8; 4]]>,
}

#[inline]
fn as_floats(texel: [u8; 4]) -> Vec4 {
    Vec4::from_array(texel.map(f32::from))
}

/// A colour counts as much as it is solid, so that a colour key leaves no fringe. Alpha is the plain
/// mean, which is the share that a cut-out covers.
#[inline]
fn mean(texels: impl Iterator<Item = [u8; 4]>) -> [u8; 4] {
    let (mut sum, mut count) = ([0_u32; 4], 0);
    for [r, g, b, alpha] in texels.map(|texel| texel.map(u32::from)) {
        sum = [sum[0] + r * alpha, sum[1] + g * alpha, sum[2] + b * alpha, sum[3] + alpha];
        count += 1;
    }
    let share = 1.0 / sum[3].max(1) as f32;
    let [r, g, b] = [0, 1, 2].map(|channel| (sum[channel] as f32 * share + 0.5) as u8);
    [r, g, b, ((sum[3] + count / 2) / count) as u8]
}

#[inline]
fn mean_of_four(texels: [[u8; 4]; 4]) -> [u8; 4] {
    if texels.iter().all(|texel| texel[3] == texels[0][3]) {
        let sum = |channel: usize| texels.iter().map(|t| u16::from(t[channel])).sum::<u16>();
        [0, 1, 2, 3].map(|channel| ((sum(channel) + 2) / 4) as u8)
    } else {
        mean(texels.into_iter())
    }
}

impl Mip<'_> {
    /// Half the size, rounded down. `None` if it is one texel already.
    pub fn halved(&self) -> Option<Mip<'static>> {
        if self.pixels.len() <= 1 {
            return None;
        }
        let [width, height] = [self.width, self.height].map(|side| side as usize);
        let [new_width, new_height] = [width, height].map(|side| (side / 2).max(1));
        let mut pixels = Vec::with_capacity(new_width * new_height);
        if width.is_multiple_of(2) && height.is_multiple_of(2) {
            for rows in self.pixels.chunks_exact(2 * width) {
                let [upper, lower] = [&rows[..width], &rows[width..]].map(|row| row.as_chunks().0);
                let squares = upper.iter().zip(lower);
                pixels.extend(squares.map(|(&[a, b], &[c, d])| mean_of_four([a, b, c, d])));
            }
        } else {
            // Two texels, or three where an odd size leaves one over.
            let sources = |at: usize, from: usize, to: usize| at * from / to..(at + 1) * from / to;
            let columns: Vec<_> = (0..new_width).map(|x| sources(x, width, new_width)).collect();
            for rows in (0..new_height).map(|y| sources(y, height, new_height)) {
                pixels.extend(columns.iter().map(|columns| {
                    let row = |y: usize| &self.pixels[y * width..][columns.clone()];
                    mean(rows.clone().flat_map(row).copied())
                }));
            }
        }
        Some(Mip { width: new_width as u32, height: new_height as u32, pixels: pixels.into() })
    }

    pub(crate) fn halved_times(mut self, times: u32) -> Self {
        for _ in 0..times {
            let Some(half) = self.halved() else { break };
            self = half;
        }
        self
    }

    /// With each texel repeated. It must have some.
    pub(crate) fn stretched(&self, UVec2 { x: width, y: height }: UVec2) -> Mip<'static> {
        let source = |at: u32, from: u32, to: u32| at as usize * from as usize / to as usize;
        let rows = (0..height).map(|y| source(y, self.height, height) * self.width as usize);
        let row = |start: usize| {
            (0..width).map(move |x| self.pixels[start + source(x, self.width, width)])
        };
        Mip { width, height, pixels: rows.flat_map(row).collect() }
    }

    /// `uv` along one axis, brought within 0 to 1 and scaled to texels.
    #[inline]
    fn place(&self, uv: Vec2, repeat: [bool; 2], axis: usize) -> (f32, usize) {
        let size = [self.width, self.height][axis];
        let at = uv[axis];
        // Several times faster than libm's floor.
        let floor = |at: f32| at as i64 as f32 - f32::from(at < at as i64 as f32);
        let at = if repeat[axis] { (at - floor(at)).clamp(0.0, 1.0) } else { at.clamp(0.0, 1.0) };
        (if at.is_finite() { at * size as f32 } else { 0.0 }, size as usize - 1)
    }

    #[inline]
    pub(crate) fn nearest(&self, uv: Vec2, repeat: [bool; 2]) -> Vec4 {
        if self.pixels.is_empty() {
            return Vec4::ONE;
        }
        let [x, y] = [0, 1].map(|axis| {
            let (at, last) = self.place(uv, repeat, axis);
            (at as usize).min(last)
        });
        as_floats(self.pixels[y * self.width as usize + x]) / 255.0
    }

    #[inline]
    pub(crate) fn bilinear(&self, uv: Vec2, repeat: [bool; 2]) -> Vec4 {
        if self.pixels.is_empty() {
            return Vec4::ONE;
        }
        let taps = |axis: usize| {
            let (at, last) = self.place(uv, repeat, axis);
            // Counted from the texel before the first, so that truncation rounds down.
            let next = ((at + 0.5) as u32 as usize).min(last + 1);
            let (before, after) = if repeat[axis] { (last, 0) } else { (0, last) };
            let second = if next > last { after } else { next };
            (next.checked_sub(1).unwrap_or(before), second, at + 0.5 - next as f32)
        };
        let ((left, right, across), (top, bottom, down)) = (taps(0), taps(1));
        let weighted = |texel: [u8; 4]| as_floats(texel).with_w(255.0) * f32::from(texel[3]);
        let row = |y: usize| {
            let row = &self.pixels[y * self.width as usize..];
            weighted(row[left]).lerp(weighted(row[right]), across)
        };
        let sum = row(top).lerp(row(bottom), down);
        (sum / sum.w.max(1e-6)).with_w(sum.w * (1.0 / (255.0 * 255.0)))
    }
}
