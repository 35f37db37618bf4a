//! Whether a driver would notice an object that is drawn from more places than it was, or from fewer.

use std::sync::OnceLock;

use glam::{Affine3A, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use railod_mesh::{Blend, Camera, Lens, Material, Mesh, RenderOptions, TimeOfDay, render_with};
use railod_world::VIEWING_DISTANCE;

use super::Subject;
use super::pieces::{Pieces, add_settled};
use super::showing::Showing;

/// The tangents of half the view that is tried, across and up: wider than OpenBVE's own, as a driver
/// looks about.
const TANGENTS: Vec2 = Vec2::new(1.0, 0.5);
const NEAR_PLANE: f32 = 0.5;
/// The view's sides, each positive within it.
const PLANES: [Vec4; 6] = [
    Vec4::new(0.0, 0.0, -1.0, VIEWING_DISTANCE),
    Vec4::new(0.0, 0.0, 1.0, -NEAR_PLANE),
    Vec4::new(1.0, 0.0, TANGENTS.x, 0.0),
    Vec4::new(-1.0, 0.0, TANGENTS.x, 0.0),
    Vec4::new(0.0, 1.0, TANGENTS.y, 0.0),
    Vec4::new(0.0, -1.0, TANGENTS.y, 0.0),
];
/// One pixel of 720 lines, in radians squared.
const PIXEL: f32 = 1.32e-6;
/// More pixels than this are noticed.
const NOTICED: f32 = 9.0;
/// From this far away, scenery is about to pop in anyway, and it takes this many.
const FAR_OFF: (f32, f32) = (0.75 * VIEWING_DISTANCE, 400.0);
/// The size of the pictures that say what hides what, and the metres in a step of their depths.
const DEPTHS: (UVec2, f32) = (UVec2::new(192, 96), VIEWING_DISTANCE / 250.0);
/// Objects from further along the track than this are not asked whether they hide anything.
const HIDING_REACH: f64 = 1000.0;

/// By stand and direction, how far the original lets a driver see. Most are never needed.
pub(super) struct Depths(Vec<[OnceLock<Box<[u8]>>; 2]>);

impl Depths {
    pub(super) fn new(stands: usize) -> Self {
        Self((0..stands).map(|_| Default::default()).collect())
    }
}

impl Subject<'_> {
    /// Whether an object would be seen from anywhere in `wider` that is not in `own`.
    pub(super) fn reveals(&self, index: usize, own: &Showing, wider: &Showing) -> bool {
        let Some(pieces) = self.pieces(index) else { return false };
        let radius = pieces.bounds.size().length() / 2.0;
        (0..2).any(|way| {
            let (own, wider) = (self.stands.within(&own.0[way]), self.stands.within(&wider.0[way]));
            let before = wider.start..own.start.min(wider.end);
            before.chain(own.end.max(wider.start)..wider.end).any(|stand| {
                let to_view = self.to_view(index, stand, way);
                let middle = to_view.transform_point3(pieces.bounds.centre()).extend(1.0);
                let is_outside = |plane: &Vec4| plane.dot(middle) < -radius * plane.xyz().length();
                let depths =
                    || &**self.depths.0[stand][way].get_or_init(|| self.depths(stand, way));
                !PLANES.iter().any(is_outside)
                    && is_noticed(pieces, to_view, None)
                    && is_noticed(pieces, to_view, Some(depths()))
            })
        })
    }

    /// Whether nobody would see a difference if an object were drawn from there.
    pub(super) fn looks_same_from(&self, index: usize, other: &Showing) -> bool {
        let own = self.showing(index);
        !self.reveals(index, &own, other) && !self.reveals(index, other, &own)
    }

    fn to_view(&self, index: usize, stand: usize, way: usize) -> Affine3A {
        let ((position, to_view), placed) =
            (self.stands.camera(stand, way), &self.route.route.placements[index]);
        let offset = (placed.position - position).as_vec3();
        Affine3A::from_mat3(to_view) * Affine3A::from_rotation_translation(placed.rotation, offset)
    }

    /// Only what is free to be joined hides anything, since the rest may move or be left to chance.
    fn depths(&self, stand: usize, way: usize) -> Box<[u8]> {
        let (route, at, mut mesh) = (&self.route.route, self.stands.at(stand), Mesh::default());
        let [from, to] = [-HIDING_REACH, HIDING_REACH]
            .map(|by| route.placements.partition_point(|it| it.at < at + by));
        for index in (from..to)
            .filter(|&it| self.ties[it].is_some() && self.showing(it).0[way].contains(&at))
        {
            let model = &route.objects[route.placements[index].object as usize].model;
            add_settled(&mut mesh, model, self.to_view(index, stand, way));
        }
        let lens = Lens::Perspective(2.0 * TANGENTS.y.atan());
        let camera = Camera {
            position: DVec3::ZERO,
            axes: glam::Mat3::IDENTITY,
            lens,
            size: DEPTHS.0,
            shift: Vec2::ZERO,
        };
        let blend = |material: &Material| match material.blend() {
            Blend::Opaque => Some(Blend::Opaque),
            blend => {
                (blend == Blend::CutOut || material.takes_two_passes()).then_some(Blend::CutOut)
            }
        };
        let frame =
            render_with(&mesh, &camera, RenderOptions { time: TimeOfDay::Day, blend }, |_| 0.0_f32);
        frame.depth.iter().map(|depth| (depth / DEPTHS.1 + 1.0).ceil() as u8).collect()
    }
}

