//! A small software rasteriser: depth first, then shading for what shows, then blended faces.

mod frame;
mod layers;
mod scan;

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec3, Vec3, Vec4};

pub use self::frame::{Frame, Value};
use self::layers::{Layer, Layers};
pub use self::scan::Scan;
use crate::blend::{Blend, SOLID_ALPHA, cut_out_cover, dither_threshold, is_visible};
use crate::camera::Camera;
use crate::face::{Face, Fragment};
use crate::material::{Material, TimeOfDay};
use crate::mesh::Mesh;
use crate::texture::Texture;

/// Depths within this ratio are one plane, and the later triangle shows.
const SAME_DEPTH: f32 = 3e-7;
/// Rounding grows with a point's distance from the model's origin too, which is up to this many metres.
const ROUNDING_REACH: f32 = 30.0;
/// A pixel's footprint counts as no more than this many times as long as it is wide, which is what
/// the wgpu renderer's two taps allow.
const MOST_ANISOTROPY: f32 = 2.0;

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
    let size = camera.size.to_array().map(|side| side as usize);
    let mut frame = Frame::clear(size, mesh.triangles.len());
    let points = homogeneous(mesh, camera);
    let (mut solid, mut blended) = (Vec::new(), Vec::new());
    for surface in &mesh.surfaces {
        let material = &surface.material;
        let Some(blend) = (options.blend)(material) else { continue };
        let has_frame = blend == Blend::Glass && material.takes_two_passes();
        let texture = material.texture(options.time).map(|texture| &**texture);
        for face in mesh.faces_of(surface) {
            let [a, b, c] = face.indices().map(|at| points[at as usize]);
            let Some(scan) = Scan::new([a.0, b.0, c.0], material.two_sided, size) else { continue };
            let has_holes = || texture.is_some_and(|texture| texture.has_holes_under(face.uvs()));
            let is_whole = (blend == Blend::CutOut || has_frame) && !has_holes();
            let drawn = Drawn {
                face,
                scan,
                depths: DVec3::new(a.1, b.1, c.1),
                texture,
                time: options.time,
                blend: if is_whole { Blend::Opaque } else { blend },
                has_frame: has_frame && !is_whole,
            };
            if drawn.blend >= Blend::Glass {
                blended.push(drawn.clone());
            }
            if drawn.write_depth(&mut frame) {
                solid.push(drawn);
            }
        }
    }
    solid.iter().for_each(|drawn| drawn.shade_solid(&mut frame, &shade));

    if !blended.is_empty() {
        // Glass is tested against solid surfaces only, so its own depths wait until all is blended.
        let (mut layers, mut glass) = (Layers::new(frame.depth.len()), frame.depth.clone());
        for drawn in &blended {
            drawn.add_layers(camera, &mut frame, &mut layers, &mut glass, &shade);
        }
        layers.lay_over(&mut frame);
        frame.depth = glass;
    }
    frame
}

/// Each vertex in homogeneous pixels, and its depth.
fn homogeneous(mesh: &Mesh, camera: &Camera) -> Vec<(DVec3, f64)> {
    let to_view = camera.axes.transpose().as_dmat3();
    let (scale, centre) = (f64::from(camera.focal_length()), camera.centre().as_dvec2());
    let points = mesh.vertices.iter().map(|vertex| {
        let view = to_view * (vertex.position.as_dvec3() - camera.position);
        let w = if camera.is_perspective() { view.z } else { 1.0 };
        (DVec3::new(centre.x * w + view.x * scale, centre.y * w - view.y * scale, w), view.z)
    });
    points.collect()
}

#[inline]
fn passes(depth: f32, nearest: f32) -> bool {
    depth - SAME_DEPTH * (depth.abs() + ROUNDING_REACH) <= nearest
}

/// A triangle that is in view.
#[derive(Clone)]
struct Drawn<'a> {
    face: Face<'a>,
    scan: Scan,
    depths: DVec3,
    texture: Option<&'a Texture>,
    time: TimeOfDay,
    blend: Blend,
    /// Whether it is glass whose solid texels write depth.
    has_frame: bool,
}

