//! The page that says what is slow.

use anyhow::Result;
use egui::{CollapsingHeader, Color32, Rect, RichText, Sense, Stroke, Ui, vec2};

use super::grid::grid;
use super::messages::failure;
use super::subject::Subject;
use super::task::Task;
use super::viewer::Viewer;
use crate::check::{Digest, Fix, Place};
use crate::table::{counted, grouped};

const HAS_CLIPBOARD: bool = cfg!(any(windows, target_os = "macos"));

/// A subject's digest, worked out when it is first looked at and again after each save.
#[derive(Default)]
pub(super) struct Slowness {
    digest: Option<Result<Digest>>,
    task: Option<Task<Result<Digest>>>,
    revision: Option<usize>,
}

fn refresh(subject: &mut Subject) {
    let Some(target) = subject.train_or_route().map(ToOwned::to_owned) else { return };
    let slowness = &mut subject.slowness;
    slowness.digest = Task::collect(&mut slowness.task).or(slowness.digest.take());
    if slowness.task.is_none() && slowness.revision != Some(subject.revision) {
        let args = subject.args.clone();
        slowness.revision = Some(subject.revision);
        slowness.task =
            Some(Task::start(move || Digest::of(&target, &args.train, &args.route.chance)));
    }
}

pub(super) fn show(viewer: &mut Viewer, ui: &mut Ui) {
    refresh(&mut viewer.subject);
    let Slowness { digest, task, .. } = &viewer.subject.slowness;
    ui.horizontal(|ui| {
        ui.heading("What is slow in OpenBVE");
        if task.is_some() {
            ui.spinner();
        }
    });
    let digest = match digest {
        None => return,
        Some(Err(error)) => return failure(ui, error),
        Some(Ok(digest)) => digest,
    };
    ui.strong(&digest.totals);
    ui.weak("OpenBVE's frame time follows draws: about one for each material of each part or object that shows.");
    if let Some(drive) = viewer.drive.as_mut().filter(|_| !digest.worst.is_empty()) {
        section(ui, "Draws along the line. Click to go there");
        let mut wanted = chart(ui, &digest.profile, drive.at());
        for Place { at, about } in &digest.worst {
            wanted = ui.link(about).clicked().then_some(*at).or(wanted);
        }
        wanted.into_iter().for_each(|at| drive.jump_to(at));
    }
    for (heading, cells) in &digest.tables {
        section(ui, heading);
        grid(ui, heading, cells);
    }
    if !digest.fixes.is_empty() {
        section(ui, "What you could change");
    }
    for (heading, fixes) in &digest.fixes {
        let header = CollapsingHeader::new(heading).wrap_mode(egui::TextWrapMode::Wrap);
        header.show(ui, |ui| fixes.iter().for_each(|it| fix(ui, it)));
    }
    #[cfg(feature = "bake")]
    {
        ui.add_space(8.0);
        if ui.button("Next: bake a faster copy").clicked() {
            viewer.page = super::layout::Page::Bake;
        }
    }
}

fn section(ui: &mut Ui, heading: &str) {
    ui.add_space(8.0);
    ui.strong(heading);
}

fn fix(ui: &mut Ui, Fix { problems, words, paste }: &Fix) {
    for (path, problem) in problems {
        ui.strong(path);
        ui.label(problem);
    }
    ui.label(words);
    if let Some(paste) = paste {
        ui.label(RichText::new(paste).code());
        if HAS_CLIPBOARD && ui.small_button("Copy").clicked() {
            ui.ctx().copy_text(paste.clone());
        }
    }
    ui.add_space(6.0);
}

/// A bar for each stretch. Returns the position of one that is clicked.
fn chart(ui: &mut Ui, profile: &[(f64, usize)], here: f64) -> Option<f64> {
    let most = profile.iter().map(|&(_, draws)| draws).max()?.max(1);
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 70.0), Sense::click());
    let (area, width) = (response.rect, response.rect.width() / profile.len() as f32);
    let x = |bar: usize| area.left() + width * bar as f32;
    painter.rect_filled(area, 0.0, ui.visuals().extreme_bg_color);
    for (bar, &(_, draws)) in profile.iter().enumerate() {
        let top = area.bottom() - area.height() * draws as f32 / most as f32;
        let shape = Rect::from_x_y_ranges(x(bar)..=x(bar + 1), top..=area.bottom());
        painter.rect_filled(shape, 0.0, ui.visuals().selection.bg_fill);
    }
    let current = profile.partition_point(|&(at, _)| at <= here).saturating_sub(1);
    painter.vline(x(current) + width / 2.0, area.y_range(), Stroke::new(2.0, Color32::GOLD));

    let &(at, draws) = profile.get(((response.hover_pos()?.x - area.left()) / width) as usize)?;
    let about = format!("{} from {} m", counted(draws, "draw"), grouped(at as u64));
    response.on_hover_text_at_pointer(about).clicked().then_some(at)
}
