//! Scene files and `lights.toml`, as plain data.
//!
//! Fields carry the files' names and units: metres, and angles in degrees. Every number is finite.

mod light;
mod place;
mod read;

use std::path::PathBuf;

use glam::DVec3;

pub use self::light::LightTable;
pub use self::place::Place;
use crate::TrainState;

/// Trains, objects and lights before a camera. Paths are resolved and exist, but are not loaded.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The file.
    pub path: PathBuf,
    /// `route`.
    pub route: Option<SceneRoute>,
    /// Metres, above 0. If not given, 2000, or OpenBVE's viewing distance on a route.
    pub draw_distance: f32,
    /// Whether the sun is down.
    pub night: bool,
    /// Whether a ground plane is drawn. If not given, it is unless there is a route.
    pub ground: bool,
    /// `fog`.
    pub fog: Option<FogRange>,
    /// `camera`.
    pub camera: SceneCamera,
    /// Each `[[train]]`.
    pub trains: Vec<SceneTrain>,
    /// Each `[[object]]`.
    pub objects: Vec<SceneObject>,
    /// Each `[[light]]`.
    pub lights: Vec<LightTable>,
}

/// The route that a scene stands on.
#[derive(Clone, Debug)]
pub struct SceneRoute {
    /// Its file.
    pub path: PathBuf,
    /// The track position from which the camera is measured. The route's start if not given.
    pub at: Option<f64>,
    /// For its random choices.
    pub seed: Option<u64>,
    /// Seconds from midnight, in place of the route's own starting time.
    pub time: Option<f64>,
    /// Where the table is.
    pub place: Place,
}

/// Linear fog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogRange {
    /// Metres, 0 or more.
    pub start: f32,
    /// Metres, beyond `start`.
    pub end: f32,
}

/// Where a scene is seen from. On a route its points are on the track's axes, at [`SceneRoute::at`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneCamera {
    /// The eye. On a route, a driver's if not given.
    pub position: DVec3,
    /// Another point. 100 m along +Z if not given.
    pub look_at: DVec3,
    /// Vertical, in degrees, between 0 and 180. 45 if not given.
    pub fov: f32,
}

/// A `[[train]]`.
#[derive(Clone, Debug)]
pub struct SceneTrain {
    /// Its cars.
    pub consist: Consist,
    /// The nose. The cars trail behind it.
    pub position: DVec3,
    /// Degrees. 0 heads toward +Z.
    pub yaw: f32,
    /// The track position of its nose, in place of `position` and `yaw`.
    pub at: Option<f64>,
    /// With `at`, metres to the right of rail 0.
    pub offset: f32,
    /// With `at`, whether it heads toward the start of the route.
    pub backward: bool,
    /// Metres a second.
    pub speed: f32,
    /// The default state, then `speed`, then `state`.
    pub state: TrainState,
    /// The car that the camera is in. Not checked against the number of cars.
    pub occupied: Option<usize>,
    /// Where the table is.
    pub place: Place,
}

/// The cars of a [`SceneTrain`].
#[derive(Clone, Debug)]
pub enum Consist {
    /// `path`: a train folder, or a model.
    Whole(PathBuf),
    /// `cars`: at least one.
    Mixed(Vec<SceneCar>),
}

/// One car of a mixed consist.
#[derive(Clone, Debug)]
pub struct SceneCar {
    /// Its train folder, or a model.
    pub path: PathBuf,
    /// Its index there. 0 if not given; not checked against the number of cars.
    pub car: usize,
    /// Whether it is turned from the way it stands in its own train.
    pub reversed: bool,
    /// Where the table is.
    pub place: Place,
}

/// An `[[object]]`.
#[derive(Clone, Debug)]
pub struct SceneObject {
    /// Its model.
    pub path: PathBuf,
    /// The track position from which `position` and `yaw` are measured.
    pub at: Option<f64>,
    /// Its origin.
    pub position: DVec3,
    /// Degrees.
    pub yaw: f32,
    /// Whether it is a signal, which is never hidden.
    pub signal: bool,
    /// Metres, above 0, at which a two-level MDL model turns coarse.
    pub switch: Option<f32>,
    /// The MDL level to draw: 0 or 1. Never given together with `switch`.
    pub level: Option<usize>,
    /// Where the table is.
    pub place: Place,
}
