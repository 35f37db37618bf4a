//! Writes files without losing anything.
//!
//! Every file is written whole and synced. None replaces one of the run's inputs, however its path
//! is spelt. Whatever a person may have written is first kept in a backup, which no later run
//! overwrites. A set of files is replaced all together or not at all.
//!
//! ```
//! use railod_models::output::{Content, Output};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("lod.cfg"), "; mine")?;
//!
//! let files = [("lod.cfg".into(), Content::Bytes(b"; new".into()))];
//! let written = Output::new([folder.path().join("train.dat")]).write_set(folder.path(), &files)?;
//! assert_eq!(std::fs::read(&written.backups[0].kept_as)?, b"; mine");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backup;
mod content;
mod error;
mod inputs;
mod place;
mod seal;
mod spelling;
mod transaction;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::backup::{Backup, BackupPlace, is_backup};
pub use self::content::Content;
pub use self::error::Error;
use self::inputs::InputFiles;
use self::place::Places;
pub use self::place::real_path;
pub use self::seal::Seal;
pub use self::spelling::{everyday_path, quoted};
use self::transaction::{Change, Old};
use crate::limits;

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Existing {
    /// Replace it, with a backup unless it is empty or has an unbroken [`Seal`].
    #[default]
    Replace,
    /// Write nothing at all, and say [why](Error::Exists).
    Refuse,
    /// Leave it as it is, and write the others.
    Keep,
}

/// The rules for one run's outputs.
#[derive(Debug)]
pub struct Output {
    inputs: InputFiles,
    existing: Existing,
    backups: BackupPlace,
    is_generated: fn(&[u8]) -> bool,
}

/// What writing a set did. Paths start with the folder as it was given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// Where each file of the set lies, in order.
    pub files: Vec<PathBuf>,
    /// The old files that were kept under other names.
    pub backups: Vec<Backup>,
}

impl Output {
    /// For a run that read `inputs`, as [`Loader::files_read`](crate::Loader::files_read) lists them.
    pub fn new(inputs: impl IntoIterator<Item = PathBuf>) -> Self {
        Self {
            inputs: inputs.into_iter().collect(),
            existing: Existing::default(),
            backups: BackupPlace::default(),
            is_generated: Seal::is_unbroken,
        }
    }

    /// The same rules, for a run that read these files instead.
    pub fn with_inputs(self, inputs: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { inputs: inputs.into_iter().collect(), ..self }
    }

    /// Says what to do about files that are already there.
    pub fn with_existing(self, existing: Existing) -> Self {
        Self { existing, ..self }
    }

    /// Says where the backups of a set go.
    pub fn with_backups(self, backups: BackupPlace) -> Self {
        Self { backups, ..self }
    }

    /// For a format with no room for a [`Seal`]: says which old files need no backup.
    pub fn recognising(self, is_generated: fn(&[u8]) -> bool) -> Self {
        Self { is_generated, ..self }
    }

    /// Writes the file that a user named, in a folder that exists.
    ///
    /// Through a link, the file at the far end is replaced. A device or a pipe is simply written to.
    pub fn write_file(&self, path: &Path, bytes: Vec<u8>) -> Result<Option<Backup>, Error> {
        if fs::metadata(path).is_ok_and(|old| !old.is_file() && !old.is_dir()) {
            return fs::write(path, bytes).map(|()| None).map_err(Error::at(path));
        }
        let real = real_path(path).map_err(Error::at(path))?;
        let (folder, name) =
            real.parent().zip(real.file_name()).ok_or_else(|| Error::NotAFile(path.into()))?;
        fs::metadata(folder).map_err(Error::at(path))?;
        // To a simulator, a name in another case is the same name, and would hide the input.
        if place::namesakes(folder, name).iter().any(|other| self.inputs.contains(other)) {
            return Err(Error::IsInput(path.into()));
        }
        let content = Content::Bytes(bytes);
        let change = self.change(&real, path, &content)?;
        let kept = transaction::commit(change.as_slice(), folder, BackupPlace::Beside)?;
        Ok(kept.into_iter().next().map(|(_, kept_as)| {
            let beside = path.with_file_name(kept_as.file_name().unwrap_or_default());
            let is_beside = real_path(&beside).is_ok_and(|beside| beside == kept_as);
            Backup {
                of: path.into(),
                kept_as: if is_beside { beside } else { everyday_path(&kept_as) },
            }
        }))
    }

    /// Whether a set could hold the file `relative`, so that a refusal can come before slow work.
    /// Gives the file that it would replace, if there is one.
    pub fn check(&self, folder: &Path, relative: &Path) -> Result<Option<PathBuf>, Error> {
        let mut places = Places::new(folder, [relative])?;
        let real = places.of(relative)?;
        let shown = places.shown(&real);
        Ok(self.allow(&real, &shown)?.then_some(shown))
    }

    /// Writes files by their paths from `folder`, which is made if need be. They appear in order,
    /// so one that names the others should come last.
    ///
    /// A name that differs only in case is the same name. A link in a file's place is replaced, not
    /// followed, and nothing is written outside `folder`. On an error, no old file has changed.
    pub fn write_set(&self, folder: &Path, files: &[(PathBuf, Content)]) -> Result<Written, Error> {
        let sources: InputFiles =
            files.iter().filter_map(|(_, content)| content.source().map(Into::into)).collect();
        let mut places = Places::new(folder, files.iter().map(|(relative, _)| &**relative))?;
        let (mut written, mut changes) = (Written::default(), Vec::new());
        for (relative, content) in files {
            let real = places.of(relative)?;
            let shown = places.shown(&real);
            if sources.contains(&real) {
                return Err(Error::IsInput(shown));
            }
            changes.extend(self.change(&real, &shown, content)?);
            written.files.push(shown);
        }
        for (of, kept_as) in transaction::commit(&changes, places.root(), self.backups)? {
            written.backups.push(Backup { of: places.shown(&of), kept_as: places.shown(&kept_as) });
        }
        Ok(written)
    }

    /// Whether something is in the way that the rules let a file meet.
    fn allow(&self, real: &Path, shown: &Path) -> Result<bool, Error> {
        let Ok(old) = fs::symlink_metadata(real) else { return Ok(false) };
        match self.existing {
            Existing::Keep => Ok(true),
            _ if !old.is_file() && !old.is_symlink() => Err(Error::NotAFile(shown.into())),
            _ if self.inputs.contains(real) => Err(Error::IsInput(shown.into())),
            Existing::Refuse => Err(Error::Exists(shown.into())),
            Existing::Replace => Ok(true),
        }
    }

    /// What putting `content` at a path takes, if anything.
    fn change<'a>(
        &self,
        real: &Path,
        shown: &Path,
        content: &'a Content,
    ) -> Result<Option<Change<'a>>, Error> {
        let old = if !self.allow(real, shown)? {
            Old::Absent
        } else if self.existing == Existing::Keep {
            return Ok(None);
        } else if real.is_symlink() {
            Old::Precious
        } else if content.is_in(real).map_err(Error::at(shown))? {
            return Ok(None);
        } else if self.is_disposable(real) {
            Old::Disposable
        } else {
            Old::Precious
        };
        Ok(Some(Change { path: real.into(), shown: shown.into(), content, old }))
    }

    fn is_disposable(&self, file: &Path) -> bool {
        fs::metadata(file).is_ok_and(|old| old.len() <= limits::FILE_BYTES as u64)
            && fs::read(file).is_ok_and(|bytes| bytes.is_empty() || (self.is_generated)(&bytes))
    }
}
