use alloc::{format, string::String, vec::Vec};
use core::fmt::{self, Write};

use crate::{Source, Span};

/// The most problems reported for one file. One more diagnostic then says that there were others.
pub const MAX_DIAGNOSTICS: usize = 200;

/// How much a [`Diagnostic`] matters. Nothing in these files is fatal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Something was ignored or replaced.
    Warning,
    /// The file is valid, but may not mean what its author thinks.
    Note,
}

/// A problem, where it is, and what was done about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The text to underline, and its line.
    pub span: Span,
    /// Where the span starts, in characters from 1.
    pub column: usize,
    /// The cause and the outcome. It holds no control characters.
    pub message: String,
    /// The word that was probably meant.
    pub suggestion: Option<&'static str>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.span.line, self.column, self.message)?;
        self.suggestion.map_or(Ok(()), |word| write!(f, " (did you mean `{word}`?)"))
    }
}

/// Collects diagnostics, up to the limit.
#[derive(Default)]
pub(crate) struct Report(Vec<Diagnostic>);

impl Report {
    pub(crate) fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.add(Severity::Warning, span, message.into(), None);
    }

    pub(crate) fn suggest(&mut self, span: Span, message: String, word: Option<&'static str>) {
        self.add(Severity::Warning, span, message, word);
    }

    pub(crate) fn add(
        &mut self,
        severity: Severity,
        span: Span,
        message: String,
        suggestion: Option<&'static str>,
    ) {
        let diagnostic = Diagnostic { severity, span, column: 0, message, suggestion };
        match self.0.len() {
            ..MAX_DIAGNOSTICS => self.0.push(diagnostic),
            MAX_DIAGNOSTICS => self.0.push(Diagnostic {
                severity: Severity::Warning,
                message: format!("more than {MAX_DIAGNOSTICS} problems; the rest are not shown"),
                suggestion: None,
                ..diagnostic
            }),
            _ => {}
        }
    }

    pub(crate) fn finish(mut self, source: &Source) -> Vec<Diagnostic> {
        self.0.sort_by_key(|diagnostic| diagnostic.span.start);
        for diagnostic in &mut self.0 {
            diagnostic.column = source.column(diagnostic.span);
            if let Some(hint) = source.encoding_hint(&source.text[diagnostic.span.range()]) {
                diagnostic.message += &format!(" ({hint})");
            }
        }
        self.0
    }
}

/// An author's text as a message shows it: in backticks, short, and with controls escaped.
pub(crate) struct Shown<'a>(pub(crate) &'a str);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 80;
        let mut chars = self.0.chars();
        f.write_char('`')?;
        for c in chars.by_ref().take(LONGEST) {
            if c.is_control() { write!(f, "{}", c.escape_default()) } else { f.write_char(c) }?;
        }
        f.write_str(if chars.next().is_some() { "...`" } else { "`" })
    }
}
