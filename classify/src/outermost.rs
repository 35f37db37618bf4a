//! A survey read with glass and cut-outs solid, and only some of its triangles counted.

use alloc::vec::Vec;

use glam::{UVec2, Vec2, Vec3};
use railod_mesh::{Blend, Grid, Side, SideMap, Survey, SurveyHit, Triangle};

/// The outermost surface over a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cover {
    /// Measured along the side's outward direction.
    pub(crate) height: f32,
    pub(crate) blend: Blend,
}

pub(crate) struct Outermost {
    survey: Survey,
    /// For each of the survey's triangles.
    counts: Vec<bool>,
    /// Sorting asks for each cell's many times, and the survey holds much else.
    hits: [SideMap<Option<SurveyHit>>; 5],
}

impl Outermost {
    pub(crate) fn new(survey: Survey, counts: impl Fn(&(Triangle, u32)) -> bool) -> Self {
        let counts: Vec<bool> = survey.triangles().iter().map(counts).collect();
        let first = |hits: &[SurveyHit]| hits.iter().copied().find(|hit| counts[hit.triangle()]);
        Self { hits: Side::ALL.map(|side| survey.map(side, first)), counts, survey }
    }

    /// The same survey, with other triangles counted.
    pub(crate) fn counting(self, counts: impl Fn(&(Triangle, u32)) -> bool) -> Self {
        let is_same = self.survey.triangles().iter().map(&counts).eq(self.counts.iter().copied());
        if is_same { self } else { Self::new(self.survey, counts) }
    }

    /// Each side's outermost hits on the parts that are kept.
    pub(crate) fn of_parts(&self, kept: &[bool]) -> [SideMap<Option<SurveyHit>>; 5] {
        let entries = self.survey.triangles().iter().zip(&self.counts);
        let counts: Vec<bool> =
            entries.map(|(&(_, part), &counts)| counts && kept[part as usize]).collect();
        let counts = |hit: &SurveyHit| counts[hit.triangle()];
        Side::ALL.map(|side| {
            self.hits[side as usize].map(|cell, &hit| match hit {
                Some(hit) if !counts(&hit) => {
                    self.survey.hits(side, cell).iter().copied().find(counts)
                }
                _ => hit,
            })
        })
    }

    pub(crate) fn survey(&self) -> &Survey {
        &self.survey
    }

    pub(crate) fn grid(&self) -> Grid {
        self.survey.grid
    }

    #[inline]
    pub(crate) fn hit(&self, side: Side, cell: [usize; 3]) -> Option<SurveyHit> {
        *self.hits[side as usize].get(cell)?
    }

    /// Visits each cell of one side that is covered.
    #[inline(always)]
    pub(crate) fn visit(&self, side: Side, mut visit: impl FnMut([usize; 3], SurveyHit)) {
        self.hits[side as usize].visit(|cell, hit| {
            if let &Some(hit) = hit {
                visit(cell, hit);
            }
        });
    }

    /// The lowest of the four covers round a point, or `None` if any is open. A sloping surface thus
    /// never hides itself.
    #[inline]
    pub(crate) fn lowest_round(&self, side: Side, point: Vec3) -> Option<Cover> {
        let grid = &self.survey.grid;
        let at = side.flat(point - grid.origin) / grid.cell - 0.5;
        if !at.cmpge(Vec2::ZERO).all() {
            return None;
        }
        let UVec2 { x: column, y: row } = at.as_uvec2();
        let [&a, &b, &c, &d] = self.hits[side as usize].square([column as usize, row as usize])?;
        let lower = |a: SurveyHit, b: SurveyHit| if b.height < a.height { b } else { a };
        let lowest = lower(lower(a?, b?), lower(c?, d?));
        Some(Cover { height: lowest.height, blend: self.survey.triangle(lowest).blend })
    }
}
