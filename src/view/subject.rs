//! What the window shows, kept in step with its files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use encoding_rs::Encoding;
use railod_models::{Diagnostic, Disk, MemoryFiles, Severity};
use railod_render::{Depot, Options};
use railod_tiers::Preset;

use super::slow::Slowness;
use super::task::Task;
use super::watch::Watch;
use crate::console::Console;
use crate::load::is_scene;
use crate::samples;
use crate::stage::{Attempt, Stage, StageArgs};

pub(super) struct Subject {
    /// `None` is the built-in sample.
    target: Option<PathBuf>,
    pub(super) args: StageArgs,
    options: Options,
    pub(super) stage: Stage,
    /// From the latest load, whether or not it is the one on screen.
    pub(super) diagnostics: Vec<Diagnostic>,
    /// From the load that is on screen.
    accepted: Vec<Diagnostic>,
    /// What the latest load has that is wrong and that one has not, worst first.
    new_faults: Vec<Diagnostic>,
    pub(super) status: Status,
    /// Goes up whenever the files may read differently.
    pub(super) revision: usize,
    pub(super) slowness: Slowness,
    /// Of the latest load that gave a stage. The next one reuses what it can of it.
    depot: Arc<Depot>,
    watch: Watch,
    loading: Option<Task<(Attempt, Cause)>>,
    wanted: Option<Cause>,
}

pub(super) enum Status {
    Current,
    /// The files are broken, so the last good stage stays. It holds what could be made of them.
    Broken(Option<Box<Stage>>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Save,
    /// Another preset or encoding brings its own messages, which are not the fault of a save.
    Setting,
}

fn attempt(
    earlier: Option<&Depot>,
    target: Option<&Path>,
    args: &StageArgs,
    options: Options,
) -> Attempt {
    let Some(target) = target else {
        let files = samples::files()
            .into_iter()
            .fold(MemoryFiles::new(), |files, file| files.with(file.path(), file.contents()));
        return args.attempt_after(earlier, files, Path::new("train"), options);
    };
    args.attempt_after(earlier, Disk, target, options)
}

impl Subject {
    pub(super) fn open(
        target: Option<PathBuf>,
        mut args: StageArgs,
        console: &Console,
    ) -> Result<Self> {
        let options = args.train.options(console)?;
        let Attempt { stage, diagnostics, depot } =
            attempt(None, target.as_deref(), &args, options.clone());
        console.report(&diagnostics);
        // The window keeps its own place from now on, and a save may shorten the line.
        (args.route.at, args.route.train_at) = (None, None);
        let mut watch = Watch::new();
        if target.is_some() {
            watch.add(&depot.loader().files_read());
        }
        let (accepted, status) = (diagnostics.clone(), Status::Current);
        Ok(Self {
            target,
            args,
            options,
            stage: stage?,
            diagnostics,
            accepted,
            new_faults: Vec::new(),
            status,
            revision: 0,
            slowness: Slowness::default(),
            depot: Arc::new(depot),
            watch,
            loading: None,
            wanted: None,
        })
    }

    pub(super) fn target(&self) -> Option<&Path> {
        self.target.as_deref()
    }

    /// The target, if it can be checked and baked.
    pub(super) fn train_or_route(&self) -> Option<&Path> {
        self.target().filter(|_| !self.is_scene())
    }

    pub(super) fn is_scene(&self) -> bool {
        self.target.as_deref().is_some_and(is_scene)
    }

    pub(super) fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Why the latest load is not on screen.
    pub(super) fn new_faults(&self) -> &[Diagnostic] {
        &self.new_faults
    }

    pub(super) fn preset(&self) -> Preset {
        self.options.preset
    }

    pub(super) fn set_preset(&mut self, preset: Preset) {
        (self.options.preset, self.wanted) = (preset, Some(Cause::Setting));
        // The new preset may not have that level.
        self.args.level = None;
    }

    pub(super) fn set_encoding(&mut self, encoding: &'static Encoding) {
        if encoding != self.args.train.read.encoding() {
            (self.args.train.read.encoding, self.wanted) = (Some(encoding), Some(Cause::Setting));
            self.revision += 1;
        }
    }

    /// Takes the preset and encoding of one that it is compared with.
    #[cfg(feature = "bake")]
    pub(super) fn match_settings(&mut self, other: &Self) {
        self.set_encoding(other.args.train.read.encoding());
        if self.preset() != other.preset() {
            self.set_preset(other.preset());
        }
    }

