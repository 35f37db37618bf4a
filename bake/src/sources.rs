//! The files that a train is made of.
//!
//! A loaded train does not remember them, and its loader has read others too, such as the models of
//! an earlier bake. So it is read once more, alone, as its simulator reads it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use railod_models::{Disk, Loader, Model, Part, Train, normalize};
use railod_tiers::Preset;
use railod_world::{Depot, LoadedTrain, Options, TrainOptions};

use crate::{BakeOptions, Error, Simulator};

pub(crate) struct Sources {
    pub(crate) depot: Depot,
    /// The train folder, or the lone model.
    path: PathBuf,
    pub(crate) train: Train,
}

/// A path as the loader of [`Sources`] spells it.
pub(crate) fn absolute(path: &Path) -> Result<PathBuf, Error> {
    Ok(normalize(&std::path::absolute(Path::new(".").join(path)).map_err(Error::at(path))?))
}

impl Sources {
    /// Refuses a train that has lost something which the simulator would show.
    pub(crate) fn read(stock: &LoadedTrain, options: &BakeOptions) -> Result<Self, Error> {
        let path =
            absolute(if stock.lone { &stock.cars[0].spec.exterior.path } else { &stock.folder })?;
        let loader =
            Loader::new(Disk).with_encoding(options.encoding).with_gltf_fit(options.gltf_fit);
        let loader = match options.simulator {
            Simulator::Obnd | Simulator::Gltf => loader,
            Simulator::OpenBve => loader.recording().drawing_as_openbve(),
        };
        let train = loader.train(&path)?;
        if let Some(loss) = loader.losses().into_iter().next() {
            return Err(Error::Incomplete(loss));
        } else if stock.lone && options.simulator == Simulator::OpenBve {
            loader.train(&train.folder).map_err(|_| Error::NotNamed(path.clone()))?;
        }
        Ok(Self { depot: Depot::new(loader, Options::new(Preset::Balanced)), path, train })
    }

    pub(crate) fn loader(&self) -> &Loader {
        self.depot.loader()
    }

    /// The train as the simulator draws it, if that is not as it was loaded.
    pub(crate) fn redrawn(
        &mut self,
        stock: &LoadedTrain,
    ) -> Result<Option<Arc<LoadedTrain>>, Error> {
        if self.train.cars.len() != stock.cars.len() {
            let cause = std::io::Error::other("the train has changed since it was loaded");
            return Err(Error::at(&self.path)(cause));
        }
        let mut cars = self.train.cars.iter().zip(&stock.cars);
        if cars.all(|(drawn, loaded)| has_same_parts(&drawn.exterior, &loaded.spec.exterior)) {
            return Ok(None);
        }
        let options = TrainOptions { lod_cfg: stock.lod_cfg.clone(), ..TrainOptions::default() };
        Ok(Some(self.depot.train(&self.path, &options)?))
    }
}

fn has_same_parts(a: &Model, b: &Model) -> bool {
    let is_same = |(a, b): (&Part, &Part)| {
        a.animation == b.animation
            && a.states.iter().map(Option::is_some).eq(b.states.iter().map(Option::is_some))
    };
    a.format == b.format
        && a.parts.len() == b.parts.len()
        && a.parts.iter().zip(&b.parts).all(is_same)
}
