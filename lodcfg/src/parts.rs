use alloc::{format, string::String, vec::Vec};
use core::fmt;

use crate::diagnostic::{Report, Shown};
use crate::glob::{Glob, normalize};
use crate::syntax::Token;
use crate::{MAX_WILD_LENGTH, PartsIndex, Span};

/// The most patterns in one file.
pub const MAX_PATTERNS: usize = 4096;

/// One of the lists in `[Parts]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Override {
    /// An outside lamp, which stays with the stand-in. This key is railod's own.
    Lamp,
    /// Never hidden by tiers 1 and 2.
    Keep,
    /// Part of the interior.
    Interior,
    /// A small part, whatever its size.
    Small,
}

impl Override {
    /// The lists, in order of precedence.
    pub const ALL: [Self; 4] = [Self::Lamp, Self::Keep, Self::Interior, Self::Small];

    /// The list's key.
    pub const fn key(self) -> &'static str {
        match self {
            Self::Lamp => "Lamp",
            Self::Keep => "Keep",
            Self::Interior => "Interior",
            Self::Small => "Small",
        }
    }
}

/// Why some text is not a [`Pattern`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternError {
    /// It is blank.
    Empty,
    /// It is longer than [`MAX_WILD_LENGTH`] allows.
    TooLong,
    /// It was to match one path, but holds `*` or `?`.
    NotLiteral,
}

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the pattern is empty"),
            Self::TooLong => write!(
                f,
                "the pattern is over the limit of {MAX_WILD_LENGTH} characters from its first wildcard"
            ),
            Self::NotLiteral => f.write_str("the name holds `*` or `?`, which are wildcards"),
        }
    }
}

impl core::error::Error for PatternError {}

/// A pattern for paths from the train folder. Two are equal whatever their spans.
///
/// `*` and `?` stay within one folder or file name, and `**` crosses any number. A final slash
/// means everything in that folder. Case is ignored, both slashes work, and `../` may lead.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    span: Span,
    pub(crate) glob: Glob,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Pattern {
    /// Compiles a pattern.
    pub fn new(text: &str) -> Result<Self, PatternError> {
        if text.trim().is_empty() {
            return Err(PatternError::Empty);
        }
        let glob = Glob::new(text).ok_or(PatternError::TooLong)?;
        Ok(Self { text: text.into(), span: Span::default(), glob })
    }

    /// A pattern that matches this one file.
    pub fn literal(path: &str) -> Result<Self, PatternError> {
        if path.contains(['*', '?']) { Err(PatternError::NotLiteral) } else { Self::new(path) }
    }

    /// The pattern as written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it is written, inside any quotes.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Whether it matches the whole of `path`. The time is linear in the path's length.
    pub fn matches(&self, path: &str) -> bool {
        self.glob.matches(&normalize(path))
    }
}

/// The `[Parts]` section: an author's corrections to how parts are sorted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parts {
    /// `Lamp`.
    pub lamp: Vec<Pattern>,
    /// `Keep`.
    pub keep: Vec<Pattern>,
    /// `Interior`.
    pub interior: Vec<Pattern>,
    /// `Small`.
    pub small: Vec<Pattern>,
}

impl Parts {
    /// One list.
    pub fn list(&self, list: Override) -> &[Pattern] {
        match list {
            Override::Lamp => &self.lamp,
            Override::Keep => &self.keep,
            Override::Interior => &self.interior,
            Override::Small => &self.small,
        }
    }

    /// Every pattern, in order of precedence.
    pub fn patterns(&self) -> impl Iterator<Item = (Override, &Pattern)> {
        let of = |list| self.list(list).iter().map(move |pattern| (list, pattern));
        Override::ALL.into_iter().flat_map(of)
    }

    /// The override for one part, and the pattern that gives it.
    ///
    /// `paths` are the part's mesh files and the `.animated` files that brought it in. For many
    /// parts, use an [`index`](Self::index).
    pub fn find(&self, paths: impl IntoIterator<Item: AsRef<str>>) -> Option<(Override, &Pattern)> {
        let paths: Vec<_> = paths.into_iter().map(|path| normalize(path.as_ref())).collect();
        self.patterns().find(|(_, pattern)| paths.iter().any(|path| pattern.glob.matches(path)))
    }

    /// Finds the same, in a time that hardly grows with the number of patterns.
    pub fn index(&self) -> PartsIndex<&Self> {
        PartsIndex::new(self)
    }

    /// The patterns that match none of a train's `paths`, and so deserve a warning.
    pub fn unmatched(&self, paths: impl IntoIterator<Item: AsRef<str>>) -> Vec<&Pattern> {
        let patterns = self.patterns().zip(self.index().matched(paths));
        patterns.filter(|(_, is_matched)| !is_matched).map(|((_, pattern), _)| pattern).collect()
    }

    pub(crate) fn len(&self) -> usize {
        Override::ALL.into_iter().map(|list| self.list(list).len()).sum()
    }

    pub(crate) fn read_list(&mut self, list: Override, value: Token, report: &mut Report) {
        let mut rest = Some(value);
        while let Some((item, tail)) = rest.map(|rest| rest.split_once(',')) {
            rest = tail;
            let item = item.trim().unquoted(report);
            match Pattern::new(item.text) {
                Err(PatternError::Empty) => {}
                Err(error) => report.warn(item.span(), format!("{error}, so it is ignored")),
                Ok(_) if self.len() == MAX_PATTERNS => {
                    let shown = Shown(item.text);
                    let message = format!(
                        "over the limit of {MAX_PATTERNS} patterns, so {shown} and the rest are ignored"
                    );
                    return report.warn(item.span(), message);
                }
                Ok(pattern) => match list {
                    Override::Lamp => &mut self.lamp,
                    Override::Keep => &mut self.keep,
                    Override::Interior => &mut self.interior,
                    Override::Small => &mut self.small,
                }
                .push(Pattern { span: item.span(), ..pattern }),
            }
        }
    }
}
