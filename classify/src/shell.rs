//! What can be seen of a car from outside.

use alloc::vec;
use alloc::vec::Vec;

use glam::{Vec2, Vec3};
use railod_mesh::{Blend, Bounds, Mesh, Side, Survey, Triangle};

use crate::lit::lies_on_track;
use crate::outermost::Outermost;
use crate::part::{Part, State};
use crate::{body, strays};

/// A surface this close under the outermost one is a decal on it, and counts as outside.
const SKIN: f32 = 0.02;
/// How far behind an end a lamp may sit.
const LAMP_RECESS: f32 = 0.3;
/// How far behind a side window a display may sit.
const SIGN_RECESS: f32 = 0.08;
/// A point this far past the car's middle, and this far under its roof, is inside it.
const INDOORS: f32 = 0.1;
/// A point this far from an end, and walled in, is seen through a gangway and is not that end.
const PAST_THE_END: f32 = 1.0;
/// The cosine within which a face is turned far enough to a side to be seen from it.
const TURNED_TO: f32 = 0.2;
/// The same for facing it squarely. Emissive handrails run close behind windows, but are not flat.
const SQUARE_ON: f32 = 0.85;
/// A triangle is tested at one point for each of this many square metres, up to the second figure.
const SAMPLING: (f32, usize) = (0.005, 16);
/// Glass that stands this far clear of the body is a beam of light, not a window or a visor.
const CLEAR_OF_BODY: f32 = 0.1;

/// How much of the shell a part forms, in square metres.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Share {
    pub(crate) unlit: f32,
    pub(crate) total: f32,
}

impl Share {
    /// A part that forms this much of the unlit shell would leave a hole in the car.
    pub(crate) const LEAST_UNLIT: f32 = 1.0;
    /// So would one that forms this much, lit or not, unless it is a strip of light.
    pub(crate) const LEAST_TOTAL: f32 = 4.0;

    pub(crate) fn is_structural(self) -> bool {
        self.unlit >= Self::LEAST_UNLIT || self.total >= Self::LEAST_TOTAL
    }
}

/// The outermost surfaces of a car, and the box of its body.
pub(crate) struct Shell {
    pub(crate) outermost: Outermost,
    pub(crate) body: Bounds,
    /// Each stray vertex, after its part.
    pub(crate) strays: Vec<(usize, Vec3)>,
}

impl Shell {
    /// `gear` is surveyed too, as further parts, but is not shell.
    pub(crate) fn of(parts: &[Part], gear: &[State]) -> Self {
        let (mut mesh, mut triangles) = (Mesh::default(), Vec::new());
        let states = parts.iter().map(Part::shown_state).chain(gear.iter().map(Some));
        for (state, part) in states.zip(0..).filter_map(|(state, part)| Some((state?, part))) {
            mesh.append(&state.mesh, state.transform, Vec2::ZERO);
            triangles.extend(state.triangles.iter().map(|&triangle| (triangle, part)));
        }
        let is_shape = |&(triangle, part): &(Triangle, u32)| {
            (part as usize) < parts.len()
                && triangle.is_sound()
                && triangle.blend != Blend::Additive
        };
        let strays = pull_in_strays(&mut mesh, &mut triangles, is_shape);

        // Lit glass may be a window or a beam, and only the body can tell which.
        let is_solid = |(triangle, _): &(Triangle, u32)| {
            let is_lit_glass = triangle.lit && triangle.blend == Blend::Glass;
            !is_lit_glass && !lies_on_track(triangle)
        };
        let has_solid = triangles.iter().any(|entry| is_shape(entry) && is_solid(entry));
        let is_outline =
            |entry: &(Triangle, u32)| is_shape(entry) && (is_solid(entry) || !has_solid);
        let outline = triangles.iter().filter(|entry| is_outline(entry)).map(|entry| &entry.0);
        let core = body::core(outline.clone()).unwrap_or_default();
        let whole = outline.map(Triangle::bounds).reduce(Bounds::union).unwrap_or_default();

        let region = body::surroundings(core);
        // From the car's own corner, a plain box is measured exactly.
        let anchor = whole.min.clamp(region.min, region.max);
        let outermost =
            Outermost::new(Survey::of_parts(mesh, triangles, region, anchor), is_outline);
        // Whole cells overshoot a little; the triangles' own box trims that.
        let body = body::from_outline(&outermost).and_then(|outline| outline.intersection(whole));
        let body = body.unwrap_or(core);

        let near = body.grown(Vec3::splat(CLEAR_OF_BODY));
        let is_spill = |(triangle, _): &(Triangle, u32)| {
            let is_beam = triangle.blend == Blend::Glass && !near.contains(triangle.point(0));
            has_solid && (is_beam || lies_on_track(triangle))
        };
        let outermost = outermost.counting(|entry| is_shape(entry) && !is_spill(entry));
        Self { outermost, body, strays }
    }

    /// Each part's share of the shell.
    pub(crate) fn shares(&self, parts: usize) -> Vec<Share> {
        let (survey, mut shares) = (self.outermost.survey(), vec![Share::default(); parts]);
        let area = survey.grid.cell * survey.grid.cell;
        for side in Side::ALL {
            self.outermost.visit(side, |cell, hit| {
                if !self.is_through_opening(side, survey.point(side, cell, hit)) {
                    let share = &mut shares[survey.part(hit)];
                    share.total += area;
                    share.unlit += if survey.triangle(hit).lit { 0.0 } else { area };
                }
            });
        }
        shares
    }

