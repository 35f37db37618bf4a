//! Baking a whole train.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use railod_models::{Format, Part};
use railod_world::{CarKind, CarLevel, Layer, LoadedTrain, Mount};
use rayon::prelude::*;

use crate::export::{CarLevels, LevelModel, ObndExport, OpenBveExport};
use crate::levels::{BakedLevel, choose};
use crate::sources::{Sources, absolute};
use crate::{
    BakeOptions, Baked, BakedKind, Error, Gauge, LeftAlone, Row, Simulator, b3d, interior,
};

/// A step that is starting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// How many started before it.
    pub done: usize,
    /// How many there are.
    pub total: usize,
    /// Such as "baking car 2".
    pub doing: String,
}

/// What was decided for a set of identical cars.
struct Plan<'a> {
    kind: &'a CarKind,
    cars: Vec<usize>,
    levels: Result<Vec<BakedLevel>, LeftAlone>,
    before: Vec<Row>,
    /// The parts that measuring showed to be interior.
    missed: Vec<usize>,
}

/// Bakes levels for a train that was loaded from disk with any preset but `Off`, and writes them.
///
/// `progress` is called from any thread, one call at a time. On an error, no old file has changed.
pub fn bake(
    stock: &LoadedTrain,
    options: &BakeOptions,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Baked, Error> {
    if !(options.max_error > 0.0 && options.max_error <= 1.0) {
        return Err(Error::MaxError(options.max_error));
    }
    // Refusals that can be foreseen come before the slow part.
    let mut sources = Sources::read(stock, options)?;
    match options.simulator {
        Simulator::Obnd => {
            let export = ObndExport::new(stock, sources.loader(), options)?;
            drop(sources);
            let job =
                Job { stock, shown: stock, obnd: Some(&export), max_error: options.max_error };
            let plans = job.plan(progress)?;
            let missed = plans.iter().map(|plan| (plan.kind, &plan.missed[..]));
            let interior =
                export.new_patterns(interior::patterns(&stock.folder, missed, export.parts()));
            let written = export.write(&to_export(&plans)?, &interior)?;
            let interior = interior.iter().map(|pattern| pattern.text().to_owned()).collect();
            Ok(Baked {
                kinds: summary(plans),
                interior,
                files: written.files,
                backups: written.backups,
                ..Baked::default()
            })
        }
        Simulator::OpenBve => {
            let redrawn = sources.redrawn(stock)?;
            let export = OpenBveExport::new(sources.loader(), &absolute(&stock.folder)?, options)?;
            let shown = redrawn.as_deref().unwrap_or(stock);
            let plans =
                Job { stock, shown, obnd: None, max_error: options.max_error }.plan(progress)?;
            let written = export.write(&to_export(&plans)?)?;
            Ok(Baked { kinds: summary(plans), ..written })
        }
    }
}

struct Job<'a> {
    stock: &'a LoadedTrain,
    /// The train as its simulator draws it.
    shown: &'a LoadedTrain,
    /// `None` for OpenBVE.
    obnd: Option<&'a ObndExport>,
    max_error: f32,
}

impl<'a> Job<'a> {
    /// Measures and bakes each set of identical cars. Its last step announces the writing.
    fn plan(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Vec<Plan<'a>>, Error> {
        let keeps_bogies = |car| self.obnd.is_none_or(|obnd| obnd.keeps_bogies(car));
        let sets = identical_cars(self.shown, keeps_bogies);
        let (total, started) = (2 * sets.len() + 1, Mutex::new(0));
        let start = |doing: String| {
            let mut done = started.lock().unwrap_or_else(PoisonError::into_inner);
            progress(Progress { done: *done, total, doing });
            *done += 1;
        };
        let plan = |&(kind, ref cars): &(&'a CarKind, Vec<usize>)| {
            let gauge = Gauge::new(kind).keeping_bogies(keeps_bogies(cars[0]));
            start(format!("measuring car {}", cars[0]));
            let loaded = &*self.stock.cars[cars[0]].kind;
            let before =
                if std::ptr::eq(loaded, kind) { rows(&gauge) } else { rows(&Gauge::new(loaded)) };
            let missed = self.obnd.map_or(Vec::new(), |_| interior::missed(kind));
            start(format!("baking car {}", cars[0]));
            let shares_file = |(other, _): &&(&CarKind, _)| {
                Arc::ptr_eq(&other.exterior().shape.model, &kind.exterior().shape.model)
            };
            let levels = match (&kind.sorting, self.obnd) {
                (None, _) if kind.exterior().shape.model.format == Format::Shape => {
                    Err(LeftAlone::Shape)
                }
                (None, _) => return Err(Error::Unsorted),
                (_, None) if sets.iter().filter(shares_file).count() > 1 => {
                    Err(LeftAlone::SharedFile)
                }
                (_, None) => choose(&gauge, &OpenBveExport::stem(cars[0]), self.max_error),
                (_, Some(obnd)) => choose(&gauge, &obnd.stem(cars[0]), self.max_error)
                    .and_then(|levels| nearer_than(obnd.models_end(cars), levels)),
            };
            Ok(Plan { kind, cars: cars.clone(), levels, before, missed })
        };
        let plans = sets.par_iter().map(plan).collect::<Result<_, _>>()?;
        start("writing".into());
        Ok(plans)
    }
}

