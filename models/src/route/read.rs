//! The steps of loading a route.

use std::path::Path;
use std::sync::Arc;

use super::catalog::Catalog;
use super::command::{Command, Fault, Namespace, TrackCommand};
use super::folders::Folders;
use super::layout::Layout;
use super::objects::{self, Site};
use super::settings::Settings;
use super::sky::Sky;
use super::text::{
    self, Arguments, Dialect, Expression, Script, Units, name_and_arguments, section_name,
    without_stray_ending,
};
use super::track::built_blocks;
use super::{Chance, Route, Track};
use crate::diagnostic::within;
use crate::reader::Reader;
use crate::text::strict_number;
use crate::{Diagnostic, Loader, limits};

pub(super) fn read(loader: &Loader, path: &Path, chance: Chance) -> Result<Route, Diagnostic> {
    let mut script = text::expand(loader, path, chance)?;
    let units = script.sort(loader)?;
    let mut positions = script.expressions.iter().map(|it| it.position).filter(|&at| at >= 0.0);
    let first = positions
        .next()
        .ok_or_else(|| Diagnostic::error(path, "the route has no command at any track position"))?;
    let used = first..=positions.next_back().unwrap_or(first);

    let folders = Folders::of(loader, path);
    let readers: Vec<_> = script.sources.iter().map(|source| Reader::new(loader, source)).collect();
    let text = Text { script: &script, readers: &readers, units: &units };
    let (mut settings, mut catalog) = (Settings::default(), Catalog::new(&folders, script.dialect));
    let mut sky = Sky::new(loader, &folders);
    let track_commands = text.run_all_but_track(|command, indices, arguments| match command {
        Command::Setting(setting) => settings.run(setting, arguments, &folders),
        Command::Define(kind) => catalog.define(kind, indices, arguments),
        Command::Cycle(kind) => catalog.define_cycle(kind, indices[0], arguments),
        Command::Sky(command) => sky.define(command, indices[0], arguments),
        Command::Track(_) | Command::NoEffect | Command::Hmmsim => Ok(()),
    })?;
    let blocks = built_blocks(&used, settings.block_length);
    within(path, (blocks.end() - blocks.start()) as usize, limits::BLOCKS, "blocks")?;

    let mut layout = Layout::new(&settings, &catalog, &folders, script.dialect);
    for (expression, command, written) in track_commands {
        let arguments = text.arguments(expression, written);
        layout.run(command, expression.position.max(0.0), &arguments, &mut sky)?;
    }
    layout.finish(path, &blocks)?;
    let track = Track::new(&layout.alignment, &used);
    let site = Site { loader, path, readers: &readers, track: &track, layout: &layout };
    let start_time = settings.start_time.or(layout.stations.first_time).unwrap_or(0.0);
    let atmosphere = sky.finish(&settings, track.start(), start_time);
    let scenery = objects::place(&site, &catalog, settings.visibility)?;
    let Layout { stations, sections, .. } = layout;
    Ok(Route {
        path: path.to_owned(),
        root: folders.root.clone(),
        objects_folder: folders.objects.clone(),
        track: Arc::new(track),
        visibility: settings.visibility,
        objects: scenery.objects,
        placements: scenery.placements,
        stations: stations.all,
        definitions: catalog.into_definitions(),
        sections,
        points_of_interest: scenery.points_of_interest,
        atmosphere: Arc::new(atmosphere),
        is_random: script.is_random,
        sources: script.sources.clone(),
    })
}

struct Text<'a> {
    script: &'a Script,
    readers: &'a [Reader<'a>],
    units: &'a Units,
}

/// A `Track` command that waits for the rest, with the text of its arguments.
type Waiting<'a> = (&'a Expression, TrackCommand, &'a str);

impl<'a> Text<'a> {
    fn arguments(&self, expression: &Expression, written: &'a str) -> Arguments<'a> {
        let reader = &self.readers[expression.origin.file as usize];
        Arguments::new(reader, expression.origin, written, self.script.dialect, self.units)
    }

    fn run_all_but_track(
        &self,
        mut run: impl FnMut(Command, [i32; 2], &Arguments<'a>) -> Result<(), Diagnostic>,
    ) -> Result<Vec<Waiting<'a>>, Diagnostic> {
        let (mut namespace, mut waiting) = (Namespace::default(), Vec::new());
        for expression in &self.script.expressions {
            let mut text = self.script.text(expression);
            if let Some(section) = section_name(text) {
                namespace.enter(section, true);
                continue;
            }
            if self.script.dialect == Dialect::Rw && namespace.is("track") {
                text = without_stray_ending(text);
            }
            let (name, written) = name_and_arguments(text, self.script.dialect);
            let arguments = || self.arguments(expression, written);
            if name.eq_ignore_ascii_case("with") {
                // `With Structure.Pole(1;0)` holds a `;` of its own.
                let has_indices = written.ends_with(')');
                namespace.enter(if has_indices { written } else { arguments().text(0) }, false);
                continue;
            }
            match namespace.resolve(name) {
                Ok((Command::Track(command), _)) => waiting.push((expression, command, written)),
                Ok((Command::NoEffect, _)) => {}
                Ok((Command::Hmmsim, _)) => {
                    arguments().skip(format_args!("`{name}` belongs to Hmmsim's routes"));
                }
                Ok((_, [..0, _] | [_, ..0])) | Err(Fault::BadIndex) => {
                    arguments().skip("an index must be a whole number from 0");
                }
                Ok((command, indices)) => run(command, indices, &arguments())?,
                Err(Fault::TextAfterArguments) => arguments().skip("there is text after its `)`"),
                Err(Fault::Unknown) if is_harmless(name, expression) => {}
                Err(Fault::Unknown) if strict_number(name).is_some() => {
                    arguments().skip("a track position must stand alone");
                }
                Err(Fault::Unknown) => {
                    let Arguments { reader, origin, .. } = arguments();
                    let at =
                        reader.source.range_of(name).map_or(origin.text(reader.source), |_| name);
                    let message = format_args!("unknown command `{name}`; it is skipped");
                    reader.advise(at, message, || namespace.advice());
                }
            }
        }
        Ok(waiting)
    }
}

/// A rule of dashes, or the rest of a comment that held a comma, was never meant to do anything.
fn is_harmless(name: &str, expression: &Expression) -> bool {
    !name.contains(char::is_alphanumeric) || expression.follows_comment && !name.starts_with('.')
}
