//! The files that take a route's draws and memory.

use std::collections::BTreeMap;

use railod_models::route::{Route, RouteObject};
use railod_models::{Mesh, Part, TextureFile};
use railod_render::part_path;
use serde::Serialize;

use super::profile::{Spending, Tally};
use crate::check::weight::{FileWeight, MeshFile, MeshFiles, texture_bytes, texture_weights};
use crate::table::grouped;

/// Each list is by draws, most first. Counts are means over the views.
#[derive(Serialize)]
pub(super) struct Blame {
    pub(super) objects: Vec<ObjectCost>,
    pub(super) textures: Vec<TextureCost>,
}

#[derive(Serialize)]
pub(super) struct ObjectCost {
    pub(super) path: String,
    pub(super) shown: f64,
    pub(super) draws: f64,
    pub(super) triangles: f64,
    pub(super) texture_bytes: u64,
    /// With `line`, the first command that puts it in view.
    pub(super) file: String,
    pub(super) line: u32,
}

#[derive(Serialize)]
pub(super) struct TextureCost {
    pub(super) path: String,
    pub(super) draws: f64,
    pub(super) texture_bytes: u64,
    pub(super) size: [u32; 2],
}

/// Its file from the `Object` folder, or the name of a built-in one.
pub(crate) fn object_name(route: &Route, object: &RouteObject) -> String {
    match object.is_builtin {
        true => object.path.to_string_lossy().into_owned(),
        false => part_path(&route.objects_folder, &object.path),
    }
}

/// The state that stands for a part whose formula may pick any: its first, with its place.
fn first_state(part: &Part) -> Option<(usize, &Mesh)> {
    part.states.iter().enumerate().find_map(|(place, state)| Some((place, &*state.as_ref()?.mesh)))
}

/// All the route's own mesh files, each shown as often as in the tally.
pub(super) fn mesh_files<'a>(route: &'a Route, tally: &Tally) -> Vec<MeshFile<'a>> {
    let mut files = MeshFiles::default();
    for (object, spent) in route.objects.iter().zip(&tally.objects).filter(|it| !it.0.is_builtin) {
        let part = &object.model.parts[0];
        files.add(part, first_state(part).map(|(place, _)| place), spent.shown, false);
    }
    files.by_path()
}

/// To a hundredth.
pub(super) fn mean(sum: usize, tally: &Tally) -> f64 {
    (sum as f64 / tally.views.len() as f64 * 100.0).round() / 100.0
}

impl Blame {
    /// For the whole line, a texture that takes no draw is listed too, as it still takes memory.
    pub(super) fn new(
        route: &Route,
        tally: &Tally,
        images: &[TextureFile],
        is_whole_line: bool,
    ) -> Self {
        let weights = texture_weights(&route.objects_folder, &mesh_files(route, tally), images);
        let texture = |FileWeight { path, draws, texture_bytes, size, .. }| TextureCost {
            path,
            draws: mean(draws, tally),
            texture_bytes,
            size: size.unwrap_or_default(),
        };
        let is_listed = |weight: &FileWeight| weight.draws > 0 || is_whole_line;
        let mut textures: Vec<_> = weights.into_iter().filter(is_listed).map(texture).collect();
        textures.sort_by(|a, b| b.draws.total_cmp(&a.draws));
        let mut objects = objects(route, tally);
        objects.sort_by(|a, b| b.draws.total_cmp(&a.draws));
        Self { objects, textures }
    }
}

/// A file that is stretched or mirrored is several objects, and gets one row.
fn objects(route: &Route, tally: &Tally) -> Vec<ObjectCost> {
    let mut files = BTreeMap::<_, (&RouteObject, Spending, usize)>::new();
    for (object, &spent) in route.objects.iter().zip(&tally.objects) {
        let each = first_state(&object.model.parts[0]).map_or(0, |(_, mesh)| mesh.triangles());
        let (_, sum, triangles) =
            files.entry(&object.path).or_insert((object, Spending::default(), 0));
        sum.add(spent);
        *triangles += spent.shown * each;
    }
    let row = |(object, spent, triangles): (&RouteObject, Spending, usize)| {
        let (file, line) = route.locate(route.placements[spent.placement?].origin);
        let states = object.model.parts[0].states.iter().flatten();
        Some(ObjectCost {
            path: object_name(route, object),
            shown: mean(spent.shown, tally),
            draws: mean(spent.draws, tally),
            triangles: mean(triangles, tally),
            texture_bytes: texture_bytes(states.map(|state| &*state.mesh)),
            file: part_path(route.path.parent().unwrap_or(&route.root), file),
            line,
        })
    };
    files.into_values().filter_map(row).collect()
}

/// Whole, unless that would hide most of it.
pub(super) fn figure(mean: f64) -> String {
    match mean >= 10.0 || mean.fract() == 0.0 {
        true => grouped(mean.round() as u64).to_string(),
        false => format!("{mean:.1}"),
    }
}
