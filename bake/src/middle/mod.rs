//! The middle model: the car's own faces, merged, simplified, and rid of those that never show.

mod atlas;

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use meshopt::SimplifyOptions;
use railod_mesh::{Bounds, Material, Mesh, Vertex, render};
use rayon::prelude::*;

use crate::sight::most_seen;

/// How far simplifying may move a surface, in metres: under half a pixel at 85 m.
const TOLERANCE: f32 = 0.025;
/// A normal that turns by a radian counts like a surface that moves this far.
const NORMAL_WEIGHT: f32 = 0.08;

/// About twice what a screen has at that distance.
const PIXELS_A_METRE: f32 = 28.0;

/// Triangles of one material.
pub(crate) type Surface = (Material, Vec<[Vertex; 3]>);

pub(crate) fn middle_model(car: &Mesh, body: Bounds) -> Mesh {
    // Simplifying comes first. Faces under a pixel are seen only by chance, and the holes would hold it back.
    let simplify = |(material, triangles): Surface| {
        let simple = simplified(&triangles, material.day.is_some());
        (material, simple)
    };
    let simple = mesh_of(surfaces(&car.joined()).into_par_iter().map(simplify).collect());
    let areas = most_seen(body, PIXELS_A_METRE, |camera| render(&simple, camera, |_| 0.0).seen);
    atlas::with_atlases(surfaces(&simple.only(|triangle| areas[triangle] > 0.0)))
}

pub(crate) fn surfaces(mesh: &Mesh) -> Vec<Surface> {
    let corners = |surface| mesh.faces_of(surface).map(|face| face.corners()).collect();
    mesh.surfaces.iter().map(|surface| (surface.material.clone(), corners(surface))).collect()
}

fn mesh_of(surfaces: Vec<Surface>) -> Mesh {
    let mut mesh = Mesh::default();
    surfaces.into_iter().for_each(|(material, triangles)| mesh.add(material, triangles));
    mesh
}

/// The distinct vertices of some triangles, and three indices for each.
pub(crate) fn indexed(triangles: &[[Vertex; 3]]) -> (Vec<Vertex>, Vec<u32>) {
    let mut vertices = Vec::new();
    let mut places = HashMap::new();
    let index = |vertex: &Vertex| {
        // Adding zero turns -0 into 0.
        let bits = |vector: Vec3| (vector + 0.0).to_array().map(f32::to_bits);
        *places
            .entry([vertex.position, vertex.normal, vertex.uv.extend(0.0)].map(bits))
            .or_insert_with(|| {
                vertices.push(*vertex);
                vertices.len() as u32 - 1
            })
    };
    let indices = triangles.as_flattened().iter().map(index).collect();
    (vertices, indices)
}

/// How many metres a whole texture spans, along u and along v, on the finer faces among some triangles.
fn texture_span(triangles: &[[Vertex; 3]]) -> Vec2 {
    Vec2::from_array([0, 1].map(|axis| {
        let measure = |[a, b, c]: &[Vertex; 3]| {
            let (along_b, along_c) = (b.position - a.position, c.position - a.position);
            let crossed = (along_b * (c.uv - a.uv)[axis] - along_c * (b.uv - a.uv)[axis]).length();
            let twice_area = along_b.cross(along_c).length();
            // A face smeared with one row of texels needs no detail, however large.
            (crossed > twice_area / 100.0).then(|| (twice_area / crossed, twice_area))
        };
        let mut spans: Vec<(f32, f32)> = triangles.iter().filter_map(measure).collect();
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut area_left = 0.7 * spans.iter().map(|span| span.1).sum::<f32>();
        let passed = spans.into_iter().find(|span| {
            area_left -= span.1;
            area_left <= 0.0
        });
        passed.map_or(1.0, |span| span.0)
    }))
}

fn simplified(triangles: &[[Vertex; 3]], is_textured: bool) -> Vec<[Vertex; 3]> {
    let is_finite = |corners: &&[Vertex; 3]| {
        corners.iter().all(|corner| corner.position.is_finite() && corner.uv.is_finite())
    };
    let triangles: Vec<[Vertex; 3]> = triangles.iter().filter(is_finite).copied().collect();
    let (vertices, indices) = indexed(&triangles);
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
        TOLERANCE,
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
