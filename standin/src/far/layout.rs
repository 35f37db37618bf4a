//! The far model's faces, and where each lies in its texture.

use alloc::vec;
use alloc::vec::Vec;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::hull::Hull;
use crate::quads::{Quad, Quads, turned};

/// A chart's extent is divided by, so it is never under this many metres.
const LEAST_EXTENT: f32 = 1e-3;
/// Nobody looks at the floor, so it gets only this many metres of the sheet.
const FLOOR_BREADTH: f32 = 0.2;
/// Any other side gets at least this many, which is two texels.
const LEAST_BREADTH: f32 = 0.08;

/// What a face stands for. All but the hull are cards, which are drawn from both sides and have holes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Hull,
    Gear,
    RoofGear,
}

impl Role {
    pub(super) fn is_card(self) -> bool {
        self != Self::Hull
    }
}

/// A patch of faces that lie together in the texture.
pub(super) struct Chart {
    /// Each face, with its corners' places in the patch, in metres from its top left.
    pub(super) faces: Vec<(Quad, [Vec2; 4])>,
    pub(super) role: Role,
}

impl Chart {
    pub(super) fn extent(&self) -> Vec2 {
        self.faces.iter().flat_map(|face| face.1).fold(Vec2::splat(LEAST_EXTENT), Vec2::max)
    }
}

#[derive(Default)]
pub(super) struct Layout {
    pub(super) quads: Quads,
    pub(super) charts: Vec<Chart>,
}

/// Running totals, from 0.
fn offsets(lengths: impl Iterator<Item = f32>) -> Vec<f32> {
    let totals = lengths.scan(0.0, |total, length| {
        *total += length;
        Some(*total)
    });
    [0.0].into_iter().chain(totals).collect()
}

impl Layout {
    /// Unrolls the hull into one sheet, cut along the floor, with a patch for each end.
    pub(super) fn add_hull(&mut self, hull: &Hull) {
        let (rings, first) = (&hull.rings, self.quads.points.len());
        let sides = rings[0].len();
        self.quads.points.extend(rings.iter().flatten());
        let point = |ring: usize, corner: usize| first + ring * sides + corner % sides;

        let travel = |pair: &[Vec<Vec3>]| {
            pair[0].iter().zip(&pair[1]).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
        };
        let across = offsets(rings.windows(2).map(travel));
        let breadth = |side: usize| {
            let edge = |ring: &Vec<Vec3>| ring[side].distance(ring[(side + 1) % sides]);
            let area: f32 = rings
                .windows(2)
                .map(|pair| (edge(&pair[0]) + edge(&pair[1])) / 2.0 * travel(pair))
                .sum();
            let (mean, most) =
                (area / across[rings.len() - 1], rings.iter().map(edge).fold(0.0, f32::max));
            if side == 0 { FLOOR_BREADTH } else { mean.max(most / 2.0).max(LEAST_BREADTH) }
        };
        let down = offsets((0..sides).map(breadth));
        let face = |ring: usize, side: usize| {
            let corners = [(ring, side), (ring, side + 1), (ring + 1, side + 1), (ring + 1, side)];
            (
                corners.map(|(ring, side)| point(ring, side)),
                corners.map(|(ring, side)| Vec2::new(across[ring], down[side])),
            )
        };
        let faces = (0..rings.len() - 1)
            .flat_map(|ring| (0..sides).map(move |side| face(ring, side)))
            .collect();
        self.charts.push(Chart { faces, role: Role::Hull });

        // An end is a ladder of rungs, from the floor's two corners up to the roof's.
        let rungs = |ring: usize| {
            (0..sides / 2 - 1).map(move |rung| {
                [sides - rung, rung + 1, rung + 2, sides - rung - 1]
                    .map(|corner| point(ring, corner))
            })
        };
        self.add_end(rungs(0).map(turned).collect());
        self.add_end(rungs(rings.len() - 1).collect());
    }

    fn add_end(&mut self, quads: Vec<Quad>) {
        let places = |quad: Quad| self.quads.corners(quad).map(|corner| corner.xy());
        let origin = quads.iter().flat_map(|&quad| places(quad)).fold(Vec2::MAX, Vec2::min);
        let faces =
            quads.iter().map(|&quad| (quad, places(quad).map(|place| place - origin))).collect();
        self.charts.push(Chart { faces, role: Role::Hull });
    }

    /// Adds a rectangle, with `detail` times the usual texels to a metre.
    pub(super) fn add_card(&mut self, quad: Quad, role: Role, detail: f32) {
        let [a, b, _, d] = self.quads.corners(quad);
        let (wide, tall) = (Vec2::X * a.distance(b) * detail, Vec2::Y * a.distance(d) * detail);
        self.charts
            .push(Chart { faces: vec![(quad, [Vec2::ZERO, wide, wide + tall, tall])], role });
    }
}
