//! A train's `lod.cfg`, with its models loaded and its faults reported.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use railod_lodcfg::{Level, LodCfg, Object, Override, Parsed, Section, Source, Span};
use railod_models::{Diagnostic, Format, Loader, Model, Part, Severity, Train};
use railod_tiers::{Content, CustomLevel, Ladder, LevelKind, MAX_LEVELS, Switches};

use super::paths::part_path;
use crate::options::Detail;

/// The default is what a train with no `lod.cfg` gets.
#[derive(Debug)]
pub(super) struct Cfg {
    /// The file. For levels that a host gave, where it would be.
    path: PathBuf,
    is_file: bool,
    parsed: Parsed<LodCfg>,
}

/// A car's ladder, and the model of each of its section's levels that has one.
#[derive(Clone)]
pub(super) struct Levels {
    pub(super) ladder: Ladder,
    pub(super) models: Vec<Option<Arc<Model>>>,
}

impl Default for Cfg {
    fn default() -> Self {
        Self { path: PathBuf::new(), is_file: false, parsed: LodCfg::read(&[]) }
    }
}

impl Cfg {
    pub(super) fn given(train: &Train, levels: LodCfg) -> Self {
        let mut cfg = Self { path: train.folder.join("lod.cfg"), ..Self::default() };
        cfg.parsed.value = levels;
        cfg
    }

    pub(super) fn file(&self) -> Option<&Path> {
        self.is_file.then_some(&self.path)
    }

