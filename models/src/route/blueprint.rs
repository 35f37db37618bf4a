//! What a program needs to know before it rewrites a route.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{DVec2, Vec3};
use hashbrown::{DefaultHashBuilder, HashMap, HashSet};

use super::objects::Thing;
use super::read::Outcome;
use super::text::{Script, section_name};
use super::walk::{Found, Sighting, walk};
use super::{Definition, Kind, Origin, Structure, Track};
use crate::diagnostic::within;
use crate::limits;

/// How a route is written, and what chance can change in it.
#[derive(Clone, Debug, Default)]
pub struct Blueprint {
    /// In the order of their placements.
    pub postings: Vec<Posting>,
    /// For each placement, which part of its file it is.
    pub parts: Vec<u32>,
    /// For each definition, whether it is placed alike whatever is chosen at random, and whether or
    /// not OpenBVE has objects of its own for those that are missing.
    pub certain_definitions: Vec<bool>,
    /// Whether the light is the same whatever is chosen at random.
    pub is_light_certain: bool,
    /// No `FreeObj` index from this one on is defined or used.
    pub free_index: u32,
    /// The metres in a lone number.
    pub unit: f64,
    /// Whether it has `[Section]` headers, under which a name takes no namespace.
    pub has_sections: bool,
    /// The first expression of its own file.
    pub first: Option<Origin>,
    /// The folders of the trains that its scripts run.
    pub trains: Vec<PathBuf>,
}

/// One defined file at one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Posting {
    /// An index of [`Route::definitions`](super::Route::definitions).
    pub definition: u32,
    /// What placed it.
    pub kind: Kind,
    /// Its track position.
    pub at: f64,
    /// As [`Placed::origin`](super::Placed::origin).
    pub origin: Origin,
    /// Indices of [`Route::placements`](super::Route::placements), one for each part that draws.
    pub placements: Range<usize>,
    /// How a `FreeObj` at its position would place it the same, if one can.
    pub spot: Option<Spot>,
    /// Whether its command places the same, whatever is chosen at random.
    pub is_certain: bool,
}

/// The arguments of a `FreeObj`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    /// -1 is the ground.
    pub rail: i32,
    /// Metres to the right and up.
    pub offset: DVec2,
    /// Yaw, pitch and roll.
    pub degrees: Vec3,
}

/// Compares readings of a route that made different random choices.
#[derive(Default)]
pub(super) struct Comparison {
    hasher: DefaultHashBuilder,
    first: Option<Reading>,
    /// Commands and definitions that placed something in one reading and not in another.
    unsettled: HashSet<Place>,
    light_differs: bool,
    /// The expressions, blocks and objects that the readings have met.
    pub(super) work: usize,
    /// Whether they ended with options untried, which could place any definition.
    pub(super) is_cut_short: bool,
    highest_index: i32,
    replaceable: HashSet<Structure>,
    trains: Vec<PathBuf>,
}

/// An expression, in a way that holds from one reading to the next.
type Place = u64;

struct Reading {
    /// By all that can be seen of a posting: how often it occurs, its command and its definition.
    postings: HashMap<u64, (u32, [Place; 2])>,
    light: u64,
    work: usize,
}

impl Comparison {
    pub(super) fn add(&mut self, outcome: &Outcome) {
        let Outcome { catalog, layout, settings, .. } = outcome;
        self.highest_index =
            self.highest_index.max(catalog.highest_free_object).max(layout.highest_free_object);
        self.replaceable.extend(catalog.replaceable.iter().copied().filter_map(family));
        self.trains.extend(settings.trains.iter().cloned());
        if !outcome.script.is_random {
            return;
        }
        let own = self.reading(outcome);
        self.work += own.work;
        let Some(first) = &self.first else { return self.first = Some(own) };
        self.light_differs |= own.light != first.light;
        for (one, other) in [(&own, first), (first, &own)] {
            let differing =
                one.postings.iter().filter(|(key, it)| other.postings.get(*key) != Some(it));
            self.unsettled.extend(differing.flat_map(|(_, (_, places))| *places));
        }
    }

