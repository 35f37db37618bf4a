//! Where things stand in an `.animated` file, for a program that rewrites it.

use std::ops::Range;
use std::path::PathBuf;

use encoding_rs::Encoding;

/// The sections of one `.animated` file that make parts. Ranges are bytes of its decoded text.
#[derive(Clone, Debug)]
pub struct Outline {
    /// What the file was decoded from.
    pub encoding: &'static Encoding,
    /// In the file's order.
    pub sections: Vec<OutlineSection>,
}

/// An `[Include]` or an `[Object]`.
#[derive(Clone, Debug)]
pub struct OutlineSection {
    /// Which of the two.
    pub kind: OutlineKind,
    /// From the end of its header to the start of the next.
    pub body: Range<usize>,
    /// The value of each known key, by its usual spelling. Of repeats, the one that counts.
    pub keys: Vec<(&'static str, Range<usize>)>,
    /// `RefreshRate`, in seconds.
    pub refresh: f64,
    /// The lines of an include list, or the states of an object.
    pub files: Vec<Listed>,
}

/// The kinds of section that make parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    /// `[Include]`.
    Include,
    /// `[Object]`.
    Object,
}

/// A name in a list.
#[derive(Clone, Debug)]
pub struct Listed {
    /// Where it stands.
    pub name: Range<usize>,
    /// What it brings in, if anything.
    pub file: Option<PathBuf>,
}

impl OutlineSection {
    /// Where a key's value stands.
    pub fn value(&self, key: &str) -> Option<Range<usize>> {
        self.keys.iter().find(|(name, _)| *name == key).map(|(_, value)| value.clone())
    }
}
