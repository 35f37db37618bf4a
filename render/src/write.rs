//! Writing files safely.

use std::io::{self, Write};
use std::path::Path;

/// Writes a file so that a failure leaves the old one, or none, and never half of the new.
///
/// A device or a pipe, such as `/dev/stdout`, is simply written to.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = std::fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, bytes);
    }
    // Through a link, it is the file at the far end that is replaced.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new()
        .prefix(".railod")
        .make_in(folder, |path| std::fs::File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}
