//! Stations and their stops.

use std::path::PathBuf;

use hashbrown::HashMap;

use super::{Layout, Offset};
use crate::Role;
use crate::route::objects::{Builtin, Thing};
use crate::route::text::{Arguments, Dialect, time_of_day};
use crate::route::{Kind, Station, xml};
use crate::text::lenient_integer;

/// Metres from the rail to a stop's post.
const STOP_DISTANCE: f64 = 1.8;

#[derive(Default)]
pub(crate) struct Stations {
    pub(crate) all: Vec<Station>,
    /// When the train is due at the first, or else due to leave it.
    pub(crate) first_time: Option<f64>,
    files: HashMap<PathBuf, Option<xml::StationFile>>,
}

impl Layout<'_> {
    /// `Sta` has more arguments than `Station`, doors among them.
    pub(super) fn station(&mut self, is_sta: bool, arguments: &Arguments) {
        let is_any =
            |text: &str, words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(text));
        let arrival = arguments.text(1);
        let is_passed = is_any(arrival.split(':').next().unwrap_or(""), &["P", "L", "B"]);
        let only_holds = match is_sta {
            true => is_any(arguments.text(4), &["0", "N", "None", "Neither"]),
            false => self.dialect == Dialect::Rw && lenient_integer(arguments.text(3)) == Some(1),
        };
        let name = match arguments.text(0) {
            "" if !is_passed && !only_holds => format!("Station {}", self.stations.all.len() + 1),
            name => name.to_owned(),
        };
        for &sound in if is_sta { &[7, 10][..] } else { &[5] } {
            arguments.needs(sound, &self.folders.sounds, Role::Sound);
        }
        // A letter before a time says who stops, or what the train does next.
        let time = |text: &str| {
            time_of_day(text.trim_start_matches(|c: char| c.is_alphabetic() || c == ':'))
        };
        self.open_station(name, time(arrival).or_else(|| time(arguments.text(2))));
    }

    pub(super) fn station_file(&mut self, arguments: &Arguments) {
        let Some(file) = arguments.file(0, &self.folders.route, Role::Settings, xml::NO_STATION)
        else {
            return;
        };
        let read = || xml::station(arguments.reader.loader, &file);
        let found = self.stations.files.entry(file.path().to_owned()).or_insert_with(read).clone();
        if let Some(xml::StationFile { name, time }) = found {
            self.open_station(name, time);
        }
    }

    fn open_station(&mut self, name: String, time: Option<f64>) {
        if self.stations.all.is_empty() {
            self.stations.first_time = time;
        }
        self.stations.all.push(Station { name, position: self.at, stops: Vec::new() });
    }

    pub(super) fn stop(&mut self, arguments: &Arguments) {
        let Some(station) = self.stations.all.last_mut() else {
            return arguments.skip("a stop needs a station before it");
        };
        station.stops.push(self.at);
        let side = f64::from(arguments.integer(0));
        if side != 0.0 {
            let (post, offset) =
                (Thing::Builtin(Builtin::StopPost), Offset::beside(STOP_DISTANCE * side));
            self.add_object(0, post, Kind::Sign, offset, arguments);
        }
    }
}
