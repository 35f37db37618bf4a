//! Baking a whole train.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use railod_models::Format;
use railod_standin::BOX_TRIANGLES;
use railod_tiers::LevelKind;
use railod_world::{CarKind, CarLevel, LoadedTrain, part_path};
use rayon::prelude::*;

use crate::candidate::{DISTANCES, Subject, candidates};
use crate::export::{
    CarLevels, GltfExport, GltfLevels, LevelFiles, LevelModel, ObndExport, OpenBveExport,
};
use crate::figure::Figure;
use crate::gauge::Staying;
use crate::ladder::{BakedLevel, Limits, choose};
use crate::sets::identical_cars;
use crate::shrink::Shrinking;
use crate::sources::{Sources, absolute};
use crate::{
    BakeOptions, Baked, BakedKind, Error, Gauge, LastLevel, LeftAlone, Row, Simulator, interior,
};

/// The nearest that every preset lets a level start, once it has scaled it.
const NEAREST_IN_OBND: f32 = 85.0;
/// A camera this far beyond a car's end still gets the author's own parts.
const BESIDE_THE_CAR: f32 = 5.0;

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
    /// Starts its files' names.
    stem: String,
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
    let mut distances = options.nearest.into_iter().chain(options.last.map(LastLevel::from));
    if let Some(distance) = distances.find(|metres| !(metres.is_finite() && *metres > 0.0)) {
        return Err(Error::Distance(distance));
    } else if let (Simulator::OpenBve | Simulator::Gltf, Some(LastLevel::StandIn(_))) =
        (options.simulator, options.last)
    {
        return Err(Error::NoStandIn);
    } else if options.texture_budget.is_some() && options.simulator != Simulator::OpenBve {
        return Err(Error::BudgetNeedsCopy);
    }
    // Refusals that can be foreseen come before the slow part.
    let mut sources = Sources::read(stock, options)?;
    match options.simulator {
        Simulator::Obnd => {
            let export = ObndExport::new(stock, sources.loader(), options)?;
            drop(sources);
            let job = Job { stock, shown: stock, obnd: Some(&export), options };
            let plans = job.plan(progress)?;
            let missed = plans.iter().map(|plan| (plan.kind, &plan.missed[..]));
            let interior =
                export.new_patterns(interior::patterns(&stock.folder, missed, export.parts()));
            let (levels, kinds) = job.finish(plans)?;
            options.cancel.check()?;
            let written = export.write(&levels, &interior)?;
            let interior = interior.iter().map(|pattern| pattern.text().to_owned()).collect();
            Ok(Baked {
                kinds,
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
            let job = Job { stock, shown, obnd: None, options };
            let plans = job.plan(progress)?;
            let baked = plans.iter().flat_map(|plan| plan.levels.iter().flatten());
            let baked = baked.map(|level| &level.candidate.model);
            let cars: Vec<_> = plans.iter().map(|plan| plan.kind).collect();
            let shrinking = Shrinking::for_copy(&sources, &cars, baked, options)?;
            let (levels, kinds) = job.finish(plans)?;
            options.cancel.check()?;
            Ok(Baked { kinds, ..export.write(&levels, shrinking)? })
        }
        Simulator::Gltf => {
            let export = GltfExport::new(stock, &sources.depot, options)?;
            let job = Job { stock, shown: &export.posed, obnd: None, options };
            let plans = job.plan(progress)?;
            let sets = plans.iter().map(|plan| {
                let levels = plan.levels.iter().flatten().map(|it| (it.from, &it.candidate.model));
                GltfLevels { car: plan.cars[0], kind: plan.kind, levels: levels.collect() }
            });
            options.cancel.check()?;
            let written = export.write(sets.collect())?;
            let kinds = plans
                .iter()
                .map(|plan| job.summary(plan, |at| export.file_name(plan.cars[0], at + 1)));
            Ok(Baked { kinds: kinds.collect::<Result<_, _>>()?, ..written })
        }
    }
}

struct Job<'a> {
    stock: &'a LoadedTrain,
    /// The train as its simulator draws it.
    shown: &'a LoadedTrain,
    /// `None` for any other simulator.
    obnd: Option<&'a ObndExport>,
    options: &'a BakeOptions,
}

