//! The names of backups.

use std::path::{Path, PathBuf};

use crate::Diagnostic;

const EXTENSION: &str = "bak";

/// An old file that was kept when a new one took its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backup {
    /// The file that was replaced.
    pub of: PathBuf,
    /// Where its old bytes are now.
    pub kept_as: PathBuf,
}

/// A note that says where the old file is.
impl From<Backup> for Diagnostic {
    fn from(Backup { of, kept_as }: Backup) -> Self {
        Self::note(of, format!("the old file is kept as {}", kept_as.display()))
    }
}

/// Where the backups of a set go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BackupPlace {
    /// Each beside its file, as `lod.cfg.1.bak`.
    #[default]
    Beside,
    /// In a folder beside the set's, such as `copy.1.bak`, so that they are not shared with it.
    BesideFolder,
}

/// Whether a file or folder is named as backups are.
pub fn is_backup(path: &Path) -> bool {
    let number = path.file_stem().and_then(|stem| Path::new(stem).extension()?.to_str());
    path.extension().is_some_and(|extension| extension == EXTENSION)
        && number.is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The first backup name for a file or folder that nothing has taken.
pub(super) fn free_name(path: &Path) -> PathBuf {
    let mut names = (1..).map(|number: u64| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".{number}.{EXTENSION}"));
        PathBuf::from(name)
    });
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
