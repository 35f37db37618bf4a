//! `railod bake`.

use std::collections::HashSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::{Args, ValueEnum};
use railod_bake::{
    BakeOptions, Baked, BakedKind, BakedRoutes, Cancel, Error, GltfOptions, LastLevel,
    RouteOptions, Row, Simulator,
};
use railod_models::{Disk, TrainState};
use railod_tiers::Preset;
use serde::Serialize;

use crate::args::{ChanceArgs, ReadArgs, TrainArgs, assignment, number, preset};
use crate::backups::Backups;
use crate::check::level_name;
use crate::console::{BadUsage, Console, plain, shown};
use crate::load::Holding;
use crate::progress::Progress;
use crate::shrunk::Textures;
use crate::table::{Table, counted, grouped};
use crate::unused::refuse_given;

pub(crate) const ERRORS: RangeInclusive<f32> = 0.001..=1.0;
pub(crate) const TEXTURE_BUDGETS: RangeInclusive<f32> = 0.0..=1e6;
pub(crate) const GROWTHS: RangeInclusive<f32> = 1.0..=100.0;

#[derive(Args, Default)]
pub(crate) struct Bake {
    /// A train folder, a model, or a route
    #[arg(value_name = "TRAIN|ROUTE")]
    train: PathBuf,
    /// More routes for the same copy, which then share its textures
    #[arg(value_name = "ROUTE")]
    routes: Vec<PathBuf>,
    /// Write here, and not into the train folder. A route needs it
    #[arg(long, value_name = "DIR", required_if_eq_any([("simulator", "openbve"), ("simulator", "gltf")]))]
    pub(crate) out: Option<PathBuf>,
    /// Replace lod.cfg and earlier baked files. Anything that you wrote is backed up first
    #[arg(long)]
    force: bool,
    /// Start each level where its error falls under this [default: 0.1]
    #[arg(long, value_name = "E", value_parser = number(ERRORS))]
    pub(crate) max_error: Option<f32>,
    /// Start no level nearer than this [default: 85 for obnd, and otherwise just outside the car]
    #[arg(long, value_name = "M", value_parser = number(1.0..=10_000.0))]
    nearest: Option<f32>,
    /// The most triangles in a car's farthest models, its lamps included [default: 600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(100..=100_000))]
    triangles: Option<u32>,
    /// End each baked car's levels with the box, or with nothing
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    last: Option<Last>,
    /// Where that last level starts [default: where the stand-in does]
    #[arg(long, value_name = "M", requires = "last", value_parser = number(1.0..=100_000.0))]
    last_from: Option<f32>,
    /// With --for openbve, halve the densest textures until the copy's take no more memory than this
    #[arg(long, value_name = "MB", value_parser = number(TEXTURE_BUDGETS))]
    pub(crate) texture_budget: Option<f32>,
    /// With --for gltf, write a file for each level in place of one with MSFT_lod
    #[arg(long)]
    level_files: bool,
    /// With --for gltf, the state in which parts switch and lights shine, such as headlights=1
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, f64)>,
    /// Who will read the result [default: obnd, and openbve for a route]
    #[arg(long = "for", value_name = "SIMULATOR", ignore_case = true)]
    pub(crate) simulator: Option<Reader>,
    /// For a train, the preset that the baked levels are compared with [default: balanced]. For a route, the one whose scenery rules apply [default: off]
    #[arg(long, ignore_case = true, value_parser = preset())]
    preset: Option<Preset>,
    /// How many times the original's memory and loading time a route's copy may take [default: 1.5]
    #[arg(long, value_name = "N", value_parser = number(GROWTHS))]
    pub(crate) growth: Option<f32>,
    /// Start from another lod.cfg, whose models lie beside it
    #[arg(long, value_name = "FILE")]
    lod_cfg: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) read: ReadArgs,
    #[command(flatten)]
    pub(crate) chance: ChanceArgs,
    #[arg(skip)]
    pub(crate) cancel: Cancel,
}

/// What a bake wrote.
pub(crate) enum Outcome {
    /// With the folder that it was written in.
    Train(Baked, PathBuf),
    Routes(BakedRoutes, PathBuf),
}

type Steps<'a> = &'a (dyn Fn(railod_bake::Progress) + Sync);

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Reader {
    /// Models and a lod.cfg
    Obnd,
    /// A copy of the train that switches on cameraDistance
    Openbve,
    /// A .glb file for each kind of car, with its levels inside
    Gltf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Last {
    /// OBND's box stand-in
    #[value(alias = "@standin")]
    Standin,
    /// Nothing
    #[value(alias = "@none")]
    None,
}

#[derive(Serialize)]
struct Summary {
    kinds: Vec<Kind>,
    interior: Vec<String>,
    files: Vec<String>,
    backups: Backups,
    outside: Vec<String>,
    textures: Option<Textures>,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Serialize)]
struct Kind {
    cars: Vec<usize>,
    before: Vec<Level>,
    after: Vec<Level>,
    left_alone: Option<String>,
}

