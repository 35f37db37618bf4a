//! One `.animated` file, with the files that it names found but not loaded.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

use crate::ini::{self, Keys, Section};
use crate::reader::{Mention, Reader};
use crate::text::{strict_number, trim};
use crate::{
    Animation, Channel, Damping, Diagnostic, Format, Formula, FormulaError, formats, limits,
};

pub(crate) struct Container {
    pub(super) entries: Vec<Entry>,
}

pub(super) enum Entry {
    Include { file: Mention, offset: Vec3 },
    Object { states: Vec<Option<Mention>>, position: Vec3, animation: Option<Arc<Animation>> },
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

pub(super) fn parse(reader: &Reader) -> Result<Container, Diagnostic> {
    let (mut entries, mut states) = (Vec::new(), 0);
    for section in ini::sections(reader) {
        match section.name.as_str() {
            "include" => include(reader, &section, &mut entries)?,
            "object" => {
                let keys = Keys::read(reader, section.lines(), OBJECT_KEYS);
                states += keys.get("States").map_or(0, |list| list.split(',').count());
                reader.within(section.header, states, limits::PIECES, "states")?;
                entries.push(object(reader, &section, &keys));
                reader.within(section.header, entries.len(), limits::PARTS, "parts")?;
            }
            "sound" | "statechangesound" => {}
            _ => section.unknown(reader, &["Include", "Object", "Sound", "StateChangeSound"]),
        }
    }
    Ok(Container { entries })
}

fn include(reader: &Reader, section: &Section, entries: &mut Vec<Entry>) -> Result<(), Diagnostic> {
    let keys = Keys::read(reader, section.lines().filter(|line| line.contains('=')), &["Position"]);
    let offset = position(reader, &keys);
    for line in section.lines().filter(|line| !line.contains('=')) {
        entries.extend(
            reader.file(line, line, NOT_INCLUDED).map(|file| Entry::Include { file, offset }),
        );
        reader.within(line, entries.len(), limits::PARTS, "parts")?;
    }
    Ok(())
}

fn position(reader: &Reader, keys: &Keys) -> Vec3 {
    DVec3::from(keys.numbers(reader, "Position").unwrap_or_default()).as_vec3()
}

fn object(reader: &Reader, section: &Section, keys: &Keys) -> Entry {
    let state = |name: &str| {
        if name.is_empty() || name.eq_ignore_ascii_case("null") {
            return None;
        }
        let file = reader.file(name, name, EMPTY_STATE)?;
        if is_container(&file) {
            reader.warn(name, format_args!("a state cannot be an .animated file; {EMPTY_STATE}"));
            return None;
        }
        Some(file)
    };
    let states: Vec<_> = match keys.get("States") {
        Some(list) => list.split(',').map(trim).map(state).collect(),
        None => {
            reader.warn(section.header, "this object has no `States`, and draws nothing");
            Vec::new()
        }
    };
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
        let formula = formula.or_else(|| {
            value("FunctionRPN").and_then(|text| self.checked(text, Formula::parse_postfix(text)))
        });
        if let (None, Some(script)) = (&formula, value("Script")) {
            self.reader.note(script, "C# scripts are never run, so this one has no effect");
            self.unknown_motion = true;
        }
        formula
    }

    fn checked(&self, text: &str, compiled: Result<Formula, FormulaError>) -> Option<Formula> {
        let warn = |fault: &FormulaError, outcome: &str| {
            let at = text.get(fault.bytes.clone()).unwrap_or(text);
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