/// Whether enough of an object is in view, and not behind `depths`.
fn is_noticed(pieces: &Pieces, to_view: Affine3A, depths: Option<&[u8]>) -> bool {
    let mut noticed = 0.0;
    let all = pieces
        .joined
        .iter()
        .flat_map(|it| it.triangles.iter().map(|own| (own, it.material.two_sided)));
    for (corners, is_two_sided) in all {
        let [a, b, c] = corners.map(|corner| to_view.transform_point3(corner.position));
        let is_outside = |plane: &Vec4| [a, b, c].iter().all(|it| plane.dot(it.extend(1.0)) < 0.0);
        if !is_two_sided && (b - a).cross(c - a).dot(a) > 0.0 || PLANES.iter().any(is_outside) {
            continue;
        }
        let polygon = PLANES.into_iter().fold(vec![a, b, c], clipped);
        let on_screen = || polygon.iter().map(|corner| corner.xy() / corner.z);
        let twice_area: f32 =
            on_screen().zip(on_screen().cycle().skip(1)).map(|(a, b)| a.perp_dot(b)).sum();
        let nearest = polygon.iter().map(|corner| corner.z).fold(f32::INFINITY, f32::min);
        let is_open = |depths: &[u8]| {
            let size = DEPTHS.0.as_vec2();
            let pixels =
                || on_screen().map(|it| (it / TANGENTS * Vec2::new(0.5, -0.5) + 0.5) * size);
            // Every sample round it must be nearer.
            let from = (pixels().fold(size, Vec2::min) - 0.5).floor().max(Vec2::ZERO).as_uvec2();
            let to = (pixels().fold(Vec2::ZERO, Vec2::max) - 0.5).ceil().min(size - 1.0).as_uvec2();
            let mut all =
                (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| y * DEPTHS.0.x + x));
            all.any(|pixel| f32::from(depths[pixel as usize]) * DEPTHS.1 >= nearest)
        };
        if !polygon.is_empty() && depths.is_none_or(is_open) {
            noticed += twice_area.abs()
                / 2.0
                / PIXEL
                / if nearest < FAR_OFF.0 { NOTICED } else { FAR_OFF.1 };
        }
        if noticed > 1.0 {
            return true;
        }
    }
    false
}

/// The part of a polygon on the positive side of a plane.
fn clipped(polygon: Vec<Vec3>, plane: Vec4) -> Vec<Vec3> {
    if polygon.iter().all(|corner| plane.dot(corner.extend(1.0)) >= 0.0) {
        return polygon;
    }
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [a, b] = [from, to].map(|corner| plane.dot(corner.extend(1.0)));
        kept.extend((a >= 0.0).then_some(from));
        kept.extend(((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(to, a / (a - b))));
    }
    kept
}