#[derive(Serialize)]
struct Level {
    from: f32,
    kind: &'static str,
    model: Option<String>,
    triangles: u64,
    openbve_draws: usize,
    error: f32,
    frozen: Vec<String>,
    #[serde(skip)]
    name: &'static str,
}

impl Bake {
    /// With no flag given.
    #[cfg(feature = "view")]
    pub(crate) fn of(train: PathBuf) -> Self {
        Self { train, ..Self::default() }
    }

    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let progress = Progress::of_steps();
        let outcome =
            self.write(console, &|step| progress.step(step.done, step.total, &step.doing));
        drop(progress);
        match outcome.map_err(with_flags)? {
            Outcome::Routes(baked, folder) => crate::bake_route::tell(baked, folder, console),
            Outcome::Train(baked, folder) => {
                console.report(&baked.warnings);
                let summary = Summary::new(baked, folder);
                console.result(&summary, || &summary)
            }
        }
    }

    /// All but the telling, so that the window can bake too.
    pub(crate) fn write(self, console: &Console, steps: Steps) -> Result<Outcome> {
        let is_route = self.read.loader(Disk).0.is_route(&self.train);
        let for_routes = [
            ("a second file", !self.routes.is_empty()),
            ("--growth", self.growth.is_some()),
            ("--seed", self.chance.seed.is_some()),
        ];
        let for_trains = [
            ("--max-error", self.max_error.is_some()),
            ("--nearest", self.nearest.is_some()),
            ("--triangles", self.triangles.is_some()),
            ("--last", self.last.is_some()),
            ("--texture-budget", self.texture_budget.is_some()),
            ("--lod-cfg", self.lod_cfg.is_some()),
            ("--level-files", self.level_files),
            ("--set", !self.set.is_empty()),
        ];
        if is_route {
            refuse_given(&for_trains, "it is for a train")?;
            self.routes(steps)
        } else {
            refuse_given(&for_routes, "it is for a route")?;
            self.train(console, steps)
        }
    }

    fn routes(self, steps: Steps) -> Result<Outcome> {
        self.read.refuse_fit(&[], &[])?;
        let Some(out) = self.out else {
            bail!(BadUsage("a route is baked into a copy: say where with --out".into()));
        };
        if !matches!(self.simulator, None | Some(Reader::Openbve)) {
            bail!(BadUsage("a route is baked only for openbve".into()));
        }
        let options = RouteOptions {
            force: self.force,
            preset: self.preset,
            growth: self.growth.unwrap_or(RouteOptions::GROWTH),
            chance: self.chance.chance(),
            encoding: self.read.encoding(),
            cancel: self.cancel,
            ..RouteOptions::new(out)
        };
        let files = [vec![self.train], self.routes].concat();
        Ok(Outcome::Routes(railod_bake::bake_routes(&files, &options, steps)?, options.out))
    }

    fn train(self, console: &Console, steps: Steps) -> Result<Outcome> {
        let (simulator, defaults) =
            (self.simulator.unwrap_or(Reader::Obnd), BakeOptions::default());
        if self.preset == Some(Preset::Off) {
            bail!(BadUsage("baking needs level of detail: use any preset but off".into()));
        } else if self.texture_budget.is_some() && !matches!(simulator, Reader::Openbve) {
            bail!(BadUsage("--texture-budget shrinks a copy, so it needs --for openbve".into()));
        } else if !matches!(simulator, Reader::Gltf) {
            refuse_given(&[("--level-files", self.level_files)], "it is for --for gltf")?;
            refuse_given(&[("--set", !self.set.is_empty())], "only glTF is baked in one state")?;
        }
        let mut state = TrainState::default();
        self.set.iter().try_for_each(|(name, value)| state.set(name, *value))?;
        // What a player has chosen for playing should not change what an author bakes.
        let (preset, lod_cfg, read) =
            (self.preset.or(Some(Preset::Balanced)), self.lod_cfg, self.read.clone());
        let load = TrainArgs { preset, lod_cfg, read, ..TrainArgs::default() };
        let (depot, stock) = load.train(&self.train, Holding::Whole, console)?;
        console.report(&depot.loader().take_diagnostics());

        let last_from = self.last_from.or(Preset::Balanced.settings().map(|it| it.stand_in));
        let options = BakeOptions {
            out: self.out.clone(),
            force: self.force,
            max_error: self.max_error.unwrap_or(defaults.max_error),
            nearest: self.nearest,
            far_triangles: self.triangles.map_or(defaults.far_triangles, |it| it as usize),
            last: self.last.zip(last_from).map(|(last, from)| match last {
                Last::Standin => LastLevel::StandIn(from),
                Last::None => LastLevel::Nothing(from),
            }),
            texture_budget: self.texture_budget.map(|size| (f64::from(size) * 1e6).round() as u64),
            simulator: match simulator {
                Reader::Obnd => Simulator::Obnd,
                Reader::Openbve => Simulator::OpenBve,
                Reader::Gltf => Simulator::Gltf,
            },
            encoding: self.read.encoding(),
            gltf_fit: depot.loader().gltf_fit(),
            gltf: GltfOptions { state, level_files: self.level_files },
            cancel: self.cancel,
        };
        let baked = railod_bake::bake(&stock, &options, steps)?;
        Ok(Outcome::Train(baked, self.out.unwrap_or_else(|| stock.folder.clone())))
    }
}

