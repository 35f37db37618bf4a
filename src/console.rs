//! Everything that reaches the terminal, and the exit status.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anyhow::{Context, Result};
use railod_models::{Diagnostic, Severity};
use serde::Serialize;

pub(crate) struct Console {
    pub(crate) json: bool,
    worst: Cell<Severity>,
}

/// Flags that do not go together, or with their target.
#[derive(Debug)]
pub(crate) struct BadUsage(pub(crate) String);

impl Display for BadUsage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for BadUsage {}

/// A diagnostic in JSON.
#[derive(Serialize)]
pub(crate) struct Message {
    pub(crate) severity: &'static str,
    pub(crate) file: String,
    pub(crate) line: Option<u32>,
    pub(crate) message: String,
}

impl From<&Diagnostic> for Message {
    fn from(diagnostic: &Diagnostic) -> Self {
        let Diagnostic { severity, file, line, message, help, .. } = diagnostic;
        let message =
            help.as_ref().map_or_else(|| message.clone(), |help| format!("{message} ({help})"));
        Self {
            severity: severity.as_str(),
            file: file.to_string_lossy().into_owned(),
            line: *line,
            message,
        }
    }
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, worst: Cell::new(Severity::Note) }
    }

    /// Prints to standard output. Names from files must have gone through [`plain`].
    ///
    /// A closed pipe is no failure: the reader has seen enough, and files still get written.
    pub(crate) fn print(&self, text: impl Display) -> Result<()> {
        let mut out = anstream::stdout().lock();
        match write!(out, "{text}").and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        }
    }

    /// Prints one line of JSON, or the text for people.
    pub(crate) fn result<T: Display>(
        &self,
        value: &impl Serialize,
        text: impl FnOnce() -> T,
    ) -> Result<()> {
        self.print(self.result_text(value, text)?)
    }

    /// What [`result`](Self::result) would print.
    pub(crate) fn result_text<T: Display>(
        &self,
        value: &impl Serialize,
        text: impl FnOnce() -> T,
    ) -> Result<String> {
        if self.json { json_line(value) } else { Ok(text().to_string()) }
    }

    /// Prints diagnostics to standard error.
    pub(crate) fn report(&self, diagnostics: &[Diagnostic]) {
        self.tell(self.rendered(diagnostics));
    }

    /// Prints to standard error. Names from files must have gone through [`plain`].
    pub(crate) fn tell(&self, text: impl Display) {
        // With standard error gone there is nobody left to tell.
        let _ = write!(anstream::stderr(), "{text}");
    }

    /// Diagnostics as text, each with its source line underlined. They count toward the exit status.
    pub(crate) fn rendered(&self, diagnostics: &[Diagnostic]) -> String {
        self.worst.set(
            diagnostics
                .iter()
                .map(|diagnostic| diagnostic.severity)
                .fold(self.worst.get(), Ord::min),
        );
        diagnostics.iter().map(|diagnostic| render(diagnostic) + "\n\n").collect()
    }

    pub(crate) fn finish(&self, outcome: Result<()>, deny_warnings: bool) -> ExitCode {
        let Err(error) = outcome else {
            let tolerated = if deny_warnings { Severity::Note } else { Severity::Warning };
            return ExitCode::from(u8::from(self.worst.get() < tolerated));
        };
        let text = match error.downcast_ref::<Diagnostic>() {
            Some(diagnostic) if diagnostic.excerpt.is_some() => render(diagnostic),
            _ => Renderer::styled().render(&[Group::with_title(
                Level::ERROR.primary_title(plain(format!("{error:#}"))),
            )]),
        };
        self.tell(text + "\n");
        ExitCode::from(if error.is::<BadUsage>() { 2 } else { 1 })
    }
}

fn render(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level.primary_title(plain(&diagnostic.message));
    let file = shown(&diagnostic.file);
    let group = match (diagnostic.line, &diagnostic.excerpt) {
        (Some(line), Some(excerpt)) => {
            // A replacement may be longer than what it replaces.
            let moved = |at: usize| plain(&excerpt.text[..at]).len();
            let underline = AnnotationKind::Primary
                .span(moved(excerpt.underline.start)..moved(excerpt.underline.end));
            title.element(
                Snippet::source(plain(&excerpt.text))
                    .line_start(line as usize)
                    .path(file)
                    .annotation(underline),
            )
        }
        (Some(line), None) => title.element(Origin::path(file).line(line as usize)),
        (None, _) => title.element(Origin::path(file)),
    };
    Renderer::styled().render(&[
        group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(plain(help))))
    ])
}

/// JSON escapes only the first 32 control characters; a terminal obeys others too.
fn json_line(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value)?;
    if json.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Ok(json + "\n");
    }
    let mut line = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if steers_display(c) { line += &format!("\\u{:04x}", u32::from(c)) } else { line.push(c) }
    }
    Ok(line + "\n")
}

/// Control characters, line and paragraph separators, and all that sets the direction of text.
fn steers_display(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}')
}

/// Text from a file, with whatever would steer a terminal or a page replaced.
pub(crate) fn plain(text: impl AsRef<str>) -> String {
    text.as_ref().replace(steers_display, "\u{fffd}")
}

pub(crate) fn shown(path: &Path) -> String {
    plain(path.to_string_lossy())
}
