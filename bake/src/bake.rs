//! Baking a whole train.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use encoding_rs::Encoding;
use railod_models::{Disk, Format, Loader, Part};
use railod_render::{CarKind, Layer, Level, Mount, Stock};
use rayon::prelude::*;

use crate::gauge::Filtered;
use crate::levels::{BakedLevel, choose};
use crate::output::Output;
use crate::{Baked, BakedKind, Error, Gauge, LeftAlone, Row, interior, obnd, openbve};

/// Who will read the baked files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Simulator {
    /// Reads `lod.cfg`.
    #[default]
    Obnd,
    /// Does not, so it gets a copy of the train that switches on `cameraDistance`.
    OpenBve,
}

/// How to bake.
#[derive(Clone, Debug, PartialEq)]
pub struct BakeOptions {
    /// Where to write, in place of the train folder. OpenBVE's copy needs one.
    pub out: Option<PathBuf>,
    /// Whether files may be replaced. The train's own models never are.
    pub force: bool,
    /// Each level starts at the nearest distance where its error is under this.
    pub max_error: f32,
    /// Who will read the files.
    pub simulator: Simulator,
    /// Of the file names in the train's text files, where those have no byte-order mark.
    pub encoding: &'static Encoding,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            out: None,
            force: false,
            max_error: 0.25,
            simulator: Simulator::Obnd,
            encoding: encoding_rs::UTF_8,
        }
    }
}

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
pub(crate) struct Plan<'a> {
    pub(crate) kind: &'a CarKind,
    pub(crate) cars: Vec<usize>,
    pub(crate) levels: Result<Vec<BakedLevel>, LeftAlone>,
    before: Vec<Row>,
    /// The parts that measuring showed to be interior.
    missed: Vec<usize>,
}

/// Bakes levels for a train that was loaded from disk with any preset but `Off`, and writes them.
///
/// `progress` is called from any thread, one call at a time. On an error, no old file has changed.
pub fn bake(
    stock: &Stock,
    options: &BakeOptions,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Baked, Error> {
    if !(options.max_error > 0.0 && options.max_error <= 1.0) {
        return Err(Error::MaxError(options.max_error));
    }
    let for_openbve = options.simulator == Simulator::OpenBve;
    let output = Output {
        folder: options.out.clone().unwrap_or_else(|| stock.folder.clone()),
        force: options.force,
        protected: own_models(stock).filter_map(|path| path.canonicalize().ok()).collect(),
    };
    // Refusals that can be foreseen come before the slow part.
    let cfg = output.place(&Loader::new(Disk), obnd::CFG.as_ref());
    if for_openbve { openbve::check(&stock.folder, &output) } else { output.check(&cfg) }?;
    let own = obnd::read(Loader::new(Disk).resolve(&stock.folder, obnd::CFG).as_deref())?;
    let (loaded, old) = (obnd::read(stock.lod_cfg.as_deref())?, obnd::read(Some(&cfg))?);
    let mut parts = obnd::listed_parts(&[&own, &loaded, &old]);

    let sets = identical_cars(stock, for_openbve);
    let (total, started) = (2 * sets.len() + 1, Mutex::new(0));
    let start = |doing: String| {
        let mut done = started.lock().unwrap_or_else(PoisonError::into_inner);
        progress(Progress { done: *done, total, doing });
        *done += 1;
    };
    let filtered = Filtered::of(sets.iter().map(|(kind, _)| *kind));
    let plan = |&(kind, ref cars): &(_, Vec<usize>)| {
        let gauge = Gauge::sharing(kind, Arc::clone(&filtered), for_openbve);
        start(format!("measuring car {}", cars[0]));
        let before = kind.levels.iter().map(|level| row(&gauge, level)).collect();
        let missed = if for_openbve { Vec::new() } else { interior::missed(kind) };
        start(format!("baking car {}", cars[0]));
        let shares_file = |(other, _): &&(&CarKind, _)| {
            Arc::ptr_eq(&other.exterior().shape.model, &kind.exterior().shape.model)
        };
        let levels = match kind.sorting {
            None if kind.exterior().shape.model.format == Format::Shape => Err(LeftAlone::Shape),
            None => return Err(Error::Unsorted),
            Some(_) if for_openbve && sets.iter().filter(shares_file).count() > 1 => {
                Err(LeftAlone::SharedFile)
            }
            Some(_) => choose(&gauge, cars[0], options.max_error),
        };
        Ok(Plan { kind, cars: cars.clone(), levels, before, missed })
    };
    let plans: Vec<Plan> = sets.par_iter().map(plan).collect::<Result<_, _>>()?;

    start("writing".into());
    let found = interior::patterns(
        &stock.folder,
        plans.iter().map(|plan| (plan.kind, &plan.missed[..])),
        &parts,
    );
    let interior = found.iter().map(|pattern| pattern.text().to_owned()).collect();
    parts.interior.extend(found);
    let files = output.write(match options.simulator {
        Simulator::Obnd => obnd::files(&plans, &old, &parts, options.max_error)?,
        Simulator::OpenBve => openbve::files(&stock.folder, &plans, options.encoding)?,
    })?;
    let summary = |Plan { cars, before, levels, .. }| BakedKind {
        cars,
        before,
        after: levels.map(|levels| levels.into_iter().map(|level| level.row).collect()),
    };
    Ok(Baked { kinds: plans.into_iter().map(summary).collect(), interior, files })
}

/// The model files of every exterior, bogie and coupler.
fn own_models(stock: &Stock) -> impl Iterator<Item = &Path> {
    let models = stock.cars.iter().flat_map(|car| {
        let bogies = car.spec.bogies.iter().flatten().map(|bogie| &bogie.model);
        [&car.spec.exterior].into_iter().chain(bogies).chain(&car.spec.coupler.model)
    });
    models
        .flat_map(|model| &model.parts)
        .flat_map(|part| part.states.iter().flatten())
        .map(|state| &*state.path)
}

/// The sets of cars that one model suits. The levels that they have now make no difference.
fn identical_cars(stock: &Stock, keeps_bogies: bool) -> Vec<(&CarKind, Vec<usize>)> {
    let mut sets: Vec<(&CarKind, Vec<usize>)> = Vec::new();
    let mut places = HashMap::new();
    for car in &stock.cars {
        let bogies = car
            .kind
            .members
            .iter()
            .filter(|member| matches!(member.mount, Mount::FrontBogie | Mount::RearBogie));
        let bogies = bogies.filter(|_| !keeps_bogies).map(|bogie| {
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

fn row<'a>(gauge: &Gauge<'a>, level: &'a Level) -> Row {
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
