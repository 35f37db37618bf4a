//! The attachments of a pass, and how it stores depth.

use glam::Mat4;
use railod_world::Camera;

/// An orthographic camera with no far plane sees this many metres ahead and behind.
const ORTHOGRAPHIC_REACH: f32 = 10_000.0;

/// The attachments of a render pass that railod draws into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassLayout {
    /// `None` for a shadow map, which gets only what writes depth.
    ///
    /// Glass and glows blend as they do in OpenBVE only on a format of plain 8 or 10 bit values, such
    /// as a non-sRGB view of a surface. On an sRGB or floating-point one they blend in linear light.
    pub color: Option<wgpu::TextureFormat>,
    /// The depth attachment's format.
    pub depth: wgpu::TextureFormat,
    /// How it stores depth.
    pub range: DepthRange,
    /// Samples in a pixel.
    pub samples: u32,
    /// Whether railod draws the sky. Clear to [`ViewPass::clear_color`](crate::ViewPass::clear_color) if it does.
    pub sky: bool,
}

/// How distance along the line of sight becomes a depth from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthRange {
    /// In metres.
    pub near: f32,
    /// In metres. It may be infinite.
    pub far: f32,
    /// Whether the near plane is at 1, which keeps its precision far away.
    pub is_reversed: bool,
}

impl Default for DepthRange {
    /// Reversed, from 10 cm, with no far plane.
    fn default() -> Self {
        Self { near: 0.1, far: f32::INFINITY, is_reversed: true }
    }
}

impl DepthRange {
    /// The depth to clear to.
    pub fn farthest(self) -> f32 {
        if self.is_reversed { 0.0 } else { 1.0 }
    }

    /// From positions relative to the camera to clip space, for a host's own geometry in the same pass.
    pub fn to_clip(self, camera: &Camera) -> Mat4 {
        let (scale, bias) = self.coefficients(camera);
        camera.volume().to_clip(scale, bias)
    }

    /// Clip space's z is the first times the distance, plus the second.
    pub(super) fn coefficients(self, camera: &Camera) -> (f32, f32) {
        let Self { near, far, is_reversed } = self;
        if camera.is_perspective() {
            let stretch = 1.0 / (1.0 - near / far);
            return if is_reversed {
                (1.0 - stretch, near * stretch)
            } else {
                (stretch, -near * stretch)
            };
        }
        let (near, far) =
            if far.is_finite() { (near, far) } else { (-ORTHOGRAPHIC_REACH, ORTHOGRAPHIC_REACH) };
        let scale = 1.0 / (far - near);
        if is_reversed { (-scale, far * scale) } else { (scale, -near * scale) }
    }
}

impl PassLayout {
    /// With a 32-bit reversed depth, four samples and the sky.
    pub fn new(color: wgpu::TextureFormat) -> Self {
        let depth = wgpu::TextureFormat::Depth32Float;
        Self { color: Some(color), depth, range: DepthRange::default(), samples: 4, sky: true }
    }

    /// Whether shaders must encode sRGB themselves.
    pub(super) fn takes_stored_values(&self) -> bool {
        use wgpu::TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm};
        matches!(self.color, Some(Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm))
    }
}
