//! What holds for the whole route.

use std::path::PathBuf;

use super::command::Setting;
use super::folders::Folders;
use super::text::{Arguments, time_of_day};
use super::{Visibility, xml};
use crate::text::lenient_number;
use crate::{Diagnostic, Role, limits};

const DEFAULT_BLOCK_LENGTH: f64 = 25.0;
const STANDARD_GAUGE: f64 = 1.435;

pub(super) struct Settings {
    pub(super) block_length: f64,
    pub(super) visibility: Visibility,
    pub(super) sections_are_value_based: bool,
    pub(super) cant_is_signed: bool,
    /// Whether fog changes all the way from one command to the next, not within a block.
    pub(super) fog_is_gradual: bool,
    pub(super) heading: f64,
    pub(super) gauge: f64,
    pub(super) start_time: Option<f64>,
    /// The folders of scripted trains. Only a recording loader looks for them.
    pub(super) trains: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            block_length: DEFAULT_BLOCK_LENGTH,
            visibility: Visibility::default(),
            sections_are_value_based: false,
            cant_is_signed: false,
            fog_is_gradual: false,
            heading: 0.0,
            gauge: STANDARD_GAUGE,
            start_time: None,
            trains: Vec::new(),
        }
    }
}

impl Settings {
    pub(super) fn run(
        &mut self,
        setting: Setting,
        arguments: &Arguments,
        folders: &Folders,
    ) -> Result<(), Diagnostic> {
        let switch = |value: &mut bool| match arguments.integer(0) {
            mode @ (0 | 1) => *value = mode == 1,
            _ => arguments.skip("the mode must be 0 or 1"),
        };
        match setting {
            Setting::BlockLength => self.block_length = block_length(arguments)?,
            Setting::Visibility => match arguments.integer(0) {
                0 => self.visibility = Visibility::Block,
                1 => self.visibility = Visibility::Extent,
                2 => self.visibility = Visibility::Space,
                _ => arguments.skip("the mode must be 0, 1 or 2"),
            },
            Setting::SectionBehavior => switch(&mut self.sections_are_value_based),
            Setting::CantBehavior => switch(&mut self.cant_is_signed),
            Setting::FogBehavior => switch(&mut self.fog_is_gradual),
            Setting::StartingDirection if arguments.count() == 2 => {
                self.heading = arguments.number(0).atan2(arguments.number(1));
            }
            Setting::StartingDirection => arguments.skip("a direction is two numbers, x and z"),
            Setting::Gauge => match arguments.number(0) {
                millimetres @ 1.0.. => self.gauge = millimetres / 1000.0,
                _ => arguments.skip("a gauge is in millimetres, from 1"),
            },
            Setting::StartTime => match time_of_day(arguments.text(0)) {
                Some(time) => self.start_time = self.start_time.or(Some(time)),
                None => arguments.skip("a time is written as 10.30 or 10.3015"),
            },
            Setting::Picture => _ = arguments.needs(0, &folders.route, Role::Texture),
            Setting::Document => _ = arguments.needs(0, &folders.route, Role::Settings),
            Setting::Script => {
                let script = arguments.needs(0, &folders.route, Role::Settings);
                let loader = arguments.reader.loader;
                self.trains.extend(script.and_then(|it| xml::train(loader, &it, &folders.objects)));
            }
            Setting::Timetable => _ = arguments.needs(0, &folders.objects, Role::Texture),
        }
        Ok(())
    }
}

fn block_length(arguments: &Arguments) -> Result<f64, Diagnostic> {
    if lenient_number(arguments.text(0)).is_none() {
        arguments.warn(format_args!("no length is given, so blocks are {DEFAULT_BLOCK_LENGTH} m"));
        return Ok(DEFAULT_BLOCK_LENGTH);
    }
    let (length, allowed) = (arguments.length(0), limits::BLOCK_LENGTH);
    allowed.contains(&length).then_some(length).ok_or_else(|| {
        let (least, most) = allowed.into_inner();
        let message = format_args!("a block's length is outside the limits of {least} to {most} m");
        arguments.reader.error(arguments.whole(), message)
    })
}
