//! `check --measure` and `check --report`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use clap::Args;
use railod_bake::Gauge;
use railod_models::{Diagnostic, Loader};
use railod_render::LoadedTrain;
use rayon::prelude::*;

use super::Findings;
use super::report::{Pictures, page, save};
use crate::args::file_ending_in;
use crate::console::{Console, shown};
use crate::progress::Progress;

#[derive(Args)]
pub(super) struct MeasureArgs {
    /// Measure how wrong each level looks where it starts, from 0 to 1
    #[arg(long)]
    pub(super) measure: bool,
    /// Measure, and write a page with pictures of every level; or plot a route, with pictures of its worst places
    #[arg(long, value_name = "FILE.html", value_parser = file_ending_in(&["html", "htm"]))]
    pub(super) report: Option<PathBuf>,
}

impl MeasureArgs {
    pub(super) fn is_asked_for(&self) -> bool {
        self.measure || self.report.is_some()
    }

    /// Adds the errors to the findings, and writes the report, as the flags ask.
    pub(super) fn run(
        &self,
        mut findings: Findings,
        diagnostics: &[Diagnostic],
        stock: &LoadedTrain,
        train: &Path,
        loader: &Loader,
        console: &Console,
    ) -> Result<Findings> {
        if !self.is_asked_for() {
            return Ok(findings);
        }
        let firsts: Vec<usize> = findings.kinds().map(|(_, car)| car.index).collect();
        let (progress, started) = (Progress::of_steps(), AtomicUsize::new(0));
        let measure = |&index: &usize| {
            progress.step(
                started.fetch_add(1, Ordering::Relaxed),
                firsts.len(),
                &format!("measuring car {index}"),
            );
            let kind = &*stock.cars[index].kind;
            let gauge = Gauge::new(kind);
            let errors: Vec<f32> = kind.levels.iter().map(|level| gauge.error(level)).collect();
            (errors, self.report.is_some().then(|| Pictures::take(&gauge, kind)))
        };
        let (errors, pictures): (Vec<_>, Vec<_>) = firsts.par_iter().map(measure).unzip();
        drop(progress);

        for car in &mut findings.cars {
            let errors = &errors[firsts.partition_point(|&first| first < car.same_as)];
            car.levels.iter_mut().zip(errors).for_each(|(level, &error)| {
                level.error = Some(error).filter(|error| !error.is_nan())
            });
        }
        let unseen = firsts
            .iter()
            .zip(&errors)
            .filter(|(_, errors)| errors.iter().any(|error| error.is_nan()));
        let warning = |(&car, _): (&usize, _)| {
            let message =
                format!("car {car} cannot be measured: nothing of it shows near its centre");
            Diagnostic::warning(&stock.cars[car].spec.exterior.path, message)
        };
        console.report(&unseen.map(warning).collect::<Vec<_>>());
        if let Some(path) = &self.report {
            let name = train
                .canonicalize()
                .ok()
                .and_then(|train| train.file_name().map(|name| shown(name.as_ref())));
            let pictures: Vec<Pictures> = pictures.into_iter().flatten().collect();
            let html =
                page(&name.unwrap_or_else(|| shown(train)), &findings, diagnostics, &pictures);
            save(html, path, loader, console)?;
        }
        Ok(findings)
    }
}
