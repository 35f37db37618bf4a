//! Noticing that files have been saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(250);
/// How long files that have changed must then be left alone.
const QUIET: Duration = Duration::from_millis(80);

type Stamp = Option<(SystemTime, u64)>;

/// Polls files, and the folders that hold them so that a file which was missing is noticed too.
pub(super) struct Watch {
    stamps: BTreeMap<PathBuf, Stamp>,
    polled: Instant,
    changed: bool,
}

fn stamp(path: &Path) -> Stamp {
    let about = std::fs::metadata(Path::new(".").join(path)).ok()?;
    Some((about.modified().ok()?, about.len()))
}

impl Watch {
    pub(super) fn new() -> Self {
        Self { stamps: BTreeMap::new(), polled: Instant::now(), changed: false }
    }

    /// Files are never dropped: a broken save may stop a load before it reaches the one that gets mended.
    pub(super) fn add(&mut self, files: &[PathBuf]) {
        for path in files.iter().flat_map(|file| file.ancestors().take(2)) {
            self.stamps.entry(path.to_owned()).or_insert_with(|| stamp(path));
        }
    }

    /// True once after something has changed and then been left alone, so that no half-written file is read.
    pub(super) fn saved(&mut self) -> bool {
        if self.polled.elapsed() < if self.changed { QUIET } else { INTERVAL } {
            return false;
        }
        self.polled = Instant::now();
        let mut changing = false;
        for (path, known) in &mut self.stamps {
            let now = stamp(path);
            changing |= std::mem::replace(known, now) != now;
        }
        std::mem::replace(&mut self.changed, changing) && !changing
    }
}