    pub(super) fn read(loader: &Loader, path: &Path, train: &Train) -> Result<Self, Diagnostic> {
        let bytes = loader
            .read(path)
            .map_err(|cause| Diagnostic::error(path, format!("cannot be read: {cause}")))?;
        let cfg = Self { path: path.to_owned(), is_file: true, parsed: LodCfg::read(&bytes) };
        for problem in &cfg.parsed.diagnostics {
            loader.report(cfg_diagnostic(path, &cfg.parsed.source, problem));
        }
        for (index, span) in cfg.value().sections_past(train.cars.len()) {
            let last = train.cars.len().saturating_sub(1);
            cfg.report(
                loader,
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
                loader,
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
        let index = self.value().parts.index();
        let find = |part| index.find(paths_of(folder, part)).map(|(list, _)| part_override(list));
        model.parts.iter().map(find).collect()
    }

    /// A car's section's levels, or else those of its `exterior`'s own file.
    pub(super) fn levels(
        &self,
        loader: &Loader,
        detail: Detail,
        car: usize,
        exterior: &Arc<Model>,
    ) -> Levels {
        let section = self.value().for_car(car);
        if section.levels.is_empty() {
            return own_levels(detail, section, exterior);
        }
        let (contents, mut models): (Vec<_>, Vec<_>) =
            section.levels.iter().map(|level| self.load(loader, level)).unzip();
        let ladder = ladder(detail, section, &contents);
        for (source, model) in models.iter_mut().enumerate() {
            model.take_if(|_| ladder.rungs().iter().all(|rung| rung.source != Some(source)));
        }
        for rung in ladder.rungs() {
            if let (Some(source), Some(wanted)) = (rung.source, rung.pushed_from) {
                let (start, full) = (rung.start, ladder.full_detail());
                let message = format!(
                    "this level starts at {start:.1} m, not {wanted:.1} m, because {} keeps full detail within {full} m",
                    detail
                );
                self.report(
                    loader,
                    Severity::Note,
                    section.levels[source].distance_span,
                    message,
                    None,
                );
            }
        }
        for pair in ladder.rungs().windows(2).filter(|pair| pair[0].kind == LevelKind::None) {
            if let Some(source) = pair[1].source.filter(|_| pair[1].kind != LevelKind::None) {
                let message = format!(
                    "this level follows `@none`: under {} the car vanishes at {:.0} m and comes back at {:.0} m",
                    detail, pair[0].start, pair[1].start
                );
                let help = Some("make `@none` the farthest level");
                self.report(
                    loader,
                    Severity::Warning,
                    section.levels[source].distance_span,
                    message,
                    help,
                );
            }
        }
        if let Some(last) =
            ladder.rungs().last().and_then(|rung| rung.source).filter(|_| ladder.is_truncated())
        {
            let message = format!(
                "levels beyond this one are ignored: the limit is {MAX_LEVELS}, tiers included"
            );
            self.report(
                loader,
                Severity::Warning,
                section.levels[last].distance_span,
                message,
                None,
            );
        }
        Levels { ladder, models }
    }

    /// Says that a car drawn from an MSTS shape has no use for its levels.
    pub(super) fn note_unused(&self, loader: &Loader, car: usize) {
        if let Some(level) = self.value().for_car(car).levels.first() {
            let message =
                format!("car {car} ignores its levels: an MSTS shape is always drawn in full");
            self.report(loader, Severity::Note, level.distance_span, message, None);
        }
    }

    fn load(&self, loader: &Loader, level: &Level) -> (Content, Option<Arc<Model>>) {
        let name = match &level.object {
            Object::Model(name) => name,
            Object::StandIn => return (Content::StandIn, None),
            Object::None => return (Content::None, None),
        };
        let fall_back = |cause: &str, help: Option<&str>| {
            let message = format!("`{name}` {cause}; this level shows the stand-in");
            self.report(loader, Severity::Warning, level.object_span, message, help);
            (Content::StandIn, None)
        };
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let Some(path) = loader.resolve(folder, name) else {
            let why = loader.why_missing(folder, name);
            return fall_back(
                "was not found",
                self.parsed.source.encoding_hint(name).or(why.as_deref()),
            );
        };
        match loader.model(&path) {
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
                let unread = [(Format::Mdl, "an MDL"), (Format::Gltf, "a glTF")];
                for (_, kind) in unread.iter().filter(|(format, _)| *format == model.format) {
                    let message = format!(
                        "OBND cannot load {kind} model, and shows the stand-in for this level"
                    );
                    self.report(loader, Severity::Note, level.object_span, message, None);
                }
                (Content::Model, Some(model))
            }
        }
    }

    fn report(
        &self,
        loader: &Loader,
        severity: Severity,
        span: Span,
        message: String,
        help: Option<&str>,
    ) {
        let diagnostic =
            Diagnostic::new(severity, &self.path, message).with_help(help.map(String::from));
        let text = &self.parsed.source.text;
        loader.report(if self.is_file { diagnostic.at(text, span.range()) } else { diagnostic });
    }
}

/// The levels that a model's own file gives distances for. They replace no bogie and no light.
fn own_levels(detail: Detail, section: &Section, model: &Arc<Model>) -> Levels {
    let level = |own: &Arc<Model>| {
        let level = Level::new(own.from?, false, Object::Model(String::new()));
        Some((level, Some(Arc::clone(own))))
    };
    let (levels, models): (Vec<_>, Vec<_>) = model.levels().filter_map(level).unzip();
    let section = Section { levels, keep_lights: true, keep_bogies: true, ..section.clone() };
    Levels { ladder: ladder(detail, &section, &vec![Content::Model; models.len()]), models }
}

/// `contents` says what each of the section's levels turned out to draw.
fn ladder(detail: Detail, section: &Section, contents: &[Content]) -> Ladder {
    let &Section { keep_lights, keep_bogies, engine_tiers, scale_with_preset, .. } = section;
    let levels = section.levels.iter().zip(contents);
    Ladder::with_settings(
        detail.settings,
        detail.test_scale,
        Switches { keep_lights, keep_bogies, engine_tiers, scale_with_preset },
        levels.map(|(level, &content)| CustomLevel {
            distance: level.distance,
            fixed: level.fixed,
            content,
        }),
    )
}

/// One of the lists in `[Parts]`, as sorting takes it.
pub fn part_override(list: Override) -> railod_classify::Override {
    match list {
        Override::Lamp => railod_classify::Override::Lamp,
        Override::Keep => railod_classify::Override::Keep,
        Override::Interior => railod_classify::Override::Interior,
        Override::Small => railod_classify::Override::Small,
    }
}

/// A problem in `lod.cfg` or `options.cfg`, in the form that every other file's problems take.
pub fn cfg_diagnostic(
    file: &Path,
    source: &Source,
    problem: &railod_lodcfg::Diagnostic,
) -> Diagnostic {
    let severity = match problem.severity {
        railod_lodcfg::Severity::Warning => Severity::Warning,
        railod_lodcfg::Severity::Note => Severity::Note,
    };
    let diagnostic = Diagnostic::new(severity, file, &*problem.message)
        .with_help(problem.suggestion.map(|word| format!("did you mean `{word}`?")));
    if problem.span.line == 0 {
        diagnostic
    } else {
        diagnostic.at(&source.text, problem.span.range())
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
