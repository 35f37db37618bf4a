//! `railod check`.

mod advice;
mod bands;
#[cfg(feature = "view")]
mod digest;
mod findings;
#[cfg(feature = "bake")]
mod measure;
mod repeats;
#[cfg(feature = "bake")]
mod report;
mod route;
mod slow;
mod text;
mod weight;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use railod_models::{Diagnostic, Disk};

#[cfg(feature = "view")]
pub(crate) use self::digest::{Digest, Fix, Place};
pub(crate) use self::findings::Findings;
#[cfg(feature = "view")]
pub(crate) use self::findings::reason;
use self::repeats::repeats;
#[cfg(feature = "view")]
pub(crate) use self::route::object_name;
use self::slow::slow_text;
use self::text::{cars_text, closing};
pub(crate) use self::text::{level_name, text};
#[cfg(feature = "view")]
pub(crate) use self::weight::texture_bytes;
use crate::args::{ChanceArgs, TrainArgs};
use crate::console::Console;
use crate::load::Holding;
use crate::unused::unused;

#[derive(Args)]
#[command(mut_arg("set", |set| set.hide(true)))]
pub(crate) struct Check {
    /// A train folder, a model or a route
    target: PathBuf,
    /// List every part with its class and the reason for it, or every object of a route, and every fix
    #[arg(long)]
    parts: bool,
    /// Print every message in full, and do not group those that repeat
    #[arg(long)]
    all_messages: bool,
    #[cfg(feature = "bake")]
    #[command(flatten)]
    measure: measure::MeasureArgs,
    #[command(flatten)]
    chance: ChanceArgs,
    #[command(flatten)]
    load: TrainArgs,
}

impl Check {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        self.load.refuse_set("`check` uses the default state; `render` and `view` take another")?;
        let is_route = self.load.read.loader(Disk).0.is_route(&self.target);
        if is_route { self.route(console) } else { self.train(console) }
    }

    fn tell(&self, diagnostics: &[Diagnostic], console: &Console) -> Result<()> {
        let messages = match self.all_messages {
            true => console.rendered(diagnostics),
            false => repeats(diagnostics).iter().map(|group| group.text(console)).collect(),
        };
        if console.json {
            console.tell(messages);
            return Ok(());
        }
        console.print(messages)
    }

    fn train(&self, console: &Console) -> Result<()> {
        ensure!(self.chance.seed.is_none(), unused("--seed", "it is for a route"));
        let holding = Holding::Reduced;
        #[cfg(feature = "bake")]
        let holding = if self.measure.is_asked_for() { Holding::Whole } else { holding };
        let (depot, stock) = self.load.train(&self.target, holding, console)?;
        let diagnostics = depot.loader().take_diagnostics();
        self.tell(&diagnostics, console)?;
        let findings = Findings::new(&stock, &depot, &diagnostics);
        #[cfg(feature = "bake")]
        let findings = self.measure.run(
            findings,
            &diagnostics,
            &stock,
            &self.target,
            depot.loader(),
            console,
        )?;
        console.result(&findings, || {
            cars_text(&findings, self.parts)
                + &slow_text(&findings.openbve, self.parts)
                + &closing(&findings, self.parts)
        })
    }
}
