//! The steps of loading a route.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::blueprint::{Blueprint, Comparison};
use super::catalog::Catalog;
use super::command::Command;
use super::dispatch::Text;
use super::folders::Folders;
use super::layout::Layout;
use super::objects::{self, Site};
use super::settings::Settings;
use super::sky::Sky;
use super::text::{self, Dice, Script};
use super::track::built_blocks;
use super::{Chance, Route, Track};
use crate::diagnostic::within;
use crate::reader::Reader;
use crate::source::Source;
use crate::{Diagnostic, Loader, limits};

/// A recording loader reads a random route at most this many more times, to meet its other choices.
const MOST_READINGS: u64 = 64;
/// Choices taken in turn move in step, so at least this many readings are seeded instead.
const SEEDED_READINGS: u64 = 16;
/// And there are no more once they have met this many expressions, blocks and objects: a few seconds' worth.
const MOST_WORK: usize = 2 * limits::PLACEMENTS;
/// Tried after a route's own name, for its picture in OpenBVE's menu.
const PICTURE_EXTENSIONS: [&str; 7] = ["png", "bmp", "gif", "tiff", "tif", "jpeg", "jpg"];

pub(super) fn read(loader: &Loader, path: &Path, chance: Chance) -> Result<Route, Diagnostic> {
    let folders = Folders::of(loader, path);
    let mut script = text::expand(loader, path, &mut Dice::new(chance))?;
    let mut comparison = loader.is_recording().then(Comparison::default);
    let mut route = run_commands(loader, &mut script, &folders, |outcome| {
        comparison.iter_mut().for_each(|comparison| comparison.add(&outcome));
        let Outcome { script, readers, settings, catalog, layout, sky, used, unit } = outcome;
        let track = Track::new(&layout.alignment, &used);
        let site = Site { loader, path, readers, track: &track, layout: &layout };
        let scenery = objects::place(&site, catalog, settings.visibility)?;
        let start_time = settings.start_time.or(layout.stations.first_time).unwrap_or(0.0);
        Ok(Route {
            path: path.to_owned(),
            root: folders.root.clone(),
            objects_folder: folders.objects.clone(),
            atmosphere: Arc::new(sky.finish(settings, track.start(), start_time)),
            track: Arc::new(track),
            visibility: settings.visibility,
            objects: scenery.objects,
            placements: scenery.placements,
            definitions: catalog.definitions.clone(),
            stations: layout.stations.all,
            sections: layout.sections,
            points_of_interest: scenery.points_of_interest,
            is_random: script.is_random,
            blueprint: (loader.is_recording())
                .then(|| Blueprint::of(script, unit, scenery.postings, scenery.parts)),
            sources: script.sources.clone(),
        })
    })?;
    drop(script);
    if let Some(mut comparison) = comparison {
        record_picture(loader, &route.sources[0]);
        if route.is_random {
            read_other_choices(loader, path, &folders, &mut comparison);
        }
        comparison.finish(&mut route);
    }
    Ok(route)
}

fn record_picture(loader: &Loader, source: &Source) {
    let named = |extension| source.path.with_extension(extension).file_name().map(OsString::from);
    let names = PICTURE_EXTENSIONS.into_iter().filter_map(named);
    if let Some(picture) = names.flat_map(|name| loader.namesakes(source.folder(), &name)).next() {
        Reader::new(loader, source).mention("", picture);
    }
}

/// The simulator may choose otherwise, so a copy needs the files of every choice.
fn read_other_choices(loader: &Loader, path: &Path, folders: &Folders, all: &mut Comparison) {
    let (mut in_turn, mut seed) = (Dice::InTurn(Default::default()), 0);
    for reading in 0..MOST_READINGS {
        let is_in_turn =
            reading == 0 || in_turn.has_options_left() && reading < MOST_READINGS - SEEDED_READINGS;
        seed += u64::from(!is_in_turn);
        if seed > SEEDED_READINGS || all.work > MOST_WORK {
            all.is_cut_short = is_in_turn;
            break;
        }
        let dice = if is_in_turn { &mut in_turn } else { &mut Dice::new(Chance::Seed(seed)) };
        // What another choice would refuse is no fault of this one.
        let Ok(mut script) = text::expand(loader, path, dice) else {
            all.work += limits::EXPRESSIONS;
            continue;
        };
        all.work += script.expressions.len();
        _ = run_commands(loader, &mut script, folders, |outcome| {
            all.add(&outcome);
            Ok(())
        });
    }
}

/// What a route's commands have made, before any object is loaded.
pub(super) struct Outcome<'a> {
    pub(super) script: &'a Script,
    readers: &'a [Reader<'a>],
    pub(super) settings: &'a Settings,
    pub(super) catalog: &'a Catalog<'a>,
    pub(super) layout: Layout<'a>,
    sky: Sky<'a>,
    /// From the first position that has a command to the last.
    pub(super) used: RangeInclusive<f64>,
    unit: f64,
}

fn run_commands<T>(
    loader: &Loader,
    script: &mut Script,
    folders: &Folders,
    finish: impl FnOnce(Outcome) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let units = script.sort(loader)?;
    let (script, path) = (&*script, &script.sources[0].path);
    let mut positions = script.expressions.iter().map(|it| it.position).filter(|&at| at >= 0.0);
    let first = positions
        .next()
        .ok_or_else(|| Diagnostic::error(path, "the route has no command at any track position"))?;
    let used = first..=positions.next_back().unwrap_or(first);

    let readers: Vec<_> = script.sources.iter().map(|source| Reader::new(loader, source)).collect();
    let text = Text { script, readers: &readers, units: &units };
    let (mut settings, mut catalog) = (Settings::default(), Catalog::new(folders, script.dialect));
    let mut sky = Sky::new(loader, folders);
    let track_commands = text.run_all_but_track(|command, indices, arguments| match command {
        Command::Setting(setting) => settings.run(setting, arguments, folders),
        Command::Define(kind) => catalog.define(kind, indices, arguments),
        Command::Cycle(kind) => catalog.define_cycle(kind, indices[0], arguments),
        Command::Sky(command) => sky.define(command, indices[0], arguments),
        Command::Track(_) | Command::NoEffect | Command::Hmmsim => Ok(()),
    })?;
    let blocks = built_blocks(&used, settings.block_length);
    within(path, (blocks.end() - blocks.start()) as usize, limits::BLOCKS, "blocks")?;

    let (settings, catalog) = (&settings, &catalog);
    let mut layout = Layout::new(settings, catalog, folders, script.dialect);
    for (expression, command, written) in track_commands {
        let arguments = text.arguments(expression, written);
        layout.run(command, expression.position.max(0.0), &arguments, &mut sky)?;
    }
    layout.finish(path, &blocks)?;
    let unit = units.of_lone_number();
    finish(Outcome { script, readers: &readers, settings, catalog, layout, sky, used, unit })
}
