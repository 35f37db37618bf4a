//! What every format's parser has at hand: its text, a way to complain, and its folder.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;

use crate::diagnostic::over_limit;
use crate::source::Source;
use crate::text::{UNDECODED, lenient_number};
use crate::{Diagnostic, Loader, Reference, Role, Severity, Spelling, formats, limits};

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

    /// Reports a model that is there and did not load.
    pub(crate) fn left_out(&self, loader: &Loader, cause: Diagnostic, fallback: &str) {
        let is_loss = formats::may_show_in_openbve(self.path(), &cause);
        let warning = self.failed(cause, fallback);
        if is_loss { loader.report_loss(warning) } else { loader.report(warning) }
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
        let help = self.is_undecoded(at).then(|| self.loader.encoding_help());
        let range = self.source.range_of(at);
        self.source.diagnostic(Severity::Error, range, message.to_string()).with_help(help)
    }

    /// Warns of each line of `code`, the text outside comments, on which bytes did not decode. Returns those lines.
    pub(crate) fn check_decoding(&self, code: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let lines: Vec<_> = self.source.undecoded(code).collect();
        for line in lines.iter().take(limits::DIAGNOSTICS + 1) {
            self.loader.report(self.bad_bytes(line));
        }
        lines
    }

    /// Says that bytes which did not decode have cost the model something.
    pub(crate) fn lose(&self, at: &str) {
        self.loader.report_loss(self.bad_bytes(at));
    }

    pub(crate) fn is_undecoded(&self, text: &str) -> bool {
        self.source.has_bad_bytes && text.contains(UNDECODED)
    }

    fn bad_bytes(&self, at: &str) -> Diagnostic {
        self.source.bad_bytes(at).with_help(self.loader.encoding_help())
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
        // Whatever else is wrong with such text, that is the cause.
        if self.is_undecoded(at) && !at.contains(['\r', '\n']) {
            return self.lose(at);
        }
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
    pub(crate) fn file(
        &self,
        at: &str,
        written: &str,
        role: Role,
        fallback: &str,
    ) -> Option<Mention> {
        self.file_from(self.source.folder(), at, written, role, fallback)
    }

    pub(crate) fn file_from(
        &self,
        folder: &Path,
        at: &str,
        written: &str,
        role: Role,
        fallback: &str,
    ) -> Option<Mention> {
        let file = self.find(folder, at, written, fallback)?;
        self.record(folder, at, written, file.path(), role);
        Some(file)
    }

    /// Records a file that the simulator needs and this reader does not load. It may be absent.
    pub(crate) fn needs(
        &self,
        folder: &Path,
        at: &str,
        written: &str,
        role: Role,
    ) -> Option<PathBuf> {
        self.needs_with_ending(folder, at, written, "", role)
    }

    /// The same, where the name may leave out the file's `ending`.
    pub(crate) fn needs_with_ending(
        &self,
        folder: &Path,
        at: &str,
        written: &str,
        ending: &str,
        role: Role,
    ) -> Option<PathBuf> {
        let choices = || format!("{written} ?? {written}{ending}");
        let file =
            self.loader.is_recording().then(|| self.loader.resolve(folder, &choices()))??;
        self.record(folder, at, written, &file, role);
        Some(file)
    }

    /// A texture that the caller found under a name of its own making.
    pub(crate) fn mention(&self, at: &str, path: PathBuf) -> Mention {
        self.record(self.source.folder(), "", "", &path, Role::Texture);
        self.mention_of(at, path)
    }

    /// A file that has been recorded already.
    pub(crate) fn mention_of(&self, at: &str, path: PathBuf) -> Mention {
        Mention(Arc::new((path, self.error(at, ""))))
    }

    /// Finds a texture. One that is missing is reported the first time that it is named.
    pub(crate) fn texture(&self, at: &str, written: &str) -> Option<Mention> {
        if written.is_empty() {
            return None;
        }
        let (mut known, folder) = (self.textures.borrow_mut(), self.source.folder());
        let find = || self.find(folder, at, written, UNTEXTURED);
        let file = known.entry_ref(written).or_insert_with(find).clone()?;
        self.record(folder, at, written, file.path(), Role::Texture);
        Some(file)
    }

    /// Each name for which [`texture`](Self::texture) found a file, with that file.
    #[cfg(feature = "csv")]
    pub(crate) fn textures_found(self) -> Vec<(String, PathBuf)> {
        let named = self.textures.into_inner().into_iter();
        named.filter_map(|(name, file)| Some((name, file?.path().to_owned()))).collect()
    }

    fn find(&self, folder: &Path, at: &str, written: &str, fallback: &str) -> Option<Mention> {
        let mut found = self.loader.resolve(folder, written);
        // A path into its author's own disk: the file usually lies beside the model.
        if found.is_none() && (written.contains(':') || written.starts_with(['/', '\\'])) {
            let name = written.rsplit(['/', '\\', ':']).next().unwrap_or(written);
            found = self.loader.resolve(folder, name).inspect(|_| {
                self.report(|| {
                    let message = format_args!("`{written}` is an absolute path; `{name}` is used");
                    self.error(at, message).with_severity(Severity::Warning)
                });
            });
        }
        if found.is_none() {
            self.not_found(folder, at, written, fallback);
        }
        found.map(|path| Mention(Arc::new((path, self.error(at, "")))))
    }

    fn not_found(&self, folder: &Path, at: &str, written: &str, fallback: &str) {
        let warning = || {
            let error = self.error(at, format_args!("`{written}` is not found; {fallback}"));
            error
                .with_severity(Severity::Warning)
                .with_help(self.loader.why_missing(folder, written))
        };
        let is_loss = written.contains(UNDECODED) && self.loader.may_be_there(folder, written);
        match (self.is_undecoded(written), is_loss) {
            (true, true) => self.lose(at),
            // The check of the whole text has said why.
            (true, false) => {}
            (false, true) => self.loader.report_loss(warning()),
            (false, false) => self.report(warning),
        }
    }

    pub(crate) fn record(&self, folder: &Path, at: &str, name: &str, file: &Path, role: Role) {
        self.loader.record(|| Reference {
            from: self.path().into(),
            folder: folder.into(),
            name: name.into(),
            spelling: self.spelling(at, name),
            file: file.into(),
            role,
        });
    }

    fn spelling(&self, at: &str, name: &str) -> Option<Spelling> {
        // An XML name that held entities is no slice of the text. `at` is then its element.
        let unescaped = || match at.split_once('>').and_then(|(_, rest)| rest.rsplit_once('<')) {
            Some((content, _)) => Some(content),
            None => at.matches(&name.replace('&', "&amp;")).next(),
        };
        let range = self.source.range_of(name).or_else(|| self.source.range_of(unescaped()?))?;
        let Source { encoding, is_xml, .. } = *self.source;
        Some(Spelling { text: self.text()[range.clone()].into(), range, encoding, is_xml })
    }
}

/// What happens when a texture cannot be had.
pub(crate) const UNTEXTURED: &str = "faces are drawn without this texture";
