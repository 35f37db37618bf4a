//! `Structure`, `Signal` and `Cycle`: the objects that indices stand for.

use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::folders::Folders;
use super::objects::{AspectImages, aspect_images};
use super::text::{Arguments, Dialect};
use super::{Origin, has_extension};
use crate::text::strict_number;
use crate::{Diagnostic, Role, limits};

const UNDEFINED: &str = "this defines nothing";
/// Tried in this order after a signal's name.
const SIGNAL_ENDINGS: [&str; 4] = ["", ".x", ".csv", ".b3d"];

/// The sort of object that a command defines. Each has its own indices.
#[allow(missing_docs, reason = "each is the command of its name")]
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Structure {
    Rail, Ground, WallL, WallR, DikeL, DikeR, FormL, FormR, FormCL, FormCR, RoofL, RoofR, RoofCL,
    RoofCR, CrackL, CrackR, Pole, FreeObj, Beacon, Weather, Signal,
}

impl Structure {
    /// Whether it spans the gap between two rails, and so cannot be animated.
    pub fn is_stretched(self) -> bool {
        use Structure::*;
        matches!(self, FormCL | FormCR | RoofCL | RoofCR | CrackL | CrackR)
    }
}

/// A command that gives an index its object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// Which command.
    pub kind: Structure,
    /// Only a pole has a second. A roof written as 0 is 1 here.
    pub indices: [u32; 2],
    /// The object, or the base of a signal.
    pub file: PathBuf,
    /// The glow of a signal.
    pub glow: Option<PathBuf>,
    /// Whether a later command took its index.
    pub is_replaced: bool,
    /// Where it is written.
    pub origin: Origin,
}

impl Definition {
    /// Whether it is a signal whose aspects are images beside its file.
    pub fn has_aspect_images(&self) -> bool {
        self.kind == Structure::Signal && !has_extension(&self.file, "animated")
    }
}

