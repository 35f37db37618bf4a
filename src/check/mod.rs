//! `railod check`.

mod advice;
mod bands;
mod findings;
#[cfg(feature = "bake")]
mod measure;
mod repeats;
#[cfg(feature = "bake")]
mod report;
mod slow;
mod text;
mod weight;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

pub(crate) use self::findings::Findings;
#[cfg(feature = "view")]
pub(crate) use self::findings::reason;
use self::repeats::repeats;
use self::slow::slow_text;
use self::text::{cars_text, closing};
pub(crate) use self::text::{level_name, text};
use crate::args::TrainArgs;
use crate::console::Console;

#[derive(Args)]
#[command(mut_arg("set", |set| set.hide(true)))]
pub(crate) struct Check {
    /// A train folder, or a model
    train: PathBuf,
    /// List every part with its class and the reason for it, and every fix
    #[arg(long)]
    parts: bool,
    /// Print every message in full, and do not group those that repeat
    #[arg(long)]
    all_messages: bool,
    #[cfg(feature = "bake")]
    #[command(flatten)]
    measure: measure::MeasureArgs,
    #[command(flatten)]
    load: TrainArgs,
}

impl Check {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        self.load.refuse_set("`check` uses the default state; `render` and `view` take another")?;
        let (depot, stock) = self.load.train(&self.train, console)?;
        let diagnostics = depot.loader().take_diagnostics();
        let messages = match self.all_messages {
            true => console.rendered(&diagnostics),
            false => repeats(&diagnostics).iter().map(|group| group.text(console)).collect(),
        };
        if console.json {
            console.tell(messages)
        } else {
            console.print(messages)?
        }
        let findings = Findings::new(&stock, &depot, &diagnostics);
        #[cfg(feature = "bake")]
        let findings = self.measure.run(
            findings,
            &diagnostics,
            &stock,
            &self.train,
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
