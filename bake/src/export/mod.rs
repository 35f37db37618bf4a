//! From chosen levels to the files that each simulator reads.
//!
//! An exporter knows nothing of how levels are built or chosen: each is a distance and some files.

mod obnd;
mod openbve;

use std::collections::HashSet;
use std::path::PathBuf;

pub(crate) use self::obnd::ObndExport;
pub(crate) use self::openbve::OpenBveExport;
pub use self::openbve::openbve_copy;
pub use crate::copy::Copied;

/// The levels of a set of identical cars.
#[derive(Clone, Debug, PartialEq)]
pub struct CarLevels {
    /// Their indices in the train, of which there is at least one.
    pub cars: Vec<usize>,
    /// The absolute path of the model that they share.
    pub exterior: PathBuf,
    /// Its mesh files that the levels do not stand for, such as lamps.
    pub always_shown: HashSet<PathBuf>,
    /// From near to far.
    pub levels: Vec<LevelModel>,
}

/// One level, ready to write.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelModel {
    /// Where it starts, in metres.
    pub from: f32,
    /// The name of its model, which is among its files. Plain ASCII, with no comma or semicolon.
    pub name: String,
    /// The names and bytes of files that lie side by side.
    pub files: Vec<(String, Vec<u8>)>,
    /// A few words on it, for a comment.
    pub note: String,
}
