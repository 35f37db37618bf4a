//! A bake that runs beside the window, into a folder of its own.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result};
use railod_bake::{Cancel, Progress};

use super::copy::BakedCopy;
use crate::bake::{Bake, Reader};
use crate::console::Console;
use crate::stage::StageArgs;
use crate::view::task::Task;

/// The flags of `bake` that the window offers. `None` leaves the command's default.
#[derive(Clone, Copy, Default)]
pub(super) struct Settings {
    pub(super) max_error: Option<f32>,
    pub(super) texture_budget: Option<f32>,
    pub(super) growth: Option<f32>,
}

/// Dropping it cancels the bake, and waits until its files are gone.
pub(super) struct Job {
    task: Option<Task<Result<BakedCopy>>>,
    step: Arc<Mutex<Progress>>,
    pub(super) cancel: Cancel,
    pub(super) started: Instant,
}

impl Job {
    /// `args` are those that the original is shown with.
    pub(super) fn start(original: PathBuf, args: StageArgs, settings: Settings) -> Self {
        let step = Arc::new(Mutex::new(Progress { done: 0, total: 1, doing: "reading".into() }));
        let (told, cancel) = (Arc::clone(&step), Cancel::default());
        let Settings { max_error, texture_budget, growth } = settings;
        let mut bake = Bake::of(original.clone());
        (bake.max_error, bake.texture_budget, bake.growth) = (max_error, texture_budget, growth);
        (bake.read, bake.chance) = (args.train.read.clone(), args.route.chance.clone());
        (bake.simulator, bake.cancel) = (Some(Reader::Openbve), cancel.clone());
        let work = move || {
            let scratch = tempfile::TempDir::with_prefix("railod-")
                .context("cannot make a temporary folder")?;
            bake.out = Some(scratch.path().into());
            let tell = |step| *told.lock().unwrap_or_else(PoisonError::into_inner) = step;
            // Threads of its own, so that the window's work does not queue behind it.
            let pool = rayon::ThreadPoolBuilder::new().build()?;
            let outcome = pool.install(|| bake.write(&Console::new(false), &tell))?;
            BakedCopy::open(outcome, scratch, &original, args)
        };
        Self { task: Some(Task::start(work)), step, cancel, started: Instant::now() }
    }

    pub(super) fn step(&self) -> Progress {
        self.step.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Gives it once.
    pub(super) fn result(&mut self) -> Option<Result<BakedCopy>> {
        Task::collect(&mut self.task)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel.cancel();
        drop(self.task.take().map(Task::wait));
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use railod_models::Disk;

    use super::*;
    use crate::stage::Stage;

    #[test]
    fn a_copy_takes_fewer_draws_and_its_files_go_when_it_does() {
        let route =
            crate::samples::route_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("samples"));
        let args = StageArgs::plain(glam::UVec2::splat(64));
        let original = args.attempt(Disk, &route, Default::default()).stage.unwrap();
        let mut job = Job::start(route, args, Settings::default());
        let copy = job.task.take().unwrap().wait().unwrap();

        let draws = |stage: &Stage| stage.world.openbve_draws(&stage.camera);
        assert!(draws(&copy.hidden.stage) < draws(&original));
        assert_eq!(job.step().doing, "writing");
        let file = copy.hidden.target().unwrap().to_owned();
        assert!(file.exists());
        drop(copy);
        assert!(!file.exists());
    }
}
