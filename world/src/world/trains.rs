//! Trains: making them up, placing them, and their variables.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use railod_models::{TrainState, TrainVariable, VariableSet};

use super::World;
use crate::depot::{LoadedCar, Mount};
use crate::error::WorldError;
use crate::ids::TrainId;
use crate::placement::{CarPose, LinePlace, Placement, TrackPoint};
use crate::state::{Anchor, Car, Consist, Mounts, animated};

impl World {
    /// Adds a train of cars from any folders, with its nose at `nose` and the cars trailing straight behind.
    pub fn add_train(&mut self, cars: &[Arc<LoadedCar>], nose: Placement) -> TrainId {
        let train =
            self.yard.consists.insert(Consist::new(Vec::new(), nose, TrainState::default()));
        for loaded in cars {
            let (number, kind) = (self.yard.cars.len(), loaded.kind_for(&self.options));
            let ladder = self.yard.kinds.add_car(&kind, &mut self.assets);
            self.views.values_mut().for_each(|view| _ = view.fleet.push_growing(ladder));
            let lights = loaded.lights.iter();
            let car = Car {
                lights: lights
                    .map(|light| self.install(Anchor::Fixed(DVec3::ZERO), Arc::clone(light)))
                    .collect(),
                rigs: Car::rigs_for(&kind, &mut self.assets, number),
                half_length: loaded.spec.length / 2.0,
                loaded: Arc::clone(loaded),
                kind,
                ladder,
                train,
                place: 0,
                turned: false,
                mounts: Mounts::all_at(nose),
            };
            self.lights.anchor_to(&car, number);
            self.yard.cars.push(car);
            self.yard.centres.push(nose.origin);
            self.yard.ticks.push(0);
            self.yard.consists[train].cars.push(number);
        }
        self.line_up(train);
        train
    }

    /// Removes a train. Shapes and textures that nothing else uses leave the library.
    pub fn remove_train(&mut self, train: TrainId) -> Result<(), WorldError> {
        let mut numbers = self.yard.consists.remove(train).ok_or(WorldError::StaleTrain)?.cars;
        numbers.sort_unstable();
        for number in numbers.into_iter().rev() {
            let car = self.yard.swap_remove(number);
            self.views.values_mut().for_each(|view| view.fleet.swap_remove(number));
            car.rigs.iter().for_each(|rig| rig.release(&mut self.assets));
            self.yard.kinds.remove_car(&car.kind, &mut self.assets);
            car.lights.into_iter().try_for_each(|light| self.remove_light(light))?;
            if let Some(moved) = self.yard.cars.get(number) {
                self.lights.anchor_to(moved, number);
            }
        }
        Ok(())
    }

    /// Every train.
    pub fn trains(&self) -> impl Iterator<Item = TrainId> {
        self.yard.consists.keys()
    }

    /// A train's cars from the front, each with the placement of its exterior.
    pub fn cars(
        &self,
        train: TrainId,
    ) -> Result<impl ExactSizeIterator<Item = (&Arc<LoadedCar>, Placement)>, WorldError> {
        let cars = self.yard.consist(train)?.cars.iter().map(|&number| &self.yard.cars[number]);
        Ok(cars.map(|car| (&car.loaded, *car.body())))
    }

