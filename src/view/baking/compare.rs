//! Switching between the original and its copy, under one camera.

use egui::{Align2, Area, Frame, Id, Key, RichText, Ui, vec2};
use railod_render::Camera;

use crate::table::counted;
use crate::view::viewer::Viewer;

pub(super) fn show_copy(viewer: &mut Viewer, is_wanted: bool) {
    if let Some(copy) = viewer.baking.copy.as_mut().filter(|copy| copy.is_shown != is_wanted) {
        std::mem::swap(&mut viewer.subject, &mut copy.hidden);
        copy.is_shown = is_wanted;
        viewer.restaged();
    }
}

/// Counts OpenBVE's draws for the one that is not on screen, as if it were.
pub(in crate::view) fn recount(viewer: &mut Viewer, camera: &Camera) -> anyhow::Result<()> {
    let Some(copy) = &mut viewer.baking.copy else { return Ok(()) };
    let (shown, hidden) = (&viewer.subject.stage.world, &mut copy.hidden.stage);
    viewer.controls.apply(&mut hidden.world, 0.0);
    hidden.world.environment.sky = shown.environment.sky;
    if let Some((drive, at)) = viewer.drive.as_mut().zip(shown.track_position(shown.main_view())) {
        drive.advance(hidden, 0.0)?;
        hidden.world.set_track_position(hidden.world.main_view(), at)?;
    }
    viewer.baking.hidden_draws = hidden.world.openbve_draws(camera);
    Ok(())
}

/// Lies over the foot of the picture, on every page, for as long as there is a copy.
pub(in crate::view) fn switch(viewer: &mut Viewer, picture: &Ui) {
    let Some(copy) = &viewer.baking.copy else { return };
    let (shows_copy, hidden_draws) = (copy.is_shown, viewer.baking.hidden_draws);
    let shown_draws = viewer.openbve_draws.map_or(0, |(draws, _)| draws);
    let takes_keys = !picture.ctx().egui_wants_keyboard_input();
    let mut wanted = shows_copy ^ (takes_keys && picture.input(|input| input.key_pressed(Key::C)));
    let area = Area::new(Id::unique("before and after")).pivot(Align2::CENTER_BOTTOM);
    area.fixed_pos(picture.max_rect().center_bottom() - vec2(0.0, 12.0)).show(
        picture.ctx(),
        |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.spacing_mut().button_padding = vec2(10.0, 5.0);
                ui.horizontal(|ui| {
                    for (is_copy, name) in [(false, "Original"), (true, "Baked copy")] {
                        let draws = if is_copy == shows_copy { shown_draws } else { hidden_draws };
                        let text = format!("{name}: {}", counted(draws, "draw"));
                        ui.selectable_value(&mut wanted, is_copy, RichText::new(text).size(15.0));
                    }
                    ui.label("from here. C switches.");
                });
            });
        },
    );
    show_copy(viewer, wanted);
}
