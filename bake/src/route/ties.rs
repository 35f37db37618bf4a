//! Which placements can be taken out of a route's text, and what else goes with each.
//!
//! A `FreeObj` goes when its command is deleted. Track, ground, walls and the like go when their
//! definition names an empty file, since their commands also decide sounds and where rails lie. Either
//! takes out every posting of that command or definition, and those that stay are put back as `FreeObj`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use railod_models::route::{Blueprint, Kind, Origin, Posting, Route};
use railod_models::{Loader, Reference, Role, Spelling};
use rayon::prelude::*;

use super::container::{Container, is_animated};
use super::texts::Texts;
use crate::merge::Tie;
use crate::shrink::moves;

/// The formats that OpenBVE shows just as they are read here.
const FORMATS: [&str; 4] = ["csv", "b3d", "x", "obj"];

pub(super) struct Ties<'a> {
    pub(super) route: &'a Route,
    pub(super) blueprint: &'a Blueprint,
    /// `None` for one that must stay.
    pub(super) by_placement: Vec<Option<Tie>>,
    /// The postings that go together, by their command or definition.
    pub(super) units: Vec<Vec<&'a Posting>>,
    /// By definition. `None` for one that must stay as it is.
    pub(super) objects: Vec<Option<Object<'a>>>,
}

/// A definition whose file can be replaced.
pub(super) struct Object<'a> {
    /// The text that names it, and the name.
    pub(super) name: (&'a Path, &'a Spelling),
    pub(super) container: Option<Container>,
    /// For each part, whether it can be taken out.
    is_loose: Vec<bool>,
    /// Whether it is needed even with no part left, as for its sounds.
    pub(super) has_more: bool,
}

impl<'a> Ties<'a> {
    pub(super) fn new(
        loader: &Loader,
        route: &'a Route,
        texts: &Texts<'a>,
        references: &[Reference],
    ) -> Self {
        let blueprint = route.blueprint.as_ref().expect("the loader is recording");
        let objects = objects(loader, route, blueprint, texts, references);
        let mut units = BTreeMap::<Origin, Vec<&Posting>>::new();
        for posting in &blueprint.postings {
            let definition = route.definitions[posting.definition as usize].origin;
            let unit = if posting.kind == Kind::FreeObj { posting.origin } else { definition };
            units.entry(unit).or_default().push(posting);
        }
        let faulty = faulty_models(loader, references);
        let mut ties = Self {
            route,
            blueprint,
            by_placement: vec![None; route.placements.len()],
            units: Vec::new(),
            objects,
        };
        for postings in units.into_values() {
            let is_loose = |placement: usize, posting: &Posting| {
                let part = blueprint.parts[placement] as usize;
                let object = ties.objects[posting.definition as usize].as_ref();
                let model = &route.objects[route.placements[placement].object as usize].model;
                let mut files = model.parts.iter().flat_map(|it| it.states.iter().flatten());
                object.is_some_and(|it| it.is_loose.get(part) == Some(&true))
                    && files.all(|it| is_shown_alike(&it.path) && !faulty.contains(&*it.path))
            };
            let can_go = |posting: &&Posting| {
                let object = ties.objects[posting.definition as usize].as_ref();
                let can_be_whole = object.is_some_and(|it| !it.has_more)
                    && posting.placements.clone().all(|it| is_loose(it, posting));
                object.is_some()
                    && ties.can_be_cut(posting, texts)
                    && (can_be_whole || !ties.is_stranded(posting))
            };
            if !postings.iter().all(can_go) {
                continue;
            }
            let unit = ties.units.len() as u32;
            let loose = postings.iter().flat_map(|&posting| {
                let tie = Tie { unit, is_stranded: ties.is_stranded(posting) };
                let own = posting.placements.clone().filter(move |&it| is_loose(it, posting));
                own.map(move |placement| (placement, tie))
            });
            for (placement, tie) in loose.collect::<Vec<_>>() {
                ties.by_placement[placement] = Some(tie);
            }
            ties.units.push(postings);
        }
        ties
    }

