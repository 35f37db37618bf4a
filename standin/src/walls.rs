//! Where a car's four walls stand at each height, and how they look there.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Vec3, Vec3A};
use railod_mesh::{Bounds, Side, srgb};

use crate::look::{Look, mean};
use crate::relief::{Relief, SLICES};
use crate::series::{quantile, sampled};

/// The order of [`walls`](crate::quads::walls).
const WALLS: [Side; 4] = [Side::Left, Side::Front, Side::Right, Side::Back];
/// The linear grey of a window with nothing behind it.
pub(crate) const DARK: f32 = 0.015;
/// The share of its stored colour that anything keeps behind a window by day.
const BEHIND_WINDOW: f32 = 0.35;
/// Windows can take most of a row, so a flank is looked for among this share of the outermost hits.
const OUTERMOST: f32 = 0.15;
/// Anything this far behind a flank, or an end with its nose, is seen through a window.
const WINDOW_DEPTH: [f32; 2] = [0.4, 2.5];
/// Ledges and roofs lie deep too, but have no ceiling this far over them.
const HEADROOM: f32 = 0.3;
/// A lit saloon shows through a windscreen, down the length of a cab, only from dead ahead. Anything
/// this far behind the glass keeps this share of its glow.
const THROUGH_CAB: (f32, f32) = (0.6, 0.15);
/// A level view passes clean through two windows, where any other meets the saloon this often.
const SALOON_BEHIND_WINDOWS: f32 = 0.6;
/// A row of an end, the roof or the underframe is judged from this many cells.
pub(crate) const ROW_CELLS: usize = 16;

/// A level slice of the body, one cell thick. Both arrays follow [`WALLS`].
#[derive(Clone)]
pub(crate) struct Row {
    /// Where each wall stands on its axis.
    pub(crate) reach: [f32; 4],
    pub(crate) looks: [Look; 4],
}

/// What a wall shows over one cell.
#[derive(Clone, Copy)]
struct Patch {
    look: Look,
    /// The share of it through which the far side's sky shows.
    open: f32,
    /// The glow of the saloon in it, multiplied by its share; and that share.
    saloon: (Vec3A, f32),
}

/// The rows at these heights. `None` where the body has a gap.
pub(crate) fn rows(body: Bounds, relief: &Relief<'_>, heights: Range<usize>) -> Vec<Option<Row>> {
    let seen: Vec<_> = heights.map(|y| patches(body, relief, y)).collect();
    let flanks = seen.iter().flatten().flat_map(|(_, walls)| walls.iter().step_by(2).flatten());
    let (glow, share) = flanks.fold((Vec3A::ZERO, 0.0), |(glow, share), patch| {
        (glow + patch.saloon.0, share + patch.saloon.1)
    });
    let saloon = glow / share.max(1.0) * SALOON_BEHIND_WINDOWS;
    let row = |(reach, walls): ([f32; 4], [Vec<Patch>; 4])| {
        let looks = [0, 1, 2, 3].map(|wall| {
            let look = mean(walls[wall].iter().map(|patch| (patch.look, 1.0)));
            // A windscreen shows lit things only from dead ahead, so an end gets no more than that.
            let Some(look) = look.filter(|_| !WALLS[wall].is_end()) else {
                return look.unwrap_or(Look::grey(DARK));
            };
            // A view that meets the saloon has passed one of the two panes.
            let glow =
                |patch: &Patch| patch.look.night_glow + saloon * libm::sqrtf(patch.open.max(0.0));
            // Lit windows between dark pillars mix in the eye, which adds light, not stored values.
            let light: Vec3 =
                walls[wall].iter().map(|patch| srgb::decode(glow(patch).into())).sum();
            let night_glow = srgb::encode(light / walls[wall].len().max(1) as f32).into();
            Look { night_glow, ..look }
        });
        Row { reach, looks }
    };
    seen.into_iter().map(|seen| seen.map(row)).collect()
}

fn patches(body: Bounds, relief: &Relief<'_>, y: usize) -> Option<([f32; 4], [Vec<Patch>; 4])> {
    let mut covered = relief.body[2].clone().filter(|&z| relief.flanks(y, z).is_some());
    let first = covered.next()?;
    let along = first..covered.next_back().unwrap_or(first) + 1;
    let slices = sampled(along.clone(), SLICES, y);
    let flanks: Vec<_> =
        slices.clone().chain([first]).filter_map(|z| relief.flanks(y, z)).collect();
    let left = quantile(flanks.iter().map(|it| it.0), OUTERMOST)?.clamp(body.min.x, body.max.x);
    let right = quantile(flanks.iter().map(|it| it.1), 1.0 - OUTERMOST)?.clamp(left, body.max.x);
    let [back, front] =
        [along.start, along.end].map(|z| relief.grid.edge(2, z).clamp(body.min.z, body.max.z));
    let reach = [left, front, right, back];
    let patches = [0, 1, 2, 3].map(|wall| {
        let patch = |cell| patch(relief, WALLS[wall], cell, reach[wall]);
        match WALLS[wall].is_end() {
            true => sampled(relief.grid.span(0, left, right), ROW_CELLS, y)
                .map(|x| patch([x, y, 0]))
                .collect(),
            false => slices.clone().map(|z| patch([0, y, z])).collect(),
        }
    });
    Some((reach, patches))
}

/// Glass, a hole, or anything deep behind the wall, is a window.
fn patch(relief: &Relief<'_>, side: Side, cell: [usize; 3], wall: f32) -> Patch {
    let mut patch = Patch { look: Look::default(), open: 1.0, saloon: (Vec3A::ZERO, 0.0) };
    let (mut is_window, mut glass_at) = (false, None);
    for layer in relief.layers(side, cell) {
        let depth = (Vec3::splat(wall) - layer.point).dot(side.outward());
        let is_roofed = || {
            let roof = relief.point(Side::Top, relief.grid.cell_of(layer.point));
            roof.is_some_and(|roof| roof.y > layer.point.y + HEADROOM)
        };
        let is_deep = depth > WINDOW_DEPTH[usize::from(side.is_end())] && is_roofed();
        let is_past_cab = is_deep || glass_at.is_some_and(|glass| depth - glass > THROUGH_CAB.0);
        let mut look = layer.look * layer.share;
        if side.is_end() && is_past_cab {
            look.night_glow *= THROUGH_CAB.1;
        } else if is_deep {
            patch.saloon = (patch.saloon.0 + look.night_glow, patch.saloon.1 + layer.share);
        }
        glass_at = glass_at.or(layer.is_glass.then_some(depth));
        is_window |= is_deep || layer.is_glass;
        (patch.look, patch.open) = (patch.look + look, patch.open - layer.share);
    }
    if is_window || patch.open > 0.0 {
        patch.look = patch.look.dimmed_by_day(BEHIND_WINDOW) + Look::grey(DARK);
    }
    patch
}
