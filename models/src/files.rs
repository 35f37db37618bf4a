//! Where files come from.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::limits;

/// A source of files, such as the disk or an archive.
pub trait Files: Send + Sync {
    /// The bytes of a regular file. Anything else, or one over [`limits::FILE_BYTES`], is an error.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names in a folder, in any order. The empty path is the current folder.
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;

    /// Whether the path is a folder.
    fn is_folder(&self, path: &Path) -> bool;
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Asked before opening, because opening a pipe blocks.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
        }
        check_size(metadata.len())?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        fs::read_dir(or_current(folder))?.map(|entry| Ok(entry?.file_name())).collect()
    }

    fn is_folder(&self, path: &Path) -> bool {
        or_current(path).is_dir()
    }
}

fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes <= limits::FILE_BYTES as u64 {
        return Ok(());
    }
    let message = format!("over the limit of {} MiB in a file", limits::FILE_BYTES >> 20);
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

/// Files held in memory. A folder exists when a file lies in it.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(normalize(path.as_ref()), bytes.into());
    }

    /// [`insert`](Self::insert), for chaining.
    pub fn with(mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        self.insert(path, bytes);
        self
    }

    /// The first name below `folder` of each file under it.
    fn under(&self, folder: &Path) -> impl Iterator<Item = OsString> {
        let folder = normalize(folder);
        let paths = self.0.range(folder.clone()..).map(|(path, _)| path);
        let below = paths.map_while(move |path| path.strip_prefix(&folder).ok());
        below.filter_map(|rest| rest.iter().next().map(OsString::from))
    }
}

impl<P: AsRef<Path>, B: Into<Vec<u8>>> FromIterator<(P, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        files.into_iter().fold(Self::new(), |all, (path, bytes)| all.with(path, bytes))
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.0.get(&normalize(path)).ok_or(io::ErrorKind::NotFound)?;
        check_size(bytes.len() as u64)?;
        Ok(bytes.clone())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let mut names: Vec<_> = self.under(folder).collect();
        names.dedup();
        Ok(names)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.under(path).next().is_some()
    }
}

/// The path without `.`, and with `..` only at its start, as a loader spells it. Links are not looked at.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => go_up(&mut normal),
            _ => normal.push(component),
        }
    }
    normal
}

pub(crate) fn go_up(path: &mut PathBuf) {
    match path.components().next_back() {
        Some(Component::Normal(_)) => _ = path.pop(),
        Some(Component::RootDir) => {}
        _ => path.push(".."),
    }
}
