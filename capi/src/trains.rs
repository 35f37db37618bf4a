//! A world's trains.

use railod_world::models::TrainVariable;
use railod_world::{CarPose, LinePlace, TrainId, World};

use crate::boundary::{Failure, Handle, In, Out, Outcome, Text, guard};
use crate::depot::RailodLoadedTrain;
use crate::status::RailodStatus;
use crate::vectors::RailodPlacement;
use crate::world::{RailodWorld, bits, change, key};

/// A variable that formulas read, looked up once. It never changes.
pub struct RailodVariable(TrainVariable);

/// Names a train in its world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodTrainId {
    pub bits: u64,
}

/// Where a host's own physics has one car. Each placement heads the way that the train does, with
/// its origin at the height of the rails.
#[repr(C)]
pub struct RailodCarPose {
    /// At the middle of its length.
    pub body: RailodPlacement,
    pub leading_bogie: RailodPlacement,
    pub trailing_bogie: RailodPlacement,
    /// The one behind it.
    pub coupler: RailodPlacement,
    /// Without this, the bogies follow the body.
    pub has_bogies: bool,
    /// The same for the coupler.
    pub has_coupler: bool,
}

/// Looks up a variable, such as `speed` or `leftDoors`.
#[unsafe(no_mangle)]
pub extern "C" fn railod_variable_create(
    name: Text,
    result: Out<Handle<RailodVariable>>,
) -> RailodStatus {
    guard(|| result.create(|| name.get()?.parse().map(RailodVariable).map_err(Failure::invalid)))
}

/// Adds a train, with its cars trailing straight behind its nose.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_add_train(
    world: Handle<RailodWorld>,
    loaded: Handle<RailodLoadedTrain>,
    nose: In<RailodPlacement>,
    result: Out<RailodTrainId>,
) -> RailodStatus {
    change(world, |world| {
        loaded.read(|loaded| {
            result.set(|| Ok(world.add_train(&loaded.0.cars, nose.get()?.get()?).into()))
        })
    })
}

/// Removes a train.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_remove_train(
    world: Handle<RailodWorld>,
    train: RailodTrainId,
) -> RailodStatus {
    change(world, |world| Ok(world.remove_train(train.get())?))
}

/// Puts a train on straight track.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_place(
    world: Handle<RailodWorld>,
    train: RailodTrainId,
    nose: In<RailodPlacement>,
) -> RailodStatus {
    change(world, |world| Ok(world.place(train.get(), nose.get()?.get()?)?))
}

/// Puts one car exactly where the host has it.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_pose(
    world: Handle<RailodWorld>,
    train: RailodTrainId,
    car: i32,
    pose: In<RailodCarPose>,
) -> RailodStatus {
    change(world, |world| {
        let given = pose.get()?;
        let mut pose = CarPose { body: given.body.get()?, ..CarPose::default() };
        if given.has_bogies {
            pose.bogies = Some([given.leading_bogie.get()?, given.trailing_bogie.get()?]);
        }
        pose.coupler = given.has_coupler.then(|| given.coupler.get()).transpose()?;
        Ok(world.pose(train.get(), train.car(world, car)?, &pose)?)
    })
}

/// Stands a train on the route, with its nose at a track position, `offset` metres right of rail 0.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_put_on_line(
    world: Handle<RailodWorld>,
    train: RailodTrainId,
    at: f64,
    offset: f32,
    is_backward: bool,
) -> RailodStatus {
    change(
        world,
        |world| Ok(world.put_on_line(train.get(), LinePlace { at, offset, is_backward })?),
    )
}

/// Sets one of a train's variables.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_set(
    world: Handle<RailodWorld>,
    train: RailodTrainId,
    variable: Handle<RailodVariable>,
    value: f64,
) -> RailodStatus {
    change(world, |world| variable.read(|it| Ok(world.set_variable(train.get(), it.0, value)?)))
}

/// Says which car the camera is in, which stays at full detail. A `car` of -1 is none.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_occupy(
    world: Handle<RailodWorld>,
    train: RailodTrainId,
    car: i32,
) -> RailodStatus {
    change(world, |world| {
        let car = (car != -1).then(|| train.car(world, car)).transpose()?;
        Ok(world.occupy(car.map(|car| (train.get(), car)))?)
    })
}

/// Joins `rear` on behind `front`, whose id the whole train takes.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_couple(
    world: Handle<RailodWorld>,
    front: RailodTrainId,
    rear: RailodTrainId,
) -> RailodStatus {
    change(world, |world| Ok(world.couple(front.get(), rear.get())?))
}

/// Leaves the cars from `first` on where they stand, as a new train.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_uncouple(
    world: Handle<RailodWorld>,
    train: RailodTrainId,
    first: i32,
    result: Out<RailodTrainId>,
) -> RailodStatus {
    change(world, |world| {
        result.set(|| Ok(world.uncouple(train.get(), train.car(world, first)?)?.into()))
    })
}

/// Turns a car end for end.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_turn(
    world: Handle<RailodWorld>,
    train: RailodTrainId,
    car: i32,
) -> RailodStatus {
    change(world, |world| Ok(world.turn(train.get(), train.car(world, car)?)?))
}

impl RailodTrainId {
    pub(crate) fn get(self) -> TrainId {
        key(self.bits)
    }

    pub(crate) fn car(self, world: &World, car: i32) -> Outcome<usize> {
        Failure::unless_among("car", car, world.cars(self.get())?.len())
    }
}

impl From<TrainId> for RailodTrainId {
    fn from(train: TrainId) -> Self {
        Self { bits: bits(train) }
    }
}
