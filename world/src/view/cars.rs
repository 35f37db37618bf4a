//! Drawing the cars.

use railod_tiers::{Dither, Layers, Portion};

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
        let tint = |level: usize| match is_tinted {
            true => kind.levels[level].rung.kind.into(),
            false => Tint::None,
        };
        let layers = coming.layers.iter().zip(&going.layers);
        for (index, ((rig, placement, narrow), (&new, &old))) in rigs.zip(layers).enumerate() {
            let shown: Layers = new | old;
            if shown.is_empty() {
                continue;
            }
            if rig.is_animated() {
                let inputs = || narrow(consists[train].inputs(eye.time, place, occupied.is_some()));
                rig.pose(shown, moment, inputs);
            }
            let stroke = |layers, dither: Dither, level| Stroke {
                layers,
                dither: dither.thinned(coverage),
                tint: tint(level),
            };
            // Nearly every car is between fades, and needs no dividing.
            if frame.fading_from.is_none() {
                let whole = Dither { from: 0.0, to: frame.fade };
                seen |= batcher.draw(rig.figure(), placement, stroke(new, whole, frame.level));
                continue;
            }
            for Portion { layers, dither, level } in
                frame.portions_of(|level| kind.levels[level].layers[index])
            {
                seen |= batcher.draw(rig.figure(), placement, stroke(layers, dither, level));
            }
        }
        batcher.list.cars += usize::from(seen);
    }
}
