//! What stock OpenBVE spends on a model, with its default options.
//!
//! Its frame time follows draws, not triangles. It joins the faces of one file that share a material
//! and a sidedness, and joins nothing across files or parts.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashSet;
use railod_mesh::{Alpha, Material, Mesh, TimeOfDay};

use crate::{Inputs, Model, Motion};

/// Its default viewing distance, in metres.
pub const VIEWING_DISTANCE: f32 = 600.0;

/// A driver's eyes are this many metres above the rails.
pub const EYE_HEIGHT: f32 = 2.8;

/// OpenBVE may not join a file with this many faces: the start is its `basicThreshold` option.
pub const UNJOINED_FACES: Range<usize> = 10_000..20_000;

/// It joins such a file after all if there are more faces than this to each material.
const FACES_TO_A_MATERIAL: usize = 500;

/// The draws that one file's mesh takes in each frame that it shows.
///
/// Each surface stands for a mesh builder, with [`faces`](railod_mesh::Surface::faces) polygons.
/// [`TimeOfDay::Night`] is any light that is less than full.
pub fn draws(mesh: &Mesh, time: TimeOfDay) -> usize {
    draws_by_material(mesh, time).map(|(_, draws)| draws).sum()
}

/// The draws that a model takes once its formulas have settled.
pub fn settled_draws(model: &Model, on_train: bool, inputs: &Inputs, time: TimeOfDay) -> usize {
    let shown = model.parts.iter().filter_map(|part| {
        let mut motion = Motion::new(part, on_train, 0);
        motion.settle(part, inputs);
        part.states.get(motion.pose().state?)?.as_ref()
    });
    shown.map(|state| draws(&state.mesh, time)).sum()
}

/// A mesh's draws, shared out among the materials. In a file that [is not joined](is_unjoined), a
/// material may come more than once.
pub fn draws_by_material(mesh: &Mesh, time: TimeOfDay) -> impl Iterator<Item = (&Material, usize)> {
    batches(mesh, time, is_unjoined(mesh))
}

/// The draws that a mesh would take if its faces were joined, however many they are.
pub fn joined_draws(mesh: &Mesh, time: TimeOfDay) -> usize {
    batches(mesh, time, false).map(|(_, draws)| draws).sum()
}

fn batches(
    mesh: &Mesh,
    time: TimeOfDay,
    is_unjoined: bool,
) -> impl Iterator<Item = (&Material, usize)> {
    let mut seen = HashSet::new();
    let used = mesh.surfaces.iter().filter(|surface| !surface.triangles.is_empty());
    used.filter_map(move |surface| {
        let material = &surface.material;
        let batches = match is_unjoined {
            true => surface.faces as usize,
            false => usize::from(seen.insert(material.key())),
        };
        (batches > 0).then(|| (material, batches * passes(material, time)))
    })
}

/// Whether OpenBVE skips the joining for this file, and so draws each face alone.
pub fn is_unjoined(mesh: &Mesh) -> bool {
    let faces = mesh.polygons();
    UNJOINED_FACES.contains(&faces) && mesh.surfaces.len() >= faces / FACES_TO_A_MATERIAL
}

/// Whether a material is drawn twice: once for its solid texels, and once for the rest. One texel
/// that is not solid is enough, whether or not any face shows it.
pub fn is_drawn_twice(material: &Material) -> bool {
    let is_only_blended = material.color.w < 1.0 || material.additive || material.glow.is_some();
    !is_only_blended && material.textures().any(|texture| texture.alpha != Alpha::Opaque)
}

/// The draws that one batch of a material takes.
pub fn passes(material: &Material, time: TimeOfDay) -> usize {
    let is_day = |night| material.day.as_ref().is_some_and(|day| Arc::ptr_eq(day, night));
    let overlaid =
        time == TimeOfDay::Night && material.night.as_ref().is_some_and(|it| !is_day(it));
    (1 + usize::from(is_drawn_twice(material))) * (1 + usize::from(overlaid))
}
