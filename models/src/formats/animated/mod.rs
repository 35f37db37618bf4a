//! `.animated` containers, expanded to a flat list of parts.
//!
//! The graph of includes is measured before anything is expanded, so that files which include
//! each other many times over are refused in the time that it takes to read them.

mod outline;
mod parse;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use hashbrown::HashMap;

pub use self::outline::{Listed, Outline, OutlineKind, OutlineSection};
pub(crate) use self::parse::Container;
use self::parse::{EMPTY_STATE, Entry, NOT_INCLUDED, is_container};
use crate::diagnostic::{over_limit, within};
use crate::reader::{Mention, Reader};
use crate::{
    Animation, Diagnostic, Format, Formula, Loader, Mesh, Model, Part, Severity, State, limits,
};

pub(crate) fn load(loader: &Loader, path: &Path) -> Result<Model, Diagnostic> {
    let mut graph = Graph { loader, nodes: HashMap::new(), statics: Vec::new() };
    let root = graph.visit(path, container(loader, path)?, 1)?;
    loader.preload(graph.statics.iter().map(Mention::path));
    let mut expansion = Expansion {
        loader,
        chain: Vec::new(),
        parts: Vec::new(),
        triangles: 0,
        terms: 0,
        repeating: HashMap::new(),
        joined: HashMap::new(),
    };
    expansion.expand(&root, Vec3::ZERO)?;
    Ok(Model {
        path: path.to_owned(),
        format: Format::Animated,
        parts: expansion.parts,
        ..Model::default()
    })
}

impl Loader {
    /// Where things stand in one `.animated` file. The files that it names are not loaded.
    pub fn outline(&self, path: &Path) -> Result<Outline, Diagnostic> {
        container(self, path).map(|container| container.outline.clone())
    }
}

fn container(loader: &Loader, path: &Path) -> Result<Arc<Container>, Diagnostic> {
    loader.containers.get_or_make(&path.to_owned(), || {
        parse::parse(&Reader::new(loader, &loader.settings(path)?)).map(Arc::new)
    })
}

/// A container, with its includes followed and measured.
struct Node {
    path: PathBuf,
    container: Arc<Container>,
    /// For each entry, the container that it includes, if that one has any parts.
    children: Vec<Option<Arc<Node>>>,
    parts: usize,
    states: usize,
    depth: usize,
}

struct Graph<'a> {
    loader: &'a Loader,
    /// `None` while the file is being visited.
    nodes: HashMap<PathBuf, Option<Arc<Node>>>,
    statics: Vec<Mention>,
}

impl Graph<'_> {
    fn visit(
        &mut self,
        path: &Path,
        container: Arc<Container>,
        depth: usize,
    ) -> Result<Arc<Node>, Diagnostic> {
        self.nodes.insert(path.to_owned(), None);
        within(path, self.nodes.len(), limits::PARTS, "included files")?;
        let (mut children, mut parts, mut states, mut below) = (Vec::new(), 0, 0, 0);
        for entry in &container.entries {
            let mut child = None;
            let (more_parts, more_states) = match entry {
                Entry::Include { file, .. } if is_container(file) => {
                    child = self.follow(file, depth)?;
                    child.as_ref().map_or((0, 0), |child| (child.parts, child.states))
                }
                Entry::Include { file, .. } => {
                    self.statics.push(file.clone());
                    (1, 1)
                }
                Entry::Object { states, .. } => {
                    self.statics.extend(states.iter().flatten().cloned());
                    (1, states.len())
                }
                Entry::TakeLastPart => (0, 0),
            };
            (parts, states) = (parts + more_parts, states + more_states);
            within(path, parts, limits::PARTS, "parts after expansion")?;
            within(path, states, limits::PIECES, "states after expansion")?;
            below = below.max(child.as_ref().map_or(0, |child| child.depth));
            children.push(child.filter(|child| child.parts > 0));
        }
        let node = Arc::new(Node {
            path: path.to_owned(),
            container,
            children,
            parts,
            states,
            depth: below + 1,
        });
        self.nodes.insert(path.to_owned(), Some(Arc::clone(&node)));
        Ok(node)
    }

    fn follow(&mut self, file: &Mention, depth: usize) -> Result<Option<Arc<Node>>, Diagnostic> {
        let known = self.nodes.get(file.path()).cloned();
        if depth + known.iter().flatten().next().map_or(1, |node| node.depth) > limits::DEPTH {
            return Err(
                file.diagnostic(Severity::Error, over_limit(limits::DEPTH, "nested includes"))
            );
        }
        match (known, container(self.loader, file.path())) {
            (Some(Some(node)), _) => return Ok(Some(node)),
            (None, Ok(container)) => {
                return self.visit(file.path(), container, depth + 1).map(Some);
            }
            (None, Err(cause)) => file.left_out(self.loader, cause, NOT_INCLUDED),
            (Some(None), _) => {
                let message =
                    format!("`{}` includes itself; the cycle is cut here", file.path().display());
                self.loader.report(file.diagnostic(Severity::Warning, message));
            }
        }
        Ok(None)
    }
}

