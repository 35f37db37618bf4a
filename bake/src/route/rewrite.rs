//! Takes what was joined out of a route's text, and places the joined files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use railod_models::route::{Kind, Posting, Spot, Structure};
use railod_models::{Loader, Spelling};

use super::EMPTY;
use super::container::Versions;
use super::syntax::{Syntax, degrees};
use super::texts::Texts;
use super::ties::{Object, Ties};
use crate::Error;
use crate::copy::FolderCopy;
use crate::merge::{Added, Changes};
use crate::text::{Text, line_start};

pub(super) struct Rewriter<'a, 'c> {
    copy: &'a mut FolderCopy<'c>,
    /// Where the joined files lie.
    folder: &'a Path,
    /// The main files of all the routes in the copy.
    mains: &'a [&'a Path],
    versions: Versions<'a>,
    includes: usize,
}

/// A file's encoding once it is known, and new texts by the ends of what they replace.
type Edits = (Option<&'static Encoding>, BTreeMap<[usize; 2], String>);

/// The changes to one route's files.
#[derive(Default)]
struct Draft<'r> {
    edits: BTreeMap<&'r Path, Edits>,
    /// The new `FreeObj` indices, from 0, by name.
    indices: HashMap<String, u32>,
    placements: Vec<(f64, u32, Spot)>,
}

impl<'r> Draft<'r> {
    fn replace(&mut self, (file, old): (&'r Path, &Spelling), new: &str) {
        let (encoding, edits) = self.edits.entry(file).or_default();
        *encoding = Some(old.encoding);
        edits.insert([old.range.start, old.range.end], new.into());
    }

    fn index(&mut self, name: String) -> u32 {
        let next = self.indices.len() as u32;
        *self.indices.entry(name).or_insert(next)
    }
}

impl<'a, 'c> Rewriter<'a, 'c> {
    pub(super) fn new(
        copy: &'a mut FolderCopy<'c>,
        loader: &'a Loader,
        folder: &'a Path,
        tag: &'a str,
        mains: &'a [&'a Path],
    ) -> Self {
        let versions = Versions { loader, tag, empty: folder.join(EMPTY), made: BTreeMap::new() };
        Self { copy, folder, mains, versions, includes: 0 }
    }

