//! Changing several files together or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempPath;

use super::backup::free_name;
use super::{BackupPlace, Content, Error};

/// What is in a new file's place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Old {
    Absent,
    Disposable,
    /// It needs a backup.
    Precious,
}

pub(super) struct Change<'a> {
    pub(super) path: PathBuf,
    /// The path as messages spell it.
    pub(super) shown: PathBuf,
    pub(super) content: &'a Content,
    pub(super) old: Old,
}

/// Each replaced file that needed a backup, and that backup.
type Kept = Vec<(PathBuf, PathBuf)>;

/// How to take back one step.
enum Undo {
    RemoveFolder(PathBuf),
    RemoveFile(PathBuf),
    PutBack { spare: TempPath, path: PathBuf },
}

/// Makes every change to files under `root`, or on an error none.
pub(super) fn commit(changes: &[Change], root: &Path, backups: BackupPlace) -> Result<Kept, Error> {
    commit_by(changes, root, backups, |draft, path| Ok(draft.persist(path)?))
}

fn commit_by(
    changes: &[Change],
    root: &Path,
    backups: BackupPlace,
    replace: impl Fn(TempPath, &Path) -> io::Result<()>,
) -> Result<Kept, Error> {
    let mut journal = Journal(Vec::new());
    journal.apply(changes, root, backups, replace).map_err(|cause| journal.take_back(cause))
}

struct Journal(Vec<Undo>);

impl Journal {
    fn apply(
        &mut self,
        changes: &[Change],
        root: &Path,
        backups: BackupPlace,
        replace: impl Fn(TempPath, &Path) -> io::Result<()>,
    ) -> Result<Kept, Error> {
        for change in changes {
            self.make_folders(folder_of(&change.path)).map_err(Error::at(&change.shown))?;
        }
        // Syncing waits for the disk, and several waits overlap.
        let drafts: Vec<_> = changes.par_iter().map(Change::prepare).collect::<Result<_, _>>()?;

        let (mut kept, elsewhere) = (Kept::new(), free_name(root));
        for Change { path, .. } in changes.iter().filter(|change| change.old == Old::Precious) {
            let backup = match (backups, path.strip_prefix(root)) {
                (BackupPlace::BesideFolder, Ok(relative)) => elsewhere.join(relative),
                _ => free_name(path),
            };
            self.back_up(path, &backup).map_err(Error::at(&backup))?;
            kept.push((path.clone(), backup));
        }
        self.sync_folders();

        for (Change { path, shown, .. }, (draft, spare)) in changes.iter().zip(drafts) {
            match spare {
                Some(spare) => {
                    replace(draft, path).map_err(Error::at(shown))?;
                    self.0.push(Undo::PutBack { spare, path: path.clone() });
                }
                None => self.create(draft, path).map_err(Error::at(shown))?,
            }
        }
        self.sync_folders();
        Ok(kept)
    }

    fn make_folders(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<_> = folder.ancestors().take_while(|above| !above.is_dir()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder)?;
            self.0.push(Undo::RemoveFolder(folder.into()));
        }
        Ok(())
    }

    fn back_up(&mut self, path: &Path, backup: &Path) -> io::Result<()> {
        self.make_folders(folder_of(backup))?;
        self.create(duplicate(path, folder_of(backup))?, backup)
    }

    fn create(&mut self, draft: TempPath, path: &Path) -> io::Result<()> {
        draft.persist_noclobber(path)?;
        self.0.push(Undo::RemoveFile(path.into()));
        Ok(())
    }

    /// Makes the new names outlast a power cut, where the system can: Windows opens no folder.
    fn sync_folders(&self) {
        let changed = self.0.iter().map(|step| match step {
            Undo::RemoveFolder(path) | Undo::RemoveFile(path) | Undo::PutBack { path, .. } => {
                folder_of(path)
            }
        });
        for folder in changed.collect::<BTreeSet<_>>() {
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
    }

    fn take_back(self, mut cause: Error) -> Error {
        for step in self.0.into_iter().rev() {
            match step {
                Undo::RemoveFolder(folder) => _ = fs::remove_dir(folder),
                Undo::RemoveFile(file) => _ = fs::remove_file(file),
                Undo::PutBack { spare, path } => {
                    if let Err(mut failure) = spare.persist(&path) {
                        failure.path.disable_cleanup(true);
                        let kept_as = failure.path.to_path_buf();
                        cause = Error::NotRestored { cause: cause.into(), path, kept_as };
                    }
                }
            }
        }
        cause
    }
}

impl Change<'_> {
    /// The new file, and a spare of the old one to put back, both under passing names.
    fn prepare(&self) -> Result<(TempPath, Option<TempPath>), Error> {
        let folder = folder_of(&self.path);
        let old = fs::symlink_metadata(&self.path).ok().filter(fs::Metadata::is_file);
        let new = draft(folder, |file| {
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            self.content.write_to(file)
        });
        let new = new.map_err(|cause| match self.content.source() {
            Some(source) if File::open(source).is_err() => {
                Error::Unreadable { path: source.into(), cause }
            }
            _ => Error::at(&self.shown)(cause),
        })?;
        let spare = (self.old != Old::Absent).then(|| duplicate(&self.path, folder));
        Ok((new, spare.transpose().map_err(Error::at(&self.shown))?))
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn passing_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".railod-");
    builder
}

/// A synced file that is deleted if it is dropped.
fn draft(folder: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<TempPath> {
    // Made here, because tempfile's own files are readable only by their owner.
    let mut draft = passing_name().make_in(folder, |path| File::create_new(path))?;
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    Ok(draft.into_temp_path())
}

/// A draft with a file's bytes, permissions and date. Of a link, it is the same link.
fn duplicate(path: &Path, folder: &Path) -> io::Result<TempPath> {
    let old = fs::symlink_metadata(path)?;
    if old.is_symlink() {
        return Ok(passing_name().make_in(folder, |to| fs::hard_link(path, to))?.into_temp_path());
    }
    draft(folder, |file| {
        file.set_permissions(old.permissions())?;
        Content::CopyOf(path.into()).write_to(file)?;
        old.modified().map_or(Ok(()), |date| file.set_modified(date))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn when_one_file_cannot_be_replaced_the_old_set_stays_whole() {
        let folder = tempfile::tempdir().unwrap();
        let (root, new) = (folder.path(), Content::Bytes(b"new".into()));
        let change = |(name, old): (&str, Old)| {
            if old != Old::Absent {
                fs::write(root.join(name), name).unwrap();
            }
            Change { path: root.join(name), shown: name.into(), content: &new, old }
        };
        let changes = [
            ("mine", Old::Precious),
            ("made/deep/added", Old::Absent),
            ("generated", Old::Disposable),
            ("held", Old::Precious),
        ];
        let held_open = |draft: TempPath, path: &Path| match path.ends_with("held") {
            true => Err(io::ErrorKind::PermissionDenied.into()),
            false => Ok(draft.persist(path)?),
        };
        let failure = commit_by(&changes.map(change), root, BackupPlace::Beside, held_open);
        assert!(matches!(failure, Err(Error::Io { path, .. }) if path == Path::new("held")));

        let mut left: Vec<_> = fs::read_dir(root).unwrap().map(|e| e.unwrap().path()).collect();
        left.sort();
        let texts: Vec<_> = left.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
        assert_eq!(texts, ["generated", "held", "mine"]);
    }
}
