//! Located messages.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::source::Source;

/// A message about a file. Its texts hold no control characters, though its path may.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// The file at fault.
    pub file: PathBuf,
    /// From 1.
    pub line: Option<u32>,
    /// The cause, and what was done about it.
    pub message: String,
    /// What to try, such as "did you mean".
    pub help: Option<String>,
    /// The text at fault.
    pub excerpt: Option<Excerpt>,
}

/// How bad a [`Diagnostic`] is. The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Something could not be loaded.
    Error,
    /// Something was skipped or replaced.
    Warning,
    /// Worth knowing.
    Note,
}

/// A line of a file with a part marked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// The line, clipped if it is huge.
    pub text: String,
    /// Bytes of `text`, on character boundaries.
    pub underline: Range<usize>,
}

impl Diagnostic {
    /// A message about a whole file.
    pub fn new(severity: Severity, file: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        let message = printable(&message.into());
        Self { severity, file: file.into(), line: None, message, help: None, excerpt: None }
    }

    /// An error about a whole file.
    pub fn error(file: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, file, message)
    }

    /// A warning about a whole file.
    pub fn warning(file: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, file, message)
    }

    /// A note about a whole file.
    pub fn note(file: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, file, message)
    }

    /// Points at a range of bytes in the file's text, which gives the line and the excerpt.
    pub fn at(self, text: &str, bytes: Range<usize>) -> Self {
        let (line, excerpt) = Source::new(PathBuf::new(), text.into()).locate(bytes);
        Self { line: Some(line), excerpt: Some(excerpt), ..self }
    }

    /// Names a line, from 1.
    pub fn at_line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Adds advice, given as a `String` or an `Option<String>`.
    pub fn with_help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into().map(|help| printable(&help)), ..self }
    }

    /// The same message at another severity.
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// `file:line: message (help)`, without the severity.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&printable(&self.file.to_string_lossy()))?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Diagnostic {}

/// The text with control characters blanked, and its middle cut out if it is huge.
pub(crate) fn printable(text: &str) -> String {
    const HALF: usize = 300;
    let blank = |c: char| if c.is_control() { ' ' } else { c };
    if text.len() <= 2 * HALF {
        return text.chars().map(blank).collect();
    }
    let head = &text[..text.floor_char_boundary(HALF)];
    let tail = &text[text.ceil_char_boundary(text.len() - HALF)..];
    head.chars().chain(['…']).chain(tail.chars()).map(blank).collect()
}

/// "did you mean `x`?" for the known word nearest to `written`, if one is near. Case is ignored.
pub fn did_you_mean<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    if written.len() > 64 {
        return None;
    }
    let written = written.to_lowercase();
    let allowed = (written.len() / 3).clamp(1, 3);
    let candidates = known.into_iter().filter(|word| word.len().abs_diff(written.len()) <= allowed);
    let (distance, word) = candidates
        .map(|word| (strsim::osa_distance(&written, &word.to_lowercase()), word))
        .min()?;
    (distance <= allowed).then(|| format!("did you mean `{word}`?"))
}

/// Refuses `count` of `what` if that is more than `limit`.
#[inline]
pub(crate) fn within(
    file: &Path,
    count: usize,
    limit: usize,
    what: &str,
) -> Result<(), Diagnostic> {
    if count <= limit { Ok(()) } else { Err(Diagnostic::error(file, over_limit(limit, what))) }
}

pub(crate) fn over_limit(limit: usize, what: &str) -> String {
    format!("over the limit of {limit} {what}")
}
