//! A `.glb` file for each kind of car: the full model, its baked levels, its clips and its lights.

mod car;
mod clips;
mod coplanar;
mod glb;
mod lights;
mod material;
mod mesh;
mod nodes;
mod posed;
mod textures;

use std::path::PathBuf;
use std::sync::Arc;

use railod_models::output::{Content, Output};
use railod_models::{Diagnostic, Format, Loader, Model, ModelLight};
use railod_world::{CarKind, Depot, LoadedTrain, TrainOptions};

use self::car::Car;
use self::posed::{lights_on, loses_something, posed};
use crate::sets::identical_cars;
use crate::{BakeOptions, Baked, Error, LastLevel};

pub(crate) struct GltfExport<'a> {
    stock: &'a LoadedTrain,
    /// The train as glTF can hold it, which is what to bake.
    pub(crate) posed: Arc<LoadedTrain>,
    loader: &'a Loader,
    options: &'a BakeOptions,
    output: Output,
    folder: PathBuf,
}

/// The levels of a set of identical cars.
pub(crate) struct GltfLevels<'a> {
    /// The first of them.
    pub(crate) car: usize,
    pub(crate) kind: &'a CarKind,
    /// Each baked model, after the distance at which it starts.
    pub(crate) levels: Vec<(f32, &'a Model)>,
}

impl<'a> GltfExport<'a> {
    /// `depot` has read the train's own files, and no others.
    pub(crate) fn new(
        stock: &'a LoadedTrain,
        depot: &'a Depot,
        options: &'a BakeOptions,
    ) -> Result<Self, Error> {
        let lod_cfg = TrainOptions { lod_cfg: stock.lod_cfg.clone(), ..TrainOptions::default() };
        let posed = depot.train_of(posed(stock, &options.gltf.state), &lod_cfg)?;
        let loader = depot.loader();
        let output = Output::new(loader.files_read()).with_existing(options.existing());
        let folder = options.out.clone().unwrap_or_else(|| stock.folder.clone());
        let export = Self { stock, posed, loader, options, output, folder };
        for (_, cars) in identical_cars(&export.posed, |_| false) {
            export.output.check(&export.folder, export.file_name(cars[0], 0).as_ref())?;
        }
        Ok(export)
    }

    fn name(&self, car: usize) -> String {
        let lone = self.stock.cars[car].spec.exterior.path.file_stem().filter(|_| self.stock.lone);
        lone.map_or(format!("car{car}"), |stem| stem.to_string_lossy().into())
    }

    /// The file that holds one of a car's levels, of which the full model is the first.
    pub(crate) fn file_name(&self, car: usize, level: usize) -> String {
        match self.options.gltf.level_files {
            true => format!("{}_LOD{level:02}.glb", self.name(car)),
            false => format!("{}.glb", self.name(car)),
        }
    }

    pub(crate) fn write(&self, sets: Vec<GltfLevels>) -> Result<Baked, Error> {
        let (mut files, mut warnings) = (Vec::new(), Vec::new());
        for GltfLevels { car: index, kind, levels } in sets {
            let car = Car {
                name: &self.name(index),
                kind,
                inputs: kind.inputs(&self.options.gltf.state, 0.0),
                levels,
                end: self.options.last.map(LastLevel::from),
                lights: self.lights(index, &mut warnings),
                own_lights: &self.stock.cars[index].spec.exterior.lights,
                loader: self.loader,
            };
            let own =
                if self.options.gltf.level_files { car.level_files()? } else { vec![car.file()?] };
            let named =
                |(level, bytes)| (self.file_name(index, level).into(), Content::Bytes(bytes));
            files.extend(own.into_iter().enumerate().map(named));
            warnings.extend(self.frozen_note(index));
        }
        let written = self.output.write_set(&self.folder, &files)?;
        Ok(Baked { files: written.files, backups: written.backups, warnings, ..Baked::default() })
    }

    /// Those that the train gives a car and are on, with a note on each that is changed or left out.
    fn lights(&self, index: usize, notes: &mut Vec<Diagnostic>) -> Vec<ModelLight> {
        let car = &self.posed.cars[index];
        let mut note =
            |message: String| notes.push(Diagnostic::note(self.shown_file(index), message));
        let on = lights_on(car, &car.kind.inputs(&self.options.gltf.state, 0.0));
        if on.len() < car.lights.len() {
            note(format!(
                "lights that are off in this state are left out: {}",
                car.lights.len() - on.len()
            ));
        }
        let convert = |(place, light): (usize, _)| {
            let (light, loss) = lights::punctual(&light, format!("light {}", place + 1));
            loss.into_iter().for_each(|loss| note(format!("{}: {loss}", light.name)));
            light
        };
        on.into_iter().map(convert).collect()
    }

    fn frozen_note(&self, index: usize) -> Option<Diagnostic> {
        let models = nodes::own_models(&self.stock.cars[index].kind).map(|own| &own.shape.model);
        let parts =
            models.filter(|model| model.format != Format::Gltf).flat_map(|model| &model.parts);
        let count = parts.filter(|part| loses_something(part)).count();
        let message = format!(
            "parts that switch, scroll or move in a way that glTF has no clip for stand as in this state: {count}"
        );
        (count > 0).then(|| Diagnostic::note(self.shown_file(index), message))
    }

    fn shown_file(&self, car: usize) -> PathBuf {
        self.folder.join(self.file_name(car, 0))
    }
}
