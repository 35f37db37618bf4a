//! Limits on what a small file can ask for by naming a large one many times.

use std::sync::Arc;

use super::prop::Prop;
use super::train::LoadedCar;

const MOST_CARS: usize = 250_000;
/// Each has a running state of about half a kilobyte.
const MOST_MOVING_PARTS: usize = 4_000_000;
const MOST_CAR_LIGHTS: usize = 2_000_000;

/// What a train or a scene holds so far.
#[derive(Default)]
pub(crate) struct Headcount {
    cars: usize,
    moving_parts: usize,
    lights: usize,
}

impl Headcount {
    pub(crate) fn add_cars(&mut self, cars: &[Arc<LoadedCar>]) -> Result<(), String> {
        for car in cars {
            self.cars += 1;
            self.moving_parts +=
                car.kind.models.iter().map(|model| model.shape.joints.len()).sum::<usize>();
            self.lights += car.lights.len();
        }
        self.check()
    }

    pub(crate) fn add_object(&mut self, prop: &Prop) -> Result<(), String> {
        self.moving_parts += prop.shape.joints.len();
        self.check()
    }

    fn check(&self) -> Result<(), String> {
        let counts = [
            (self.cars, MOST_CARS, "cars"),
            (self.moving_parts, MOST_MOVING_PARTS, "animated parts"),
            (self.lights, MOST_CAR_LIGHTS, "lights on cars"),
        ];
        let over = counts.into_iter().find(|(count, most, _)| count > most);
        over.map_or(Ok(()), |(_, most, what)| {
            Err(format!("this passes the limit of {most} {what} in all"))
        })
    }
}