    pub(super) fn rewrite<'r>(
        &mut self,
        ties: &Ties<'r>,
        texts: &Texts<'r>,
        changes: &Changes,
    ) -> Result<(), Error> {
        let (route, first_index, mut draft) =
            (ties.route, ties.blueprint.free_index, Draft::default());
        let joined = |name: &str| {
            let file = self.folder.join(name);
            self.copy.name(&route.objects_folder, "", &file, &file)
        };
        for Added { file, at, offset, rotation } in &changes.added {
            let offset = (offset.as_dvec2() * 1e5).round() / 1e5 + 0.0;
            let index = first_index + draft.index(joined(file));
            draft.placements.push((
                *at,
                index,
                Spot { rail: 0, offset, degrees: degrees(*rotation) },
            ));
        }
        let empty = joined(EMPTY);
        // How many postings each `FreeObj` definition still has under its own index.
        let mut uses = vec![0_usize; route.definitions.len()];
        ties.blueprint.postings.iter().for_each(|it| uses[it.definition as usize] += 1);
        let mut deleted: Option<[f64; 2]> = None;
        let is_touched =
            |posting: &&Posting| changes.taken[posting.placements.clone()].contains(&true);
        for &posting in ties.units.iter().filter(|unit| unit.iter().any(is_touched)).flatten() {
            let (number, at) = (posting.definition as usize, posting.at);
            let Some(object) = &ties.objects[number] else { continue };
            let definition = &route.definitions[number];
            if posting.kind == Kind::FreeObj {
                let (file, command) = route.spelling(posting.origin);
                draft.replace((file, &command), "");
                deleted = Some(deleted.map_or([at; 2], |[from, to]| [from.min(at), to.max(at)]));
            }
            let rest = self.rest(ties, posting, object, &changes.taken)?;
            let is_as_it_was =
                definition.kind == Structure::FreeObj && rest.as_ref() == Some(&definition.file);
            uses[number] -= usize::from(!is_as_it_was);
            if let Some((file, spot)) = rest.zip(posting.spot) {
                let name = || {
                    self.copy.name(
                        &route.objects_folder,
                        &object.name.1.text,
                        &definition.file,
                        &file,
                    )
                };
                let index = if is_as_it_was {
                    definition.indices[0]
                } else {
                    first_index + draft.index(name())
                };
                draft.placements.push((at, index, spot));
            }
            // OpenBVE would load it all the same.
            if uses[number] == 0 && ties.blueprint.certain_definitions[number] {
                draft.replace(object.name, &empty);
            }
        }
        // The line runs from its first command to its last, which may have been among those.
        for at in deleted.into_iter().flatten() {
            let index = first_index + draft.index(empty.clone());
            draft.placements.push((at, index, Spot::default()));
        }
        self.add_commands(ties, &mut draft)?;
        self.add_files(&route.path, texts, draft)
    }

    /// The file that shows what is not taken of a posting, if anything is left.
    fn rest(
        &mut self,
        ties: &Ties,
        posting: &Posting,
        object: &Object,
        taken: &[bool],
    ) -> Result<Option<PathBuf>, Error> {
        let (route, placements) = (ties.route, posting.placements.clone());
        let gone = placements.clone().filter(|&it| taken[it]);
        let gone: BTreeSet<_> = gone.map(|it| ties.blueprint.parts[it] as usize).collect();
        if gone.len() == placements.len() && !object.has_more {
            return Ok(None);
        }
        let Some(container) = &object.container else {
            return Ok(Some(route.definitions[posting.definition as usize].file.clone()));
        };
        let is_rotated = posting.spot.is_some_and(|spot| spot.degrees != glam::Vec3::ZERO);
        self.versions.without(self.copy, container, &gone, is_rotated).map(Some)
    }

    fn add_commands<'r>(&self, ties: &Ties<'r>, draft: &mut Draft<'r>) -> Result<(), Error> {
        let Some(first) = ties.blueprint.first.filter(|_| !draft.placements.is_empty()) else {
            return Ok(());
        };
        let (file, first) = ties.route.spelling(first);
        let text =
            Text::new(self.versions.loader.read(file).map_err(Error::at(file))?, first.encoding);
        let mut names: Vec<_> = draft
            .indices
            .iter()
            .map(|(name, it)| (ties.blueprint.free_index + it, &**name))
            .collect();
        names.sort_unstable();
        draft.placements.sort_by(|a, b| a.0.total_cmp(&b.0));
        let syntax = Syntax::of(file, ties.blueprint);
        let (start, end) = (line_start(text.as_str(), first.range.start), text.as_str().len());
        let blocks = [
            (start, syntax.definitions(names.into_iter())),
            (end, syntax.placements(&draft.placements)),
        ];
        for (at, block) in blocks {
            draft.replace((file, &Spelling { range: at..at, ..first.clone() }), &block);
        }
        Ok(())
    }

    /// Other routes may include the same files, so a changed one gets a new name.
    fn add_files<'r>(
        &mut self,
        main: &Path,
        texts: &Texts<'r>,
        mut draft: Draft<'r>,
    ) -> Result<(), Error> {
        let baked_too = texts.includes.keys().copied().filter(|file| self.mains.contains(file));
        let changed = texts.includers(draft.edits.keys().copied().chain(baked_too));
        let mut paths = BTreeMap::new();
        for file in changed.into_iter().filter(|&file| file != main) {
            let ending = file.extension().unwrap_or_default().display();
            let name = format!("{}_include{}.{ending}", self.versions.tag, self.includes);
            let version = file.with_file_name(name.trim_end_matches('.'));
            self.includes += 1;
            for found in texts.includes.get(file).into_iter().flatten() {
                let name = self.copy.name(&found.folder, &found.name, file, &version);
                found.spelling.iter().for_each(|old| draft.replace((&found.from, old), &name));
            }
            paths.insert(file, version);
            draft.edits.entry(file).or_default();
        }
        for (file, (encoding, edits)) in draft.edits {
            let edits = edits.into_iter().map(|([start, end], new)| (start..end, new));
            let rewrite = encoding.map(|encoding| (encoding, edits.collect()));
            match paths.get(file) {
                Some(version) => self.copy.add_version(version, file, rewrite)?,
                None => self.copy.rewrite(file, rewrite),
            }
        }
        Ok(())
    }
}
