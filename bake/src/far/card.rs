//! The rectangle that stands for a group of facets.

use glam::{Vec2, Vec3};
use railod_mesh::{Bounds, LampPoint};

use super::cluster::Group;
use super::facet::Facet;
use super::finish::Finish;

/// The edges of this many of a group's largest facets are tried as the rectangle's direction.
const GUIDING_FACETS: usize = 4;
/// A slanted rectangle must be this much smaller than an upright one, whose texels follow the livery.
const SLANT_GAIN: f32 = 0.8;
/// A card with a shorter side, in metres, shows nothing.
const SHORTEST_SIDE: f32 = 1e-3;
/// Most of a group lies within this many of its thicknesses of its plane.
const REACH: f32 = 2.0;
/// In metres: enough to take in a decal, and too little to take in a seat behind a window.
const REACH_LIMITS: [f32; 2] = [0.02, 0.1];
/// A lamp more thicknesses than this behind a card lay behind the real surface too.
const DEEPEST_LAMP: f32 = 3.0;
/// How far a lamp is left standing proud, in metres. More would sink a flank behind its own lining.
const PROUD: f32 = 0.004;
/// The cosine within which a lamp shines out through a card.
const FACING: f32 = 0.3;

pub(super) struct Card {
    pub(super) facets: Vec<usize>,
    pub(super) finish: Finish,
    /// The square metres that it fills in the mean view.
    pub(super) weight: f32,
    /// How far to either side the surfaces that it stands for lie.
    pub(super) reach: f32,
    thickness: f32,
    pub(super) normal: Vec3,
    pub(super) size: Vec2,
    top_left: Vec3,
    right: Vec3,
    down: Vec3,
}

impl Card {
    /// The smallest rectangle round what `space` holds of a group. `None` if that has no area.
    pub(super) fn new(group: Group, facets: &[Facet<'_>], space: Bounds) -> Option<Self> {
        let (normal, centre) = (group.normal, group.centre());
        let mut own: Vec<&Facet<'_>> = group.facets.iter().map(|&index| &facets[index]).collect();
        own.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let rectangle = |right: Vec3| {
            let right = right.reject_from_normalized(normal).try_normalize()?;
            let down = normal.cross(right);
            let points = own.iter().flat_map(|facet| facet.corners).map(|corner| {
                let offset = corner.clamp(space.min, space.max) - centre;
                Vec3::new(offset.dot(right), offset.dot(down), 0.0)
            });
            let bounds = Bounds::of(points)?;
            Some((bounds.size().truncate(), bounds.min, right, down))
        };
        let along =
            if normal.z.abs() > normal.x.abs().max(normal.y.abs()) { Vec3::X } else { Vec3::Z };
        let upright = rectangle(along)?;
        let edges = own.iter().take(GUIDING_FACETS).flat_map(|facet| {
            let [a, b, c] = facet.corners;
            [b - a, c - b, a - c]
        });
        let (size, from, right, down) = (edges.filter_map(rectangle))
            .min_by(|a, b| a.0.element_product().total_cmp(&b.0.element_product()))
            .filter(|slanted| {
                slanted.0.element_product() < SLANT_GAIN * upright.0.element_product()
            })
            .unwrap_or(upright);
        (size.min_element() >= SHORTEST_SIDE).then(|| Self {
            finish: group.finish,
            weight: group.weight(),
            reach: (group.thickness() * REACH).clamp(REACH_LIMITS[0], REACH_LIMITS[1]),
            thickness: group.thickness(),
            facets: group.facets,
            top_left: centre + right * from.x + down * from.y,
            normal,
            size,
            right,
            down,
        })
    }

    /// Where a point lies: across and down, from 0 to 1 on the card, and metres in front of it.
    #[inline]
    pub(super) fn place(&self, point: Vec3) -> Vec3 {
        let offset = point - self.top_left;
        let on_card = Vec2::new(offset.dot(self.right), offset.dot(self.down)) / self.size;
        on_card.extend(offset.dot(self.normal))
    }

    /// The point at a place across and down.
    pub(super) fn point(&self, place: Vec2) -> Vec3 {
        self.top_left + self.right * place.x * self.size.x + self.down * place.y * self.size.y
    }

    /// How nearly its width and its height lie along the car, from 0 to 1.
    pub(super) fn lengthwise(&self) -> Vec2 {
        Vec2::new(self.right.z, self.down.z).abs()
    }

    /// Cuts it down to the part between two places.
    pub(super) fn trim(&mut self, [from, to]: [Vec2; 2]) {
        (self.top_left, self.size) = (self.point(from), self.size * (to - from));
    }

    /// The [places](Self::place) of the lamps that shine through it.
    pub(super) fn lamp_places(&self, lamps: &[LampPoint]) -> impl Iterator<Item = Vec3> {
        let facing = lamps.iter().filter(|lamp| lamp.facing.dot(self.normal) > FACING);
        let is_on_card = |at: &Vec3| at.x.min(at.y) >= 0.0 && at.x.max(at.y) <= 1.0;
        facing.map(|lamp| self.place(lamp.position)).filter(is_on_card)
    }

    /// Moves it back behind any lamp that flattening has covered.
    pub(super) fn uncover(&mut self, lamps: &[LampPoint]) {
        let furthest = self.thickness * DEEPEST_LAMP + PROUD;
        let depths = self.lamp_places(lamps).map(|at| -at.z).filter(|depth| *depth < furthest);
        self.top_left -= self.normal * (depths.fold(-PROUD, f32::max) + PROUD);
    }
}
