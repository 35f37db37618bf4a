//! Standing a train's cars on a track, or where a host says.

use glam::Vec3;

use super::yard::Yard;
use crate::depot::Mount;
use crate::ids::TrainId;
use crate::placement::{CarPose, Placement, TrackPoint};

/// The track's direction at a point is taken between points this many metres either side.
const TANGENT_REACH: f64 = 1.0;
/// Axles closer than this, in metres, give no direction of their own.
const LEAST_WHEELBASE: f64 = 0.1;

impl Yard {
    /// Puts a train on straight track.
    pub(crate) fn place(&mut self, train: TrainId, nose: Placement) {
        let backward = (nose.rotation * Vec3::NEG_Z).as_dvec3();
        self.lay_out(train, |_, _, at| Placement { origin: nose.origin + backward * at, ..nose });
        self.consists[train].nose = nose;
    }

    /// `track` gives the point at a distance behind the train's nose.
    pub(crate) fn follow(&mut self, train: TrainId, track: impl Fn(f64) -> TrackPoint) {
        let between = |front: f64, rear: f64, at: f64| {
            let (front, rear) = match rear - front > LEAST_WHEELBASE {
                true => (front, rear),
                false => (at - TANGENT_REACH, at + TANGENT_REACH),
            };
            let (ahead, behind, share) = (track(front), track(rear), (at - front) / (rear - front));
            let cant = ahead.cant + (behind.cant - ahead.cant) * share as f32;
            let origin = ahead.position.lerp(behind.position, share);
            Placement::heading(origin, ahead.position - behind.position, cant)
        };
        self.lay_out(train, between);
        self.consists[train].nose =
            Placement { origin: track(0.0).position, ..between(0.0, 0.0, 0.0) };
    }

    /// `between` places something at a distance behind the nose, along the line between two others.
    fn lay_out(&mut self, train: TrainId, between: impl Fn(f64, f64, f64) -> Placement) {
        let mut start = 0.0;
        for place in 0..self.consists[train].cars.len() {
            let numbers = &self.consists[train].cars;
            let car = &self.cars[numbers[place]];
            let (length, gap) =
                (f64::from(car.loaded.spec.length), f64::from(car.loaded.spec.coupler.gap));
            let middle = start + length / 2.0;
            let [front, rear] = car.axles().map(|ahead| middle - ahead);
            start += length + gap;
            let next_axle = numbers.get(place + 1).map_or(2.0 * start - gap - rear, |&next| {
                start + f64::from(self.cars[next].half_length) - self.cars[next].axles()[0]
            });
            let pose = CarPose {
                body: between(front, rear, middle),
                bogies: Some([front, rear].map(|at| between(at, at, at))),
                coupler: Some(between(rear, next_axle, rear.midpoint(next_axle))),
            };
            self.pose(numbers[place], &pose);
        }
    }

    pub(crate) fn pose(&mut self, number: usize, pose: &CarPose) {
        let car = &mut self.cars[number];
        self.consists[car.train].on_line = None;
        let ahead = |metres: f64| pose.body.moved(Vec3::Z * metres as f32);
        let [leading, trailing] = pose.bogies.unwrap_or_else(|| car.axles().map(ahead));
        let behind = f64::from(car.half_length + car.loaded.spec.coupler.gap / 2.0);
        let mounts = [
            (Mount::Body, pose.body),
            (Mount::FrontBogie, if car.turned { trailing } else { leading }),
            (Mount::RearBogie, if car.turned { leading } else { trailing }),
            (Mount::Coupler, pose.coupler.unwrap_or_else(|| ahead(-behind))),
        ];
        car.mounts
            .set(mounts.map(|(mount, placement)| placement.turned_if(car.is_reversed(mount))));
        self.centres[number] = car.body().to_world(car.kind.centre);
        if car.place == 0 {
            self.consists[car.train].nose = ahead(car.half_length.into());
        }
    }
}
