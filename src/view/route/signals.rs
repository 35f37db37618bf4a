//! The panel's controls for signals.

use egui::Ui;
use railod_render::World;

use super::Drive;
use crate::table::grouped;
use crate::view::viewer::Viewer;

const SECTIONS_AHEAD: usize = 3;
/// More buttons than this would fill the panel.
const MOST_ASPECTS: usize = 24;

pub(in crate::view) fn signals(viewer: &mut Viewer, ui: &mut Ui) {
    let (Some(drive), world) = (&mut viewer.drive, &mut viewer.subject.stage.world) else { return };
    let sections = &drive.loaded.route.sections;
    let (next, count) = (sections.partition_point(|it| it.start <= drive.at()), sections.len());
    ui.weak(if next < count { "Signals ahead, and their aspects" } else { "No signals ahead." });
    for section in (next..count).take(SECTIONS_AHEAD) {
        aspect_buttons(ui, drive, world, section);
    }
}

/// The aspect that shows is marked. One that is clicked stays until `auto` is.
pub(super) fn aspect_buttons(ui: &mut Ui, drive: &mut Drive, world: &mut World, section: usize) {
    let Some(about) = drive.loaded.route.sections.get(section) else { return };
    let (held, shown) =
        (drive.held_aspects.get(&section).copied(), world.aspects().get(section).copied());
    let mut aspects = about.aspects.clone();
    aspects.sort_unstable();
    aspects.dedup();
    let mut wanted = held;
    ui.horizontal_wrapped(|ui| {
        ui.label(format!("At {} m", grouped(about.start.round() as u64)));
        for aspect in aspects.into_iter().take(MOST_ASPECTS) {
            if ui.selectable_label(shown == Some(aspect), aspect.to_string()).clicked() {
                wanted = Some(aspect);
            }
        }
        let mut is_automatic = held.is_none();
        if ui.checkbox(&mut is_automatic, "auto").on_hover_text("Follow the trains").changed() {
            wanted = shown.filter(|_| !is_automatic);
        }
    });
    if wanted != held && world.set_aspect(section, wanted).is_ok() {
        match wanted {
            Some(aspect) => drive.held_aspects.insert(section, aspect),
            None => drive.held_aspects.remove(&section),
        };
    }
}
