//! Reads scene files and `lights.toml`.

mod flares;
mod lights;
mod route;
mod table;

use std::path::Path;

use glam::DVec3;

use self::lights::Space;
use self::route::track_position;
use self::table::{Read, Table, number, with_file};
use crate::diagnostic::over_limit;
use crate::files::normalize;
use crate::openbve::{EYE_HEIGHT, VIEWING_DISTANCE};
use crate::{
    Consist, Diagnostic, FogRange, LightTable, Loader, Scene, SceneCamera, SceneCar, SceneObject,
    SceneTrain, Severity, TrainState, limits,
};

/// In metres, with no route.
const DRAW_DISTANCE: f32 = 2000.0;
/// In degrees.
const FOV: f32 = 45.0;
/// A camera with nothing to look at looks this way.
const AHEAD: DVec3 = DVec3::new(0.0, 0.0, 100.0);
const DRIVER: DVec3 = DVec3::new(0.0, EYE_HEIGHT as f64, 0.0);

impl Loader {
    /// Reads a scene file, and loads nothing that it names. Its first fault is the error.
    pub fn scene(&self, path: &Path) -> Result<Scene, Diagnostic> {
        let path = normalize(path);
        with_file(self, &path, |top| {
            let place = top.allow(&[
                "route",
                "draw_distance",
                "night",
                "ground",
                "fog",
                "camera",
                "train",
                "object",
                "light",
                "flare",
            ])?;
            let route = route::read(&top, &place)?;
            let has_route = route.is_some();
            let camera = match top.value("camera") {
                None if has_route => {
                    SceneCamera { position: DRIVER, look_at: DRIVER + AHEAD, fov: FOV }
                }
                _ => camera(&top.required("camera", Table::table)?, has_route)?,
            };
            let trains = top
                .tables("train", "train")?
                .map(|table| train(&table?, has_route))
                .collect::<Read<_>>()?;
            let objects = top
                .tables("object", "object")?
                .map(|table| object(&table?, has_route))
                .collect::<Read<_>>()?;
            let (space, draw_distance) = match has_route {
                true => (Space::Route, VIEWING_DISTANCE),
                false => (Space::Scene, DRAW_DISTANCE),
            };
            let lights = lights::read(self, &top, space, Err)?;
            Ok(Scene {
                path: path.clone(),
                route,
                draw_distance: top.positive("draw_distance")?.unwrap_or(draw_distance),
                night: top.boolean("night")?.unwrap_or(false),
                ground: top.boolean("ground")?.unwrap_or(!has_route),
                fog: top.table("fog")?.map(|table| fog(&table)).transpose()?,
                camera,
                trains,
                objects,
                lights,
            })
        })
    }

    /// Reads a train folder's `lights.toml`, if it has one.
    ///
    /// A faulty light is left out, and a faulty file gives no lights; both are reported as warnings.
    pub fn train_lights(&self, folder: &Path) -> Vec<LightTable> {
        let Some(path) = self.resolve(folder, "lights.toml") else { return Vec::new() };
        let report = |error: Diagnostic| self.report(error.with_severity(Severity::Error));
        let file = with_file(self, &path, |top| {
            top.allow(&["light", "flare"])?;
            lights::read(self, &top, Space::Car, |error| {
                report(error);
                Ok(())
            })
        });
        file.map_err(report).unwrap_or_default()
    }
}

fn camera(table: &Table, has_route: bool) -> Read<SceneCamera> {
    table.allow(&["position", "look_at", "fov"])?;
    let position = match table.value("position") {
        None if has_route => DRIVER,
        _ => DVec3::from(table.required("position", Table::metres)?),
    };
    let look_at = table.metres("look_at")?.map_or(position + AHEAD, DVec3::from);
    if look_at.distance(position) < 1e-6 {
        return Err(table.error("look_at", "`look_at` must differ from `position`"));
    }
    let fov =
        table.number_where("fov", "between 0 and 180 degrees", |fov| fov > 0.0 && fov < 180.0)?;
    Ok(SceneCamera { position, look_at, fov: fov.unwrap_or(FOV) })
}

