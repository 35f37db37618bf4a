//! Drawing the cars.

use railod_tiers::{Dither, Layers, Portion};

use super::batcher::{Batcher, Stroke};
use super::eye::Eye;
use crate::list::Tint;
use crate::prefetch::fetch_ahead_of;
use crate::state::{Figure, Moment, Mounted, Yard};

/// Each car's poses lie apart in memory, and take as long to fetch as this many cars take to draw.
const AHEAD: usize = 8;

pub(crate) fn draw_cars(yard: &mut Yard, eye: &Eye, is_tinted: bool, batcher: &mut Batcher) {
    let Yard { consists, cars, centres, ticks, kinds, occupied, .. } = yard;
    for number in 0..cars.len() {
        if let Some((car, &tick)) = cars.get(number + AHEAD).zip(ticks.get(number + AHEAD)) {
            fetch_ahead_of(car);
            car.rigs.iter().for_each(|rig| rig.prefetch(tick));
        }
        let car = &mut cars[number];
        let distance = eye.camera.relative(centres[number]).length();
        let coverage = eye.range.coverage(distance - car.half_length);
        if coverage == 0.0 {
            continue;
        }
        let frame = eye.levels.frame(number, car);
        let moment = Moment { now: eye.now, tick: ticks[number], view: eye.id };
        let (train, place, ids) = (car.train, car.place, &kinds.shapes[car.ladder as usize]);
        let (kind, models) = car.kind_and_models(eye.camera.position);
        let coming = &kind.levels[frame.level];
        let going = frame.fading_from.map_or(coming, |level| &kind.levels[level]);
        let mut seen = false;
        let tint = |level: usize| match is_tinted {
            true => kind.levels[level].rung.kind.into(),
            false => Tint::None,
        };
        let layers = coming.layers.iter().zip(&going.layers);
        for (index, (model, (&new, &old))) in models.zip(layers).enumerate() {
            let shown: Layers = new | old;
            if shown.is_empty() {
                continue;
            }
            let Mounted { shape, rig, placement, narrow } = model;
            let figure = match rig {
                Some(rig) => {
                    let train = || consists[train].inputs(eye.time, place, occupied.is_some());
                    rig.pose(shown, moment, || narrow(train()));
                    rig.figure()
                }
                None => Figure::still(ids[index], shape),
            };
            let stroke = |layers, dither: Dither, level| Stroke {
                layers,
                dither: dither.thinned(coverage),
                tint: tint(level),
            };
            // Nearly every car is between fades, and needs no dividing.
            if frame.fading_from.is_none() {
                let whole = Dither { from: 0.0, to: frame.fade };
                seen |= batcher.draw(figure, placement, stroke(new, whole, frame.level));
                continue;
            }
            for Portion { layers, dither, level } in
                frame.portions_of(|level| kind.levels[level].layers[index])
            {
                seen |= batcher.draw(figure, placement, stroke(layers, dither, level));
            }
        }
        batcher.list.cars += usize::from(seen);
    }
}
