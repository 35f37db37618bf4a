//! Loading trains, scenery and routes.

use std::ffi::c_char;
use std::path::Path;
use std::sync::Arc;

use railod_world::models::route::Chance;
use railod_world::models::{Disk, Loader};
use railod_world::{Depot, LoadedRoute, LoadedTrain, Prop, TrainOptions};

use crate::boundary::{Buffer, Failure, Handle, In, Out, Text, guard};
use crate::files::{HostFiles, RailodFiles};
use crate::settings::RailodSettings;
use crate::status::RailodStatus;

/// Loads files, each once. It may work on one thread while a world draws on another.
pub struct RailodDepot {
    depot: Depot,
    unread: Vec<String>,
}

/// The cars of one train folder. It never changes.
pub struct RailodLoadedTrain(pub(crate) Arc<LoadedTrain>);

/// A scenery model. It never changes.
pub struct RailodProp(pub(crate) Arc<Prop>);

/// A CSV or RW route. It never changes.
pub struct RailodRoute(pub(crate) Arc<LoadedRoute>);

/// A depot that prepares things for these settings. `files` may be null, for the disk.
/// If this fails, no callback is ever called, not even `release`.
#[unsafe(no_mangle)]
pub extern "C" fn railod_depot_create(
    settings: In<RailodSettings>,
    files: In<RailodFiles>,
    result: Out<Handle<RailodDepot>>,
) -> RailodStatus {
    guard(|| {
        result.create(|| {
            let options = settings.get()?.options();
            let loader = match files.optional().map(In::get).transpose()? {
                None => Loader::new(Disk),
                Some(files) if files.read.and(files.list).is_some() => {
                    Loader::new(HostFiles(*files))
                }
                Some(_) => {
                    return Err(Failure::new(
                        RailodStatus::NullPointer,
                        "`read` or `list` is null",
                    ));
                }
            };
            Ok(RailodDepot { depot: Depot::new(loader, options), unread: Vec::new() })
        })
    })
}

/// Loads a train folder, or a model as a train of one car.
#[unsafe(no_mangle)]
pub extern "C" fn railod_depot_train(
    depot: Handle<RailodDepot>,
    path: Text,
    result: Out<Handle<RailodLoadedTrain>>,
) -> RailodStatus {
    let load = |it: &mut RailodDepot| {
        Ok(it.depot.train(Path::new(path.get()?), &TrainOptions::default())?)
    };
    guard(|| result.create(|| depot.write(load).map(RailodLoadedTrain)))
}

/// Loads a model as scenery.
#[unsafe(no_mangle)]
pub extern "C" fn railod_depot_prop(
    depot: Handle<RailodDepot>,
    path: Text,
    result: Out<Handle<RailodProp>>,
) -> RailodStatus {
    let load = |it: &mut RailodDepot| Ok(it.depot.prop(Path::new(path.get()?))?);
    guard(|| result.create(|| depot.write(load).map(RailodProp)))
}

/// Loads a route. Where it draws lots, the first choice is taken.
#[unsafe(no_mangle)]
pub extern "C" fn railod_depot_route(
    depot: Handle<RailodDepot>,
    path: Text,
    result: Out<Handle<RailodRoute>>,
) -> RailodStatus {
    let load = |it: &mut RailodDepot| Ok(it.depot.route(Path::new(path.get()?), Chance::First)?);
    guard(|| result.create(|| depot.write(load).map(RailodRoute)))
}

/// The faults that loading worked round, a line each. Those that have been copied out are forgotten.
#[unsafe(no_mangle)]
pub extern "C" fn railod_depot_messages(
    depot: Handle<RailodDepot>,
    text: Out<c_char>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        depot.write(|RailodDepot { depot, unread }| {
            let faults = depot.loader().take_diagnostics();
            unread.extend(faults.iter().map(|fault| format!("{}: {fault}", fault.severity)));
            let text = Buffer::new(text, capacity, count)?;
            let is_copied = !text.is_query();
            text.lines(&*unread).map(|()| unread.retain(|_| !is_copied))
        })
    })
}

/// Frees every model and texture that no handle and no world still holds.
#[unsafe(no_mangle)]
pub extern "C" fn railod_depot_release_unused(depot: Handle<RailodDepot>) -> RailodStatus {
    guard(|| {
        depot.write(|it| {
            it.depot.release_unused();
            Ok(())
        })
    })
}

/// How many cars it has.
#[unsafe(no_mangle)]
pub extern "C" fn railod_loaded_train_cars(
    train: Handle<RailodLoadedTrain>,
    result: Out<i32>,
) -> RailodStatus {
    guard(|| train.read(|train| result.set(|| Ok(train.0.cars.len() as i32))))
}
