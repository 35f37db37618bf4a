//! The box stand-in: bands of colour, stacked to the car's outline.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Vec3, Vec3A};

use crate::gear::gear;
use crate::look::{Look, brightness, mean};
use crate::quads::{Quad, Quads, turned, walls};
use crate::relief::{Relief, Side};
use crate::series::{Series, cuts, filled, quantile};
use crate::{Blend, Car, Material, Scene};

/// The most triangles in a box stand-in.
pub const BOX_TRIANGLES: usize = 100;
const MOST_BANDS: usize = 8;
const MOST_GEAR: usize = 3;
const _: () = assert!(MOST_BANDS * 8 + 4 + MOST_GEAR * 10 <= BOX_TRIANGLES);

/// The order of [`walls`].
const WALLS: [Side; 4] = [Side::Left, Side::Front, Side::Right, Side::Back];
/// The share of its colour that anything keeps behind a window.
const BEHIND_WINDOW: f32 = 0.15;
const DARK: Look = Look { color: Vec3A::splat(0.015), glow: Vec3A::ZERO, normal: Vec3A::ZERO };
const BRIGHTEST_UNDERFRAME: f32 = 0.05;
/// A headlight on a rounded nose can lie this far behind its tip.
const DEEPEST_LAMP: f32 = 2.0;

