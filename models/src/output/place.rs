//! Where a path really leads.

use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};

use hashbrown::HashSet;

use super::{Error, everyday_path};
use crate::{Disk, Loader};

/// The absolute path with no link, `.` or `..` in it. Its end need not exist.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in std::path::absolute(Path::new(".").join(path))?.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            Component::Prefix(_) => real.push(component),
            Component::RootDir | Component::Normal(_) => {
                real.push(component);
                real = real.canonicalize().unwrap_or(real);
            }
        }
    }
    Ok(real)
}

/// The entries of a folder that a simulator would take for `name`.
pub(super) fn namesakes(folder: &Path, name: &OsStr) -> Vec<PathBuf> {
    Loader::new(Disk).namesakes(folder, name)
}

/// Where the files of a set go.
pub(super) struct Places<'a> {
    disk: Loader,
    root: PathBuf,
    /// The folder as messages spell it.
    given: PathBuf,
    /// Each path of the set, and each folder above one.
    wanted: HashSet<&'a Path>,
    taken: HashSet<PathBuf>,
}

impl<'a> Places<'a> {
    pub(super) fn new(
        folder: &Path,
        files: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Self, Error> {
        let root = real_path(folder).map_err(Error::at(folder))?;
        // `new/../out` leads nowhere, because `new` is never made.
        let is_detour = folder.ancestors().any(|above| above.ends_with("..") && !above.exists());
        Ok(Self {
            disk: Loader::new(Disk),
            given: if is_detour { everyday_path(&root) } else { folder.into() },
            root,
            wanted: files.into_iter().flat_map(Path::ancestors).collect(),
            taken: HashSet::new(),
        })
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// The real path of a file of the set, which is itself not followed if it is a link.
    pub(super) fn of(&mut self, relative: &Path) -> Result<PathBuf, Error> {
        let leads_out = || Error::LeadsOut(self.given.join(relative));
        let (mut real, mut so_far) = (self.root.clone(), PathBuf::new());
        for component in relative.components() {
            let Component::Normal(name) = component else { return Err(leads_out()) };
            if real.is_symlink() {
                real = real_path(&real).map_err(Error::at(&real))?;
            }
            if !real.starts_with(&self.root) {
                return Err(leads_out());
            }
            // A set may itself hold two names that differ only in case.
            let is_free = |other: &&OsStr| !self.wanted.contains(&*so_far.join(other));
            let old = self.disk.namesakes(&real, name);
            let mut old = old.iter().filter_map(|path| path.file_name());
            let exact = old.clone().find(|old| *old == name);
            real.push(exact.or_else(|| old.find(is_free)).unwrap_or(name));
            so_far.push(name);
        }
        if self.taken.insert(real.clone()) {
            Ok(real)
        } else {
            Err(Error::Exists(self.shown(&real)))
        }
    }

    /// A real path, spelt from the folder as it was given.
    pub(super) fn shown(&self, real: &Path) -> PathBuf {
        real.strip_prefix(&self.root)
            .map_or_else(|_| everyday_path(real), |rest| self.given.join(rest))
    }
}
