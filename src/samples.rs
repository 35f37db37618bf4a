//! The sample train, route, scenery and scenes, built into the command.

use include_dir::{Dir, DirEntry, File, include_dir};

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
