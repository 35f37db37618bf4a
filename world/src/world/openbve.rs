//! What stock OpenBVE would spend on a world.

use std::collections::HashMap;

use glam::DVec3;
use railod_mesh::{Camera, TimeOfDay};
use railod_models::Inputs;
use railod_models::openbve::settled_draws;

use super::World;
use crate::depot::Mount;
use crate::route::{Look, TrackWindow};

impl World {
    /// The draws that stock OpenBVE makes from a camera, without its background, once every formula
    /// has settled.
    ///
    /// It has no levels and no frustum test, so all that is within the draw distance counts in full,
    /// and on a route all that is on the stretch of track that the camera faces.
    pub fn openbve_draws(&self, camera: &Camera) -> usize {
        let range = f64::from(self.environment.draw_distance.unwrap_or(f32::INFINITY));
        let (mut time, mut total) = (self.environment.sky.time_of_day(), 0);
        if let Some(line) = &self.line {
            let (loaded, distance) = (&line.route, self.viewing_distance());
            let track = &loaded.route.track;
            let at = loaded.cells.locate(track, camera.position, self.views[self.main].at);
            let weather = loaded.route.atmosphere.at(at, Some(self.time));
            let light = Look::new(&weather, &self.environment, distance).light;
            time = light.openbve_time();
            loaded.count_draws(
                (&TrackWindow::of(camera, track, at, distance), camera.position),
                time,
                (&line.aspects, &loaded.still_draws()),
                self.yard.scenery_inputs(self.time, Some(camera.position)),
                &mut |_, draws| total += draws,
            );
        }
        total
            + self.draws_of_cars(camera.position, range, time)
            + self.draws_of_scenery(camera.position, range, time)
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
                    camera: car.mounts.of(model.mount).to_local(camera),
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
