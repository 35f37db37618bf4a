//! One `.animated` file, with the files that it names found but not loaded.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

use super::{Listed, Outline, OutlineKind, OutlineSection};
use crate::ini::{self, Keys, Section};
use crate::reader::{Mention, Reader};
use crate::text::{lenient_number, strict_number, trim};
use crate::{
    Animation, Channel, Damping, Diagnostic, Format, Formula, FormulaError, Role, formats, limits,
};

pub(crate) struct Container {
    pub(super) entries: Vec<Entry>,
    pub(super) outline: Outline,
}

pub(super) enum Entry {
    Include {
        file: Mention,
        offset: Vec3,
    },
    Object {
        states: Vec<Option<Mention>>,
        position: Vec3,
        animation: Option<Arc<Animation>>,
    },
    /// OpenBVE moves the part before a `[StateChangeSound]` to a list that a car does not draw.
    TakeLastPart,
}

pub(super) const NOT_INCLUDED: &str = "it is left out";
pub(super) const EMPTY_STATE: &str = "this state draws nothing";

macro_rules! keys {
    (channels: $($channel:literal)+; others: $($other:literal)+) => {
        &[$(concat!($channel, "Function"), concat!($channel, "FunctionRPN"), concat!($channel, "Script"),)+ $($other),+]
    };
}

const OBJECT_KEYS: &[&str] = keys! {
    channels: "State" "TranslateX" "TranslateY" "TranslateZ" "RotateX" "RotateY" "RotateZ"
        "ScaleX" "ScaleY" "ScaleZ" "TextureShiftX" "TextureShiftY" "TrackFollower";
    others: "States" "Position" "RefreshRate" "TextureOverride" "Axles"
        "TranslateXDirection" "TranslateYDirection" "TranslateZDirection"
        "RotateXDirection" "RotateYDirection" "RotateZDirection"
        "RotateXDamping" "RotateYDamping" "RotateZDamping"
        "TextureShiftXDirection" "TextureShiftYDirection"
};

pub(super) fn is_container(file: &Mention) -> bool {
    formats::by_extension(file.path()) == Some(Format::Animated)
}

/// Each name in a list, and what it brings in.
type Files<'a> = Vec<(&'a str, Option<Mention>)>;

pub(super) fn parse(reader: &Reader) -> Result<Container, Diagnostic> {
    let (mut entries, mut sections, mut states) = (Vec::new(), Vec::new(), 0);
    for section in ini::sections(reader) {
        match section.name.as_str() {
            "include" => {
                let keys = section.lines().filter(|line| line.contains('='));
                let keys = Keys::read(reader, keys, &["Position"]);
                let (files, offset) = (included(reader, &section)?, position(reader, &keys));
                sections.push(outline(reader, OutlineKind::Include, &section, &keys, &files));
                let found = files.into_iter().filter_map(|(_, file)| file);
                entries.extend(found.map(|file| Entry::Include { file, offset }));
            }
            "object" => {
                let keys = Keys::read(reader, section.lines(), OBJECT_KEYS);
                let names = keys.get("States").map(|list| section.with_commas(list));
                let names = names.into_iter().flat_map(|list| list.split(',').map(trim));
                states += names.clone().count();
                reader.within(section.header, states, limits::PIECES, "states")?;
                let files = names.map(|name| (name, state(reader, name))).collect();
                sections.push(outline(reader, OutlineKind::Object, &section, &keys, &files));
                entries.push(object(reader, &section, &keys, files));
            }
            "sound" => _ = has_sound(reader, &section),
            "statechangesound" => {
                if has_sound(reader, &section) && reader.loader.draws_as_openbve() {
                    entries.push(Entry::TakeLastPart);
                }
            }
            _ => section.unknown(reader, &["Include", "Object", "Sound", "StateChangeSound"]),
        }
        reader.within(section.header, entries.len(), limits::PARTS, "parts")?;
    }
    Ok(Container { entries, outline: Outline { encoding: reader.source.encoding, sections } })
}

