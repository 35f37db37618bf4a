//! Builds a [`Shape`] from a model.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use railod_models::{Material, Mesh, Model};

use super::alpha::PassFinder;
use super::{Beacon, Group, Joint, JointState, Pass, Shape, Share, Vertex, textures_of};
use crate::convert::car::LampSpot;
use crate::layer::{Layer, Layers};

/// A hidden state still costs its vertices, so one with this many triangles gets draws of its own.
const HEAVY_STATE: usize = 2000;
/// With four passes each, and sixteen shared groups, this many fill the 64 bits of a group mask.
const MOST_HEAVY_STATES: u8 = 12;

/// Groups are drawn in this order within a pass, so the saloon's glass lies under the body's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct GroupKey {
    layer: Layer,
    pass: Pass,
    /// Zero for the shared group.
    heavy_state: u8,
}

#[derive(Default)]
struct GroupDraft {
    indices: Vec<u32>,
    textured: bool,
    /// Who has triangles in it; `None` is the parts that never change.
    users: Vec<Option<JointState>>,
}

#[derive(Default)]
struct Merger {
    vertices: Vec<Vertex>,
    materials: Vec<Material>,
    groups: BTreeMap<GroupKey, GroupDraft>,
    passes: PassFinder,
    heavy_states: u8,
}

impl Merger {
    /// Returns the number of triangles added.
    fn add(&mut self, mesh: &Mesh, layer: Layer, offset: Vec3, joint: Option<JointState>) -> u32 {
        let triangles: usize = mesh.surfaces.iter().map(|surface| surface.triangles.len()).sum();
        let heavy =
            joint.is_some() && triangles >= HEAVY_STATE && self.heavy_states < MOST_HEAVY_STATES;
        self.heavy_states += u8::from(heavy);
        let heavy_state = if heavy { self.heavy_states } else { 0 };

        // For each of the mesh's vertices, its latest copy. Surfaces do not share copies.
        let mut copies: Vec<Option<u32>> = vec![None; mesh.vertices.len()];
        for surface in &mesh.surfaces {
            let material = self.materials.len() as u32;
            self.materials.push(surface.material.clone());
            let first_copy = self.vertices.len() as u32;
            let may_slide = joint.is_some() && surface.material.repeat.contains(&true);
            for corners in &surface.triangles {
                let [a, b, c] = corners.map(|corner| {
                    let copy = &mut copies[corner as usize];
                    copy.take_if(|copy| *copy < first_copy);
                    *copy.get_or_insert_with(|| {
                        let railod_models::Vertex { position, normal, uv } =
                            mesh.vertices[corner as usize];
                        self.vertices.push(Vertex {
                            position: position + offset,
                            normal,
                            uv,
                            material,
                            joint,
                        });
                        self.vertices.len() as u32 - 1
                    })
                });
                let uvs =
                    (!may_slide).then(|| corners.map(|corner| mesh.vertices[corner as usize].uv));
                for &pass in self.passes.passes(&surface.material, uvs) {
                    let group =
                        self.groups.entry(GroupKey { layer, pass, heavy_state }).or_default();
                    group.indices.extend([a, b, c]);
                    if surface.material.two_sided {
                        group.indices.extend([a, c, b]);
                    }
                    group.textured |= textures_of(&surface.material).next().is_some();
                    if group.users.last() != Some(&joint) {
                        group.users.push(joint);
                    }
                }
            }
        }
        triangles as u32
    }
}

pub(super) fn merge(model: Arc<Model>, layers: Vec<Layer>, lamps: &[LampSpot]) -> Shape {
    let mut animated: Vec<usize> =
        (0..model.parts.len()).filter(|&i| model.parts[i].animation.is_some()).collect();
    animated.sort_by_key(|&part| Reverse(layers[part]));
    let mut joint_of = vec![None; model.parts.len()];
    let mut joints = Vec::new();
    for part in animated {
        joint_of[part] = Some(joints.len() as u32);
        joints.push(Joint { part, states: vec![Share::default(); model.parts[part].states.len()] });
    }
    // An animated part is placed by its pose; any other has its position built in.
    let anchor = |part: usize, state: usize| match joint_of[part] {
        Some(joint) => Some((Vec3::ZERO, Some(JointState { joint, state: state as u32 }))),
        None => (state == 0).then_some((model.parts[part].position, None)),
    };

    let mut merger = Merger::default();
    let mut fixed = Share::default();
    for (index, (part, &layer)) in model.parts.iter().zip(&layers).enumerate() {
        for (number, state) in part.states.iter().enumerate() {
            let Some((state, (offset, joint))) = state.as_ref().zip(anchor(index, number)) else {
                continue;
            };
            let triangles = merger.add(&state.mesh, layer, offset, joint);
            share_of(joint, &mut joints, &mut fixed).triangles[layer as usize] += triangles;
        }
    }

    let mut indices = Vec::new();
    let mut groups = Vec::new();
    for (key, draft) in merger.groups {
        for &user in &draft.users {
            share_of(user, &mut joints, &mut fixed).groups |= 1 << groups.len();
        }
        let start = indices.len() as u32;
        indices.extend(draft.indices);
        groups.push(Group {
            layer: key.layer,
            pass: key.pass,
            indices: start..indices.len() as u32,
            textured: draft.textured,
            jointed: draft.users.iter().any(Option::is_some),
        });
    }

    let selections = std::array::from_fn(|index| {
        let wanted = Layers::with_index(index);
        let mask = groups
            .iter()
            .rev()
            .fold(0, |mask, group| mask << 1 | u64::from(wanted.contains(group.layer)));
        (
            mask,
            joints
                .iter()
                .rposition(|joint| wanted.contains(layers[joint.part]))
                .map_or(0, |last| last + 1),
        )
    });
    let beacons = lamps
        .iter()
        .filter(|lamp| layers[lamp.part] != Layer::Fine)
        .filter_map(|&LampSpot { part, state, centre, facing, radius, color }| {
            anchor(part, state).map(|(offset, joint)| Beacon {
                layer: layers[part],
                joint,
                centre: centre + offset,
                facing,
                radius,
                color,
            })
        })
        .collect();
    let Merger { vertices, materials, .. } = merger;
    let mut reach = vec![0.0_f32; joints.len()];
    for vertex in &vertices {
        if let Some(JointState { joint, .. }) = vertex.joint {
            reach[joint as usize] = reach[joint as usize].max(vertex.position.length());
        }
    }
    let sphere = sphere_round(
        vertices.iter().filter(|vertex| vertex.joint.is_none()).map(|vertex| vertex.position),
    );
    Shape {
        model,
        layers,
        vertices,
        indices,
        materials,
        groups,
        joints,
        beacons,
        fixed,
        selections,
        sphere,
        reach,
    }
}

fn share_of<'a>(
    user: Option<JointState>,
    joints: &'a mut [Joint],
    fixed: &'a mut Share,
) -> &'a mut Share {
    user.map_or(fixed, |JointState { joint, state }| {
        &mut joints[joint as usize].states[state as usize]
    })
}

fn sphere_round(points: impl Iterator<Item = Vec3> + Clone) -> (Vec3, f32) {
    let bounds =
        points.clone().map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let centre = bounds.map_or(Vec3::ZERO, |(min, max)| min.midpoint(max));
    (centre, points.map(|point| point.distance_squared(centre)).fold(0.0, f32::max).sqrt())
}
