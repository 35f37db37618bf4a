//! Paths as people write them.

use std::path::{Component, Path, PathBuf, Prefix};

/// The path without the `\\?\` that Windows puts before a [real](super::real_path) one.
///
/// It is for messages and lists. Only the real path may be longer than 260 characters everywhere.
pub fn everyday_path(path: &Path) -> PathBuf {
    let mut components = path.components();
    let start = match components.next() {
        Some(Component::Prefix(prefix)) => match prefix.kind() {
            Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)),
            Prefix::VerbatimUNC(server, share) => {
                format!(r"\\{}\{}", server.display(), share.display())
            }
            _ => return path.into(),
        },
        _ => return path.into(),
    };
    let mut everyday = PathBuf::from(start);
    everyday.extend(components);
    everyday
}

/// An [everyday](everyday_path) path in quotes. Only its control characters are escaped.
pub fn quoted(path: &Path) -> String {
    let mut text = String::from('"');
    for c in everyday_path(path).to_string_lossy().chars() {
        if c.is_control() { text.extend(c.escape_debug()) } else { text.push(c) }
    }
    text + "\""
}