struct Expansion<'a> {
    loader: &'a Loader,
    chain: Vec<PathBuf>,
    parts: Vec<Part>,
    triangles: usize,
    terms: usize,
    /// Copies of meshes whose textures must repeat because they are shifted.
    repeating: HashMap<(PathBuf, [bool; 2]), Arc<Mesh>>,
    /// Each glTF file as one mesh, since an included file is one part.
    joined: HashMap<PathBuf, Arc<Mesh>>,
}

impl Expansion<'_> {
    fn expand(&mut self, node: &Node, origin: Vec3) -> Result<(), Diagnostic> {
        self.chain.push(node.path.clone());
        let first = self.parts.len();
        for (entry, child) in node.container.entries.iter().zip(&node.children) {
            let (states, position, animation) = match (entry, child) {
                (Entry::Include { offset, .. }, Some(child)) => {
                    self.expand(child, origin + *offset)?;
                    continue;
                }
                (Entry::TakeLastPart, _) => {
                    self.parts.truncate(self.parts.len().saturating_sub(1).max(first));
                    continue;
                }
                (Entry::Include { file, .. }, None) if is_container(file) => continue,
                (Entry::Include { file, offset }, None) => {
                    let Some(part) = self.static_part(file, NOT_INCLUDED)? else { continue };
                    (part.states, offset, part.animation)
                }
                (Entry::Object { states, position, animation }, _) => {
                    let states =
                        states.iter().map(|file| self.state(file.as_ref(), animation.as_deref()));
                    (states.collect::<Result<_, _>>()?, position, animation.clone())
                }
            };
            self.terms +=
                animation.iter().flat_map(|a| a.formulas()).map(Formula::terms).sum::<usize>();
            within(
                &self.chain[0],
                self.terms,
                limits::FORMULA_TERMS,
                "formula terms after expansion",
            )?;
            self.parts.push(Part {
                states,
                position: origin + *position,
                included_by: self.chain.clone(),
                animation,
            });
        }
        self.chain.pop();
        Ok(())
    }

    fn static_part(&mut self, file: &Mention, fallback: &str) -> Result<Option<Part>, Diagnostic> {
        let model = self
            .loader
            .model(file.path())
            .map_err(|cause| file.left_out(self.loader, cause, fallback));
        let Ok(model) = model else { return Ok(None) };
        let frozen = match model.format {
            Format::Shape => Some("an MSTS shape is frozen in its rest pose here"),
            Format::Gltf
                if !model.lights.is_empty()
                    || model.parts.iter().any(|it| it.animation.is_some()) =>
            {
                Some("a glTF model is frozen in its rest pose here, and has no lights")
            }
            _ => None,
        };
        frozen
            .into_iter()
            .for_each(|it| self.loader.report(file.diagnostic(Severity::Warning, it)));
        self.triangles += model.at_rest().map(|(mesh, _)| mesh.triangles()).sum::<usize>();
        within(&self.chain[0], self.triangles, limits::TRIANGLES, "triangles after expansion")?;
        if model.format != Format::Gltf {
            return Ok(model.parts.first().cloned());
        }
        let joined = self.joined.entry(model.path.clone()).or_insert_with(|| {
            let mut mesh = Mesh::default();
            for (own, at) in model.at_rest() {
                mesh.append(own, Affine3A::from_translation(at), Vec2::ZERO);
            }
            Arc::new(mesh)
        });
        Ok(Model::from_mesh(&model.path, Arc::clone(joined)).parts.pop())
    }

    fn state(
        &mut self,
        file: Option<&Mention>,
        animation: Option<&Animation>,
    ) -> Result<Option<State>, Diagnostic> {
        let Some(file) = file else { return Ok(None) };
        let part = self.static_part(file, EMPTY_STATE)?;
        let Some(mut state) = part.and_then(|mut part| part.states.pop()?) else { return Ok(None) };
        let shifts =
            || animation.iter().flat_map(|animation| animation.texture_shift.iter().flatten());
        let axes = [0, 1].map(|axis| shifts().any(|shift| shift.direction[axis] != 0.0));
        if axes.contains(&true) {
            let copy = self.repeating.entry((state.path.clone(), axes)).or_insert_with(|| {
                let mut mesh = Mesh::clone(&state.mesh);
                for surface in &mut mesh.surfaces {
                    surface.material.repeat =
                        [0, 1].map(|axis| surface.material.repeat[axis] || axes[axis]);
                }
                Arc::new(mesh)
            });
            state.mesh = Arc::clone(copy);
        }
        Ok(Some(state))
    }
}
