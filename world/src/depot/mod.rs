//! Turns files into what a world draws, once each.

mod cfg;
mod dump;
mod headcount;
mod kind;
mod model_light;
mod openbve;
mod paths;
mod placed;
mod plain;
mod prop;
mod sorted;
mod source;
mod study;
mod train;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use railod_models::Loader;

pub use self::cfg::{cfg_diagnostic, part_override};
pub(crate) use self::headcount::Headcount;
pub use self::kind::{CarKind, CarLevel, CarModel, Cost, Mount};
pub use self::paths::part_path;
pub use self::placed::{Placed, settled_poses};
use self::plain::PlainShapes;
pub use self::prop::Prop;
pub use self::source::TrainOptions;
use self::study::Study;
pub use self::train::{LoadedCar, LoadedTrain};
use crate::options::Options;

/// Loads trains, scenery and scenes, and makes them ready for one set of [`Options`]. A world with
/// other options can draw them too.
///
/// What can be worked round is reported to the [loader](Self::loader), and does not fail a load.
pub struct Depot {
    loader: Arc<Loader>,
    options: Options,
    /// In the order of loading.
    trains: Vec<(PathBuf, TrainOptions, Arc<LoadedTrain>)>,
    props: HashMap<PathBuf, Arc<Prop>>,
    shapes: Arc<PlainShapes>,
    /// An earlier depot's, for as long as its trains are held.
    studies: Arc<[Weak<Study>]>,
}

impl Depot {
    /// A depot that reads files through `loader`.
    pub fn new(loader: Loader, options: Options) -> Self {
        let (trains, props) = (Vec::new(), HashMap::new());
        let (shapes, studies) = Default::default();
        Self { loader: Arc::new(loader), options, trains, props, shapes, studies }
    }

    /// The same, to load again what `earlier` did, after some files have changed. It gives the same
    /// results, but decodes only the images that differ and surveys only the cars that do.
    pub fn reusing(earlier: &Self, loader: Loader, options: Options) -> Self {
        let cars = earlier.trains().filter_map(|train| train.cars.first());
        let studies = cars.flat_map(|car| car.source.studies()).map(Arc::downgrade).collect();
        Self { studies, ..Self::new(loader.reusing(&earlier.loader), options) }
    }

    /// Has the diagnostics, and knows which files were read.
    pub fn loader(&self) -> &Loader {
        &self.loader
    }

    /// The options that everything is loaded for.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Every train that it has loaded from files, and still holds.
    pub fn trains(&self) -> impl Iterator<Item = &Arc<LoadedTrain>> {
        self.trains.iter().map(|(.., train)| train)
    }

    /// Frees every train, model and texture that neither a world nor the caller still holds. Asking
    /// for one again reads its files again.
    pub fn release_unused(&mut self) {
        let is_held = |train: &Arc<LoadedTrain>| {
            Arc::strong_count(train) > 1 || train.cars.iter().any(|car| Arc::strong_count(car) > 1)
        };
        self.trains.retain(|(.., train)| is_held(train));
        self.props
            .retain(|_, prop| Arc::strong_count(prop) > 1 || Arc::strong_count(&prop.shape) > 1);
        self.shapes.forget_dropped();
        self.loader.release_unused();
    }
}
