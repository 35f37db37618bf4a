//! Why nothing was written.

use std::io;
use std::path::{Path, PathBuf};

use super::{everyday_path, quoted};
use crate::diagnostic::printable;

/// Why nothing was written. Its messages hold no control characters.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is in the way, and replacing was not allowed.
    #[error("{} already exists", quoted(.0))]
    Exists(PathBuf),
    /// The path leads to a file that this run read.
    #[error("{} is one of this run's inputs, and is never overwritten", quoted(.0))]
    IsInput(PathBuf),
    /// A folder, a device or a pipe is in the way.
    #[error("{} is not a plain file, and cannot be replaced", quoted(.0))]
    NotAFile(PathBuf),
    /// A path or a link leads out of the set's folder.
    #[error("{} leads out of the folder that is being written", quoted(.0))]
    LeadsOut(PathBuf),
    /// The system refused.
    #[error("cannot write {}: {cause}", printable(&everyday_path(path).to_string_lossy()))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file that was to be copied cannot be read.
    #[error("cannot read {}: {cause}", quoted(.path))]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Writing failed, and so did putting an old file back.
    #[error("{cause}; and the old {} could not be put back, so it is kept as {}", quoted(.path), quoted(.kept_as))]
    NotRestored {
        /// The first failure.
        cause: Box<Error>,
        /// The file that is now new.
        path: PathBuf,
        /// Where its old bytes are.
        kept_as: PathBuf,
    },
}

impl Error {
    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}
