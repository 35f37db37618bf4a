//! Path patterns, matched in one pass over the path by the bit-parallel "shift-and" method.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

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
    steps.join("/").chars().flat_map(char::to_lowercase).nfc().collect()
}

/// Bit `i` of each mask stands for the `i`th token after the literal prefix.
#[derive(Clone, Debug, Default)]
pub(crate) struct Glob {
    /// All of it, normalized.
    pattern: String,
    /// The bytes before its first wildcard.
    prefix: usize,
    literals: BTreeMap<char, u128>,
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
        let mut bit = 1u128;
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
                _ => *glob.literals.entry(c).or_default() |= bit,
            }
            starts_step = c == '/';
            bit = bit.checked_mul(2)?;
        }
        Some(Self { pattern, matched: bit, ..glob })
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
            let literal = self.literals.get(&c).copied().unwrap_or(0);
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