fn fog(table: &Table) -> Read<FogRange> {
    table.allow(&["start", "end"])?;
    let start = table.number_where("start", "0 or more", |start| start >= 0.0)?.unwrap_or(0.0);
    let end = table.required("end", |table, key| {
        table.number_where(key, "beyond `start`", |end| end > start)
    })?;
    Ok(FogRange { start, end })
}

fn train(table: &Table, has_route: bool) -> Read<SceneTrain> {
    let place = table.allow(&[
        "path", "cars", "position", "yaw", "at", "offset", "backward", "speed", "state", "occupied",
    ])?;
    table.either("path", "cars")?;
    table.either("at", "position")?;
    table.either("at", "yaw")?;
    let at = track_position(table, has_route)?;
    let on_the_line = ["offset", "backward"].into_iter().find(|key| table.value(key).is_some());
    if let Some(key) = on_the_line.filter(|_| at.is_none()) {
        return Err(table.error(key, format!("`{key}` is for a train on a route, with an `at`")));
    }
    let within = format!("a number within {} m", limits::COORDINATE);
    let offset = table.number_where("offset", &within, |it| it.abs() <= limits::COORDINATE)?;
    let cars = table.tables("cars", "entry")?;
    let consist = match cars.len() {
        0 => Consist::Whole(table.required("path", Table::path)?),
        1..=limits::CARS => Consist::Mixed(cars.map(|table| car(&table?)).collect::<Read<_>>()?),
        _ => return Err(table.error("cars", over_limit(limits::CARS, "cars"))),
    };
    let mut state = TrainState::default();
    let speed = table.number("speed")?;
    if let Some(speed) = speed {
        set(table, &mut state, "speed", speed.into())?;
    }
    if let Some(variables) = table.table("state")? {
        for name in variables.keys() {
            let value = variables.typed(name, "a finite number", |value| {
                value.as_bool().map(f64::from).or(number(value))
            })?;
            set(&variables, &mut state, name, value.unwrap_or(0.0))?;
        }
    }
    Ok(SceneTrain {
        consist,
        position: table.metres("position")?.unwrap_or_default().into(),
        yaw: table.number("yaw")?.unwrap_or(0.0),
        at,
        offset: offset.unwrap_or(0.0),
        backward: table.boolean("backward")?.unwrap_or(false),
        speed: speed.unwrap_or(0.0),
        state,
        occupied: table.index("occupied")?,
        place,
    })
}

fn set(table: &Table, state: &mut TrainState, name: &str, value: f64) -> Read<()> {
    let unknown = |help| {
        table.error(name, format!("`{name}` is not a variable that can be set")).with_help(help)
    };
    state.set(name, value).map_err(|error| unknown(error.help))
}

fn car(table: &Table) -> Read<SceneCar> {
    Ok(SceneCar {
        place: table.allow(&["path", "car", "reversed"])?,
        path: table.required("path", Table::path)?,
        car: table.index("car")?.unwrap_or(0),
        reversed: table.boolean("reversed")?.unwrap_or(false),
    })
}

fn object(table: &Table, has_route: bool) -> Read<SceneObject> {
    let place = table.allow(&["path", "at", "position", "yaw", "signal", "switch", "level"])?;
    table.either("switch", "level")?;
    let level = table.index("level")?;
    if level > Some(1) {
        return Err(table.error("level", "`level` must be 0 or 1"));
    }
    Ok(SceneObject {
        at: track_position(table, has_route)?,
        path: table.required("path", Table::path)?,
        position: table.metres("position")?.unwrap_or_default().into(),
        yaw: table.number("yaw")?.unwrap_or(0.0),
        signal: table.boolean("signal")?.unwrap_or(false),
        switch: table.positive("switch")?,
        level,
        place,
    })
}
