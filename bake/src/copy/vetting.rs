//! Which named files may join a copy.
//!
//! A copy is made to be shared, so a stranger's train must not pull just any file into it by a name or a link.

use std::path::Path;

use railod_models::output::real_path;
use railod_models::{Diagnostic, Format, Loader, Reference, Role};

/// Whether a file that is not among the folder's own is of the kind that its name is there for.
pub(super) fn is_what_it_is_named_as(loader: &Loader, reference: &Reference) -> bool {
    let file = &*reference.file;
    let holds = |test: &dyn Fn(&[u8]) -> bool| loader.read(file).is_ok_and(|bytes| test(&bytes));
    let has_word = |word: &str| {
        holds(&|bytes| {
            encoding_rs::WINDOWS_1252.decode(bytes).0.to_ascii_lowercase().contains(word)
        })
    };
    let ends_in = |extensions: &[&str]| {
        let found = file.extension().unwrap_or_default();
        extensions.iter().any(|known| found.eq_ignore_ascii_case(known))
            && keeps_its_kind(file)
            && !loader.is_folder(file)
    };
    match reference.role {
        Role::Exterior | Role::Model => loader.model(file).is_ok_and(|model| {
            // A spreadsheet loads as an empty object if one cell is a command's name, such as `Text`.
            let is_spreadsheet = model.format == Format::Csv
                && model.bounds().is_none()
                && has_word(",")
                && !has_word("meshbuilder");
            !is_spreadsheet && keeps_its_kind(file)
        }),
        // The simulator may read a picture that we cannot.
        Role::Texture => {
            loader.texture(file).is_ok() || holds(&|bytes| image::guess_format(bytes).is_ok())
        }
        Role::Materials => has_word("newmtl"),
        Role::Settings => {
            ends_in(&["cfg"]) && has_word("[this]") || ends_in(&["xml"]) && has_word("<openbve")
        }
        Role::Sound => ends_in(&["wav", "flac", "mp3", "ogg"]),
        Role::SoundTable => ends_in(&["csv", "txt"]) && has_word("bvets motor noise table"),
        Role::Script => ends_in(&["cs"]),
        Role::Plugin => ends_in(&["dll"]),
    }
}

/// Whether a file that the simulator opens by a fixed name is that file at the far end of any link too.
/// `names_files` is whether its reader found any name in it.
pub(super) fn is_what_it_is_opened_as(file: &Path, names_files: bool) -> bool {
    let name = |path: &Path| path.file_name().map(|name| name.to_ascii_lowercase());
    // One with a wrong header does not load at all.
    let is_train_dat = name(file).is_some_and(|name| name == "train.dat");
    is_train_dat || names_files || real_path(file).is_ok_and(|real| name(&real) == name(file))
}

/// Whether a file has the same extension at the far end of any link.
fn keeps_its_kind(file: &Path) -> bool {
    let extension = |path: &Path| path.extension().map(|extension| extension.to_ascii_lowercase());
    real_path(file).is_ok_and(|real| extension(&real) == extension(file))
}

/// What an author should know of a file that was taken or left.
pub(super) fn warning(reference: &Reference, is_taken: bool) -> Option<Diagnostic> {
    let kind = match (reference.role, is_taken) {
        (Role::Plugin, true) => {
            let message =
                "this plugin is in the copy, but any files that it reads beside itself are not";
            return Some(
                Diagnostic::warning(&reference.file, message)
                    .with_help("copy those by hand".to_owned()),
            );
        }
        (_, true) => return None,
        (Role::Exterior | Role::Model, _) => "a model",
        (Role::Texture, _) => "a picture",
        (Role::Materials, _) => "a material library",
        (Role::Settings, _) => "one of OpenBVE's files",
        (Role::Sound, _) => "a sound",
        (Role::SoundTable, _) => "a table of motor sounds",
        (Role::Script, _) => "a script",
        (Role::Plugin, _) => "a plugin",
    };
    let message =
        format!("`{}` is not {kind}, and is left out of the copy", reference.file.display());
    Some(Diagnostic::warning(&reference.from, message))
}