/// A box in the car's own colours, with dark windows and underframe. It has no textures.
pub fn box_stand_in(car: &Car<'_>) -> Scene<'static> {
    Relief::of(car).and_then(|relief| build(car, &relief)).unwrap_or_default()
}

/// A level slice of the body, one cell thick. Both arrays follow [`WALLS`].
#[derive(Clone)]
struct Row {
    /// Where each wall stands on its axis.
    reach: [f32; 4],
    looks: [Look; 4],
}

impl Row {
    fn at(car: &Car<'_>, relief: &Relief, y: usize) -> Option<Self> {
        let flanks = || relief.body[2].clone().filter_map(|z| Some((z, relief.flanks(y, z)?)));
        // Windows can take most of a row, so the walls are looked for among the outermost hits.
        let left = quantile(flanks().map(|(_, (left, _))| left), 0.15)?.clamp(car.min.x, car.max.x);
        let right = quantile(flanks().map(|(_, (_, right))| right), 0.85)?.clamp(left, car.max.x);
        let along = flanks().next()?.0..flanks().next_back()?.0 + 1;
        let [back, front] =
            [along.start, along.end].map(|z| relief.edge(2, z).clamp(car.min.z, car.max.z));
        let reach = [left, front, right, back];
        let across =
            relief.body[0].clone().filter(|&x| (left..=right).contains(&relief.middle(0, x)));

        let looks = [0, 1, 2, 3].map(|wall| {
            let side = WALLS[wall];
            let look = if wall % 2 == 0 {
                mean(along.clone().map(|z| seen(car, relief, side, [0, y, z], reach[wall], 0.4)))
            } else {
                mean(across.clone().map(|x| seen(car, relief, side, [x, y, 0], reach[wall], 2.5)))
            };
            look.unwrap_or(DARK)
        });
        Some(Self { reach, looks })
    }
}

/// What a wall shows over a cell. Glass, a hole, or anything over `deep` behind the wall, is a window.
fn seen(
    car: &Car<'_>,
    relief: &Relief,
    side: Side,
    cell: [usize; 3],
    wall: f32,
    deep: f32,
) -> (Look, f32) {
    let Some(hit) = relief.hit(side, cell) else { return (DARK, 1.0) };
    let depth = (Vec3::splat(wall) - hit.point).dot(side.outward());
    let material = &car.scene.materials[car.scene.triangles[hit.triangle].material];
    let is_window = depth > deep
        || hit.coverage < 1.0
        || (material.blend == Blend::Glass && material.color.w < 1.0);
    // Ledges and roofs lie deep too, but are open to the sky.
    let roof = relief.hit(
        Side::Top,
        [0, 1, 2].map(|axis| ((hit.point - relief.min)[axis] / relief.cell) as usize),
    );
    if is_window
        && (hit.coverage < 1.0
            || depth <= deep
            || roof.is_some_and(|roof| roof.point.y > hit.point.y + 0.3))
    {
        (hit.look * BEHIND_WINDOW + DARK, 1.0)
    } else {
        (hit.look, 1.0)
    }
}

/// The rows at which bands start and end, chosen to keep both the livery and the outline.
fn band_edges(rows: &[Row], reaches: &[Series; 4]) -> Vec<usize> {
    // Square roots of linear colour are near enough to how the eye ranks them.
    let tone = |wall: usize, channel: usize| {
        Series::new(rows.iter().map(|row| libm::sqrtf(row.looks[wall].color[channel])))
    };
    let tones = [0, 1, 2, 3].map(|wall| [0, 1, 2].map(|channel| tone(wall, channel)));
    let error = |from, to| {
        let wall_error = |wall: usize| {
            let (color_weight, shape_weight) =
                if wall.is_multiple_of(2) { (1.0, 1.0) } else { (0.15, 0.1) };
            let color: f64 = tones[wall].iter().map(|tone| tone.flat_error(from, to)).sum();
            color * color_weight + reaches[wall].chord_error(from, to) * shape_weight
        };
        (0..4).map(wall_error).sum()
    };
    cuts(rows.len(), MOST_BANDS, 0.01, error)
}

fn build(car: &Car<'_>, relief: &Relief) -> Option<Scene<'static>> {
    let floor = relief.floor()?;
    let top = quantile(relief.roof()?, 0.5)?.clamp(car.min.y, car.max.y);
    let rows = floor..relief.cells(top - relief.min.y).max(floor + 1);
    let rows = filled(rows.map(|y| Row::at(car, relief, y)))?;
    let reaches = [0, 1, 2, 3].map(|wall| {
        Series::despiked(&rows.iter().map(|row| row.reach[wall]).collect::<Vec<_>>(), 2)
    });
    let edges = band_edges(&rows, &reaches);

    let mut quads = Quads::default();
    let level = |&row: &usize| {
        let [left, front, right, back] = reaches.each_ref().map(|reach| reach.at(row));
        let y = if row == rows.len() { top } else { relief.edge(1, floor + row).min(top) };
        quads.add_level(Vec3::new(left, 0.0, back), Vec3::new(right, 0.0, front), y)
    };
    let levels: Vec<Quad> = edges.iter().map(level).collect();
    let mut faces: Vec<(Quad, Look)> = Vec::new();
    for (edge, level) in edges.windows(2).zip(levels.windows(2)) {
        let look = |wall: usize| {
            mean(rows[edge[0]..edge[1]].iter().map(|row| (row.looks[wall], 1.0))).unwrap_or(DARK)
        };
        faces.extend(walls(level[0], level[1]).into_iter().zip((0..4).map(look)));
    }
    faces.push((*levels.last()?, roof_look(relief, quads.corners(*levels.last()?))));
    faces.push((turned(levels[0]), DARK));

    for gear in gear(relief, floor, relief.body[2].clone(), MOST_GEAR)
        .into_iter()
        .filter(|gear| gear.mean_depth > 0.08)
    {
        let look = underframe_look(relief, floor, gear.slices);
        let inside = |corner: Vec3| corner.clamp(car.min.with_y(f32::MIN), car.max);
        let [sides @ .., _top] =
            quads.add_box(inside(gear.min.with_y(gear.max.y - gear.mean_depth)), inside(gear.max));
        faces.extend(sides.map(|quad| (quad, look)));
    }
    quads.uncover(&faces.iter().map(|face| face.0).collect::<Vec<_>>(), car.lamps, DEEPEST_LAMP);

    let mut scene = Scene::default();
    for (quad, look) in faces {
        // A glow too faint to see would still make the face count as lit.
        let glow =
            if brightness(look.glow) > 0.01 { look.glow.min(look.color) } else { Vec3A::ZERO };
        let color = (look.color - glow).min(Vec3A::ONE).extend(1.0);
        scene.add(Material { emissive: glow.into(), ..Material::plain(color) }, quads.flat(quad));
    }
    Some(scene)
}

fn roof_look(relief: &Relief, [back_left, _, front_right, _]: [Vec3; 4]) -> Look {
    let cells = |axis: usize| {
        relief.cells((back_left - relief.min)[axis])
            ..relief.cells((front_right - relief.min)[axis]) + 1
    };
    let hits =
        cells(2).flat_map(|z| cells(0).filter_map(move |x| relief.hit(Side::Top, [x, 0, z])));
    mean(hits.map(|hit| (hit.look, hit.coverage))).unwrap_or(DARK)
}

fn underframe_look(relief: &Relief, floor: usize, slices: Range<usize>) -> Look {
    let cells = slices.flat_map(|z| (0..floor).map(move |y| [0, y, z]));
    let hits = cells
        .flat_map(|cell| [Side::Left, Side::Right].map(|side| relief.hit(side, cell)))
        .flatten();
    let color = mean(hits.map(|hit| (hit.look, hit.coverage))).unwrap_or(DARK).color;
    Look { color: color * (BRIGHTEST_UNDERFRAME / brightness(color)).min(1.0), ..DARK }
}
