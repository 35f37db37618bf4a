//! `railod trace`.

mod path;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use railod_tiers::{CarLod, View, Zoom};
use serde::Serialize;

use crate::args::TrainArgs;
use crate::check::level_name;
use crate::console::Console;
use crate::load::{Holding, car};

/// In bytes. A write for each row would take longer than all the rest.
const PRINTED_AT_ONCE: usize = 1 << 16;

#[derive(Args)]
#[command(mut_arg("set", |set| set.hide(true)))]
pub(crate) struct Trace {
    /// A train folder, or a model
    train: PathBuf,
    /// A header of time,distance and optionally fov and occupied, then a row for each frame
    #[arg(long, value_name = "FILE.csv")]
    path: PathBuf,
    /// Which car, counting from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    car: usize,
    #[command(flatten)]
    load: TrainArgs,
}

#[derive(Serialize)]
struct Step {
    time: f64,
    level: usize,
    kind: &'static str,
    fading_from: Option<usize>,
    fade: f32,
    animated: bool,
}

impl Trace {
    pub(crate) fn run(mut self, console: &Console) -> Result<()> {
        self.load.refuse_set("levels follow the camera, and no variable")?;
        self.load.later_input = Some(self.path.clone());
        let (depot, stock) = self.load.train(&self.train, Holding::Reduced, console)?;
        let ladder = &car(&stock, self.car)?.kind.ladder;
        let samples = path::read(depot.loader(), &self.path, self.load.read.encoding());
        console.report(&depot.loader().take_diagnostics());
        let samples = samples?;

        if !console.json {
            console.print("     time   distance  level           animated\n")?;
        }
        let mut running: Option<(CarLod, f64)> = None;
        let mut lines = String::new();
        for sample in samples {
            let view = View::at(sample.distance)
                .zoomed(Zoom::from_fov(sample.fov.to_radians()))
                .occupied(sample.occupied);
            let (lod, then) =
                running.get_or_insert_with(|| (CarLod::new(ladder, view), sample.time));
            let frame = lod.update(
                ladder,
                view,
                (sample.time - std::mem::replace(then, sample.time)) as f32,
            );
            let kind = ladder.rungs()[frame.level].kind;
            let (level, fading_from, fade, animated) =
                (frame.level, frame.fading_from, frame.fade, frame.animate);
            lines += &console.result_text(
                &Step { time: sample.time, level, kind: kind.name(), fading_from, fade, animated },
                || {
                    let fading = fading_from
                        .map(|from| format!("{:.0}% faded in from level {from}", fade * 100.0));
                    let (name, animated, fading) = (
                        level_name(kind),
                        if animated { "yes" } else { "" },
                        fading.unwrap_or_default(),
                    );
                    let line = format!(
                        "{:9.3} {:8.1} m  {level:2} {name:12} {animated:9} {fading}",
                        sample.time, sample.distance
                    );
                    line.trim_end().to_owned() + "\n"
                },
            )?;
            if lines.len() >= PRINTED_AT_ONCE {
                console.print(std::mem::take(&mut lines))?;
            }
        }
        console.print(lines)
    }
}
