//! A survey read with glass and cut-outs solid, and only some of its triangles counted.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{UVec2, Vec2, Vec3};
use railod_mesh::{Blend, Grid, Side, Survey, SurveyHit, Triangle};

/// The outermost surface over a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cover {
    /// Measured along the side's outward direction.
    pub(crate) height: f32,
    pub(crate) blend: Blend,
}

pub(crate) struct Outermost {
    survey: Arc<Survey>,
    /// For each of the survey's triangles.
    counts: Vec<bool>,
}

impl Outermost {
    pub(crate) fn new(survey: Survey, counts: impl Fn(&(Triangle, u32)) -> bool) -> Self {
        Self { counts: survey.triangles().iter().map(counts).collect(), survey: Arc::new(survey) }
    }

    /// The same survey, with other triangles counted.
    pub(crate) fn counting(&self, counts: impl Fn(&(Triangle, u32)) -> bool) -> Self {
        let counts = self.survey.triangles().iter().map(counts).collect();
        Self { survey: Arc::clone(&self.survey), counts }
    }

    /// The same, without some parts.
    pub(crate) fn only(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let entries = self.survey.triangles().iter().zip(&self.counts);
        let counts =
            entries.map(|(&(_, part), &counts)| counts && is_kept(part as usize)).collect();
        Self { survey: Arc::clone(&self.survey), counts }
    }

    pub(crate) fn survey(&self) -> &Survey {
        &self.survey
    }

    pub(crate) fn grid(&self) -> Grid {
        self.survey.grid
    }

    #[inline]
    pub(crate) fn hit(&self, side: Side, cell: [usize; 3]) -> Option<SurveyHit> {
        self.first_of(self.survey.hits(side, cell))
    }

    #[inline]
    pub(crate) fn first_of(&self, hits: &[SurveyHit]) -> Option<SurveyHit> {
        hits.iter().copied().find(|hit| self.counts[hit.triangle()])
    }

    /// Visits each cell of one side that is covered.
    #[inline]
    pub(crate) fn visit(&self, side: Side, mut visit: impl FnMut([usize; 3], SurveyHit)) {
        self.survey.visit(side, |cell, hits| {
            if let Some(hit) = self.first_of(hits) {
                visit(cell, hit);
            }
        });
    }

    /// The lowest of the four covers round a point, or `None` if any is open. A sloping surface thus
    /// never hides itself.
    pub(crate) fn lowest_round(&self, side: Side, point: Vec3) -> Option<Cover> {
        let grid = &self.survey.grid;
        let at = side.flat(point - grid.origin) / grid.cell - 0.5;
        if !at.cmpge(Vec2::ZERO).all() {
            return None;
        }
        let UVec2 { x: column, y: row } = at.as_uvec2().min(UVec2::splat(u32::MAX - 1));
        let hit =
            |column: u32, row: u32| self.hit(side, side.cell([column as usize, row as usize]));
        let lower = |a: SurveyHit, b: SurveyHit| if b.height < a.height { b } else { a };
        let lowest = lower(
            lower(hit(column, row)?, hit(column + 1, row)?),
            lower(hit(column, row + 1)?, hit(column + 1, row + 1)?),
        );
        Some(Cover { height: lowest.height, blend: self.survey.triangle(lowest).blend })
    }
}
