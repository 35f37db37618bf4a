//! From the lines of `lod.cfg` to its sections.

use alloc::{collections::BTreeMap, format, vec::Vec};

use crate::config::{Body, SWITCHES};
use crate::diagnostic::{Report, Shown};
use crate::suggest::closest;
use crate::syntax::{Line, Token, lines};
use crate::{Level, LodCfg, Override, Parsed, Parts, Section, SectionName, Severity, Span};

#[derive(Clone, Copy)]
enum Place {
    BeforeSections,
    Cars(SectionName),
    Parts,
    /// Its header was reported, so its lines need not be.
    Unknown,
}

/// A section whose `Same` is not resolved yet, since it may point further down the file.
#[derive(Default)]
struct Draft<'a> {
    header: Span,
    section: Section,
    /// The valid keys, other than `Same`.
    keys: Vec<Span>,
    same: Option<Token<'a>>,
    /// The line of the level at each distance, by its bits and its `!`.
    distances: BTreeMap<(u32, bool), Span>,
}

impl LodCfg {
    /// Reads a file: UTF-8 or UTF-16 with a byte-order mark, or else Windows-1252.
    pub fn read(bytes: &[u8]) -> Parsed<Self> {
        Parsed::with(bytes, lod_cfg)
    }
}

fn lod_cfg(text: &str, report: &mut Report) -> LodCfg {
    let mut drafts = BTreeMap::<SectionName, Draft>::new();
    let mut parts = Parts::default();
    let mut place = Place::BeforeSections;
    for line in lines(text) {
        match (line, place) {
            (Line::Header { name, after }, _) => {
                place = read_header(name, after, report);
                if let Place::Cars(section) = place {
                    drafts
                        .entry(section)
                        .or_insert(Draft { header: name.span(), ..Draft::default() });
                }
            }
            (_, Place::Unknown) => {}
            (Line::Other(line), _) => report.warn(
                line.span(),
                "expected `[Section]`, `Key = value` or a `;` comment, so the line is ignored",
            ),
            (Line::Entry { key, .. }, Place::BeforeSections) => report.warn(
                key.span(),
                "this line is in no section, so it is ignored; put `[Default]` above it",
            ),
            (Line::Entry { key, value }, Place::Cars(name)) => {
                drafts.entry(name).or_default().read_entry(key, value, report);
            }
            (Line::Entry { key, value }, Place::Parts) => {
                match Override::ALL.into_iter().find(|list| key.is(list.key())) {
                    Some(list) => parts.read_list(list, value, report),
                    None => {
                        unknown_key(key, part_keys(), (car_keys(), "[Default] or [CarN]"), report)
                    }
                }
            }
        }
    }
    LodCfg { sections: resolve(drafts, report), parts }
}

fn read_header(name: Token, after: Option<Token>, report: &mut Report) -> Place {
    match after {
        None => report.warn(name.span(), "this section's name has no closing `]`"),
        Some(extra) if !extra.text.is_empty() => {
            report.warn(extra.span(), "text after a section's name is ignored");
        }
        Some(_) => {}
    }
    if let Some(section) = SectionName::read(name.text) {
        return Place::Cars(section);
    }
    if name.is("Parts") {
        return Place::Parts;
    }
    let message = format!(
        "unknown section {} is ignored; the sections are Default, Car0, Car1... and Parts",
        Shown(name.text)
    );
    report.suggest(name.span(), message, closest(name.text, ["Default", "Parts"]));
    Place::Unknown
}

fn car_keys() -> impl Iterator<Item = &'static str> {
    SWITCHES.into_iter().map(|(key, _)| key).chain(["Level", "Same"])
}

fn part_keys() -> impl Iterator<Item = &'static str> {
    Override::ALL.into_iter().map(Override::key)
}

fn unknown_key(
    key: Token,
    known: impl Iterator<Item = &'static str>,
    (mut elsewhere, their_section): (impl Iterator<Item = &'static str>, &str),
    report: &mut Report,
) {
    let shown = Shown(key.text);
    if elsewhere.any(|word| key.is(word)) {
        report.warn(key.span(), format!("{shown} belongs in {their_section}, so it is ignored"));
    } else {
        report.suggest(
            key.span(),
            format!("unknown key {shown} is ignored"),
            closest(key.text, known),
        );
    }
}

fn read_switch(value: Token, report: &mut Report) -> Option<bool> {
    let word = value.unquoted(report);
    let is_any = |words: [&str; 4]| words.into_iter().any(|known| word.is(known));
    if is_any(["true", "yes", "on", "1"]) {
        Some(true)
    } else if is_any(["false", "no", "off", "0"]) {
        Some(false)
    } else {
        let message = format!("{} is not true or false, so the line is ignored", Shown(word.text));
        report.suggest(word.span(), message, closest(word.text, ["true", "false"]));
        None
    }
}

impl<'a> Draft<'a> {
    fn read_entry(&mut self, key: Token, value: Token<'a>, report: &mut Report) {
        if key.is("Same") {
            self.same = Some(value.unquoted(report));
        } else if key.is("Level") {
            if let Some(level) = Level::read(value, report) {
                self.note_tie(&level, report);
                self.section.levels.push(level);
                self.keys.push(key.span());
            }
        } else if let Some((_, field)) = SWITCHES.into_iter().find(|(name, _)| key.is(name)) {
            if let Some(on) = read_switch(value, report) {
                *field(&mut self.section) = on;
                self.keys.push(key.span());
            }
        } else {
            unknown_key(key, car_keys(), (part_keys(), "[Parts]"), report);
        }
    }

    fn note_tie(&mut self, level: &Level, report: &mut Report) {
        let distance = (level.distance.to_bits(), level.fixed);
        if let Some(earlier) = self.distances.insert(distance, level.distance_span) {
            let line = level.distance_span.line;
            let message = format!("line {line} has the same distance, and replaces this level");
            report.add(Severity::Note, earlier, message, None);
        }
    }
}

fn resolve(
    drafts: BTreeMap<SectionName, Draft>,
    report: &mut Report,
) -> BTreeMap<SectionName, (Span, Body)> {
    let targets: Vec<_> = drafts
        .iter()
        .map(|(&name, draft)| same_target(name, draft.same?, &drafts, report))
        .collect();
    let mut sections = BTreeMap::new();
    for ((name, draft), target) in drafts.into_iter().zip(targets) {
        let body = match target {
            Some(target) => {
                for &key in &draft.keys {
                    report.warn(
                        key,
                        format!("this section is a copy of [{target}], so the key is ignored"),
                    );
                }
                Body::Same(target)
            }
            // With nothing but a broken `Same`, the car follows [Default].
            None if draft.same.is_some() && draft.keys.is_empty() => continue,
            None => Body::Own(draft.section),
        };
        sections.insert(name, (draft.header, body));
    }
    sections
}

fn same_target(
    name: SectionName,
    same: Token,
    drafts: &BTreeMap<SectionName, Draft>,
    report: &mut Report,
) -> Option<SectionName> {
    let target = SectionName::copied_by(same.text);
    let problem = match target.and_then(|target| drafts.get(&target)) {
        None => "is not a [Default] or [CarN] section of this file",
        Some(_) if target == Some(name) => "is this very section",
        Some(Draft { same: Some(_), .. }) => "has a `Same` of its own, and copies do not chain",
        Some(_) => return target,
    };
    let suggestion = closest(same.text, ["Default"]).filter(|_| target.is_none());
    let message = format!("{} {problem}, so `Same` is ignored", Shown(same.text));
    report.suggest(same.span(), message, suggestion);
    None
}
