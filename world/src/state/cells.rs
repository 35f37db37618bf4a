//! Squares of the map, each with the objects that stand in it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{DVec3, Quat, Vec3};
use railod_tiers::{CarLod, Ladder, SceneryLod};
use smallvec::SmallVec;

use super::rig::Rig;
use crate::ids::{ObjectId, ShapeId};
use crate::placement::Placement;

/// The side of the smallest cells, in metres: a few hundred objects on a busy route.
const FINEST: f64 = 128.0;
/// Larger objects go in cells this many times as wide, so that one hill does not widen every search.
const GROWTH: f64 = 8.0;
/// The coarsest cells are wider than any model can be.
const GRADES: u8 = 6;

/// Where an object stands.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub(crate) origin: DVec3,
    /// Unlike a `Quat`, this needs no padding.
    rotation: [f32; 4],
    /// From the origin to the centre of its bounding sphere.
    pub(crate) to_centre: Vec3,
    /// Whether it is never hidden for its size.
    pub(crate) is_exempt: bool,
}

impl Spot {
    pub(crate) fn new(placement: Placement, centre: Vec3, is_exempt: bool) -> Self {
        let Placement { origin, rotation } = placement;
        Self { origin, rotation: rotation.into(), to_centre: rotation * centre, is_exempt }
    }

    #[inline]
    pub(crate) fn placement(&self) -> Placement {
        Placement { origin: self.origin, rotation: Quat::from_array(self.rotation) }
    }

    pub(super) fn centre(&self) -> DVec3 {
        self.origin + self.to_centre.as_dvec3()
    }
}

/// An object with formulas, or with two levels.
pub(crate) struct Live {
    pub(crate) spot: Spot,
    /// One for each level.
    pub(crate) rigs: SmallVec<[Rig; 1]>,
    /// Where it turns coarse, if it does.
    pub(crate) ladder: Option<Box<Ladder>>,
    /// Whether its formulas read a train's variables.
    pub(crate) watches_trains: bool,
    /// By a view's slot.
    pub(crate) sights: SmallVec<[LiveSight; 2]>,
}

/// What one view remembers of a live object.
#[derive(Clone, Copy, Default)]
pub(crate) struct LiveSight {
    pub(crate) size: SceneryLod,
    /// `None` while it is hidden, so that it comes back at its right level.
    pub(crate) level: Option<CarLod>,
    pub(crate) visit: Visit,
}

/// When a view last looked at something.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visit {
    /// Counts the world's updates.
    pub(crate) update: u64,
    pub(crate) seconds: f64,
}

/// What one view remembers of a cell's still objects.
#[derive(Clone, Default)]
pub(crate) struct Sight {
    /// One for each.
    pub(crate) sizes: Vec<SceneryLod>,
    pub(crate) visit: Visit,
    /// Whether all of them were too small to draw.
    pub(crate) is_blank: bool,
}

pub(crate) struct Cell {
    /// Most objects never change, and are kept small.
    pub(crate) still: Vec<(Spot, ShapeId)>,
    pub(super) still_ids: Vec<ObjectId>,
    pub(crate) live: Vec<(Live, ObjectId)>,
    /// By a view's slot.
    pub(crate) sights: Vec<Sight>,
    /// The corners of a box round the still objects. It does not shrink.
    pub(crate) corners: [DVec3; 2],
    /// The largest radius among them, which is infinite if any is exempt.
    pub(crate) largest: f32,
}

impl Cell {
    pub(super) fn new(views: usize) -> Self {
        Self {
            still: Vec::new(),
            still_ids: Vec::new(),
            live: Vec::new(),
            sights: vec![Sight::default(); views],
            corners: [DVec3::INFINITY, DVec3::NEG_INFINITY],
            largest: 0.0,
        }
    }

