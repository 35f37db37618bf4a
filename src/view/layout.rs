//! Where the top bar, the panel's pages, the picture and the driving controls lie in the window.

use egui::{CentralPanel, Color32, ComboBox, Panel, ScrollArea, TextureId, Ui, vec2};
use encoding_rs::Encoding;

#[cfg(feature = "bake")]
use super::baking;
use super::viewer::Viewer;
use super::{messages, opener, panel, route, slow};

pub(super) const PANEL_WIDTH: u32 = 300;
/// For a page with tables, unless that is over half of the window.
const WIDE_PANEL: f32 = 460.0;

/// Those that OpenBVE's content is written in.
static ENCODINGS: [(&str, &Encoding); 8] = [
    ("Unicode (UTF-8)", encoding_rs::UTF_8),
    ("Japanese (Shift JIS)", encoding_rs::SHIFT_JIS),
    ("Simplified Chinese (GBK)", encoding_rs::GBK),
    ("Traditional Chinese (Big5)", encoding_rs::BIG5),
    ("Korean (EUC-KR)", encoding_rs::EUC_KR),
    ("Western (Windows-1252)", encoding_rs::WINDOWS_1252),
    ("Central European (Windows-1250)", encoding_rs::WINDOWS_1250),
    ("Cyrillic (Windows-1251)", encoding_rs::WINDOWS_1251),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Page {
    #[default]
    Look,
    Faults,
    Slow,
    #[cfg(feature = "bake")]
    Bake,
}

pub(super) fn show(viewer: &mut Viewer, ui: &mut Ui, picture: TextureId) {
    // The dark theme's own grey is too dim for whole pages of text.
    ui.ctx().global_style_mut(|style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205)
    });
    opener::poll(viewer, ui);
    #[cfg(feature = "bake")]
    baking::poll(viewer);

    Panel::top("bar").show(ui, |ui| top_bar(viewer, ui));
    let width = match viewer.page {
        Page::Look => PANEL_WIDTH as f32,
        _ => WIDE_PANEL.min(ui.available_width() / 2.0),
    };
    Panel::left("panel").resizable(false).exact_size(width).show(ui, |ui| {
        ScrollArea::vertical().id_salt(viewer.page as u8).show(ui, |ui| page(viewer, ui))
    });
    if let Some(drive) = &mut viewer.drive {
        Panel::bottom("drive").show(ui, |ui| route::strip(ui, drive, &mut viewer.orbit));
    }
    CentralPanel::no_frame().show(ui, |ui| {
        viewer.show_picture(ui, picture);
        #[cfg(feature = "bake")]
        baking::switch(viewer, ui);
        messages::refused_save(viewer, ui);
    });
    opener::show(viewer, ui);
}

fn page(viewer: &mut Viewer, ui: &mut Ui) {
    ui.add_space(4.0);
    match viewer.page {
        Page::Look => panel::show(viewer, ui),
        Page::Faults => messages::all(viewer, ui),
        _ if viewer.subject.train_or_route().is_none() => {
            ui.label("This page is for a train or a route that you have opened.");
            viewer.opener.is_shown |= ui.button("Open…").clicked();
        }
        Page::Slow => slow::show(viewer, ui),
        #[cfg(feature = "bake")]
        Page::Bake => baking::show(viewer, ui),
    }
}

fn top_bar(viewer: &mut Viewer, ui: &mut Ui) {
    ui.spacing_mut().button_padding = vec2(10.0, 4.0);
    ui.horizontal(|ui| {
        viewer.opener.is_shown |= ui.button("Open…").clicked();
        ui.separator();
        ui.selectable_value(&mut viewer.page, Page::Look, "Look");
        ui.selectable_value(&mut viewer.page, Page::Slow, "What is slow");
        #[cfg(feature = "bake")]
        ui.selectable_value(&mut viewer.page, Page::Bake, "Bake");
        messages::badge(viewer, ui);
        ui.separator();
        encoding(viewer, ui);
    });
}

fn encoding(viewer: &mut Viewer, ui: &mut Ui) {
    let current = viewer.subject.args.train.read.encoding();
    let name = ENCODINGS.iter().find(|it| it.1 == current).map_or(current.name(), |it| it.0);
    ui.label("Encoding").on_hover_text("Change it if names are garbled, or files are not found");
    ComboBox::from_id_salt("encoding").height(300.0).selected_text(name).show_ui(ui, |ui| {
        for (name, encoding) in ENCODINGS {
            if ui.selectable_label(encoding == current, name).clicked() {
                viewer.subject.set_encoding(encoding);
            }
        }
    });
}
