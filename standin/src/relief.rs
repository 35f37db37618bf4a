//! A car's surface as the eye sees it: through holes and glass.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

use glam::Vec3;
use railod_mesh::{Blend, Bounds, Face, Grid, Side, SideMap, Survey, SurveyHit, TimeOfDay};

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

/// A height that has not been looked for yet.
const UNKNOWN: f32 = f32::INFINITY;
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

/// The parts of a survey that a stand-in replaces.
pub(crate) struct Relief<'a> {
    pub(crate) grid: Grid,
    /// The space that it covers.
    pub(crate) space: Bounds,
    /// The cells of the body, along each axis.
    pub(crate) body: [Range<usize>; 3],
    survey: &'a Survey,
    /// For each of the survey's triangles.
    counts: Vec<bool>,
    /// The height of the outermost surface that is not a hole, or NaN where there is none. A box
    /// asks for few of them, so each is found when it is first needed.
    heights: [SideMap<Cell<f32>>; 5],
}

impl<'a> Relief<'a> {
    /// `counts` takes the index of a triangle.
    pub(crate) fn of(subject: &Subject<'a>, counts: impl Fn(usize) -> bool) -> Self {
        let (survey, Bounds { min, max }) = (subject.survey, subject.body);
        let grid = survey.grid;
        let is_replaced = |index| (subject.replaces)(survey.part_of(index)) && counts(index);
        Self {
            grid,
            space: surroundings(subject.body),
            body: [0, 1, 2].map(|axis| grid.span(axis, min[axis], max[axis])),
            survey,
            counts: (0..survey.triangles().len()).map(is_replaced).collect(),
            heights: Side::ALL.map(|side| survey.map(side, |_| Cell::new(UNKNOWN))),
        }
    }

    #[inline]
    fn hits(&self, side: Side, cell: [usize; 3]) -> impl Iterator<Item = SurveyHit> {
        self.survey.hits(side, cell).iter().copied().filter(move |&hit| {
            self.counts[hit.triangle()] && self.space.contains(self.survey.point(side, cell, hit))
        })
    }

    /// A long triangle that counts as opaque may still have its tip cut away, to shape a nose.
    fn is_hole(&self, side: Side, cell: [usize; 3], hit: SurveyHit) -> bool {
        let is_clear = |(face, weights): (Face<'_>, Vec3)| {
            face.material.blend() != Blend::Opaque
                && face.material.blend_at(face.texel(weights, TimeOfDay::Day).w).is_none()
        };
        self.survey.face(side, cell, hit).is_none_or(is_clear)
    }

    /// The outermost point over a cell, whose index along the line of sight is ignored.
    #[inline]
    pub(crate) fn point(&self, side: Side, cell: [usize; 3]) -> Option<Vec3> {
        let height = self.heights[side as usize].get(cell)?;
        if height.get() == UNKNOWN {
            height.set(self.find_height(side, cell));
        }
        (!height.get().is_nan()).then(|| self.grid.point(side, cell, height.get()))
    }

    fn find_height(&self, side: Side, cell: [usize; 3]) -> f32 {
        let outermost = self.hits(side, cell).find(|&hit| !self.is_hole(side, cell, hit));
        outermost.map_or(f32::NAN, |hit| hit.height)
    }

    /// What shows over a cell, from the outermost surface to the first solid one.
    pub(crate) fn layers(&self, side: Side, cell: [usize; 3]) -> impl Iterator<Item = Layer> {
        let mut open = 1.0;
        let mut hits = self.hits(side, cell);
        core::iter::from_fn(move || {
            hits.by_ref().take_while(move |_| open > 0.0).find_map(|hit| {
                let (face, weights) = self.survey.face(side, cell, hit)?;
                let (look, alpha) = Look::at(&face, weights);
                let is_glass = face.material.blend_at(alpha)? != Blend::Opaque;
                let hides = if is_glass { (alpha * face.material.color.w).min(1.0) } else { 1.0 };
                let share = open * hides;
                open -= share;
                Some(Layer { point: self.survey.point(side, cell, hit), look, share, is_glass })
            })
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
