//! The diagnostics of a load, the same whatever order threads report them in.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::{Diagnostic, Severity, limits};

#[derive(Clone, Default)]
pub(super) struct Log(BTreeMap<PathBuf, FileLog>);

#[derive(Clone, Default)]
struct FileLog {
    kept: BTreeMap<(Severity, Option<u32>, String), Diagnostic>,
    overflowed: bool,
}

impl Log {
    pub(super) fn add(&mut self, diagnostic: Diagnostic) {
        let file = self.0.entry(diagnostic.file.clone()).or_default();
        let key = (diagnostic.severity, diagnostic.line, diagnostic.message.clone());
        file.kept.entry(key).or_insert(diagnostic);
        if file.kept.len() > limits::DIAGNOSTICS {
            file.kept.pop_last();
            file.overflowed = true;
        }
    }

    pub(super) fn into_sorted(self) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for (path, file) in self.0 {
            let start = all.len();
            all.extend(file.kept.into_values());
            all[start..].sort_by_key(|diagnostic| diagnostic.line);
            if file.overflowed {
                let message =
                    format!("only {} of this file's messages are shown", limits::DIAGNOSTICS);
                all.push(Diagnostic::note(path, message));
            }
        }
        all
    }
}
