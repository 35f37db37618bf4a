//! Finding interior parts that names and boxes missed.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use railod_classify::{Class, Sorted, Stays};
use railod_lodcfg::{Parts, Pattern};
use railod_mesh::{Blend, Bounds, Material, Mesh, RenderOptions, render_with};
use railod_world::{CarKind, part_path};

use crate::sight::most_seen;

/// A surface this close behind a clear one is the car's skin, under a decal or a sliding door's sheet.
const SKIN: f32 = 0.3;
const PIXELS_A_METRE: f32 = 16.0;

/// Whether the rules leave a part in sight at tier 1 although it stands in the saloon's space.
fn is_candidate(sorted: &Sorted, body: Bounds) -> bool {
    let is_within = |part: Bounds| {
        part.min.cmpge(body.min).all()
            && part.max.cmple(body.max).all()
            && part.centre().y > body.min.y + body.size().y / 4.0
    };
    matches!(sorted.hidden_from(), Some(2 | 3))
        && !matches!(
            sorted.class,
            Class::Body(Stays::Listed | Stays::WholeCar) | Class::Coupler { .. }
        )
        && sorted.bounds.is_some_and(is_within)
}

/// The exterior's parts that never move, and that show only from well behind its windows.
pub(crate) fn missed(kind: &CarKind) -> Vec<usize> {
    let Some(sorting) = &kind.sorting else { return Vec::new() };
    let exterior = kind.exterior().placed();
    let is_still = |part: usize| exterior.model.parts[part].animation.is_none();
    let mut candidates: Vec<usize> = (0..sorting.parts.len())
        .filter(|&part| is_still(part) && is_candidate(&sorting.parts[part], sorting.body))
        .collect();
    if candidates.is_empty() {
        return candidates;
    }

    let (mut mesh, mut owners) = (Mesh::default(), Vec::new());
    for (part, own, pose) in exterior.shown() {
        mesh.append(own, pose.transform, pose.uv_shift);
        owners.resize(mesh.triangles.len(), part);
    }
    let glazed: fn(&Material) -> _ = |material| (!material.is_glow()).then_some(Blend::Opaque);
    let unglazed: fn(&Material) -> _ = |material| match material.blend() {
        Blend::Glass => material.takes_two_passes().then_some(Blend::CutOut),
        blend => Some(blend).filter(|_| !material.is_glow()),
    };

    let outside = most_seen(sorting.body, PIXELS_A_METRE, |camera| {
        let [outer, inner] = [glazed, unglazed].map(|blend| {
            render_with(&mesh, camera, RenderOptions { blend, ..RenderOptions::default() }, |_| 0.0)
        });
        let mut pixels = vec![0; sorting.parts.len()];
        for (pixel, &first) in outer.triangle.iter().enumerate() {
            let skin = inner.triangle[pixel].filter(|&skin| {
                Some(skin) != first && inner.depth[pixel] - outer.depth[pixel] < SKIN
            });
            first
                .into_iter()
                .chain(skin)
                .for_each(|triangle| pixels[owners[triangle as usize]] += 1);
        }
        pixels
    });
    let mut areas = vec![0.0; sorting.parts.len()];
    for face in mesh.faces().filter(|face| !face.material.is_glow()) {
        areas[owners[face.index]] += face.area_vector().length();
    }
    candidates.retain(|&part| outside[part] < (0.02 * areas[part]).min(0.5));
    candidates
}

/// A pattern for each file that is interior wherever the train uses it, and that the author has not listed.
pub(crate) fn patterns<'a>(
    folder: &Path,
    kinds: impl Iterator<Item = (&'a CarKind, &'a [usize])>,
    listed: &Parts,
) -> Vec<Pattern> {
    let (mut inside, mut outside) = (BTreeSet::new(), HashSet::new());
    for (kind, missed) in kinds {
        for (index, part) in kind.exterior().shape.model.parts.iter().enumerate() {
            let paths = part.states.iter().flatten().map(|state| part_path(folder, &state.path));
            if missed.binary_search(&index).is_ok() {
                inside.extend(paths);
            } else if kind
                .sorting
                .as_ref()
                .is_none_or(|sorting| !matches!(sorting.parts[index].class, Class::Interior(_)))
            {
                outside.extend(paths.map(|path| path.to_lowercase()));
            }
        }
    }
    let is_writable = |path: &String| !path.contains(|c: char| c == '"' || c.is_control());
    inside.retain(|path| {
        is_writable(path)
            && !outside.contains(&path.to_lowercase())
            && listed.find([path]).is_none()
    });
    inside.iter().filter_map(|path| Pattern::literal(path).ok()).collect()
}
