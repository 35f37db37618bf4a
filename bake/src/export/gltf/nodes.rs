//! A car's levels as trees of nodes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use railod_mesh::{Mesh, Vertex};
use railod_models::{Inputs, Model, Part};
use railod_tiers::Layer;
use railod_world::{CarKind, CarModel, Mount};
use serde_json::{Value, json};

use super::clips::Clip;
use super::coplanar::layered;
use super::glb::{Glb, NodeTransform};
use super::mesh::mesh;
use super::textures::Textures;
use crate::states::settled;

/// A glow fades as the camera nears, and glTF's cannot. In the full model it is as from here, in metres.
const CLOSE_BY: f32 = 15.0;
/// The starts of the names by which Open Rails itself turns a shape's nodes.
const TURNED_BY_NAME: [&str; 2] = ["BOGIE", "WHEELS"];

/// Writes one file's nodes.
pub(super) struct Nodes<'a> {
    pub(super) glb: Glb,
    textures: Textures,
    clips: Vec<Clip>,
    inputs: Inputs<'a>,
    /// Those of the full model, by their addresses, which holding them keeps from being used again.
    meshes: HashMap<*const Mesh, (Option<usize>, Arc<Mesh>)>,
}

/// The exterior, and the bogie objects.
pub(super) fn own_models(kind: &CarKind) -> impl Iterator<Item = &CarModel> {
    let bogies =
        kind.models.iter().filter(|it| matches!(it.mount, Mount::FrontBogie | Mount::RearBogie));
    [kind.exterior()].into_iter().chain(bogies)
}

