//! The files that OBND reads: models in `Lod`, and a `lod.cfg` that names them.

use std::path::{Path, PathBuf};

use railod_lodcfg::{
    Level, LodCfg, MAX_FILE_BYTES, Object, Override, Parts, Section, SectionName, Writer,
};
use railod_models::{Disk, Loader};

use crate::bake::Plan;
use crate::output::Content;
use crate::{Error, b3d};

pub(crate) const CFG: &str = "lod.cfg";
const MODELS: &str = "Lod";

/// The `[Parts]` of all the files that exist, without repeats.
pub(crate) fn listed_parts<'a>(files: impl Iterator<Item = &'a Path>) -> Result<Parts, Error> {
    let mut all = Parts::default();
    for file in files.filter(|file| file.exists()) {
        let bytes = Loader::new(Disk).read(file).map_err(Error::at(file))?;
        // It would not be read, so its [Parts] could not be kept.
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Error::Protected(file.into()));
        }
        for (list, pattern) in LodCfg::read(&bytes).value.parts.patterns() {
            let list = match list {
                Override::Keep => &mut all.keep,
                Override::Interior => &mut all.interior,
                Override::Small => &mut all.small,
            };
            if !list.contains(pattern) {
                list.push(pattern.clone());
            }
        }
    }
    Ok(all)
}

/// `lod.cfg` comes last, so that it never names a file that is not yet there.
pub(crate) fn files(
    plans: &[Plan],
    parts: &Parts,
    max_error: f32,
) -> Result<Vec<(PathBuf, Content)>, Error> {
    let mut cfg = Writer::new();
    cfg.comment(
        "Made by railod bake. Baking again with --force keeps [Parts] and replaces the rest.",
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
