//! Changing a `lod.cfg` that a person wrote.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use crate::config::{Body, SWITCHES};
use crate::diagnostic::Report;
use crate::syntax::{Line, Token, lines};
use crate::write::{level_lines, pattern_line, switch_lines};
use crate::{
    Level, LodCfg, MAX_PATTERNS, Override, Parsed, Pattern, Section, SectionName, WriteError,
};

/// Gives some cars new settings by changing as few lines as it can. Every other car keeps its own.
///
/// ```
/// use railod_lodcfg::{Level, LodCfg, Object, Revision, Section};
///
/// let old = LodCfg::read(b"[Car0] ; the cab\nLevel = 300, old.csv\nKeepLights = no\n");
/// let levels = vec![Level::new(200.0, false, Object::Model("new.b3d".into()))];
///
/// let mut revision = Revision::of(&old);
/// revision.set_car(0, Section { levels, ..old.value.for_car(0).clone() }, Vec::new());
///
/// let mut text = old.source.text.clone();
/// for (range, new) in revision.edits()?.into_iter().rev() {
///     text.replace_range(range, &new);
/// }
/// assert_eq!(text, "[Car0] ; the cab\nLevel = 200, new.b3d\nKeepLights = no\n");
/// # Ok::<(), railod_lodcfg::WriteError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Revision<'a> {
    old: &'a Parsed<LodCfg>,
    /// Each with a note for its first levels.
    wanted: BTreeMap<SectionName, (Section, Vec<String>)>,
    patterns: Vec<(Override, Pattern)>,
}

/// The whole lines of one section, wherever its parts stand.
#[derive(Default)]
struct Lines {
    /// The end of its first header's line.
    top: usize,
    levels: Vec<Range<usize>>,
    switches: Vec<Range<usize>>,
    /// Each with the section that it names.
    sames: Vec<(Range<usize>, Option<SectionName>)>,
}

impl<'a> Revision<'a> {
    /// No changes yet.
    pub fn of(old: &'a Parsed<LodCfg>) -> Self {
        Self { old, wanted: BTreeMap::new(), patterns: Vec::new() }
    }

    /// Gives a car these settings, with `notes[i]` as a comment beside level `i`.
    /// A level that came from the old file keeps its line as it was written.
    pub fn set_car(&mut self, car: usize, section: Section, notes: Vec<String>) {
        self.wanted.insert(SectionName::Car(car), (section, notes));
    }

    /// Adds a pattern to a list in `[Parts]`, unless it is there. Returns whether it did.
    pub fn add_pattern(&mut self, list: Override, pattern: &Pattern) -> bool {
        let new = (list, pattern.clone());
        let is_new =
            !self.old.value.parts.list(list).contains(pattern) && !self.patterns.contains(&new);
        self.patterns.extend(is_new.then_some(new));
        is_new
    }

    /// Ranges of the old text, in order and apart, each with what takes its place. New lines end in `\n`.
    pub fn edits(mut self) -> Result<Vec<(Range<usize>, String)>, WriteError> {
        let text = &self.old.source.text;
        let layout = layout(text);
        self.hold_copies_still(&layout);
        let (mut edits, mut ending) = (Vec::new(), String::new());
        let mut originals: Vec<(SectionName, &Section)> = Vec::new();
        for (&name, (section, notes)) in &self.wanted {
            let (old, lines) = (self.body(name), layout.get(&name));
            let original =
                originals.iter().find(|(_, other)| *other == section).map(|(name, _)| *name);
            let mut gone: Vec<_> =
                lines.iter().flat_map(|lines| &lines.sames).map(|same| same.0.clone()).collect();
            let new = match (old, original) {
                (Some(&Body::Same(copied)), Some(original)) if copied == original => continue,
                (Some(Body::Own(own)), _) => {
                    let is_wanted =
                        |level: &&Level| section.levels.iter().any(|new| is_same_line(new, level));
                    let dropped = own.levels.iter().filter(|level| !is_wanted(level));
                    gone.extend(dropped.map(|level| line_at(text, level.distance_span.start)));
                    let mut new = self.level_lines(section, notes, &own.levels)?;
                    if switch_lines(own) != switch_lines(section) {
                        gone.extend(lines.iter().flat_map(|lines| lines.switches.clone()));
                        new.extend(switch_lines(section));
                    }
                    originals.push((name, section));
                    new
                }
                (_, original) => {
                    // Beside a `Same` these were ignored, and must not wake.
                    gone.extend(
                        lines
                            .iter()
                            .flat_map(|lines| lines.levels.iter().chain(&lines.switches))
                            .cloned(),
                    );
                    match original {
                        Some(original) => format!("Same = {original}\n"),
                        None => {
                            originals.push((name, section));
                            self.level_lines(section, notes, &[])? + &switch_lines(section).concat()
                        }
                    }
                }
            };
            edits.extend(gone.into_iter().map(|line| (line, String::new())));
            match lines {
                Some(&Lines { top, .. }) => {
                    edits.push((top..top, on_a_new_line(&text[..top], new)))
                }
                None => ending += &format!("\n[{name}]\n{new}"),
            }
        }
        ending += &self.parts()?;
        edits.push((text.len()..text.len(), on_a_new_line(text, ending)));
        edits.retain(|(range, new)| !range.is_empty() || !new.is_empty());
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        Ok(edits)
    }

