//! A world, with its surroundings, scenery and lights.

use std::sync::Arc;

use railod_world::{Library, Role, Sky, World};
use slotmap::{Key, KeyData};

use crate::boundary::{Handle, In, Out, Outcome, guard};
use crate::depot::{RailodProp, RailodRoute};
use crate::lights::RailodLight;
use crate::scenery::RailodVisibility;
use crate::selector::RailodBudget;
use crate::settings::RailodSettings;
use crate::status::RailodStatus;
use crate::vectors::{RailodPlacement, RailodPosition};

/// Everything that a simulator draws. It keeps what it is given, so those handles may be destroyed.
pub struct RailodWorld {
    pub(crate) world: World,
    /// What the host has been told to upload.
    pub(crate) uploaded: Arc<Library>,
}

/// Names a scenery object in its world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodObjectId {
    pub bits: u64,
}

/// Names a light in its world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodLightId {
    pub bits: u64,
}

/// What surrounds the trains. A route brings its own light and fog.
#[repr(C)]
pub struct RailodSurroundings {
    pub visibility: RailodVisibility,
    /// The height of a plain, endless ground, if `has_ground`.
    pub ground: f32,
    pub has_ground: bool,
    pub is_night: bool,
}

/// An empty world on a clear day, with a plain ground.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_create(
    settings: In<RailodSettings>,
    result: Out<Handle<RailodWorld>>,
) -> RailodStatus {
    guard(|| {
        result.create(|| {
            Ok(RailodWorld {
                world: World::new(&settings.get()?.options()),
                uploaded: Arc::default(),
            })
        })
    })
}

/// Changes the quality while running.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_set_settings(
    world: Handle<RailodWorld>,
    settings: In<RailodSettings>,
) -> RailodStatus {
    change(world, |world| settings.get().map(|settings| world.set_options(&settings.options())))
}

/// Sets how many lights are drawn, and which.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_set_budget(
    world: Handle<RailodWorld>,
    budget: In<RailodBudget>,
) -> RailodStatus {
    change(world, |world| budget.get()?.get().map(|budget| world.budget = budget))
}

/// Sets the sky, the ground, the fog and the draw distance.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_set_surroundings(
    world: Handle<RailodWorld>,
    surroundings: In<RailodSurroundings>,
) -> RailodStatus {
    change(world, |world| {
        let (given, own) = (surroundings.get()?, &mut world.environment);
        own.sky = if given.is_night { Sky::NIGHT } else { Sky::DAY };
        own.ground = given.has_ground.then_some(given.ground.into());
        (own.draw_distance, own.fog) = (given.visibility.limit(), given.visibility.fog());
        Ok(())
    })
}

/// Draws a route from now on, or none if it is null.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_set_route(
    world: Handle<RailodWorld>,
    route: Handle<RailodRoute>,
) -> RailodStatus {
    change(world, |world| {
        let route =
            route.optional().map(|it| it.read(|route| Ok(Arc::clone(&route.0)))).transpose()?;
        world.set_route(route.as_ref());
        Ok(())
    })
}

/// Adds a scenery object. A signal is never hidden for its size.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_add_object(
    world: Handle<RailodWorld>,
    prop: Handle<RailodProp>,
    placement: In<RailodPlacement>,
    is_signal: bool,
    result: Out<RailodObjectId>,
) -> RailodStatus {
    let role = Role { signal: is_signal, ..Role::default() };
    change(world, |world| {
        let placement = placement.get()?.get()?;
        prop.read(|prop| {
            result.set(|| {
                Ok(RailodObjectId { bits: bits(world.add_object(&prop.0, placement, role)) })
            })
        })
    })
}

/// Moves an object.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_move_object(
    world: Handle<RailodWorld>,
    id: RailodObjectId,
    placement: In<RailodPlacement>,
) -> RailodStatus {
    change(world, |world| Ok(world.move_object(key(id.bits), placement.get()?.get()?)?))
}

/// Removes an object.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_remove_object(
    world: Handle<RailodWorld>,
    id: RailodObjectId,
) -> RailodStatus {
    change(world, |world| Ok(world.remove_object(key(id.bits))?))
}

/// Adds a light. Its own position counts from `origin`.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_add_light(
    world: Handle<RailodWorld>,
    origin: RailodPosition,
    light: In<RailodLight>,
    result: Out<RailodLightId>,
) -> RailodStatus {
    change(world, |world| {
        result.set(|| {
            Ok(RailodLightId { bits: bits(world.add_light(origin.get()?, light.get()?.valid()?)) })
        })
    })
}

/// Moves, aims, dims or recolours a light. It keeps its place in the budget.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_change_light(
    world: Handle<RailodWorld>,
    id: RailodLightId,
    origin: RailodPosition,
    light: In<RailodLight>,
) -> RailodStatus {
    change(world, |world| {
        let (origin, light) = (origin.get()?, light.get()?.valid()?);
        world.move_light(key(id.bits), origin)?;
        Ok(world.change_light(key(id.bits), light)?)
    })
}

/// Removes a light.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_remove_light(
    world: Handle<RailodWorld>,
    id: RailodLightId,
) -> RailodStatus {
    change(world, |world| Ok(world.remove_light(key(id.bits))?))
}

pub(crate) fn change(
    world: Handle<RailodWorld>,
    call: impl FnOnce(&mut World) -> Outcome,
) -> RailodStatus {
    guard(|| world.write(|it| call(&mut it.world)))
}

pub(crate) fn consult(
    world: Handle<RailodWorld>,
    call: impl FnOnce(&World) -> Outcome,
) -> RailodStatus {
    guard(|| world.read(|it| call(&it.world)))
}

/// It is never 0.
pub(crate) fn bits(id: impl Key) -> u64 {
    id.data().as_ffi()
}

pub(crate) fn key<K: Key>(bits: u64) -> K {
    KeyData::from_ffi(bits).into()
}
