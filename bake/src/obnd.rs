//! The files that OBND reads: models in `Lod`, and a `lod.cfg` that names them.

use std::path::{Path, PathBuf};

use railod_lodcfg::{
    Level, LodCfg, MAX_FILE_BYTES, Object, Override, Parts, Section, SectionName, Writer,
};
use railod_models::{Disk, Loader};

use crate::bake::Plan;
use crate::levels::PREFIX;
use crate::output::Content;
use crate::{Error, b3d};

pub(crate) const CFG: &str = "lod.cfg";
const MODELS: &str = "Lod";

/// A `lod.cfg`, which is empty if there is none.
pub(crate) fn read(file: Option<&Path>) -> Result<LodCfg, Error> {
    let Some(file) = file.filter(|file| file.exists()) else { return Ok(LodCfg::default()) };
    let bytes = Loader::new(Disk).read(file).map_err(Error::at(file))?;
    // It would not be read, so its [Parts] could not be kept.
    if bytes.len() > MAX_FILE_BYTES {
        Err(Error::Protected(file.into()))
    } else {
        Ok(LodCfg::read(&bytes).value)
    }
}

/// The `[Parts]` of several files, without repeats.
pub(crate) fn listed_parts(cfgs: &[&LodCfg]) -> Parts {
    let mut all = Parts::default();
    for (list, pattern) in cfgs.iter().flat_map(|cfg| cfg.parts.patterns()) {
        let list = match list {
            Override::Keep => &mut all.keep,
            Override::Interior => &mut all.interior,
            Override::Small => &mut all.small,
        };
        if !list.contains(pattern) {
            list.push(pattern.clone());
        }
    }
    all
}

/// Whether a section holds an author's choices, rather than none or an earlier bake's.
fn is_authors(section: &Section) -> bool {
    let is_baked = |level: &Level| matches!(&level.object, Object::Model(path) if path.starts_with(&format!("{MODELS}/{PREFIX}")));
    *section != Section::default() && !section.levels.iter().any(is_baked)
}

/// `old` is the `lod.cfg` that is replaced. The new one comes last, so that it never names a file that is not yet there.
pub(crate) fn files(
    plans: &[Plan],
    old: &LodCfg,
    parts: &Parts,
    max_error: f32,
) -> Result<Vec<(PathBuf, Content)>, Error> {
    let mut cfg = Writer::new();
    cfg.comment(
        "Made by railod bake. Baking again with --force keeps [Parts] and replaces the baked cars' levels.",
    );
    cfg.comment(&format!(
        "Each level starts at the nearest distance where its error is under {max_error}.\n"
    ));
    let mut files = Vec::new();
    for Plan { cars, levels, .. } in plans {
        let levels = match levels {
            Ok(levels) => levels,
            Err(reason) => {
                let names: Vec<String> =
                    cars.iter().map(|&car| SectionName::Car(car).to_string()).collect();
                cfg.comment(&format!("{} left alone: {reason}.\n", names.join(", ")));
                for &car in cars.iter().filter(|&&car| is_authors(old.for_car(car))) {
                    cfg.section(SectionName::Car(car), old.for_car(car), &[])?;
                }
                continue;
            }
        };
        let (mut section, mut notes) = (Section::default(), Vec::new());
        for level in levels {
            section.levels.push(Level::new(
                level.row.from,
                false,
                Object::Model(format!("{MODELS}/{}.b3d", level.stem)),
            ));
            notes.push(format!(
                "{} triangles, error {:.3}",
                level.model.triangles.len(),
                level.row.error
            ));
            let written = b3d::files(&level.model, &level.stem).into_iter();
            files.extend(
                written.map(|(name, bytes)| (Path::new(MODELS).join(name), Content::Bytes(bytes))),
            );
        }
        let first = SectionName::Car(cars[0]);
        cfg.section(first, &section, &notes.iter().map(String::as_str).collect::<Vec<_>>())?;
        cars[1..].iter().try_for_each(|&car| cfg.same(SectionName::Car(car), first))?;
    }
    if parts.patterns().next().is_some() {
        cfg.comment("The author's own lists, and the parts that measuring showed to be interior.");
    }
    cfg.parts(parts)?;
    files.push((CFG.into(), Content::Bytes(cfg.finish()?)));
    Ok(files)
}
