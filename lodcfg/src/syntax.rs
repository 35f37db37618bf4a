//! The line syntax that both files share: `[Section]`, `Key = value`, quotes and `;` comments.

use crate::Span;
use crate::diagnostic::Report;

/// Some text that knows where it came from.
#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub(crate) text: &'a str,
    start: usize,
    line: usize,
}

/// White space, and the marks that joining files or DOS editors leave behind.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}')
}

impl<'a> Token<'a> {
    pub(crate) fn span(self) -> Span {
        Span { start: self.start, end: self.start + self.text.len(), line: self.line }
    }

    pub(crate) fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub(crate) fn split_at(self, at: usize) -> (Self, Self) {
        let (head, tail) = self.text.split_at(at);
        (Self { text: head, ..self }, Self { text: tail, start: self.start + at, ..self })
    }

    pub(crate) fn strip_prefix(self, prefix: char) -> Option<Self> {
        self.text.starts_with(prefix).then(|| self.split_at(prefix.len_utf8()).1)
    }

    /// The text on each side of the first `separator` outside quotes.
    pub(crate) fn split_once(self, separator: char) -> (Self, Option<Self>) {
        let mut from = 0;
        while let Some(found) = self.text[from..].find([separator, '"']) {
            let (head, tail) = self.split_at(from + found);
            if let Some(tail) = tail.strip_prefix(separator) {
                return (head, Some(tail));
            }
            // A quote that is never closed protects nothing.
            let quoted = tail.text[1..].find('"').map_or(1, |inside| inside + 2);
            from += found + quoted;
        }
        (self, None)
    }

    pub(crate) fn trim(self) -> Self {
        self.trim_matches(is_blank)
    }

    /// Trims commas too: spreadsheets pad lines with them.
    pub(crate) fn trim_padding(self) -> Self {
        self.trim_matches(|c| c == ',' || is_blank(c))
    }

    fn trim_matches(self, trimmed: fn(char) -> bool) -> Self {
        let rest = self.split_at(self.text.len() - self.text.trim_start_matches(trimmed).len()).1;
        Self { text: rest.text.trim_end_matches(trimmed), ..rest }
    }

    /// The text inside the opening quote and its partner, or `None` if there is no opening quote.
    pub(crate) fn quoted(self, report: &mut Report) -> Option<Self> {
        let rest = self.strip_prefix('"')?;
        let Some(length) = rest.text.find('"') else {
            report.warn(self.span(), "this quote is never closed");
            return Some(rest);
        };
        let (inside, rest) = rest.split_at(length);
        let extra = rest.split_at(1).1.trim_padding();
        if !extra.text.is_empty() {
            report.warn(extra.span(), "text after the closing quote is ignored");
        }
        Some(inside)
    }

    pub(crate) fn unquoted(self, report: &mut Report) -> Self {
        self.quoted(report).unwrap_or(self)
    }
}

/// One line that says something.
pub(crate) enum Line<'a> {
    Header {
        name: Token<'a>,
        /// What follows the closing bracket, or `None` if there is no such bracket.
        after: Option<Token<'a>>,
    },
    Entry {
        key: Token<'a>,
        value: Token<'a>,
    },
    Other(Token<'a>),
}

/// The lines of `text`, which may end in LF, CRLF or CR, without comments or blank lines.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut rest = Token { text, start: 0, line: 1 };
    core::iter::from_fn(move || {
        if rest.text.is_empty() {
            return None;
        }
        let (line, tail) = rest.split_at(rest.text.find(['\n', '\r']).unwrap_or(rest.text.len()));
        let tail = tail.strip_prefix('\r').unwrap_or(tail);
        rest = Token { line: line.line + 1, ..tail.strip_prefix('\n').unwrap_or(tail) };
        Some(line.split_once(';').0.trim_padding())
    })
    .filter(|line| !line.text.is_empty())
    .map(|line| match (line.strip_prefix('['), line.split_once('=')) {
        (Some(header), _) => {
            let (name, after) = header.split_once(']');
            Line::Header { name: name.trim(), after: after.map(Token::trim_padding) }
        }
        (None, (key, Some(value))) => Line::Entry { key: key.trim(), value: value.trim() },
        (None, (_, None)) => Line::Other(line),
    })
}