    fn can_be_cut(&self, posting: &Posting, texts: &Texts) -> bool {
        use Kind::*;
        match posting.kind {
            FreeObj => {
                // It may store a value, or draw a random number that another command would then get.
                let is_inert = |text: &str| {
                    !(text.to_ascii_lowercase().contains("$rnd")
                        || text.contains('$') && text.contains('='))
                };
                posting.is_certain
                    && texts.editable(posting.origin).is_some_and(|(_, it)| is_inert(&it.text))
            }
            Ground | Rail | Wall | Dike | Pole | Form | Crack => {
                self.blueprint.certain_definitions[posting.definition as usize]
            }
            Beacon | Signal | Sign | Weather => false,
        }
    }

    /// Whether no `FreeObj` can put it back. One past the last command would lengthen the line.
    fn is_stranded(&self, posting: &Posting) -> bool {
        posting.spot.is_none() || posting.at > self.route.track.end()
    }
}

fn objects<'a>(
    loader: &Loader,
    route: &'a Route,
    blueprint: &Blueprint,
    texts: &Texts<'a>,
    references: &[Reference],
) -> Vec<Option<Object<'a>>> {
    let sounding: HashSet<&Path> =
        references.iter().filter(|it| it.role == Role::Sound).map(|it| &*it.from).collect();
    let placed: HashSet<u32> = blueprint.postings.iter().map(|it| it.definition).collect();
    let encoding = blueprint.first.map(|first| route.spelling(first).1.encoding);
    let object = |index: u32| {
        let definition = placed.contains(&index).then(|| &route.definitions[index as usize])?;
        let name = texts.object_name(definition.origin, &definition.file)?;
        // It may have to be written again, in the main file.
        (name.1.text.is_ascii() || Some(name.1.encoding) == encoding).then_some(())?;
        let parts = &loader.model(&definition.file).ok()?.parts;
        if !is_animated(&definition.file) {
            return Some(Object {
                name,
                container: None,
                is_loose: vec![parts.len() == 1],
                has_more: false,
            });
        }
        let container = Container::of(loader, &definition.file, parts)?;
        let is_loose = container.understood(parts);
        // A part that draws nothing here has no placement, and may be one that only OpenBVE can read.
        let is_drawn = |part: &railod_models::Part| part.states.iter().all(Option::is_some);
        let has_more = container.files().iter().any(|file| sounding.contains(file))
            || !parts.iter().all(is_drawn);
        Some(Object { name, container: Some(container), is_loose, has_more })
    };
    (0..route.definitions.len() as u32).map(object).collect()
}

fn is_shown_alike(file: &Path) -> bool {
    file.extension().is_some_and(|found| FORMATS.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// Models that OpenBVE may show better than they are read here, or whose textures it may.
fn faulty_models(loader: &Loader, references: &[Reference]) -> HashSet<PathBuf> {
    let textures = || references.iter().filter(|it| it.role == Role::Texture);
    let files: HashSet<&Path> = textures().map(|it| &*it.file).collect();
    let is_odd = |file: &&Path| {
        loader.texture(file).is_err() || loader.read(file).is_ok_and(|bytes| moves(&bytes))
    };
    let odd: HashSet<&Path> = files.into_par_iter().filter(is_odd).collect();
    let mut faulty: HashSet<_> =
        textures().filter(|it| odd.contains(&*it.file)).map(|it| it.from.clone()).collect();
    faulty.extend(loader.losses().into_iter().map(|loss| loss.file).chain(loader.simplified()));
    // A fault may lie in a material library, or in the file that a `.x` only points to.
    let users = references.iter().filter(|it| faulty.contains(&it.file) && !is_animated(&it.from));
    let users: Vec<_> = users.map(|it| it.from.clone()).collect();
    faulty.extend(users);
    faulty
}
