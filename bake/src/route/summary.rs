//! What baking some routes did.

use std::path::PathBuf;

use railod_models::Diagnostic;
use railod_models::output::Backup;

/// A copy that has been written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BakedRoutes {
    /// One for each route file.
    pub routes: Vec<BakedRoute>,
    /// Every file of the copy.
    pub files: Vec<PathBuf>,
    /// Their size.
    pub bytes: u64,
    /// That of the files that were copied as they are, and of the route files.
    pub original_bytes: u64,
    /// The old files that were kept under other names.
    pub backups: Vec<Backup>,
    /// The original's `Railway` folder.
    pub root: PathBuf,
    /// Each file taken from outside the folders that hold the route files.
    pub outside: Vec<PathBuf>,
    /// The original's faults, and what the copy lacks.
    pub warnings: Vec<Diagnostic>,
}

/// One route of a copy, beside its original.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BakedRoute {
    /// Its file in the copy.
    pub file: PathBuf,
    /// How many objects the original places.
    pub objects: usize,
    /// How many of them the copy does not place by themselves.
    pub joined: usize,
    /// Whether more would be joined if the copy could grow more.
    pub is_limited: bool,
    /// Evenly along the line.
    pub draws: Vec<DrawsAt>,
    /// At the busiest place of each part of the line.
    pub errors: Vec<ErrorAt>,
}

/// OpenBVE's draws for a driver's view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawsAt {
    /// The track position.
    pub at: f64,
    /// In the original.
    pub before: usize,
    /// In the copy.
    pub after: usize,
}

/// How much a driver's view has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ErrorAt {
    /// The track position.
    pub at: f64,
    /// Mean FLIP, from 0 to 1.
    pub error: f32,
}
