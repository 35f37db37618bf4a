//! One level of a texture.

use alloc::borrow::Cow;

use glam::{UVec2, Vec2, Vec4};

use crate::halving::halved;
use crate::square::{Square, as_floats};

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

impl Mip<'_> {
    /// Half the size, rounded down. `None` if it is one texel already.
    pub fn halved(&self) -> Option<Mip<'static>> {
        if self.pixels.len() <= 1 {
            return None;
        }
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        Some(Mip { width, height, pixels: halved(&self.pixels, self.width as usize).into() })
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
    #[inline(always)]
    fn place(&self, uv: Vec2, repeat: [bool; 2], axis: usize) -> (f32, usize) {
        let size = [self.width, self.height][axis];
        let at = uv[axis];
        // Several times faster than libm's floor.
        let floor = |at: f32| at as i64 as f32 - f32::from(at < at as i64 as f32);
        let at = match at {
            0.0..1.0 => at,
            _ if at.is_nan() => 0.0,
            _ if repeat[axis] => (at - floor(at)).clamp(0.0, 1.0),
            _ => at.clamp(0.0, 1.0),
        };
        (at * size as f32, size as usize - 1)
    }

    #[inline(always)]
    pub(crate) fn nearest(&self, uv: Vec2, repeat: [bool; 2]) -> Vec4 {
        if self.pixels.is_empty() {
            return Vec4::ONE;
        }
        let ((x, last_x), (y, last_y)) = (self.place(uv, repeat, 0), self.place(uv, repeat, 1));
        let (x, y) = ((x as u32 as usize).min(last_x), (y as u32 as usize).min(last_y));
        as_floats(self.pixels[y * self.width as usize + x]) / 255.0
    }

    #[inline(always)]
    pub(crate) fn square(&self, uv: Vec2, repeat: [bool; 2]) -> Square {
        // Counted from the texel before the first, so that truncation rounds down.
        let size = Vec2::new(self.width as f32, self.height as f32);
        let (at, width) = (uv * size + 0.5, self.width as usize);
        if !(1.0..size.x).contains(&at.x) || !(1.0..size.y).contains(&at.y) {
            return self.square_at_edge(uv, repeat);
        }
        let (x, y) = (at.x as i32, at.y as i32);
        let texels = &self.pixels[(y as usize - 1) * width + x as usize - 1..][..width + 2];
        Square {
            texels: [texels[0], texels[1], texels[width], texels[width + 1]],
            shares: at - Vec2::new(x as f32, y as f32),
        }
    }

    fn square_at_edge(&self, uv: Vec2, repeat: [bool; 2]) -> Square {
        if self.pixels.is_empty() {
            return Square::WHITE;
        }
        let taps = |axis: usize| {
            let (at, last) = self.place(uv, repeat, axis);
            let next = ((at + 0.5) as u32 as usize).min(last + 1);
            let (before, after) = if repeat[axis] { (last, 0) } else { (0, last) };
            let second = if next > last { after } else { next };
            (next.checked_sub(1).unwrap_or(before), second, at + 0.5 - next as f32)
        };
        let ((left, right, across), (top, bottom, down)) = (taps(0), taps(1));
        let at = |x: usize, y: usize| self.pixels[y * self.width as usize + x];
        let texels = [at(left, top), at(right, top), at(left, bottom), at(right, bottom)];
        Square { texels, shares: Vec2::new(across, down) }
    }
}