fn shown(part: &Part) -> Option<&Arc<Mesh>> {
    Some(&part.states.first()?.as_ref()?.mesh)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

impl<'a> Nodes<'a> {
    pub(super) fn new(glb: Glb, clips: Vec<Clip>, inputs: Inputs<'a>) -> Self {
        Self { glb, textures: Textures::default(), clips, inputs, meshes: HashMap::new() }
    }

    /// Adds one of a car's own models in full, with a named node for each of its parts.
    pub(super) fn add_full(&mut self, top: usize, own: &CarModel) {
        let (top, model) = (self.mount(top, own), &layered(&own.shape.model, &self.inputs));
        if let ([part], [_, ..]) = (&model.parts[..], &model.nodes[..])
            && part.animation.as_deref().is_none_or(|it| !it.moves())
        {
            return self.add_tree(top, model, part);
        }
        let mut groups = HashMap::<&[PathBuf], usize>::new();
        for part in &model.parts {
            let Some(Some(state)) = part.states.first() else { continue };
            // The first file is the model's own.
            let parent = (2..=part.included_by.len()).fold(top, |parent, depth| {
                let name = stem(&part.included_by[depth - 1]);
                let add = || self.glb.child(parent, json!({ "name": name }));
                *groups.entry(&part.included_by[..depth]).or_insert_with(add)
            });
            let (mesh, _) = *self.meshes.entry(Arc::as_ptr(&state.mesh)).or_insert_with(|| {
                let index = mesh(&mut self.glb, &mut self.textures, &state.mesh, CLOSE_BY);
                (index, Arc::clone(&state.mesh))
            });
            self.add_part(parent, Some(&stem(&state.path)), part, own.rest, mesh);
        }
    }

    /// Adds a baked model and the car's own lamps, as they look from `distance`.
    pub(super) fn add_baked(&mut self, top: usize, kind: &CarKind, baked: &Model, distance: f32) {
        let baked = layered(baked, &self.inputs);
        self.add_joined(top, "body", baked.parts.iter(), Affine3A::IDENTITY, distance);
        for own in own_models(kind) {
            let parts = own.shape.model.parts.iter().zip(&own.shape.layers);
            let lamps = parts.filter(|(_, layer)| **layer == Layer::Lamp).map(|(part, _)| part);
            if lamps.clone().next().is_some() {
                let mount = self.mount(top, own);
                self.add_joined(mount, "lamps", lamps, own.rest, distance);
            }
        }
    }

    /// The node that a model's parts go under.
    fn mount(&mut self, top: usize, own: &CarModel) -> usize {
        let name = match own.mount {
            Mount::FrontBogie => "front bogie",
            Mount::RearBogie => "rear bogie",
            _ => return top,
        };
        self.glb.child(top, NodeTransform::of(own.rest).node(name))
    }

    /// Parts that never move become one node.
    fn add_joined<'p>(
        &mut self,
        parent: usize,
        name: &str,
        parts: impl Iterator<Item = &'p Part>,
        rest: Affine3A,
        distance: f32,
    ) {
        let mut still = Mesh::default();
        for (part, own) in parts.filter_map(|part| Some((part, shown(part)?))) {
            if part.animation.as_deref().is_some_and(|animation| animation.moves()) {
                let mesh = mesh(&mut self.glb, &mut self.textures, own, distance);
                self.add_part(parent, None, part, rest, mesh);
            } else {
                still.append(own, settled(part, &self.inputs).transform, Vec2::ZERO);
            }
        }
        if let Some(mesh) = mesh(&mut self.glb, &mut self.textures, &still, distance) {
            self.glb.child(parent, json!({ "name": name, "mesh": mesh }));
        }
    }

    /// With no name, it takes that of its first clip. `rest` is its model's place in the car.
    fn add_part(
        &mut self,
        parent: usize,
        name: Option<&str>,
        part: &Part,
        rest: Affine3A,
        mesh: Option<usize>,
    ) {
        let Some(mesh) = mesh else { return };
        let inputs = Inputs { reversed: rest.matrix3.z_axis.z < 0.0, ..self.inputs };
        let keys = self.clips.iter_mut().filter_map(|clip| Some((clip.keys(part, &inputs)?, clip)));
        let mut keys = Vec::from_iter(keys);
        // A door of the car's own file follows our variables too, and must not be moved twice.
        if keys.first().is_some_and(|(_, clip)| clip.is_source()) {
            keys.retain(|(_, clip)| clip.is_source());
        }
        let pose = settled(part, &inputs).transform;
        let name = name.or(keys.first().map(|(_, clip)| &*clip.name)).unwrap_or("part");
        let mut node = NodeTransform::of(pose).node(name);
        node["mesh"] = mesh.into();
        let node = self.glb.child(parent, node);
        keys.into_iter().for_each(|(keys, clip)| clip.write(&mut self.glb, node, pose, &keys));
    }

    /// A model of one still part, whose own nodes share out its surfaces.
    fn add_tree(&mut self, top: usize, model: &Model, part: &Part) {
        let Some(whole) = shown(part) else { return };
        let (mut written, mut is_held) = (Vec::new(), vec![false; whole.surfaces.len()]);
        let piece = |nodes: &mut Self, mut node: Value, surfaces: Vec<usize>, origin: Vec3| {
            let mut own = Mesh::default();
            for surface in surfaces.into_iter().map(|at| &whole.surfaces[at]) {
                let corner = |at: u32| {
                    let vertex = whole.vertices[at as usize];
                    let position = vertex.position + part.position - origin;
                    (Vertex { position, ..vertex }, whole.color(at))
                };
                own.add_colored(
                    surface.material.clone(),
                    whole.indexed(surface).map(|it| it.1.map(corner)),
                );
            }
            let mesh = mesh(&mut nodes.glb, &mut nodes.textures, &own, CLOSE_BY);
            mesh.into_iter().for_each(|mesh| node["mesh"] = mesh.into());
            node
        };
        for own in &model.nodes {
            let (parent, from) =
                own.parent.map_or((top, Vec3::ZERO), |it| (written[it], model.nodes[it].origin));
            let mut node =
                NodeTransform::of(Affine3A::from_translation(own.origin - from)).node(&own.name);
            let name = own.name.to_ascii_uppercase();
            if TURNED_BY_NAME.iter().any(|start| name.starts_with(start)) {
                node["extras"] = json!({ "OPENRAILS_animation_name": name });
            }
            own.surfaces.iter().for_each(|&(_, surface)| is_held[surface] = true);
            let node = piece(self, node, own.surfaces.iter().map(|it| it.1).collect(), own.origin);
            written.push(self.glb.child(parent, node));
        }
        let loose = Vec::from_iter((0..is_held.len()).filter(|&at| !is_held[at]));
        if !loose.is_empty() {
            let node = piece(self, json!({ "name": stem(&model.path) }), loose, Vec3::ZERO);
            self.glb.child(top, node);
        }
    }
}
