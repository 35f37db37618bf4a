//! Opening another train or route: by a drop, a dialog or its path.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use egui::{Align2, Area, Button, Frame, Id, Key, Order, ScrollArea, TextEdit, Ui, vec2};
use railod_models::Disk;
use rfd::AsyncFileDialog;
use tempfile::TempDir;

use super::find::trains_and_routes;
use super::messages::{failure, file_name};
use super::picker::{Picker, typed_path};
use super::subject::Subject;
use super::task::Task;
use super::viewer::Viewer;
use crate::console::{Console, shown};
use crate::samples;
use crate::stage::StageArgs;

const WIDTH: f32 = 460.0;

#[derive(Default)]
pub(super) struct Opener {
    pub(super) is_shown: bool,
    step: Step,
    typed: String,
    picker: Picker,
    /// Checking and baking read from a disk.
    samples: Option<TempDir>,
}

#[derive(Default)]
enum Step {
    #[default]
    Asking,
    /// Opening it would throw away a bake.
    Confirming(PathBuf),
    Loading(PathBuf, Task<Result<Opened>>),
    /// A folder, and what lies in it.
    Choosing(PathBuf, Vec<PathBuf>),
    Failed(anyhow::Error),
}

enum Opened {
    One(Box<Subject>),
    Several(Vec<PathBuf>),
}

fn open(path: PathBuf, args: StageArgs) -> Result<Opened> {
    let mut found = match path.is_dir() {
        true => trains_and_routes(&path, &args.train.read.loader(Disk).0),
        false => vec![path.clone()],
    };
    match found.len() {
        0 => bail!(
            "{} holds no train and no route. A train's folder has a train.dat, and a route is a .csv or .rw file in a Route folder.",
            shown(&path)
        ),
        1 => Ok(Opened::One(Subject::open(found.pop(), args, &Console::new(false))?.into())),
        _ => Ok(Opened::Several(found)),
    }
}

/// Asks first, if work would be lost.
pub(super) fn request(viewer: &mut Viewer, path: PathBuf) {
    viewer.opener.is_shown = true;
    if viewer.has_unsaved_work() {
        viewer.opener.step = Step::Confirming(path);
    } else {
        start(viewer, path);
    }
}

fn start(viewer: &mut Viewer, path: PathBuf) {
    let (path, args) = (std::path::absolute(&path).unwrap_or(path), viewer.args_for_another());
    viewer.opener.step = Step::Loading(path.clone(), Task::start(move || open(path, args)));
}

/// Takes what was dropped, chosen or loaded since the last frame.
pub(super) fn poll(viewer: &mut Viewer, ui: &Ui) {
    let dropped = ui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
    if let Some(path) = dropped.or(viewer.opener.picker.chosen()) {
        request(viewer, path);
    }
    viewer.opener.step = match std::mem::take(&mut viewer.opener.step) {
        Step::Loading(path, task) if task.is_done() => match task.wait() {
            Ok(Opened::One(subject)) => {
                viewer.replace(*subject);
                viewer.opener.is_shown = false;
                Step::Asking
            }
            Ok(Opened::Several(found)) => Step::Choosing(path, found),
            Err(error) => Step::Failed(error),
        },
        other => other,
    };
}

pub(super) fn show(viewer: &mut Viewer, ui: &Ui) {
    let is_hovered = ui.input(|input| !input.raw.hovered_files.is_empty());
    if !viewer.opener.is_shown && !is_hovered {
        return;
    }
    let area = Area::new(Id::unique("opener")).anchor(Align2::CENTER_TOP, vec2(0.0, 70.0));
    area.order(Order::Foreground).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(16).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.spacing_mut().button_padding = vec2(10.0, 5.0);
            if is_hovered {
                ui.heading("Drop it to open it");
            } else {
                card(viewer, ui);
            }
        });
    });
}

fn card(viewer: &mut Viewer, ui: &mut Ui) {
    if let Step::Confirming(path) = &viewer.opener.step {
        let path = path.clone();
        ui.heading("The baked copy is not saved");
        ui.label(format!("Opening {} throws it away.", file_name(&path)));
        ui.horizontal(|ui| {
            if ui.button("Keep the copy").clicked() {
                viewer.opener.close();
            } else if ui.button("Open anyway").clicked() {
                start(viewer, path);
            }
        });
        return;
    }
    let opener = &mut viewer.opener;
    ui.heading("Open a train or a route");
    ui.label(
        "See what makes it slow in OpenBVE, and bake a faster copy. Your files are never changed.",
    );
    ui.strong("Drop a train's folder, a route or a model on this window.");
    let wanted = opener.ways_in(ui).or(opener.outcome(ui));
    if ui.button("Close").clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
        opener.close();
    } else if let Some(path) = wanted {
        request(viewer, path);
    }
}

impl Opener {
    fn close(&mut self) {
        (self.is_shown, self.step) = (false, Step::Asking);
    }

    fn ways_in(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut wanted = None;
        ui.horizontal(|ui| {
            let is_free = !self.picker.is_open();
            if ui.add_enabled(is_free, Button::new("Choose a folder…")).clicked() {
                self.picker.ask_for_folder(
                    AsyncFileDialog::new().set_title("Open a train's or a route's folder"),
                );
            }
            if ui.add_enabled(is_free, Button::new("Choose a file…")).clicked() {
                self.picker.ask_for_file(
                    AsyncFileDialog::new().set_title("Open a route, a model or a train.dat"),
                );
            }
        });
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.typed).hint_text("or type its path");
            let field = ui.add(field.desired_width(WIDTH - 80.0));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.button("Open").clicked() || is_entered {
                wanted = typed_path(&self.typed);
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Try the sample train").clicked() {
                wanted = self.sample(samples::train_in);
            }
            if ui.button("Try the sample route").clicked() {
                wanted = self.sample(samples::route_in);
            }
        });
        wanted
    }

    fn sample(&mut self, which: fn(&Path) -> PathBuf) -> Option<PathBuf> {
        let mut unpack = || -> Result<PathBuf> {
            let folder = self.samples.take().map_or_else(|| TempDir::with_prefix("railod-"), Ok)?;
            let folder = self.samples.insert(folder).path();
            samples::unpack(folder).map(|()| which(folder))
        };
        unpack().map_err(|error| self.step = Step::Failed(error)).ok()
    }

    fn outcome(&self, ui: &mut Ui) -> Option<PathBuf> {
        ui.separator();
        let mut wanted = None;
        match &self.step {
            Step::Asking | Step::Confirming(_) => {}
            Step::Failed(error) => failure(ui, error),
            Step::Loading(path, _) => {
                ui.horizontal(|ui| {
                    ui.spinner();
                    ui.label(format!("Opening {}", file_name(path)));
                });
            }
            Step::Choosing(folder, found) => {
                ui.strong(format!("{} holds these. Which one?", file_name(folder)));
                let list = ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0);
                list.show(ui, |ui| {
                    for path in found {
                        let name = shown(path.strip_prefix(folder).unwrap_or(path));
                        if ui.add(Button::new(name).wrap()).clicked() {
                            wanted = Some(path.clone());
                        }
                    }
                });
            }
        }
        wanted
    }
}