pub(super) struct Catalog<'a> {
    folders: &'a Folders,
    dialect: Dialect,
    pub(super) definitions: Vec<Definition>,
    in_force: HashMap<(Structure, [i32; 2]), u32>,
    cycles: HashMap<(Structure, i32), Vec<i32>>,
    /// The images beside each base and glow.
    pub(super) images: HashMap<PathBuf, AspectImages>,
    /// Whether or not its file is there.
    pub(super) highest_free_object: i32,
    /// The sorts of object of which one is missing, and OpenBVE may put its own in its place.
    pub(super) replaceable: Vec<Structure>,
    commands: usize,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(folders: &'a Folders, dialect: Dialect) -> Self {
        let (definitions, in_force, cycles, images, highest_free_object) = Default::default();
        Self {
            folders,
            dialect,
            definitions,
            in_force,
            cycles,
            images,
            highest_free_object,
            replaceable: Vec::new(),
            commands: 0,
        }
    }

    /// The index of the definition in force.
    pub(super) fn find(&self, kind: Structure, index: i32) -> Option<u32> {
        self.in_force.get(&(kind, [index, 0])).copied()
    }

    pub(super) fn pole(&self, tracks: i32, index: i32) -> Option<u32> {
        self.in_force.get(&(Structure::Pole, [tracks, index])).copied()
    }

    /// Never empty.
    pub(super) fn cycle(&self, kind: Structure, index: i32) -> Option<&[i32]> {
        self.cycles.get(&(kind, index)).map(Vec::as_slice)
    }

    /// The definition that an argument names, or a warning that there is none.
    pub(super) fn require(
        &self,
        kind: Structure,
        arguments: &Arguments,
        argument: usize,
    ) -> Option<u32> {
        let index = arguments.integer(argument);
        let found = self.find(kind, index);
        if found.is_none() {
            arguments.warn_at(
                argument,
                format_args!("`{kind:?}({index})` is not defined, so it is left out"),
            );
        }
        found
    }

    pub(super) fn define(
        &mut self,
        kind: Structure,
        [index, second]: [i32; 2],
        arguments: &Arguments,
    ) -> Result<(), Diagnostic> {
        use Structure::*;
        self.count(arguments)?;
        if kind == FreeObj {
            self.highest_free_object = self.highest_free_object.max(index);
        }
        let indices = match kind {
            Pole => [index, second],
            RoofL | RoofR | RoofCL | RoofCR => [index.max(1), 0],
            _ => [index, 0],
        };
        let has_images = kind == Signal && !has_extension(Path::new(arguments.text(0)), "animated");
        // The first simulator's `[Signal]` section gave speeds.
        if has_images && self.dialect == Dialect::Rw && strict_number(arguments.text(0)).is_some() {
            return Ok(());
        }
        let file = match has_images {
            true => self.signal_part(arguments, 0, UNDEFINED),
            false => (arguments.file(0, &self.folders.objects, Role::Model, UNDEFINED))
                .map(|file| file.path().to_owned()),
        };
        let Some(file) = file else {
            // It has those of the first simulator's own route, whose names many others borrow.
            let name = arguments.text(0).to_ascii_lowercase();
            let is_known = !name.contains(['/', '\\']) || name.starts_with("uchibo");
            self.replaceable
                .extend(Some(kind).filter(|it| is_known && !self.replaceable.contains(it)));
            return Ok(());
        };
        if kind.is_stretched() && has_extension(&file, "animated") {
            arguments.skip(format_args!("a `{kind:?}` is stretched, so it cannot be animated"));
            return Ok(());
        }
        let has_glow = has_images && !arguments.text(1).is_empty();
        let glow =
            has_glow.then(|| self.signal_part(arguments, 1, "the signal has no glow")).flatten();
        if let Some(earlier) = self.in_force.insert((kind, indices), self.definitions.len() as u32)
        {
            self.definitions[earlier as usize].is_replaced = true;
        }
        let (indices, origin) = (indices.map(i32::unsigned_abs), arguments.origin);
        self.definitions.push(Definition { kind, indices, file, glow, is_replaced: false, origin });
        Ok(())
    }

    pub(super) fn define_cycle(
        &mut self,
        kind: Structure,
        index: i32,
        arguments: &Arguments,
    ) -> Result<(), Diagnostic> {
        self.count(arguments)?;
        let entry = |argument| {
            let index = arguments.integer(argument);
            self.find(kind, index).map(|_| index).unwrap_or_else(|| {
                let message = format_args!("`{kind:?}({index})` is not defined yet, so 0 is used");
                arguments.warn_at(argument, message);
                0
            })
        };
        match (0..arguments.count()).map(entry).collect::<Vec<_>>() {
            entries if entries.is_empty() => arguments.skip("a cycle needs an index or more"),
            entries => _ = self.cycles.insert((kind, index), entries),
        }
        Ok(())
    }

    fn count(&mut self, arguments: &Arguments) -> Result<(), Diagnostic> {
        self.commands += 1;
        arguments.within(self.commands, limits::DEFINITIONS, "definitions")
    }

    /// Finds a base or a glow, which is named without its extension, and the images beside it.
    fn signal_part(
        &mut self,
        arguments: &Arguments,
        argument: usize,
        fallback: &str,
    ) -> Option<PathBuf> {
        let (reader, folder, name) =
            (arguments.reader, &self.folders.objects, arguments.text(argument));
        let found = SIGNAL_ENDINGS.iter().filter(|_| !name.is_empty()).find_map(|ending| {
            let file = reader.loader.resolve(folder, &format!("{name}{ending}"))?;
            (!reader.loader.is_folder(&file)).then_some(file)
        });
        let Some(file) = found else {
            return arguments
                .file(argument, folder, Role::Model, fallback)
                .map(|it| it.path().into());
        };
        reader.record(folder, arguments.place(argument), name, &file, Role::Model);
        let images = self.images.entry(file.clone()).or_insert_with(|| {
            let images = aspect_images(reader.loader, &file);
            let folder = file.parent().unwrap_or(folder);
            images.values().for_each(|image| reader.record(folder, "", "", image, Role::Texture));
            images
        });
        if images.is_empty() && argument == 0 {
            let message =
                "no image lies beside it with its name and an aspect's number, so it shows nothing";
            arguments.warn_at(argument, message);
        }
        Some(file)
    }
}
