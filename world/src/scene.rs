//! From a scene file to a world.

use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use railod_mesh::Camera;
use railod_models::{Consist, Diagnostic, Place, SceneCar, SceneObject, SceneTrain, Severity};
use railod_tiers::Fog;

use crate::depot::{Depot, Headcount, LoadedCar, Prop, TrainOptions};
use crate::environment::Environment;
use crate::error::WorldError;
use crate::light_asset::LightAsset;
use crate::placement::Placement;
use crate::sky::Sky;
use crate::state::Role;
use crate::world::World;

/// A world, and the camera that its scene file gives.
pub struct LoadedScene {
    /// Its fixed lights are in the file's order.
    pub world: World,
    /// Set its size before use.
    pub camera: Camera,
}

impl Depot {
    /// Loads a scene file. A wrong train or light fails it; an object that cannot be loaded is left out.
    pub fn scene(
        &mut self,
        path: &Path,
        options: &TrainOptions,
    ) -> Result<LoadedScene, Diagnostic> {
        let scene = self.loader().scene(path)?;
        let mut world = World::new(self.options());
        world.environment = Environment {
            sky: if scene.night { Sky::NIGHT } else { Sky::DAY },
            ground: Environment::default().ground.filter(|_| scene.ground),
            fog: scene.fog.map(|fog| Fog { start: fog.start, end: fog.end }),
            draw_distance: Some(scene.draw_distance),
            background: None,
        };

        for table in &scene.lights {
            world.add_light(table.position, LightAsset::load(table, self.loader())?);
        }
        // Everything is loaded and counted before any of it is given a running state.
        let mut headcount = Headcount::default();
        let fault = |place: &Place, cause: String| place.diagnostic(Severity::Error, "path", cause);
        let mut consists = Vec::new();
        for train in &scene.trains {
            let cars = self.consist(train, options)?;
            headcount.add_cars(&cars).map_err(|cause| fault(&train.place, cause))?;
            consists.push(cars);
        }
        self.loader().preload(scene.objects.iter().map(|object| &*object.path));
        let mut objects = Vec::new();
        for object in &scene.objects {
            if let Some((prop, role)) = self.object(object) {
                headcount.add_object(&prop).map_err(|cause| fault(&object.place, cause))?;
                objects.push((
                    prop,
                    Placement::new(object.position, object.yaw.to_radians()),
                    role,
                ));
            }
        }
        for (train, cars) in scene.trains.iter().zip(consists) {
            add_train(&mut world, train, &cars)
                .map_err(|cause| fault(&train.place, cause.to_string()))?;
        }
        for (prop, placement, role) in objects {
            world.add_object(&prop, placement, role);
        }

        let view = scene.camera;
        let camera =
            Camera::looking_at(view.position, view.look_at, view.fov.to_radians(), UVec2::ONE);
        Ok(LoadedScene { world, camera })
    }

    fn consist(
        &mut self,
        train: &SceneTrain,
        options: &TrainOptions,
    ) -> Result<Vec<Arc<LoadedCar>>, Diagnostic> {
        let mut load = |path: &Path, place: &Place| {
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
        let cars = match &train.consist {
            Consist::Whole(path) => load(path, &train.place)?.cars.clone(),
            Consist::Mixed(entries) => {
                let pick = |entry: &SceneCar| {
                    let cars = &load(&entry.path, &entry.place)?.cars;
                    cars.get(entry.car)
                        .cloned()
                        .ok_or_else(|| past_the_end(&entry.place, "car", cars.len()))
                };
                entries.iter().map(pick).collect::<Result<_, _>>()?
            }
        };
        if train.occupied.is_some_and(|car| car >= cars.len()) {
            return Err(past_the_end(&train.place, "occupied", cars.len()));
        }
        Ok(cars)
    }

    fn object(&mut self, object: &SceneObject) -> Option<(Arc<Prop>, Role)> {
        let prop = self.prop(&object.path);
        let warn = |key, message: String| {
            self.loader().report(object.place.diagnostic(Severity::Warning, key, message))
        };
        let prop = prop
            .inspect_err(|cause| warn("path", format!("the object is left out: {cause}")))
            .ok()?;
        let role =
            Role { signal: object.signal, switch: object.switch, coarse: object.level == Some(1) };
        if prop.coarse.is_none() && (role.coarse || role.switch.is_some()) {
            let key = if role.coarse { "level" } else { "switch" };
            warn(key, format!("`{key}` is ignored: this is not a two-level MDL model"));
        }
        Some((prop, role))
    }
}

fn add_train(
    world: &mut World,
    train: &SceneTrain,
    cars: &[Arc<LoadedCar>],
) -> Result<(), WorldError> {
    let id = world.add_train(cars, Placement::new(train.position, train.yaw.to_radians()));
    if let Consist::Mixed(entries) = &train.consist {
        world.turn_all(id, (0..entries.len()).filter(|&car| entries[car].reversed))?;
    }
    world.set_state(id, train.state.clone())?;
    train.occupied.map_or(Ok(()), |car| world.occupy(Some((id, car))))
}
