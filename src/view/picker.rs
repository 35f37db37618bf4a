//! The system's own dialog for choosing a file or folder.

use std::path::PathBuf;

use rfd::{AsyncFileDialog, FileHandle};

use super::task::Task;

#[derive(Default)]
pub(super) struct Picker(Option<Task<Option<PathBuf>>>);

impl Picker {
    pub(super) fn ask_for_file(&mut self, dialog: AsyncFileDialog) {
        self.wait_for(dialog.pick_file());
    }

    pub(super) fn ask_for_folder(&mut self, dialog: AsyncFileDialog) {
        self.wait_for(dialog.pick_folder());
    }

    /// macOS needs the dialog made on the main thread, which cannot also wait for it.
    fn wait_for(&mut self, answer: impl Future<Output = Option<FileHandle>> + Send + 'static) {
        self.0 = Some(Task::start(|| pollster::block_on(answer).map(|it| it.path().into())));
    }

    pub(super) fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn chosen(&mut self) -> Option<PathBuf> {
        Task::collect(&mut self.0).flatten()
    }
}

/// Explorer's "Copy as path" puts quotes round it.
pub(super) fn typed_path(text: &str) -> Option<PathBuf> {
    Some(text.trim().trim_matches('"')).filter(|text| !text.is_empty()).map(PathBuf::from)
}
