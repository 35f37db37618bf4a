//! Why a train was not baked.

use std::io;
use std::path::{Path, PathBuf};

/// Why a train was not baked. Paths in messages are quoted, with control characters escaped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file would be replaced, and that was not allowed.
    #[error("{0:?} already exists; use --force to replace it, or --out to write elsewhere")]
    Exists(PathBuf),
    /// A file would be replaced that must never be.
    #[error(
        "{0:?} is one of the train's own files, or not a plain file; use --out to write elsewhere"
    )]
    Protected(PathBuf),
    /// The copy for OpenBVE has nowhere to go.
    #[error(
        "a train for OpenBVE is written as a copy; give --out a folder that neither holds the train nor lies in it"
    )]
    NeedsOut,
    /// The copy for OpenBVE would hold two files of one name.
    #[error(
        "{0:?} has a name that baking needs; bake from the original train, not from a baked copy"
    )]
    BakedAlready(PathBuf),
    /// The copy for OpenBVE cannot be made to use a new exterior.
    #[error(
        "no .cfg or .xml file in the folder names {0:?} in plain text; a copy for OpenBVE needs a train folder that does"
    )]
    NotNamed(PathBuf),
    /// The train's parts were not sorted when it was loaded.
    #[error("baking needs a train whose parts are sorted; use any preset but off")]
    Unsorted,
    /// The error limit is not a number over 0 and up to 1.
    #[error("the most error allowed must be over 0 and at most 1, not {0}")]
    MaxError(f32),
    /// The copy for OpenBVE would be too large.
    #[error("the train has over {0} files, which is the limit for a copy")]
    TooManyFiles(usize),
    /// Something cannot be said in `lod.cfg`.
    #[error(transparent)]
    LodCfg(#[from] railod_lodcfg::WriteError),
    /// A file could not be read or written.
    #[error("{path:?}: {cause}")]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}
