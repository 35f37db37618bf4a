//! `.animated` files, from which single parts can be taken out.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use railod_models::{Listed, Loader, Outline, OutlineKind, OutlineSection, Part, limits};

use crate::Error;
use crate::copy::{FolderCopy, folder_of};
use crate::text::Text;

/// An `.animated` file, with the files that it includes.
pub(super) struct Container {
    file: PathBuf,
    outline: Outline,
    /// One for each part that the file lists itself, or for each `.animated` file that it includes.
    entries: Vec<Entry>,
    /// Its parts among those of the outermost file.
    parts: Range<usize>,
}

struct Entry {
    section: usize,
    /// Which of the section's names it has.
    names: Range<usize>,
    content: Content,
}

enum Content {
    Part(usize),
    Included(Container),
}

pub(super) fn is_animated(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("animated"))
}

impl Container {
    /// `None` unless its sections can be matched with the `parts` that it loads as.
    pub(super) fn of(loader: &Loader, file: &Path, parts: &[Part]) -> Option<Self> {
        let whole = Self::read(loader, &mut vec![file.into()], parts, 0, &mut 0)?;
        (whole.parts.len() == parts.len()).then_some(whole)
    }

    fn read(
        loader: &Loader,
        chain: &mut Vec<PathBuf>,
        parts: &[Part],
        first: usize,
        files: &mut usize,
    ) -> Option<Self> {
        *files += 1;
        let file = chain
            .last()
            .filter(|_| chain.len() <= limits::DEPTH && *files <= limits::PARTS)?
            .clone();
        let (outline, mut entries, mut next) = (loader.outline(&file).ok()?, Vec::new(), first);
        for (section, OutlineSection { kind, files: listed, .. }) in
            outline.sections.iter().enumerate()
        {
            let each =
                (0..listed.len()).filter(|&at| listed[at].file.is_some()).map(|at| at..at + 1);
            let all: Vec<_> = match kind {
                OutlineKind::Include => each.collect(),
                OutlineKind::Object => std::iter::once(0..listed.len()).collect(),
            };
            for names in all {
                let named = listed.get(names.start).and_then(|it| it.file.as_ref());
                let content = match named.filter(|it| is_animated(it)) {
                    Some(included) => {
                        chain.push(included.clone());
                        let inner = Self::read(loader, chain, parts, next, files)?;
                        chain.pop();
                        next = inner.parts.end;
                        Content::Included(inner)
                    }
                    None => {
                        parts.get(next).filter(|part| part.included_by == *chain)?;
                        next += 1;
                        Content::Part(next - 1)
                    }
                };
                entries.push(Entry { section, names, content });
            }
        }
        Some(Self { file, outline, entries, parts: first..next })
    }

    /// It and each file that it includes.
    pub(super) fn files(&self) -> Vec<&Path> {
        let inner = self.entries.iter().flat_map(|entry| match &entry.content {
            Content::Included(inner) => inner.files(),
            Content::Part(_) => Vec::new(),
        });
        inner.chain([&*self.file]).collect()
    }

    /// For each part, whether its formulas say all that OpenBVE will do with it.
    pub(super) fn understood(&self, parts: &[Part]) -> Vec<bool> {
        let each = self.entries.iter().flat_map(|entry| match entry.content {
            Content::Included(ref inner) => inner.understood(parts),
            Content::Part(part) => {
                let formulas = parts[part].animation.iter().flat_map(|it| it.formulas());
                let keys = self.outline.sections[entry.section].keys.iter();
                let moving = keys.filter(|(key, _)| is_function(key) || *key == "TextureOverride");
                vec![moving.count() == formulas.count()]
            }
        });
        each.collect()
    }
}

fn is_function(key: &str) -> bool {
    key.contains("Function") || key.ends_with("Script")
}

/// Versions of `.animated` files that lack some parts. They lie beside the originals.
pub(super) struct Versions<'a> {
    pub(super) loader: &'a Loader,
    /// Starts their names.
    pub(super) tag: &'a str,
    pub(super) empty: PathBuf,
    pub(super) made: BTreeMap<(PathBuf, Vec<usize>, bool), PathBuf>,
}

impl Versions<'_> {
    /// The file that has all the parts but the `taken` ones.
    ///
    /// An emptied part costs nothing without its functions. But in a file that is placed with a
    /// rotation, they decide how the other parts are drawn, and so it must `keep_functions`.
    pub(super) fn without(
        &mut self,
        copy: &mut FolderCopy,
        container: &Container,
        taken: &BTreeSet<usize>,
        keep_functions: bool,
    ) -> Result<PathBuf, Error> {
        let Container { file, outline, entries, parts } = container;
        let own: Vec<_> = taken.range(parts.clone()).map(|part| part - parts.start).collect();
        let key = (file.clone(), own, keep_functions);
        if let Some(known) = self.made.get(&key).or(key.1.is_empty().then_some(file)) {
            return Ok(known.clone());
        }
        let text = Text::new(self.loader.read(file).map_err(Error::at(file))?, outline.encoding);
        let (text, folder, mut edits) = (text.as_str(), folder_of(file), Vec::new());
        for Entry { section, names, content } in entries {
            let OutlineSection { files, keys, .. } = &outline.sections[*section];
            let listed = files[names.clone()].iter();
            let listed =
                listed.filter_map(|Listed { name, file }| Some((name.clone(), file.as_ref()?)));
            match content {
                Content::Included(inner) => {
                    let version = self.without(copy, inner, taken, keep_functions)?;
                    edits.extend(listed.map(|(name, old)| {
                        let written = text.get(name.clone()).unwrap_or("");
                        (name, copy.name(folder, written, old, &version))
                    }));
                }
                Content::Part(part) if taken.contains(part) => {
                    let empty = copy.name(folder, "", &self.empty, &self.empty);
                    edits.extend(listed.map(|(name, _)| (name, empty.clone())));
                    let functions =
                        keys.iter().filter(|(key, _)| is_function(key) && !keep_functions);
                    let lines =
                        functions.map(|(_, value)| crate::text::line_start(text, value.start));
                    edits.extend(lines.map(|start| (start..start, "; ".into())));
                }
                Content::Part(_) => {}
            }
        }
        let version = file.with_file_name(format!("{}_{}.animated", self.tag, self.made.len()));
        copy.add_version(&version, file, Some((outline.encoding, edits)))?;
        self.made.insert(key, version.clone());
        Ok(version)
    }
}
