//! `railod check`.

mod findings;
#[cfg(feature = "bake")]
mod measure;
#[cfg(feature = "bake")]
mod report;
mod text;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

pub(crate) use self::findings::Findings;
#[cfg(feature = "view")]
pub(crate) use self::findings::reason;
pub(crate) use self::text::{level_name, text};
use crate::args::TrainArgs;
use crate::console::Console;

#[derive(Args)]
pub(crate) struct Check {
    /// A train folder, or a model
    train: PathBuf,
    /// List every part with its class and the reason for it
    #[arg(long)]
    parts: bool,
    #[cfg(feature = "bake")]
    #[command(flatten)]
    measure: measure::MeasureArgs,
    #[command(flatten)]
    load: TrainArgs,
}

impl Check {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let (depot, stock) = self.load.train(&self.train, console)?;
        let diagnostics = depot.loader().take_diagnostics();
        if console.json {
            console.report(&diagnostics)
        } else {
            console.print(console.rendered(&diagnostics))?
        }
        let findings = Findings::new(&stock, depot.options(), &diagnostics);
        #[cfg(feature = "bake")]
        let findings = self.measure.run(findings, &stock, &self.train, depot.loader(), console)?;
        console.result(&findings, || text(&findings, self.parts))
    }
}
