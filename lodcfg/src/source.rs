use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use crate::diagnostic::Report;
use crate::{Diagnostic, Severity};

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// A stretch of one line of a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Its first byte in the decoded text.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// Its line, from 1. Zero for a value that did not come from a file.
    pub line: usize,
}

impl Span {
    /// The bytes of the decoded text.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A file's decoded text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// The text, without its byte-order mark.
    pub text: String,
    /// Whether the file began with a byte-order mark. If not, it was read as Windows-1252.
    pub had_mark: bool,
}

impl Source {
    /// The column where a span starts, in characters from 1.
    pub fn column(&self, span: Span) -> usize {
        let before = self.text.get(..span.start).unwrap_or_default();
        before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count() + 1
    }

    /// Advice to add when `path`, from this file, was not found and the encoding may be why.
    pub fn encoding_hint(&self, path: &str) -> Option<&'static str> {
        (!self.had_mark && !path.is_ascii()).then_some(
            "the file has no byte-order mark, so it was read as Windows-1252; \
             save it as UTF-8 with a mark (BOM)",
        )
    }
}

/// What was understood of a file, and what was not.
#[derive(Clone, Debug, PartialEq)]
pub struct Parsed<T> {
    /// The settings.
    pub value: T,
    /// The text that spans point into.
    pub source: Source,
    /// The problems, in the file's order.
    pub diagnostics: Vec<Diagnostic>,
}

impl<T: Default> Parsed<T> {
    /// Decodes `bytes` for `parse`. A file that is too large or is not text gives the default.
    pub(crate) fn with(bytes: &[u8], parse: impl FnOnce(&str, &mut Report) -> T) -> Self {
        if bytes.len() > MAX_FILE_BYTES {
            return Self::refused(format!(
                "the file is larger than the limit of {MAX_FILE_BYTES} bytes, so it is ignored"
            ));
        }
        let (text, encoding, _) = encoding_rs::WINDOWS_1252.decode(bytes);
        if text.contains('\0') {
            return Self::refused(
                "the file holds zero bytes, as UTF-32 or unmarked UTF-16 does, so it is ignored; \
                 save it as UTF-8 with a mark (BOM)"
                    .into(),
            );
        }
        let source = Source { text: text.into(), had_mark: encoding != encoding_rs::WINDOWS_1252 };
        let mut report = Report::default();
        let value = parse(&source.text, &mut report);
        Self { value, diagnostics: report.finish(&source), source }
    }

    fn refused(message: String) -> Self {
        let (source, mut report) = (Source::default(), Report::default());
        report.add(Severity::Warning, Span { line: 1, ..Span::default() }, message, None);
        Self { value: T::default(), diagnostics: report.finish(&source), source }
    }
}
