//! What a bake has gained, and at what cost.

use std::path::PathBuf;

use egui::{CollapsingHeader, ScrollArea, Ui};
use railod_bake::{Baked, BakedKind, BakedRoutes, Row};
use railod_models::Diagnostic;

use crate::bake::{Outcome, cars_heading, error_figure};
use crate::bake_route::Route;
use crate::console::shown;
use crate::shrunk::Textures;
use crate::table::{Cells, Table, counted, grouped, megabytes};
use crate::view::grid::grid;
use crate::view::messages::{self, MOST_IN_THE_PANEL};

pub(super) struct Gains {
    heading: &'static str,
    table: Cells,
    notes: Vec<String>,
    outside: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
}

impl From<Outcome> for Gains {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Train(baked, _) => Self::of_train(baked),
            Outcome::Routes(baked, _) => Self::of_route(baked),
        }
    }
}

impl Gains {
    fn of_train(Baked { kinds, textures, outside, warnings, .. }: Baked) -> Self {
        let mut table = Table::new(["", "", ">from", ">draws", ">triangles", ">error"]);
        let mut notes = Vec::new();
        for BakedKind { cars, before, after } in &kinds {
            let cars = cars_heading(cars);
            let original = before.first().map(|row| (&*cars, "original", row));
            let baked = after.iter().flatten().map(|row| ("", "baked", row));
            for (cars, what, row) in original.into_iter().chain(baked) {
                let Row { from, draws, triangles, error, .. } = *row;
                let (from, error) = (format!("{from:.0} m"), error_figure(error));
                table.row([&cars, &what, &from, &draws, &grouped(triangles), &error]);
            }
            notes.extend(after.as_ref().err().map(|why| format!("{cars} left alone: {why}.")));
        }
        notes.extend(textures.map(|textures| Textures::from(textures).to_string()));
        let heading = "OpenBVE's draws for each car, by its distance";
        Self { heading, table: table.into(), notes, outside, warnings }
    }

    fn of_route(mut baked: BakedRoutes) -> Self {
        let route = baked.routes.remove(0);
        let limit = "More could be joined if the copy were allowed to grow more.";
        let limit = route.is_limited.then(|| limit.to_owned());
        let route = Route::from(route);
        let [now, before] = [baked.bytes, baked.original_bytes].map(megabytes);
        let size = format!("The copy takes {now} of disk, of which the original is {before}.");
        Self {
            heading: Route::TABLE_HEADING,
            table: route.table().into(),
            notes: [route.picture_error(), size].into_iter().chain(limit).collect(),
            outside: baked.outside,
            warnings: baked.warnings,
        }
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        ui.strong(self.heading);
        grid(ui, "gains", &self.table);
        self.notes.iter().for_each(|note| _ = ui.label(note));
        ui.weak("An error of 0 is the same picture, and 1 is as different as can be.");
        if !self.outside.is_empty() {
            let heading =
                format!("{} copied from other folders", counted(self.outside.len(), "file"));
            CollapsingHeader::new(heading).show(ui, |ui| {
                let (height, count) =
                    (ui.text_style_height(&egui::TextStyle::Body), self.outside.len());
                ScrollArea::both().max_height(200.0).show_rows(ui, height, count, |ui, rows| {
                    self.outside[rows]
                        .iter()
                        .for_each(|file| _ = ui.add(egui::Label::new(shown(file)).extend()));
                });
            });
        }
        if !self.warnings.is_empty() {
            CollapsingHeader::new(counted(self.warnings.len(), "message"))
                .show(ui, |ui| messages::list(ui, &self.warnings, MOST_IN_THE_PANEL));
        }
    }
}
