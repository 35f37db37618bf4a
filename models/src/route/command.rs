//! The names of commands.

use std::sync::LazyLock;

use hashbrown::HashMap;

use super::Structure;
use crate::did_you_mean;
use crate::text::{lenient_integer, trim};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Command {
    Setting(Setting),
    Define(Structure),
    Cycle(Structure),
    Sky(SkyCommand),
    Track(TrackCommand),
    /// It concerns only driving, or was read before sorting.
    NoEffect,
    /// It belongs to another simulator's dialect.
    Hmmsim,
}

#[rustfmt::skip]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    BlockLength, Visibility, SectionBehavior, CantBehavior, FogBehavior, StartingDirection, Gauge,
    StartTime, Picture, Document, Script, Timetable,
}

#[rustfmt::skip]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SkyCommand {
    Background, Repeats, Aspect, Light(LightPart), LightFile, LightSet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LightPart {
    Ambient,
    Directional,
    Direction,
}

#[rustfmt::skip]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TrackCommand {
    Curve, Pitch, Turn, Height, Ground, Weather,
    Rail, RailEnd, RailType, Wall, WallEnd, Dike, DikeEnd, Pole, PoleEnd,
    Form, Crack, FreeObj, PointOfInterest,
    Beacon, Destination, HornBlow, Transponder, Ats, Limit, RailLimit,
    Section, SectionByValue, SigF, Signal, Relay,
    Sta, Station, StationXml, Stop,
    Back, Fog, Brightness, Light(LightPart), LightSet,
    Sound, RailSound, Marker,
}

