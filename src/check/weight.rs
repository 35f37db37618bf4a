//! Where a train's draws, triangles and memory go, with each file counted once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use railod_models::mesh::TimeOfDay;
use railod_models::openbve::{draws, draws_by_material};
use railod_models::{Formula, Loader, Mesh, Part, State, TextureFile};
use railod_render::{LoadedTrain, part_path};
use serde::Serialize;

use super::advice::{Advice, advise};
use super::findings::own_models;

/// The whole train in OpenBVE, in the default state, from close by.
#[derive(Serialize)]
pub(super) struct Weight {
    pub(super) draws: usize,
    pub(super) night_draws: usize,
    pub(super) triangles: usize,
    pub(super) texture_bytes: u64,
    /// By draws, most first.
    pub(super) parts: Vec<FileWeight>,
    pub(super) textures: Vec<FileWeight>,
    pub(super) advice: Vec<Advice>,
}

/// A mesh file or an image file, summed over every place where it shows.
#[derive(Serialize)]
pub(super) struct FileWeight {
    pub(super) path: String,
    /// How many parts show it.
    pub(super) shown: usize,
    pub(super) draws: usize,
    pub(super) triangles: usize,
    /// Memory is spent once, however many show it.
    pub(super) texture_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) size: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) texels_per_metre: Option<u32>,
}

/// A mesh file, and the parts that have it as a state.
pub(super) struct MeshFile<'a> {
    pub(super) state: &'a State,
    /// The first of those parts.
    pub(super) part: &'a Part,
    pub(super) shown: usize,
    /// The `.animated` files that name it.
    pub(super) holders: BTreeSet<&'a Path>,
    /// Whether they all pick their state in the same way.
    pub(super) is_uniform: bool,
    /// Whether any of them shifts its textures.
    pub(super) shifts: bool,
    /// Whether tier 1 hides every one of them.
    pub(super) is_dispensable: bool,
}

impl MeshFile<'_> {
    pub(super) fn draws(&self, time: TimeOfDay) -> usize {
        self.shown * draws(&self.state.mesh, time)
    }
}

impl Weight {
    /// `can_bake` is whether a copy for OpenBVE is worth suggesting.
    pub(super) fn new(stock: &LoadedTrain, loader: &Loader, can_bake: bool) -> Self {
        let meshes = mesh_files(stock);
        let images = loader.texture_files(meshes.iter().map(|file| &*file.state.mesh));
        let part = |file: &MeshFile| FileWeight {
            path: part_path(&stock.folder, &file.state.path),
            shown: file.shown,
            draws: file.draws(TimeOfDay::Day),
            triangles: file.shown * file.state.mesh.triangles(),
            texture_bytes: texture_bytes([&*file.state.mesh]),
            size: None,
            texels_per_metre: None,
        };
        let mut parts: Vec<_> = meshes.iter().map(part).collect();
        let mut textures = texture_weights(&stock.folder, &meshes, &images);
        // A glTF model's textures may have no files of their own.
        let in_files: u64 = images.iter().map(|image| image.bytes(0)).sum();
        parts.sort_by_key(|part| Reverse(part.draws));
        textures.sort_by_key(|texture| Reverse(texture.draws));
        Self {
            draws: parts.iter().map(|part| part.draws).sum(),
            night_draws: meshes.iter().map(|file| file.draws(TimeOfDay::Night)).sum(),
            triangles: parts.iter().map(|part| part.triangles).sum(),
            texture_bytes: in_files.max(texture_bytes(meshes.iter().map(|file| &*file.state.mesh))),
            advice: advise(&stock.folder, &meshes, &images, can_bake),
            parts,
            textures,
        }
    }
}

/// The rows that are among the `most` heaviest by draws, by triangles or by memory, in their own order.
pub(super) fn heaviest(rows: &[FileWeight], most: usize) -> Vec<&FileWeight> {
    let measures: [fn(&FileWeight) -> u64; 3] =
        [|row| row.draws as u64, |row| row.triangles as u64, |row| row.texture_bytes];
    let top = |measure: fn(&FileWeight) -> u64| {
        let mut order: Vec<_> = (0..rows.len()).filter(|&row| measure(&rows[row]) > 0).collect();
        order.sort_by_key(|&row| Reverse(measure(&rows[row])));
        order.into_iter().take(most)
    };
    let chosen: BTreeSet<usize> = measures.into_iter().flat_map(top).collect();
    chosen.into_iter().map(|row| &rows[row]).collect()
}

