//! What `check` says is slow, in pieces that the window can lay out.

use std::path::Path;

use anyhow::Result;
use railod_models::Disk;
use railod_render::Options;
use railod_tiers::Preset;

use super::advice::Advice;
use super::{Findings, route, slow};
use crate::args::{ChanceArgs, TrainArgs};
use crate::console::plain;
use crate::load::Holding;
use crate::table::Cells;

/// Of each kind of advice. More would slow each frame.
const MOST_FIXES: usize = 30;

#[derive(Default)]
pub(crate) struct Digest {
    pub(crate) totals: String,
    /// Track positions, each with the most draws from there to the next.
    pub(crate) profile: Vec<(f64, usize)>,
    pub(crate) worst: Vec<Place>,
    /// Each under its heading.
    pub(crate) tables: Vec<(&'static str, Cells)>,
    /// Each kind under its heading.
    pub(crate) fixes: Vec<(String, Vec<Fix>)>,
}

pub(crate) struct Place {
    pub(crate) at: f64,
    pub(crate) about: String,
}

pub(crate) struct Fix {
    /// Each file that needs it, and what is wrong there.
    pub(crate) problems: Vec<(String, String)>,
    pub(crate) words: String,
    pub(crate) paste: Option<String>,
}

impl Digest {
    /// Loads a train, a model or a route, as `check` does with no preset given.
    pub(crate) fn of(target: &Path, args: &TrainArgs, chance: &ChanceArgs) -> Result<Self> {
        let digest =
            args.load(Holding::Reduced, None, Disk, Options::new(Preset::Balanced), |depot| {
                if depot.loader().is_route(target) {
                    let loaded = depot.route(target, chance.chance())?;
                    return route::digest(&loaded, depot);
                }
                let stock = depot.train(target, &args.train_options())?;
                let weight = Findings::new(&stock, depot, &[]).openbve;
                let tables = [
                    ("The heaviest parts", "part", &weight.parts),
                    ("The heaviest textures", "texture", &weight.textures),
                ];
                let tables = tables.into_iter().filter(|(.., rows)| !rows.is_empty());
                let tables =
                    tables.map(|(heading, name, rows)| (heading, slow::table(name, rows).into()));
                let (totals, fixes) = (slow::totals(&weight), fixes(&weight.advice));
                Ok(Self { totals, tables: tables.collect(), fixes, ..Self::default() })
            });
        digest.1
    }
}

pub(super) fn fixes(advice: &[Advice]) -> Vec<(String, Vec<Fix>)> {
    let lines = |text: &String| text.lines().map(plain).collect::<Vec<_>>().join("\n");
    let fix = |same: &[Advice]| Fix {
        problems: same.iter().map(|it| (plain(&it.path), plain(&it.problem))).collect(),
        words: plain(slow::fix(&same[0])),
        paste: same[0].paste.as_ref().map(lines),
    };
    let kind = |group: &[Advice]| {
        let told = &group[..group.len().min(MOST_FIXES)];
        (
            format!("{}: {} to save", group[0].kind.title(), slow::saving(group)),
            slow::same_fixes(told).map(fix).collect(),
        )
    };
    slow::groups(advice).map(kind).collect()
}
