//! The page that bakes a copy for OpenBVE, compares it with the original, and saves it.

mod compare;
mod copy;
mod gains;
mod job;
mod saving;

use std::ops::RangeInclusive;
use std::time::Duration;

use egui::{Button, CollapsingHeader, DragValue, ProgressBar, RichText, Slider, Ui, vec2};
use railod_bake::{BakeOptions, Progress, RouteOptions};
use railod_tiers::Preset;

use self::compare::show_copy;
pub(super) use self::compare::{recount, switch};
use self::copy::BakedCopy;
use self::job::{Job, Settings};
use super::messages::failure;
use super::orbit::DISTANCES;
use super::viewer::Viewer;
use crate::bake::{ERRORS, GROWTHS, TEXTURE_BUDGETS};

/// In megabytes.
const FIRST_TEXTURE_BUDGET: f32 = 100.0;

/// Between frames of the progress bar, which leaves a weak computer to the bake.
const PAUSE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Baking {
    settings: Settings,
    job: Option<Job>,
    copy: Option<BakedCopy>,
    /// Of the original, when the job started.
    revision: usize,
    hidden_draws: usize,
    was_cancelled: bool,
    failure: Option<anyhow::Error>,
}

impl Baking {
    pub(super) fn has_copy(&self) -> bool {
        self.copy.is_some()
    }

    pub(super) fn shows_copy(&self) -> bool {
        self.copy.as_ref().is_some_and(|copy| copy.is_shown)
    }

    pub(super) fn has_unsaved_work(&self) -> bool {
        self.job.is_some() || self.copy.as_ref().is_some_and(|copy| !copy.saving.is_saved())
    }
}

pub(super) fn poll(viewer: &mut Viewer) {
    let baking = &mut viewer.baking;
    if let Some(result) = baking.job.as_mut().and_then(Job::result) {
        baking.was_cancelled = baking.job.take().is_some_and(|job| job.cancel.is_cancelled());
        match result {
            _ if baking.was_cancelled => {}
            Err(error) => baking.failure = Some(error),
            Ok(copy) => {
                baking.copy = Some(copy);
                show_copy(viewer, true);
            }
        }
    }
    if let Some(BakedCopy { hidden, saving, .. }) = &mut viewer.baking.copy {
        saving.poll();
        hidden.match_settings(&viewer.subject);
        hidden.poll();
    }
}

pub(super) fn show(viewer: &mut Viewer, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 6.0;
    ui.spacing_mut().button_padding = vec2(10.0, 4.0);
    if let Some(job) = &viewer.baking.job {
        progress(job, ui);
    } else if viewer.baking.has_copy() {
        result(viewer, ui);
    } else {
        offer(viewer, ui);
    }
}

fn main_button(ui: &Ui, text: &str) -> Button<'static> {
    Button::new(RichText::new(text).strong()).fill(ui.visuals().selection.bg_fill)
}

fn offer(viewer: &mut Viewer, ui: &mut Ui) {
    let (baking, subject) = (&mut viewer.baking, &viewer.subject);
    let is_route = subject.stage.world.route().is_some();
    ui.heading("Bake a faster copy for OpenBVE");
    ui.label(match is_route {
        true => "The copy joins scenery that stands together, so that it takes fewer draws.",
        false => "The copy keeps your own models from close by, and turns to cheaper ones where the difference is hard to see.",
    });
    ui.label("The original is not changed. You can compare the two before you save the copy.");
    CollapsingHeader::new("Options").show(ui, |ui| {
        let Settings { max_error, texture_budget, growth } = &mut baking.settings;
        if is_route {
            let label = "Let memory and loading time grow by a factor of";
            option(ui, label, growth, RouteOptions::GROWTH, GROWTHS);
        } else {
            let label = "Switch where the error, from 0 to 1, is under";
            option(ui, label, max_error, BakeOptions::default().max_error, ERRORS);
            let label = "Shrink textures to fit, in MB,";
            option(ui, label, texture_budget, FIRST_TEXTURE_BUDGET, TEXTURE_BUDGETS);
        }
    });
    let is_clicked = ui.add(main_button(ui, "Bake")).clicked();
    if let Some(original) = subject.train_or_route().filter(|_| is_clicked) {
        baking.job = Some(Job::start(original.into(), subject.args.clone(), baking.settings));
        (baking.revision, baking.was_cancelled, baking.failure) = (subject.revision, false, None);
    }
    if baking.was_cancelled {
        ui.label("Cancelled. Nothing was written.");
    }
    baking.failure.iter().for_each(|error| failure(ui, error));
}

fn option(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<f32>,
    usual: f32,
    range: RangeInclusive<f32>,
) {
    ui.horizontal(|ui| {
        let (mut is_set, mut number) = (value.is_some(), value.unwrap_or(usual));
        ui.checkbox(&mut is_set, label);
        ui.add_enabled(is_set, DragValue::new(&mut number).range(range).speed(usual / 100.0));
        *value = is_set.then_some(number);
    });
}

fn progress(job: &Job, ui: &mut Ui) {
    let Progress { done, total, doing } = job.step();
    if !ui.input(|input| input.pointer.any_down()) {
        std::thread::sleep(PAUSE);
    }
    ui.heading("Baking");
    ui.add(ProgressBar::new(done as f32 / total as f32).animate(true));
    if job.cancel.is_cancelled() {
        ui.label("Cancelling…");
        return;
    }
    ui.label(format!("{} s so far: {doing}", job.started.elapsed().as_secs()));
    if ui.button("Cancel").clicked() {
        job.cancel.cancel();
    }
}

fn result(viewer: &mut Viewer, ui: &mut Ui) {
    let Some(copy) = &mut viewer.baking.copy else { return };
    let (original, shown) =
        (if copy.is_shown { &copy.hidden } else { &viewer.subject }, &viewer.subject);
    ui.heading("The copy is ready");
    if original.revision != viewer.baking.revision {
        let text = "The original has changed since, and the copy lacks that. Bake it again.";
        ui.colored_label(ui.visuals().warn_fg_color, text);
    }
    ui.label("Compare it with the original by the switch under the picture.");
    if shown.preset() != Preset::Off {
        let text = "OpenBVE draws as the preset off does, and the Look page has another.";
        ui.colored_label(ui.visuals().warn_fg_color, text);
    }
    if viewer.drive.is_none() {
        ui.label("From close by they are the same, so move away:");
        ui.spacing_mut().slider_width = 240.0;
        let slider = Slider::new(&mut viewer.orbit.distance, DISTANCES).logarithmic(true);
        ui.add(
            slider.clamping(egui::SliderClamping::Edits).max_decimals(0).suffix(" m").text("away"),
        );
    }
    ui.separator();
    copy.saving.show(ui);
    ui.separator();
    copy.gains.show(ui);
    ui.separator();
    if ui
        .button(if copy.saving.is_saved() { "Bake again" } else { "Discard it and bake again" })
        .clicked()
    {
        show_copy(viewer, false);
        viewer.baking.copy = None;
    }
}
