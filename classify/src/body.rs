//! The box of a car's shell, without its glows, pantographs, mirrors and parked parts.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use crate::depth::{Side, Views};
use crate::{Bounds, Triangle};

/// The box of the middle four fifths of the surface along each axis.
pub(crate) fn core<'a>(triangles: impl Iterator<Item = &'a Triangle> + Clone) -> Option<Bounds> {
    const SAMPLES: usize = 2048;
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
    let last = points.len().checked_sub(1)?;
    let mut core = Bounds::default();
    for axis in 0..3 {
        points.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        (core.min[axis], core.max[axis]) =
            (points[last / 10][axis], points[last - last / 10][axis]);
    }
    Some(core)
}

/// The space round a core that surely holds the whole car.
pub(crate) fn surroundings(core: Bounds) -> Bounds {
    core.grown(core.size() * 0.35 + Vec3::new(1.0, 1.5, 2.0))
}

/// The box in which the car's outline is thick, or `None` if it has no outline.
pub(crate) fn from_outline(views: &Views) -> Option<Bounds> {
    let grid = views.grid;
    let [width, height, length] = grid.counts;
    let covered =
        |sides: [Side; 2], cell| sides.iter().any(|&side| views.from(side).at(cell).is_some());
    let flank = |y, z| covered([Side::Left, Side::Right], [0, y, z]);
    let end = |x, y| covered([Side::Back, Side::Front], [x, y, 0]);
    let cells = |metres: f32| (metres / grid.cell) as usize;

    let along = thick_run(
        (0..length).map(|z| (0..height).filter(|&y| flank(y, z)).count()),
        0.12,
        cells(2.5),
    )?;
    let up = thick_run(
        (0..height).map(|y| along.clone().filter(|&z| flank(y, z)).count()),
        0.15,
        cells(1.5),
    )?;
    // A tube with open ends has no outline from the front, but still has a roof.
    let roofed =
        |x| along.clone().filter(|&z| views.from(Side::Top).at([x, 0, z]).is_some()).count();
    let across =
        thick_run((0..width).map(|x| up.clone().filter(|&y| end(x, y)).count()), 0.25, cells(2.0));
    let above_ground = |x| {
        let raised = |z: &usize| {
            views
                .from(Side::Top)
                .at([x, 0, *z])
                .is_some_and(|hit| hit.height > grid.edge(1, up.start) + 0.3)
        };
        along.clone().filter(raised).count()
    };
    let across = [across, thick_run((0..width).map(above_ground), 0.4, cells(2.0))]
        .into_iter()
        .flatten()
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        .or_else(|| thick_run((0..width).map(roofed), 0.4, 0))?;
    let corner = |x, y, z| Vec3::new(grid.edge(0, x), grid.edge(1, y), grid.edge(2, z));
    Some(Bounds {
        min: corner(across.start, up.start, along.start),
        max: corner(across.end, up.end, along.end),
    })
}

/// The weightiest run of counts that reach `share` of the greatest, bridging gaps up to `gap`.
fn thick_run(counts: impl Iterator<Item = usize>, share: f32, gap: usize) -> Option<Range<usize>> {
    let counts: Vec<usize> = counts.collect();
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