/// Each command, with every spelling that OpenBVE knows.
#[rustfmt::skip]
const COMMANDS: &[(&str, &str, Command)] = {
    use {Command::*, LightPart::*, Structure as S, TrackCommand as T, self::Setting::*};
    &[
        ("Options", "BlockLength", Command::Setting(BlockLength)),
        ("Options", "ObjectVisibility", Command::Setting(Visibility)),
        ("Options", "SectionBehavior", Command::Setting(SectionBehavior)),
        ("Options", "CantBehavior", Command::Setting(CantBehavior)),
        ("Options", "FogBehavior", Command::Setting(FogBehavior)),
        ("Options", "StartingDirection", Command::Setting(StartingDirection)),
        ("Options", "UnitOfLength UnitOfSpeed XParser ObjParser EnableBveTsHacks EnableHacks \
            ReverseDirection CompatibleTransparencyMode", NoEffect),
        ("Route", "Gauge", Command::Setting(Gauge)), ("Train", "Gauge", Command::Setting(Gauge)),
        ("Route", "StartTime", Command::Setting(StartTime)),
        ("Route", "Image LoadingScreen", Command::Setting(Picture)),
        ("Route", "Briefing", Command::Setting(Document)),
        ("Route", "TfoXML", Command::Setting(Script)),
        ("Route", "AmbientLight", Sky(SkyCommand::Light(Ambient))),
        ("Route", "DirectionalLight", Sky(SkyCommand::Light(Directional))),
        ("Route", "LightDirection", Sky(SkyCommand::Light(Direction))),
        ("Route", "DynamicLight", Sky(SkyCommand::LightFile)),
        ("Route", "Comment DeveloperID Timetable Change Signal RunInterval DisplaySpeed Elevation \
            AccelerationDueToGravity Temperature Pressure InitialViewpoint", NoEffect),
        ("Train", "Timetable.Day Timetable.Night TimetableDay TimetableNight", Command::Setting(Timetable)),
        ("Train", "Folder File Run Rail Flange Interval Velocity Destination Station Acceleration \
            DownloadLocation", NoEffect),
        ("Structure", "Rail", Define(S::Rail)), ("Structure", "Ground", Define(S::Ground)),
        ("Structure", "WallL", Define(S::WallL)), ("Structure", "WallR", Define(S::WallR)),
        ("Structure", "DikeL", Define(S::DikeL)), ("Structure", "DikeR", Define(S::DikeR)),
        ("Structure", "FormL", Define(S::FormL)), ("Structure", "FormR", Define(S::FormR)),
        ("Structure", "FormCL", Define(S::FormCL)), ("Structure", "FormCR", Define(S::FormCR)),
        ("Structure", "RoofL", Define(S::RoofL)), ("Structure", "RoofR", Define(S::RoofR)),
        ("Structure", "RoofCL", Define(S::RoofCL)), ("Structure", "RoofCR", Define(S::RoofCR)),
        ("Structure", "CrackL", Define(S::CrackL)), ("Structure", "CrackR", Define(S::CrackR)),
        ("Structure", "Pole", Define(S::Pole)), ("Structure", "FreeObj", Define(S::FreeObj)),
        ("Structure", "Beacon", Define(S::Beacon)), ("Structure", "Weather", Define(S::Weather)),
        ("", "Signal", Define(S::Signal)),
        ("Structure", "Background Back", Sky(SkyCommand::Background)),
        ("Structure", "Background.X Back.X BackgroundX BackX", Sky(SkyCommand::Repeats)),
        ("Structure", "Background.Aspect Back.Aspect BackgroundAspect BackAspect", Sky(SkyCommand::Aspect)),
        ("Structure", "DynamicLight", Sky(SkyCommand::LightSet)),
        ("Structure", "Object", Hmmsim),
        ("Cycle", "Ground", Cycle(S::Ground)), ("Cycle", "Rail", Cycle(S::Rail)),
        ("Track", "Curve", Track(T::Curve)), ("Track", "Pitch", Track(T::Pitch)),
        ("Track", "Turn", Track(T::Turn)), ("Track", "Height", Track(T::Height)),
        ("Track", "Ground", Track(T::Ground)), ("Track", "Rain Snow", Track(T::Weather)),
        ("Track", "Rail RailStart", Track(T::Rail)), ("Track", "RailEnd", Track(T::RailEnd)),
        ("Track", "RailType", Track(T::RailType)),
        ("Track", "Wall", Track(T::Wall)), ("Track", "WallEnd", Track(T::WallEnd)),
        ("Track", "Dike", Track(T::Dike)), ("Track", "DikeEnd", Track(T::DikeEnd)),
        ("Track", "Pole", Track(T::Pole)), ("Track", "PoleEnd", Track(T::PoleEnd)),
        ("Track", "Form", Track(T::Form)), ("Track", "Crack", Track(T::Crack)),
        ("Track", "FreeObj", Track(T::FreeObj)),
        ("Track", "PointOfInterest POI", Track(T::PointOfInterest)),
        ("Track", "Beacon", Track(T::Beacon)), ("Track", "Destination", Track(T::Destination)),
        ("Track", "HornBlow", Track(T::HornBlow)), ("Track", "Transponder Tr", Track(T::Transponder)),
        ("Track", "AtsSn AtsP", Track(T::Ats)),
        ("Track", "Limit", Track(T::Limit)), ("Track", "RailLimit", Track(T::RailLimit)),
        ("Track", "Section SectionP", Track(T::Section)), ("Track", "SectionS", Track(T::SectionByValue)),
        ("Track", "SigF", Track(T::SigF)), ("Track", "Signal Sig", Track(T::Signal)),
        ("Track", "Relay", Track(T::Relay)),
        ("Track", "Sta", Track(T::Sta)), ("Track", "Station", Track(T::Station)),
        ("Track", "StationXML", Track(T::StationXml)), ("Track", "Stop StopPos", Track(T::Stop)),
        ("Track", "Back Background", Track(T::Back)), ("Track", "Fog", Track(T::Fog)),
        ("Track", "Brightness", Track(T::Brightness)),
        ("Track", "AmbientLight", Track(T::Light(Ambient))),
        ("Track", "DirectionalLight", Track(T::Light(Directional))),
        ("Track", "LightDirection", Track(T::Light(Direction))),
        ("Track", "DynamicLight", Track(T::LightSet)),
        ("Track", "Announce AnnounceAll Doppler DopplerAll", Track(T::Sound)),
        ("Track", "RailAnnounce RailAnnounceAll", Track(T::RailSound)),
        ("Track", "Marker TextMarker", Track(T::Marker)),
        ("Track", "Accuracy Adhesion Pattern PLimit Buffer MicSound PreTrain Switch SwitchT \
            PlayerPath RailBuffer RailAccuracy RailAdhesion PowerSupply PowerSupplyEnd Run Flange", NoEffect),
        ("Track", "PatternObj PatternEnd RailSound CurveTransition PitchTransition", Hmmsim),
        // OpenBVE takes these two under any `With`.
        ("Route", "Run Flange", NoEffect), ("Structure", "Run Flange", NoEffect),
    ]
};

/// These mean nothing at the end of a name, outside `Track`.
const SUFFIXES: [&str; 4] = [".load", ".params", ".set", ".void"];

