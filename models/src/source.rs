//! A file's text, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8};

use crate::text::{UNDECODED, lines, trim};
use crate::{Diagnostic, Excerpt, Severity};

/// Bytes of a long line kept on each side of the fault.
const CONTEXT: usize = 100;

pub(crate) struct Source {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    pub(crate) encoding: &'static Encoding,
    /// Whether some bytes did not decode.
    pub(crate) has_bad_bytes: bool,
    /// Whether `&` and `<` are written as entities.
    pub(crate) is_xml: bool,
    /// Found on the first diagnostic, so that a clean file never pays for it.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub(crate) fn new(path: PathBuf, text: String) -> Self {
        Self {
            path,
            text,
            encoding: UTF_8,
            has_bad_bytes: false,
            is_xml: false,
            line_starts: OnceLock::new(),
        }
    }

    /// A byte-order mark overrides `encoding`.
    pub(crate) fn decode(
        path: &Path,
        bytes: impl AsRef<[u8]>,
        encoding: &'static Encoding,
    ) -> Self {
        let (text, encoding, has_bad_bytes) = encoding.decode(bytes.as_ref());
        Self { encoding, has_bad_bytes, ..Self::new(path.to_owned(), text.into_owned()) }
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Where a slice of the text lies. `None` for any other string.
    pub(crate) fn range_of(&self, slice: &str) -> Option<Range<usize>> {
        let start = slice.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (start + slice.len() <= self.text.len() && !self.text.is_empty())
            .then_some(start..start + slice.len())
    }

    /// Each line of some slices of the text on which bytes did not decode.
    pub(crate) fn undecoded<'a>(
        &self,
        code: impl Iterator<Item = &'a str>,
    ) -> impl Iterator<Item = &'a str> {
        let suspect = self.has_bad_bytes.then_some(code).into_iter().flatten();
        suspect.flat_map(lines).filter(|line| line.contains(UNDECODED))
    }

    /// A warning at one of the [undecoded](Self::undecoded) lines.
    pub(crate) fn bad_bytes(&self, line: &str) -> Diagnostic {
        let message = format!(
            "this line is not valid {}, so it may be misread or lost",
            self.encoding.name()
        );
        self.diagnostic(Severity::Warning, self.range_of(trim(line)), message)
    }

    /// A diagnostic at `bytes`, or about the whole file.
    pub(crate) fn diagnostic(
        &self,
        severity: Severity,
        bytes: Option<Range<usize>>,
        message: impl Into<String>,
    ) -> Diagnostic {
        let (line, excerpt) = bytes.map(|bytes| self.locate(bytes)).unzip();
        Diagnostic { line, excerpt, ..Diagnostic::new(severity, &self.path, message) }
    }

    /// The number and text of the line on which `bytes` start.
    pub(crate) fn locate(&self, bytes: Range<usize>) -> (u32, Excerpt) {
        let text = self.text.as_str();
        let starts = self.line_starts.get_or_init(|| {
            let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
            let ends = ends.filter(|&end| !text[end..].starts_with("\r\n"));
            std::iter::once(0).chain(ends.map(|end| end + 1)).collect()
        });
        let start = text.floor_char_boundary(bytes.start);
        let line = starts.partition_point(|&line_start| line_start <= start);
        let whole = &text[starts[line - 1]..starts.get(line).copied().unwrap_or(text.len())];
        let whole = whole.trim_end_matches(['\r', '\n']);

        let clamp = |offset: usize| whole.floor_char_boundary(offset);
        let start = clamp(start - starts[line - 1]);
        let end = clamp(start + bytes.len().min(CONTEXT));
        let from = clamp(start.saturating_sub(CONTEXT));
        let shown = &whole[from..clamp(end + CONTEXT)];
        // Each control character gives way to as many bytes, so that the range still fits.
        let blank = |c: char| match c {
            _ if !c.is_control() => c,
            _ if c.is_ascii() => ' ',
            _ => '·',
        };
        let text = shown.chars().map(blank).collect();
        (line as u32, Excerpt { text, underline: start - from..end - from })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path.fmt(f)
    }
}
