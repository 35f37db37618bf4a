//! From `lod.cfg` to ladders, overrides and diagnostics.

use std::path::Path;

use railod_lodcfg::{Override, Section, Source};
use railod_models::{Diagnostic, Severity};
use railod_tiers::{Content, CustomLevel, Ladder, Switches};

use crate::Options;

/// `contents` says what each of the section's levels turned out to draw.
pub(crate) fn ladder(
    options: &Options,
    section: &Section,
    contents: impl Iterator<Item = Content>,
) -> Ladder {
    let &Section { keep_lights, keep_bogies, engine_tiers, scale_with_preset, .. } = section;
    let levels = section.levels.iter().zip(contents);
    Ladder::new(
        options.preset,
        options.test_scale,
        Switches { keep_lights, keep_bogies, engine_tiers, scale_with_preset },
        levels.map(|(level, content)| CustomLevel {
            distance: level.distance,
            fixed: level.fixed,
            content,
        }),
    )
}

pub(crate) fn part_override(list: Override) -> railod_classify::Override {
    match list {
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
