//! The sample train, route, scenery and scenes, built into the command.

use std::path::{Path, PathBuf};

use anyhow::Result;
use include_dir::{Dir, DirEntry, File, include_dir};
use railod_models::output::{Content, Existing, Output};

static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/samples");

/// Every file, with its path from the samples' folder.
pub(crate) fn files() -> Vec<&'static File<'static>> {
    let (mut folders, mut files) = (vec![&SAMPLES], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in folder.entries() {
            match entry {
                DirEntry::Dir(folder) => folders.push(folder),
                DirEntry::File(file) => files.push(file),
            }
        }
    }
    files
}

/// Writes them all in a folder. Any that are there already are kept.
pub(crate) fn unpack(folder: &Path) -> Result<()> {
    let content = |file: &File| (file.path().into(), Content::Bytes(file.contents().into()));
    let files: Vec<_> = files().into_iter().map(content).collect();
    Ok(Output::new([]).with_existing(Existing::Keep).write_set(folder, &files).map(drop)?)
}

pub(crate) fn train_in(folder: &Path) -> PathBuf {
    folder.join("train")
}

pub(crate) fn route_in(folder: &Path) -> PathBuf {
    folder.join("Railway").join("Route").join("alder-bay.csv")
}