    /// Whether a point could be seen from this side only through an unglazed window or an open gangway.
    #[inline(always)]
    fn is_through_opening(&self, side: Side, point: Vec3) -> bool {
        let past_middle = (self.body.centre() - point).dot(side.outward());
        match side {
            Side::Top => false,
            Side::Left | Side::Right => {
                past_middle > INDOORS && self.is_under(Side::Top, point, INDOORS)
            }
            Side::Back | Side::Front => {
                let is_under = |side| self.is_under(side, point, 0.0);
                past_middle + self.body.size().z / 2.0 > PAST_THE_END
                    && [Side::Top, Side::Left, Side::Right].into_iter().all(is_under)
            }
        }
    }

    fn is_under(&self, side: Side, point: Vec3, depth: f32) -> bool {
        let over = self.outermost.lowest_round(side, point);
        over.is_some_and(|over| over.height - point.dot(side.outward()) > depth)
    }

    /// Whether a point lies no deeper under one side than `allowed` says for the surface over it.
    fn is_near_surface(&self, side: Side, point: Vec3, allowed: impl Fn(Blend) -> f32) -> bool {
        let over = self.outermost.lowest_round(side, point);
        over.is_none_or(|over| over.height - point.dot(side.outward()) <= allowed(over.blend))
            && !self.is_through_opening(side, point)
    }

    /// The share of a triangle that is outermost from some side.
    pub(crate) fn seen_share(&self, triangle: &Triangle) -> f32 {
        self.share_within(triangle, |_| SKIN)
    }

    /// The same, with what lies within `depth` behind a clear surface: a panel under a sheet of decals.
    pub(crate) fn skin_share(&self, triangle: &Triangle, depth: f32) -> f32 {
        self.share_within(
            triangle,
            |over| if over == Blend::Opaque { SKIN } else { depth.max(SKIN) },
        )
    }

    fn share_within(&self, triangle: &Triangle, allowed: impl Fn(Blend) -> f32) -> f32 {
        let sides = facing(triangle, TURNED_TO);
        share(triangle, |point| {
            sides.clone().any(|side| self.is_near_surface(side, point, &allowed))
        })
    }

    /// The share of a lit triangle that is outside, just behind an end, or against a side window.
    pub(crate) fn lamp_share(&self, triangle: &Triangle) -> f32 {
        let ends = facing(triangle, -TURNED_TO).filter(|side| side.is_end());
        let sides = facing(triangle, TURNED_TO).filter(|side| !side.is_end());
        let recess = |over| if over == Blend::Opaque { SKIN } else { SIGN_RECESS };
        share(triangle, |point| {
            ends.clone().any(|side| self.is_near_surface(side, point, |_| LAMP_RECESS))
                || sides.clone().any(|side| self.is_near_surface(side, point, recess))
        })
    }

    /// The share of a lit triangle that shines out of one side, bare or through a lens.
    pub(crate) fn shining_share(&self, triangle: &Triangle, side: Side) -> f32 {
        let is_square_on = triangle.normal().dot(side.outward()).abs() > SQUARE_ON;
        let lens = if side.is_end() && is_square_on { LAMP_RECESS } else { SKIN };
        let recess = |over| if over == Blend::Opaque { SKIN } else { lens };
        share(triangle, |point| self.is_near_surface(side, point, recess))
    }
}

/// Moves each stray vertex back to the edge of the rest, which is near where its author meant it.
fn pull_in_strays(
    mesh: &mut Mesh,
    triangles: &mut [(Triangle, u32)],
    is_shape: impl Fn(&(Triangle, u32)) -> bool,
) -> Vec<(usize, Vec3)> {
    let shape = triangles.iter().filter(|entry| is_shape(entry));
    let limits = strays::limits(shape.flat_map(|(triangle, _)| triangle.corners));
    let mut strays = Vec::new();
    for (entry, indices) in triangles.iter_mut().zip(&mesh.triangles).filter(|(e, _)| is_shape(e)) {
        for (corner, &index) in entry.0.corners.iter_mut().zip(indices) {
            if !limits.contains(*corner) {
                if strays.iter().all(|(_, known)| known != corner) {
                    strays.push((entry.1 as usize, *corner));
                }
                *corner = corner.clamp(limits.min, limits.max);
                mesh.vertices[index as usize].position = *corner;
            }
        }
    }
    strays
}

/// The share of a triangle's area, from 0 to 1, where `test` holds.
pub(crate) fn share(triangle: &Triangle, test: impl Fn(Vec3) -> bool) -> f32 {
    let count = ((triangle.area() / SAMPLING.0) as usize).clamp(1, SAMPLING.1);
    (0..count).filter(|&index| test(triangle.point(index))).count() as f32 / count as f32
}

/// The sides that a triangle turns a drawn face to, by a cosine of at least `least`.
pub(crate) fn facing(
    triangle: &Triangle,
    least: f32,
) -> impl Iterator<Item = Side> + Clone + use<> {
    let normal = triangle.normal();
    let is_faced = |cosine: f32| (cosine >= least) | (triangle.two_sided & (-cosine >= least));
    let faced = Side::ALL
        .iter()
        .rev()
        .fold(0_u8, |bits, side| bits << 1 | u8::from(is_faced(normal.dot(side.outward()))));
    Side::ALL.into_iter().filter(move |&side| faced >> side as u8 & 1 == 1)
}
