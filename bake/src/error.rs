//! Why a train or route was not baked.

use std::io;
use std::path::{Path, PathBuf};

use railod_models::Diagnostic;
use railod_models::output::{self, quoted};

/// Why a train or route was not baked. Paths in messages are quoted, with control characters escaped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file would be replaced, and that was not allowed.
    #[error("{} already exists", quoted(.0))]
    Exists(PathBuf),
    /// A file would be replaced that must never be.
    #[error("{} is one of the original's own files, or not a plain file", quoted(.0))]
    Protected(PathBuf),
    /// The copy for OpenBVE has nowhere to go.
    #[error(
        "a train for OpenBVE is written as a copy, to a folder that neither holds the train nor lies in it"
    )]
    NeedsOut,
    /// The copy for OpenBVE would hold two files of one name.
    #[error("{} has a name that baking needs; bake from the original, not from a baked copy", quoted(.0))]
    BakedAlready(PathBuf),
    /// The copy for OpenBVE cannot be made to use a new exterior.
    #[error("{} is no car's exterior in a train folder, which a copy for OpenBVE needs", quoted(.0))]
    NotNamed(PathBuf),
    /// The train lost something as it was read, and baked models would lack it for good.
    #[error("a part of the train did not load, and baked models would lack it: {0}")]
    Incomplete(Diagnostic),
    /// A file of the train could not be read again.
    #[error(transparent)]
    Unreadable(#[from] Diagnostic),
    /// A text would have to hold a name that its encoding has no letters for.
    #[error("{} would have to hold a name that its encoding cannot; save it as UTF-8 with a mark (BOM)", quoted(.0))]
    Unencodable(PathBuf),
    /// The train's parts were not sorted when it was loaded.
    #[error(
        "baking needs a train whose parts are sorted: any preset but off, and no two-level MDL model"
    )]
    Unsorted,
    /// The error limit is not a number over 0 and up to 1.
    #[error("the most error allowed must be over 0 and at most 1, not {0}")]
    MaxError(f32),
    /// A distance is not a number over 0.
    #[error("a distance must be a number of metres over 0, not {0}")]
    Distance(f32),
    /// The levels were to end with the stand-in, and are not for OBND.
    #[error("only OBND has a stand-in for the levels to end with")]
    NoStandIn,
    /// A texture budget was given, and no copy is made.
    #[error("a texture budget needs a copy for OpenBVE, since a train's own files never change")]
    BudgetNeedsCopy,
    /// The copy for OpenBVE would be too large.
    #[error("there are over {0} files, which is the limit for a copy")]
    TooManyFiles(usize),
    /// No route was given.
    #[error("there is no route to bake")]
    NoRoute,
    /// OpenBVE would not find a route's objects either.
    #[error("{} lies in no `Railway` folder, so OpenBVE cannot find its objects", quoted(.0))]
    NoRailway(PathBuf),
    /// Routes that are baked together must share their objects.
    #[error("{} belongs to another `Railway` folder than the first route; bake it by itself", quoted(.0))]
    OtherRailway(PathBuf),
    /// A route's copy would lie among the original's files.
    #[error("{} holds the route's `Railway` folder or lies in it, and the copy needs a folder of its own", quoted(.0))]
    InRailway(PathBuf),
    /// A route's own text lost something as it was read.
    #[error("a part of the route did not load, and the copy would lack it: {0}")]
    IncompleteRoute(Diagnostic),
    /// A route's copy did not read back as it should.
    #[error("{} is written in a way that cannot be rewritten: {} would change", quoted(.0), .1)]
    Unfaithful(PathBuf, &'static str),
    /// The growth is not a number from 1.
    #[error("the growth allowed must be a number from 1, not {0}")]
    Growth(f32),
    /// The options' [`Cancel`](crate::Cancel) was cancelled.
    #[error("baking was cancelled, and nothing was written")]
    Cancelled,
    /// The new `lod.cfg` cannot name the author's own levels.
    #[error("{} is on another drive than the train, so its lod.cfg cannot name the train's own levels", quoted(.0))]
    OtherDrive(PathBuf),
    /// Something cannot be said in `lod.cfg`.
    #[error(transparent)]
    LodCfg(#[from] railod_lodcfg::WriteError),
    /// A file could not be read or written.
    #[error("{}: {cause}", quoted(.path))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Writing was refused or failed in another way.
    #[error(transparent)]
    Output(output::Error),
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}

impl From<output::Error> for Error {
    fn from(error: output::Error) -> Self {
        match error {
            output::Error::Exists(path) => Self::Exists(path),
            output::Error::IsInput(path) | output::Error::NotAFile(path) => Self::Protected(path),
            output::Error::Io { path, cause } => Self::Io { path, cause },
            other => Self::Output(other),
        }
    }
}
