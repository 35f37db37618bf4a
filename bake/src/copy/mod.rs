//! A copy of a folder that stands alone and is fit to share.
//!
//! It holds the folder's own files, and from outside it only what a reader followed a name to. The
//! names that would no longer work are changed, and every other byte is kept.

mod folder;
mod layout;
mod vetting;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use railod_models::output::{Content, real_path};
use railod_models::{Diagnostic, Loader, Reference, Role};

use self::folder::MOST_FILES;
pub(crate) use self::folder::{files_in, is_visible_within, own_files, strays};
use self::layout::Layout;
pub(crate) use self::layout::place;
use crate::Error;
use crate::text::{Edit, Text};

/// A copy that is ready to write.
#[derive(Clone, Debug, PartialEq)]
pub struct Copied {
    /// By their paths in the copy.
    pub files: Vec<(PathBuf, Content)>,
    /// Each file taken from outside the folder, by its real path.
    pub outside: Vec<PathBuf>,
    /// What the copy lacks.
    pub warnings: Vec<Diagnostic>,
}

/// Changes to a text, with the encoding that their ranges assume.
pub(crate) type Rewrite = (&'static Encoding, Vec<Edit>);

enum Entry {
    /// A file of the original, or another version of it in the same folder.
    Version {
        of: PathBuf,
        rewrite: Option<Rewrite>,
    },
    New(Vec<u8>),
}

/// Files are known by the absolute paths that they have, or would have, in the original.
pub(crate) struct FolderCopy<'a> {
    loader: &'a Loader,
    layout: Layout,
    entries: BTreeMap<PathBuf, Entry>,
    /// By the file that holds them.
    references: HashMap<PathBuf, Vec<Reference>>,
    /// The file that stands in for each replaced exterior.
    exteriors: HashMap<PathBuf, PathBuf>,
    outside: BTreeSet<PathBuf>,
    warnings: Vec<Diagnostic>,
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

impl<'a> FolderCopy<'a> {
    /// Takes the `own` files of the absolute folder `root`, and all that their `references` lead to.
    pub(crate) fn gather(
        loader: &'a Loader,
        root: &Path,
        own: &[PathBuf],
        references: Vec<Reference>,
    ) -> Result<Self, Error> {
        let mut taken: BTreeSet<PathBuf> = own.iter().cloned().collect();
        // The files that a simulator opens by their fixed names may be links too.
        let named: HashSet<&PathBuf> = references.iter().map(|reference| &reference.file).collect();
        let opened = loader
            .files_read()
            .into_iter()
            .filter(|file| folder_of(file) == root && !named.contains(file));
        let names_files = |file: &Path| references.iter().any(|found| found.from == file);
        taken.extend(
            opened.filter(|file| vetting::is_what_it_is_opened_as(file, names_files(file))),
        );

        let mut by_file = HashMap::<PathBuf, Vec<Reference>>::new();
        references
            .into_iter()
            .for_each(|found| by_file.entry(found.from.clone()).or_default().push(found));
        let (mut waiting, mut warnings): (Vec<_>, _) =
            (taken.iter().cloned().collect(), Vec::new());
        while let Some(from) = waiting.pop() {
            for reference in by_file.get(&from).into_iter().flatten() {
                if taken.contains(&reference.file) {
                    continue;
                }
                let is_taken = vetting::is_what_it_is_named_as(loader, reference);
                warnings.extend(vetting::warning(reference, is_taken));
                if is_taken {
                    taken.insert(reference.file.clone());
                    waiting.push(reference.file.clone());
                }
            }
        }
        if taken.len() > MOST_FILES {
            return Err(Error::TooManyFiles(MOST_FILES));
        }

        let real = |path: &Path| real_path(path).map_err(Error::at(path));
        let real_root = real(root)?;
        let mut outside =
            taken.iter().map(|file| real(file)).collect::<Result<BTreeSet<_>, _>>()?;
        outside.retain(|file| !file.starts_with(&real_root));
        let as_it_is =
            |file: &PathBuf| (file.clone(), Entry::Version { of: file.clone(), rewrite: None });
        let (layout, entries) = (Layout::new(root, &taken), taken.iter().map(as_it_is).collect());
        Ok(Self {
            loader,
            layout,
            entries,
            references: by_file,
            exteriors: HashMap::new(),
            outside,
            warnings,
        })
    }

    /// Adds a version of a file beside it. Its names are changed like the original's, except where it is rewritten.
    pub(crate) fn add_version(
        &mut self,
        path: &Path,
        of: &Path,
        rewrite: Option<Rewrite>,
    ) -> Result<(), Error> {
        // What was left out of the copy must not get in under another name.
        if !self.layout.has(of) {
            return Ok(());
        }
        self.add(path, Entry::Version { of: of.into(), rewrite })
    }

    /// The files of the original that it holds.
    pub(crate) fn originals(&self) -> impl Iterator<Item = &PathBuf> {
        self.layout.originals()
    }

    /// Adds a file of the original that nothing names.
    pub(crate) fn take(&mut self, file: PathBuf) {
        self.entries.entry(file.clone()).or_insert(Entry::Version { of: file, rewrite: None });
    }

    /// Changes one of the original's files under its own name.
    pub(crate) fn rewrite(&mut self, file: &Path, rewrite: Option<Rewrite>) {
        if let Some(entry) = self.entries.get_mut(file) {
            *entry = Entry::Version { of: file.into(), rewrite };
        }
    }

    pub(crate) fn add_new(&mut self, path: &Path, bytes: Vec<u8>) -> Result<(), Error> {
        self.add(path, Entry::New(bytes))
    }

    fn add(&mut self, path: &Path, entry: Entry) -> Result<(), Error> {
        let is_free = !self.layout.has(path) && self.entries.insert(path.into(), entry).is_none();
        if is_free { Ok(()) } else { Err(Error::BakedAlready(path.into())) }
    }

    /// Has every car whose object is `exterior` name `by`, which lies beside it.
    pub(crate) fn replace_exterior(&mut self, exterior: &Path, by: &Path) -> Result<(), Error> {
        let mut references = self.references.values().flatten();
        if !references.any(|found| found.role == Role::Exterior && found.file == exterior)
            || !self.layout.has(exterior)
        {
            return Err(Error::NotNamed(exterior.into()));
        }
        self.exteriors.insert(exterior.into(), by.into());
        Ok(())
    }

    /// The name that leads from `folder` to `target` in the copy, where `written` led to `file`, which is or lies beside it.
    pub(crate) fn name(&self, folder: &Path, written: &str, file: &Path, target: &Path) -> String {
        self.layout.name(folder, written, file, target)
    }

    pub(crate) fn finish(mut self) -> Result<Copied, Error> {
        let (mut files, mut warnings) = (BTreeMap::new(), std::mem::take(&mut self.warnings));
        for (path, entry) in std::mem::take(&mut self.entries) {
            let content = match entry {
                Entry::New(bytes) => Content::Bytes(bytes),
                Entry::Version { of, rewrite } => self.content(&of, rewrite, &mut warnings)?,
            };
            if files.insert(self.layout.place(&path), content).is_some() {
                return Err(Error::BakedAlready(path));
            }
        }
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.to_string()));
        Ok(Copied {
            files: files.into_iter().collect(),
            outside: self.outside.into_iter().collect(),
            warnings,
        })
    }

    /// Each name in a file that must change, and what to.
    fn renamings(&self, file: &Path) -> Vec<(&Reference, String)> {
        let references = self.references.get(file).into_iter().flatten();
        let renamings =
            references.filter(|found| self.layout.has(&found.file)).filter_map(|found| {
                let Reference { folder, name, file, role, .. } = found;
                let target =
                    self.exteriors.get(file).filter(|_| *role == Role::Exterior).unwrap_or(file);
                // A reader that added an ending, or looked in another folder, will do so again.
                let is_implied = target == file
                    && self.layout.keeps_way(folder, file)
                    && self.loader.resolve(folder, name).as_ref() != Some(file);
                Some((found, self.name(folder, name, file, target)))
                    .filter(|(_, new)| new != name && !is_implied)
            });
        renamings.collect()
    }

    fn content(
        &self,
        file: &Path,
        rewrite: Option<Rewrite>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Content, Error> {
        let (renamings, is_rewritten) = (self.renamings(file), rewrite.is_some());
        let spelt_in =
            renamings.iter().find_map(|(found, _)| Some(found.spelling.as_ref()?.encoding));
        let (encoding, mut edits) =
            rewrite.map_or((spelt_in, Vec::new()), |(encoding, edits)| (Some(encoding), edits));
        let read = |encoding| {
            Ok::<_, Error>(Text::new(self.loader.read(file).map_err(Error::at(file))?, encoding))
        };
        let text = encoding.map(read).transpose()?;

        let mut edited: HashSet<_> = edits.iter().map(|(range, _)| range.clone()).collect();
        for (reference, name) in renamings {
            // In a compressed file, the text that was read is not the file's own.
            let spelling = reference.spelling.as_ref().filter(|spelling| {
                text.as_ref().is_some_and(|text| {
                    text.as_str().get(spelling.range.clone()) == Some(&spelling.text)
                })
            });
            match spelling {
                Some(spelling) if edited.insert(spelling.range.clone()) => {
                    let name = if spelling.is_xml { name.replace('&', "&amp;") } else { name };
                    edits.push((spelling.range.clone(), name));
                }
                Some(_) => {}
                None => warnings.push(Diagnostic::warning(
                    file,
                    format!("a name in a binary file cannot be changed, so the copy will not find `{name}` until it is"),
                )),
            }
        }
        let Some(text) = text.filter(|_| !edits.is_empty()) else {
            return Ok(Content::CopyOf(file.into()));
        };
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let text = text.edited(&edits).ok_or_else(|| Error::Unencodable(file.into()))?;
        Ok(Content::Bytes(if is_rewritten { text.into_sealed_bytes() } else { text.into_bytes() }))
    }
}
