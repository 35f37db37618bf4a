//! Builds a [`DrawShape`] from a model.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use railod_classify::Lamp;
use railod_mesh::{Blend, Bounds, Face, Material, Mesh, Vertex, VertexColor};
use railod_models::{Animation, Model, Pose, VariableSet};
use railod_tiers::{Layer, Layers};

use super::{Beacon, DrawShape, Group, Joint, JointState, ShapeVertex, Share};

/// A hidden state still costs its vertices, so one with this many triangles gets draws of its own.
/// So does one that is over half of its model.
const HEAVY_STATE: usize = 2000;
/// Fewer than this cost less than a draw, whatever their share.
const LIGHT_STATE: usize = 200;
/// With four passes each, and sixteen shared groups, this many fill the 64 bits of a group mask.
const MOST_HEAVY_STATES: u8 = 12;
/// Panes whose planes are within a millimetre keep the order of their file.
const PLANES_A_METRE: f32 = 1000.0;

/// Groups are drawn in this order within a pass, so the saloon's glass lies under the body's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct GroupKey {
    layer: Layer,
    pass: Blend,
    /// Zero for the shared group.
    heavy_state: u8,
}

#[derive(Default)]
struct GroupDraft {
    triangles: Vec<[u32; 3]>,
    textured: bool,
    /// Who has triangles in it; `None` is the parts that never change.
    users: Vec<Option<JointState>>,
}

#[derive(Default)]
struct Merger {
    vertices: Vec<ShapeVertex>,
    colors: Vec<VertexColor>,
    materials: Vec<Material>,
    groups: BTreeMap<GroupKey, GroupDraft>,
    heavy_states: u8,
    /// The fewest triangles of a heavy state.
    heavy_from: usize,
}

/// The passes that a triangle needs, by the texels under it. A texture that slides may bring any there.
fn passes(face: &Face, blend: Blend, may_slide: bool) -> &'static [Blend] {
    let uvs = if may_slide { [Vec2::ZERO, Vec2::ONE, Vec2::ONE] } else { face.uvs() };
    match blend {
        Blend::Opaque => &[Blend::Opaque],
        Blend::Additive => &[Blend::Additive],
        Blend::Glass if !face.material.takes_two_passes() => &[Blend::Glass],
        _ if !face.material.textures().any(|texture| texture.has_holes_under(uvs)) => {
            &[Blend::Opaque]
        }
        Blend::CutOut => &[Blend::CutOut],
        Blend::Glass => &[Blend::CutOut, Blend::Glass],
    }
}

impl Merger {
    fn add(&mut self, mesh: &Mesh, layer: Layer, offset: Vec3, joint: Option<JointState>) {
        let heavy = joint.is_some()
            && mesh.triangles() >= self.heavy_from
            && self.heavy_states < MOST_HEAVY_STATES;
        self.heavy_states += u8::from(heavy);
        let heavy_state = if heavy { self.heavy_states } else { 0 };

        // For each of the mesh's vertices, its latest copy. Surfaces do not share copies.
        let mut copies: Vec<Option<u32>> = vec![None; mesh.vertices.len()];
        for surface in &mesh.surfaces {
            let (material, first_copy) = (self.materials.len() as u32, self.vertices.len() as u32);
            self.materials.push(surface.material.clone());
            let may_slide = joint.is_some() && surface.material.repeat.contains(&true);
            let blend = surface.material.blend();
            for face in mesh.faces_of(surface) {
                let [a, b, c] = face.indices().map(|corner| {
                    let copy = &mut copies[corner as usize];
                    copy.take_if(|copy| *copy < first_copy);
                    *copy.get_or_insert_with(|| {
                        let Vertex { position, normal, uv } = mesh.vertices[corner as usize];
                        if !mesh.colors.is_empty() {
                            self.colors.resize(self.vertices.len(), VertexColor::default());
                            self.colors.push(mesh.color(corner));
                        }
                        self.vertices.push(ShapeVertex {
                            position: position + offset,
                            normal,
                            uv,
                            material,
                            joint,
                        });
                        self.vertices.len() as u32 - 1
                    })
                });
                for &pass in passes(&face, blend, may_slide) {
                    let group =
                        self.groups.entry(GroupKey { layer, pass, heavy_state }).or_default();
                    group.triangles.push([a, b, c]);
                    group.triangles.extend(surface.material.two_sided.then_some([a, c, b]));
                    group.textured |= surface.material.textures().next().is_some();
                    if group.users.last() != Some(&joint) {
                        group.users.push(joint);
                    }
                }
            }
        }
    }
}

