//! Trains: making them up, placing them, and their state.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use railod_models::{Inputs, TrainState, UnknownVariable};
use railod_tiers::Frame;

use super::World;
use super::car::Car;
use crate::{Mount, Placement, Vehicle};

/// Names a train in a [`World`]. Using one that was removed, or coupled into another, panics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TrainId(usize);

pub(super) struct Consist {
    /// Numbers in the world's fleet, from the front.
    pub(super) cars: Vec<usize>,
    nose: Placement,
    state: TrainState,
    /// Counts changes to the variables that lamps follow.
    pub(super) lamp_changes: u64,
}

impl Consist {
    pub(super) fn inputs(&self, time: f64, car: usize, in_cab: bool) -> Inputs<'_> {
        Inputs { time, car: Some(car), cars: self.cars.len(), in_cab, ..Inputs::new(&self.state) }
    }
}

#[derive(Default)]
pub(super) struct Consists {
    slots: Vec<Option<Consist>>,
    /// What scenery reads when there is no train.
    idle: TrainState,
    lamp_changes: u64,
}

impl Consists {
    pub(super) fn advance(&mut self, dt: f32) {
        self.slots.iter_mut().flatten().for_each(|consist| consist.state.advance(dt.into()));
    }

    /// The inputs for something beside the track. With a position, they are the nearest train's.
    pub(super) fn scenery_inputs(&self, time: f64, position: Option<DVec3>) -> Inputs<'_> {
        let nearest = position.and_then(|position| {
            let distance = |consist: &Consist| consist.nose.origin.distance_squared(position);
            self.slots.iter().flatten().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        });
        let (state, cars) =
            nearest.map_or((&self.idle, 0), |consist| (&consist.state, consist.cars.len()));
        Inputs { time, car: None, cars, ..Inputs::new(state) }
    }

    fn add(&mut self, cars: Vec<usize>, nose: Placement, state: TrainState) -> TrainId {
        self.slots.push(Some(Consist { cars, nose, state, lamp_changes: 0 }));
        TrainId(self.slots.len() - 1)
    }

    /// The count is shared by all trains, so a car that joins another never meets its old number.
    fn change_lamps(&mut self, train: TrainId) {
        self.lamp_changes += 1;
        self[train].lamp_changes = self.lamp_changes;
    }
}

const GONE: &str = "the train was removed or coupled into another";

impl Index<TrainId> for Consists {
    type Output = Consist;

    fn index(&self, train: TrainId) -> &Consist {
        self.slots[train.0].as_ref().expect(GONE)
    }
}

impl IndexMut<TrainId> for Consists {
    fn index_mut(&mut self, train: TrainId) -> &mut Consist {
        self.slots[train.0].as_mut().expect(GONE)
    }
}

impl World {
    /// Adds a train of cars from any folders, with its nose at `nose` and the cars trailing straight behind.
    pub fn add_train(&mut self, vehicles: &[Arc<Vehicle>], nose: Placement) -> TrainId {
        let train = self.consists.add(Vec::new(), nose, TrainState::default());
        for vehicle in vehicles {
            let kind = Arc::clone(&vehicle.kind);
            let &mut (_, ladder) =
                self.kinds.entry(Arc::as_ptr(&kind).addr()).or_insert_with(|| {
                    self.has_levels |= kind.levels.len() > 1;
                    self.ladders.push(kind.ladder.clone());
                    (Arc::clone(&kind), self.ladders.len() as u32 - 1)
                });
            let number = self.fleet.push_growing(ladder);
            let rigs = kind
                .members
                .iter()
                .map(|member| self.canvas.rig(&member.shape, true, number as u64))
                .collect();
            self.cars.push(Car {
                vehicle: Arc::clone(vehicle),
                kind,
                train,
                place: 0,
                turned: false,
                mounts: [nose; 4],
                centre: nose.origin,
                rigs,
                lamps_as_of: None,
            });
            self.lights.add_car(number, vehicle, &mut self.canvas);
            self.consists[train].cars.push(number);
        }
        self.make_up(train);
        train
    }

