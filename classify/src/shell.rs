//! What can be seen of a car from outside.

use alloc::vec;
use alloc::vec::Vec;

use glam::Vec3;

use crate::depth::{Grid, Side, Views};
use crate::{Bounds, Finish, Part, Triangle, body};

/// A surface this close under the outermost one is a decal on it, and counts as outside.
const SKIN: f32 = 0.02;
/// How far behind an end a lamp may sit.
const LAMP_RECESS: f32 = 0.3;
/// How far behind a side window a display may sit.
const SIGN_RECESS: f32 = 0.08;

/// How much of the shell a part forms, in square metres.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Share {
    pub(crate) unlit: f32,
    pub(crate) total: f32,
}

impl Share {
    /// Whether hiding the part would open the car. No lamp is as large as the second figure.
    pub(crate) fn is_structural(self) -> bool {
        self.unlit >= 1.0 || self.total >= 4.0
    }
}

/// The outermost surfaces of a car, and the box of its body.
pub(crate) struct Shell {
    pub(crate) views: Views,
    pub(crate) body: Bounds,
}

impl Shell {
    pub(crate) fn of(parts: &[Part]) -> Self {
        let triangles = parts.iter().flat_map(Part::shape);
        let core = body::core(triangles.clone()).unwrap_or_default();
        let grid = Grid::over(body::surroundings(core), triangles.clone());
        let numbered = parts
            .iter()
            .enumerate()
            .flat_map(|(index, part)| part.shape().map(move |face| (index, face)));
        let views = Views::draw(grid, numbered);
        // Whole cells overshoot a little; the triangles' own box trims that.
        let whole = triangles.map(Triangle::bounds).reduce(Bounds::union).unwrap_or_default();
        let body = body::from_outline(&views)
            .and_then(|outline| outline.intersection(whole))
            .unwrap_or(core);
        Self { views, body }
    }

    /// Each part's share of the shell.
    pub(crate) fn shares(&self, parts: usize) -> Vec<Share> {
        let mut shares = vec![Share::default(); parts];
        let area = self.views.grid.cell * self.views.grid.cell;
        for side in Side::ALL {
            for (_, hit) in self
                .views
                .from(side)
                .hits()
                .filter(|&(point, _)| !self.is_through_opening(side, point))
            {
                let share = &mut shares[hit.part as usize];
                share.total += area;
                share.unlit += if hit.lit { 0.0 } else { area };
            }
        }
        shares
    }

    /// Whether a point could be seen from this side only through an unglazed window or an open gangway.
    fn is_through_opening(&self, side: Side, point: Vec3) -> bool {
        let outward = side.outward();
        let past_middle = (self.body.centre() - point).dot(outward);
        let under = |side: Side, depth: f32| {
            self.views
                .from(side)
                .lowest_round(point)
                .is_some_and(|hit| hit.height - point.dot(side.outward()) > depth)
        };
        match side {
            Side::Top => false,
            Side::Left | Side::Right => past_middle > 0.1 && under(Side::Top, 0.1),
            Side::Back | Side::Front => {
                let from_end = past_middle + self.body.size().z / 2.0;
                from_end > 1.0
                    && under(Side::Top, 0.0)
                    && under(Side::Left, 0.0)
                    && under(Side::Right, 0.0)
            }
        }
    }

    /// Whether a point lies no deeper under one side than `allowed` says for the surface over it.
    fn is_near_surface(&self, side: Side, point: Vec3, allowed: impl Fn(Finish) -> f32) -> bool {
        let over = self.views.from(side).lowest_round(point);
        over.is_none_or(|hit| hit.height - point.dot(side.outward()) <= allowed(hit.finish))
            && !self.is_through_opening(side, point)
    }

    /// The share of a triangle that is outermost from some side.
    pub(crate) fn seen_share(&self, triangle: &Triangle) -> f32 {
        let sides = facing(triangle, 0.2);
        triangle
            .share(|point| sides.clone().any(|side| self.is_near_surface(side, point, |_| SKIN)))
    }

    /// The share of a lit triangle that is outside, just behind an end, or against a side window.
    pub(crate) fn lamp_share(&self, triangle: &Triangle) -> f32 {
        let ends = facing(triangle, -0.2).filter(|side| side.is_end());
        let sides = facing(triangle, 0.2).filter(|side| !side.is_end());
        let recess = |finish| if finish == Finish::Solid { SKIN } else { SIGN_RECESS };
        triangle.share(|point| {
            ends.clone().any(|side| self.is_near_surface(side, point, |_| LAMP_RECESS))
                || sides.clone().any(|side| self.is_near_surface(side, point, recess))
        })
    }

    /// The share of a lit triangle that shines out of one side, bare or through a lens.
    pub(crate) fn shining_share(&self, triangle: &Triangle, side: Side) -> f32 {
        // Emissive handrails run close behind windows too, but are not flat toward an end.
        let is_square_on =
            triangle.area_vector().normalize_or_zero().dot(side.outward()).abs() > 0.85;
        let lens = if side.is_end() && is_square_on { LAMP_RECESS } else { SKIN };
        let recess = |finish| if finish == Finish::Solid { SKIN } else { lens };
        triangle.share(|point| self.is_near_surface(side, point, recess))
    }
}

/// The sides that a triangle turns a drawn face to, by a cosine of at least `least`.
pub(crate) fn facing(
    triangle: &Triangle,
    least: f32,
) -> impl Iterator<Item = Side> + Clone + use<> {
    let (normal, two_sided) = (triangle.area_vector().normalize_or_zero(), triangle.two_sided);
    Side::ALL.into_iter().filter(move |side| {
        let cosine = normal.dot(side.outward());
        cosine >= least || (two_sided && -cosine >= least)
    })
}
