//! A survey read with glass and cut-outs solid, and only some of its triangles counted.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::Vec3;
use railod_mesh::{Blend, Grid, Side, Survey, SurveyHit, Triangle};

/// The outermost surface over a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cover {
    /// Measured along the side's outward direction.
    pub(crate) height: f32,
    pub(crate) part: usize,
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
        self.survey.hits(side, cell).iter().copied().find(|hit| self.counts[hit.triangle()])
    }

    /// What covers a cell. The index along the line of sight is ignored.
    #[inline]
    pub(crate) fn at(&self, side: Side, cell: [usize; 3]) -> Option<Cover> {
        self.hit(side, cell).map(|hit| self.cover(hit))
    }

    /// The lowest of the four covers round a point, or `None` if any is open. A sloping surface thus
    /// never hides itself.
    pub(crate) fn lowest_round(&self, side: Side, point: Vec3) -> Option<Cover> {
        let ([across, up], grid) = (side.axes(), &self.survey.grid);
        let at = (point - grid.origin) / grid.cell - 0.5;
        let within = |axis: usize| (0.0..grid.counts[axis] as f32).contains(&at[axis]);
        if !within(across) || !within(up) {
            return None;
        }
        let neighbour = |right: usize, above: usize| {
            let mut cell = [0; 3];
            (cell[across], cell[up]) = (at[across] as usize + right, at[up] as usize + above);
            self.hit(side, cell)
        };
        let hits = [neighbour(0, 0)?, neighbour(1, 0)?, neighbour(0, 1)?, neighbour(1, 1)?];
        hits.into_iter().min_by(|a, b| a.height.total_cmp(&b.height)).map(|hit| self.cover(hit))
    }

    #[inline]
    fn cover(&self, hit: SurveyHit) -> Cover {
        let (part, blend) = (self.survey.part(hit), self.survey.triangle(hit).blend);
        Cover { height: hit.height, part, blend }
    }
}
