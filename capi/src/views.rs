//! A world's cameras, and moving it on.

use railod_world::glam::{Mat3, UVec2, Vec2};
use railod_world::{Camera, Change, Lens, ViewId, ViewOptions, World};

use crate::boundary::{Buffer, Failure, Handle, In, Out, Outcome};
use crate::fleet::RailodFrame;
use crate::mesh::RailodSize;
use crate::selector::field_of_view;
use crate::status::RailodStatus;
use crate::trains::RailodTrainId;
use crate::vectors::RailodPlacement;
use crate::world::{RailodWorld, bits, change, consult, key};

/// Names a view in its world. All zeros is the main view.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodViewId {
    pub bits: u64,
}

/// How a view differs from the main one.
#[repr(C)]
pub struct RailodViewOptions {
    /// The view whose levels and fades it shows, if `borrows_levels`: as a mirror or a shadow does.
    pub levels_of: RailodViewId,
    /// It keeps things that lie up to this far outside its picture.
    pub margin: f32,
    pub borrows_levels: bool,
    /// A shadow map has no ground, lights, sprites or sorted glass.
    pub is_shadow: bool,
}

/// A camera. Unturned, it looks along +Z.
#[repr(C)]
pub struct RailodCamera {
    pub placement: RailodPlacement,
    pub vertical_fov: f32,
    /// If above 0, the camera is orthographic.
    pub pixels_per_metre: f32,
    /// Of the picture.
    pub size: RailodSize,
}

/// A car that began to change level.
#[repr(C)]
pub struct RailodChange {
    pub train: RailodTrainId,
    pub car: i32,
    pub from: i32,
    pub to: i32,
}

/// Adds a view.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_add_view(
    world: Handle<RailodWorld>,
    options: In<RailodViewOptions>,
    result: Out<RailodViewId>,
) -> RailodStatus {
    change(world, |world| {
        let given = options.get()?;
        let levels_of = given.borrows_levels.then_some(given.levels_of.get(world));
        let options = ViewOptions { levels_of, margin: given.margin, is_shaded: !given.is_shadow };
        result.set(|| Ok(RailodViewId { bits: bits(world.add_view(options)?) }))
    })
}

/// Removes a view.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_remove_view(
    world: Handle<RailodWorld>,
    view: RailodViewId,
) -> RailodStatus {
    change(world, |world| Ok(world.remove_view(view.get(world))?))
}

/// Says where a view's camera is, from the next update on.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_look(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    camera: In<RailodCamera>,
) -> RailodStatus {
    change(world, |world| Ok(world.look(view.get(world), &camera.get()?.get()?)?))
}

/// Says that a view's camera is about to jump, so that everything settles with no fade.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_cut(world: Handle<RailodWorld>, view: RailodViewId) -> RailodStatus {
    change(world, |world| Ok(world.cut(view.get(world))?))
}

/// Says where along the route a view's camera is. Otherwise the view follows its camera.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_set_track_position(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    at: f64,
) -> RailodStatus {
    change(world, |world| Ok(world.set_track_position(view.get(world), at)?))
}

/// Moves on by `dt` real seconds, and chooses each car's level in every view that has a camera.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_update(world: Handle<RailodWorld>, dt: f32) -> RailodStatus {
    change(world, |world| {
        world.update(dt);
        Ok(())
    })
}

/// The level changes that began in a view in the last update.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_changes(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<RailodChange>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    let copy = |it: &Change| RailodChange {
        train: it.train.into(),
        car: it.car as i32,
        from: it.from as i32,
        to: it.to as i32,
    };
    consult(world, |world| {
        Buffer::new(items, capacity, count)?
            .fill(world.changes_in(view.get(world))?.iter().map(copy))
    })
}

/// A car's level and fade in a view.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_level(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    train: RailodTrainId,
    car: i32,
    result: Out<RailodFrame>,
) -> RailodStatus {
    consult(world, |world| {
        let car = train.car(world, car)?;
        result.set(|| Ok(RailodFrame::new(car, world.level_in(view.get(world), train.get(), car)?)))
    })
}

impl RailodViewId {
    pub(crate) fn get(self, world: &World) -> ViewId {
        if self.bits == 0 { world.main_view() } else { key(self.bits) }
    }
}

impl RailodCamera {
    fn get(&self) -> Outcome<Camera> {
        let (placement, size) =
            (self.placement.get()?, UVec2::new(self.size.width, self.size.height));
        if size.min_element() == 0 {
            return Err(Failure::invalid("a camera's picture has no pixels"));
        }
        let lens = match self.pixels_per_metre {
            scale if scale > 0.0 => Lens::Orthographic(scale),
            _ => Lens::Perspective(field_of_view(self.vertical_fov)?),
        };
        Ok(Camera {
            position: placement.origin,
            axes: Mat3::from_quat(placement.rotation),
            lens,
            size,
            shift: Vec2::ZERO,
        })
    }
}
