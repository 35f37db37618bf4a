//! Path patterns, matched in one pass over the path by the bit-parallel "shift-and" method.

use alloc::{boxed::Box, collections::BTreeMap, string::String, vec::Vec};

use unicode_normalization::UnicodeNormalization;

/// The most characters in a pattern from its first wildcard on. Repeated `*` and `**/` count once.
pub const MAX_WILD_LENGTH: usize = u128::BITS as usize - 1;

/// A path in lower case, with composed accents, forward slashes, no `.` steps, and `..` only at the start.
pub(crate) fn normalize(path: &str) -> String {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']).map(str::trim) {
        match (step, steps.last()) {
            ("" | ".", _) | ("**", Some(&"**")) => {}
            ("..", Some(&last)) if last != ".." && last != "**" => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    let mut path = steps.join("/");
    path.make_ascii_lowercase();
    if path.is_ascii() { path } else { path.chars().flat_map(char::to_lowercase).nfc().collect() }
}

/// Bit `i` of each mask stands for the `i`th token after the literal prefix.
#[derive(Clone, Debug, Default)]
pub(crate) struct Glob {
    /// All of it, normalized.
    pattern: String,
    /// The bytes before its first wildcard.
    prefix: usize,
    /// Each character of the rest, in order, and its mask. Apart, they need no padding.
    literals: (Box<[char]>, Box<[u128]>),
    /// `?`
    any_one: u128,
    /// `*` and `**`
    stars: u128,
    /// `**`
    deep_stars: u128,
    /// A whole `**/` step, which may also stand for no folder at all.
    optional_folders: u128,
    matched: u128,
}

impl Glob {
    /// Returns `None` past [`MAX_WILD_LENGTH`].
    pub(crate) fn new(pattern: &str) -> Option<Self> {
        let pattern = match pattern.ends_with(['/', '\\']) {
            true => normalize(&[pattern, "**"].concat()),
            false => normalize(pattern),
        };
        let (prefix, wild) = pattern.split_at(pattern.find(['*', '?']).unwrap_or(pattern.len()));
        let mut glob = Self { prefix: prefix.len(), ..Self::default() };
        let mut starts_step = prefix.is_empty() || prefix.ends_with('/');
        let mut chars = wild.chars().peekable();
        let (mut literals, mut bit) = (BTreeMap::<char, u128>::new(), 1u128);
        while let Some(c) = chars.next() {
            match c {
                '?' => glob.any_one |= bit,
                '*' => {
                    glob.stars |= bit;
                    while chars.next_if_eq(&'*').is_some() {
                        glob.deep_stars |= bit;
                    }
                    if starts_step && chars.peek() == Some(&'/') {
                        glob.optional_folders |= bit & glob.deep_stars;
                    }
                }
                _ => *literals.entry(c).or_default() |= bit,
            }
            starts_step = c == '/';
            bit = bit.checked_mul(2)?;
        }
        let literals = (literals.keys().copied().collect(), literals.into_values().collect());
        Some(Self { pattern, literals, matched: bit, ..glob })
    }

    /// Pieces of text that every match holds.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.pattern.split(['*', '?', '/'])
    }

    /// `path` must be [normalized](normalize).
    pub(crate) fn matches(&self, path: &str) -> bool {
        let Some(rest) = path.strip_prefix(&self.pattern[..self.prefix]) else { return false };
        let mut live = self.skip_empty(1, 0);
        for c in rest.chars() {
            let literal = self.literals.0.binary_search(&c).map_or(0, |at| self.literals.1[at]);
            let (passes, repeats) = match c {
                '/' => (literal, self.deep_stars),
                _ => (literal | self.any_one, self.stars),
            };
            live = self.skip_empty((live & passes) << 1, live & repeats);
            if live == 0 {
                return false;
            }
        }
        live & self.matched != 0
    }

    /// Adds the tokens that can be reached by matching nothing.
    fn skip_empty(&self, mut entered: u128, stayed: u128) -> u128 {
        let mut skipping = entered;
        while skipping != 0 {
            skipping = (skipping & self.optional_folders) << 2;
            entered |= skipping;
        }
        let live = entered | stayed;
        live | (live & self.stars) << 1
    }
}
