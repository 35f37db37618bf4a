use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::fmt;
use core::iter::repeat;

use crate::config::{SWITCHES, Switch};
use crate::diagnostic::Shown;
use crate::level::is_msts_shape;
use crate::{
    Level, MAX_FILE_BYTES, MAX_PATTERNS, Object, Override, Parts, Pattern, Section, SectionName,
};

/// Something that `lod.cfg` cannot say.
#[derive(Clone, Debug, PartialEq)]
pub enum WriteError {
    /// A name is blank, or holds a double quote or a control character.
    Name(String),
    /// A level's model is an MSTS shape.
    Shape(String),
    /// A distance is negative or not finite.
    Distance(f32),
    /// A section was written twice.
    Repeated(SectionName),
    /// `Same` names a section that is missing, or is itself a copy.
    NotCopyable(SectionName),
    /// The file would pass [`MAX_FILE_BYTES`] or [`MAX_PATTERNS`].
    TooLarge,
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(
                f,
                "lod.cfg cannot name {}: it is blank, or holds a double quote or a control character",
                Shown(name)
            ),
            Self::Shape(name) => write!(f, "the MSTS shape {} cannot be a level", Shown(name)),
            Self::Distance(distance) => write!(f, "a level cannot start at {distance} m"),
            Self::Repeated(name) => write!(f, "[{name}] is written twice"),
            Self::NotCopyable(name) => write!(f, "[{name}] has no settings of its own to copy"),
            Self::TooLarge => write!(
                f,
                "lod.cfg would pass its limit of {MAX_FILE_BYTES} bytes or {MAX_PATTERNS} patterns"
            ),
        }
    }
}

impl core::error::Error for WriteError {}

/// Writes a commented `lod.cfg` that reads back the same. A call that fails writes nothing.
///
/// ```
/// use railod_lodcfg::{Level, LodCfg, Object, Section, SectionName, Writer};
///
/// let levels = vec![Level::new(200.0, false, Object::Model("Lod/Café, far.b3d".into()))];
/// let section = Section { levels, ..Section::default() };
///
/// let mut writer = Writer::new();
/// writer.comment("The driving cars");
/// writer.section(SectionName::Car(0), &section, &["280 triangles"])?;
/// writer.same(SectionName::Car(5), SectionName::Car(0))?;
///
/// assert_eq!(LodCfg::read(&writer.finish()?).value.for_car(5), &section);
/// # Ok::<(), railod_lodcfg::WriteError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Writer {
    text: String,
    /// Each section written, and the one that it copies.
    sections: BTreeMap<SectionName, Option<SectionName>>,
    patterns: usize,
}

impl Writer {
    /// An empty file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds comment lines, directly above whatever comes next. An empty one is a blank line.
    pub fn comment(&mut self, comment: &str) {
        for line in comment.split('\n').map(one_line) {
            self.text += &if line.is_empty() { "\n".into() } else { format!("; {line}\n") };
        }
    }

    /// Adds a section, with `notes[i]` as a comment beside level `i`.
    ///
    /// Switches at their defaults are left out.
    pub fn section(
        &mut self,
        name: SectionName,
        section: &Section,
        notes: &[&str],
    ) -> Result<(), WriteError> {
        let levels =
            level_lines(section.levels.iter().zip(notes.iter().copied().chain(repeat(""))))?;
        self.header(name, None)?;
        self.text.extend(levels.into_iter().chain(switch_lines(section)));
        self.text.push('\n');
        Ok(())
    }

    /// Adds a section that copies another, which may be written before or after it.
    pub fn same(&mut self, name: SectionName, original: SectionName) -> Result<(), WriteError> {
        self.header(name, Some(original))?;
        self.text += &format!("Same = {original}\n\n");
        Ok(())
    }

    /// Adds a `[Parts]` section with a pattern a line, unless it has none. Several add up.
    pub fn parts(&mut self, parts: &Parts) -> Result<(), WriteError> {
        let lines = parts
            .patterns()
            .map(|(list, pattern)| pattern_line(list, pattern))
            .collect::<Result<String, _>>()?;
        if !lines.is_empty() {
            self.text += &format!("[Parts]\n{lines}\n");
        }
        self.patterns += parts.len();
        Ok(())
    }

    /// The file's bytes: plain ASCII where that will do, or else UTF-8 with a byte-order mark.
    pub fn finish(self) -> Result<Vec<u8>, WriteError> {
        for &original in self.sections.values().flatten() {
            if self.sections.get(&original) != Some(&None) {
                return Err(WriteError::NotCopyable(original));
            }
        }
        let mark = if self.text.is_ascii() { "" } else { "\u{feff}" };
        let file = format!("{mark}{}\n", self.text.trim_end());
        if file.len() > MAX_FILE_BYTES || self.patterns > MAX_PATTERNS {
            return Err(WriteError::TooLarge);
        }
        Ok(file.into_bytes())
    }

    fn header(
        &mut self,
        name: SectionName,
        original: Option<SectionName>,
    ) -> Result<(), WriteError> {
        if self.sections.contains_key(&name) {
            return Err(WriteError::Repeated(name));
        }
        self.sections.insert(name, original);
        self.text += &format!("[{name}]\n");
        Ok(())
    }
}

/// A line for each level, with their notes in a column.
pub(crate) fn level_lines<'a>(
    levels: impl Iterator<Item = (&'a Level, &'a str)>,
) -> Result<Vec<String>, WriteError> {
    let lines = levels
        .map(|(level, note)| Ok((level_line(level)?, note)))
        .collect::<Result<Vec<_>, _>>()?;
    let width = lines.iter().map(|(line, _)| line.chars().count()).max().unwrap_or(0).min(60);
    let with_note = |(line, note): (String, &str)| match note {
        "" => format!("{line}\n"),
        _ => format!("{line:width$}  ; {}\n", one_line(note)),
    };
    Ok(lines.into_iter().map(with_note).collect())
}

/// A line for each switch that is not at its default.
pub(crate) fn switch_lines(section: &Section) -> Vec<String> {
    let (mut ours, mut defaults) = (section.clone(), Section::default());
    let line = |(key, field): Switch| {
        let is_on = *field(&mut ours);
        (is_on != *field(&mut defaults)).then(|| format!("{key} = {is_on}\n"))
    };
    SWITCHES.into_iter().filter_map(line).collect()
}

pub(crate) fn pattern_line(list: Override, pattern: &Pattern) -> Result<String, WriteError> {
    Ok(format!("{} = {}\n", list.key(), quote(pattern.text())?))
}

fn level_line(level: &Level) -> Result<String, WriteError> {
    if !(level.distance >= 0.0 && level.distance.is_finite()) {
        return Err(WriteError::Distance(level.distance));
    }
    let object = match &level.object {
        Object::Model(path) if is_msts_shape(path) => return Err(WriteError::Shape(path.clone())),
        Object::Model(path) => quote(path)?,
        Object::StandIn => "@standin".into(),
        Object::None => "@none".into(),
    };
    Ok(format!("Level = {}{}, {object}", level.distance, if level.fixed { "!" } else { "" }))
}

/// The name, in quotes unless it is plainly safe without.
fn quote(name: &str) -> Result<String, WriteError> {
    if name.trim().is_empty() || name.contains(|c: char| c == '"' || c.is_control()) {
        return Err(WriteError::Name(name.into()));
    }
    let plain = name.chars().all(|c| c.is_alphanumeric() || "/\\._-*?".contains(c));
    Ok(if plain { name.into() } else { format!("\"{name}\"") })
}

/// Keeps a comment from starting a line of its own.
fn one_line(text: &str) -> String {
    text.trim_end().replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}
