//! A car's surface as the eye sees it: through holes and glass.

use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

use glam::Vec3;
use railod_mesh::{
    Blend, Bounds, Face, Grid, SOLID_ALPHA, Side, SideMap, Survey, SurveyHit, TimeOfDay, Triangle,
};

use crate::look::Look;
use crate::series::{filled, quantile, sampled};
use crate::subject::Subject;

/// How far steps, running gear and couplers reach from a body: below and behind it, then above and ahead.
const REACH: [Vec3; 2] = [Vec3::new(0.4, 1.4, 1.2), Vec3::new(0.4, 2.8, 1.2)];
/// Anything on the roof that is thinner than this, such as a pantograph's arm, is not the roof.
const THIN: f32 = 0.3;
/// The quantile of the rows that stands for the fullest, which one odd row cannot then decide.
const FULLEST: f32 = 0.95;
/// The floor is the lowest row with this share of the fullest one's area.
const FLOOR_FULLNESS: f32 = 0.85;
/// Walls stand in the outer one in this many of a car's columns.
const WALL_SHARE: usize = 7;
/// A row that spans this share of the body's width has a wall on each side.
const WIDE: f32 = 0.75;

/// What holds along a whole car is judged from this many slices. Of 4 cm each, a long car has 600.
pub(crate) const SLICES: usize = 64;

/// The space round a body that a stand-in has to account for.
pub(crate) fn surroundings(body: Bounds) -> Bounds {
    Bounds { min: body.min - REACH[0], max: body.max + REACH[1] }
}

/// One surface that shows over a cell.
pub(crate) struct Layer {
    pub(crate) point: Vec3,
    pub(crate) look: Look,
    /// How much of the cell it makes, after whatever is in front of it.
    pub(crate) share: f32,
    pub(crate) is_glass: bool,
}

/// What a triangle is to a relief. Most need no closer look at each hit.
#[derive(Clone, Copy, Default)]
struct Role {
    counts: bool,
    may_leave_space: bool,
    may_have_holes: bool,
}

/// How far out the outermost surface over a cell lies that is not a hole.
#[derive(Clone, Copy)]
enum Height {
    None,
    At(f32),
    /// It may be this one's. A box asks for few, so each is looked into when it is first needed.
    Unsure(SurveyHit),
}

/// The parts of a survey that a stand-in replaces.
pub(crate) struct Relief<'a> {
    pub(crate) grid: Grid,
    /// The space that it covers.
    pub(crate) space: Bounds,
    /// The cells of the body, along each axis.
    pub(crate) body: [Range<usize>; 3],
    survey: &'a Survey,
    /// For each of the survey's triangles.
    roles: Vec<Role>,
    heights: [SideMap<Cell<Height>>; 5],
}

impl<'a> Relief<'a> {
    /// `counts` takes the index of a triangle.
    pub(crate) fn of(subject: &Subject<'a>, counts: impl Fn(usize) -> bool) -> Self {
        let (survey, Bounds { min, max }) = (subject.survey, subject.body);
        let grid = survey.grid;
        let is_replaced = |index| (subject.replaces)(survey.part_of(index)) && counts(index);
        let (space, mut roles) =
            (surroundings(subject.body), vec![Role::default(); survey.triangles().len()]);
        let well_inside = space.grown(Vec3::splat(-grid.cell));
        for face in survey.mesh().faces().filter(|face| is_replaced(face.index)) {
            let Some((Triangle { corners, .. }, _)) = survey.triangles().get(face.index) else {
                continue;
            };
            roles[face.index] = Role {
                counts: true,
                may_leave_space: !corners.iter().all(|&corner| well_inside.contains(corner)),
                may_have_holes: face.may_have_holes()
                    || face.material.blend_at(SOLID_ALPHA).is_none(),
            };
        }
        let counted =
            |&hit: &SurveyHit| Some((roles[hit.triangle()], hit)).filter(|it| it.0.counts);
        let plain_height = |hits: &[SurveyHit]| match hits.iter().find_map(counted) {
            Some((role, hit)) if role.may_leave_space | role.may_have_holes => Height::Unsure(hit),
            Some((_, hit)) => Height::At(hit.height),
            None => Height::None,
        };
        Self {
            heights: Side::ALL.map(|side| survey.map(side, |hits| Cell::new(plain_height(hits)))),
            grid,
            space,
            body: [0, 1, 2].map(|axis| grid.span(axis, min[axis], max[axis])),
            survey,
            roles,
        }
    }

    #[inline(always)]
    fn counts(&self, side: Side, cell: [usize; 3], hit: SurveyHit) -> bool {
        let role = self.roles[hit.triangle()];
        role.counts
            && (!role.may_leave_space || self.space.contains(self.survey.point(side, cell, hit)))
    }

    /// A long triangle that counts as opaque may still have its tip cut away, to shape a nose.
    #[inline]
    fn is_hole(&self, side: Side, cell: [usize; 3], hit: SurveyHit) -> bool {
        let is_clear = |(face, weights): (Face<'_>, Vec3)| {
            face.material.blend_at(face.texel(weights, TimeOfDay::Day).w).is_none()
        };
        self.roles[hit.triangle()].may_have_holes
            && self.survey.face(side, cell, hit).is_none_or(is_clear)
    }

    /// The outermost point over a cell, whose index along the line of sight is ignored.
    #[inline]
    pub(crate) fn point(&self, side: Side, cell: [usize; 3]) -> Option<Vec3> {
        let height = self.heights[side as usize].get(cell)?;
        if let Height::Unsure(first) = height.get() {
            height.set(self.find_height(side, cell, first));
        }
        let Height::At(height) = height.get() else { return None };
        Some(self.grid.point(side, cell, height))
    }

