//! What a load followed, and what it lost.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Loader;
use super::cache::lock;
use crate::{Diagnostic, Reference};

impl Loader {
    /// Keeps every [reference](Self::references) that its readers follow, as a copy needs them.
    pub fn recording(self) -> Self {
        Self { references: Some(Mutex::default()), ..self }
    }

    /// Each place so far where one file named another, by file and place. None unless [recording](Self::recording).
    pub fn references(&self) -> Vec<Reference> {
        let mut all = self.references.as_ref().map(|all| lock(all).clone()).unwrap_or_default();
        all.sort_by_cached_key(|Reference { from, spelling, file, role, .. }| {
            (from.clone(), spelling.as_ref().map(|at| at.range.start), file.clone(), *role)
        });
        all.dedup();
        all
    }

    /// The faults so far that left out or changed something that the simulator would show: bytes
    /// that did not decode, and models that are there but did not load. An absent file is not one.
    ///
    /// They are among the diagnostics too, but stay here when those are taken.
    pub fn losses(&self) -> Vec<Diagnostic> {
        lock(&self.losses).clone().into_sorted()
    }

    /// The models so far of which OpenBVE draws more than is read here, such as lettering or a light map.
    pub fn simplified(&self) -> Vec<PathBuf> {
        lock(&self.simplified).iter().cloned().collect()
    }

    #[cfg_attr(not(feature = "csv"), allow(dead_code))]
    pub(crate) fn report_simplified(&self, model: &Path) {
        lock(&self.simplified).insert(model.into());
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.references.is_some()
    }

    pub(crate) fn record(&self, reference: impl FnOnce() -> Reference) {
        if let Some(all) = &self.references {
            let reference = reference();
            lock(all).push(reference);
        }
    }

    pub(crate) fn report_loss(&self, loss: Diagnostic) {
        lock(&self.losses).add(loss.clone());
        self.report(loss);
    }
}