fn outline(
    reader: &Reader,
    kind: OutlineKind,
    section: &Section,
    keys: &Keys,
    files: &Files,
) -> OutlineSection {
    let range = |slice| reader.source.range_of(slice).unwrap_or_default();
    let listed = |&(name, ref file): &(_, Option<Mention>)| Listed {
        name: range(name),
        file: file.as_ref().map(|file| file.path().into()),
    };
    OutlineSection {
        kind,
        body: range(section.body),
        keys: keys.iter().map(|(key, value)| (key, range(section.with_commas(value)))).collect(),
        refresh: keys.get("RefreshRate").and_then(lenient_number).unwrap_or(0.0).max(0.0),
        files: files.iter().map(listed).collect(),
    }
}

fn included<'a>(reader: &Reader, section: &Section<'a>) -> Result<Files<'a>, Diagnostic> {
    let (mut files, mut has_ended) = (Files::new(), false);
    for name in section.lines().filter(|line| !line.contains('=')) {
        // OpenBVE takes no drive letter, `??` or final comma here.
        let is_plain = !name.contains([':', '?']) && section.with_commas(name) == name;
        let is_sought = !reader.loader.draws_as_openbve() || (is_plain && !has_ended);
        let file = is_sought.then(|| reader.file(name, name, Role::Model, NOT_INCLUDED)).flatten();
        has_ended |= file.is_none();
        files.push((name, file));
        reader.within(name, files.len(), limits::PARTS, "parts")?;
    }
    Ok(files)
}

/// Records a section's sounds. Whether OpenBVE takes it for a sound at all.
fn has_sound(reader: &Reader, section: &Section) -> bool {
    let (folder, mut is_valid) = (reader.source.folder(), false);
    for (key, value) in section.pairs() {
        if key == "filename" {
            reader.needs(folder, value, value, Role::Sound);
            is_valid |= reader.loader.resolve(folder, value).is_some();
        } else if key == "filenames" {
            value
                .split(',')
                .map(trim)
                .for_each(|name| _ = reader.needs(folder, name, name, Role::Sound));
            is_valid = true;
        }
    }
    is_valid
}

fn position(reader: &Reader, keys: &Keys) -> Vec3 {
    DVec3::from(keys.numbers(reader, "Position").unwrap_or_default()).as_vec3()
}

fn state(reader: &Reader, name: &str) -> Option<Mention> {
    let has_drive = reader.loader.draws_as_openbve() && name.contains(':');
    if name.is_empty() || name.eq_ignore_ascii_case("null") || has_drive {
        return None;
    }
    let file = reader.file(name, name, Role::Model, EMPTY_STATE)?;
    if is_container(&file) {
        reader.warn(name, format_args!("a state cannot be an .animated file; {EMPTY_STATE}"));
        return None;
    }
    Some(file)
}

fn object(reader: &Reader, section: &Section, keys: &Keys, files: Files) -> Entry {
    let has_choice = keys.iter().any(|(key, _)| key.starts_with("State") && key != "States");
    match files[..] {
        [] => reader.warn(section.header, "this object has no `States`, and draws nothing"),
        [_, .., (last @ "", _)] if !has_choice => reader.warn(
            last,
            "the final comma adds an empty state; a train shows the last state, and so nothing",
        ),
        _ => {}
    }
    let states: Vec<_> = files.into_iter().map(|(_, file)| file).collect();
    let mut channels = Channels { reader, keys, unknown_motion: false };
    let animation = channels.animation();
    // With several states and no formula, which one shows depends on where the part is used.
    let changes =
        animation.formulas().next().is_some() || channels.unknown_motion || states.len() > 1;
    Entry::Object {
        states,
        position: position(reader, keys),
        animation: changes.then(|| Arc::new(animation)),
    }
}

struct Channels<'a> {
    reader: &'a Reader<'a>,
    keys: &'a Keys<'a>,
    unknown_motion: bool,
}

