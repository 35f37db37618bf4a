//! Where each file lies in a copy, and the names that lead there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use railod_models::{Loader, MemoryFiles};
use railod_world::part_path;

/// Files from beside the folder go in here, and those from `n` folders up in `Outside<n>`.
const OUTSIDE: &str = "Outside";

pub(super) struct Layout {
    root: PathBuf,
    originals: BTreeSet<PathBuf>,
    /// Over empty files with the copy's paths, to try names on.
    mirror: Loader,
}

impl Layout {
    pub(super) fn new(root: &Path, originals: &BTreeSet<PathBuf>) -> Self {
        let mirror: MemoryFiles = originals.iter().map(|file| (place(root, file), [])).collect();
        Self { root: root.into(), originals: originals.clone(), mirror: Loader::new(mirror) }
    }

    /// Whether the copy holds this file of the original.
    pub(super) fn has(&self, file: &Path) -> bool {
        self.originals.contains(file)
    }

    pub(super) fn originals(&self) -> impl Iterator<Item = &PathBuf> {
        self.originals.iter()
    }

    /// Where a file or folder lies in the copy.
    pub(super) fn place(&self, path: &Path) -> PathBuf {
        place(&self.root, path)
    }

    /// Whether the way from a folder to a file is the same in the copy.
    pub(super) fn keeps_way(&self, folder: &Path, file: &Path) -> bool {
        self.way(folder, file) == part_path(folder, file)
    }

    /// As much of `written` as still leads to `file`, with the name of `target` at its end.
    pub(super) fn name(&self, folder: &Path, written: &str, file: &Path, target: &Path) -> String {
        let still_works =
            self.mirror.resolve(&self.place(folder), written) == Some(self.place(file));
        if still_works && target == file {
            return written.into();
        } else if !still_works
            || written.contains("??")
            || !written.ends_with(char::is_alphanumeric)
        {
            return self.way(folder, target);
        }
        let folders = written.trim_end_matches(|c| c != '/' && c != '\\');
        format!("{folders}{}", target.file_name().unwrap_or_default().display())
    }

    fn way(&self, folder: &Path, file: &Path) -> String {
        part_path(&self.place(folder), &self.place(file))
    }
}

/// Where a file or folder lies in a copy of `root`.
pub(crate) fn place(root: &Path, path: &Path) -> PathBuf {
    let mut above = root.ancestors().enumerate();
    let inside = above.find_map(|(ups, above)| Some((ups, path.strip_prefix(above).ok()?)));
    match inside.unwrap_or((1, Path::new(path.file_name().unwrap_or_default()))) {
        (0, rest) => rest.into(),
        (1, rest) => Path::new(OUTSIDE).join(rest),
        (ups, rest) => Path::new(&format!("{OUTSIDE}{ups}")).join(rest),
    }
}
