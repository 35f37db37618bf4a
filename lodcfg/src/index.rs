//! Finds the few patterns that may match a path, without trying them all.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::cmp::Reverse;

use hashbrown::HashMap;

use crate::glob::normalize;
use crate::{Override, Parts, Pattern};

/// A pattern is filed under this many bytes that every match holds, or under fewer if it has no more.
const CLUE_BYTES: usize = 8;

/// The length of a clue, and its bytes.
type Clue = (u8, u64);

fn packed(clue: &[u8]) -> Clue {
    (clue.len() as u8, clue.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
}

fn clues(pattern: &Pattern) -> impl Iterator<Item = Clue> {
    let words = pattern.glob.words().filter(|word| !word.is_empty());
    words.flat_map(|word| word.as_bytes().windows(word.len().min(CLUE_BYTES))).map(packed)
}

/// The patterns of some [`Parts`], which it borrows or owns, ready for many paths.
#[derive(Clone, Debug)]
pub struct PartsIndex<P> {
    parts: P,
    /// In order of precedence, each pattern's list and its place there.
    patterns: Vec<(Override, usize)>,
    /// The places of the patterns, by their clues. Those of wildcards alone have an empty one.
    by_clue: HashMap<Clue, Vec<usize>>,
    /// A bit for each length of clue that there is.
    lengths: u16,
}

impl<P: Borrow<Parts>> PartsIndex<P> {
    /// Takes time in proportion to the length of all the patterns.
    pub fn new(parts: P) -> Self {
        let all = || parts.borrow().patterns().map(|(_, pattern)| pattern);
        let mut counts = HashMap::<Clue, usize>::new();
        for clue in all().flat_map(clues) {
            *counts.entry(clue).or_default() += 1;
        }
        let (mut by_clue, mut lengths) = (HashMap::<_, Vec<_>>::new(), 0);
        for (place, pattern) in all().enumerate() {
            let rarest = clues(pattern).min_by_key(|clue| (counts[clue], Reverse(clue.0)));
            let clue = rarest.unwrap_or_default();
            lengths |= 1 << clue.0;
            by_clue.entry(clue).or_default().push(place);
        }
        let places = |list| (0..parts.borrow().list(list).len()).map(move |place| (list, place));
        let patterns = Override::ALL.into_iter().flat_map(places).collect();
        Self { parts, patterns, by_clue, lengths }
    }

    /// As [`Parts::find`].
    pub fn find(&self, paths: impl IntoIterator<Item: AsRef<str>>) -> Option<(Override, &Pattern)> {
        // Most trains list no parts, and the paths may be slow to make.
        self.patterns.first()?;
        let first = |path: String| {
            self.candidates(&path).into_iter().find(|&place| self.matches(place, &path))
        };
        let places = paths.into_iter().filter_map(|path| first(normalize(path.as_ref())));
        places.min().map(|place| self.pattern(place))
    }

    /// For each pattern, in order of precedence, whether it matches any of the paths.
    pub(crate) fn matched(&self, paths: impl IntoIterator<Item: AsRef<str>>) -> Vec<bool> {
        let mut matched = vec![false; self.patterns.len()];
        for path in paths.into_iter().map(|path| normalize(path.as_ref())) {
            for place in self.candidates(&path) {
                matched[place] = matched[place] || self.matches(place, &path);
            }
        }
        matched
    }

    fn pattern(&self, place: usize) -> (Override, &Pattern) {
        let (list, place) = self.patterns[place];
        (list, &self.parts.borrow().list(list)[place])
    }

    fn matches(&self, place: usize, path: &str) -> bool {
        self.pattern(place).1.glob.matches(path)
    }

    /// In order.
    fn candidates(&self, path: &str) -> Vec<usize> {
        let lengths = (1..=CLUE_BYTES).filter(|length| self.lengths >> length & 1 == 1);
        let clues = lengths.flat_map(|length| path.as_bytes().windows(length)).chain([&[][..]]);
        let mut places: Vec<_> =
            clues.flat_map(|clue| self.by_clue.get(&packed(clue))).flatten().copied().collect();
        places.sort_unstable();
        places.dedup();
        places
    }
}
