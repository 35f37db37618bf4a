//! From a train folder to its cars.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use railod_models::{Car, Diagnostic, Severity, Train};

use super::Depot;
use super::headcount::Headcount;
use super::kind::CarKind;
use super::model_light::light_of;
use super::source::{TrainOptions, TrainSource};
use crate::light_asset::LightAsset;
use crate::options::{Detail, Options};

/// The cars of one train folder, or a lone model as a train of one car.
#[derive(Debug)]
pub struct LoadedTrain {
    /// The train folder, or the one that holds the model.
    pub folder: PathBuf,
    /// Whether it is one model, and no train folder describes it.
    pub lone: bool,
    /// The `lod.cfg` that was read.
    pub lod_cfg: Option<PathBuf>,
    /// From the front.
    pub cars: Vec<Arc<LoadedCar>>,
}

/// One car of a train folder. It keeps its index and its levels in whatever train it runs.
#[derive(Debug)]
pub struct LoadedCar {
    /// Its place in its own train folder.
    pub index: usize,
    /// What the train's files say of it.
    pub spec: Car,
    /// Its models and levels, under the options of the depot that loaded it.
    pub kind: Arc<CarKind>,
    /// Its lights, in its own space.
    pub lights: Vec<Arc<LightAsset>>,
    detail: Detail,
    pub(super) source: Arc<TrainSource>,
}

impl LoadedCar {
    /// Its models and levels under other options.
    pub fn kind_for(&self, options: &Options) -> Arc<CarKind> {
        match options.detail() {
            detail if detail == self.detail => Arc::clone(&self.kind),
            detail => self.source.kind(self.index, detail),
        }
    }
}

impl Depot {
    /// Loads a train folder, or a model as a train of one car.
    pub fn train(
        &mut self,
        path: &Path,
        options: &TrainOptions,
    ) -> Result<Arc<LoadedTrain>, Diagnostic> {
        if let Some((.., train)) = self.trains.iter().find(|(p, o, _)| p == path && o == options) {
            return Ok(Arc::clone(train));
        }
        let train = self.train_of(self.loader.train(path)?, options)?;
        self.trains.push((path.to_owned(), options.clone(), Arc::clone(&train)));
        Ok(train)
    }

    /// The same for a train that is in memory, such as one of a host's own meshes.
    pub fn train_of(
        &self,
        train: Train,
        options: &TrainOptions,
    ) -> Result<Arc<LoadedTrain>, Diagnostic> {
        let source = Arc::new(TrainSource::new(self, train, options));
        let (train, detail) = (&source.train, self.options.detail());
        let lod_cfg =
            if detail.settings.is_some() { source.read_cfg()?.map(Path::to_owned) } else { None };
        let cars =
            train.cars.iter().zip(self.lights(train)).enumerate().map(|(index, (spec, lights))| {
                let (spec, kind) = (spec.clone(), source.kind(index, detail));
                Arc::new(LoadedCar {
                    index,
                    spec,
                    kind,
                    lights,
                    detail,
                    source: Arc::clone(&source),
                })
            });
        let cars: Vec<_> = cars.collect();
        Headcount::default()
            .add_cars(&cars)
            .map_err(|cause| Diagnostic::error(&train.folder, cause))?;
        Ok(Arc::new(LoadedTrain { folder: train.folder.clone(), lone: train.lone, lod_cfg, cars }))
    }

    /// Each car's lights. One that is wrong is left out with a warning.
    fn lights(&self, train: &Train) -> Vec<Vec<Arc<LightAsset>>> {
        let own = |car: &Car| {
            let lights = car.exterior.lights.iter().filter_map(light_of);
            lights.map(|light| Arc::new(light.into())).collect()
        };
        let mut cars: Vec<Vec<_>> = train.cars.iter().map(own).collect();
        // The files beside a model that lies in a train folder describe that train, not the model.
        if train.lone && self.loader.resolve(&train.folder, "train.dat").is_some() {
            return cars;
        }
        for table in self.loader.train_lights(&train.folder) {
            let last = cars.len().saturating_sub(1);
            let past_the_end = || {
                table.diagnostic(Severity::Warning, "car", format!("the last car is car {last}"))
            };
            let added = LightAsset::load(&table, &self.loader).and_then(|mut asset| {
                asset.light.position = table.position.as_vec3();
                table
                    .car
                    .and_then(|car| cars.get_mut(car))
                    .ok_or_else(past_the_end)?
                    .push(Arc::new(asset));
                Ok(())
            });
            added
                .unwrap_or_else(|cause| self.loader.report(cause.with_severity(Severity::Warning)));
        }
        cars
    }
}
