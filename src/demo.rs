//! `railod demo`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use glam::{UVec2, uvec2};
use railod_models::output::{Content, Output};
use railod_models::{Diagnostic, Disk};
use railod_render::{Gpu, Options, Picture, Renderer};
use railod_tiers::{LevelKind, Preset};
use serde::Serialize;

use crate::args::TrainArgs;
use crate::backups::Backups;
use crate::check::{Findings, text};
use crate::console::{Console, shown};
use crate::load::Holding;
use crate::render::png;
use crate::samples;
use crate::shell::path_argument;
use crate::stage::{Stage, StageArgs};

const WIDE: UVec2 = uvec2(1280, 720);

#[derive(Args)]
pub(crate) struct Demo {
    /// Where to put the sample and its pictures. Sample files already there are kept
    #[arg(long, value_name = "DIR", default_value = "railod-demo")]
    out: PathBuf,
}

#[derive(Serialize)]
struct Written {
    train: PathBuf,
    route: PathBuf,
    pictures: Vec<PathBuf>,
    backups: Backups,
}

struct Studio<'a> {
    console: &'a Console,
    gpu: Gpu,
    renderer: Renderer,
    options: Options,
    /// The files that its pictures were made from.
    inputs: Vec<PathBuf>,
    /// The train is in every picture, and its faults are told once.
    reported: Vec<Diagnostic>,
}

impl Demo {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let gpu = Gpu::headless()?;
        samples::unpack(&self.out)?;
        let train = samples::train_in(&self.out);
        let args = TrainArgs { preset: Some(Preset::Balanced), ..TrainArgs::default() };
        let (depot, stock) = args.train(&train, Holding::Reduced, console)?;
        let diagnostics = depot.loader().take_diagnostics();
        console.report(&diagnostics);

        let mut studio = Studio {
            renderer: Renderer::headless(&gpu),
            gpu,
            options: depot.options().clone(),
            inputs: Vec::new(),
            reported: diagnostics.clone(),
            console,
        };
        let whole = StageArgs {
            azimuth: Some(28.0),
            elevation: Some(5.0),
            fov: Some(25.0),
            ..StageArgs::plain(WIDE)
        };
        let levels = stock.cars[0]
            .kind
            .levels
            .iter()
            .filter(|level| level.rung.kind != LevelKind::None)
            .count();
        let pictures = [
            ("train.png", "the whole train", studio.shoot(&train, &whole)?),
            ("levels.png", "its first car at each level", studio.levels(&train, levels)?),
            ("day.png", "trains, track and scenery", studio.scene(&self.out.join("day.toml"))?),
            (
                "night.png",
                "a station lit by every shape of light",
                studio.scene(&self.out.join("night.toml"))?,
            ),
            (
                "route-day.png",
                "a route, with the train on its curve",
                studio.scene(&self.out.join("route-day.toml"))?,
            ),
            (
                "route-night.png",
                "its station, lit by lamps and by the train",
                studio.scene(&self.out.join("route-night.toml"))?,
            ),
        ];
        let files = pictures
            .iter()
            .map(|(name, _, picture)| Ok((name.into(), Content::Bytes(png(picture)?))));
        let saved =
            Output::new(studio.inputs).write_set(&self.out, &files.collect::<Result<Vec<_>>>()?)?;

        let route = samples::route_in(&self.out);
        let written = Written {
            train,
            route,
            pictures: saved.files,
            backups: Backups::from_iter(saved.backups),
        };
        console.result(&written, || {
            let tables = text(&Findings::new(&stock, &depot, &diagnostics));
            let list: String = pictures.iter().map(|(name, about, _)| format!("  {name:17}{about}\n")).collect();
            let (out, train, backups) = (shown(&self.out), path_argument(&written.train, "TRAIN"), &written.backups);
            let route = path_argument(&written.route, "ROUTE");
            format!("{tables}\nPictures, in {out}:\n{list}{backups}\nEdit the train's lod.cfg and models, and see the result with `railod view {train}`.\nDrive the route with `railod view {route} --train {train}`.\n")
        })
    }
}

impl Studio<'_> {
    fn shoot(&mut self, target: &Path, args: &StageArgs) -> Result<Picture> {
        let mut attempt = args.attempt(Disk, target, self.options.clone());
        attempt.report_new(&mut self.reported, self.console);
        self.inputs.extend(attempt.depot.loader().files_read());
        let Stage { mut world, camera, .. } = attempt.stage?;
        world.budget = self.gpu.budget();
        Ok(self.renderer.picture(world.frame(&camera, 0.0))?)
    }

    fn scene(&mut self, path: &Path) -> Result<Picture> {
        self.shoot(path, &StageArgs::plain(WIDE))
    }

    /// The first car at each level, one above the other.
    fn levels(&mut self, train: &Path, levels: usize) -> Result<Picture> {
        let strip = uvec2(WIDE.x, 260);
        let args = StageArgs {
            car: Some(0),
            azimuth: Some(68.0),
            elevation: Some(6.0),
            fov: Some(8.0),
            ..StageArgs::plain(strip)
        };
        let mut pixels = Vec::new();
        for level in 0..levels {
            pixels.extend(
                self.shoot(train, &StageArgs { level: Some(level), ..args.clone() })?.pixels,
            );
        }
        Ok(Picture { size: strip * uvec2(1, levels as u32), pixels })
    }
}
