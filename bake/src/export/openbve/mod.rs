//! A copy of a train for stock OpenBVE, which has no `lod.cfg`.
//!
//! Each baked car gets a new exterior beside its old one. That holds the author's parts, which
//! vanish at a distance, and the parts of each baked level, which show within its own band of distances.

mod switch;

use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;
use railod_lodcfg::{LodCfg, Object};
use railod_models::output::{BackupPlace, Output, everyday_path, real_path};
use railod_models::{Diagnostic, Loader, Reference, Role, Spelling};

use self::switch::Switch;
use super::CarLevels;
use super::animated::animated;
use crate::copy::{Copied, FolderCopy, folder_of, own_files, strays};
use crate::shrink::Shrinking;
use crate::text::Text;
use crate::{BakeOptions, Baked, Error};

/// Holds the baked files of every car, so that they can share textures.
const MODELS: &str = "Baked";

/// A folder that is about to get a copy of a train.
pub(crate) struct OpenBveExport<'a> {
    loader: &'a Loader,
    train: PathBuf,
    out: PathBuf,
    output: Output,
}

impl<'a> OpenBveExport<'a> {
    pub(crate) fn new(
        loader: &'a Loader,
        train: &Path,
        options: &BakeOptions,
    ) -> Result<Self, Error> {
        let out = options.out.clone().ok_or(Error::NeedsOut)?;
        let real = |folder: &Path| real_path(folder).map_err(Error::at(folder));
        let (real_train, real_out) = (real(train)?, real(&out)?);
        if real_out.starts_with(&real_train) || real_train.starts_with(&real_out) {
            return Err(Error::NeedsOut);
        }
        let output = Output::new([])
            .with_existing(options.existing())
            .with_backups(BackupPlace::BesideFolder);
        output.check(&out, "train.dat".as_ref())?;
        Ok(Self { loader, train: train.into(), out, output })
    }

    /// Starts the names of a car's files.
    pub(crate) fn stem(car: usize) -> String {
        format!("baked_car{car}")
    }

    pub(crate) fn write(
        self,
        baked: &[CarLevels],
        shrinking: Option<Shrinking>,
    ) -> Result<Baked, Error> {
        let (own, mut warnings) = own_files(&self.train)?;
        let Copied { mut files, outside, warnings: more } =
            openbve_copy(self.loader, &self.train, &own, baked)?;
        shrinking.iter().for_each(|shrinking| shrinking.replace_in(&mut files));
        let output = self.output.with_inputs(self.loader.files_read());
        let written = output.write_set(&self.out, &files)?;
        warnings.retain(|link| {
            !files.iter().any(|(path, _)| self.train.join(path).starts_with(&link.file))
        });
        warnings.extend(more.into_iter().chain(strays(&self.out, &written.files)));
        let textures = shrinking.map(|shrinking| shrinking.summary);
        warnings.extend(textures.as_ref().and_then(|textures| textures.shortfall(&self.train)));
        Ok(Baked {
            files: written.files,
            backups: written.backups,
            outside: outside.iter().map(|file| everyday_path(file)).collect(),
            textures,
            warnings,
            ..Baked::default()
        })
    }
}

/// The files of a train's copy whose cars switch to their levels by `cameraDistance`. Nothing is written.
///
/// `loader` is [recording](Loader::recording) and [drawing as OpenBVE](Loader::drawing_as_openbve), and has loaded
/// the train in the absolute `folder`. `own` lists the files there that are copied whether or not they are used.
pub fn openbve_copy(
    loader: &Loader,
    folder: &Path,
    own: &[PathBuf],
    baked: &[CarLevels],
) -> Result<Copied, Error> {
    let mut unfollowed = follow_extras(loader, folder);
    let levels = authors_levels(loader, folder);
    let references = loader.references().into_iter().chain(levels).collect();
    let mut copy = FolderCopy::gather(loader, folder, own, references)?;
    for set in baked {
        add_exterior(&mut copy, loader, set, &folder.join(MODELS))?;
    }
    let mut copied = copy.finish()?;
    copied.warnings.append(&mut unfollowed);
    Ok(copied)
}

/// Reads the cab, sound and plugin files. Returns their faults that may hide a file outside the folder.
fn follow_extras(loader: &Loader, folder: &Path) -> Vec<Diagnostic> {
    loader.take_diagnostics();
    loader.follow_train_extras(folder);
    let mut faults = loader.take_diagnostics();
    faults.retain(|fault| {
        fault.excerpt.as_ref().is_some_and(|line| line.text.contains(".."))
            || fault.message.starts_with("malformed XML")
    });
    faults
}

/// The models that the train's own `lod.cfg` names, so that it still works in the copy.
fn authors_levels(loader: &Loader, folder: &Path) -> Vec<Reference> {
    let Some(from) = loader.resolve(folder, "lod.cfg") else { return Vec::new() };
    let cfg = LodCfg::read(&loader.read(&from).unwrap_or_default()).value;
    let references = cfg.sections().flat_map(|(_, section)| &section.levels).filter_map(|level| {
        let Object::Model(name) = &level.object else { return None };
        let file = loader.resolve(folder, name).filter(|file| loader.model(file).is_ok())?;
        let (range, text) = (level.object_span.range(), name.clone());
        let spelling = Some(Spelling { range, text, encoding: WINDOWS_1252, is_xml: false });
        let (from, folder, name) = (from.clone(), folder.into(), name.clone());
        Some(Reference { from, folder, name, spelling, file, role: Role::Model })
    });
    references.collect()
}

fn add_exterior(
    copy: &mut FolderCopy,
    loader: &Loader,
    set: &CarLevels,
    models: &Path,
) -> Result<(), Error> {
    let CarLevels { cars, exterior, always_shown, levels } = set;
    let Some((&car, nearest)) = cars.first().zip(levels.first()) else { return Ok(()) };
    let (stem, distance) = (OpenBveExport::stem(car), nearest.from);
    let new = exterior.with_file_name(format!("{stem}.animated"));
    copy.replace_exterior(exterior, &new)?;

    let near = Switch::new(copy, loader, &stem, distance, always_shown).hide_beyond(exterior)?;
    let mut text = format!(
        "; Made by railod bake: the car's own parts within {distance} m, and baked models beyond.\n{near}"
    );
    for (index, level) in levels.iter().enumerate().filter(|(_, level)| !level.parts.is_empty()) {
        for (name, bytes) in &level.files {
            copy.add_new(&models.join(name), bytes.clone())?;
        }
        let band = level.from..levels.get(index + 1).map_or(f32::INFINITY, |next| next.from);
        let file = models.join(format!("{}.animated", level.name));
        copy.add_new(&file, Text::of(&animated(&level.parts, Some(&band))).into_sealed_bytes())?;
        let name = copy.name(folder_of(exterior), "", &file, &file);
        text += &format!("\n; From {} m: {}\n[Include]\n{name}\n", level.from, level.note);
    }
    copy.add_new(&new, Text::of(&text).into_sealed_bytes())
}
