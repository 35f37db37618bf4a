//! A small software rasteriser: depth first, then shading for what shows, then blended faces.

mod camera;
mod frame;
mod scan;

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec3, Vec2, Vec3, Vec4};

pub use self::camera::{Camera, Lens};
pub use self::frame::{Frame, Value};
pub(crate) use self::scan::Scan;
use crate::{Blend, Material, Scene, Triangle};

/// Glass this opaque is a window's frame, and hides what lies behind it.
const SOLID_GLASS: f32 = 0.96;
/// Depths within this ratio are one plane, and the later triangle shows.
const SAME_DEPTH: f32 = 3e-7;

/// A point on a surface, for a shader to colour.
#[derive(Clone, Copy, Debug)]
pub struct Fragment<'a> {
    /// The index of its triangle.
    pub triangle: usize,
    /// Its material.
    pub material: &'a Material<'a>,
    /// The texture's linear colour there.
    pub texel: Vec3,
    /// Its unit normal.
    pub normal: Vec3,
}

impl Fragment<'_> {
    /// Its colour under `light`. Emission lifts a surface to its texture's own brightness, and no further.
    #[inline]
    pub fn lit_by(&self, light: Vec3) -> Vec3 {
        let lit =
            self.material.color.truncate() * if self.material.unlit { Vec3::ONE } else { light };
        self.texel * (lit + self.material.emissive).min(lit.max(Vec3::ONE))
    }
}

