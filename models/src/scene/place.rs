//! Where a table and its keys stand in their file.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::source::Source;
use crate::{Diagnostic, Severity};

/// Where a TOML table stands, so that its user can report on it.
#[derive(Clone, Debug)]
pub struct Place {
    pub(super) source: Arc<Source>,
    pub(super) table: Range<usize>,
    pub(super) values: Vec<(&'static str, Range<usize>)>,
}

impl Place {
    /// The file.
    pub fn file(&self) -> &Path {
        &self.source.path
    }

    /// A diagnostic at the value of `key`, or at the table if it has no such key.
    pub fn diagnostic(
        &self,
        severity: Severity,
        key: &str,
        message: impl Into<String>,
    ) -> Diagnostic {
        self.source.diagnostic(severity, Some(self.bytes(key)), message)
    }

    /// For a value that stands for a whole table.
    pub(super) fn of_value(&self, key: &str) -> Self {
        Self { source: Arc::clone(&self.source), table: self.bytes(key), values: Vec::new() }
    }

    fn bytes(&self, key: &str) -> Range<usize> {
        let value = self.values.iter().find(|(name, _)| *name == key);
        value.map_or(&self.table, |(_, bytes)| bytes).clone()
    }
}
