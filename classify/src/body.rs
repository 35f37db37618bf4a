//! The box of a car's shell, without its glows, pantographs, mirrors and parked parts.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;
use railod_mesh::{Bounds, Side, Triangle};

use crate::outermost::Outermost;

/// How many points of the surface its core is judged from.
const SAMPLES: usize = 2048;
/// Whatever lies this many metres clear of the rest is parked there, and is not the car.
const PARKING_GAP: f32 = 10.0;
/// Of two things so far apart, the one at the origin is the car unless the other is this much larger.
const ORIGIN_ADVANTAGE: usize = 4;
/// The whole car lies within this share of its core's size, and this many metres more, of the core.
const SURROUNDINGS: (f32, Vec3) = (0.35, Vec3::new(1.0, 1.5, 2.0));

/// A slice counts as body where it is this share of the thickest, and gaps of this many metres are bridged.
type Thickness = (f32, f32);
/// A flat wagon's deck beside its load counts; a coupler does not.
const ALONG: Thickness = (0.12, 2.5);
/// Bogies count; a pantograph does not.
const UP: Thickness = (0.15, 1.5);
/// A cab counts; its mirrors do not.
const ACROSS_END: Thickness = (0.25, 2.0);
const ACROSS_ROOF: Thickness = (0.4, 2.0);
/// What is lower than this over the body's foot, seen from above, is a step or a shadow.
const LOWEST_ROOF: f32 = 0.3;

/// The box of the middle four fifths of the surface along each axis.
pub(crate) fn core<'a>(triangles: impl Iterator<Item = &'a Triangle> + Clone) -> Option<Bounds> {
    let step =
        triangles.clone().map(|triangle| f64::from(triangle.area())).sum::<f64>() / SAMPLES as f64;
    let mut points = Vec::with_capacity(SAMPLES);
    let mut passed = 0.0;
    for triangle in triangles {
        passed += f64::from(triangle.area());
        while (points.len() as f64 + 0.5) * step < passed {
            points.push(triangle.point(points.len()));
        }
    }
    for axis in 0..3 {
        if Bounds::of(points.iter().copied())?.size()[axis] < PARKING_GAP {
            continue;
        }
        points.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        // A car in another unit has no surface between its two flanks either.
        let gap = PARKING_GAP.max(narrowest(&points));
        let weight = |group: &&[Vec3]| {
            let is_at_origin = group.iter().any(|point| point[axis].abs() < gap);
            group.len() * if is_at_origin { ORIGIN_ADVANTAGE } else { 1 }
        };
        points = points.chunk_by(|a, b| b[axis] - a[axis] < gap).max_by_key(weight)?.to_vec();
    }
    let last = points.len() - 1;
    let mut core = Bounds::default();
    for axis in 0..3 {
        let mut nth =
            |n| points.select_nth_unstable_by(n, |a, b| a[axis].total_cmp(&b[axis])).1[axis];
        (core.min[axis], core.max[axis]) = (nth(last / 10), nth(last - last / 10));
    }
    Some(core)
}

fn narrowest(points: &[Vec3]) -> f32 {
    Bounds::of(points.iter().copied()).map_or(0.0, |bounds| bounds.size().min_element())
}

/// The space round a core that surely holds the whole car.
pub(crate) fn surroundings(core: Bounds) -> Bounds {
    core.grown(core.size() * SURROUNDINGS.0 + SURROUNDINGS.1)
}

/// The box in which the car's outline is thick, or `None` if it has no outline.
pub(crate) fn from_outline(views: &Outermost) -> Option<Bounds> {
    let grid = views.grid();
    let flank = covered(views, [Side::Left, Side::Right]);
    let thick = |counts: Vec<usize>, (share, gap): Thickness| {
        thick_run(&counts, share, (gap / grid.cell) as usize)
    };
    // How many of some cells lie at each place along an axis, of those in a range of another.
    let tally = |cells: &[[u16; 3]], axis: usize, other: usize, range: &Range<usize>| {
        let mut counts = vec![0; grid.counts[axis]];
        let within = cells.iter().filter(|cell| range.contains(&cell[other].into()));
        within.for_each(|cell| counts[usize::from(cell[axis])] += 1);
        counts
    };

    let along = thick(tally(&flank, 2, 1, &(0..grid.counts[1])), ALONG)?;
    let up = thick(tally(&flank, 1, 2, &along), UP)?;
    // A tube with open ends has no outline from the front, but still has a roof.
    let roofed = |lowest: f32| {
        let mut counts = vec![0; grid.counts[0]];
        views.visit(Side::Top, |[x, _, z], hit| {
            counts[x] += usize::from(along.contains(&z) && hit.height > lowest);
        });
        counts
    };
    let across = [
        thick(tally(&covered(views, [Side::Back, Side::Front]), 0, 1, &up), ACROSS_END),
        thick(roofed(grid.edge(1, up.start) + LOWEST_ROOF), ACROSS_ROOF),
    ];
    let across = (across.into_iter().flatten())
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        .or_else(|| thick(roofed(f32::MIN), (ACROSS_ROOF.0, 0.0)))?;
    let corner = |x, y, z| Vec3::new(grid.edge(0, x), grid.edge(1, y), grid.edge(2, z));
    Some(Bounds {
        min: corner(across.start, up.start, along.start),
        max: corner(across.end, up.end, along.end),
    })
}

/// The cells that are covered from either of two opposite sides.
fn covered(views: &Outermost, [one, other]: [Side; 2]) -> Vec<[u16; 3]> {
    let mut cells = Vec::new();
    let mut add = |[x, y, z]: [usize; 3]| cells.push([x as u16, y as u16, z as u16]);
    views.visit(one, |cell, _| add(cell));
    views.visit(other, |cell, _| {
        if views.hit(one, cell).is_none() {
            add(cell);
        }
    });
    cells
}

/// The weightiest run of counts that reach `share` of the greatest, bridging gaps up to `gap`.
fn thick_run(counts: &[usize], share: f32, gap: usize) -> Option<Range<usize>> {
    let least = (*counts.iter().max()? as f32 * share).max(1.0);
    let mut runs: Vec<(Range<usize>, usize)> = Vec::new();
    for (index, &count) in counts.iter().enumerate().filter(|(_, count)| **count as f32 >= least) {
        match runs.last_mut() {
            Some((run, weight)) if index - run.end <= gap => {
                (run.end, *weight) = (index + 1, *weight + count)
            }
            _ => runs.push((index..index + 1, count)),
        }
    }
    runs.into_iter().max_by_key(|(_, weight)| *weight).map(|(run, _)| run)
}
