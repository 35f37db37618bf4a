//! Writing a set of files without losing anything.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use railod_models::{Disk, Loader};

use crate::Error;

pub(crate) enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

/// A folder to write into, and what may be replaced there.
pub(crate) struct Output {
    pub(crate) folder: PathBuf,
    pub(crate) force: bool,
    /// Canonical paths that are never replaced.
    pub(crate) protected: HashSet<PathBuf>,
}

impl Output {
    /// Where a file goes. A name in another case is the same name, as it is to the simulator.
    pub(crate) fn place(&self, disk: &Loader, relative: &Path) -> PathBuf {
        relative.iter().fold(self.folder.clone(), |path, step| {
            let existing = step.to_str().and_then(|name| disk.resolve(&path, name));
            let name = existing.as_deref().and_then(Path::file_name);
            // The loader also reads slashes, dots and `??` in a name, which here are only letters.
            let is_same = |name: &&OsStr| {
                name.to_string_lossy().to_lowercase() == step.to_string_lossy().to_lowercase()
            };
            path.join(name.filter(is_same).unwrap_or(step))
        })
    }

    /// Whether a file may be written at a [place](Self::place).
    pub(crate) fn check(&self, path: &Path) -> Result<(), Error> {
        match path.symlink_metadata() {
            Err(_) => Ok(()),
            Ok(found)
                if found.is_dir()
                    || path.canonicalize().is_ok_and(|path| self.protected.contains(&path)) =>
            {
                Err(Error::Protected(path.into()))
            }
            Ok(_) if self.force => Ok(()),
            Ok(_) => Err(Error::Exists(path.into())),
        }
    }

    /// Checks every file, then writes each under another name, and only then renames them, in order.
    pub(crate) fn write(&self, files: Vec<(PathBuf, Content)>) -> Result<Vec<PathBuf>, Error> {
        let disk = Loader::new(Disk);
        let paths: Vec<PathBuf> =
            files.iter().map(|(relative, _)| self.place(&disk, relative)).collect();
        paths.iter().try_for_each(|path| self.check(path))?;
        let stage = |(path, (_, content)): (&PathBuf, &(PathBuf, Content))| {
            stage(path, content).map_err(Error::at(path))
        };
        let staged: Vec<_> = paths.iter().zip(&files).map(stage).collect::<Result<_, _>>()?;
        for (draft, path) in staged.into_iter().zip(&paths) {
            let renamed =
                if self.force { draft.persist(path) } else { draft.persist_noclobber(path) };
            renamed.map_err(|failure| Error::at(path)(failure.error))?;
        }
        Ok(paths)
    }
}

/// Writes a draft beside `path`, which is deleted if it is dropped.
fn stage(path: &Path, content: &Content) -> io::Result<tempfile::TempPath> {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(&folder)?;
    // Made here, because tempfile's own files are readable only by their owner.
    let mut draft = tempfile::Builder::new()
        .prefix(".railod-")
        .make_in(folder, |path| File::create_new(path))?;
    match content {
        Content::Bytes(bytes) => {
            draft.write_all(bytes)?;
        }
        Content::CopyOf(source) => {
            io::copy(&mut File::open(source)?, draft.as_file_mut())?;
        }
    }
    // Only an old file has anything to lose in a power cut.
    if path.exists() {
        draft.as_file().sync_all()?;
    }
    Ok(draft.into_temp_path())
}
