//! The command's tables, in the window.

use egui::{Grid, Label, RichText, ScrollArea, Ui};

use crate::table::Cells;

/// A long name scrolls sideways, and does not widen the panel.
pub(super) fn grid(ui: &mut Ui, name: &str, Cells { numeric, rows }: &Cells) {
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..numeric.len()).filter_map(widest).collect();
    ScrollArea::horizontal().id_salt(name).show(ui, |ui| {
        Grid::new(name).striped(true).spacing([14.0, 2.0]).min_col_width(0.0).show(ui, |ui| {
            for (number, row) in rows.iter().enumerate() {
                for ((cell, &is_numeric), &width) in row.iter().zip(numeric).zip(&widths) {
                    let text = match is_numeric {
                        true => RichText::new(format!("{cell:>width$}")).monospace(),
                        false => RichText::new(cell),
                    };
                    ui.add(Label::new(if number == 0 { text.weak() } else { text }).extend());
                }
                ui.end_row();
            }
        });
    });
}
