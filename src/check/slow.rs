//! "What makes it slow", for the terminal.

use super::advice::Advice;
use super::weight::{FileWeight, Weight, heaviest};
use crate::console::plain;
use crate::table::{Table, counted, grouped, megabytes};

/// Rows for each of draws, triangles and memory.
const HEAVIEST: usize = 3;
/// Of each kind of advice.
const EXAMPLES: usize = 2;

/// With `is_whole`, no advice is left out.
pub(super) fn slow_text(weight: &Weight, is_whole: bool) -> String {
    let mut text = format!("In OpenBVE: {}\n", totals(weight));
    for (name, rows) in [("heaviest parts", &weight.parts), ("heaviest textures", &weight.textures)]
    {
        if rows.len() > 1 {
            text += &format!("\n{}", table(name, rows));
        }
    }
    text + &advice_text(&weight.advice, is_whole) + "\n"
}

/// With `is_whole`, none is left out.
pub(super) fn advice_text(advice: &[Advice], is_whole: bool) -> String {
    let mut text = String::new();
    for group in groups(advice) {
        text += &format!("\n{}\n", heading(group));
        let told = &group[..if is_whole { group.len() } else { group.len().min(EXAMPLES) }];
        for same in same_fixes(told) {
            for advice in same {
                text += &format!("  {}: {}\n", plain(&advice.path), plain(&advice.problem));
            }
            text += &format!("    {}\n", plain(fix(&same[0])));
            let lines = same[0].paste.iter().flat_map(|paste| paste.lines());
            text.extend(lines.map(|line| format!("      {}\n", plain(line))));
        }
    }
    text
}

pub(super) fn totals(weight: &Weight) -> String {
    let Weight { draws, night_draws, triangles, texture_bytes, .. } = *weight;
    let night =
        (night_draws > draws).then(|| format!(" ({} at night)", grouped(night_draws as u64)));
    format!(
        "{} a frame{}, {} and {} of textures, from close by.",
        counted(draws, "draw"),
        night.unwrap_or_default(),
        counted(triangles, "triangle"),
        megabytes(texture_bytes)
    )
}

/// The advice of each kind.
pub(super) fn groups(advice: &[Advice]) -> impl Iterator<Item = &[Advice]> {
    advice.chunk_by(|a, b| a.kind == b.kind)
}

/// Runs of advice whose fix needs telling only once.
pub(super) fn same_fixes(advice: &[Advice]) -> impl Iterator<Item = &[Advice]> {
    advice.chunk_by(|a, b| (&a.fix, &a.paste) == (&b.fix, &b.paste))
}

pub(super) fn heading(group: &[Advice]) -> String {
    format!("{} ({}): {} to save", group[0].kind.title(), group.len(), saving(group))
}

pub(super) fn saving(advice: &[Advice]) -> String {
    match advice.iter().map(|advice| advice.saves_bytes).sum() {
        0 => counted(advice.iter().map(|advice| advice.saves_draws).sum(), "draw"),
        bytes => megabytes(bytes),
    }
}

pub(super) fn fix(advice: &Advice) -> String {
    format!("{}{}", advice.fix, if advice.paste.is_some() { ':' } else { '.' })
}

pub(super) fn table(name: &str, rows: &[FileWeight]) -> Table<5> {
    let rows = heaviest(rows, HEAVIEST);
    let folder = shared_folder(&rows);
    let name =
        if folder.is_empty() { name.into() } else { format!("{name}, in {}", plain(folder)) };
    let mut table = Table::new([">draws", ">triangles", ">textures", ">shown", &name]);
    for row in rows {
        let path = &row.path[folder.len()..];
        let [draws, triangles] = [row.draws, row.triangles].map(|count| grouped(count as u64));
        table.row([&draws, &triangles, &megabytes(row.texture_bytes), &row.shown, &path]);
    }
    table
}

/// The longest folder that holds them all, with its last slash.
pub(super) fn shared_folder<'a>(rows: &[&'a FileWeight]) -> &'a str {
    let first = rows.first().map_or("", |row| &row.path);
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    folders.find(|folder| rows.iter().all(|row| row.path.starts_with(folder))).unwrap_or_default()
}
