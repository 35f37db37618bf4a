//! Advice on mesh files.

use std::path::Path;

use railod_models::mesh::TimeOfDay;
use railod_models::openbve::{UNJOINED_FACES, draws, is_unjoined, joined_draws};
use railod_models::{Mesh, VariableSet};
use railod_render::part_path;

use super::{Advice, Kind, first_of};
use crate::check::weight::MeshFile;
use crate::table::{counted, grouped};

/// Fewer draws than this, over the whole train, are under 0.05 ms of a frame.
const WORTH_AN_EDIT: usize = 16;
/// A file with atlases takes one draw for its solid faces and two for the rest.
const DRAWS_WITH_ATLASES: usize = 3;
/// Where the balanced preset hides such parts, in metres.
const HIDDEN_FROM: u32 = 120;

pub(super) fn advice(folder: &Path, file: &MeshFile, can_bake: bool) -> Option<Advice> {
    let (mesh, path) = (&*file.state.mesh, part_path(folder, &file.state.path));
    let each = draws(mesh, TimeOfDay::Day);
    if is_unjoined(mesh) {
        return Some(unjoined(mesh, path, file.shown));
    }
    let problem = format!("{} in each of {}", counted(each, "draw"), counted(file.shown, "part"));
    let formula = file.part.animation.as_ref().and_then(|animation| animation.state.as_ref());
    let (kind, saves_draws, (fix, paste)) = match formula {
        Some(formula) if formula.reads().meets(VariableSet::CAMERA) => return None,
        _ if let Some(hiding) = hiding(folder, file) => {
            (Kind::AlwaysDrawn, file.shown * each, hiding)
        }
        _ => {
            let saved = file.shown * each.saturating_sub(DRAWS_WITH_ATLASES);
            (Kind::ManyDraws, saved, merging(can_bake))
        }
    };
    let advice = Advice { kind, path, problem, saves_draws, saves_bytes: 0, fix, paste };
    (saves_draws >= WORTH_AN_EDIT).then_some(advice)
}

fn unjoined(mesh: &Mesh, path: String, shown: usize) -> Advice {
    let (now, joined) = (draws(mesh, TimeOfDay::Day), joined_draws(mesh, TimeOfDay::Day));
    let name = path.rsplit('/').next().unwrap_or_default();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    Advice {
        kind: Kind::Unjoined,
        problem: format!(
            "{} take {}, and would take {joined} if joined",
            counted(mesh.polygons(), "face"),
            counted(now, "draw")
        ),
        // Each half may hold every material.
        saves_draws: shown * now.saturating_sub(2 * joined),
        saves_bytes: 0,
        fix: format!(
            "Split it between mesh builders into files of under {} faces, and include those",
            grouped(UNJOINED_FACES.start as u64)
        ),
        paste: Some(format!("[Include]\n{stem}_1.{extension}\n{stem}_2.{extension}")),
        path,
    }
}

/// `None` for a part that is wanted from afar, or that no formula can simply hide.
fn hiding(folder: &Path, file: &MeshFile) -> Option<(String, Option<String>)> {
    let holder = file.part.included_by.last().filter(|_| file.is_dispensable)?;
    // A glTF node lies within its file, where no formula can be written.
    if file.state.path.starts_with(holder) {
        return None;
    }
    let (name, holders) = (
        part_path(holder.parent()?, &file.state.path),
        first_of(folder, holder, file.holders.len()),
    );
    let near =
        |state: &str| format!("StateFunction = if[cameraDistance < {HIDDEN_FROM}, {state}, -1]");
    let last = (file.part.states.len() - 1).to_string();
    let (fix, paste) = match file.part.animation.as_ref().map(|animation| &animation.state) {
        // It would read -1 as its own last result.
        Some(Some(formula)) if formula.has_memory() => return None,
        _ if !file.is_uniform => ("wrap each one's own state, or 0, in this", Some(near("STATE"))),
        Some(Some(formula)) if formula.is_postfix() => return None,
        Some(Some(formula)) => {
            ("replace the state formula of each [Object] that shows it", Some(near(formula.text())))
        }
        Some(None) => ("add this to each [Object] that shows it", Some(near(&last))),
        None if file.part.states.len() > 1 => ("add this to its [Object]", Some(near(&last))),
        None => (
            "name it this way instead, and keep any Position",
            // A comma would part the name into two states.
            (!name.contains(',')).then(|| format!("[Object]\nStates = {name}\n{}", near("0"))),
        ),
    };
    Some((format!("In {holders}, {fix}"), paste))
}

fn merging(can_bake: bool) -> (String, Option<String>) {
    let fix = "Put its textures and colours in one image, with the see-through ones in a second";
    match can_bake && cfg!(feature = "bake") {
        true => (
            format!("{fix}, or bake a copy"),
            Some("railod bake . --for openbve --out ../baked".into()),
        ),
        false => (fix.into(), None),
    }
}
