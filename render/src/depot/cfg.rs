//! A train's `lod.cfg`, with its models loaded and its faults reported.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use railod_lodcfg::{Level, LodCfg, Object, Parsed, Section, Span};
use railod_models::{Diagnostic, Format, Loader, Model, Part, Severity, Train};
use railod_tiers::{Content, Ladder, LevelKind, MAX_LEVELS};

use crate::Options;
use crate::convert::car::part_path;
use crate::convert::lodcfg::{cfg_diagnostic, ladder, part_override};

pub(super) struct Cfg<'a> {
    loader: &'a Loader,
    path: PathBuf,
    parsed: Parsed<LodCfg>,
}

/// A car's ladder, and the model of each rung that has one.
#[derive(Clone)]
pub(super) struct Plan {
    pub(super) ladder: Ladder,
    pub(super) models: Vec<Option<Arc<Model>>>,
}

impl Plan {
    pub(super) fn always_full() -> Self {
        Self { ladder: Ladder::always_full(), models: vec![None] }
    }
}

impl<'a> Cfg<'a> {
    /// What a train with no `lod.cfg` gets.
    pub(super) fn empty(loader: &'a Loader) -> Self {
        Self { loader, path: PathBuf::new(), parsed: LodCfg::read(&[]) }
    }

    pub(super) fn read(loader: &'a Loader, path: &Path, train: &Train) -> Result<Self, Diagnostic> {
        let bytes = loader
            .read(path)
            .map_err(|cause| Diagnostic::error(path, format!("cannot be read: {cause}")))?;
        let cfg = Self { loader, path: path.to_owned(), parsed: LodCfg::read(&bytes) };
        for problem in &cfg.parsed.diagnostics {
            loader.report(cfg_diagnostic(path, &cfg.parsed.source, problem));
        }
        for (index, span) in cfg.value().sections_past(train.cars.len()) {
            let last = train.cars.len().saturating_sub(1);
            cfg.report(
                Severity::Warning,
                span,
                format!("[Car{index}] is ignored: the last car is car {last}"),
                None,
            );
        }
        let models: std::collections::BTreeMap<_, _> =
            train.cars.iter().map(|car| (Arc::as_ptr(&car.exterior), &car.exterior)).collect();
        let parts = models.values().flat_map(|model| &model.parts);
        let paths: BTreeSet<String> =
            parts.flat_map(|part| paths_of(&train.folder, part)).collect();
        for pattern in cfg.value().parts.unmatched(&paths) {
            let hint = cfg.parsed.source.encoding_hint(pattern.text());
            let help =
                hint.unwrap_or("patterns start from the train folder, and `**` crosses folders");
            cfg.report(
                Severity::Warning,
                pattern.span(),
                format!("`{}` matches no part", pattern.text()),
                Some(help),
            );
        }
        Ok(cfg)
    }

    pub(super) fn value(&self) -> &LodCfg {
        &self.parsed.value
    }

    /// What `[Parts]` says of each part.
    pub(super) fn overrides(
        &self,
        folder: &Path,
        model: &Model,
    ) -> Vec<Option<railod_classify::Override>> {
        let find = |part| {
            self.value().parts.find(paths_of(folder, part)).map(|(list, _)| part_override(list))
        };
        model.parts.iter().map(find).collect()
    }

    pub(super) fn plan(&self, options: &Options, section: &Section) -> Plan {
        let loaded: Vec<_> = section.levels.iter().map(|level| self.load(level)).collect();
        let ladder = ladder(options, section, loaded.iter().map(|(content, _)| *content));
        for rung in ladder.rungs() {
            if let (Some(source), Some(wanted)) = (rung.source, rung.pushed_from) {
                let (start, full) = (rung.start, ladder.full_detail());
                let message = format!(
                    "this level starts at {start:.1} m, not {wanted:.1} m, because {} keeps full detail within {full} m",
                    options.preset
                );
                self.report(Severity::Note, section.levels[source].distance_span, message, None);
            }
        }
        for pair in ladder.rungs().windows(2).filter(|pair| pair[0].kind == LevelKind::None) {
            if let Some(source) = pair[1].source.filter(|_| pair[1].kind != LevelKind::None) {
                let message = format!(
                    "this level follows `@none`: under {} the car vanishes at {:.0} m and comes back at {:.0} m",
                    options.preset, pair[0].start, pair[1].start
                );
                let help = Some("make `@none` the farthest level");
                self.report(Severity::Warning, section.levels[source].distance_span, message, help);
            }
        }
        if let Some(last) =
            ladder.rungs().last().and_then(|rung| rung.source).filter(|_| ladder.is_truncated())
        {
            let message = format!(
                "levels beyond this one are ignored: the limit is {MAX_LEVELS}, tiers included"
            );
            self.report(Severity::Warning, section.levels[last].distance_span, message, None);
        }
        let models = ladder.rungs().iter().map(|rung| loaded[rung.source?].1.clone()).collect();
        Plan { ladder, models }
    }

    /// Says that a car drawn from an MSTS shape has no use for its levels.
    pub(super) fn note_unused(&self, car: usize) {
        if let Some(level) = self.value().for_car(car).levels.first() {
            let message =
                format!("car {car} ignores its levels: an MSTS shape is always drawn in full");
            self.report(Severity::Note, level.distance_span, message, None);
        }
    }

    fn load(&self, level: &Level) -> (Content, Option<Arc<Model>>) {
        let name = match &level.object {
            Object::Model(name) => name,
            Object::StandIn => return (Content::StandIn, None),
            Object::None => return (Content::None, None),
        };
        let fall_back = |cause: &str, help: Option<&str>| {
            let message = format!("`{name}` {cause}; this level shows the stand-in");
            self.report(Severity::Warning, level.object_span, message, help);
            (Content::StandIn, None)
        };
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let Some(path) = self.loader.resolve(folder, name) else {
            let why = self.loader.why_missing(folder, name);
            return fall_back(
                "was not found",
                self.parsed.source.encoding_hint(name).or(why.as_deref()),
            );
        };
        match self.loader.model(&path) {
            Err(cause) => {
                fall_back(&format!("cannot be loaded: {}", cause.message), cause.help.as_deref())
            }
            Ok(model) if model.format == Format::Shape => {
                fall_back("is an MSTS shape, which cannot be a level", None)
            }
            Ok(model) if !has_faces(&model) => {
                fall_back("has no faces", Some("write `@none` to draw nothing"))
            }
            Ok(model) => {
                if model.format == Format::Mdl {
                    let message =
                        "OBND cannot load an MDL model, and shows the stand-in for this level";
                    self.report(Severity::Note, level.object_span, message.into(), None);
                }
                (Content::Model, Some(model))
            }
        }
    }

    fn report(&self, severity: Severity, span: Span, message: String, help: Option<&str>) {
        let diagnostic =
            Diagnostic::new(severity, &self.path, message).with_help(help.map(String::from));
        self.loader.report(diagnostic.at(&self.parsed.source.text, span.range()));
    }
}

fn has_faces(model: &Model) -> bool {
    model
        .parts
        .iter()
        .flat_map(|part| part.states.iter().flatten())
        .any(|state| state.mesh.triangles() > 0)
}

/// Every path by which a pattern may name a part.
fn paths_of(folder: &Path, part: &Part) -> impl Iterator<Item = String> {
    let meshes = part.states.iter().flatten().map(|state| &state.path);
    meshes.chain(&part.included_by).map(move |file| part_path(folder, file))
}
