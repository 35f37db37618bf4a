//! Where the panel, the picture, the driving controls and a refused save's message lie in the window.

use egui::{CentralPanel, Panel, ScrollArea, TextureId, Ui};

use super::viewer::Viewer;
use super::{messages, panel, route};

pub(super) const PANEL_WIDTH: u32 = 300;

pub(super) fn show(viewer: &mut Viewer, ui: &mut Ui, picture: TextureId) {
    Panel::left("panel")
        .exact_size(PANEL_WIDTH as f32)
        .show(ui, |ui| ScrollArea::vertical().show(ui, |ui| panel::show(viewer, ui)));
    if let Some(drive) = &mut viewer.drive {
        Panel::bottom("drive").show(ui, |ui| route::strip(ui, drive, &mut viewer.orbit));
    }
    CentralPanel::no_frame().show(ui, |ui| {
        viewer.show_picture(ui, picture);
        messages::refused_save(viewer, ui);
    });
}
