//! Files known by what they are, not by how their paths are spelt.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hashbrown::HashMap;

/// What every name of one file has in common: its size, and when it last changed.
type Stamp = (u64, Option<SystemTime>);

/// By stamp, so that few files have to be opened and compared.
#[derive(Debug)]
pub(super) struct InputFiles(HashMap<Stamp, Vec<PathBuf>>);

fn stamp(path: &Path) -> Option<Stamp> {
    let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((file.len(), file.modified().ok()))
}

impl InputFiles {
    /// Whether the path leads to one of them, by any spelling or any kind of link.
    pub(super) fn contains(&self, path: &Path) -> bool {
        let mut alike = stamp(path).and_then(|stamp| self.0.get(&stamp)).into_iter().flatten();
        // One that cannot be compared might be the same.
        alike.any(|input| same_file::is_same_file(input, path).unwrap_or(true))
    }
}

impl FromIterator<PathBuf> for InputFiles {
    fn from_iter<I: IntoIterator<Item = PathBuf>>(paths: I) -> Self {
        let mut by_stamp = HashMap::<_, Vec<_>>::new();
        for (stamp, path) in paths.into_iter().filter_map(|path| Some((stamp(&path)?, path))) {
            by_stamp.entry(stamp).or_default().push(path);
        }
        Self(by_stamp)
    }
}