/// The levels that start before the author's own last word.
fn nearer_than(end: f32, mut levels: Vec<BakedLevel>) -> Result<Vec<BakedLevel>, LeftAlone> {
    levels.retain(|level| level.row.from < end);
    if levels.is_empty() { Err(LeftAlone::EndsSooner(end)) } else { Ok(levels) }
}

fn to_export(plans: &[Plan]) -> Result<Vec<CarLevels>, Error> {
    let model = |level: &BakedLevel| LevelModel {
        from: level.row.from,
        name: format!("{}.b3d", level.stem),
        files: b3d::files(&level.model, &level.stem),
        note: format!("{} triangles, error {:.3}", level.model.triangles.len(), level.row.error),
    };
    let baked = plans.iter().filter_map(|plan| Some((plan, plan.levels.as_ref().ok()?)));
    let export = |(plan, levels): (&Plan, &Vec<BakedLevel>)| {
        Ok(CarLevels {
            cars: plan.cars.clone(),
            exterior: absolute(&plan.kind.exterior().shape.model.path)?,
            always_shown: lamp_files(plan.kind)?,
            levels: levels.iter().map(model).collect(),
        })
    };
    baked.map(export).collect()
}

/// The mesh files that only lamps use.
fn lamp_files(kind: &CarKind) -> Result<HashSet<PathBuf>, Error> {
    let files = |lamps: bool| -> HashSet<&PathBuf> {
        let sorted = kind.sorting.iter().flat_map(|sorting| &sorting.parts);
        let parts = kind.exterior().shape.model.parts.iter().zip(sorted);
        let parts = parts.filter(|(_, sorted)| sorted.hidden_from().is_none() == lamps);
        parts.flat_map(|(part, _)| part.states.iter().flatten()).map(|state| &state.path).collect()
    };
    files(true).difference(&files(false)).map(|path| absolute(path)).collect()
}

fn summary(plans: Vec<Plan>) -> Vec<BakedKind> {
    let kind = |Plan { cars, before, levels, .. }| BakedKind {
        cars,
        before,
        after: levels.map(|levels| levels.into_iter().map(|level| level.row).collect()),
    };
    plans.into_iter().map(kind).collect()
}

/// The sets of cars that one model suits. The levels that they have now make no difference.
fn identical_cars(
    stock: &LoadedTrain,
    keeps_bogies: impl Fn(usize) -> bool,
) -> Vec<(&CarKind, Vec<usize>)> {
    let mut sets: Vec<(&CarKind, Vec<usize>)> = Vec::new();
    let mut places = HashMap::new();
    for car in &stock.cars {
        let bogies = car
            .kind
            .models
            .iter()
            .filter(|model| matches!(model.mount, Mount::FrontBogie | Mount::RearBogie));
        let bogies = bogies.filter(|_| !keeps_bogies(car.index)).map(|bogie| {
            (
                Arc::as_ptr(&bogie.shape),
                bogie.rest.to_cols_array().map(|value| (value * 100.0).round() as i32),
            )
        });
        let mut bogies: Vec<_> = bogies.collect();
        bogies.sort_unstable();
        let model = Arc::as_ptr(&car.kind.exterior().shape.model);
        let place = *places.entry((model, large_states(&car.kind), bogies)).or_insert_with(|| {
            sets.push((&car.kind, Vec::new()));
            sets.len() - 1
        });
        sets[place].1.push(car.index);
    }
    sets
}

/// The states of the parts that a baked model would show plainly. One file may pick each car's body by its number.
fn large_states(kind: &CarKind) -> Vec<Option<usize>> {
    const NOTICEABLE_AREA: f64 = 10.0;
    let exterior = kind.exterior();
    let parts = exterior.shape.model.parts.iter().zip(&exterior.shape.layers).zip(&*exterior.poses);
    let is_large = |part: &Part| {
        part.states.iter().flatten().any(|state| state.mesh.area() >= NOTICEABLE_AREA)
    };
    parts
        .map(|((part, layer), pose)| pose.state.filter(|_| *layer != Layer::Lamp && is_large(part)))
        .collect()
}

fn rows(gauge: &Gauge) -> Vec<Row> {
    gauge.kind.levels.iter().map(|level| row(gauge, level)).collect()
}

fn row(gauge: &Gauge, level: &CarLevel) -> Row {
    Row {
        kind: level.rung.kind,
        model: level
            .model
            .as_ref()
            .and_then(|model| model.path.file_name())
            .map(|name| name.to_string_lossy().into()),
        from: level.rung.start,
        triangles: gauge.kind.cost(level, None).triangles,
        error: gauge.error(level),
    }
}
