//! One level of a file as a model: a part for each named or keyframed node that holds triangles.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use hashbrown::HashMap;

use super::buffers::Buffers;
use super::copies::{Skin, instances};
use super::keyframes::Clip;
use super::looks::Looks;
use super::motion::{MOST_SAMPLES, animation};
use super::primitive::Attributes;
use super::tree::{Placed, Tree};
use crate::formats::Draft;
use crate::model::short_name;
use crate::{Animation, Diagnostic, Format, Formula, Model, Node, Part, State, limits};

/// Each takes some hundreds of samples to turn into formulas.
const MOST_KEYFRAMED: usize = 4_000;

/// What all of a file's levels share, and count toward its limits together.
pub(super) struct Builder<'a> {
    buffers: &'a Buffers<'a>,
    looks: Looks<'a>,
    clips: Vec<Clip<'a>>,
    /// The first clip that moves each node, by its index in the file.
    movers: HashMap<usize, usize>,
    triangles: usize,
    pieces: usize,
    keyframed: usize,
    terms: usize,
}

/// A part that is being filled.
struct Pending {
    draft: Draft,
    /// The node that names it.
    node: Option<usize>,
    position: Vec3,
    animation: Option<Arc<Animation>>,
}

/// The keyframed node that a node moves with, and how.
type Carrier = Option<(usize, Arc<Animation>)>;

impl<'a> Builder<'a> {
    pub(super) fn new(buffers: &'a Buffers<'a>, looks: Looks<'a>) -> Result<Self, Diagnostic> {
        let clips = Clip::all(buffers)?;
        let movers =
            clips.iter().rev().flat_map(|clip| clip.moved().map(|node| (node, clip.index)));
        let movers = movers.collect();
        Ok(Self { buffers, looks, clips, movers, triangles: 0, pieces: 0, keyframed: 0, terms: 0 })
    }

    pub(super) fn model(&mut self, tree: &Tree, level: usize) -> Result<Model, Diagnostic> {
        let document = self.buffers.document;
        let node = |it: &Placed| Node::new(name(it), it.parent, it.transform.translation.into());
        let mut nodes: Vec<Node> = tree.nodes.iter().map(node).collect();
        let to_scene = tree.base.inverse();
        let joints = tree.nodes.iter().filter(|_| !document.root.skins.is_empty());
        let joints = joints.map(|it| (it.index, to_scene * it.transform)).collect();

        let (mut above, mut places) = (Vec::<(Option<usize>, Carrier)>::new(), HashMap::new());
        let mut parts = Vec::<Pending>::new();
        for (at, placed) in tree.nodes.iter().enumerate() {
            let (owner, carrier) = placed.parent.map(|it| above[it].clone()).unwrap_or_default();
            let own = self.motion(tree, at)?.map(|animation| (at, animation));
            let owner = if own.is_some() || !name(placed).is_empty() { Some(at) } else { owner };
            let carrier = own.or(carrier);
            if placed.node.mesh.is_some() {
                let place = *places.entry(owner).or_insert(parts.len());
                if place == parts.len() {
                    document.within(place + 1, limits::PARTS, "parts")?;
                    let position = carrier.as_ref().map_or(Vec3::ZERO, |it| nodes[it.0].origin);
                    let animation = carrier.clone().map(|it| it.1);
                    self.count_terms(animation.as_deref())?;
                    parts.push(Pending {
                        draft: Draft::new(document.path()),
                        node: owner,
                        position,
                        animation,
                    });
                }
                self.add_mesh(&mut parts[place], tree, at, &joints, level)?;
            }
            above.push((owner, carrier));
        }

        let filled = parts.into_iter().filter(|part| part.draft.triangles() > 0).enumerate();
        let parts = filled.map(|(index, Pending { draft, node, position, animation })| {
            let loader = document.loader;
            let mesh = draft.into_mesh(loader, |path, _| loader.texture(path), &mut nodes, index);
            let state =
                State { path: part_path(document.path().into(), tree, node), mesh: mesh.into() };
            let included_by = vec![document.path().into()];
            Part { states: vec![Some(state)], position, included_by, animation }
        });
        let parts = parts.collect();
        let lights = super::lights::lights(document, tree)?;
        let (path, format) = (document.path().into(), Format::Gltf);
        Ok(Model { path, format, parts, nodes, lights, ..Model::default() })
    }

    fn motion(&mut self, tree: &Tree, node: usize) -> Result<Option<Arc<Animation>>, Diagnostic> {
        let Some(&clip) = self.movers.get(&tree.nodes[node].index) else { return Ok(None) };
        self.keyframed += 1;
        self.buffers.document.within(self.keyframed, MOST_KEYFRAMED, "keyframed nodes")?;
        self.buffers.spend(MOST_SAMPLES * 16 * tree.lineage(Some(node)).count())?;
        Ok(animation(&self.clips[clip], tree, node).map(Arc::new))
    }

    fn count_terms(&mut self, animation: Option<&Animation>) -> Result<(), Diagnostic> {
        self.terms +=
            animation.into_iter().flat_map(Animation::formulas).map(Formula::terms).sum::<usize>();
        self.buffers.document.within(
            self.terms,
            limits::FORMULA_TERMS,
            "formula terms for keyframes",
        )
    }

    fn add_mesh(
        &mut self,
        part: &mut Pending,
        tree: &Tree,
        node: usize,
        joints: &HashMap<usize, Affine3A>,
        level: usize,
    ) -> Result<(), Diagnostic> {
        let (buffers, placed) = (self.buffers, &tree.nodes[node]);
        let Some(index) = placed.node.mesh.map(|it| it.value()) else { return Ok(()) };
        let mesh = buffers.document.item(&buffers.document.root.meshes, index, "mesh")?;
        let weights =
            placed.node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        let skin = placed.node.skin.map(|it| Skin::of(buffers, it.value(), joints)).transpose()?;
        let mut places = if skin.is_some() { vec![tree.base] } else { instances(buffers, placed)? };
        places.iter_mut().for_each(|it| *it = Affine3A::from_translation(-part.position) * *it);
        for primitive in &mesh.primitives {
            self.pieces += places.len();
            buffers.document.within(self.pieces, limits::PIECES, "primitives after expansion")?;
            let look = self.looks.at(primitive.material.map(|it| it.value()), level)?;
            let attributes = Attributes { buffers, primitive, mesh: index };
            let mut geometry = attributes.geometry(look, weights)?;
            skin.iter().try_for_each(|skin| skin.bend(&mut geometry, &attributes))?;
            self.triangles = self
                .triangles
                .saturating_add(geometry.triangles.len().saturating_mul(places.len()));
            buffers.document.within(
                self.triangles,
                limits::TRIANGLES,
                "triangles after expansion",
            )?;
            geometry.add_to(&mut part.draft, look, &places, node)?;
        }
        Ok(())
    }
}

fn name<'a>(placed: &Placed<'a>) -> &'a str {
    placed.node.name.as_deref().map_or("", |name| short_name(name).trim())
}

/// The file's path, and then the names down to a node as if they were folders.
fn part_path(mut path: PathBuf, tree: &Tree, node: Option<usize>) -> PathBuf {
    let lineage: Vec<_> = tree.lineage(node).collect();
    for (depth, placed) in lineage.into_iter().enumerate().rev() {
        match name(placed) {
            "" if depth > 0 => {}
            "" | "." | ".." => path.push(format!("node {}", placed.index)),
            name => path.push(name.replace(['/', '\\', ':'], "_")),
        }
    }
    path
}
