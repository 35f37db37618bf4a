//! Finds the few patterns that may match a path, without trying them all.

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;

use crate::glob::normalize;
use crate::{Override, Parts, Pattern};

/// A pattern is filed under this many bytes that every match holds, or under fewer if it has no more.
const CLUE_BYTES: usize = 8;

/// The patterns of [`Parts`], ready for many paths.
#[derive(Clone, Debug)]
pub struct PartsIndex<'a> {
    /// In order of precedence.
    patterns: Vec<(Override, &'a Pattern)>,
    /// The places of the patterns, by their clues. Those of wildcards alone have an empty one.
    by_clue: HashMap<&'a [u8], Vec<usize>>,
    /// A bit for each length of clue that there is.
    lengths: u16,
}

impl<'a> PartsIndex<'a> {
    pub(crate) fn new(parts: &'a Parts) -> Self {
        let patterns: Vec<_> = parts.patterns().collect();
        let clues = |pattern: &'a Pattern| {
            let words = pattern.glob.words().filter(|word| !word.is_empty());
            words.flat_map(|word| word.as_bytes().windows(word.len().min(CLUE_BYTES)))
        };
        let mut counts = HashMap::<&[u8], usize>::new();
        for clue in patterns.iter().flat_map(|(_, pattern)| clues(pattern)) {
            *counts.entry(clue).or_default() += 1;
        }
        let (mut by_clue, mut lengths) = (HashMap::<_, Vec<_>>::new(), 0);
        for (place, (_, pattern)) in patterns.iter().enumerate() {
            let rarest = clues(pattern).min_by_key(|clue| (counts[clue], CLUE_BYTES - clue.len()));
            let clue = rarest.unwrap_or_default();
            lengths |= 1 << clue.len();
            by_clue.entry(clue).or_default().push(place);
        }
        Self { patterns, by_clue, lengths }
    }

    /// As [`Parts::find`].
    pub fn find(
        &self,
        paths: impl IntoIterator<Item: AsRef<str>>,
    ) -> Option<(Override, &'a Pattern)> {
        let first = |path: String| {
            self.candidates(&path).into_iter().find(|&place| self.matches(place, &path))
        };
        let places = paths.into_iter().filter_map(|path| first(normalize(path.as_ref())));
        places.min().map(|place| self.patterns[place])
    }

    pub(crate) fn unmatched(&self, paths: impl IntoIterator<Item: AsRef<str>>) -> Vec<&'a Pattern> {
        let mut left: Vec<_> = self.patterns.iter().map(|&(_, pattern)| Some(pattern)).collect();
        for path in paths.into_iter().map(|path| normalize(path.as_ref())) {
            for place in self.candidates(&path) {
                left[place].take_if(|_| self.matches(place, &path));
            }
        }
        left.into_iter().flatten().collect()
    }

    fn matches(&self, place: usize, path: &str) -> bool {
        self.patterns[place].1.glob.matches(path)
    }

    /// In order.
    fn candidates(&self, path: &str) -> Vec<usize> {
        let lengths = (1..=CLUE_BYTES).filter(|length| self.lengths >> length & 1 == 1);
        let clues = lengths.flat_map(|length| path.as_bytes().windows(length)).chain([&[][..]]);
        let mut places: Vec<_> =
            clues.flat_map(|clue| self.by_clue.get(clue)).flatten().copied().collect();
        places.sort_unstable();
        places.dedup();
        places
    }
}