impl Channels<'_> {
    fn animation(&mut self) -> Animation {
        let (reader, keys) = (self.reader, self.keys);
        let mut animation = Animation { state: self.formula("State"), ..Animation::default() };
        for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
            let direction = |kind| {
                keys.numbers(reader, &format!("{kind}{letter}Direction"))
                    .map_or(DVec3::AXES[axis], DVec3::from)
            };
            let translate = self.formula(&format!("Translate{letter}"));
            animation.translate[axis] =
                translate.map(|formula| Channel { formula, direction: direction("Translate") });
            animation.rotate[axis] = self.formula(&format!("Rotate{letter}")).and_then(|formula| {
                Some(Channel { formula, direction: direction("Rotate").try_normalize()? })
            });
            animation.damping[axis] =
                keys.get(&format!("Rotate{letter}Damping")).and_then(|value| self.damping(value));
            animation.scale[axis] = self.formula(&format!("Scale{letter}"));
        }
        for (axis, letter) in ["X", "Y"].into_iter().enumerate() {
            let direction = keys.numbers(reader, &format!("TextureShift{letter}Direction"));
            let direction = direction.map_or(DVec2::AXES[axis], DVec2::from).as_vec2();
            let formula = self.formula(&format!("TextureShift{letter}"));
            animation.texture_shift[axis] = formula.map(|formula| Channel { formula, direction });
        }
        animation.refresh =
            keys.get("RefreshRate").map_or(0.0, |value| reader.number(value, 0.0).max(0.0));
        if keys.get("TextureOverride").is_some_and(|value| value.eq_ignore_ascii_case("timetable"))
        {
            animation.state = Formula::parse("if[timetable, 0, -1]").ok();
        }
        if self.formula("TrackFollower").is_some() {
            self.unknown_motion = true;
            let at = keys.get("TrackFollowerFunction").unwrap_or("");
            reader.note(at, "there is no track to follow, so the part stays where it is");
        }
        animation
    }

    /// The channel's function, else its postfix function. One that does not compile is absent.
    fn formula(&mut self, channel: &str) -> Option<Formula> {
        let value = |suffix| self.keys.get(&format!("{channel}{suffix}"));
        let formula = value("Function").and_then(|text| self.checked(text, Formula::parse(text)));
        // OpenBVE tries only the first of them that is written.
        if self.reader.loader.draws_as_openbve() && value("Function").is_some() {
            return formula.filter(Formula::runs_in_openbve);
        }
        let formula = formula.or_else(|| {
            value("FunctionRPN").and_then(|text| self.checked(text, Formula::parse_postfix(text)))
        });
        if let (None, Some(script)) = (&formula, value("Script")) {
            self.reader.note(script, "C# scripts are never run, so this one has no effect");
            let file = trim(script.split('?').next().unwrap_or(script));
            self.reader.needs(self.reader.source.folder(), script, file, Role::Script);
            self.unknown_motion = true;
        }
        formula
    }

    fn checked(&self, text: &str, compiled: Result<Formula, FormulaError>) -> Option<Formula> {
        let warn = |fault: &FormulaError, outcome: &str| {
            let at = text.get(fault.bytes.clone()).filter(|_| !self.reader.is_undecoded(text));
            let at = at.unwrap_or(text);
            self.reader
                .advise(at, format_args!("{}{outcome}", fault.message), || fault.help.clone());
        };
        let formula = compiled.inspect_err(|fault| warn(fault, "; the formula is ignored")).ok()?;
        formula.caveat().inspect(|caveat| warn(caveat, ""));
        Some(formula)
    }

    fn damping(&self, value: &str) -> Option<Damping> {
        let positive = |text| strict_number(trim(text)).filter(|&number| number > 0.0);
        let damping = value.split_once(',').and_then(|(frequency, ratio)| {
            Some(Damping { frequency: positive(frequency)?, ratio: positive(ratio)? })
        });
        if damping.is_none() {
            self.reader
                .warn(value, "damping takes a frequency and a ratio, both above 0; it is ignored");
        }
        damping
    }
}