impl Drawn<'_> {
    /// Each column of a span, with its depth.
    #[inline]
    fn depths(&self, y: usize, span: Range<usize>) -> impl Iterator<Item = (usize, f32)> + use<> {
        let (first, step) = (self.scan.raw_weights(span.start, y), self.scan.step());
        let (depth, depth_step) = (first.dot(self.depths), step.dot(self.depths));
        let (sum, sum_step) = (first.element_sum(), step.element_sum());
        span.zip(0..).map(move |(x, steps)| {
            let steps = f64::from(steps);
            (x, ((depth + depth_step * steps) / (sum + sum_step * steps)) as f32)
        })
    }

    /// How many texels a pixel of this span covers.
    fn footprint(&self, y: usize, span: &Range<usize>) -> f32 {
        let Some(texture) = self.texture else { return 0.0 };
        let x = span.start.midpoint(span.end);
        let [here, right, below] = [(x, y), (x + 1, y), (x, y + 1)]
            .map(|(x, y)| self.face.uv(self.scan.weights(x, y)) * texture.size());
        let (across, down) = (here.distance(right), here.distance(below));
        across.min(down).max(across.max(down) / MOST_ANISOTROPY)
    }

    #[inline]
    fn texel(&self, weights: Vec3, footprint: f32) -> Vec4 {
        self.texture.map_or(Vec4::ONE, |texture| {
            texture.sample(self.face.uv(weights), footprint, self.face.material.repeat)
        })
    }

    /// Returns whether any pixel took it.
    fn write_depth<T>(&self, frame: &mut Frame<T>) -> bool {
        if self.blend >= Blend::Glass && !self.has_frame {
            return false;
        }
        let mut written = false;
        for (y, span) in self.scan.spans() {
            let mut footprint = None;
            for (x, depth) in self.depths(y, span.clone()) {
                let pixel = y * frame.size[0] + x;
                let mut is_solid = || {
                    let footprint = *footprint.get_or_insert_with(|| self.footprint(y, &span));
                    let alpha = self.texel(self.scan.weights(x, y), footprint).w;
                    match self.has_frame {
                        true => alpha >= SOLID_ALPHA,
                        false => cut_out_cover(alpha, footprint) > dither_threshold(x, y),
                    }
                };
                if passes(depth, frame.depth[pixel]) && (self.blend == Blend::Opaque || is_solid())
                {
                    frame.depth[pixel] = depth;
                    frame.triangle[pixel] = Some(self.face.index as u32);
                    written = true;
                }
            }
        }
        written
    }

    fn shade_solid<T: Value>(&self, frame: &mut Frame<T>, shade: impl Fn(&Fragment<'_>) -> T) {
        for (y, span) in self.scan.spans() {
            let mut footprint = None;
            for x in span.clone() {
                let pixel = y * frame.size[0] + x;
                if frame.triangle[pixel] == Some(self.face.index as u32) {
                    let weights = self.scan.weights(x, y);
                    let footprint = *footprint.get_or_insert_with(|| self.footprint(y, &span));
                    let texel = self.texel(weights, footprint);
                    frame.values[pixel] = shade(&self.face.fragment(weights, texel, self.time));
                    frame.coverage[pixel] = 1.0;
                    frame.seen[self.face.index] += 1;
                }
            }
        }
    }

    fn add_layers<T: Value>(
        &self,
        camera: &Camera,
        frame: &mut Frame<T>,
        layers: &mut Layers<T>,
        glass: &mut [f32],
        shade: impl Fn(&Fragment<'_>) -> T,
    ) {
        let material = self.face.material;
        let distance = camera.relative(self.face.positions()[0].as_dvec3()).length();
        let glow = material.glow.filter(|_| camera.is_perspective());
        let opacity = material.color.w * glow.map_or(1.0, |glow| glow.share_at(distance));
        let is_glass = self.blend == Blend::Glass;
        for (y, span) in self.scan.spans() {
            let mut footprint = None;
            for (x, depth) in self.depths(y, span.clone()) {
                let pixel = y * frame.size[0] + x;
                if !passes(depth, frame.depth[pixel]) {
                    continue;
                }
                let weights = self.scan.weights(x, y);
                let footprint = *footprint.get_or_insert_with(|| self.footprint(y, &span));
                let texel = self.texel(weights, footprint);
                let alpha = (texel.w * opacity).min(1.0);
                if !is_visible(alpha) || (self.has_frame && texel.w >= SOLID_ALPHA) {
                    continue;
                }
                let value = shade(&self.face.fragment(weights, texel, self.time)) * alpha;
                let layer = Layer { depth, value, hides: if is_glass { alpha } else { 0.0 } };
                layers.insert(pixel, layer, |other| passes(depth, other));
                frame.seen[self.face.index] += 1;
                if is_glass && depth < glass[pixel] {
                    (glass[pixel], frame.triangle[pixel]) = (depth, Some(self.face.index as u32));
                }
            }
        }
    }
}
