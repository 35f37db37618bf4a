//! What stock OpenBVE would spend on a world.

use std::collections::HashMap;

use glam::DVec3;
use railod_mesh::TimeOfDay;
use railod_models::openbve::draws;
use railod_models::{Inputs, Model, Motion};

use super::World;
use crate::depot::Mount;

impl World {
    /// The draws that stock OpenBVE makes with its camera at a point, without its background, once
    /// every formula has settled.
    ///
    /// It has no levels and no frustum test, so all that is within the draw distance counts in full.
    pub fn openbve_draws(&self, camera: DVec3) -> usize {
        let range = f64::from(self.environment.draw_distance.unwrap_or(f32::INFINITY));
        let light = self.environment.sky.time_of_day();
        self.draws_of_cars(camera, range, light) + self.draws_of_scenery(camera, range, light)
    }

    fn draws_of_cars(&self, camera: DVec3, range: f64, light: TimeOfDay) -> usize {
        let mut total = 0;
        for (car, centre) in self.yard.cars.iter().zip(&self.yard.centres) {
            if centre.distance(camera) - f64::from(car.half_length) > range {
                continue;
            }
            let consist = &self.yard.consists[car.train];
            let train = consist.inputs(self.time, car.place, self.yard.occupied.is_some());
            let gear = car.kind.models.iter().filter(|model| model.mount != Mount::Body);
            for model in gear.chain([car.kind.exterior()]) {
                let inputs = Inputs {
                    camera: car.mounts[model.mount as usize].to_local(camera),
                    reversed: car.is_reversed(model.mount),
                    ..train
                };
                total += settled_draws(&model.shape.model, true, &inputs, light);
            }
        }
        total
    }

    fn draws_of_scenery(&self, camera: DVec3, range: f64, light: TimeOfDay) -> usize {
        let (mut total, mut known) = (0, HashMap::new());
        for cell in self.scenery.cells() {
            let shapes = &self.assets.library.shapes;
            let still = cell.still.iter().map(|(spot, id)| (spot, &shapes[*id]));
            let live = cell.live.iter().map(|(live, _)| (&live.spot, &live.rigs[0].shape));
            for (spot, shape) in still.chain(live) {
                let centre = spot.origin + spot.to_centre.as_dvec3();
                if centre.distance(camera) - f64::from(shape.sphere.1) > range {
                    continue;
                }
                let count = || {
                    let watched = shape.reads.has_settable().then_some(spot.origin);
                    let train = self.yard.scenery_inputs(self.time, watched);
                    let inputs = Inputs { camera: spot.placement().to_local(camera), ..train };
                    settled_draws(&shape.model, false, &inputs, light)
                };
                total += match shape.joints.is_empty() {
                    true => *known.entry(std::ptr::from_ref(&**shape)).or_insert_with(count),
                    false => count(),
                };
            }
        }
        total
    }
}

fn settled_draws(model: &Model, on_train: bool, inputs: &Inputs, light: TimeOfDay) -> usize {
    let shown = model.parts.iter().filter_map(|part| {
        let mut motion = Motion::new(part, on_train, 0);
        motion.settle(part, inputs);
        part.states.get(motion.pose().state?)?.as_ref()
    });
    shown.map(|state| draws(&state.mesh, light)).sum()
}
