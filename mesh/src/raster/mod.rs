//! A small software rasteriser: depth first, then shading for what shows, then blended faces.

mod band;
mod drawn;
mod frame;
mod layers;
mod scan;

use alloc::vec::Vec;

use self::band::Band;
use self::drawn::in_view;
pub use self::frame::{Frame, Value};
pub use self::scan::Scan;
use crate::blend::Blend;
use crate::camera::Camera;
use crate::face::Fragment;
use crate::material::{Material, TimeOfDay};
use crate::mesh::Mesh;

/// About this many rows of samples are drawn at a time, so that they stay in the processor's cache.
const BAND_ROWS: usize = 8;

/// Choices for one picture.
#[derive(Clone, Copy, Debug)]
pub struct RenderOptions {
    /// Which textures show.
    pub time: TimeOfDay,
    /// How each material is drawn, or `None` to leave it out. The default is [`Material::blend`].
    pub blend: fn(&Material) -> Option<Blend>,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self { time: TimeOfDay::Day, blend: |material| Some(material.blend()) }
    }
}

/// Draws a mesh by day. `shade` runs once for each pixel of each surface that shows, and what it
/// returns is what is blended: return [stored values](crate::srgb::encode) to blend as OpenBVE does.
pub fn render<T: Value>(
    mesh: &Mesh,
    camera: &Camera,
    shade: impl Fn(&Fragment<'_>) -> T,
) -> Frame<T> {
    render_with(mesh, camera, RenderOptions::default(), shade)
}

/// Like [`render`], with choices.
pub fn render_with<T: Value>(
    mesh: &Mesh,
    camera: &Camera,
    options: RenderOptions,
    shade: impl Fn(&Fragment<'_>) -> T,
) -> Frame<T> {
    render_supersampled(mesh, camera, 1, options, shade)
}

/// Like [`render_with`], with `factor` samples along each side of a pixel. It gives the same as
/// [shrinking](Frame::shrunk) an [enlarged](Camera::enlarged) picture, and never holds that one whole.
pub fn render_supersampled<T: Value>(
    mesh: &Mesh,
    camera: &Camera,
    factor: usize,
    options: RenderOptions,
    shade: impl Fn(&Fragment<'_>) -> T,
) -> Frame<T> {
    let factor = factor.max(1);
    let (size, camera) = (camera.size.to_array().map(|it| it as usize), camera.enlarged(factor));
    let drawn = in_view(mesh, &camera, options);
    let mut listed: Vec<_> = drawn.iter().map(|it| (it.scan.rows(), it)).collect();
    // A texel that is hidden before its turn need not be looked up.
    listed.sort_by(|(_, a), (_, b)| a.turn().total_cmp(&b.turn()));

    let (mut frame, mut band) = (Frame::clear(size, 0), Band::new(mesh.triangles.len()));
    let (height, step) = (size[1] * factor, BAND_ROWS.next_multiple_of(factor));
    for top in (0..height).step_by(step) {
        band.start(top..height.min(top + step), factor, &listed);
        band.draw(&shade);
        frame.add_shrunk(&band.frame, band.corner.map(|at| at / factor), factor);
    }
    Frame { seen: band.frame.seen, ..frame }
}
