//! The triangles that are in view.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec3, Vec2, Vec3};

use super::RenderOptions;
use super::scan::Scan;
use crate::blend::{Blend, SOLID_ALPHA, cut_out_cover, dither_threshold};
use crate::camera::Camera;
use crate::face::Face;
use crate::material::TimeOfDay;
use crate::mesh::Mesh;
use crate::mips::Mip;
use crate::square::Square;
use crate::texture::Texture;

/// A pixel's footprint counts as no more than this many times as long as it is wide, which is what
/// the wgpu renderer's two taps allow.
const MOST_ANISOTROPY: f32 = 2.0;

pub(super) struct Drawn<'a> {
    pub(super) face: Face<'a>,
    pub(super) scan: Scan,
    depths: DVec3,
    pub(super) texture: Option<&'a Texture>,
    pub(super) time: TimeOfDay,
    pub(super) blend: Blend,
    /// Whether it is glass whose solid texels write depth.
    pub(super) has_frame: bool,
    /// Before its texels' own.
    pub(super) opacity: f32,
}

/// In the mesh's order.
pub(super) fn in_view<'a>(
    mesh: &'a Mesh,
    camera: &Camera,
    options: RenderOptions,
) -> Vec<Drawn<'a>> {
    let size = camera.size.to_array().map(|side| side as usize);
    let (points, mut drawn) = (homogeneous(mesh, camera), Vec::new());
    for surface in &mesh.surfaces {
        let material = &surface.material;
        let Some(blend) = (options.blend)(material) else { continue };
        let has_frame = blend == Blend::Glass && material.takes_two_passes();
        let texture = material.texture(options.time).map(|texture| &**texture);
        let glow = material.glow.filter(|_| camera.is_perspective());
        for face in mesh.faces_of(surface) {
            let [a, b, c] = face.indices().map(|at| points[at as usize]);
            let Some(scan) = Scan::new([a.0, b.0, c.0], material.two_sided, size) else { continue };
            let has_holes = || texture.is_some_and(|texture| texture.has_holes_under(face.uvs()));
            let is_whole = (blend == Blend::CutOut || has_frame) && !has_holes();
            let distance = || camera.relative(face.positions()[0].as_dvec3()).length();
            drawn.push(Drawn {
                face,
                scan,
                depths: DVec3::new(a.1, b.1, c.1),
                texture,
                time: options.time,
                blend: if is_whole { Blend::Opaque } else { blend },
                has_frame: has_frame && !is_whole,
                opacity: material.color.w * glow.map_or(1.0, |glow| glow.share_at(distance())),
            });
        }
    }
    drawn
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

impl Drawn<'_> {
    /// Opaque triangles come first, and then the others from the nearest.
    pub(super) fn turn(&self) -> f64 {
        if self.blend == Blend::Opaque { f64::NEG_INFINITY } else { self.depths.element_sum() }
    }

    /// Its depth at each column of a span that starts at `first`.
    #[inline(always)]
    pub(super) fn depths(&self, y: usize, first: usize) -> impl Fn(usize) -> f32 + use<> {
        let (weights, step) = (self.scan.raw_weights(first, y), self.scan.step());
        let (depth, depth_step) = (weights.dot(self.depths), step.dot(self.depths));
        let (sum, sum_step) = (weights.element_sum(), step.element_sum());
        move |x| {
            let steps = f64::from((x - first) as u32);
            ((depth + depth_step * steps) / (sum + sum_step * steps)) as f32
        }
    }

    /// What it shows along a span.
    #[inline]
    pub(super) fn texels(&self, y: usize, span: &Range<usize>) -> Texels<'_> {
        let footprint = self.texture.map_or(0.0, |texture| {
            let x = span.start.midpoint(span.end);
            let at = |x, y| self.face.uv(self.scan.weights(x, y)) * texture.size();
            let here = at(x, y);
            let (across, down) = (here.distance(at(x + 1, y)), here.distance(at(x, y + 1)));
            across.min(down).max(across.max(down) / MOST_ANISOTROPY)
        });
        let level = self.texture.map(|texture| texture.level_for(footprint));
        Texels { drawn: self, uvs: self.face.uvs(), level, footprint }
    }
}

/// One level of a triangle's texture, which serves a whole span.
pub(super) struct Texels<'a> {
    drawn: &'a Drawn<'a>,
    uvs: [Vec2; 3],
    level: Option<Mip<'a>>,
    /// How many texels a pixel covers.
    footprint: f32,
}

impl Texels<'_> {
    #[inline(always)]
    pub(super) fn square(&self, weights: Vec3) -> Square {
        let ([a, b, c], Some(level)) = (self.uvs, &self.level) else { return Square::WHITE };
        let uv = a * weights.x + b * weights.y + c * weights.z;
        level.square(uv, self.drawn.face.material.repeat)
    }

    #[inline(always)]
    pub(super) fn is_solid(&self, alpha: f32, x: usize, y: usize) -> bool {
        match self.drawn.has_frame {
            true => alpha >= SOLID_ALPHA,
            false => cut_out_cover(alpha, self.footprint) > dither_threshold(x, y),
        }
    }
}