    /// Removes a train. Its shapes stay in the library, ready for the next of its kind.
    pub fn remove_train(&mut self, train: TrainId) {
        let mut numbers = self.consists.slots[train.0].take().expect(GONE).cars;
        numbers.sort_unstable();
        for number in numbers.into_iter().rev() {
            self.cars.swap_remove(number);
            self.fleet.swap_remove(number);
            let last = self.cars.len();
            if let Some(moved) = self.cars.get(number) {
                self.consists[moved.train].cars[moved.place] = number;
            }
            let renumber =
                |car: usize| (car != number).then_some(if car == last { number } else { car });
            self.occupied = self.occupied.and_then(renumber);
            self.lights.renumber_cars(renumber);
        }
    }

    /// Every train, in the order of adding.
    pub fn trains(&self) -> impl Iterator<Item = TrainId> {
        self.consists
            .slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| slot.is_some())
            .map(|(id, _)| TrainId(id))
    }

    /// A train's cars from the front, each with the placement of its exterior.
    pub fn cars(
        &self,
        train: TrainId,
    ) -> impl ExactSizeIterator<Item = (&Arc<Vehicle>, Placement)> {
        self.consists[train]
            .cars
            .iter()
            .map(|&number| (&self.cars[number].vehicle, *self.cars[number].body()))
    }

    /// A car's level and fade in the last frame. Panics if the train has no such car.
    pub fn level(&self, train: TrainId, car: usize) -> Frame {
        self.car_frame(self.consists[train].cars[car], 0.0)
    }

    /// Says which car the camera is in, which stays at full detail. Panics if the train has no such car.
    pub fn occupy(&mut self, car: Option<(TrainId, usize)>) {
        self.occupied = car.map(|(train, car)| self.consists[train].cars[car]);
    }

    /// The variables that a train's formulas read.
    pub fn state(&self, train: TrainId) -> &TrainState {
        &self.consists[train].state
    }

    /// Replaces all of a train's variables.
    pub fn set_state(&mut self, train: TrainId, state: TrainState) {
        self.consists[train].state = state;
        self.consists.change_lamps(train);
    }

    /// Sets one variable. Lamps follow the reverser, headlights and plugin even where animations have stopped.
    pub fn set(&mut self, train: TrainId, name: &str, value: f64) -> Result<(), UnknownVariable> {
        let state = &mut self.consists[train].state;
        let before = state.get(name);
        state.set(name, value)?;
        let starts_with = |word: &str| {
            name.trim().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        if before != state.get(name)
            && ["reverserNotch", "headlights", "pluginState"].into_iter().any(starts_with)
        {
            self.consists.change_lamps(train);
        }
        Ok(())
    }

    /// Joins `rear` on behind `front`, whose name and state the whole train takes. Panics if they are one train.
    pub fn couple(&mut self, front: TrainId, rear: TrainId) {
        assert_ne!(front, rear, "a train cannot couple to itself");
        let cars = self.consists.slots[rear.0].take().expect(GONE).cars;
        self.consists[front].cars.extend(cars);
        self.make_up(front);
    }

    /// Leaves the cars from `first` on where they stand, as a new train. `None` if either part would be empty.
    pub fn uncouple(&mut self, train: TrainId, first: usize) -> Option<TrainId> {
        let consist = &mut self.consists[train];
        let leader = &self.cars[*consist.cars.get(first).filter(|_| first > 0)?];
        let facing = leader.body().turned_if(leader.is_reversed(Mount::Body));
        let nose = Placement {
            origin: facing.to_world(Vec3::Z * leader.vehicle.spec.length / 2.0),
            ..facing
        };
        let (cars, state) = (consist.cars.split_off(first), consist.state.clone());
        let rear = self.consists.add(cars, nose, state);
        self.make_up(train);
        self.make_up(rear);
        Some(rear)
    }

    /// Turns a car end for end, with its bogies, levels and lights. Panics if the train has no such car.
    pub fn turn(&mut self, train: TrainId, car: usize) {
        self.turn_all(train, [car]);
    }

    pub(crate) fn turn_all(&mut self, train: TrainId, cars: impl IntoIterator<Item = usize>) {
        cars.into_iter().for_each(|car| self.cars[self.consists[train].cars[car]].turned ^= true);
        self.make_up(train);
    }

    /// Puts a train on straight track.
    pub fn place(&mut self, train: TrainId, nose: Placement) {
        let backward = (nose.rotation * Vec3::NEG_Z).as_dvec3();
        self.follow(train, |behind| nose.origin + backward * behind);
        self.consists[train].nose = nose;
    }

    /// Runs every train straight on at its `speed`, for hosts that have no physics of their own.
    pub fn roll(&mut self, dt: f32) {
        for train in (0..self.consists.slots.len()).map(TrainId) {
            let Some(Consist { nose, state, .. }) = &self.consists.slots[train.0] else { continue };
            let distance = state.get("speed").unwrap_or(0.0) * f64::from(dt);
            if distance != 0.0 && distance.is_finite() {
                let origin = nose.origin + (nose.rotation * Vec3::Z).as_dvec3() * distance;
                self.place(train, Placement { origin, ..*nose });
            }
        }
    }

    /// Puts a train on any track. `track` gives the point at a distance behind the train's nose.
    ///
    /// Coupling, uncoupling and turning straighten a train, until this is called again.
    pub fn follow(&mut self, train: TrainId, track: impl Fn(f64) -> DVec3) {
        let between = |front: f64, rear: f64, at: f64| {
            let (ahead, behind) = (track(front), track(rear));
            Placement::heading(ahead.lerp(behind, (at - front) / (rear - front)), ahead - behind)
        };
        let along = |at: f64| between(at - 1.0, at + 1.0, at);
        let consist = &mut self.consists[train];
        consist.nose = Placement { origin: track(0.0), ..along(0.0) };
        let mut start = 0.0;
        for (place, &number) in consist.cars.iter().enumerate() {
            let car = &self.cars[number];
            let (length, gap) =
                (f64::from(car.vehicle.spec.length), f64::from(car.vehicle.spec.coupler.gap));
            let middle = start + length / 2.0;
            let [front, rear] = car.axles().map(|ahead| middle - ahead);
            start += length + gap;
            let next_axle = consist.cars.get(place + 1).map_or(2.0 * start - gap - rear, |&next| {
                start + f64::from(self.cars[next].vehicle.spec.length) / 2.0
                    - self.cars[next].axles()[0]
            });
            let span = |front: f64, rear: f64, at| {
                if rear - front > 0.1 { between(front, rear, at) } else { along(at) }
            };
            let bogies = if car.turned { [rear, front] } else { [front, rear] };
            let mounts = [
                (Mount::Body, span(front, rear, middle)),
                (Mount::FrontBogie, along(bogies[0])),
                (Mount::RearBogie, along(bogies[1])),
                (Mount::Coupler, span(rear, next_axle, rear.midpoint(next_axle))),
            ];
            let mounts =
                mounts.map(|(mount, placement)| placement.turned_if(car.is_reversed(mount)));
            let car = &mut self.cars[number];
            car.mounts = mounts;
            car.centre = car.body().to_world(car.kind.centre);
        }
    }

    /// Tells the cars their places, and lays them out again.
    fn make_up(&mut self, train: TrainId) {
        for (place, &number) in self.consists[train].cars.iter().enumerate() {
            (self.cars[number].train, self.cars[number].place) = (train, place);
        }
        self.consists.change_lamps(train);
        self.place(train, self.consists[train].nose);
    }
}
