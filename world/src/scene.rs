//! From a scene file to a world.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec3};
use railod_mesh::Camera;
use railod_models::route::Chance;
use railod_models::{
    Consist, Diagnostic, Place, Scene, SceneCamera, SceneCar, SceneObject, SceneRoute, SceneTrain,
    Severity,
};
use railod_tiers::Fog;

use crate::depot::{Depot, Headcount, LoadedCar, Prop, TrainOptions};
use crate::environment::Environment;
use crate::error::WorldError;
use crate::light_asset::LightAsset;
use crate::placement::{LinePlace, Placement};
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
        self.scene_of(&self.loader().scene(path)?, options)
    }

    /// The same for a scene that has been read.
    pub fn scene_of(
        &mut self,
        scene: &Scene,
        options: &TrainOptions,
    ) -> Result<LoadedScene, Diagnostic> {
        let mut world = World::new(self.options());
        let viewpoint = scene.route.as_ref().map(|route| self.lay_route(&mut world, route));
        let viewpoint = viewpoint.transpose()?.unwrap_or_default();
        world.environment = Environment {
            sky: if scene.night { Sky::NIGHT } else { Sky::DAY },
            ground: Environment::default().ground.filter(|_| scene.ground),
            fog: scene.fog.map(|fog| Fog { start: fog.start, end: fog.end }),
            draw_distance: Some(scene.draw_distance),
            background: None,
        };

        for table in &scene.lights {
            let site = site(&world, table.at, &table.place)?;
            let light = table.light.transformed(site.rotation, Vec3::ZERO);
            let asset = LightAsset { light, ..LightAsset::load(table, self.loader())? };
            world.add_light(within(&site, table.position), asset);
        }
        // Everything is loaded and counted before any of it is given a running state.
        let mut headcount = Headcount::default();
        let fault = |place: &Place, cause: String| place.diagnostic(Severity::Error, "path", cause);
        let mut consists = Vec::new();
        for train in &scene.trains {
            site(&world, train.at, &train.place)?;
            let cars = self.consist(train, options)?;
            headcount.add_cars(&cars).map_err(|cause| fault(&train.place, cause))?;
            consists.push(cars);
        }
        self.loader().preload(scene.objects.iter().map(|object| &*object.path));
        let mut objects = Vec::new();
        for object in &scene.objects {
            if let Some((prop, role)) = self.object(object) {
                headcount.add_object(&prop).map_err(|cause| fault(&object.place, cause))?;
                let site = site(&world, object.at, &object.place)?;
                let own = Placement::new(within(&site, object.position), object.yaw.to_radians());
                objects.push((
                    prop,
                    Placement { rotation: site.rotation * own.rotation, ..own },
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

        let SceneCamera { position, look_at, fov } = scene.camera;
        let [position, look_at] = [position, look_at].map(|point| within(&viewpoint, point));
        let camera = Camera::looking_at(position, look_at, fov.to_radians(), UVec2::ONE);
        Ok(LoadedScene { world, camera })
    }

    /// Returns the point of the track from which the camera is measured.
    fn lay_route(&self, world: &mut World, table: &SceneRoute) -> Result<Placement, Diagnostic> {
        let fault = |key, cause: String| table.place.diagnostic(Severity::Error, key, cause);
        if !self.loader().is_route(&table.path) {
            return Err(fault("path", "this is not a CSV or RW route".into()));
        }
        let loaded = self.route(&table.path, table.seed.map_or(Chance::First, Chance::Seed))?;
        world.set_route(Some(&loaded));
        world.time = table.time.unwrap_or(world.time);
        let at = table.at.unwrap_or(loaded.route.track.start());
        let upright = site(world, Some(at), &table.place)?;
        let placed = world.set_track_position(world.main_view(), at);
        placed.map_err(|cause| fault("at", cause.to_string()))?;
        Ok(Placement { rotation: loaded.route.track.point(at).level(), ..upright })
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

/// What a table's position and direction are measured from: the track at its `at`, or the origin.
fn site(world: &World, at: Option<f64>, place: &Place) -> Result<Placement, Diagnostic> {
    let Some((route, at)) = world.route().zip(at) else { return Ok(Placement::default()) };
    let fault = |cause| place.diagnostic(Severity::Error, "at", format!("{cause}"));
    Ok(route.beside(route.on_the_line(at).map_err(fault)?))
}

/// A scene's points may be too far out for an `f32`.
fn within(site: &Placement, point: DVec3) -> DVec3 {
    site.origin + site.rotation.as_dquat() * point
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
    if let Some(at) = train.at {
        world
            .put_on_line(id, LinePlace { at, offset: train.offset, is_backward: train.backward })?;
    }
    world.set_state(id, train.state.clone())?;
    train.occupied.map_or(Ok(()), |car| world.occupy(Some((id, car))))
}
