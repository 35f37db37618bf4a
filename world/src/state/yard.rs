//! The trains of a world, and their cars.

use std::ops::Range;

use glam::DVec3;
use railod_models::{Elapsed, Inputs, TrainState, TrainVariable, VariableSet};
use slotmap::SlotMap;

use super::car::Car;
use super::kinds::Kinds;
use crate::error::WorldError;
use crate::ids::TrainId;
use crate::placement::{LinePlace, Placement};

pub(crate) struct Consist {
    /// Numbers in the yard, from the front.
    pub(crate) cars: Vec<usize>,
    pub(crate) nose: Placement,
    /// Where it stands on the route, unless the host has placed it since.
    pub(crate) on_line: Option<LinePlace>,
    pub(crate) state: TrainState,
    /// The variables whose changes its cars must hear of.
    pub(crate) watched: VariableSet,
}

impl Consist {
    pub(crate) fn new(cars: Vec<usize>, nose: Placement, state: TrainState) -> Self {
        Self { cars, nose, on_line: None, state, watched: VariableSet::NONE }
    }

    #[inline]
    pub(crate) fn inputs(&self, time: f64, car: usize, in_cab: bool) -> Inputs<'_> {
        Inputs { time, car: Some(car), cars: self.cars.len(), in_cab, ..Inputs::new(&self.state) }
    }
}

#[derive(Default)]
pub(crate) struct Yard {
    pub(crate) consists: SlotMap<TrainId, Consist>,
    /// `cars`, `centres`, `ticks` and each view's fleet share their numbering.
    pub(crate) cars: Vec<Car>,
    /// The points that distances are measured to.
    pub(crate) centres: Vec<DVec3>,
    /// The frame in which each car was last due to animate.
    pub(crate) ticks: Vec<u64>,
    pub(crate) kinds: Kinds,
    pub(crate) occupied: Option<usize>,
    /// Trains with formulas that have yet to settle.
    pub(crate) unsettled: Vec<TrainId>,
    /// The camera that formulas read when they run for no view.
    pub(crate) camera: DVec3,
    /// What scenery reads when there is no train.
    idle: TrainState,
}

impl Yard {
    pub(crate) fn consist(&self, train: TrainId) -> Result<&Consist, WorldError> {
        self.consists.get(train).ok_or(WorldError::StaleTrain)
    }

    /// A car's number in the yard.
    pub(crate) fn number(&self, train: TrainId, car: usize) -> Result<usize, WorldError> {
        let cars = &self.consist(train)?.cars;
        cars.get(car).copied().ok_or(WorldError::NoSuchCar { car, cars: cars.len() })
    }

    /// The track positions that each train on the route's rail 0 covers.
    pub(crate) fn occupied_track(&self) -> impl Iterator<Item = Range<f64>> + Clone {
        self.consists.values().filter_map(|consist| {
            let place = consist.on_line.filter(|place| place.offset == 0.0)?;
            let cars = consist.cars.iter().map(|&number| &self.cars[number].loaded.spec);
            let length: f32 = cars.map(|car| car.length + car.coupler.gap).sum();
            let tail = place.at - f64::from(length) * place.direction();
            Some(tail.min(place.at)..tail.max(place.at))
        })
    }

    /// To be called before a train's variables change. Formulas that remember take the frames that
    /// they have missed while those still hold, and lamps are woken.
    pub(crate) fn before_change(
        &mut self,
        train: TrainId,
        changing: VariableSet,
        time: f64,
        now: Elapsed,
    ) {
        let Some(consist) = self.consists.get(train).filter(|it| changing.meets(it.watched)) else {
            return;
        };
        for (place, &number) in consist.cars.iter().enumerate() {
            let inputs = consist.inputs(time, place, self.occupied.is_some());
            self.cars[number].before_change(changing, inputs, self.camera, now);
        }
    }

    /// Runs the odometers on. `time` and `now` are those from before the step.
    pub(crate) fn advance(&mut self, dt: f64, time: f64, now: Elapsed) {
        let odometer = TrainVariable::ODOMETER.affects();
        for consist in self.consists.values_mut() {
            if odometer.meets(consist.watched) && consist.state.value(TrainVariable::SPEED) != 0.0 {
                for (place, &number) in consist.cars.iter().enumerate() {
                    let inputs = consist.inputs(time, place, self.occupied.is_some());
                    self.cars[number].before_change(odometer, inputs, self.camera, now);
                }
            }
            consist.state.advance(dt);
        }
    }

    /// Runs the formulas of new cars until they settle, whatever their levels.
    pub(crate) fn settle_new_cars(&mut self, time: f64, now: Elapsed) {
        for consist in self.unsettled.drain(..).filter_map(|train| self.consists.get(train)) {
            for (place, &number) in consist.cars.iter().enumerate() {
                let train = consist.inputs(time, place, self.occupied.is_some());
                for (rig, narrow) in self.cars[number].rigs_seen_from(self.camera) {
                    rig.start(&narrow(train), now);
                }
            }
        }
    }

    /// Tells a train's cars their places, after any change to which they are.
    pub(crate) fn make_up(&mut self, train: TrainId) {
        let consist = &mut self.consists[train];
        consist.watched = VariableSet::NONE;
        for (place, &number) in consist.cars.iter().enumerate() {
            let car = &mut self.cars[number];
            (car.train, car.place) = (train, place);
            let shapes = car.rigs.iter().map(|rig| rig.shape.remembered | rig.shape.lamps_read);
            consist.watched |= shapes.collect();
        }
        // A world with no camera settles nothing, and must not grow meanwhile.
        if self.unsettled.len() > 2 * self.consists.len() {
            self.unsettled.clear();
            self.unsettled.extend(self.consists.keys());
        }
        self.unsettled.push(train);
    }

    /// Takes a car out. The last car takes its number.
    pub(crate) fn swap_remove(&mut self, number: usize) -> Car {
        let car = self.cars.swap_remove(number);
        self.centres.swap_remove(number);
        self.ticks.swap_remove(number);
        if let Some(moved) = self.cars.get(number) {
            self.consists[moved.train].cars[moved.place] = number;
        }
        let last = self.cars.len();
        self.occupied = self.occupied.filter(|&car| car != number);
        self.occupied = self.occupied.map(|car| if car == last { number } else { car });
        car
    }

    /// The inputs for something beside the track. With a position, they are the nearest train's.
    pub(crate) fn scenery_inputs(&self, time: f64, position: Option<DVec3>) -> Inputs<'_> {
        let nearest = position.and_then(|position| {
            let distance = |consist: &Consist| consist.nose.origin.distance_squared(position);
            self.consists.values().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        });
        let (state, cars) =
            nearest.map_or((&self.idle, 0), |consist| (&consist.state, consist.cars.len()));
        Inputs { time, car: None, cars, in_cab: self.occupied.is_some(), ..Inputs::new(state) }
    }
}
