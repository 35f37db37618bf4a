//! Small routes built in place.

use railod_models::route::{Chance, Kind, Placed, Route};
use railod_models::{Diagnostic, Loader, MemoryFiles};

use crate::support::QUAD;

/// One line, so that a test's own text starts at line 2. It leaves `With Track` in force.
pub(crate) const HEAD: &str = "With Structure, .FreeObj(0) a.csv, .FreeObj(1) b.csv, With Track\n";

/// Files under `Railway`, beside two plain objects.
pub(crate) fn railway<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Loader {
    let plain = [("Object/a.csv", QUAD.as_bytes()), ("Object/b.csv", b"Cube,1")];
    let all = plain.into_iter().chain(files.iter().map(|(path, bytes)| (*path, bytes.as_ref())));
    let files: MemoryFiles = all.map(|(path, bytes)| (format!("Railway/{path}"), bytes)).collect();
    Loader::new(files)
}

/// Loads the first file.
pub(crate) fn try_route<B: AsRef<[u8]>>(
    files: &[(&str, B)],
) -> Result<(Route, Vec<Diagnostic>), Diagnostic> {
    let loader = railway(files);
    let route = loader.route(format!("Railway/{}", files[0].0).as_ref(), Chance::First)?;
    Ok((route, loader.take_diagnostics()))
}

/// The first file, which must load without a word.
#[track_caller]
pub(crate) fn clean_route<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Route {
    let (route, diagnostics) = try_route(files).unwrap();
    assert_eq!(diagnostics, []);
    route
}

/// A clean CSV route of [`HEAD`] and this text.
#[track_caller]
pub(crate) fn track(text: &str) -> Route {
    clean_route(&[("Route/r.csv", format!("{HEAD}{text}"))])
}

pub(crate) fn of_kind(route: &Route, kind: Kind) -> Vec<&Placed> {
    route.placements.iter().filter(|placed| placed.kind == kind).collect()
}

/// Each placement's file without its extension, its track position and its x.
pub(crate) fn summary(route: &Route) -> String {
    let one = |placed: &Placed| {
        let name = route.objects[placed.object as usize].path.file_stem().unwrap().display();
        format!("{name}@{}:{}", placed.at, placed.position.x)
    };
    route.placements.iter().map(one).collect::<Vec<_>>().join(" ")
}
