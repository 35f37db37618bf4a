//! The files that OBND reads: models in `Lod`, and a `lod.cfg` that names them.

use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;
use railod_lodcfg::{
    Level, LodCfg, MAX_FILE_BYTES, Object, Override, Parsed, Parts, Pattern, Revision, Section,
    WriteError,
};
use railod_models::output::{Content, Output, Seal, Written, real_path};
use railod_models::{Disk, Loader};
use railod_world::{LoadedTrain, part_path};

use super::CarLevels;
use super::animated::animated;
use crate::text::Text;
use crate::{BakeOptions, Error, LastLevel};

const MODELS: &str = "Lod";
/// Leaves room in a file name for the rest.
const LONGEST_LABEL: usize = 40;
const NEW_FILE: &str = "; Made by railod bake. Baking again replaces the baked cars' models here, and keeps every other line.\n";

/// A `lod.cfg` that is about to get baked levels.
pub(crate) struct ObndExport {
    output: Output,
    folder: PathBuf,
    name: PathBuf,
    /// Starts the names of the baked files.
    prefix: String,
    cars: usize,
    /// Ends each baked car's levels, in place of the author's last words.
    last: Option<Level>,
    /// The file that is replaced, or else the one that the train was loaded with.
    old: OldCfg,
    /// The others that the train has, whose `[Parts]` are added to it.
    others: Vec<OldCfg>,
}

struct OldCfg {
    folder: PathBuf,
    /// Without any seal.
    text: Text,
    parsed: Parsed<LodCfg>,
}

impl ObndExport {
    /// `sources` has read the train's own files, and no others.
    pub(crate) fn new(
        stock: &LoadedTrain,
        sources: &Loader,
        options: &BakeOptions,
    ) -> Result<Self, Error> {
        let (disk, folder) = (Loader::new(Disk), options.out.as_ref().unwrap_or(&stock.folder));
        let lone_model = stock.lone.then(|| &*stock.cars[0].spec.exterior.path);
        let name = PathBuf::from(disk.lod_cfg_name(lone_model));
        let output = Output::new(sources.files_read()).with_existing(options.existing());
        let replaced = output.check(folder, &name)?;

        let own = disk.namesakes(&stock.folder, name.as_os_str()).into_iter().next();
        let files =
            [&replaced, &stock.lod_cfg, &own].into_iter().flatten().filter(|file| file.is_file());
        let mut others =
            files.map(|file| OldCfg::read(&disk, file)).collect::<Result<Vec<_>, _>>()?;
        let old = if others.is_empty() {
            OldCfg::new(folder, Text::of(NEW_FILE))
        } else {
            others.remove(0)
        };
        let prefix = if stock.lone { format!("baked_{}_", label(&name)) } else { "baked_".into() };
        Ok(Self {
            output,
            folder: folder.clone(),
            name,
            prefix,
            cars: stock.cars.len(),
            last: options.last.map(|last| match last {
                LastLevel::StandIn(from) => Level::new(from, false, Object::StandIn),
                LastLevel::Nothing(from) => Level::new(from, false, Object::None),
            }),
            old,
            others,
        })
    }

    /// Starts the names of a car's files.
    pub(crate) fn stem(&self, car: usize) -> String {
        format!("{}car{car}", self.prefix)
    }

    /// Whether the author has a car's own bogies drawn with its levels.
    pub(crate) fn keeps_bogies(&self, car: usize) -> bool {
        self.settings(car).keep_bogies
    }

    /// From where the author has `@standin` or `@none` for all of these cars.
    pub(crate) fn models_end(&self, cars: &[usize]) -> f32 {
        cars.iter().map(|&car| start_of(&self.last_levels(car))).fold(0.0, f32::max)
    }

    pub(crate) fn parts(&self) -> &Parts {
        &self.old.parsed.value.parts
    }

    /// Those of some literal patterns that the author has not listed, and that the file can hold.
    pub(crate) fn new_patterns(&self, mut patterns: Vec<Pattern>) -> Vec<Pattern> {
        let is_listed = |path: &str| {
            self.others.iter().any(|cfg| cfg.parsed.value.parts.find([path]).is_some())
        };
        // Unmarked text may not be the Windows-1252 that it is read as, and must not become a mixture.
        let fits = |path: &str| path.is_ascii() || self.old.text.takes_any_name();
        patterns.retain(|pattern| !is_listed(pattern.text()) && fits(pattern.text()));
        patterns
    }

    /// The `lod.cfg` comes last, so that it never names a file that is not yet there.
    pub(crate) fn write(
        &self,
        baked: &[CarLevels],
        interior: &[Pattern],
    ) -> Result<Written, Error> {
        let mut files = Vec::new();
        for level in baked.iter().flat_map(|set| &set.levels) {
            let list = level.still_file().is_none().then(|| {
                (level.file_name(), Text::of(&animated(&level.parts, None)).into_sealed_bytes())
            });
            let own = level.files.iter().cloned().chain(list);
            files.extend(
                own.map(|(name, bytes)| (Path::new(MODELS).join(name), Content::Bytes(bytes))),
            );
        }
        files.push((self.name.clone(), Content::Bytes(self.revised(baked, interior)?)));
        Ok(self.output.write_set(&self.folder, &files)?)
    }

    fn last_levels(&self, car: usize) -> Vec<Level> {
        self.last.clone().map_or_else(|| last_words(self.settings(car)), |last| vec![last])
    }

