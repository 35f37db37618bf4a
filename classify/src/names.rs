//! What folder, file and part names say about a part.

use alloc::string::String;
use alloc::vec::Vec;

use crate::class::{Class, Inside, Name, Small};
use crate::part::Part;

const INTERIOR_FOLDERS: [&str; 8] =
    ["int", "interior", "inside", "seats", "poles", "3dcab", "cabin", "saloon"];
const INTERIOR_WORDS: [&str; 2] = ["interior", "inside"];
const COUPLER_FOLDERS: [&str; 4] = ["coupler", "couplers", "gangway", "gangways"];
const SMALL_FOLDERS: [&str; 3] = ["carnumbers", "numbers", "doorindicators"];
/// A path that ends in none of these is a host's name for a part. Blender's end in `.001`.
const MODEL_EXTENSIONS: [&str; 10] =
    ["csv", "b3d", "x", "obj", "l3dobj", "s", "mdl", "animated", "gltf", "glb"];
/// `3D_Cab` is three words, and names one folder.
const MOST_JOINED_WORDS: usize = 3;

/// The words of `CarNumbers_2`, `car numbers.2` or `LEDNumbers`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = Vec::from([String::new()]);
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map_or(' ', |before| letters[before]);
        let opens_word = letter.is_uppercase()
            && (before.is_lowercase() || letters.get(index + 1).is_some_and(|c| c.is_lowercase()));
        if !before.is_alphanumeric() || before.is_numeric() != letter.is_numeric() || opens_word {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.push(letter);
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Every class that a path suggests, the strongest first.
fn hints(path: &str) -> Vec<Class> {
    let (folders, last) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    let is_file = last.rsplit_once('.').is_some_and(|(_, extension)| {
        MODEL_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
    });
    let words = if is_file { Vec::new() } else { words(path) };
    let named = |name: &'static str| {
        let is_name = |text: &str| text.eq_ignore_ascii_case(name);
        let mut runs = (1..=MOST_JOINED_WORDS).flat_map(|count| words.windows(count));
        if folders.split(['/', '\\']).any(is_name) {
            Some(Name::Folder(name))
        } else {
            runs.any(|run| is_name(&run.concat())).then_some(Name::Part(name))
        }
    };
    let in_file = |word: &'static str| {
        let mut stretches = last.as_bytes().windows(word.len());
        let name = if is_file { Name::File(word) } else { Name::Part(word) };
        stretches.any(|text| text.eq_ignore_ascii_case(word.as_bytes())).then_some(name)
    };
    (INTERIOR_FOLDERS.into_iter().filter_map(named))
        .chain(INTERIOR_WORDS.into_iter().filter_map(in_file))
        .map(|name| Class::Interior(Inside::Named(name)))
        .chain(COUPLER_FOLDERS.into_iter().filter_map(named).map(Class::Coupler))
        .chain(SMALL_FOLDERS.into_iter().filter_map(named).map(Small::Named).map(Class::Small))
        .collect()
}

/// For each part, the classes that its path suggests, the strongest first. What every part has
/// tells none apart, and is left out.
pub(crate) fn hints_of(parts: &[Part]) -> Vec<Vec<Class>> {
    let mut all: Vec<Vec<Class>> = parts.iter().map(|part| hints(&part.path)).collect();
    let mut named = parts.iter().zip(&all).filter(|(part, _)| !part.path.is_empty());
    let mut shared = named.next().map(|(_, hints)| hints.clone()).unwrap_or_default();
    named.for_each(|(_, hints)| shared.retain(|hint| hints.contains(hint)));
    all.iter_mut().for_each(|hints| hints.retain(|hint| !shared.contains(hint)));
    all
}