pub(super) fn merge(
    model: Arc<Model>,
    layers: Vec<Layer>,
    lamps: &[Lamp],
    poses: &[Pose],
) -> DrawShape {
    let mut joints = joints_of(&model, &layers);
    let mut joint_of = vec![None; model.parts.len()];
    joints.iter().zip(0..).for_each(|(joint, index)| joint_of[joint.part] = Some(index));
    // An animated part is placed by its pose; any other has its position built in.
    let anchor = |part: usize, state: usize| match joint_of[part] {
        Some(joint) => Some((Vec3::ZERO, Some(JointState { joint, state: state as u32 }))),
        None => (state == 0).then_some((model.parts[part].position, None)),
    };

    let largest = |part: &railod_models::Part| {
        part.states.iter().flatten().map(|it| it.mesh.triangles()).max()
    };
    let heavy_from = HEAVY_STATE
        .min(model.parts.iter().filter_map(largest).sum::<usize>() / 2 + 1)
        .max(LIGHT_STATE);
    let (mut merger, mut fixed) = (Merger { heavy_from, ..Merger::default() }, Share::default());
    for (index, (part, &layer)) in model.parts.iter().zip(&layers).enumerate() {
        for (number, state) in part.states.iter().enumerate() {
            if let Some((state, (offset, joint))) = state.as_ref().zip(anchor(index, number)) {
                merger.add(&state.mesh, layer, offset, joint);
                share_of(joint, &mut joints, &mut fixed).triangles[layer as usize] +=
                    state.mesh.triangles() as u32;
            }
        }
    }
    let Merger { vertices, mut colors, materials, groups: drafts, .. } = merger;
    colors.resize(if colors.is_empty() { 0 } else { vertices.len() }, VertexColor::default());
    for vertex in &vertices {
        if let Some(joint) = vertex.joint.map(|at| &mut joints[at.joint as usize]) {
            joint.reach = joint.reach.max(vertex.position.length());
        }
    }
    let sphere =
        sphere_round(vertices.iter().filter(|it| it.joint.is_none()).map(|it| it.position));

    let (mut indices, mut groups) = (Vec::new(), Vec::new());
    for (key, mut draft) in drafts {
        for &user in &draft.users {
            share_of(user, &mut joints, &mut fixed).groups |= 1 << groups.len();
        }
        if key.pass == Blend::Glass {
            order_panes(&mut draft.triangles, |index| {
                let ShapeVertex { position, joint, .. } = vertices[index as usize];
                let at_rest = joint.map(|at| model.parts[joints[at.joint as usize].part].position);
                position + at_rest.unwrap_or_default() - sphere.0
            });
        }
        let start = indices.len() as u32;
        indices.extend(draft.triangles.as_flattened());
        groups.push(Group {
            layer: key.layer,
            pass: key.pass,
            indices: start..indices.len() as u32,
            textured: draft.textured,
            jointed: draft.users.iter().any(Option::is_some),
        });
    }

    let beacon = |lamp: &Lamp| {
        let (offset, joint) =
            anchor(lamp.part, lamp.state).filter(|_| layers[lamp.part] != Layer::Fine)?;
        let to_model = poses[lamp.part].transform;
        let to_mesh = to_model.matrix3.try_inverse().map(|_| to_model.inverse())?;
        Some(Beacon {
            layer: layers[lamp.part],
            joint,
            centre: to_mesh.transform_point3(lamp.centre) + offset,
            facing: to_mesh.transform_vector3(lamp.facing).normalize_or_zero(),
            radius: lamp.radius,
            color: lamp.color,
        })
    };
    let mask = |wanted: &dyn Fn(&Group) -> bool| {
        groups.iter().rev().fold(0, |mask, group| mask << 1 | u64::from(wanted(group)))
    };
    let selection = |bits: usize| {
        let wanted = Layers::from_bits_truncate(bits as u8);
        let last = joints.iter().rposition(|joint| wanted.has(layers[joint.part]));
        (mask(&|group| wanted.has(group.layer)), last.map_or(0, |last| last + 1))
    };
    let animations = |only: Option<Layer>| {
        let parts = model
            .parts
            .iter()
            .zip(&layers)
            .filter(move |(_, layer)| only.is_none_or(|only| only == **layer));
        parts.filter_map(|(part, _)| part.animation.as_deref())
    };
    let is_slow = |animation: &Animation| {
        animation.has_memory()
            || animation.refresh > 0.0
            || animation.damping.iter().any(Option::is_some)
    };
    DrawShape {
        joints_of: Layer::ALL.map(|layer| {
            joints.partition_point(|joint| layers[joint.part] > layer)
                ..joints.partition_point(|joint| layers[joint.part] >= layer)
        }),
        beacons: lamps.iter().filter_map(beacon).collect(),
        selections: std::array::from_fn(selection),
        blended_groups: mask(&|group| group.pass >= Blend::Glass),
        reads: animations(None).map(Animation::reads).collect(),
        remembered: joints.iter().map(|joint| joint.remembered).collect(),
        lamps_read: animations(Some(Layer::Lamp)).map(Animation::reads).collect(),
        lamps_remember: animations(Some(Layer::Lamp)).any(is_slow),
        model,
        layers,
        vertices,
        colors,
        indices,
        materials,
        groups,
        joints,
        fixed,
        sphere,
    }
}

fn joints_of(model: &Model, layers: &[Layer]) -> Vec<Joint> {
    let joint = |(part, about): (usize, &railod_models::Part)| {
        let animation = about.animation.as_deref()?;
        Some(Joint {
            part,
            states: vec![Share::default(); about.states.len()],
            reach: 0.0,
            remembered: if animation.has_memory() { animation.reads() } else { VariableSet::NONE },
            reads_camera: animation.reads().meets(VariableSet::CAMERA),
        })
    };
    let mut joints: Vec<Joint> = model.parts.iter().enumerate().filter_map(joint).collect();
    joints.sort_by_key(|joint| Reverse(layers[joint.part]));
    joints
}

/// Puts panes in order of how far their planes lie from the middle, the way that they face. Backs are
/// culled, so from any side that is back to front for parallel panes, and for those round a hollow.
fn order_panes(triangles: &mut [[u32; 3]], from_middle: impl Fn(u32) -> Vec3) {
    triangles.sort_by_cached_key(|triangle| {
        let [a, b, c] = triangle.map(&from_middle);
        ((b - a).cross(c - a).normalize_or_zero().dot(a) * PLANES_A_METRE).round() as i32
    });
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
    let centre = Bounds::of(points.clone()).unwrap_or_default().centre();
    (centre, points.map(|point| point.distance_squared(centre)).fold(0.0, f32::max).sqrt())
}
