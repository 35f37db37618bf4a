//! The folders from which a route's names start.

use std::path::{Path, PathBuf};

use crate::files::go_up;
use crate::{Diagnostic, Loader, limits};

pub(super) struct Folders {
    /// The main file's own.
    pub(super) route: PathBuf,
    pub(super) root: PathBuf,
    pub(super) objects: PathBuf,
    pub(super) sounds: PathBuf,
}

impl Folders {
    pub(super) fn of(loader: &Loader, file: &Path) -> Self {
        let route = file.parent().unwrap_or(Path::new("")).to_owned();
        let Some(root) = find_root(loader, &route) else {
            let message = "there is no `Railway` folder above it, so objects are sought beside it";
            let help = "a route goes in Railway/Route, and its objects in Railway/Object";
            loader.report(Diagnostic::warning(file, message).with_help(help.to_owned()));
            let inside = |name| subfolder(loader, &route, name).unwrap_or_else(|| route.clone());
            let (objects, sounds) = (inside("Object"), inside("Sound"));
            return Self { root: route.clone(), route, objects, sounds };
        };
        let inside = |name| subfolder(loader, &root, name).unwrap_or_else(|| root.join(name));
        Self { route, objects: inside("Object"), sounds: inside("Sound"), root }
    }
}

fn find_root(loader: &Loader, folder: &Path) -> Option<PathBuf> {
    let ancestors = || {
        let parent = |folder: &PathBuf| {
            let mut parent = folder.clone();
            go_up(&mut parent);
            (parent != *folder).then_some(parent)
        };
        // A relative path never runs out of `..`.
        std::iter::successors(Some(folder.to_owned()), parent).take(limits::DEPTH)
    };
    let holds = |folder: &Path, names: &[&str]| {
        names.iter().all(|name| subfolder(loader, folder, name).is_some())
    };
    let mut railways = ancestors().filter_map(|folder| subfolder(loader, &folder, "Railway"));
    railways
        .find(|railway| !loader.entries(railway).is_empty())
        .or_else(|| ancestors().find(|folder| holds(folder, &["Route", "Object", "Sound"])))
        .or_else(|| ancestors().filter(|folder| holds(folder, &["Route", "Object"])).last())
}

fn subfolder(loader: &Loader, folder: &Path, name: &str) -> Option<PathBuf> {
    loader.resolve(folder, name).filter(|path| loader.is_folder(path))
}