/// Adds the flag that gets round an error.
fn with_flags(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(Error::Exists(_)) => {
            anyhow!("{error}; use --force to replace it, or --out to write elsewhere")
        }
        Some(Error::IncompleteRoute(_)) => {
            anyhow!("{error}; if it is in another encoding, name that with --encoding")
        }
        Some(Error::Protected(_) | Error::NeedsOut) => {
            anyhow!("{error}; use --out to write elsewhere")
        }
        _ => error,
    }
}

impl Summary {
    fn new(
        Baked { kinds, interior, files, backups, outside, textures, .. }: Baked,
        folder: PathBuf,
    ) -> Self {
        let levels = |rows: Vec<Row>| {
            let level = |Row { kind, model, from, triangles, draws, error, frozen }| Level {
                from,
                kind: kind.name(),
                model,
                triangles,
                openbve_draws: draws,
                error,
                frozen,
                name: level_name(kind),
            };
            rows.into_iter().map(level).collect()
        };
        let kinds = kinds.into_iter().map(|BakedKind { cars, before, after }| Kind {
            cars,
            before: levels(before),
            left_alone: after.as_ref().err().map(ToString::to_string),
            after: levels(after.unwrap_or_default()),
        });
        let [files, outside] = [files, outside]
            .map(|paths| paths.iter().map(|path| path.to_string_lossy().into_owned()).collect());
        Self {
            kinds: kinds.collect(),
            interior,
            files,
            backups: Backups::from_iter(backups),
            outside,
            textures: textures.map(Textures::from),
            folder,
        }
    }
}

/// Such as `Cars 0, 3`.
pub(crate) fn cars_heading(cars: &[usize]) -> String {
    let numbers: Vec<_> = cars.iter().map(ToString::to_string).collect();
    format!("Car{} {}", if cars.len() > 1 { "s" } else { "" }, numbers.join(", "))
}

pub(crate) fn error_figure(error: f32) -> String {
    if error.is_nan() { "?".into() } else { format!("{error:.3}") }
}

/// Names the first few of the parts that each level is the first to freeze.
fn write_frozen(f: &mut fmt::Formatter, levels: &[Level]) -> fmt::Result {
    const MOST_NAMED: usize = 4;
    let mut known = HashSet::new();
    for Level { from, frozen, .. } in levels {
        let new: Vec<&String> = frozen.iter().filter(|file| known.insert(*file)).collect();
        let names =
            new.iter().take(MOST_NAMED).map(|file| plain(file.rsplit('/').next().unwrap_or(file)));
        let names = names.collect::<Vec<_>>().join(", ");
        match new.len().saturating_sub(MOST_NAMED) {
            _ if new.is_empty() => {}
            0 => writeln!(f, "  Frozen from {from:.0} m: {names}.")?,
            more => writeln!(
                f,
                "  Frozen from {from:.0} m: {names} and {more} more, which --json lists."
            )?,
        }
    }
    Ok(())
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Kind { cars, before, after, left_alone } in &self.kinds {
            let mut table = Table::new(["", ">from", "shows", ">triangles", ">draws", ">error"]);
            for (when, levels) in [("before", before), ("baked", after)] {
                for (row, level) in levels.iter().enumerate() {
                    let name = level.model.as_ref().map_or(level.name.into(), plain);
                    let (from, error) = (format!("{:.0} m", level.from), error_figure(level.error));
                    table.row([
                        &if row == 0 { when } else { "" },
                        &from,
                        &name,
                        &grouped(level.triangles),
                        &level.openbve_draws,
                        &error,
                    ]);
                }
            }
            write!(f, "{}\n{table}", cars_heading(cars))?;
            write_frozen(f, after)?;
            left_alone.iter().try_for_each(|why| writeln!(f, "  Left alone: {why}."))?;
            writeln!(f)?;
        }
        if !self.interior.is_empty() {
            writeln!(f, "Added {} to [Parts] as interior.", counted(self.interior.len(), "file"))?;
        }
        if !self.outside.is_empty() {
            writeln!(
                f,
                "Took {} from outside the train folder:",
                counted(self.outside.len(), "file")
            )?;
            self.outside.iter().try_for_each(|file| writeln!(f, "  {}", plain(file)))?;
        }
        self.textures.iter().try_for_each(|textures| writeln!(f, "{textures}"))?;
        write!(f, "{}", self.backups)?;
        let folder = if self.folder.as_os_str().is_empty() {
            "this folder".into()
        } else {
            shown(&self.folder)
        };
        writeln!(f, "Wrote {} in {folder}.", counted(self.files.len(), "file"))
    }
}
