//! Where the panel, the picture and a refused save's message lie in the window.

use egui::{CentralPanel, Panel, ScrollArea, TextureId, Ui};

use super::viewer::Viewer;
use super::{messages, panel};

pub(super) const PANEL_WIDTH: u32 = 300;

pub(super) fn show(viewer: &mut Viewer, ui: &mut Ui, picture: TextureId) {
    Panel::left("panel")
        .exact_size(PANEL_WIDTH as f32)
        .show(ui, |ui| ScrollArea::vertical().show(ui, |ui| panel::show(viewer, ui)));
    CentralPanel::no_frame().show(ui, |ui| {
        viewer.show_picture(ui, picture);
        messages::refused_save(viewer, ui);
    });
}
