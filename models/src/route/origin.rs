//! Places in a route's files.

use std::ops::Range;
use std::path::Path;

use super::Route;
use crate::source::Source;
use crate::{Diagnostic, Severity, Spelling};

/// One whole expression as it is written, before its `$` directives. Only its own route can read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    pub(super) file: u32,
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Origin {
    pub(super) fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(super) fn text(self, source: &Source) -> &str {
        &source.text[self.bytes()]
    }
}

impl Route {
    /// The file and the line, from 1.
    pub fn locate(&self, origin: Origin) -> (&Path, u32) {
        let source = self.source(origin);
        (&source.path, source.locate(origin.bytes()).0)
    }

    /// A message that underlines the expression.
    pub fn diagnostic(
        &self,
        origin: Origin,
        severity: Severity,
        message: impl Into<String>,
    ) -> Diagnostic {
        self.source(origin).diagnostic(severity, Some(origin.bytes()), message)
    }

    /// The file, and the expression as it stands there.
    pub fn spelling(&self, origin: Origin) -> (&Path, Spelling) {
        let source = self.source(origin);
        let (range, text) = (origin.bytes(), origin.text(source).to_owned());
        (&source.path, Spelling { range, text, encoding: source.encoding, is_xml: false })
    }

    /// The route's own file, and then each that it included.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(|source| source.path.as_path())
    }

    fn source(&self, origin: Origin) -> &Source {
        &self.sources[origin.file as usize]
    }
}
