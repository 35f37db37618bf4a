//! From a scene file to a world.

use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use railod_models::{Consist, Diagnostic, Place, SceneObject, SceneTrain, Severity};
use railod_tiers::Fog;

use super::{Depot, Stock, TrainOptions};
use crate::convert::light::{Flares, fitting};
use crate::{Camera, Environment, Placement, Role, Sky, World};

/// A world, and the camera that its scene file gives.
pub struct Staged {
    /// Its fixed lights are in the file's order.
    pub world: World,
    /// Set its size before use.
    pub camera: Camera,
}

impl Depot {
    /// Loads a scene file. A wrong train or light fails it; an object that cannot be loaded is left out.
    pub fn scene(&mut self, path: &Path, options: &TrainOptions) -> Result<Staged, Diagnostic> {
        let scene = self.loader.scene(path)?;
        let mut world = World::new(&self.options);
        world.environment = Environment {
            sky: if scene.night { Sky::NIGHT } else { Sky::DAY },
            ground: Environment::default().ground.filter(|_| scene.ground),
            fog: scene.fog.map(|fog| Fog { start: fog.start, end: fog.end }),
            draw_distance: Some(scene.draw_distance),
            background: None,
        };

        let flares = Flares::new(&scene.flares);
        for table in &scene.lights {
            world.add_light(table.position, fitting(table, &flares, &self.loader)?);
        }
        for train in &scene.trains {
            self.stage_train(&mut world, train, options)?;
        }
        self.loader.preload(scene.objects.iter().map(|object| &*object.path));
        for object in &scene.objects {
            self.stage_object(&mut world, object);
        }

        let view = scene.camera;
        let camera =
            Camera::looking_at(view.position, view.look_at, view.fov.to_radians(), UVec2::ONE);
        Ok(Staged { world, camera })
    }

    fn stage_train(
        &mut self,
        world: &mut World,
        train: &SceneTrain,
        options: &TrainOptions,
    ) -> Result<(), Diagnostic> {
        let mut load = |path: &Path, place: &Place| -> Result<Arc<Stock>, Diagnostic> {
            self.train(path, options)
                .map_err(|cause| place.diagnostic(Severity::Error, "path", cause.to_string()))
        };
        let past_the_end = |place: &Place, key: &str, cars: usize| {
            place.diagnostic(
                Severity::Error,
                key,
                format!("there is no such car: the last is car {}", cars - 1),
            )
        };
        let mut cars = Vec::new();
        let mut turned = Vec::new();
        match &train.consist {
            Consist::Whole(path) => cars.clone_from(&load(path, &train.place)?.cars),
            Consist::Mixed(entries) => {
                for entry in entries {
                    let stock = load(&entry.path, &entry.place)?;
                    let car = stock
                        .cars
                        .get(entry.car)
                        .ok_or_else(|| past_the_end(&entry.place, "car", stock.cars.len()));
                    turned.extend(entry.reversed.then_some(cars.len()));
                    cars.push(Arc::clone(car?));
                }
            }
        }
        if train.occupied.is_some_and(|car| car >= cars.len()) {
            return Err(past_the_end(&train.place, "occupied", cars.len()));
        }
        let id = world.add_train(&cars, Placement::new(train.position, train.yaw.to_radians()));
        turned.into_iter().for_each(|car| world.turn(id, car));
        world.set_state(id, train.state.clone());
        if let Some(car) = train.occupied {
            world.occupy(Some((id, car)));
        }
        Ok(())
    }

    fn stage_object(&mut self, world: &mut World, object: &SceneObject) {
        let warning =
            |key, message: String| object.place.diagnostic(Severity::Warning, key, message);
        let prop = match self.prop(&object.path) {
            Ok(prop) => prop,
            Err(cause) => {
                return self
                    .loader
                    .report(warning("path", format!("the object is left out: {cause}")));
            }
        };
        let role =
            Role { signal: object.signal, switch: object.switch, coarse: object.level == Some(1) };
        if prop.coarse.is_none() && (role.coarse || role.switch.is_some()) {
            let key = if role.coarse { "level" } else { "switch" };
            self.loader.report(warning(
                key,
                format!("`{key}` is ignored: this is not a two-level MDL model"),
            ));
        }
        world.add_object(&prop, Placement::new(object.position, object.yaw.to_radians()), role);
    }
}
