//! Windows paths on any system.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::Loader;
use crate::files::{go_up, normalize};
use crate::text::{UNDECODED, trim};
use crate::{did_you_mean, formats};

/// No real path is longer, or climbs higher in one segment.
const LONGEST: usize = 4096;
/// In a larger folder no near name is looked for.
const MOST_NEIGHBOURS: usize = 2000;

/// A folder's entries by their [folded](fold) names, each list sorted.
pub(super) type Listing = HashMap<String, Vec<OsString>>;

/// The segment of a path that is not there, and the folder in which it was sought.
type Missing<'a> = (PathBuf, &'a str);

impl Loader {
    /// Finds the file or folder that `written` names, from `folder`.
    ///
    /// Both slashes work, empty segments are skipped, case and the composing of accents are ignored
    /// where the exact name is absent, `...` goes up two levels, and `a ?? b` is `b` if there is no `a`.
    /// The result is spelt as on disk, with `..` only at its start.
    pub fn resolve(&self, folder: &Path, written: &str) -> Option<PathBuf> {
        if written.len() > LONGEST {
            return None;
        }
        let choices = written.split("??").map(trim).filter(|choice| !choice.is_empty());
        choices.into_iter().find_map(|choice| self.walk(folder, choice).ok())
    }

    /// The entries of a folder that are called `name`, whatever their case, the exact one first.
    /// Slashes and dots in the name are only letters.
    pub fn namesakes(&self, folder: &Path, name: &OsStr) -> Vec<PathBuf> {
        let listing = self.listing(&normalize(folder));
        let mut names: Vec<_> =
            listing.get(&fold(&name.to_string_lossy())).into_iter().flatten().collect();
        // Bytes that are not text would all fold alike.
        names.retain(|other| *other == name || name.to_str().is_some());
        names.sort_by_key(|other| *other != name);
        names.into_iter().map(|name| folder.join(name)).collect()
    }

    /// Everything in a folder, sorted.
    pub(crate) fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        let listing = self.listing(&normalize(folder));
        let mut names: Vec<_> = listing.values().flatten().collect();
        names.sort_unstable();
        names.into_iter().map(|name| folder.join(name)).collect()
    }

    /// Advice on a path that [`resolve`](Self::resolve) does not find.
    pub fn why_missing(&self, folder: &Path, written: &str) -> Option<String> {
        if written.contains(UNDECODED) {
            let encoding = self.encoding.name();
            return Some(format!("the name is not valid {encoding}; {}", self.encoding_help));
        }
        if let Some(forbidden) = written.chars().find(|c| ":*\"<>|".contains(*c)) {
            return Some(format!("paths are relative and unquoted, and cannot hold `{forbidden}`"));
        }
        let (folder, name) = self.walk(folder, written.get(..LONGEST).unwrap_or(written)).err()?;
        let listing = self.listing(&folder);
        let names = listing.values().filter_map(|names| names[0].to_str());
        let names = names.filter(|other| could_be_meant(name, other));
        (listing.len() <= MOST_NEIGHBOURS).then(|| did_you_mean(name, names))?
    }

    /// Whether a name that did not decode may be that of a file which is there.
    pub(crate) fn may_be_there(&self, folder: &Path, written: &str) -> bool {
        let Err((folder, name)) =
            self.walk(folder, &written[..written.floor_char_boundary(LONGEST)])
        else {
            return true;
        };
        let (name, is_last) = (fold(name), written.ends_with(name));
        let is_candidate = |entry: &String| {
            // Lost bytes are letters of a name beyond ASCII, or wide spaces round a plain one.
            let has_its_ending = entry.rfind('.').is_none_or(|dot| name.contains(&entry[dot..]));
            name.contains(entry) || (!entry.is_ascii() && (has_its_ending || !is_last))
        };
        self.listing(&folder).keys().any(is_candidate)
    }

    fn walk<'a>(&self, folder: &Path, written: &'a str) -> Result<PathBuf, Missing<'a>> {
        let mut path = normalize(folder);
        for segment in written.split(['/', '\\']).filter(|segment| !segment.is_empty()) {
            if segment.bytes().all(|byte| byte == b'.') {
                (1..segment.len()).for_each(|_| go_up(&mut path));
                continue;
            }
            let listing = self.listing(&path);
            let find = |name: &str| {
                let names = listing.get(&fold(name))?;
                names.iter().find(|entry| *entry == name).or(names.first())
            };
            // Windows drops the dots and spaces that end a name.
            match find(segment).or_else(|| find(segment.trim_end_matches(['.', ' ']))) {
                Some(name) => path.push(name),
                None => return Err((path, segment)),
            }
        }
        Ok(path)
    }

    fn listing(&self, folder: &PathBuf) -> Arc<Listing> {
        self.listings.get_or_make(folder, || {
            let mut names = self.files.list(folder).unwrap_or_default();
            names.sort_unstable();
            let mut listing = Listing::new();
            for name in names {
                listing.entry(fold(&name.to_string_lossy())).or_default().push(name);
            }
            Arc::new(listing)
        })
    }
}

/// A name as Windows and macOS compare it. macOS stores `é` as `e` and an accent, and its archives keep that.
fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// `door2.png` is no slip for `door1.png`, nor for `door2.csv`.
fn could_be_meant(written: &str, other: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| c.is_ascii_digit(), "");
    let is_model = |name: &str| formats::by_extension(Path::new(name)).is_some();
    letters(written) != letters(other) && (is_model(written) || !is_model(other))
}
