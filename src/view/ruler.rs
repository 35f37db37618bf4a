//! The distance slider, marked with a car's levels.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, vec2};
use railod_tiers::{Ladder, LevelKind};

use super::orbit::DISTANCES;

/// `zoom` is what the field of view multiplies distances by.
pub(super) fn ruler(ui: &mut Ui, distance: &mut f32, ladder: &Ladder, zoom: f32) {
    let (nearest, farthest) = DISTANCES.into_inner();
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), 26.0), Sense::click_and_drag());
    let bar = response.rect.shrink2(vec2(4.0, 4.0));
    if let Some(pointer) = response.interact_pointer_pos() {
        *distance = nearest
            * (farthest / nearest).powf(((pointer.x - bar.left()) / bar.width()).clamp(0.0, 1.0));
    }

    let x = |distance: f32| {
        bar.left()
            + bar.width() * (distance.clamp(nearest, farthest) / nearest).log(farthest / nearest)
    };
    let rungs = ladder.rungs();
    for (number, rung) in rungs.iter().enumerate() {
        let end = rungs.get(number + 1).map_or(bar.right(), |next| x(next.start / zoom) - 1.0);
        let span = Rect::from_x_y_ranges(x(rung.start / zoom)..=end, bar.y_range());
        painter.rect_filled(span, 0.0, color(rung.kind));
        if span.width() > 8.0 {
            painter.text(
                span.center(),
                Align2::CENTER_CENTER,
                number,
                FontId::proportional(12.0),
                Color32::BLACK,
            );
        }
    }
    painter.vline(x(*distance), response.rect.y_range(), Stroke::new(3.0, Color32::WHITE));
}

pub(super) fn color(kind: LevelKind) -> Color32 {
    match kind {
        LevelKind::Full => Color32::from_rgb(150, 165, 185),
        LevelKind::Tier1 => Color32::from_rgb(110, 190, 110),
        LevelKind::Tier2 => Color32::from_rgb(220, 200, 90),
        LevelKind::StandIn | LevelKind::Model => Color32::from_rgb(220, 110, 100),
        LevelKind::None => Color32::from_gray(110),
    }
}
