//! Trains: cars, bogies and couplers.

#[cfg(feature = "train")]
mod folder;
mod lod_cfg;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

#[cfg(feature = "train")]
pub(crate) use self::folder::Plan;
use crate::Model;

/// The gap between cars where no file gives one, in metres.
const DEFAULT_GAP: f32 = 0.3;

/// The exterior of a train.
#[derive(Clone, Debug)]
pub struct Train {
    /// Where its `lod.cfg` and `lights.toml` would be.
    pub folder: PathBuf,
    /// From the front. Cars of one kind share their models.
    pub cars: Vec<Car>,
    /// Whether it is [one model](Self::of_model), and no train folder describes it.
    pub lone: bool,
}

/// A car. Its origin is at mid-length, on the track's centre line, at rail height.
#[derive(Clone, Debug)]
pub struct Car {
    /// Its model, or two grey boxes if it has none.
    pub exterior: Arc<Model>,
    /// Declared length in metres. The model is not scaled to it.
    pub length: f32,
    /// Declared width in metres.
    pub width: f32,
    /// Declared height in metres.
    pub height: f32,
    /// z of the front and rear axles as declared, before reversing.
    pub axles: [f32; 2],
    /// Whether the exterior is turned by half a turn about Y.
    pub reversed: bool,
    /// Front and rear, each drawn at its axle.
    pub bogies: [Option<Bogie>; 2],
    /// The coupler behind this car.
    pub coupler: Coupler,
}

/// A bogie's own object.
#[derive(Clone, Debug)]
pub struct Bogie {
    /// Its model.
    pub model: Arc<Model>,
    /// Whether it is turned by half a turn. It does not follow the car's flag.
    pub reversed: bool,
}

/// What joins a car to the next.
#[derive(Clone, Debug)]
pub struct Coupler {
    /// Metres between the two cars' ends.
    pub gap: f32,
    /// Drawn halfway between the two axles that it spans.
    pub model: Option<Arc<Model>>,
}

impl Train {
    /// A train of one car, sized by the model's box.
    pub fn of_model(model: Arc<Model>) -> Self {
        let railod_mesh::Bounds { min, max } = model.bounds().unwrap_or_default();
        let size = (max - min).with_y(max.y - min.y.min(0.0)).max(Vec3::splat(0.01));
        let folder = model.path.parent().map(Path::to_owned).unwrap_or_default();
        let car = Car {
            exterior: model,
            length: size.z,
            width: size.x,
            height: size.y,
            axles: default_axles(size.z),
            reversed: false,
            bogies: [None, None],
            coupler: Coupler { gap: DEFAULT_GAP, model: None },
        };
        Self { folder, cars: vec![car], lone: true }
    }
}

fn default_axles(length: f32) -> [f32; 2] {
    [0.4 * length, -0.4 * length]
}
