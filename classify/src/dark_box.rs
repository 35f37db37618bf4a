//! The box that stands in for the interior, fitted behind the shell.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;
use railod_mesh::{Bounds, Grid, Side, SideMap};

use crate::class::Class;
use crate::outermost::Outermost;
use crate::shell::{Share, Shell};
use crate::sorting::Sorted;

/// How far inside the interior's parts the box starts.
const INSET: f32 = 0.3;
/// The least room between the box and the shell.
const CLEARANCE: f32 = 0.08;
/// A box with a side under this would block no window.
const LEAST: f32 = 0.3;
/// The largest part that any preset hides for its size. The box counts on none of those to cover it,
/// so it still fits after a change of preset.
const LARGEST_SMALL_PART: f32 = 1.2;
/// How much narrower on each side, and how much higher off the floor, the box is tried.
const NARROWINGS: [f32; 5] = [0.0, 0.1, 0.2, 0.35, 0.5];
const RAISINGS: [f32; 4] = [0.0, 0.25, 0.5, 0.9];
/// Added to a box's width when it is judged: the side matters most, as that is where the windows are.
const WIDTH_BONUS: f32 = 2.0;
/// A box with less room than this behind a wall shows through it from afar.
const POKING: f32 = 0.02;
/// Anything further in from an end than this is a partition, seen through a gangway or windscreen.
const DEEPEST_END: f32 = 2.0;
/// The share of its length over which a side needs a wall.
const WALLED: f32 = 0.8;

pub(crate) fn fit(sorted: &[Sorted], shell: &Shell, shares: &[Share]) -> Option<Bounds> {
    let body = shell.body;
    let interior = sorted.iter().filter(|part| matches!(part.class, Class::Interior(_)));
    let interior =
        interior.filter_map(|part| part.bounds?.intersection(body)).reduce(Bounds::union)?;
    let mut wanted = interior.grown(-Vec3::splat(INSET).min(interior.size() / 2.0));
    // Seats alone are lower than the windows, and one row of them is narrow.
    wanted.max.y = wanted.max.y.max(body.max.y - INSET);
    if wanted.size().x < LEAST {
        (wanted.min.x, wanted.max.x) = (body.min.x + 2.0 * INSET, body.max.x - 2.0 * INSET);
    }

    // Only what tier 2 still draws can hide the box.
    let is_kept = |part: &Sorted| {
        let is_large = part.bounds.is_some_and(|at| at.size().max_element() >= LARGEST_SMALL_PART);
        part.hidden_from().is_none_or(|tier| tier > 2 && is_large)
    };
    let kept: Vec<bool> = sorted.iter().map(is_kept).collect();
    let room = Room::new(&shell.outermost, &kept, shares);
    wanted.min.y = room.lowest_wall(wanted)?;

    let candidates = NARROWINGS.into_iter().flat_map(|narrower| {
        RAISINGS.map(|raised| Bounds {
            min: wanted.min + Vec3::new(narrower, raised, 0.0),
            max: wanted.max - Vec3::new(narrower, 0.0, 0.0),
        })
    });
    let worth =
        |bounds: &Bounds| bounds.size().z * bounds.size().y * (bounds.size().x + WIDTH_BONUS);
    let roomy = |bounds: &Bounds| bounds.size().min_element() >= LEAST;
    let fitted = candidates
        .filter(roomy)
        .filter_map(|bounds| room.under_roof(bounds))
        .map(|bounds| room.behind_ends(bounds));
    fitted.filter(roomy).max_by(|a, b| worth(a).total_cmp(&worth(b)))
}

/// The space within the kept parts.
struct Room {
    grid: Grid,
    /// Every box that is tried reads them all again. NaN where there is nothing, which fails every comparison.
    heights: [SideMap<f32>; 5],
    /// The same, where it is a wall.
    walls: [SideMap<f32>; 5],
}

impl Room {
    fn new(views: &Outermost, kept: &[bool], shares: &[Share]) -> Self {
        let survey = views.survey();
        let is_wall =
            |&(_, part): &(_, u32)| shares.get(part as usize).is_some_and(|it| it.is_structural());
        let is_wall: Vec<bool> = survey.triangles().iter().map(is_wall).collect();
        let sides = views.of_parts(kept);
        let heights = |only_walls: bool| {
            sides.each_ref().map(|hits| {
                hits.map(|_, hit| match hit {
                    Some(hit) if !only_walls || is_wall[hit.triangle()] => hit.height,
                    _ => f32::NAN,
                })
            })
        };
        Self { grid: views.grid(), heights: heights(false), walls: heights(true) }
    }

    fn span(&self, bounds: Bounds, axis: usize) -> Range<usize> {
        self.grid.span(axis, bounds.min[axis] - CLEARANCE, bounds.max[axis] + CLEARANCE)
    }

