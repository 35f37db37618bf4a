//! The XML files that a route names: backgrounds, lighting, stations and markers.

use std::path::{Path, PathBuf};

use glam::Vec3;
use roxmltree::Node;

use super::sky::Light;
use super::text::time_of_day;
use crate::reader::{Mention, Reader};
use crate::text::{lenient_number, trim};
use crate::xml::{self, children, is, place, text};
use crate::{Diagnostic, Loader, Role};

pub(super) const NO_BACKGROUND: &str = "there is no such background";
pub(super) const NO_LIGHT: &str = "the light is not changed";
pub(super) const NO_STATION: &str = "the station is left out";
/// How often a background goes round unless the route says.
pub(super) const DEFAULT_REPEATS: f32 = 6.0;

/// A background that shows from a time of day.
pub(super) struct Backdrop {
    pub(super) time: f64,
    pub(super) file: Mention,
    pub(super) repeats: f32,
    pub(super) is_object: bool,
}

#[derive(Clone)]
pub(super) struct StationFile {
    pub(super) name: String,
    pub(super) time: Option<f64>,
}

/// By time. An object stands alone.
pub(super) fn backdrops(loader: &Loader, file: &Mention) -> Vec<Backdrop> {
    let found = read_or_warn(loader, file, NO_BACKGROUND, |reader, root| {
        let backdrop = |block: Node| {
            let object = children(block, "object").next();
            let name = object.or_else(|| children(block, "texture").next())?;
            let role = if object.is_some() { Role::Model } else { Role::Texture };
            Some(Backdrop {
                time: time_of_day(value(block, "time")).unwrap_or(0.0),
                file: reader.file(place(name), text(name), role, NO_BACKGROUND)?,
                repeats: numbers(block, "repetitions").map_or(DEFAULT_REPEATS, |[it]| it as f32),
                is_object: object.is_some(),
            })
        };
        root.children().filter_map(backdrop).collect::<Vec<_>>()
    });
    let mut all = found.unwrap_or_default();
    if let Some(object) = all.iter().position(|backdrop| backdrop.is_object) {
        return vec![all.swap_remove(object)];
    }
    all.sort_by(|a, b| a.time.total_cmp(&b.time));
    all
}

/// By time, and never empty.
pub(super) fn lights(loader: &Loader, file: &Mention) -> Option<Vec<(f64, Light)>> {
    read_or_warn(loader, file, NO_LIGHT, |reader, root| {
        let light = |block: Node| {
            let default = Light::default();
            let color = |name| numbers(block, name).map(|rgb| rgb.map(|it| it.round() as u8));
            let color = |name| color(name).or_else(|| hexadecimal(value(block, name)));
            let rays = ["lightdirection", "cartesianlightdirection"].into_iter();
            let rays = rays.filter_map(|name| numbers(block, name)).next();
            let toward = rays.map(|rays| -Vec3::from(rays.map(|it| it as f32)));
            let toward =
                toward.or_else(|| numbers(block, "sphericallightdirection").map(Light::toward));
            let light = Light {
                ambient: color("ambientlight").unwrap_or(default.ambient),
                directional: color("directionallight").unwrap_or(default.directional),
                toward: toward.unwrap_or(default.toward),
            };
            (time_of_day(value(block, "time")).unwrap_or(0.0), light)
        };
        let mut all: Vec<_> = root.children().filter(Node::is_element).map(light).collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all.dedup_by_key(|&mut (time, _)| time);
        if all.is_empty() {
            reader.warn(place(root), format_args!("the file has no lighting; {NO_LIGHT}"));
        }
        all
    })
    .filter(|all| !all.is_empty())
}

pub(super) fn station(loader: &Loader, file: &Mention) -> Option<StationFile> {
    read_or_warn(loader, file, NO_STATION, |reader, root| {
        record(reader, root, &["arrivalsound", "departuresound", "filename"], Role::Sound);
        record(reader, root, &["image", "texture"], Role::Texture);
        let station = children(root, "station").next().unwrap_or(root);
        let time = |name| time_of_day(value(station, name));
        let time = time("arrivaltime").or_else(|| time("departuretime"));
        // Every station that names the file copies it.
        let name = crate::diagnostic::printable(value(station, "name"));
        StationFile { name, time }
    })
}

/// Records the images that a marker shows. Its faults are the simulator's to report.
pub(super) fn record_marker(loader: &Loader, file: &Path) {
    _ = read(loader, file, |reader, root| {
        record(reader, root, &["image", "texture"], Role::Texture)
    });
}

/// The folder of the train that a script runs, if it lies beside the script or among the objects.
pub(super) fn train(loader: &Loader, script: &Path, objects: &Path) -> Option<PathBuf> {
    let found = read(loader, script, |reader, root| {
        let name = text(root.descendants().find(|&node| is(node, "directory"))?);
        let folders = [reader.source.folder(), objects].into_iter();
        folders.filter_map(|from| loader.resolve(from, name)).find(|it| loader.is_folder(it))
    });
    found.ok()?
}

fn record(reader: &Reader, root: Node, names: &[&str], role: Role) {
    let named = root.descendants().filter(|&node| names.iter().any(|name| is(node, name)));
    for node in named.filter(|&node| !text(node).is_empty()) {
        reader.needs(reader.source.folder(), place(node), text(node), role);
    }
}

fn read<T>(
    loader: &Loader,
    file: &Path,
    take: impl FnOnce(&Reader, Node) -> T,
) -> Result<T, Diagnostic> {
    let source = xml::decode(loader, file, &loader.settings_bytes(file)?);
    let reader = Reader::new(loader, &source);
    let document = xml::parse(&reader)?;
    Ok(take(&reader, document.root_element()))
}

fn read_or_warn<T>(
    loader: &Loader,
    file: &Mention,
    fallback: &str,
    take: impl FnOnce(&Reader, Node) -> T,
) -> Option<T> {
    read(loader, file.path(), take)
        .map_err(|cause| loader.report(file.failed(cause, fallback)))
        .ok()
}

fn value<'a>(block: Node<'a, '_>, name: &str) -> &'a str {
    children(block, name).next().map_or("", text)
}

fn numbers<const N: usize>(block: Node, name: &str) -> Option<[f64; N]> {
    let number =
        |text| lenient_number(trim(text)).filter(|it| it.abs() <= crate::limits::ROUTE_NUMBER);
    value(block, name).split(',').take(N).map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn hexadecimal(text: &str) -> Option<[u8; 3]> {
    let [_, rgb @ ..] = u32::from_str_radix(text.strip_prefix('#')?, 16).ok()?.to_be_bytes();
    Some(rgb)
}
