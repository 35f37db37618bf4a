//! What folder and file names say about a part.

use alloc::vec::Vec;

use crate::{Class, Inside, Part, Small};

const INTERIOR_FOLDERS: [&str; 8] =
    ["int", "interior", "inside", "seats", "poles", "3dcab", "cabin", "saloon"];
const INTERIOR_WORDS: [&str; 2] = ["interior", "inside"];
const COUPLER_FOLDERS: [&str; 4] = ["coupler", "couplers", "gangway", "gangways"];
const SMALL_FOLDERS: [&str; 3] = ["carnumbers", "numbers", "doorindicators"];

/// Every class that a path suggests, the strongest first.
fn hints(path: &str) -> impl Iterator<Item = Class> {
    let (folders, file) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    let in_folder = move |name: &&str| {
        folders.split(['/', '\\']).any(|folder| folder.eq_ignore_ascii_case(name))
    };
    let in_file = move |word: &&str| {
        file.as_bytes().windows(word.len()).any(|text| text.eq_ignore_ascii_case(word.as_bytes()))
    };
    (INTERIOR_FOLDERS.into_iter().filter(in_folder).map(Inside::Folder))
        .chain(INTERIOR_WORDS.into_iter().filter(in_file).map(Inside::FileName))
        .map(Class::Interior)
        .chain(
            COUPLER_FOLDERS.into_iter().filter(in_folder).map(|folder| Class::Coupler { folder }),
        )
        .chain(
            SMALL_FOLDERS
                .into_iter()
                .filter(in_folder)
                .map(|folder| Class::Small(Small::Folder(folder))),
        )
}

/// Reads the names of one car's parts.
pub(crate) struct Names {
    /// Hints that every part has, and which so tell none apart.
    shared: Vec<Class>,
}

impl Names {
    pub(crate) fn of(parts: &[Part]) -> Self {
        let mut paths = parts.iter().map(|part| part.path.as_str()).filter(|path| !path.is_empty());
        let mut shared: Vec<Class> = paths.next().into_iter().flat_map(hints).collect();
        for path in paths {
            shared.retain(|shared| hints(path).any(|hint| hint == *shared));
        }
        Self { shared }
    }

    /// The classes that a part's path suggests, the strongest first.
    pub(crate) fn hints(&self, part: &Part) -> impl Iterator<Item = Class> {
        hints(&part.path).filter(|hint| !self.shared.contains(hint))
    }
}