    fn settings(&self, car: usize) -> &Section {
        self.old.parsed.value.for_car(car)
    }

    fn revised(&self, baked: &[CarLevels], interior: &[Pattern]) -> Result<Vec<u8>, Error> {
        let mut revision = Revision::of(&self.old.parsed);
        for car in 0..self.cars {
            let (own, set) = (self.settings(car), baked.iter().find(|set| set.cars.contains(&car)));
            let last = self.last_levels(car);
            let models = set
                .into_iter()
                .flat_map(|set| &set.levels)
                .filter(|level| level.from < start_of(&last));
            let (mut levels, notes): (Vec<_>, Vec<_>) = models
                .map(|level| {
                    let model = Object::Model(format!("{MODELS}/{}", level.file_name()));
                    (Level::new(level.from, false, model), level.note.clone())
                })
                .unzip();
            if !levels.is_empty() {
                levels.extend(last);
                revision.set_car(car, Section { levels, ..own.clone() }, notes);
            } else if let Some(levels) = self.rerouted(&own.levels)? {
                revision.set_car(car, Section { levels, ..own.clone() }, notes);
            }
        }
        let theirs = self.others.iter().flat_map(|cfg| cfg.parsed.value.parts.patterns());
        for (list, pattern) in
            theirs.chain(interior.iter().map(|pattern| (Override::Interior, pattern)))
        {
            revision.add_pattern(list, pattern);
        }

        let (edits, text) = (revision.edits()?, &self.old.text);
        let needs_mark = edits.iter().any(|(_, new)| !new.is_ascii());
        let marked = needs_mark.then(|| text.marked_if_ascii());
        let edited = marked.as_ref().unwrap_or(text).edited(&edits);
        let bytes = edited
            .ok_or_else(|| Error::Unencodable(self.folder.join(&self.name)))?
            .into_sealed_bytes();
        if bytes.len() > MAX_FILE_BYTES { Err(WriteError::TooLarge.into()) } else { Ok(bytes) }
    }

    /// An author's levels with paths that work from the new file, if that lies in another folder.
    fn rerouted(&self, levels: &[Level]) -> Result<Option<Vec<Level>>, Error> {
        let real = |folder: &Path| real_path(folder).map_err(Error::at(folder));
        let (new, old) = (real(&self.folder)?, real(&self.old.folder)?);
        let names_model = levels.iter().any(|level| matches!(level.object, Object::Model(_)));
        if names_model && new.components().next() != old.components().next() {
            return Err(Error::OtherDrive(self.folder.clone()));
        }
        let way_back = part_path(&new, &old);
        let reroute = |level: &Level| match &level.object {
            Object::Model(path) if !way_back.is_empty() => {
                Level::new(level.distance, level.fixed, Object::Model(format!("{way_back}/{path}")))
            }
            _ => level.clone(),
        };
        Ok(Some(levels.iter().map(reroute).collect::<Vec<_>>())
            .filter(|rerouted| rerouted != levels))
    }
}

impl OldCfg {
    fn read(disk: &Loader, file: &Path) -> Result<Self, Error> {
        let bytes = disk.read(file).map_err(Error::at(file))?;
        // A file that no reader accepts has no settings to carry over. Its backup keeps it.
        let is_ignored = LodCfg::read(&bytes).source.text.is_empty();
        let text = if is_ignored { Text::of(NEW_FILE) } else { Text::new(bytes, WINDOWS_1252) };
        let mut start = 0;
        let seals = text.as_str().split_inclusive('\n').filter_map(|line| {
            start += line.len();
            Seal::is_comment(line).then(|| (start - line.len()..start, String::new()))
        });
        let unsealed = text.edited(&seals.collect::<Vec<_>>());
        Ok(Self::new(file.parent().unwrap_or(Path::new("")), unsealed.unwrap_or(text)))
    }

    fn new(folder: &Path, text: Text) -> Self {
        Self { folder: folder.into(), parsed: LodCfg::read(text.as_bytes()), text }
    }
}

/// The `@standin` and `@none` levels that no model follows.
fn last_words(section: &Section) -> Vec<Level> {
    let is_model = |level: &Level| matches!(level.object, Object::Model(_));
    // Of two at one distance, the later line counts.
    let place = |(line, level): (usize, &Level)| (level.distance, line);
    let levels = || section.levels.iter().enumerate();
    let is_last = |&word: &(usize, &Level)| {
        levels().all(|other| !is_model(other.1) || place(other) < place(word))
    };
    levels().filter(is_last).map(|(_, level)| level.clone()).collect()
}

fn start_of(levels: &[Level]) -> f32 {
    levels.iter().map(|level| level.distance).fold(f32::INFINITY, f32::min)
}

/// A lone model's part of `red.lod.cfg`, in letters that every format can name, and that no other name gives.
fn label(cfg: &Path) -> String {
    let model = cfg.file_stem().map(Path::new).and_then(Path::file_stem).unwrap_or_default();
    let is_plain = |c: &char| c.is_ascii_alphanumeric() || "_-".contains(*c);
    let plain: String =
        model.to_string_lossy().chars().filter(is_plain).take(LONGEST_LABEL).collect();
    if *model == *plain {
        plain
    } else {
        format!("{plain}.{:08x}", crc32fast::hash(model.as_encoded_bytes()))
    }
}
