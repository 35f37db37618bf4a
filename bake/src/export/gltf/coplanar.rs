//! Parts faces that overlap in one plane. Simulators draw such faces in order and cull their backs,
//! but Blender shades the holes of one over the other, or lets them shadow each other.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use railod_mesh::Triangle;
use railod_models::{Inputs, Model};

use crate::states::settled;

/// Metres between layers: too little to see, and enough for a depth buffer at a car's length.
const GAP: f32 = 0.0002;
const MOST_LAYERS: u8 = 4;
/// Faces that overlap by less than this, in metres, only touch. Planes are told apart as finely.
const TOUCHING: f32 = 0.001;
/// A face is tried against this many before it in its plane, so that a huge floor stays quick.
const MOST_TRIED: usize = 512;

struct Laid {
    corners: [Vec3; 3],
    normal: Vec3,
    layer: u8,
}

impl Laid {
    /// The same for a face and its back.
    fn plane(&self) -> [i32; 4] {
        let normal = self.normal * self.normal[self.normal.abs().max_position()].signum();
        let plane = normal.extend(normal.dot(self.corners[0])) / TOUCHING;
        plane.to_array().map(|it| it.round() as i32)
    }

    /// Whether another in its plane lies wholly beyond one of its edges.
    fn excludes(&self, other: &Self) -> bool {
        (0..3).any(|at| {
            let start = self.corners[at];
            let outward = (self.corners[(at + 1) % 3] - start).cross(self.normal).normalize();
            other.corners.iter().all(|&corner| outward.dot(corner - start) > -TOUCHING)
        })
    }

    /// The lowest layer that is clear of some earlier faces in its plane.
    fn layer_over(&self, earlier: &[Self]) -> u8 {
        let tried = earlier.iter().rev().take(MOST_TRIED);
        let under = tried.filter(|other| !self.excludes(other) && !other.excludes(self));
        let above =
            |other: &Self| if other.normal.dot(self.normal) > 0.0 { other.layer + 1 } else { 1 };
        under.map(above).max().unwrap_or(0).min(MOST_LAYERS)
    }
}

/// The model with each such face lifted toward its own front, off those before it.
pub(super) fn layered(model: &Model, inputs: &Inputs) -> Model {
    let (mut model, mut planes) = (model.clone(), HashMap::<_, Vec<Laid>>::new());
    for part in &mut model.parts {
        let place = settled(part, inputs).transform;
        let Some(Some(state)) = part.states.first_mut() else { continue };
        let mut lifts = HashMap::<u32, (u8, Vec3)>::new();
        for face in state.mesh.faces() {
            let corners = face.positions().map(|corner| place.transform_point3(corner));
            let Some(normal) = Triangle::new(corners).area_vector().try_normalize() else {
                continue;
            };
            let mut laid = Laid { corners, normal, layer: 0 };
            let earlier = planes.entry(laid.plane()).or_default();
            // Lifting one with two sides would bury it from behind.
            if !face.material.two_sided {
                laid.layer = laid.layer_over(earlier);
            }
            for vertex in face.indices() {
                if lifts.get(&vertex).map_or(0, |known| known.0) < laid.layer {
                    lifts.insert(vertex, (laid.layer, face.area_vector().normalize_or_zero()));
                }
            }
            earlier.push(laid);
        }
        for (vertex, (layer, front)) in lifts {
            let vertex = &mut Arc::make_mut(&mut state.mesh).vertices[vertex as usize];
            vertex.position += front * GAP * f32::from(layer);
        }
    }
    model
}
