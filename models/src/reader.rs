//! What every format's parser has at hand: its text, a way to complain, and its folder.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;

use crate::diagnostic::over_limit;
use crate::source::Source;
use crate::text::lenient_number;
use crate::{Diagnostic, Loader, Severity, limits};

/// Places are given as slices of the source's text. Any other string means the whole file.
pub(crate) struct Reader<'a> {
    pub(crate) loader: &'a Loader,
    pub(crate) source: &'a Source,
    reported: Cell<usize>,
    textures: RefCell<HashMap<String, Option<Mention>>>,
}

/// A file that exists, and the place that names it.
#[derive(Clone, Debug)]
pub(crate) struct Mention(Arc<(PathBuf, Diagnostic)>);

impl Mention {
    pub(crate) fn path(&self) -> &Path {
        &self.0.0
    }

    /// A diagnostic at the place that names the file.
    pub(crate) fn diagnostic(&self, severity: Severity, message: impl Into<String>) -> Diagnostic {
        let Diagnostic { file, line, excerpt, .. } = self.0.1.clone();
        Diagnostic { line, excerpt, ..Diagnostic::new(severity, file, message) }
    }

    /// Turns a failure to load the file into a warning that says what happens instead.
    pub(crate) fn failed(&self, mut cause: Diagnostic, fallback: &str) -> Diagnostic {
        let help = cause.help.take();
        self.diagnostic(Severity::Warning, format!("{cause}; {fallback}")).with_help(help)
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn new(loader: &'a Loader, source: &'a Source) -> Self {
        Self { loader, source, reported: Cell::new(0), textures: RefCell::default() }
    }

    pub(crate) fn path(&self) -> &'a Path {
        &self.source.path
    }

    pub(crate) fn text(&self) -> &'a str {
        &self.source.text
    }

    pub(crate) fn error(&self, at: &str, message: impl Display) -> Diagnostic {
        self.source.diagnostic(Severity::Error, self.source.range_of(at), message.to_string())
    }

    /// Refuses `count` of `what` if that is more than `limit`.
    #[inline]
    pub(crate) fn within(
        &self,
        at: &str,
        count: usize,
        limit: usize,
        what: &str,
    ) -> Result<(), Diagnostic> {
        if count <= limit { Ok(()) } else { Err(self.error(at, over_limit(limit, what))) }
    }

    pub(crate) fn warn(&self, at: &str, message: impl Display) {
        self.advise(at, message, || None);
    }

    pub(crate) fn advise(
        &self,
        at: &str,
        message: impl Display,
        help: impl FnOnce() -> Option<String>,
    ) {
        self.report(|| self.error(at, message).with_severity(Severity::Warning).with_help(help()));
    }

    pub(crate) fn note(&self, at: &str, message: impl Display) {
        self.report(|| self.error(at, message).with_severity(Severity::Note));
    }

    /// Stops making diagnostics once the loader would drop them, with room for repeats.
    pub(crate) fn report(&self, make: impl FnOnce() -> Diagnostic) {
        if self.reported.replace(self.reported.get() + 1) < 4 * limits::DIAGNOSTICS {
            self.loader.report(make());
        }
    }

    /// A lenient number. An empty field is `default`, and an invalid one is 0 with a warning.
    #[inline]
    pub(crate) fn number(&self, field: &str, default: f64) -> f64 {
        if field.is_empty() {
            default
        } else {
            lenient_number(field).unwrap_or_else(|| self.invalid(field))
        }
    }

    #[cold]
    pub(crate) fn invalid(&self, field: &str) -> f64 {
        self.warn(field, format_args!("`{field}` is not a number, and counts as 0"));
        0.0
    }

    /// Finds a file from this one's folder, or warns that `fallback` happens instead.
    pub(crate) fn file(&self, at: &str, written: &str, fallback: &str) -> Option<Mention> {
        self.file_from(self.source.folder(), at, written, fallback)
    }

    pub(crate) fn file_from(
        &self,
        folder: &Path,
        at: &str,
        written: &str,
        fallback: &str,
    ) -> Option<Mention> {
        let mut found = self.loader.resolve(folder, written);
        // A path into its author's own disk: the file usually lies beside the model.
        if found.is_none() && (written.contains(':') || written.starts_with(['/', '\\'])) {
            let name = written.rsplit(['/', '\\', ':']).next().unwrap_or(written);
            found = self.loader.resolve(folder, name).inspect(|_| {
                self.warn(at, format_args!("`{written}` is an absolute path; `{name}` is used"));
            });
        }
        if found.is_none() {
            let help = || self.loader.why_missing(folder, written);
            self.advise(at, format_args!("`{written}` is not found; {fallback}"), help);
        }
        found.map(|path| self.mention(at, path))
    }

    pub(crate) fn mention(&self, at: &str, path: PathBuf) -> Mention {
        Mention(Arc::new((path, self.error(at, ""))))
    }

    /// Finds a texture. One that is missing is reported the first time that it is named.
    pub(crate) fn texture(&self, at: &str, written: &str) -> Option<Mention> {
        if written.is_empty() {
            return None;
        }
        let mut known = self.textures.borrow_mut();
        known.entry_ref(written).or_insert_with(|| self.file(at, written, UNTEXTURED)).clone()
    }
}

/// What happens when a texture cannot be had.
pub(crate) const UNTEXTURED: &str = "faces are drawn without this texture";
