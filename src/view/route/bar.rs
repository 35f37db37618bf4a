//! The line as a bar, marked with its stations.

use egui::{Color32, FontId, Sense, Stroke, Ui, pos2, vec2};

use super::Drive;
use crate::console::plain;
use crate::table::grouped;

/// Names lie above and below the line, so that twice as many fit.
const HEIGHT: f32 = 50.0;
/// A click this many points from a station's mark goes to the station.
const SNAP: f32 = 6.0;
const NAME_GAP: f32 = 8.0;

/// Returns the track position that the user has picked.
pub(super) fn bar(ui: &mut Ui, drive: &Drive) -> Option<f64> {
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    let bar = response.rect.shrink2(vec2(8.0, 0.0));
    let (start, end) = drive.range().into_inner();
    let (length, middle) = ((end - start).max(1.0), bar.center().y);
    let x = |at: f64| bar.left() + bar.width() * ((at - start) / length) as f32;
    let position = |x: f32| {
        (start + length * f64::from(((x - bar.left()) / bar.width()).clamp(0.0, 1.0))).round()
    };
    let station_by = |pointer: f32| {
        let gap = |at: f64| (x(at) - pointer).abs();
        let near = drive.stations().filter(|station| gap(station.position) <= SNAP);
        near.min_by(|a, b| gap(a.position).total_cmp(&gap(b.position)))
    };

    let (ink, accent) = (ui.visuals().strong_text_color(), ui.visuals().selection.bg_fill);
    painter.hline(bar.x_range(), middle, Stroke::new(4.0, Color32::from_gray(80)));
    painter.hline(bar.left()..=x(drive.at()), middle, Stroke::new(4.0, accent));
    let mut rows = [(bar.top(), f32::NEG_INFINITY), (middle + 10.0, f32::NEG_INFINITY)];
    let mut last_mark = f32::NEG_INFINITY;
    for station in drive.stations() {
        let mark = x(station.position);
        if mark - last_mark < 1.0 {
            continue;
        }
        last_mark = mark;
        painter.circle_filled(pos2(mark, middle), 4.0, ink);
        let name = painter.layout_no_wrap(plain(&station.name), FontId::proportional(11.0), ink);
        let width = name.size().x;
        let left =
            (mark - width / 2.0).min(response.rect.right() - width).max(response.rect.left());
        if let Some((top, free_from)) = rows.iter_mut().find(|row| row.1 <= left) {
            painter.galley(pos2(left, *top), name, ink);
            *free_from = left + width + NAME_GAP;
        }
    }
    painter.vline(x(drive.at()), middle - 9.0..=middle + 9.0, Stroke::new(3.0, Color32::GOLD));

    let picked = response.interact_pointer_pos().map(|pointer| {
        let snaps = !response.dragged() && !response.drag_stopped();
        station_by(pointer.x).filter(|_| snaps).map_or(position(pointer.x), |it| it.position)
    });
    if let Some(pointer) = response.hover_pos() {
        let metres = |at: f64| format!("{} m", grouped(at as u64));
        response.on_hover_text_at_pointer(match station_by(pointer.x) {
            Some(station) => format!("{}, {}", plain(&station.name), metres(station.position)),
            None => metres(position(pointer.x)),
        });
    }
    picked
}
