//! The files that go into a copy though no reader names them: the route's own, and its credits.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use railod_models::{Diagnostic, Loader, Role};
use railod_world::LoadedRoute;

use crate::Error;
use crate::copy::{FolderCopy, files_in, folder_of, is_visible_within, own_files};

/// The starts of names under which authors give credits and licences.
const CREDITS: [&str; 13] = [
    "readme",
    "read me",
    "read_me",
    "licen",
    "copying",
    "copyright",
    "credits",
    "authors",
    "notice",
    "source",
    "package",
    "liesmich",
    "lisez",
];
const DOCUMENTS: [&str; 9] = ["txt", "md", "htm", "html", "rtf", "pdf", "doc", "docx", "odt"];
/// Folders beside `Railway` in which credits are kept.
const CREDIT_FOLDERS: [&str; 6] =
    ["doc", "docs", "documentation", "licenses", "licences", "debian"];

pub(super) struct Belongings {
    pub(super) own: Vec<PathBuf>,
    folders: BTreeSet<PathBuf>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Belongings {
    /// It also has `loader` read all that OpenBVE will, so that it knows every name.
    pub(super) fn of(loader: &Loader, routes: &[Arc<LoadedRoute>]) -> Result<Self, Error> {
        let (root, mut warnings) = (&routes[0].route.root, Vec::new());
        let paths = || routes.iter().map(|it| &it.route.path);
        let folders: BTreeSet<_> = paths().map(|path| folder_of(path).to_owned()).collect();
        let mut own: BTreeSet<PathBuf> = paths().cloned().collect();
        for folder in &folders {
            // The folders under these belong to other routes.
            if folder_of(folder) == root || !folder.starts_with(root) || folder == root {
                own.extend(files_in(folder));
            } else {
                let (files, links) = own_files(folder)?;
                own.extend(files);
                warnings.extend(links);
            }
        }
        let blueprints = routes.iter().flat_map(|it| &it.route.blueprint);
        for train in blueprints.flat_map(|it| &it.trains) {
            if is_visible_within(root, train) && loader.train(train).is_ok() {
                loader.follow_train_extras(train);
                own.extend(own_files(train)?.0);
            }
        }
        // OpenBVE loads every object that is defined, whether or not it is placed.
        let references = loader.references();
        loader.preload(references.iter().filter(|it| it.role == Role::Model).map(|it| &*it.file));
        loader.take_diagnostics();
        // An included file may have any name, so only its place vouches for it.
        let texts = references.iter().filter(|it| it.role == Role::Settings).map(|it| &it.file);
        let texts: HashSet<_> = texts.collect();
        let is_fit = |file: &&&PathBuf| is_visible_within(root, file) || loader.is_route(file);
        own.extend(texts.iter().filter(is_fit).map(|&file| file.clone()));

        let is_baked = |file: &PathBuf| paths().any(|path| path == file) || texts.contains(file);
        let mut others = own.iter().filter(|file| !is_baked(file) && loader.is_route(file));
        warnings.extend(others.next().map(|first| {
            let message = format!(
                "route files that are copied but not baked, and may lack their objects: {}",
                1 + others.count()
            );
            Diagnostic::note(first, message)
                .with_help("bake them together with this one".to_owned())
        }));
        Ok(Self { own: own.into_iter().collect(), folders, warnings })
    }

    pub(super) fn outside<'a>(&self, files: impl Iterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
        let is_own = |file: &PathBuf| self.folders.iter().any(|folder| file.starts_with(folder));
        files.filter(|file| !is_own(file)).cloned().collect()
    }
}

/// Adds the documents of each folder on the way to a file of the copy. Returns the credits that
/// lie beside `Railway`, each with its path from there.
pub(super) fn add_credits(root: &Path, copy: &mut FolderCopy) -> Vec<(PathBuf, PathBuf)> {
    let above = copy.originals().flat_map(|file| file.ancestors().skip(1));
    let folders: BTreeSet<PathBuf> =
        above.filter(|it| it.starts_with(root)).map(Into::into).collect();
    let files = folders.iter().flat_map(|folder| files_in(folder));
    files
        .filter(|file| is_credit(file) || has_ending(file, &DOCUMENTS))
        .for_each(|it| copy.take(it));

    // That may be anybody's home folder, so nothing is taken from it for its ending alone.
    let is_railway = root.file_name().is_some_and(|it| it.eq_ignore_ascii_case(super::ROOT));
    let Some(top) = root.parent().filter(|_| is_railway) else { return Vec::new() };
    let entries = std::fs::read_dir(top).into_iter().flatten().flatten();
    let holds_credits = |entry: &std::fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_dir())
            && CREDIT_FOLDERS.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name))
    };
    let folders = entries.filter(holds_credits).map(|entry| entry.path()).chain([top.into()]);
    let files: BTreeSet<_> =
        folders.flat_map(|it| files_in(&it)).filter(|it| is_credit(it)).collect();
    files.into_iter().filter_map(|it| Some((it.strip_prefix(top).ok()?.into(), it))).collect()
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|found| endings.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

fn is_credit(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_document =
        file.extension().is_none() || has_ending(file, &DOCUMENTS) || name == "package.xml";
    is_document && CREDITS.iter().any(|start| name.starts_with(start))
}