static SPELLINGS: LazyLock<Vec<(String, Command)>> = LazyLock::new(|| {
    let spell = |&(space, names, command): &(&'static str, &'static str, Command)| {
        let dot = if space.is_empty() { "" } else { "." };
        names.split(' ').map(move |name| (format!("{space}{dot}{name}"), command))
    };
    COMMANDS.iter().flat_map(spell).collect()
});

static BY_KEY: LazyLock<HashMap<String, Command>> = LazyLock::new(|| {
    SPELLINGS.iter().map(|(name, command)| (name.to_ascii_lowercase(), *command)).collect()
});

/// Why a name is no command.
pub(super) enum Fault {
    Unknown,
    BadIndex,
    /// A `Track` command's name ends in what were meant as its arguments.
    TextAfterArguments,
}

/// The `With` or `[Section]` in force, which completes names.
#[derive(Default)]
pub(super) struct Namespace {
    prefix: String,
    /// Whether names without a dot take it too.
    is_section: bool,
    /// The last name in full, in lower case and without its indices.
    key: String,
}

impl Namespace {
    pub(super) fn enter(&mut self, prefix: &str, is_section: bool) {
        // It is copied for every name, and no command's is nearly as long.
        const LONGEST: usize = 64;
        self.prefix = prefix[..prefix.floor_char_boundary(LONGEST)].to_ascii_lowercase();
        self.is_section = is_section;
    }

    pub(super) fn is(&self, section: &str) -> bool {
        self.is_section && self.prefix == section
    }

    /// The command that a name stands for here, and its two indices.
    pub(super) fn resolve(&mut self, name: &str) -> Result<(Command, [i32; 2]), Fault> {
        let bare = [
            ("cycle", Command::Cycle(Structure::Ground)),
            ("signal", Command::Define(Structure::Signal)),
        ];
        if let Some(&(_, command)) = bare.iter().find(|(section, _)| self.is(section))
            && let Some(index) = lenient_integer(name)
        {
            return Ok((command, [index, 0]));
        }
        let key = &mut self.key;
        key.clear();
        if name.starts_with('.') || self.is_section {
            key.push_str(&self.prefix);
            key.push('.');
        }
        key.push_str(name.strip_prefix('.').unwrap_or(name));
        key.make_ascii_lowercase();

        let group = key.find('(').zip(key.rfind(')')).filter(|(open, close)| open < close);
        let indices = group.map_or(Some([0, 0]), |(open, close)| indices(&key[open + 1..close]));
        if let Some((open, close)) = group {
            key.replace_range(open..=close, "");
        }
        key.retain(|c| !c.is_whitespace());
        if key.starts_with("texture.") {
            key.replace_range(.."texture".len(), "structure");
        }
        for suffix in SUFFIXES {
            if key.ends_with(suffix) && !key.starts_with("track.") {
                key.truncate(key.len() - suffix.len());
            }
        }
        match *BY_KEY.get(key).ok_or(Fault::Unknown)? {
            Command::NoEffect => Ok((Command::NoEffect, [0, 0])),
            Command::Track(_) if group.is_some() => Err(Fault::TextAfterArguments),
            command => Ok((command, indices.ok_or(Fault::BadIndex)?)),
        }
    }

    /// Advice on the last name, which was unknown.
    pub(super) fn advice(&self) -> Option<String> {
        let names = || SPELLINGS.iter().map(|(name, _)| name.as_str());
        let (space, last) = self.key.split_once('.').unwrap_or(("", &self.key));
        let is_namesake = |name: &&str| {
            name.split_once('.').is_some_and(|(_, other)| other.eq_ignore_ascii_case(last))
        };
        let in_space = names().filter_map(|name| name.split_once('.'));
        let in_space = in_space.filter(|(other, _)| other.eq_ignore_ascii_case(space));
        // Within a namespace, its name alone would make every command seem a near miss.
        let elsewhere = names().filter(|name| {
            name.split_once('.').is_none_or(|(other, _)| !other.eq_ignore_ascii_case(space))
        });
        did_you_mean(last, in_space.map(|(_, name)| name))
            .or_else(|| names().rfind(is_namesake).map(|name| format!("did you mean `{name}`?")))
            .or_else(|| did_you_mean(&self.key, elsewhere.chain(["With"])))
    }
}

fn indices(text: &str) -> Option<[i32; 2]> {
    let (first, second) = text.split_once(';').unwrap_or((text, ""));
    let index = |text| if trim(text).is_empty() { Some(0) } else { lenient_integer(trim(text)) };
    Some([index(first)?, index(second)?])
}