    /// Starts or collects a reload. Returns whether there is a new stage.
    pub(super) fn poll(&mut self) -> bool {
        if self.watch.saved() {
            self.wanted = self.wanted.max(Some(Cause::Save));
            self.revision += 1;
        }
        if let Some(cause) = self.wanted.take_if(|_| self.loading.is_none()) {
            let (earlier, target, args, options) = (
                Arc::clone(&self.depot),
                self.target.clone(),
                self.args.clone(),
                self.options.clone(),
            );
            let load = move || (attempt(Some(&earlier), target.as_deref(), &args, options), cause);
            self.loading = Some(Task::start(load));
        }
        Task::collect(&mut self.loading).is_some_and(|(load, cause)| self.receive(load, cause))
    }

    fn receive(
        &mut self,
        Attempt { stage, mut diagnostics, depot }: Attempt,
        cause: Cause,
    ) -> bool {
        if self.target.is_some() {
            self.watch.add(&depot.loader().files_read());
        }
        if stage.is_ok() {
            self.depot = Arc::new(depot);
        }
        // An emptied `.csv` route reads as a model with nothing wrong, and the drive would lose its place.
        let needs_route = !self.is_scene() && self.stage.world.route().is_some();
        let stage = stage.and_then(|stage| {
            ensure!(!needs_route || stage.world.route().is_some(), "it has no route commands");
            Ok(stage)
        });
        let stage = stage.map_err(|error| {
            let file = self.target.clone().unwrap_or_default();
            diagnostics.insert(
                0,
                error
                    .downcast()
                    .unwrap_or_else(|other| Diagnostic::error(file, format!("{other:#}"))),
            );
        });
        let fresh: Vec<_> =
            diagnostics.iter().filter(|new| !self.diagnostics.contains(new)).cloned().collect();
        // A console of its own, because a fault that comes and goes does not fail the command.
        Console::new(false).report(&fresh);

        // Readers work round most faults, so a broken save is one that brings a new fault.
        let known: HashSet<_> = self.accepted.iter().map(|old| (&old.file, &old.message)).collect();
        let faults = diagnostics.iter().filter(|said| said.severity < Severity::Note);
        self.new_faults =
            faults.filter(|new| !known.contains(&(&new.file, &new.message))).cloned().collect();
        self.new_faults.sort_by_key(|fault| fault.severity);
        let broken = cause == Cause::Save && !self.new_faults.is_empty();
        self.diagnostics = diagnostics;
        self.status = Status::Broken(stage.ok().map(Box::new));
        !broken && self.accept()
    }

    /// Shows the latest load, faults and all. Returns whether there was one to show.
    pub(super) fn accept(&mut self) -> bool {
        let Status::Broken(stage) = &mut self.status else { return false };
        let Some(stage) = stage.take() else { return false };
        (self.stage, self.status) = (*stage, Status::Current);
        self.accepted.clone_from(&self.diagnostics);
        self.new_faults.clear();
        true
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;

    fn triangles(subject: &mut Subject) -> u64 {
        subject.stage.world.frame(&subject.stage.camera, 0.0).triangles
    }

    fn save(subject: &mut Subject, path: &Path, text: &str, done: impl Fn(&Subject) -> bool) {
        std::fs::write(path, text).unwrap();
        let start = Instant::now();
        while !done(subject) {
            assert!(start.elapsed() < Duration::from_secs(120), "the save was never noticed");
            subject.poll();
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[test]
    fn a_broken_save_keeps_the_last_good_model_until_it_is_mended() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("box.csv");
        std::fs::write(&path, "CreateMeshBuilder\nCube,1,1,1\n").unwrap();
        let mut subject = Subject::open(
            Some(path.clone()),
            StageArgs::plain(glam::UVec2::splat(64)),
            &Console::new(false),
        )
        .unwrap();
        assert_eq!(triangles(&mut subject), 12);

        save(&mut subject, &path, "CreateMeshBuilder\nCub,1,1,1\n", |subject| {
            matches!(subject.status, Status::Broken(_))
        });
        assert_eq!(triangles(&mut subject), 12);
        assert!(subject.new_faults().iter().any(|fault| fault.line == Some(2)));

        save(&mut subject, &path, "CreateMeshBuilder\nCube,1,1,1\nCube,2,1,1\n", |subject| {
            matches!(subject.status, Status::Current)
        });
        assert_eq!((triangles(&mut subject), subject.diagnostics.len()), (24, 0));
    }
}