    /// The lowest height at which both sides have a wall for most of the box's length.
    fn lowest_wall(&self, bounds: Bounds) -> Option<f32> {
        let along = self.span(bounds, 2);
        let walled = |side: Side, y| {
            let covered = self.heights[side as usize]
                .row(y, along.clone())
                .1
                .iter()
                .filter(|it| !it.is_nan());
            covered.count() as f32 >= WALLED * along.len() as f32
        };
        let lowest =
            self.span(bounds, 1).find(|&y| walled(Side::Left, y) && walled(Side::Right, y))?;
        Some(bounds.min.y.max(self.grid.edge(1, lowest) + CLEARANCE))
    }

    /// How high the box may reach in each slice across the car. A slice with no roof has the least number.
    fn ceilings(&self, bounds: Bounds, along: &Range<usize>) -> Vec<f32> {
        let lower = |a: f32, b: f32| if b < a { b } else { a };
        let (across, mut lowest) = (self.span(bounds, 0), vec![f32::INFINITY; along.len()]);
        let mut roofed = vec![0_u32; along.len()];
        for (skipped, roof) in
            across.clone().map(|x| self.heights[Side::Top as usize].row(x, along.clone()))
        {
            let slices = lowest[skipped..].iter_mut().zip(&mut roofed[skipped..]);
            for ((lowest, roofed), &height) in slices.zip(roof) {
                *lowest = lower(*lowest, height);
                *roofed += u32::from(!height.is_nan());
            }
        }
        for side in [Side::Left, Side::Right] {
            let (middle, face) = middle_and_face(bounds, side);
            for y in self.span(bounds, 1) {
                let (skipped, wall) = self.walls[side as usize].row(y, along.clone());
                let edge = self.grid.edge(1, y);
                for (lowest, &wall) in lowest[skipped..].iter_mut().zip(wall) {
                    let pokes = (wall > middle) & (wall - face < POKING);
                    *lowest = lower(*lowest, if pokes { edge } else { f32::INFINITY });
                }
            }
        }
        // One open cell is a crack between panels.
        let ceiling = |(lowest, roofed): (f32, u32)| match roofed as usize + 1 >= across.len() {
            true if lowest.is_finite() => bounds.max.y.min(lowest - CLEARANCE),
            _ => f32::MIN,
        };
        lowest.into_iter().zip(roofed).map(ceiling).collect()
    }

    /// The box with the largest side that lies within `bounds`, under the roof and between the walls.
    fn under_roof(&self, bounds: Bounds) -> Option<Bounds> {
        let grid = self.grid;
        let along = self.span(bounds, 2);
        let ceilings = self.ceilings(bounds, &along);
        // A single low slice is a seam in the roof.
        let bridged = |index: usize| match (index.checked_sub(1), ceilings.get(index + 1)) {
            (Some(before), Some(&after)) => ceilings[index].max(ceilings[before].min(after)),
            _ => ceilings[index],
        };
        let ceilings: Vec<f32> = (0..ceilings.len()).map(bridged).collect();

        // The largest rectangle under a histogram: each ceiling reaches as far as none is lower.
        let mut best: Option<(f32, Bounds)> = None;
        let mut open: Vec<(usize, f32)> = Vec::new();
        for (index, ceiling) in ceilings.into_iter().chain([f32::MIN]).enumerate() {
            let mut start = index;
            while let Some((from, top)) = open.pop_if(|(_, top)| *top > ceiling) {
                start = from;
                let [back, front] = [from, index].map(|slice| grid.edge(2, along.start + slice));
                let fitted = Bounds {
                    min: bounds.min.with_z(bounds.min.z.max(back + CLEARANCE)),
                    max: Vec3::new(bounds.max.x, top, bounds.max.z.min(front - CLEARANCE)),
                };
                // Length counts for more than height: it is a window left open, against a strip of one.
                let size = fitted.size().max(Vec3::ZERO);
                let worth = size.y * size.z * size.z;
                if worth > best.map_or(0.0, |(best, _)| best) {
                    best = Some((worth, fitted));
                }
            }
            open.push((start, ceiling));
        }
        best.map(|(_, fitted)| fitted)
    }

    /// Draws the ends back behind a nose that is undercut or recessed.
    fn behind_ends(&self, bounds: Bounds) -> Bounds {
        let excess = |side| {
            let across = self.span(bounds, 0);
            let row = |y| self.walls[side as usize].row(y, across.clone()).1;
            let (middle, face) = middle_and_face(bounds, side);
            let rooms = self
                .span(bounds, 1)
                .flat_map(row)
                .filter(|&&wall| wall > middle)
                .map(|wall| wall - face);
            let rooms = rooms.filter(|room| *room > -DEEPEST_END);
            rooms.map(|room| CLEARANCE - room).fold(0.0, f32::max)
        };
        Bounds {
            min: bounds.min + Vec3::Z * excess(Side::Back),
            max: bounds.max - Vec3::Z * excess(Side::Front),
        }
    }
}

/// How far a box's middle and its face lie toward a side. Only what is past the middle is its wall there.
fn middle_and_face(bounds: Bounds, side: Side) -> (f32, f32) {
    let outward = side.outward();
    (bounds.centre().dot(outward), bounds.min.dot(outward).max(bounds.max.dot(outward)))
}
