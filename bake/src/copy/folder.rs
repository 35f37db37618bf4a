//! What lies in a folder on the disk.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use railod_models::Diagnostic;
use railod_models::output::{is_backup, real_path};

use crate::Error;

/// Far more than any train has. Past it, the folder is surely not the one that was meant.
pub(super) const MOST_FILES: usize = 100_000;
/// What file managers and archivers leave behind, and hide on their own systems.
const LITTER: [&str; 3] = ["Thumbs.db", "desktop.ini", "__MACOSX"];

/// The files of a folder that are meant to be seen, and a warning for each link that is not followed.
pub(crate) fn own_files(root: &Path) -> Result<(Vec<PathBuf>, Vec<Diagnostic>), Error> {
    let real_root = real_path(root).map_err(Error::at(root))?;
    let (mut files, mut warnings) = (Vec::new(), Vec::new());
    for path in entries(root, |path| !is_hidden(path))? {
        let real = real_path(&path).map_err(Error::at(&path))?;
        if real.is_file() && is_visible(&real_root, &real) {
            files.push(path);
        } else if path.is_symlink() {
            warnings.push(Diagnostic::warning(
                path,
                "this link is not followed, and is left out of the copy",
            ));
        }
    }
    Ok((files, warnings))
}

/// The plain files that lie in a folder itself and are meant to be seen, sorted.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let mut files: Vec<_> = files.map(|entry| entry.path()).filter(|it| !is_hidden(it)).collect();
    files.sort();
    files
}

/// Whether something lies under a folder at the far end of any link, and is not hidden there.
pub(crate) fn is_visible_within(root: &Path, path: &Path) -> bool {
    matches!((real_path(root), real_path(path)), (Ok(root), Ok(path)) if is_visible(&root, &path))
}

fn is_visible(root: &Path, path: &Path) -> bool {
    path.starts_with(root) && !path.ancestors().take_while(|above| *above != root).any(is_hidden)
}

/// A warning if a copy's folder holds other files than those just `written`.
pub(crate) fn strays(folder: &Path, written: &[PathBuf]) -> Option<Diagnostic> {
    let written: HashSet<&PathBuf> = written.iter().collect();
    let mut others = entries(folder, |_| true).ok()?;
    others.retain(|path| !written.contains(path));
    let first = others.first()?.strip_prefix(folder).ok()?.display();
    let message = format!(
        "this folder also holds files that are no part of the copy: {}, such as `{first}`",
        others.len()
    );
    Some(
        Diagnostic::warning(folder, message)
            .with_help("look through them before you share it".to_owned()),
    )
}

/// Everything under a folder that is not itself one, sorted. Links are not followed.
fn entries(root: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    let (mut folders, mut found) = (vec![root.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).map_err(Error::at(&folder))? {
            let entry = entry.map_err(Error::at(&folder))?;
            let list = if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                &mut folders
            } else {
                &mut found
            };
            list.extend(Some(entry.path()).filter(|path| wanted(path)));
        }
        if found.len() > MOST_FILES {
            return Err(Error::TooManyFiles(MOST_FILES));
        }
    }
    found.sort();
    Ok(found)
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || LITTER.iter().any(|litter| name.eq_ignore_ascii_case(litter))
        || is_backup(path)
        || has_hidden_attribute(path)
}

#[cfg(windows)]
fn has_hidden_attribute(path: &Path) -> bool {
    use std::os::windows::fs::MetadataExt;
    const HIDDEN: u32 = 0x2;
    path.symlink_metadata().is_ok_and(|found| found.file_attributes() & HIDDEN != 0)
}

#[cfg(not(windows))]
fn has_hidden_attribute(_: &Path) -> bool {
    false
}
