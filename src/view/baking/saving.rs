//! Saving a baked copy, always in a folder of its own.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use egui::{Button, TextEdit, Ui};
use railod_models::output::{Content, Existing, Output, quoted, real_path};
use rfd::AsyncFileDialog;

use crate::console::shown;
use crate::view::messages::failure;
use crate::view::picker::{Picker, typed_path};
use crate::view::task::Task;

/// Dropping it waits for a save that has begun.
pub(super) struct Saving {
    /// Each by its path in the copy.
    files: Vec<(PathBuf, Content)>,
    /// The train's folder, or the route's `Railway` folder.
    original: PathBuf,
    name: String,
    typed: String,
    picker: Picker,
    task: Option<Task<Result<PathBuf>>>,
    saved: Option<PathBuf>,
    failure: Option<anyhow::Error>,
}

/// `NAME baked` in a folder, with a number if that is taken.
fn new_folder(parent: &Path, name: &str) -> String {
    let numbers = std::iter::once(String::new()).chain((2..).map(|number| format!(" {number}")));
    let mut folders = numbers.map(|number| parent.join(format!("{name} baked{number}")));
    let folder = folders.find(|folder| folder.symlink_metadata().is_err());
    folder.unwrap_or_default().to_string_lossy().into()
}

fn save(files: &[(PathBuf, Content)], original: &Path, folder: PathBuf) -> Result<PathBuf> {
    let real = |path| real_path(path).with_context(|| format!("cannot find {}", quoted(path)));
    let (real_folder, name) = (real(&folder)?, quoted(&folder));
    ensure!(
        !real_folder.starts_with(real(original)?),
        "{name} lies in the original, and the copy needs a folder of its own."
    );
    let is_empty = std::fs::read_dir(real_folder).map_or(true, |mut it| it.next().is_none());
    ensure!(is_empty, "{name} has files in it already. Name a new folder.");
    Output::new([]).with_existing(Existing::Refuse).write_set(&folder, files)?;
    Ok(folder)
}

impl Saving {
    /// `files` lie in `scratch`.
    pub(super) fn new(scratch: &Path, files: &[PathBuf], original: &Path, name: &OsStr) -> Self {
        let entry = |file: &PathBuf| {
            (file.strip_prefix(scratch).unwrap_or(file).into(), Content::CopyOf(file.clone()))
        };
        // The sample, or an archive that was opened and not unpacked, will soon be deleted.
        let home = std::env::home_dir().filter(|_| original.starts_with(std::env::temp_dir()));
        let parent = home.as_deref().or(original.parent()).unwrap_or(original);
        let name = name.to_string_lossy().into_owned();
        Self {
            files: files.iter().map(entry).collect(),
            original: original.into(),
            typed: new_folder(parent, &name),
            name,
            picker: Picker::default(),
            task: None,
            saved: None,
            failure: None,
        }
    }

    pub(super) fn is_saved(&self) -> bool {
        self.saved.is_some()
    }

    pub(super) fn poll(&mut self) {
        if let Some(parent) = self.picker.chosen() {
            self.typed = new_folder(&parent, &self.name);
        }
        match Task::collect(&mut self.task) {
            Some(Ok(folder)) => self.saved = Some(folder),
            Some(Err(error)) => self.failure = Some(error),
            None => {}
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.strong("Save it in a new folder");
        ui.add(TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY));
        let beside = self.original.parent().unwrap_or(&self.original);
        let folder = typed_path(&self.typed).map(|typed| beside.join(typed));
        ui.horizontal(|ui| {
            let can_save = self.task.is_none() && folder.is_some() && folder != self.saved;
            let is_clicked =
                ui.add_enabled(can_save, super::main_button(ui, "Save the copy")).clicked();
            if let Some(folder) = folder.filter(|_| is_clicked) {
                let (files, original) = (self.files.clone(), self.original.clone());
                self.task = Some(Task::start(move || save(&files, &original, folder)));
                self.failure = None;
            }
            if ui.add_enabled(!self.picker.is_open(), Button::new("Somewhere else…")).clicked() {
                let dialog = AsyncFileDialog::new().set_title("Where to make the copy's folder");
                self.picker.ask_for_folder(dialog.set_directory(beside));
            }
            if self.task.is_some() {
                ui.spinner();
            }
        });
        if let Some(error) = &self.failure {
            failure(ui, error);
        } else if let Some(folder) = &self.saved {
            let text = format!("Saved. In OpenBVE, choose it from {}", shown(folder));
            ui.colored_label(egui::Color32::LIGHT_GREEN, text);
        }
    }
}

impl Drop for Saving {
    fn drop(&mut self) {
        drop(self.task.take().map(Task::wait));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_goes_neither_in_the_original_nor_among_other_files() {
        let desk = tempfile::tempdir().unwrap();
        let at = |path: &str| desk.path().join(path);
        std::fs::create_dir(at("tram")).unwrap();
        let files = [("Baked/a.b3d".into(), Content::Bytes(b"new".into()))];
        let save =
            |folder: &str| save(&files, &at("tram"), at(folder)).map_err(|it| it.to_string());

        for inside in ["tram", "tram/fast", "other/../tram/fast"] {
            assert!(save(inside).unwrap_err().contains("lies in the original"), "{inside}");
        }
        assert!(save("").unwrap_err().contains("has files in it"));
        save(&new_folder(desk.path(), "tram")).unwrap();
        assert_eq!(std::fs::read(at("tram baked/Baked/a.b3d")).unwrap(), b"new");
        assert!(save("tram baked").unwrap_err().contains("has files in it"));
        assert!(new_folder(desk.path(), "tram").ends_with("tram baked 2"));
        assert_eq!(std::fs::read_dir(at("tram")).unwrap().count(), 0);
    }
}