    fn find_height(&self, side: Side, cell: [usize; 3], first: SurveyHit) -> Height {
        let is_solid =
            |hit: &&_| self.counts(side, cell, **hit) && !self.is_hole(side, cell, **hit);
        let behind =
            || self.survey.hits(side, cell).iter().filter(|&&hit| hit != first).find(is_solid);
        Some(&first)
            .filter(is_solid)
            .or_else(behind)
            .map_or(Height::None, |hit| Height::At(hit.height))
    }

    /// What shows over a cell, from the outermost surface to the first solid one.
    pub(crate) fn layers(&self, side: Side, cell: [usize; 3]) -> impl Iterator<Item = Layer> {
        let (mut open, mut hits) = (1.0, self.survey.hits(side, cell).iter());
        core::iter::from_fn(move || {
            while open > 0.0 {
                let hit = *hits.find(|&&hit| self.counts(side, cell, hit))?;
                let Some((face, weights)) = self.survey.face(side, cell, hit) else { continue };
                let texel = face.texel(weights, TimeOfDay::Day);
                let Some(blend) = face.material.blend_at(texel.w) else { continue };
                let is_glass = blend != Blend::Opaque;
                let hides = if is_glass { (texel.w * face.material.color.w).min(1.0) } else { 1.0 };
                let (share, look) = (open * hides, Look::at(&face, weights, texel));
                open -= share;
                return Some(Layer {
                    point: self.survey.point(side, cell, hit),
                    look,
                    share,
                    is_glass,
                });
            }
            None
        })
    }

    /// The look over a cell, multiplied by how much of it is covered; and that share.
    pub(crate) fn look(&self, side: Side, cell: [usize; 3]) -> (Look, f32) {
        self.layers(side, cell).fold((Look::default(), 0.0), |(sum, covered), layer| {
            (sum + layer.look * layer.share, covered + layer.share)
        })
    }

    /// The least and greatest x that the flanks show at a height and place along the car.
    #[inline]
    pub(crate) fn flanks(&self, y: usize, z: usize) -> Option<(f32, f32)> {
        let left = self.point(Side::Left, [0, y, z]).map(|point| point.x);
        let right = self.point(Side::Right, [0, y, z]).map(|point| point.x);
        let (left, right) = (left.or(right)?, right.or(left)?);
        Some((left.min(right), left.max(right)))
    }

    /// The lowest row in which the car is nearly as full as it ever gets. Running gear lies below.
    pub(crate) fn floor(&self) -> Option<usize> {
        let width =
            |y, z| self.flanks(y, z).map_or(0.0, |(left, right)| right - left + self.grid.cell);
        let slices = sampled(self.body[2].clone(), SLICES, 0);
        let fullness: Vec<f32> =
            self.body[1].clone().map(|y| slices.clone().map(|z| width(y, z)).sum()).collect();
        let fullest =
            quantile(fullness.iter().copied(), FULLEST).filter(|fullest| *fullest > 0.0)?;
        Some(
            self.body[1].start
                + fullness.iter().position(|&row| row >= FLOOR_FULLNESS * fullest)?,
        )
    }

    /// The height of the roof over each slice of the body, without anything thin that stands on it.
    pub(crate) fn roof(&self) -> Option<Vec<f32>> {
        let (heights, thin) = (self.roof_over(self.body[2].clone())?, self.thin());
        let round = |index: usize| {
            index.saturating_sub(thin / 2)..(index + thin / 2 + 1).min(heights.len())
        };
        let eroded: Vec<f32> =
            (0..heights.len()).map(|index| lowest(&heights[round(index)])).collect();
        Some((0..heights.len()).map(|index| highest(&eroded[round(index)])).collect())
    }

    /// The height that half of the roof is under.
    pub(crate) fn usual_roof(&self) -> Option<f32> {
        quantile(self.roof_over(sampled(self.body[2].clone(), SLICES, 0))?, 0.5)
    }

    fn thin(&self) -> usize {
        self.grid.cells(THIN).max(1)
    }

    fn roof_over(&self, slices: impl Iterator<Item = usize> + Clone) -> Option<Vec<f32>> {
        let slice = |z| {
            let height = |x| self.point(Side::Top, [x, 0, z]).map_or(f32::MIN, |point| point.y);
            let heights: Vec<f32> = self.body[0].clone().map(height).collect();
            let broad = heights.windows(self.thin()).map(lowest).fold(f32::MIN, f32::max);
            // Pillars beside an unglazed windscreen, and the walls of an open wagon, are thin but come in pairs.
            // Walls of no thickness show only from the side.
            let outer = heights.len() / WALL_SHARE;
            let walls = highest(&heights[..outer]).min(highest(&heights[heights.len() - outer..]));
            let wide = WIDE * self.body[0].len() as f32 * self.grid.cell;
            let is_wide =
                |y: &usize| self.flanks(*y, z).is_some_and(|(left, right)| right - left >= wide);
            let sheets =
                self.body[1].clone().rfind(is_wide).map_or(f32::MIN, |y| self.grid.middle(1, y));
            Some(broad.max(walls).max(sheets)).filter(|height| *height > f32::MIN)
        };
        filled(slices.clone().map(slice))
            .or_else(|| filled(slices.map(|_| Some(self.grid.edge(1, self.body[1].end)))))
    }
}

fn lowest(heights: &[f32]) -> f32 {
    heights.iter().copied().fold(f32::MAX, f32::min)
}

fn highest(heights: &[f32]) -> f32 {
    heights.iter().copied().fold(f32::MIN, f32::max)
}