    fn body(&self, name: SectionName) -> Option<&'a Body> {
        self.old.value.sections.get(&name).map(|(_, body)| body)
    }

    /// A section whose `Same` names one that changes gets the settings that it has now, written out.
    fn hold_copies_still(&mut self, layout: &BTreeMap<SectionName, Lines>) {
        let sames = layout.iter().flat_map(|(&name, lines)| {
            lines.sames.iter().filter_map(move |&(_, copied)| Some((copied?, name)))
        });
        let mut copies = BTreeMap::<_, BTreeSet<_>>::new();
        sames.for_each(|(copied, name)| _ = copies.entry(copied).or_default().insert(name));
        let mut changed: Vec<_> = self.wanted.keys().copied().collect();
        while let Some(copied) = changed.pop() {
            for name in copies.remove(&copied).into_iter().flatten() {
                self.wanted.entry(name).or_insert_with(|| {
                    changed.push(name);
                    (self.old.value.for_section(name).clone(), Vec::new())
                });
            }
        }
    }

    /// The lines for those of a section's levels that are not `there` already.
    fn level_lines(
        &self,
        section: &Section,
        notes: &[String],
        there: &[Level],
    ) -> Result<String, WriteError> {
        let text = &self.old.source.text;
        let is_in = |levels: &[Level], level| levels.iter().any(|old| is_same_line(old, level));
        let notes = notes.iter().map(String::as_str).chain(core::iter::repeat(""));
        let (old, new): (Vec<_>, Vec<_>) =
            (section.levels.iter().zip(notes)).filter(|(level, _)| !is_in(there, level)).partition(
                |(level, _)| self.old.value.sections().any(|(_, old)| is_in(&old.levels, level)),
            );
        let as_written = old.into_iter().map(|(level, _)| {
            format!(
                "{}\n",
                text[line_at(text, level.distance_span.start)].trim_end_matches(['\r', '\n'])
            )
        });
        Ok(level_lines(new.into_iter())?.into_iter().chain(as_written).collect())
    }

    fn parts(&self) -> Result<String, WriteError> {
        if self.patterns.is_empty() {
            return Ok(String::new());
        } else if self.old.value.parts.len() + self.patterns.len() > MAX_PATTERNS {
            return Err(WriteError::TooLarge);
        }
        let lines = self.patterns.iter().map(|(list, pattern)| pattern_line(*list, pattern));
        Ok(format!("\n[Parts]\n{}", lines.collect::<Result<String, _>>()?))
    }
}

fn is_same_line(a: &Level, b: &Level) -> bool {
    a == b && a.distance_span == b.distance_span
}

fn on_a_new_line(before: &str, lines: String) -> String {
    let is_mid_line = !before.is_empty() && !before.ends_with(['\r', '\n']);
    if is_mid_line && !lines.is_empty() { format!("\n{lines}") } else { lines }
}

/// The line that holds a byte, with its ending.
fn line_at(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind(['\r', '\n']).map_or(0, |end| end + 1);
    let end = text[at..].find(['\r', '\n']).map_or(text.len(), |end| at + end + 1);
    start..end + usize::from(text[..end].ends_with('\r') && text[end..].starts_with('\n'))
}

fn layout(text: &str) -> BTreeMap<SectionName, Lines> {
    let (mut sections, mut current) = (BTreeMap::<_, Lines>::new(), None);
    let whole = |token: Token| line_at(text, token.span().start);
    for line in lines(text) {
        match (line, current.and_then(|name| sections.get_mut(&name))) {
            (Line::Header { name, .. }, _) => {
                current = SectionName::read(name.text);
                if let Some(section) = current {
                    sections
                        .entry(section)
                        .or_insert(Lines { top: whole(name).end, ..Lines::default() });
                }
            }
            (Line::Entry { key, value }, Some(lines)) if key.is("Same") => {
                let copied = value.unquoted(&mut Report::default());
                lines.sames.push((whole(key), SectionName::copied_by(copied.text)));
            }
            (Line::Entry { key, .. }, Some(lines)) if key.is("Level") => {
                lines.levels.push(whole(key))
            }
            (Line::Entry { key, .. }, Some(lines))
                if SWITCHES.iter().any(|(name, _)| key.is(name)) =>
            {
                lines.switches.push(whole(key));
            }
            _ => {}
        }
    }
    sections
}
