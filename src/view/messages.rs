//! Diagnostics in the window.

use std::path::Path;

use egui::{Area, Color32, Frame, Id, RichText, Ui, vec2};
use railod_models::{Diagnostic, Severity};

use super::layout::Page;
use super::subject::Status;
use super::viewer::Viewer;
use crate::console::{Message, plain, shown};
use crate::load::ENCODING_HELP;
use crate::table::counted;

/// More would hide the picture.
const MOST_OVER_THE_PICTURE: usize = 3;
/// More would slow each frame.
pub(super) const MOST_IN_THE_PANEL: usize = 200;
const MARGIN: f32 = 8.0;

/// Lies over the top of the picture, where no length of panel can push it out of sight.
pub(super) fn refused_save(viewer: &mut Viewer, picture: &Ui) {
    let Status::Broken(stage) = &viewer.subject.status else { return };
    let (loaded, place) = (stage.is_some(), picture.max_rect());
    let area = Area::new(Id::unique("refused save")).fixed_pos(place.min + vec2(MARGIN, MARGIN));
    area.show(picture.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width((place.width() - 4.0 * MARGIN).max(0.0));
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(
                    ui.visuals().error_fg_color,
                    "The last save has new faults, so the picture is from before it.",
                );
                if loaded
                    && ui.button("Show the new one anyway").clicked()
                    && viewer.subject.accept()
                {
                    viewer.restaged();
                }
            });
            list(ui, viewer.subject.new_faults(), MOST_OVER_THE_PICTURE);
        });
    });
}

/// The panel's list of every message from the latest load.
pub(super) fn all(viewer: &mut Viewer, ui: &mut Ui) {
    ui.weak(counted(viewer.subject.diagnostics.len(), "message"));
    list(ui, &viewer.subject.diagnostics, MOST_IN_THE_PANEL);
}

/// The tab of that list, while there is anything in it.
pub(super) fn badge(viewer: &mut Viewer, ui: &mut Ui) {
    let faults =
        viewer.subject.diagnostics.iter().filter(|it| it.severity < Severity::Note).count();
    let text = match faults {
        0 => RichText::new(counted(viewer.subject.diagnostics.len(), "note")),
        _ => RichText::new(counted(faults, "fault")).color(ui.visuals().warn_fg_color),
    };
    if !viewer.subject.diagnostics.is_empty() || viewer.page == Page::Faults {
        ui.selectable_value(&mut viewer.page, Page::Faults, text);
    }
}

pub(super) fn failure(ui: &mut Ui, error: &anyhow::Error) {
    ui.colored_label(Color32::LIGHT_RED, for_window(&format!("{error:#}")));
}

/// The window has a control where the command has a flag.
fn for_window(message: &str) -> String {
    plain(message.replace(ENCODING_HELP, "choose its encoding at the top of this window"))
}

pub(super) fn list(ui: &mut Ui, diagnostics: &[Diagnostic], most: usize) {
    for diagnostic in diagnostics.iter().take(most) {
        let color = match diagnostic.severity {
            Severity::Error => ui.visuals().error_fg_color,
            Severity::Warning => ui.visuals().warn_fg_color,
            Severity::Note => ui.visuals().text_color(),
        };
        let line = diagnostic.line.map(|line| format!(":{line}")).unwrap_or_default();
        ui.colored_label(color, format!("{}{line}", file_name(&diagnostic.file)))
            .on_hover_text(shown(&diagnostic.file));
        ui.label(for_window(&Message::from(diagnostic).message));
    }
    if diagnostics.len() > most {
        ui.weak(format!("And {} more.", diagnostics.len() - most));
    }
}

pub(super) fn file_name(path: &Path) -> String {
    shown(path.file_name().map_or(path, Path::new))
}
