//! The part of a summary that says where replaced files are kept.

use std::fmt;

use railod_models::output::Backup;
use serde::Serialize;

use crate::console::plain;

#[derive(Serialize)]
pub(crate) struct Backups(Vec<Kept>);

#[derive(Serialize)]
struct Kept {
    file: String,
    backup: String,
}

impl FromIterator<Backup> for Backups {
    fn from_iter<I: IntoIterator<Item = Backup>>(backups: I) -> Self {
        let kept = |Backup { of, kept_as }| Kept {
            file: of.to_string_lossy().into(),
            backup: kept_as.to_string_lossy().into(),
        };
        Self(backups.into_iter().map(kept).collect())
    }
}

impl fmt::Display for Backups {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|Kept { file, backup }| {
            writeln!(f, "The old {} is kept as {}.", plain(file), plain(backup))
        })
    }
}