/// The memory for the distinct textures of some meshes, with mip maps.
pub(crate) fn texture_bytes<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> u64 {
    let surfaces = meshes.into_iter().flat_map(|mesh| &mesh.surfaces);
    let textures = surfaces.flat_map(|surface| surface.material.textures());
    let sizes: HashMap<_, _> = textures.map(|it| (Arc::as_ptr(it), it.bytes(0))).collect();
    sizes.values().sum()
}

fn picking(part: &Part) -> (usize, Option<&Formula>) {
    (part.states.len(), part.animation.as_ref().and_then(|animation| animation.state.as_ref()))
}

/// Gathers the files that some parts have as states.
#[derive(Default)]
pub(super) struct MeshFiles<'a>(BTreeMap<(&'a Path, usize), MeshFile<'a>>);

impl<'a> MeshFiles<'a> {
    /// `showing` is the state that shows, and `copies` how many times the part is there.
    pub(super) fn add(
        &mut self,
        part: &'a Part,
        showing: Option<usize>,
        copies: usize,
        is_dispensable: bool,
    ) {
        for (place, state) in part.states.iter().enumerate() {
            let Some(state) = state else { continue };
            let new = MeshFile {
                state,
                part,
                shown: 0,
                holders: BTreeSet::new(),
                is_uniform: true,
                shifts: false,
                is_dispensable: true,
            };
            // The boxes of cars with no exterior differ, and have one name.
            let file = self.0.entry((&state.path, state.mesh.triangles())).or_insert(new);
            file.shown += if showing == Some(place) { copies } else { 0 };
            file.holders.extend(part.included_by.last().map(|holder| &**holder));
            file.shifts |=
                part.animation.iter().any(|it| it.texture_shift.iter().any(Option::is_some));
            file.is_uniform &= picking(part) == picking(file.part);
            file.is_dispensable &= is_dispensable;
        }
    }

    pub(super) fn by_path(self) -> Vec<MeshFile<'a>> {
        self.0.into_values().collect()
    }
}

fn mesh_files(stock: &LoadedTrain) -> Vec<MeshFile<'_>> {
    let mut files = MeshFiles::default();
    for kind in stock.cars.iter().map(|car| &car.kind) {
        for (number, model) in own_models(kind) {
            let sorting = kind.sorting.as_ref().filter(|_| number == 0);
            for (index, part) in model.shape.model.parts.iter().enumerate() {
                let tier = sorting.and_then(|sorting| sorting.parts[index].hidden_from());
                files.add(part, model.poses[index].state, 1, tier == Some(1));
            }
        }
    }
    files.by_path()
}

/// Files with the same pixels cannot be told apart in a mesh, so the first takes their draws.
pub(super) fn texture_weights(
    folder: &Path,
    meshes: &[MeshFile],
    images: &[TextureFile],
) -> Vec<FileWeight> {
    let row = |image: &TextureFile| FileWeight {
        path: part_path(folder, &image.path),
        shown: 0,
        draws: 0,
        triangles: 0,
        texture_bytes: image.bytes(0),
        size: Some(image.size),
        texels_per_metre: image.density.map(|density| density.round() as u32),
    };
    let mut rows: Vec<_> = images.iter().map(row).collect();
    let uses =
        images.iter().enumerate().rev().flat_map(|(row, image)| {
            image.uses.iter().map(move |it| (Arc::as_ptr(&it.texture), row))
        });
    let places: HashMap<_, _> = uses.collect();
    let rows_of = |material: &railod_models::Material| -> BTreeSet<usize> {
        material.textures().filter_map(|it| places.get(&Arc::as_ptr(it)).copied()).collect()
    };
    for MeshFile { state, shown, .. } in meshes {
        let mut used = BTreeSet::new();
        for (material, draws) in draws_by_material(&state.mesh, TimeOfDay::Day) {
            rows_of(material).into_iter().for_each(|row| rows[row].draws += shown * draws);
        }
        for surface in &state.mesh.surfaces {
            for row in rows_of(&surface.material) {
                rows[row].triangles += shown * surface.triangles.len();
                rows[row].shown += if used.insert(row) { *shown } else { 0 };
            }
        }
    }
    rows
}
