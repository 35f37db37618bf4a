use alloc::{collections::BTreeMap, vec::Vec};
use core::fmt;

use crate::{Level, Parts, Span};

/// The name of a section that gives levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SectionName {
    /// `[Default]`: every car with no section of its own.
    Default,
    /// `[CarN]`: the car with this index in its own train folder.
    Car(usize),
}

impl SectionName {
    pub(crate) fn read(name: &str) -> Option<Self> {
        if name.eq_ignore_ascii_case("Default") {
            return Some(Self::Default);
        }
        let (word, index) = name.split_at_checked("Car".len())?;
        word.eq_ignore_ascii_case("Car").then_some(Self::Car(index.trim().parse().ok()?))
    }

    /// The section that a `Same` line names.
    pub(crate) fn copied_by(value: &str) -> Option<Self> {
        Self::read(value.trim_matches(['[', ']', ' ']))
    }
}

impl fmt::Display for SectionName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("Default"),
            Self::Car(index) => write!(f, "Car{index}"),
        }
    }
}

/// One car's levels and switches. The default is what a car with no section gets.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// The valid levels, in the file's order.
    pub levels: Vec<Level>,
    /// `KeepLights`: draw the car's own lights with these levels.
    pub keep_lights: bool,
    /// `KeepBogies`: draw the car's own bogies with these levels.
    pub keep_bogies: bool,
    /// `EngineTiers`: use tiers 1 and 2 before the first level.
    pub engine_tiers: bool,
    /// `ScaleWithPreset`: multiply the distances by the preset's scale.
    pub scale_with_preset: bool,
}

const fn built_in() -> Section {
    Section {
        levels: Vec::new(),
        keep_lights: true,
        keep_bogies: false,
        engine_tiers: true,
        scale_with_preset: true,
    }
}

static BUILT_IN: Section = built_in();

impl Default for Section {
    fn default() -> Self {
        built_in()
    }
}

/// A switch's key, and its field in a [`Section`].
pub(crate) type Switch = (&'static str, fn(&mut Section) -> &mut bool);

pub(crate) const SWITCHES: [Switch; 4] = [
    ("KeepLights", |section| &mut section.keep_lights),
    ("KeepBogies", |section| &mut section.keep_bogies),
    ("EngineTiers", |section| &mut section.engine_tiers),
    ("ScaleWithPreset", |section| &mut section.scale_with_preset),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Body {
    Own(Section),
    /// Always names a section with a body of its own.
    Same(SectionName),
}

/// The settings in a `lod.cfg`. The default is a train that has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LodCfg {
    pub(crate) sections: BTreeMap<SectionName, (Span, Body)>,
    /// The `[Parts]` section.
    pub parts: Parts,
}

impl LodCfg {
    /// The settings for the car with this index in its own train folder.
    pub fn for_car(&self, index: usize) -> &Section {
        self.for_section(SectionName::Car(index))
    }

    /// Where a car's settings are written, after following `Same`. Cars with equal names share them.
    pub fn name_for_car(&self, index: usize) -> Option<SectionName> {
        self.follow(SectionName::Car(index))
    }

    pub(crate) fn for_section(&self, name: SectionName) -> &Section {
        match self.follow(name).and_then(|name| self.sections.get(&name)) {
            Some((_, Body::Own(section))) => section,
            _ => &BUILT_IN,
        }
    }

    fn follow(&self, name: SectionName) -> Option<SectionName> {
        let found = |name| self.sections.get_key_value(&name);
        match found(name).or_else(|| found(SectionName::Default))? {
            (&name, (_, Body::Own(_))) | (_, &(_, Body::Same(name))) => Some(name),
        }
    }

    /// The sections that have settings of their own.
    pub fn sections(&self) -> impl Iterator<Item = (SectionName, &Section)> {
        self.sections.iter().filter_map(|(&name, (_, body))| match body {
            Body::Own(section) => Some((name, section)),
            Body::Same(_) => None,
        })
    }

    /// The index and header of each `[CarN]` that a train of `cars` cars makes no use of.
    pub fn sections_past(&self, cars: usize) -> impl Iterator<Item = (usize, Span)> {
        let copied: alloc::collections::BTreeSet<_> =
            (0..cars).filter_map(|index| self.name_for_car(index)).collect();
        self.sections.range(SectionName::Car(cars)..).filter_map(move |(name, (header, _))| {
            match name {
                SectionName::Car(index) if !copied.contains(name) => Some((*index, *header)),
                _ => None,
            }
        })
    }
}
