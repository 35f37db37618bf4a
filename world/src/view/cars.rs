//! Drawing the cars.

use railod_tiers::Layers;

use super::batcher::{Batcher, Stroke};
use super::eye::Eye;
use crate::list::Tint;
use crate::state::{Moment, Yard};

pub(crate) fn draw_cars(yard: &mut Yard, eye: &Eye, is_tinted: bool, batcher: &mut Batcher) {
    let Yard { consists, cars, centres, ticks, occupied, .. } = yard;
    for (number, car) in cars.iter_mut().enumerate() {
        let distance = eye.camera.relative(centres[number]).length();
        let coverage = eye.range.coverage(distance - car.half_length);
        if coverage == 0.0 {
            continue;
        }
        let frame = eye.levels.frame(number, car);
        let moment = Moment { now: eye.now, tick: ticks[number], view: eye.id };
        let (train, place) = (car.train, car.place);
        let (kind, rigs) = car.kind_and_rigs(eye.camera.position);
        let coming = &kind.levels[frame.level];
        let going = frame.fading_from.map_or(coming, |level| &kind.levels[level]);
        let mut seen = false;
        for (index, (rig, placement, narrow)) in rigs.enumerate() {
            let shown: Layers = coming.layers[index] | going.layers[index];
            if shown.is_empty() {
                continue;
            }
            if rig.is_animated() {
                let inputs = || narrow(consists[train].inputs(eye.time, place, occupied.is_some()));
                rig.pose(shown, moment, inputs);
            }
            for portion in frame.portions_of(|level| kind.levels[level].layers[index]) {
                let tint = if is_tinted {
                    kind.levels[portion.level].rung.kind.into()
                } else {
                    Tint::None
                };
                let stroke = Stroke {
                    layers: portion.layers,
                    dither: portion.dither.thinned(coverage),
                    tint,
                };
                seen |= batcher.draw(rig.figure(), placement, stroke);
            }
        }
        batcher.list.cars += usize::from(seen);
    }
}
