//! The driving controls, under the picture.

use std::ops::RangeInclusive;

use egui::{Button, DragValue, Key, Slider, Ui, vec2};
use glam::{DVec3, UVec2};
use railod_models::openbve::EYE_HEIGHT;
use railod_render::Camera;

use super::Drive;
use super::bar::bar;
use crate::view::orbit::Orbit;

/// In km/h.
const SPEEDS: RangeInclusive<f64> = -160.0..=400.0;
const SPEED_STEP: f64 = 10.0;
/// Each is an eye and what it circles, from the track at the drive's place.
const DRIVER: [[f64; 3]; 2] = [[0.0, EYE_HEIGHT as f64, 0.0], [0.0, EYE_HEIGHT as f64, 40.0]];
const OUTSIDE: [[f64; 3]; 2] = [[-5.0, 3.6, 18.0], [0.0, 2.0, -10.0]];
/// A camera that has flown this many metres away comes back with a jump, which would otherwise
/// leave it nowhere near the place that was asked for.
const ASTRAY: f64 = 150.0;

pub(in crate::view) fn strip(ui: &mut Ui, drive: &mut Drive, orbit: &mut Orbit) {
    let takes_keys = !ui.ctx().egui_wants_keyboard_input();
    let pressed = |ui: &Ui, key| takes_keys && ui.input(|input| input.key_pressed(key));
    let mut wanted = None;
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        let go = Button::new(if drive.is_moving { "Stop" } else { "Drive" });
        if ui.add(go.min_size(vec2(48.0, 0.0))).clicked() || pressed(ui, Key::Space) {
            drive.is_moving ^= true;
        }
        let steps = f64::from(pressed(ui, Key::ArrowUp)) - f64::from(pressed(ui, Key::ArrowDown));
        drive.speed = (drive.speed + SPEED_STEP * steps).clamp(*SPEEDS.start(), *SPEEDS.end());
        ui.spacing_mut().slider_width = 160.0;
        let speed = Slider::new(&mut drive.speed, SPEEDS).integer().suffix(" km/h");
        drive.is_moving |= ui.add(speed).changed() || steps != 0.0;

        ui.separator();
        let buttons = [("Last station", Key::PageUp), ("Next station", Key::PageDown)];
        for ((label, key), station) in buttons.into_iter().zip(drive.neighbours()) {
            if ui.add_enabled(station.is_some(), Button::new(label)).clicked() || pressed(ui, key) {
                wanted = station;
            }
        }
        ui.separator();
        if ui.button("Driver's view").clicked() {
            drive.board();
            aim(orbit, DRIVER);
        }
        if drive.has_escort() {
            if ui.button("Outside").clicked() {
                drive.board();
                aim(orbit, OUTSIDE);
            }
            if ui.checkbox(&mut drive.carries_camera, "Follow the train").changed()
                && drive.carries_camera
            {
                wanted = Some(drive.at());
            }
        }
        ui.separator();
        // Last in the row, as its width changes while driving.
        let mut at = drive.at();
        if ui.add(DragValue::new(&mut at).fixed_decimals(0).suffix(" m")).changed() {
            wanted = Some(at).filter(|at| at.is_finite());
        }
    });
    if let Some(at) = bar(ui, drive).or(wanted).filter(|&at| at != drive.at() || wanted.is_some()) {
        drive.jump_to(at);
        if orbit.target.length() > ASTRAY {
            aim(orbit, DRIVER);
        }
    }
}

fn aim(orbit: &mut Orbit, view: [[f64; 3]; 2]) {
    let [eye, target] = view.map(DVec3::from);
    let camera = Camera::looking_at(eye, target, orbit.fov, UVec2::ONE);
    *orbit = Orbit::new(&camera, eye.distance(target) as f32);
}