impl<'a> Job<'a> {
    /// Measures and bakes each set of identical cars. Its last step announces the writing.
    fn plan(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Vec<Plan<'a>>, Error> {
        let keeps_bogies = |car| self.obnd.map_or(self.is_copy(), |obnd| obnd.keeps_bogies(car));
        let sets = identical_cars(self.shown, keeps_bogies);
        let cancel = &self.options.cancel;
        let (total, started) = (2 * sets.len() + 2, Mutex::new(0));
        let start = |doing: String| {
            let mut done = started.lock().unwrap_or_else(PoisonError::into_inner);
            progress(Progress { done: *done, total, doing });
            *done += 1;
        };
        let gauge = |&(kind, ref cars): &(&'a CarKind, Vec<usize>)| {
            let staying = Staying { bogies: keeps_bogies(cars[0]), by_file: self.is_copy() };
            Gauge::new(kind).leaving(staying).until(cancel)
        };
        let gauges: Vec<Gauge> = sets.par_iter().map(gauge).collect();
        let study = |(gauge, (_, cars)): (_, &(_, Vec<usize>))| {
            cancel.check()?;
            start(format!("studying car {}", cars[0]));
            let places: Vec<_> =
                cars.iter().map(|&car| (car, self.shown.cars[car].spec.reversed)).collect();
            Ok(self.hindrance(gauge, &sets)?.map_or_else(|| Ok(Subject::new(gauge, &places)), Err))
        };
        let subjects =
            gauges.par_iter().zip(&sets).map(study).collect::<Result<Vec<_>, Error>>()?;

        cancel.check()?;
        start("making models".into());
        let wanted: Vec<&Subject> = subjects.iter().flatten().collect();
        let mut made = candidates(&wanted, self.nearest(), self.options)?.into_iter();
        let mut own = |subject: &Result<_, _>| {
            subject.as_ref().map(|_| made.next().unwrap_or_default()).map_err(|why| *why)
        };
        let made: Vec<_> = subjects.iter().map(&mut own).collect();

        let plan = |((gauge, (kind, cars)), made): (
            (&Gauge, &(&'a CarKind, Vec<usize>)),
            Result<_, _>,
        )| {
            start(format!("measuring car {}", cars[0]));
            let loaded = &*self.stock.cars[cars[0]].kind;
            let before = if std::ptr::eq(loaded, *kind) {
                rows(gauge)
            } else {
                rows(&Gauge::new(loaded).until(cancel))
            };
            let stem = self.obnd.map_or(OpenBveExport::stem(cars[0]), |obnd| obnd.stem(cars[0]));
            let end = self.options.last.map_or(f32::INFINITY, LastLevel::from);
            let end = self.obnd.map_or(end, |obnd| obnd.models_end(cars));
            // OpenBVE draws none of them, and an earlier bake's are there to be replaced.
            let is_baked =
                |row: &Row| row.model.as_ref().is_some_and(|name| name.starts_with("baked_"));
            let has_rivals = self.obnd.is_some() && !before.iter().any(is_baked);
            let rivals = if has_rivals { &before[..] } else { &[] };
            let limits = Limits {
                simulator: self.options.simulator,
                error: self.options.max_error,
                end,
                rivals,
            };
            let levels = made.and_then(|made| choose(gauge, made, limits));
            let missed = self.obnd.map_or(Vec::new(), |_| interior::missed(kind));
            Plan { kind, cars: cars.clone(), stem, levels, before, missed }
        };
        let plans = gauges.par_iter().zip(&sets).zip(made).map(plan).collect();
        cancel.check()?;
        start("writing".into());
        Ok(plans)
    }

    /// Why a set of cars cannot be baked, or need not be.
    fn hindrance(
        &self,
        gauge: &Gauge,
        sets: &[(&CarKind, Vec<usize>)],
    ) -> Result<Option<LeftAlone>, Error> {
        let exterior = &gauge.kind.exterior().shape.model;
        let shares_file =
            |(other, _): &&(&CarKind, _)| Arc::ptr_eq(&other.exterior().shape.model, exterior);
        let full = gauge.cost(&gauge.full, self.nearest());
        Ok(match gauge.kind.sorting {
            None if exterior.format == Format::Shape => Some(LeftAlone::Shape),
            None => return Err(Error::Unsorted),
            _ if self.is_copy() && sets.iter().filter(shares_file).count() > 1 => {
                Some(LeftAlone::SharedFile)
            }
            // Whatever it might save, a car as simple as the box is not worth a texture.
            _ if full.triangles <= BOX_TRIANGLES as u64 => Some(LeftAlone::Cheap),
            _ if !gauge.is_in_sight() => Some(LeftAlone::Empty),
            _ => None,
        })
    }

    fn is_copy(&self) -> bool {
        self.options.simulator == Simulator::OpenBve
    }

    fn nearest(&self) -> f32 {
        let longest = self.shown.cars.iter().map(|car| car.spec.length).fold(0.0, f32::max);
        let outside = (longest / 2.0 + BESIDE_THE_CAR).ceil().max(DISTANCES[0]);
        self.options.nearest.unwrap_or(if self.obnd.is_some() { NEAREST_IN_OBND } else { outside })
    }

    /// What an exporter is to write, and the summary of it.
    fn finish(&self, plans: Vec<Plan>) -> Result<(Vec<CarLevels>, Vec<BakedKind>), Error> {
        let (mut files, mut all, mut kinds) = (LevelFiles::default(), Vec::new(), Vec::new());
        for plan in plans {
            let Plan { kind, cars, stem, levels, .. } = &plan;
            let model = |&BakedLevel { ref candidate, from, error, cost }| {
                let name = format!("{stem}_{}", candidate.label);
                let (parts, files) = files.add(&candidate.model, &name);
                let (triangles, draws) = (cost.triangles, cost.draws);
                let note = format!("{triangles} triangles, {draws} draws, error {error:.3}");
                LevelModel { from, name, parts, files, note }
            };
            let mut models: Vec<_> = levels.iter().flatten().map(model).collect();
            kinds.push(self.summary(&plan, |at| match self.obnd {
                Some(_) => models[at].file_name(),
                None => format!("{}.animated", models[at].name),
            })?);
            if !models.is_empty() {
                let nothing = self.options.last.filter(|_| self.obnd.is_none());
                models.extend(
                    nothing.map(|last| LevelModel { from: last.from(), ..LevelModel::default() }),
                );
                let always_shown =
                    crate::gauge::lamp_files(kind).into_iter().map(|file| absolute(file));
                all.push(CarLevels {
                    cars: cars.clone(),
                    exterior: absolute(&kind.exterior().shape.model.path)?,
                    always_shown: always_shown.collect::<Result<HashSet<PathBuf>, _>>()?,
                    levels: models,
                });
            }
        }
        Ok((all, kinds))
    }

    /// `file` names the file of the baked level at each place.
    fn summary(&self, plan: &Plan, file: impl Fn(usize) -> String) -> Result<BakedKind, Error> {
        let folder = absolute(&self.stock.folder)?;
        let row = |(at, &BakedLevel { ref candidate, from, error, cost }): (usize, &BakedLevel)| {
            let frozen = candidate.frozen.iter().map(|it| Ok(part_path(&folder, &absolute(it)?)));
            let frozen = frozen.collect::<Result<_, Error>>()?;
            let (triangles, draws, model) = (cost.triangles, cost.draws, Some(file(at)));
            Ok(Row { kind: LevelKind::Model, model, from, triangles, draws, error, frozen })
        };
        let rows =
            plan.levels.iter().flatten().enumerate().map(row).collect::<Result<_, Error>>()?;
        let after = plan.levels.as_ref().map(|_| rows).map_err(|why| *why);
        Ok(BakedKind { cars: plan.cars.clone(), before: plan.before.clone(), after })
    }
}

fn rows(gauge: &Gauge) -> Vec<Row> {
    let row = |level: &CarLevel| {
        let cost = gauge.cost(&Figure::of(gauge.kind, level), level.rung.start);
        let name = level.model.as_ref().and_then(|model| model.path.file_name());
        Row {
            kind: level.rung.kind,
            model: name.map(|name| name.to_string_lossy().into()),
            from: level.rung.start,
            triangles: cost.triangles,
            draws: cost.draws,
            error: gauge.error(level),
            frozen: Vec::new(),
        }
    };
    gauge.kind.levels.iter().map(row).collect()
}
