//! Refuses a flag that would have no effect on what was loaded.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use railod_render::LoadedCar;

use crate::args::{ReadArgs, TrainArgs};
use crate::console::BadUsage;

pub(crate) const GLTF: [&str; 2] = ["gltf", "glb"];

impl ReadArgs {
    /// Refuses the flags that size and turn glTF models, unless a file has one of some extensions.
    pub(crate) fn refuse_fit(&self, files: &[PathBuf], extensions: &[&str]) -> Result<()> {
        let mut found = files.iter().filter_map(|file| file.extension());
        let is_used = found.any(|it| extensions.iter().any(|known| it.eq_ignore_ascii_case(known)));
        let flags = [("--scale", self.scale), ("--tilt", self.tilt), ("--turn", self.turn)];
        for (flag, value) in flags {
            ensure!(is_used || value.is_none(), unused(flag, "no model is a glTF file"));
        }
        Ok(())
    }
}

impl TrainArgs {
    /// For commands that never run a train's formulas in any state but the default.
    pub(crate) fn refuse_set(&self, why: &str) -> Result<()> {
        ensure!(self.set.is_empty(), unused("--set", why));
        Ok(())
    }

    /// `cars` are all that the command will use, from a train or from a scene.
    pub(crate) fn refuse_unused(&self, cars: &[&LoadedCar]) -> Result<()> {
        if cars.is_empty() {
            ensure!(self.set.is_empty(), unused("--set", NO_TRAIN));
            ensure!(self.lod_cfg.is_none(), unused("--lod-cfg", NO_TRAIN));
        }
        if self.switch.is_some() {
            let switching = cars.iter().filter(|car| switches(car)).count();
            let why = "it is for a model with levels of its own, given as the train";
            ensure!(switching > 0, unused("--switch", why));
            let why = "--switch sets the levels in its place";
            ensure!(self.lod_cfg.is_none() || switching < cars.len(), unused("--lod-cfg", why));
        }
        Ok(())
    }
}

pub(crate) const NO_TRAIN: &str = "there is no train";

pub(crate) fn unused(flag: &str, why: &str) -> BadUsage {
    BadUsage(format!("{flag} would have no effect: {why}"))
}

/// Whether one of its levels is its exterior's own coarse model.
fn switches(car: &LoadedCar) -> bool {
    let mut models = car.kind.levels.iter().filter_map(|level| level.model.as_ref());
    car.spec.exterior.coarse.as_ref().is_some_and(|own| models.any(|model| Arc::ptr_eq(model, own)))
}

/// Refuses the first of some flags that is given.
pub(crate) fn refuse_given(flags: &[(&str, bool)], why: &str) -> Result<()> {
    let given = flags.iter().find(|(_, is_given)| *is_given);
    given.map_or(Ok(()), |(flag, _)| Err(unused(flag, why).into()))
}
