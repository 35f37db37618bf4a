//! A copy that can be read before it is written.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use railod_models::output::Content;
use railod_models::{Disk, Files, MemoryFiles, normalize};

pub(super) struct Staged {
    files: Arc<[(PathBuf, Content)]>,
    places: HashMap<PathBuf, usize>,
    /// Empty files with the same paths.
    tree: MemoryFiles,
}

impl Staged {
    pub(super) fn new(files: Arc<[(PathBuf, Content)]>) -> Self {
        let places = files.iter().map(|(path, _)| path.clone()).zip(0..).collect();
        Self { tree: files.iter().map(|(path, _)| (path, [])).collect(), places, files }
    }
}

impl Files for Staged {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match &self.files[*self.places.get(&normalize(path)).ok_or(io::ErrorKind::NotFound)?].1 {
            Content::Bytes(bytes) => Ok(bytes.clone()),
            Content::CopyOf(source) => Disk.read(source),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.tree.list(folder)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.tree.is_folder(path)
    }
}
