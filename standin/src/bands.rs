//! The box stand-in: bands of colour, stacked to the car's outline.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;
use railod_mesh::{Bounds, Material, Mesh, Side};

use crate::gear::gear;
use crate::look::{Look, mean};
use crate::quads::{Quad, Quads, turned, walls};
use crate::relief::Relief;
use crate::series::{Series, cuts, filled, sampled};
use crate::subject::Subject;
use crate::walls::{DARK, ROW_CELLS, Row, rows};

/// The most triangles in a box stand-in.
pub const BOX_TRIANGLES: usize = 100;
const MOST_BANDS: usize = 8;
const MOST_GEAR: usize = 3;
const _: () = assert!(MOST_BANDS * 8 + 4 + MOST_GEAR * 10 <= BOX_TRIANGLES);

/// A further band must remove this much squared error.
const BAND_PRICE: f64 = 0.006;
/// Brings white paint in daylight to 1, so that a livery's stripe counts as much as a metre of outline.
const TONE_WEIGHT: f32 = 1.25;
/// How much an end's colour and outline count beside a flank's, which is seen far more.
const END_WEIGHTS: (f64, f64) = (0.15, 0.1);
/// In linear light: running gear lies in the body's shadow.
const BRIGHTEST_UNDERFRAME: f32 = 0.05;
/// Gear that hangs less than this under the floor, in metres, gets no box.
const SHALLOWEST_GEAR: f32 = 0.08;
/// A headlight on a rounded nose can lie this far behind its tip.
const DEEPEST_LAMP: f32 = 2.0;

impl Subject<'_> {
    /// A box in the car's own colours, with dark windows and underframe. At night its windows glow
    /// as the car's do. It has one white material and no texture: its colours are its vertices'.
    pub fn box_stand_in(&self) -> Mesh {
        build(self, &Relief::of(self, |_| true)).unwrap_or_default()
    }
}

/// The rows at which bands start and end, chosen to keep both the livery and the outline.
fn band_edges(rows: &[Row], reaches: &[Series; 4]) -> Vec<usize> {
    let tone = |wall: usize, channel: usize| {
        Series::new(rows.iter().map(|row| row.looks[wall].day[channel] * TONE_WEIGHT))
    };
    let tones = [0, 1, 2, 3].map(|wall| [0, 1, 2].map(|channel| tone(wall, channel)));
    let glows = [0, 1, 2, 3]
        .map(|wall| Series::new(rows.iter().map(|row| row.looks[wall].night_glow.max_element())));
    let error = |from, to| {
        let wall_error = |wall: usize| {
            let (color_weight, shape_weight) =
                if wall.is_multiple_of(2) { (1.0, 1.0) } else { END_WEIGHTS };
            let color: f64 = tones[wall]
                .iter()
                .chain([&glows[wall]])
                .map(|tone| tone.flat_error(from, to))
                .sum();
            color * color_weight + reaches[wall].chord_error(from, to) * shape_weight
        };
        (0..4).map(wall_error).sum()
    };
    cuts(rows.len(), MOST_BANDS, BAND_PRICE, error)
}

fn build(subject: &Subject<'_>, relief: &Relief<'_>) -> Option<Mesh> {
    let car = subject.body;
    let floor = relief.floor()?;
    let top = relief.usual_roof()?.clamp(car.min.y, car.max.y);
    let above = relief.grid.cells(top - relief.grid.origin.y).max(floor + 1);
    let rows = filled(rows(car, relief, floor..above))?;
    let reaches = [0, 1, 2, 3].map(|wall| {
        Series::despiked(&rows.iter().map(|row| row.reach[wall]).collect::<Vec<_>>(), 2)
    });
    let edges = band_edges(&rows, &reaches);

    let mut quads = Quads::default();
    let level = |&row: &usize| {
        let [left, front, right, back] = reaches.each_ref().map(|reach| reach.at(row));
        let y = if row == rows.len() { top } else { relief.grid.edge(1, floor + row).min(top) };
        quads.add_level(Vec3::new(left, 0.0, back), Vec3::new(right, 0.0, front), y)
    };
    let levels: Vec<Quad> = edges.iter().map(level).collect();
    let mut faces: Vec<(Quad, Look)> = Vec::new();
    for (edge, level) in edges.windows(2).zip(levels.windows(2)) {
        let look = |wall: usize| {
            mean(rows[edge[0]..edge[1]].iter().map(|row| (row.looks[wall], 1.0)))
                .unwrap_or(Look::grey(DARK))
        };
        faces.extend(walls(level[0], level[1]).into_iter().zip((0..4).map(look)));
    }
    faces.push((*levels.last()?, roof_look(relief, quads.corners(*levels.last()?))));
    faces.push((turned(levels[0]), Look::grey(DARK)));

    for gear in gear(relief, floor, relief.body[2].clone(), MOST_GEAR)
        .into_iter()
        .filter(|gear| gear.mean_depth > SHALLOWEST_GEAR)
    {
        let look = underframe_look(relief, floor, gear.slices);
        let inside = |corner: Vec3| corner.clamp(car.min.with_y(f32::MIN), car.max);
        let [sides @ .., _top] =
            quads.add_box(inside(gear.min.with_y(gear.max.y - gear.mean_depth)), inside(gear.max));
        faces.extend(sides.map(|quad| (quad, look)));
    }
    quads.uncover(
        &faces.iter().map(|face| face.0).collect::<Vec<_>>(),
        subject.lamps,
        DEEPEST_LAMP,
    );

    let mut mesh = Mesh::default();
    let colored = faces.into_iter().flat_map(|(quad, look)| {
        let color = look.vertex_color();
        quads.flat(quad).map(move |corners| corners.map(|corner| (corner, color)))
    });
    mesh.add_colored(Material::default(), colored);
    Some(mesh)
}

fn roof_look(relief: &Relief<'_>, [min, _, max, _]: [Vec3; 4]) -> Look {
    let Bounds { min, max } = Bounds { min, max }.grown(Vec3::splat(relief.grid.cell / 2.0));
    let cells = |axis: usize| relief.grid.span(axis, min[axis], max[axis]);
    let row = |x| sampled(cells(2), ROW_CELLS, x).map(move |z| relief.look(Side::Top, [x, 0, z]));
    let looks = cells(0).flat_map(row);
    mean(looks).unwrap_or(Look::grey(DARK))
}

fn underframe_look(relief: &Relief<'_>, floor: usize, slices: Range<usize>) -> Look {
    let cells =
        (0..floor).flat_map(|y| sampled(slices.clone(), ROW_CELLS, y).map(move |z| [0, y, z]));
    let looks =
        cells.flat_map(|cell| [Side::Left, Side::Right].map(|side| relief.look(side, cell)));
    let day = mean(looks).unwrap_or(Look::grey(DARK)).day;
    let brightest = Look::grey(BRIGHTEST_UNDERFRAME).day.x;
    Look { day: day * (brightest / day.max_element()).min(1.0), ..Look::default() }
}
