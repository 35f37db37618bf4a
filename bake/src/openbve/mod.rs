//! A copy of a train for stock OpenBVE, which has no `lod.cfg`.
//!
//! Each baked car gets a new exterior beside its old one. That holds the author's parts, which
//! vanish at a distance, and one more part whose states are the baked models.

mod animated;
mod copy;
mod formula;
mod text;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use railod_models::{Disk, Loader};
use railod_render::CarKind;

use self::animated::Hider;
use self::copy::{TrainCopy, folder_of};
use self::text::Text;
use crate::bake::Plan;
use crate::levels::{BakedLevel, PREFIX};
use crate::output::{Content, Output};
use crate::{Error, b3d};

/// Resolves links in as much of a path as exists.
fn canonical(path: &Path) -> Result<PathBuf, Error> {
    let whole = std::path::absolute(Path::new(".").join(path)).map_err(Error::at(path))?;
    let resolved = whole
        .ancestors()
        .find_map(|above| Some(above.canonicalize().ok()?.join(whole.strip_prefix(above).ok()?)));
    Ok(resolved.unwrap_or(whole).components().collect())
}

/// Whether a copy of the train in `folder` can go to `output`.
pub(crate) fn check(folder: &Path, output: &Output) -> Result<(), Error> {
    let (train, out) = (canonical(folder)?, canonical(&output.folder)?);
    if out.starts_with(&train) || train.starts_with(&out) {
        return Err(Error::NeedsOut);
    }
    output.check(&output.place(&Loader::new(Disk), "train.dat".as_ref()))
}

pub(crate) fn files(
    folder: &Path,
    plans: &[Plan],
    encoding: &'static Encoding,
) -> Result<Vec<(PathBuf, Content)>, Error> {
    let mut copy = TrainCopy::of(canonical(folder)?, encoding)?;
    for plan in plans {
        if let Ok(levels) = &plan.levels {
            add_exterior(&mut copy, plan, levels)?;
        }
    }
    copy.finish()
}

fn add_exterior(copy: &mut TrainCopy, plan: &Plan, levels: &[BakedLevel]) -> Result<(), Error> {
    let (car, original) = (plan.cars[0], &plan.kind.exterior().shape.model.path);
    // The file itself may be a link, and its own names start from where the link is.
    let old = canonical(folder_of(original))?.join(original.file_name().unwrap_or_default());
    let new = old.with_file_name(format!("{PREFIX}{car}.animated"));
    let text = Text::marked(Vec::new());
    let (distance, lamps) = (levels[0].row.from, lamp_files(plan.kind));
    let mut hider =
        Hider { copy, car, distance, lamps, versions: HashMap::new(), waiting: Vec::new() };
    let near = hider.include(&text, folder_of(&old), &old, b"")?;
    hider.finish()?;

    for (name, bytes) in levels.iter().flat_map(|level| b3d::files(&level.model, &level.stem)) {
        copy.add_bytes(&old.with_file_name(name), bytes)?;
    }
    let states: Vec<String> = levels.iter().map(|level| format!("{}.b3d", level.stem)).collect();
    let function = formula::ladder(levels.iter().map(|level| level.row.from));
    let far = format!("[Object]\nStates = {}\nStateFunction = {function}\n", states.join(", "));
    let about = format!(
        "; Made by railod bake: the car's own parts within {distance} m, and baked models beyond.\n\n"
    );
    copy.add_text(&new, text.with([about.as_bytes(), &near, far.as_bytes()].concat()))?;
    copy.replace_exterior(canonical(&old)?, new);
    Ok(())
}

/// The canonical paths of the mesh files that only lamps use.
fn lamp_files(kind: &CarKind) -> HashSet<PathBuf> {
    let parts = || {
        kind.exterior()
            .shape
            .model
            .parts
            .iter()
            .zip(kind.sorting.iter().flat_map(|sorting| &sorting.parts))
    };
    let files = |lamps: bool| -> HashSet<&PathBuf> {
        let parts = parts().filter(|(_, sorted)| sorted.hidden_from().is_none() == lamps);
        parts.flat_map(|(part, _)| part.states.iter().flatten()).map(|state| &state.path).collect()
    };
    files(true).difference(&files(false)).filter_map(|path| path.canonicalize().ok()).collect()
}
