//! Sun, sky and tone mapping. railod-render's `frame.wgsl` repeats these formulas.

use glam::Vec3;
use railod_mesh::{
    Camera, Fragment, Frame, Mesh, RenderOptions, TimeOfDay, render_supersampled, srgb,
};

/// The light that falls on everything, and the colours behind it. All colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    /// The unit direction toward the sun.
    pub to_sun: Vec3,
    /// The sun's light on a surface that faces it.
    pub sun: Vec3,
    /// Ambient light on a surface that faces up.
    pub above: Vec3,
    /// Ambient light on a surface that faces down.
    pub below: Vec3,
    /// The sky's colour at the horizon, which is also the fog's.
    pub horizon: Vec3,
    /// The sky's colour overhead.
    pub zenith: Vec3,
    /// Whether materials show their night textures.
    pub night: bool,
}

impl Sky {
    /// A fair day, with the sun ahead and to the right of a train that heads toward +Z.
    pub const DAY: Self = Self {
        to_sun: Vec3::new(0.48, 0.8, 0.36),
        sun: Vec3::new(0.56, 0.54, 0.48),
        above: Vec3::new(0.52, 0.55, 0.6),
        below: Vec3::new(0.36, 0.35, 0.33),
        horizon: Vec3::new(0.62, 0.72, 0.8),
        zenith: Vec3::new(0.16, 0.34, 0.72),
        night: false,
    };

    /// Faint moonlight.
    pub const NIGHT: Self = Self {
        to_sun: Self::DAY.to_sun,
        sun: Vec3::new(0.008, 0.01, 0.016),
        above: Vec3::new(0.01, 0.012, 0.02),
        below: Vec3::new(0.005, 0.006, 0.009),
        horizon: Vec3::new(0.006, 0.009, 0.02),
        zenith: Vec3::new(0.001, 0.002, 0.007),
        night: true,
    };

    /// The light on a surface with this unit normal.
    #[inline]
    pub fn light(&self, normal: Vec3) -> Vec3 {
        self.below.lerp(self.above, 0.5 + 0.5 * normal.y)
            + self.sun * normal.dot(self.to_sun).max(0.0)
    }

    /// Which of a material's textures shows.
    pub fn time_of_day(&self) -> TimeOfDay {
        if self.night { TimeOfDay::Night } else { TimeOfDay::Day }
    }

    /// Draws a mesh under this sky without a GPU, as the wgpu renderer would. The values are stored ones.
    pub fn render(&self, mesh: &Mesh, camera: &Camera) -> Frame<Vec3> {
        self.render_supersampled(mesh, camera, 1)
    }

    /// The same, with `factor` samples along each side of a pixel.
    pub fn render_supersampled(&self, mesh: &Mesh, camera: &Camera, factor: usize) -> Frame<Vec3> {
        let options = RenderOptions { time: self.time_of_day(), ..RenderOptions::default() };
        render_supersampled(mesh, camera, factor, options, |fragment| self.shade(fragment))
    }

    /// The stored colour of a point under this sky.
    #[inline(always)]
    pub fn shade(&self, fragment: &Fragment<'_>) -> Vec3 {
        srgb::encode(tone_map(fragment.lit_by(self.light(fragment.normal))))
    }
}

/// Brings any brightness below 1. Values up to 0.8 pass unchanged, so liveries keep their colours.
#[inline]
pub fn tone_map(color: Vec3) -> Vec3 {
    const KNEE: f32 = 0.8;
    let over = (color - KNEE).max(Vec3::ZERO);
    color.min(Vec3::splat(KNEE)) + (1.0 - KNEE) * over / (over + (1.0 - KNEE))
}