    /// Says which car the camera is in, which stays at full detail.
    pub fn occupy(&mut self, car: Option<(TrainId, usize)>) -> Result<(), WorldError> {
        let occupied = car.map(|(train, car)| self.yard.number(train, car)).transpose()?;
        if occupied.is_some() != self.yard.occupied.is_some() {
            // Every train's formulas can ask whether the view is from a cab.
            self.trains()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|train| self.before_any_change(train));
        }
        self.yard.occupied = occupied;
        Ok(())
    }

    /// The variables that a train's formulas read.
    pub fn state(&self, train: TrainId) -> Result<&TrainState, WorldError> {
        Ok(&self.yard.consist(train)?.state)
    }

    /// Replaces all of a train's variables.
    pub fn set_state(&mut self, train: TrainId, state: TrainState) -> Result<(), WorldError> {
        let changing = self.state(train)?.differences(&state);
        self.yard.before_change(train, changing, self.time, self.now);
        self.yard.consists[train].state = state;
        Ok(())
    }

    /// Sets one variable by its name. A lamp that reads it follows, even where animations have stopped.
    pub fn set(&mut self, train: TrainId, name: &str, value: f64) -> Result<(), WorldError> {
        self.set_variable(train, name.parse()?, value)
    }

    /// The same, for a variable that was looked up once. Use this in every frame.
    pub fn set_variable(
        &mut self,
        train: TrainId,
        variable: TrainVariable,
        value: f64,
    ) -> Result<(), WorldError> {
        if !self.state(train)?.holds(variable, value) {
            self.yard.before_change(train, variable.affects(), self.time, self.now);
            self.yard.consists[train].state.set_variable(variable, value);
        }
        Ok(())
    }

    /// Joins `rear` on behind `front`, whose id and variables the whole train takes.
    pub fn couple(&mut self, front: TrainId, rear: TrainId) -> Result<(), WorldError> {
        self.yard.consist(front).and(self.yard.consist(rear))?;
        if front == rear {
            return Err(WorldError::Coupling);
        }
        [front, rear].into_iter().for_each(|train| self.before_any_change(train));
        let cars = self.yard.consists.remove(rear).ok_or(WorldError::StaleTrain)?.cars;
        self.yard.consists[front].cars.extend(cars);
        self.line_up(front);
        Ok(())
    }

    /// Leaves the cars from `first` on where they stand, as a new train.
    pub fn uncouple(&mut self, train: TrainId, first: usize) -> Result<TrainId, WorldError> {
        let leader = &self.yard.cars[self.yard.number(train, first)?];
        if first == 0 {
            return Err(WorldError::Coupling);
        }
        let facing = leader.body().turned_if(leader.is_reversed(Mount::Body));
        let nose = facing.moved(Vec3::Z * leader.half_length);
        self.before_any_change(train);
        let consist = &mut self.yard.consists[train];
        let rear = Consist::new(consist.cars.split_off(first), nose, consist.state.clone());
        let rear = self.yard.consists.insert(rear);
        [train, rear].into_iter().for_each(|train| self.yard.make_up(train));
        Ok(rear)
    }

    /// Turns a car end for end, with its bogies, levels and lights.
    pub fn turn(&mut self, train: TrainId, car: usize) -> Result<(), WorldError> {
        self.turn_all(train, [car])
    }

    pub(crate) fn turn_all(
        &mut self,
        train: TrainId,
        cars: impl IntoIterator<Item = usize>,
    ) -> Result<(), WorldError> {
        self.before_any_change(train);
        for car in cars {
            let number = self.yard.number(train, car)?;
            self.yard.cars[number].turned ^= true;
        }
        self.yard.consist(train)?;
        self.line_up(train);
        Ok(())
    }

    /// Puts a train on straight track.
    pub fn place(&mut self, train: TrainId, nose: Placement) -> Result<(), WorldError> {
        self.yard.consist(train)?;
        self.yard.place(train, nose);
        Ok(())
    }

    /// Puts a train on any track. `track` gives the point at a distance behind the train's nose: a
    /// position, or a [`TrackPoint`] with its cant.
    ///
    /// Coupling and turning straighten a train, until this is called again.
    pub fn follow<P: Into<TrackPoint>>(
        &mut self,
        train: TrainId,
        track: impl Fn(f64) -> P,
    ) -> Result<(), WorldError> {
        self.yard.consist(train)?;
        self.yard.follow(train, |behind| track(behind).into());
        Ok(())
    }

    /// Puts one car exactly where a host's own physics has it, with any cant, tilt and sway.
    pub fn pose(&mut self, train: TrainId, car: usize, pose: &CarPose) -> Result<(), WorldError> {
        self.yard.pose(self.yard.number(train, car)?, pose);
        Ok(())
    }

    /// Runs every train on at its `speed`, for hosts that have no physics of their own: along the
    /// route if it was [put there](Self::put_on_line), and otherwise straight.
    pub fn roll(&mut self, dt: f32) {
        for train in self.trains().collect::<Vec<_>>() {
            let Consist { nose, on_line, state, .. } = &self.yard.consists[train];
            let distance = state.value(TrainVariable::SPEED) * f64::from(dt);
            if distance == 0.0 || !distance.is_finite() {
                continue;
            } else if let Some(place) = *on_line {
                let at = place.at + distance * place.direction();
                _ = self.put_on_line(train, LinePlace { at, ..place });
            } else {
                let origin = nose.origin + (nose.rotation * Vec3::Z).as_dvec3() * distance;
                self.yard.place(train, Placement { origin, ..*nose });
            }
        }
    }

    /// Gives every car its kind for the present options.
    pub(super) fn rekind_cars(&mut self) {
        for (number, car) in self.yard.cars.iter_mut().enumerate() {
            let kind = car.loaded.kind_for(&self.options);
            let ladder = self.yard.kinds.add_car(&kind, &mut self.assets);
            let mut rigs = Car::rigs_for(&kind, &mut self.assets, number);
            for (rig, model) in rigs.iter_mut().zip(animated(&kind)) {
                let old = car.rigs.iter().zip(animated(&car.kind)).find(|(_, old)| {
                    old.mount == model.mount && Arc::ptr_eq(&old.shape.model, &model.shape.model)
                });
                old.into_iter().for_each(|(old, _)| rig.continue_from(old));
            }
            car.rigs.iter().for_each(|rig| rig.release(&mut self.assets));
            self.yard.kinds.remove_car(&car.kind, &mut self.assets);
            (car.ladder, car.rigs, car.kind) = (ladder, rigs, kind);
            self.yard.centres[number] = car.body().to_world(car.kind.centre);
            self.views.values_mut().for_each(|view| view.fleet.reset(number, car.ladder));
            self.lights.anchor_to(car, number);
        }
        self.trains().collect::<Vec<_>>().into_iter().for_each(|train| self.yard.make_up(train));
    }

    fn before_any_change(&mut self, train: TrainId) {
        self.yard.before_change(train, VariableSet::ALL, self.time, self.now);
    }

    /// Tells the cars their places, and lays them out again behind the nose.
    fn line_up(&mut self, train: TrainId) {
        self.yard.make_up(train);
        let Consist { nose, on_line, .. } = self.yard.consists[train];
        if on_line.is_none_or(|place| self.put_on_line(train, place).is_err()) {
            self.yard.place(train, nose);
        }
    }
}
