//! The panel of controls and readings.

use egui::{DragValue, Grid, RichText, Slider, Ui};
use railod_tiers::{Preset, Zoom};

use super::controls::DOORS;
use super::messages::file_name;
use super::route::signals;
use super::ruler::{color, ruler};
use super::viewer::Viewer;
use crate::check::{level_name, reason};
use crate::console::plain;
use crate::table::counted;

type Section = fn(&mut Viewer, &mut Ui);

pub(super) fn show(viewer: &mut Viewer, ui: &mut Ui) {
    let (has_route, has_train) =
        (viewer.drive.is_some(), viewer.subject.stage.world.trains().next().is_some());
    let sections: [(Section, bool); 5] = [
        (settings, true),
        (levels, true),
        (picked, true),
        (signals, has_route),
        (train, has_train),
    ];
    for (section, _) in sections.into_iter().filter(|&(_, is_wanted)| is_wanted) {
        ui.add_space(4.0);
        section(viewer, ui);
        ui.separator();
    }
    ui.weak("Drag to orbit. Scroll to come closer, with Ctrl to zoom. W A S D Q E fly, with Shift faster; right-drag looks round. Double-click a car to circle it.");
    if has_route {
        ui.weak("Space drives and stops. Up and Down change speed. Page Up and Page Down go from station to station.");
    }
}

fn settings(viewer: &mut Viewer, ui: &mut Ui) {
    ui.horizontal(|ui| {
        for preset in Preset::ALL {
            if ui.selectable_label(viewer.subject.preset() == preset, preset.name()).clicked() {
                viewer.subject.set_preset(preset);
            }
        }
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut viewer.tint, "Tint by level");
        ui.checkbox(&mut viewer.night, "Night");
        if viewer.subject.is_loading() {
            ui.spinner();
        }
    });
    let list = viewer.subject.stage.world.list();
    let (draws, triangles) =
        (counted(list.draws(), "draw"), counted(list.triangles as usize, "triangle"));
    ui.label(format!("{draws}, {triangles}, {:.1} ms", viewer.frame_time * 1000.0));
    if let Some((draws, _)) = viewer.openbve_draws {
        ui.label(format!("{} in OpenBVE", counted(draws, "draw")));
    }
}

fn levels(viewer: &mut Viewer, ui: &mut Ui) {
    let mut fov = viewer.orbit.fov.to_degrees();
    if ui
        .add(
            Slider::new(&mut fov, 1.0..=120.0)
                .logarithmic(true)
                .max_decimals(0)
                .suffix("°")
                .text("field of view"),
        )
        .changed()
    {
        viewer.orbit.fov = fov.to_radians();
    }
    let focus = viewer.focus();
    let world = &viewer.subject.stage.world;
    let Some((train, place, centre)) = focus else { return };
    let Some((car, _)) = world.cars(train).into_iter().flatten().nth(place) else { return };
    ruler(
        ui,
        &mut viewer.orbit.distance,
        &car.kind.ladder,
        Zoom::from_fov(viewer.orbit.fov).factor(),
    );
    ui.label(format!(
        "Car {place} is {:.0} m away. Click a level to hold it.",
        centre.distance(world.list().camera.position)
    ));

    let (current, held) = (world.level(train, place).level, &mut viewer.subject.args.level);
    Grid::new("levels").show(ui, |ui| {
        for (number, level) in car.kind.levels.iter().enumerate() {
            let name = level
                .model
                .as_ref()
                .map_or(level_name(level.rung.kind).into(), |model| file_name(&model.path));
            let name = RichText::new(format!("{number}  {name}"));
            let name =
                if number == current { name.color(color(level.rung.kind)).strong() } else { name };
            if ui.selectable_label(*held == Some(number), name).clicked() {
                *held = (*held != Some(number)).then_some(number);
            }
            ui.weak(if level.rung.start < f32::MAX {
                format!("from {:.0} m", level.rung.start)
            } else {
                String::new()
            });
            ui.end_row();
        }
    });
}

fn picked(viewer: &mut Viewer, ui: &mut Ui) {
    if let Some((object, drive)) = viewer.picked_object.as_ref().zip(viewer.drive.as_mut()) {
        return object.show(ui, drive, &mut viewer.subject.stage.world);
    }
    let world = &viewer.subject.stage.world;
    let Some((hit, (car, _))) =
        viewer.picked.and_then(|hit| Some((hit, world.cars(hit.train).ok()?.nth(hit.car)?)))
    else {
        ui.weak(match viewer.drive {
            Some(_) => "Click an object for its file, line and cost.",
            None => "Click a part for its class.",
        });
        return;
    };
    let state =
        car.kind.models[hit.model].shape.model.parts[hit.part].states.iter().flatten().next();
    let (class, hidden_from, reason) = reason(&car.kind, hit.model, hit.part);
    ui.strong(state.map(|state| file_name(&state.path)).unwrap_or_default());
    ui.label(plain(format!("{class}: {reason}")));
    ui.weak(
        hidden_from.map_or("No tier hides it.".into(), |tier| format!("Hidden from tier {tier}.")),
    );
}

fn train(viewer: &mut Viewer, ui: &mut Ui) {
    let (controls, world) = (&mut viewer.controls, &viewer.subject.stage.world);
    ui.horizontal(|ui| {
        for (side, label) in ["Left doors", "Right doors"].into_iter().enumerate() {
            let mut open =
                controls.doors_open[side].unwrap_or_else(|| controls.get(world, DOORS[side]) > 0.5);
            if ui.checkbox(&mut open, label).changed() {
                controls.doors_open[side] = Some(open);
            }
        }
    });
    let mut speed = controls.get(world, "speed");
    let slider = Slider::new(&mut speed, -20.0..=60.0).clamping(egui::SliderClamping::Never);
    let is_driven = viewer.drive.as_ref().is_some_and(|drive| drive.has_escort());
    if !is_driven && ui.add(slider.max_decimals(1).suffix(" m/s").text("speed")).changed() {
        controls.set("speed", speed);
    }
    Grid::new("variables").show(ui, |ui| {
        for name in controls.variables.clone() {
            let mut value = controls.get(world, &name);
            ui.label(&name);
            if ui.add(DragValue::new(&mut value).speed(0.02)).changed() {
                controls.set(&name, value);
            }
            for (sign, step) in [("-", -1.0), ("+", 1.0)] {
                if ui.small_button(sign).clicked() {
                    controls.set(&name, value.round() + step);
                }
            }
            ui.end_row();
        }
    });
}
