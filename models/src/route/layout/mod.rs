//! `Track` commands. They note what changes and where, so a block with no command costs nothing.

mod items;
mod rails;
mod signals;
mod stations;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use hashbrown::HashSet;

pub(super) use self::items::{Item, Offset, Span, Task};
pub(super) use self::rails::{Lining, Poles, Rail, Rails};
use self::stations::Stations;
use super::catalog::Catalog;
use super::command::TrackCommand;
use super::folders::Folders;
use super::settings::Settings;
use super::sky::Sky;
use super::text::{Arguments, Dialect};
use super::track::{Alignment, Course, block_number};
use super::{Origin, Section, Structure, has_extension, xml};
use crate::{Diagnostic, Role};

/// RW measures height from the foot of the rail.
const RW_RAIL_HEIGHT: f64 = 0.3;
/// A curve of less radius, in metres, counts as straight, as one of 0 does.
const LEAST_RADIUS: f64 = 1e-3;

/// An index that holds from a block on.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice {
    pub(super) block: u64,
    pub(super) index: i32,
    /// `None` for the one that a route starts with.
    pub(super) origin: Option<Origin>,
}

pub(super) struct Layout<'a> {
    settings: &'a Settings,
    catalog: &'a Catalog<'a>,
    folders: &'a Folders,
    dialect: Dialect,
    /// The position and block of the command that is running.
    at: f64,
    block: u64,
    pub(super) alignment: Alignment,
    /// Both are by block, and start at block 0.
    pub(super) grounds: Vec<Choice>,
    pub(super) weathers: Vec<Choice>,
    pub(super) rails: Rails,
    /// By block, rail and turn, once it is finished.
    pub(super) items: Vec<Item>,
    pub(super) captions: Vec<String>,
    pub(super) sections: Vec<Section>,
    pub(super) stations: Stations,
    /// Whether or not it is defined.
    pub(super) highest_free_object: i32,
    markers: HashSet<PathBuf>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(
        settings: &'a Settings,
        catalog: &'a Catalog<'a>,
        folders: &'a Folders,
        dialect: Dialect,
    ) -> Self {
        let Settings { heading, block_length, gauge, .. } = *settings;
        let (courses, heights) = (vec![Course::default()], vec![(0, base_height(dialect))]);
        Self {
            settings,
            catalog,
            folders,
            dialect,
            at: 0.0,
            block: 0,
            alignment: Alignment { courses, heights, heading, block_length, gauge },
            grounds: vec![Choice::default()],
            weathers: vec![Choice::default()],
            rails: Rails::new(),
            items: Vec::new(),
            captions: Vec::new(),
            sections: vec![Section { start: 0.0, aspects: vec![0, 4], is_value_based: false }],
            stations: Stations::default(),
            highest_free_object: 0,
            markers: HashSet::new(),
        }
    }

    pub(super) fn run(
        &mut self,
        command: TrackCommand,
        at: f64,
        arguments: &Arguments,
        sky: &mut Sky,
    ) -> Result<(), Diagnostic> {
        use TrackCommand::*;
        (self.at, self.block) = (at, block_number(at, self.settings.block_length));
        let block_start = self.block as f64 * self.settings.block_length;
        match command {
            Curve => self.curve(arguments),
            Pitch => self.course().slope = arguments.number(0) / 1000.0,
            Turn => self.course().turn = arguments.number(0),
            Height => self.height(arguments),
            Ground => self.ground(arguments),
            Weather => self.weather(arguments),
            Rail => self.start_rail(arguments)?,
            RailEnd => self.end_rail(arguments)?,
            RailType => self.rail_type(arguments)?,
            Wall => self.line(0, [Structure::WallL, Structure::WallR], arguments)?,
            Dike => self.line(1, [Structure::DikeL, Structure::DikeR], arguments)?,
            WallEnd => self.change_rail(arguments, |rail| rail.linings[0] = None)?,
            DikeEnd => self.change_rail(arguments, |rail| rail.linings[1] = None)?,
            Pole => self.poles(arguments)?,
            PoleEnd => self.change_rail(arguments, |rail| rail.poles.origin = None)?,
            Form => self.form(arguments),
            Crack => self.crack(arguments),
            FreeObj => self.free_object(arguments),
            PointOfInterest => self.point_of_interest(arguments),
            Beacon => self.beacon(0..=i32::MAX, 4, arguments),
            Destination => self.beacon(-1..=1, 5, arguments),
            HornBlow => self.beacon(0..=2, 3, arguments),
            Transponder => {
                self.transponder(arguments.integer(0), Offset::read(arguments, 3), arguments)
            }
            Ats => self.transponder(0, Offset::default(), arguments),
            Limit => self.limit(0, 0, arguments),
            RailLimit => self.limit(arguments.integer(0), 1, arguments),
            Section => self.section(self.settings.sections_are_value_based, arguments),
            SectionByValue => self.section(true, arguments),
            SigF => self.defined_signal(arguments),
            Signal => self.builtin_signal(arguments),
            Relay => self.relay(arguments),
            Sta | Station => self.station(command == Sta, arguments),
            StationXml => self.station_file(arguments),
            Stop => self.stop(arguments),
            Back => sky.change_background(block_start, arguments),
            Fog => sky.change_fog(block_start, arguments),
            Brightness => sky.change_brightness(at, arguments),
            Light(part) => sky.change_light(block_start, part, arguments),
            LightSet => sky.change_light_set(block_start, arguments),
            Sound => _ = arguments.needs(0, &self.folders.sounds, Role::Sound),
            RailSound => _ = arguments.needs(1, &self.folders.sounds, Role::Sound),
            Marker => self.marker(arguments),
        }
        Ok(())
    }

    pub(super) fn finish(
        &mut self,
        path: &Path,
        blocks: &RangeInclusive<u64>,
    ) -> Result<(), Diagnostic> {
        self.items.retain(|item| item.block >= *blocks.start());
        self.items.sort_by_key(|item| (item.block, item.rail, item.task.turn()));
        self.rails.check_length(path, blocks)
    }

    fn course(&mut self) -> &mut Course {
        let courses = &mut self.alignment.courses;
        let last = courses[courses.len() - 1];
        if last.block != self.block {
            courses.push(Course { block: self.block, turn: 0.0, ..last });
        }
        let last = courses.len() - 1;
        &mut courses[last]
    }

    fn curve(&mut self, arguments: &Arguments) {
        let (radius, cant) = (arguments.length(0), arguments.number(1) / 1000.0);
        let (curvature, side) =
            if radius.abs() < LEAST_RADIUS { (0.0, 0.0) } else { (1.0 / radius, radius.signum()) };
        let cant = match self.settings.cant_is_signed {
            true if side == 0.0 => cant,
            true => cant * side,
            false => cant.abs() * side,
        };
        let course = self.course();
        (course.curvature, course.cant) = (curvature, cant as f32);
    }

    fn height(&mut self, arguments: &Arguments) {
        let heights = &mut self.alignment.heights;
        heights.pop_if(|(block, _)| *block == self.block);
        heights.push((self.block, arguments.length(0) + base_height(self.dialect)));
    }

    fn choice(&self, index: i32, arguments: &Arguments) -> Choice {
        Choice { block: self.block, index, origin: Some(arguments.origin) }
    }

    fn ground(&mut self, arguments: &Arguments) {
        let index = arguments.integer(0);
        if self.catalog.cycle(Structure::Ground, index).is_some()
            || self.catalog.require(Structure::Ground, arguments, 0).is_some()
        {
            self.grounds.push(self.choice(index, arguments));
        }
    }

    fn weather(&mut self, arguments: &Arguments) {
        if let Some(index) = arguments.given_integer(1)
            && self.catalog.require(Structure::Weather, arguments, 1).is_some()
        {
            self.weathers.push(self.choice(index, arguments));
        }
    }

    fn marker(&mut self, arguments: &Arguments) {
        let is_script = has_extension(Path::new(arguments.text(0)), "xml");
        let role = if is_script { Role::Settings } else { Role::Texture };
        if let Some(file) = arguments.needs(0, &self.folders.objects, role).filter(|_| is_script)
            && self.markers.insert(file.clone())
        {
            xml::record_marker(arguments.reader.loader, &file);
        }
    }
}

fn base_height(dialect: Dialect) -> f64 {
    if dialect == Dialect::Rw { RW_RAIL_HEIGHT } else { 0.0 }
}
