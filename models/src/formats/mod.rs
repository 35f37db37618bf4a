//! A reader for each model format, and the choice among them.

#[cfg(feature = "animated")]
pub(crate) mod animated;
#[cfg(feature = "csv")]
pub(crate) mod csv;
mod draft;
#[cfg(feature = "gltf")]
pub(crate) mod gltf;
#[cfg(feature = "l3dobj")]
mod l3dobj;
#[cfg(feature = "mdl")]
mod mdl;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "shape")]
pub(crate) mod shape;
#[cfg(feature = "x")]
mod x;

use std::path::Path;

pub(crate) use self::draft::{Corner, Draft, Paint};
use crate::text::look_up;
use crate::{Diagnostic, Format, Loader};

const EXTENSIONS: [(&str, Format); 10] = [
    ("b3d", Format::B3d),
    ("csv", Format::Csv),
    ("animated", Format::Animated),
    ("x", Format::X),
    ("obj", Format::Obj),
    ("l3dobj", Format::L3dObj),
    ("s", Format::Shape),
    ("mdl", Format::Mdl),
    ("gltf", Format::Gltf),
    ("glb", Format::Gltf),
];

/// Levels in one file.
const LEVELS: usize = 32;

/// A static file's levels, finest first.
pub(crate) struct Parsed {
    pub(crate) format: Format,
    pub(crate) drafts: Vec<Draft>,
}

pub(crate) fn extensions() -> impl Iterator<Item = &'static str> {
    EXTENSIONS.into_iter().map(|(extension, _)| extension)
}

pub(crate) fn by_extension(path: &Path) -> Option<Format> {
    look_up(&EXTENSIONS, path.extension()?.to_str()?)
}

pub(crate) fn parse(loader: &Loader, path: &Path, bytes: Vec<u8>) -> Result<Parsed, Diagnostic> {
    let format = if bytes.starts_with(b"xof ") { Some(Format::X) } else { by_extension(path) };
    let format = format.ok_or_else(|| not_a_model(path))?;
    let drafts = match format {
        #[cfg(feature = "csv")]
        Format::B3d | Format::Csv => {
            csv::read(loader, path, bytes, format).map(|draft| vec![draft])
        }
        #[cfg(feature = "x")]
        Format::X => x::read(loader, path, bytes).map(|draft| vec![draft]),
        #[cfg(feature = "obj")]
        Format::Obj => obj::read(loader, path, bytes).map(|draft| vec![draft]),
        #[cfg(feature = "l3dobj")]
        Format::L3dObj => l3dobj::read(loader, path, bytes).map(|draft| vec![draft]),
        #[cfg(feature = "shape")]
        Format::Shape => shape::read(loader, path, bytes),
        #[cfg(feature = "mdl")]
        Format::Mdl if loader.draws_as_openbve() => {
            Err(Diagnostic::error(path, "OpenBVE reads no MDL model"))
        }
        #[cfg(feature = "mdl")]
        Format::Mdl => mdl::read(loader, path, bytes),
        _ => Err(Diagnostic::error(path, "this build has no reader for this format")),
    }?;
    Ok(Parsed { format, drafts })
}

const A_ROUTE: &str = "this is a route, not an object";
const NO_COMMAND: &str = "the file has no B3D or CSV command";

/// Whether OpenBVE may draw something of a file that failed to load here for this cause.
pub(crate) fn may_show_in_openbve(file: &Path, cause: &Diagnostic) -> bool {
    let is_group = || {
        let extension = file.extension().unwrap_or_default();
        ["l3dgrp", "ls3"].iter().any(|unread| extension.eq_ignore_ascii_case(unread))
    };
    match by_extension(file) {
        None => is_group(),
        Some(Format::Mdl | Format::Gltf) => false,
        Some(_) => ![A_ROUTE, NO_COMMAND].contains(&&*cause.message),
    }
}

fn not_a_model(path: &Path) -> Diagnostic {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rw")) {
        return Diagnostic::error(path, A_ROUTE);
    }
    let known = EXTENSIONS.map(|(extension, _)| format!(".{extension}")).join(", ");
    Diagnostic::error(path, "not a model file").with_help(format!("models end in {known}"))
}