    fn reading(
        &self,
        Outcome { script, catalog, layout, settings, used, .. }: &Outcome,
    ) -> Reading {
        let place = self.places(&mut script.sources.iter().map(|source| &*source.path));
        let definition = |Definition { indices, file, origin, .. }: &Definition| {
            (self.hash((indices, file, settings.visibility)), place(*origin))
        };
        let definitions: Vec<_> = catalog.definitions.iter().map(definition).collect();
        let mut postings = HashMap::<_, (u32, _)>::new();
        let track = Track::new(&layout.alignment, used);
        let mut work = track.pieces().1.len();
        _ = walk(&track, layout, catalog, &mut |found| {
            work += 1;
            within(&script.sources[0].path, work, limits::BLOCKS + limits::PLACEMENTS, "objects")?;
            if let Found::Object(Sighting {
                thing: Thing::Defined(index),
                reshape,
                at,
                frame,
                origin,
                ..
            }) = found
            {
                let (file, defined) = definitions[index as usize];
                let numbers = (
                    at.to_bits(),
                    frame.position.to_array().map(f64::to_bits),
                    frame.rotation.to_array().map(f64::to_bits),
                    at > *used.end(),
                );
                let places = [place(origin), defined];
                postings
                    .entry(self.hash((file, reshape, numbers, places)))
                    .or_insert((0, places))
                    .0 += 1;
            }
            Ok(())
        });
        let texts = script.expressions.iter().map(|it| (it.position.to_bits(), script.text(it)));
        let light = texts.filter(|(_, text)| mentions_light(text));
        Reading { postings, work, light: light.fold(0, |all, it| self.hash((all, it))) }
    }

    fn hash(&self, value: impl Hash) -> u64 {
        self.hasher.hash_one(value)
    }

    fn places(&self, files: &mut dyn Iterator<Item = &Path>) -> impl Fn(Origin) -> Place + use<> {
        let files: Vec<_> = files.map(|file| self.hash(file)).collect();
        move |origin| files[origin.file as usize].wrapping_add(origin.start.into())
    }

    /// Completes the blueprint of the first reading.
    pub(super) fn finish(mut self, route: &mut super::Route) {
        let Some(mut blueprint) = route.blueprint.take() else { return };
        self.trains.sort();
        self.trains.dedup();
        let place = self.places(&mut route.files());
        let is_certain = |origin| !self.unsettled.contains(&place(origin));
        blueprint.postings.iter_mut().for_each(|it| it.is_certain = is_certain(it.origin));
        let is_placed_alike = |it: &Definition| {
            !self.is_cut_short
                && is_certain(it.origin)
                && !family(it.kind).is_some_and(|it| self.replaceable.contains(&it))
        };
        route.blueprint = Some(Blueprint {
            certain_definitions: route.definitions.iter().map(is_placed_alike).collect(),
            is_light_certain: !self.light_differs,
            free_index: self.highest_index.unsigned_abs() + 1,
            trains: self.trains.clone(),
            ..blueprint
        });
    }
}

impl Blueprint {
    /// All that one reading can say.
    pub(super) fn of(script: &Script, unit: f64, postings: Vec<Posting>, parts: Vec<u32>) -> Self {
        let has_sections =
            script.expressions.iter().any(|it| section_name(script.text(it)).is_some());
        Self { postings, parts, unit, has_sections, first: script.first, ..Self::default() }
    }
}

/// The same for all the sorts of object that last until another of them takes over.
fn family(kind: Structure) -> Option<Structure> {
    use Structure::*;
    match kind {
        Rail | Ground | Pole => Some(kind),
        WallL | WallR => Some(WallL),
        DikeL | DikeR => Some(DikeL),
        _ => None,
    }
}

fn mentions_light(text: &str) -> bool {
    let name = text.split(['(', ' ', '=']).next().unwrap_or(text);
    name.as_bytes().windows(5).any(|word| word.eq_ignore_ascii_case(b"light"))
}
