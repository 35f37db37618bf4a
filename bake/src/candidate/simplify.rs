//! Fewer triangles: meshopt's, less those that never show.

use std::collections::HashMap;

use glam::Vec2;
use meshopt::SimplifyOptions;
use railod_mesh::{Bounds, Material, Mesh, Vertex, render};
use rayon::prelude::*;

use super::group::{Batch, Group};
use crate::atlas;
use crate::sight::most_seen;

/// A normal that turns by a radian counts like a surface that moves this far.
const NORMAL_WEIGHT: f32 = 0.08;
/// Simplified triangles are large, so this finds all that matter.
const PIXELS_A_METRE: f32 = 16.0;

/// The same groups with no surface moved by more than `tolerance` metres.
pub(super) fn simplified(groups: &[Group], tolerance: f32) -> Vec<Group> {
    let state = |batches: &Vec<Batch>| {
        let mut batches = by_material(batches);
        batches.par_iter_mut().for_each(|batch| {
            batch.triangles = collapsed(&batch.triangles, batch.material.day.is_some(), tolerance);
        });
        batches
    };
    let group = |group: &Group| Group {
        states: group.states.iter().map(state).collect(),
        animation: group.animation.clone(),
        position: group.position,
        members: group.members.clone(),
    };
    groups.iter().map(group).collect()
}

/// Drops the triangles of a car's still group that show from no side. Nothing that moves hides any.
pub(super) fn drop_hidden(still: &mut Group, body: Bounds) {
    let mut mesh = Mesh::default();
    for batch in still.states.iter().flatten() {
        mesh.add(batch.material.clone(), batch.triangles.iter().copied());
    }
    let seen = most_seen(body, PIXELS_A_METRE, |camera| render(&mesh, camera, |_| 0.0).seen);
    let mut seen = seen.into_iter();
    for batch in still.states.iter_mut().flatten() {
        batch.triangles.retain(|_| seen.next().is_some_and(|area| area > 0.0));
    }
}

fn by_material(batches: &[Batch]) -> Vec<Batch> {
    let (mut joined, mut places) = (Vec::<Batch>::new(), HashMap::new());
    for batch in batches {
        let place = *places.entry((batch.material.key(), batch.is_inside)).or_insert(joined.len());
        match joined.get_mut(place) {
            Some(known) => {
                known.triangles.extend(&batch.triangles);
                known.seen += batch.seen;
            }
            None => joined.push(batch.clone()),
        }
    }
    joined
}

/// How many metres a whole texture spans, along u and along v, on the finer faces among some triangles.
fn texture_span(triangles: &[[Vertex; 3]]) -> Vec2 {
    Vec2::from_array([0, 1].map(|axis| {
        let spans = triangles.iter().filter_map(|corners| atlas::texture_span(corners, axis));
        let mut spans: Vec<(f32, f32)> = spans.collect();
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut area_left = 0.7 * spans.iter().map(|span| span.1).sum::<f32>();
        let passed = spans.into_iter().find(|span| {
            area_left -= span.1;
            area_left <= 0.0
        });
        passed.map_or(1.0, |span| span.0)
    }))
}

fn collapsed(triangles: &[[Vertex; 3]], is_textured: bool, tolerance: f32) -> Vec<[Vertex; 3]> {
    let is_finite = |corners: &&[Vertex; 3]| {
        corners.iter().all(|corner| corner.position.is_finite() && corner.uv.is_finite())
    };
    let triangles: Vec<[Vertex; 3]> = triangles.iter().filter(is_finite).copied().collect();
    let mut mesh = Mesh::default();
    mesh.add(Material::default(), triangles.iter().copied());
    let (vertices, indices) = (mesh.vertices, mesh.triangles.into_flattened());
    let positions: Vec<[f32; 3]> =
        vertices.iter().map(|vertex| vertex.position.to_array()).collect();
    let attributes: Vec<[f32; 5]> = vertices
        .iter()
        .map(|Vertex { normal, uv, .. }| [normal.x, normal.y, normal.z, uv.x, uv.y])
        .collect();
    // meshopt weighs attributes against positions that it has scaled to a unit cube.
    let extent = meshopt::simplify_scale_decoder(&positions).max(1e-3);
    let span = if is_textured { texture_span(&triangles) } else { Vec2::ZERO };
    let weights =
        [NORMAL_WEIGHT, NORMAL_WEIGHT, NORMAL_WEIGHT, span.x, span.y].map(|metres| metres / extent);
    let kept = meshopt::simplify_with_attributes_and_locks_decoder(
        &indices,
        &positions,
        attributes.as_flattened(),
        &weights,
        size_of::<[f32; 5]>(),
        &vec![false; vertices.len()],
        0,
        tolerance,
        // Without its folds, a panel that has a face for each side would collapse at no cost.
        SimplifyOptions::ErrorAbsolute
            | SimplifyOptions::Permissive
            | SimplifyOptions::Prune
            | SimplifyOptions::PreserveFolds,
        None,
    );
    kept.as_chunks()
        .0
        .iter()
        .map(|triangle: &[u32; 3]| triangle.map(|index| vertices[index as usize]))
        .collect()
}