    pub(super) fn enclose(&mut self, spot: &Spot, radius: f32) {
        let (centre, reach) = (spot.centre(), f64::from(radius));
        // One object at no finite place must not take the others with it.
        if !(centre + reach).is_finite() {
            return;
        }
        self.corners = [self.corners[0].min(centre - reach), self.corners[1].max(centre + reach)];
        self.largest = self.largest.max(if spot.is_exempt { f32::INFINITY } else { radius });
    }
}

/// A cell's grade, column and row.
pub(super) type CellKey = (u8, i32, i32);

fn side(grade: u8) -> f64 {
    FINEST * GROWTH.powi(grade.into())
}

/// The cell of the finest grade that is at least twice as wide as the object's radius.
pub(super) fn key_for(spot: &Spot, radius: f32) -> CellKey {
    let grade =
        (0..GRADES).find(|&grade| side(grade) >= 2.0 * f64::from(radius)).unwrap_or(GRADES - 1);
    let at = (spot.centre() / side(grade)).floor();
    (grade, at.x as i32, at.z as i32)
}

/// Visits every cell that may hold something within `range` of a point. It steps over the others,
/// so the time does not depend on how many they are.
pub(super) fn visit_near(
    cells: &mut BTreeMap<CellKey, Cell>,
    point: DVec3,
    range: f32,
    mut visit: impl FnMut(&mut Cell),
) {
    for grade in 0..GRADES {
        let reach = f64::from(range.max(0.0)) / side(grade) + 0.5;
        let span = |at: f64| -> RangeInclusive<i32> {
            (at / side(grade) - reach).floor() as i32..=(at / side(grade) + reach).floor() as i32
        };
        let (columns, rows) = (span(point.x), span(point.z));
        let mut column = Some(*columns.start());
        while let Some(from) = column.filter(|column| columns.contains(column) && !rows.is_empty())
        {
            let rest = (grade, from, i32::MIN)..=(grade, *columns.end(), i32::MAX);
            let Some(&(_, x, _)) = cells.range(rest).next().map(|(key, _)| key) else { break };
            cells
                .range_mut((grade, x, *rows.start())..=(grade, x, *rows.end()))
                .for_each(|(_, cell)| visit(cell));
            column = x.checked_add(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn insert(cells: &mut BTreeMap<CellKey, Cell>, at: DVec3, radius: f32) {
        let spot = Spot::new(Placement::new(at, 0.0), Vec3::ZERO, false);
        cells.entry(key_for(&spot, radius)).or_insert_with(|| Cell::new(0)).enclose(&spot, radius);
    }

    fn visits(cells: &mut BTreeMap<CellKey, Cell>, point: DVec3, range: f32) -> usize {
        let mut count = 0;
        visit_near(cells, point, range, |_| count += 1);
        count
    }

    #[test]
    fn a_frame_visits_the_same_few_cells_however_large_the_map() {
        let in_map = |half: i32| {
            let mut cells = BTreeMap::new();
            for (x, z) in (-half..half).flat_map(|x| (-half..half).map(move |z| (x, z))) {
                insert(&mut cells, DVec3::new(x.into(), 0.0, z.into()) * FINEST, 5.0);
            }
            insert(&mut cells, DVec3::ZERO, 3000.0);
            visits(&mut cells, DVec3::ZERO, 500.0)
        };
        assert_eq!((in_map(8), in_map(100)), (101, 101));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn whatever_reaches_into_range_is_visited(
            at in prop::array::uniform3(-1e5..1e5_f64),
            scale in -1.0..4.5_f32,
            range in 0.0..3000.0_f32,
            bearing in 0.0..6.3_f64,
        ) {
            let (mut cells, at, radius) = (BTreeMap::new(), DVec3::from(at), 10_f32.powf(scale));
            insert(&mut cells, at, radius);
            let away = DVec3::new(bearing.sin(), 0.0, bearing.cos()) * f64::from(range + radius);
            prop_assert_eq!(visits(&mut cells, at + away * 0.999, range), 1);
        }
    }
}