/// Draws a scene. `shade` runs once for each pixel of each surface that shows.
pub fn render<T: Value>(
    scene: &Scene<'_>,
    camera: &Camera,
    shade: impl Fn(&Fragment<'_>) -> T,
) -> Frame<T> {
    render_only(scene, camera, |_| true, shade)
}

/// Draws the triangles whose materials are wanted.
pub(crate) fn render_only<T: Value>(
    scene: &Scene<'_>,
    camera: &Camera,
    wanted: impl Fn(&Material<'_>) -> bool,
    shade: impl Fn(&Fragment<'_>) -> T,
) -> Frame<T> {
    let mut frame = Frame::clear(camera.size, scene.triangles.len());
    let face = |index: usize| {
        let triangle = &scene.triangles[index];
        Face::new(
            index,
            triangle,
            scene.materials.get(triangle.material).filter(|material| wanted(material))?,
            camera,
        )
    };
    let (mut solid, mut blended) = (Vec::new(), Vec::new());
    for face in (0..scene.triangles.len()).filter_map(face) {
        if face.write_depth(&mut frame) {
            solid.push(face.index);
        }
        if matches!(face.material.blend, Blend::Glass | Blend::Additive) {
            blended.push((face.depths.element_sum(), face.index));
        }
    }
    solid.into_iter().filter_map(face).for_each(|face| face.shade_solid(&mut frame, &shade));

    blended.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Glass is tested against solid surfaces only, so its own depths wait until all is blended.
    let mut glass = if blended.is_empty() { Vec::new() } else { frame.depth.clone() };
    blended
        .iter()
        .filter_map(|&(_, index)| face(index))
        .for_each(|face| face.blend(&mut frame, &mut glass, &shade));
    if !blended.is_empty() {
        frame.depth = glass;
    }
    frame
}

/// A triangle that is in view.
struct Face<'a> {
    index: usize,
    triangle: &'a Triangle,
    material: &'a Material<'a>,
    scan: Scan,
    depths: DVec3,
    /// The material's alpha, faded by any glow.
    opacity: f32,
}

#[inline]
fn passes(depth: f32, nearest: f32) -> bool {
    depth - SAME_DEPTH * (depth.abs() + 30.0) <= nearest
}

impl<'a> Face<'a> {
    #[inline]
    fn new(
        index: usize,
        triangle: &'a Triangle,
        material: &'a Material<'a>,
        camera: &Camera,
    ) -> Option<Self> {
        let [a, b, c] =
            triangle.corners.each_ref().map(|corner| camera.homogeneous(corner.position));
        let scan = Scan::new([a.0, b.0, c.0], material.two_sided, camera.size)?;
        let fade = match (material.glow, camera.lens) {
            (Some(glow), Lens::Perspective(_)) => {
                let nearness =
                    glow.half_distance / triangle.corners[0].position.distance(camera.position);
                1.0 / (1.0 + libm::powf(nearness, glow.exponent.into()))
            }
            _ => 1.0,
        };
        Some(Self {
            index,
            triangle,
            material,
            scan,
            depths: DVec3::new(a.1, b.1, c.1),
            opacity: material.color.w * fade,
        })
    }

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

    #[inline]
    fn uv(&self, weights: Vec3) -> Vec2 {
        let [a, b, c] = &self.triangle.corners;
        a.uv * weights.x + b.uv * weights.y + c.uv * weights.z
    }

    /// How many texels a pixel of this span covers.
    fn footprint(&self, y: usize, span: &Range<usize>) -> f32 {
        let Some(texture) = &self.material.texture else { return 0.0 };
        let size = Vec2::from_array(texture.size().map(|side| side as f32));
        let x = span.start.midpoint(span.end);
        let [here, right, below] =
            [(x, y), (x + 1, y), (x, y + 1)].map(|(x, y)| self.uv(self.scan.weights(x, y)) * size);
        let (across, down) = (here.distance(right), here.distance(below));
        // Leaning toward the sharper axis stands in for anisotropic filtering.
        across.min(down).max(across.max(down) / 2.0)
    }

    #[inline]
    fn texel(&self, weights: Vec3, footprint: f32) -> Vec4 {
        let texture = self.material.texture.as_ref();
        texture.map_or(Vec4::ONE, |texture| {
            texture.sample(self.uv(weights), footprint, self.material.repeat)
        })
    }

    #[inline]
    fn fragment(&self, weights: Vec3, texel: Vec4) -> Fragment<'a> {
        let [a, b, c] = &self.triangle.corners;
        let normal = (a.normal * weights.x + b.normal * weights.y + c.normal * weights.z)
            .normalize_or(Vec3::Y);
        Fragment { triangle: self.index, material: self.material, texel: texel.truncate(), normal }
    }

    /// Returns whether any pixel took it.
    fn write_depth<T>(&self, frame: &mut Frame<T>) -> bool {
        let least_alpha = match self.material.blend {
            Blend::Opaque => None,
            Blend::CutOut => Some(0.5),
            Blend::Glass if self.opacity >= 1.0 => Some(SOLID_GLASS),
            Blend::Glass | Blend::Additive => return false,
        };
        let mut written = false;
        for (y, span) in self.scan.spans() {
            let test = least_alpha.map(|least| (least, self.footprint(y, &span)));
            for (x, depth) in self.depths(y, span) {
                let pixel = y * frame.size[0] + x;
                if passes(depth, frame.depth[pixel])
                    && test.is_none_or(|(least, footprint)| {
                        self.texel(self.scan.weights(x, y), footprint).w >= least
                    })
                {
                    (frame.depth[pixel], frame.triangle[pixel], written) =
                        (depth, Some(self.index as u32), true);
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
                if frame.triangle[pixel] == Some(self.index as u32) {
                    let weights = self.scan.weights(x, y);
                    let texel = self
                        .texel(weights, *footprint.get_or_insert_with(|| self.footprint(y, &span)));
                    (frame.values[pixel], frame.coverage[pixel]) =
                        (shade(&self.fragment(weights, texel)), 1.0);
                    frame.seen[self.index] += 1;
                }
            }
        }
    }

    fn blend<T: Value>(
        &self,
        frame: &mut Frame<T>,
        glass: &mut [f32],
        shade: impl Fn(&Fragment<'_>) -> T,
    ) {
        for (y, span) in self.scan.spans() {
            let footprint = self.footprint(y, &span);
            for (x, depth) in self.depths(y, span) {
                let pixel = y * frame.size[0] + x;
                if !passes(depth, frame.depth[pixel]) {
                    continue;
                }
                let weights = self.scan.weights(x, y);
                let texel = self.texel(weights, footprint);
                let alpha = (texel.w * self.opacity).min(1.0);
                let is_glass = self.material.blend == Blend::Glass;
                if alpha < 0.5 / 255.0
                    || (is_glass && self.opacity >= 1.0 && texel.w >= SOLID_GLASS)
                {
                    continue;
                }
                let hidden = if is_glass { alpha } else { 0.0 };
                frame.values[pixel] = frame.values[pixel] * (1.0 - hidden)
                    + shade(&self.fragment(weights, texel)) * alpha;
                frame.coverage[pixel] += (1.0 - frame.coverage[pixel]) * hidden;
                frame.seen[self.index] += 1;
                if is_glass && depth < glass[pixel] {
                    (glass[pixel], frame.triangle[pixel]) = (depth, Some(self.index as u32));
                }
            }
        }
    }
}
