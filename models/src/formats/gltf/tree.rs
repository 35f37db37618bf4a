//! The nodes that one level shows, each at its place in our axes.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json;
use serde_json::Value;

use super::document::{Document, extension, index};
use crate::{Diagnostic, limits};

/// One of the file's nodes, where the scene puts it.
pub(super) struct Placed<'a> {
    /// Its place in the file.
    pub(super) index: usize,
    pub(super) node: &'a json::Node,
    /// An earlier one.
    pub(super) parent: Option<usize>,
    /// From its own space to the model's.
    pub(super) transform: Affine3A,
}

pub(super) struct Tree<'a> {
    /// From the scene's space to the model's.
    pub(super) base: Affine3A,
    /// Parents come first.
    pub(super) nodes: Vec<Placed<'a>>,
    /// The most levels that any of its nodes has.
    pub(super) levels: usize,
    /// The first node with that many.
    pub(super) leader: Option<&'a json::Node>,
}

/// A node's own transform, in parts.
#[derive(Clone, Copy)]
pub(super) struct Local {
    pub(super) translation: Vec3,
    pub(super) rotation: Quat,
    pub(super) scale: Vec3,
}

impl Local {
    pub(super) fn of(node: &json::Node) -> Self {
        Self {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |it| rotation(it.0)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        }
    }

    pub(super) fn transform(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

pub(super) fn rotation(numbers: [f32; 4]) -> Quat {
    glam::Vec4::from(numbers).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

pub(super) fn local_transform(node: &json::Node) -> Affine3A {
    match &node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(matrix)),
        None => Local::of(node).transform(),
    }
}

/// What stands for a node or a material at a level, by its `MSFT_lod`, and how many levels it has.
pub(super) fn at_level(own: usize, lod: &Value, level: usize) -> (usize, usize) {
    let ids = lod["ids"].as_array().map_or(&[][..], Vec::as_slice);
    let coarser = level.min(ids.len()).checked_sub(1).and_then(|place| index(&ids[place]));
    (coarser.unwrap_or(own), ids.len() + 1)
}

impl<'a> Tree<'a> {
    pub(super) fn of(document: &'a Document, level: usize) -> Result<Self, Diagnostic> {
        let mirror = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
        let base = document.loader.gltf_fit().transform() * mirror;
        let mut tree = Self { base, nodes: Vec::new(), levels: 1, leader: None };
        for top in document.scene()?.1 {
            tree.add(document, top, None, level)?;
        }
        Ok(tree)
    }

    /// A node and then each one above it.
    pub(super) fn lineage(&self, node: Option<usize>) -> impl Iterator<Item = &Placed<'a>> {
        let at = |node: Option<usize>| node.map(|node| &self.nodes[node]);
        std::iter::successors(at(node), move |placed| at(placed.parent))
    }

    fn add(
        &mut self,
        document: &'a Document,
        finest: usize,
        parent: Option<usize>,
        level: usize,
    ) -> Result<(), Diagnostic> {
        let item = |index| document.item(&document.root.nodes, index, "node");
        let own = item(finest)?;
        let (index, levels) = at_level(finest, extension!(own, "MSFT_lod"), level);
        if levels > self.levels {
            (self.levels, self.leader) = (levels, Some(own));
        }
        let node = item(index)?;
        if self.lineage(parent).any(|above| above.index == index) {
            return Err(document.error(format_args!("node {index} lies under itself: a cycle")));
        }
        document.within(self.lineage(parent).count() + 1, limits::DEPTH, "nested nodes")?;
        document.within(self.nodes.len() + 1, limits::PIECES, "nodes after expansion")?;
        let is_hidden = extension!(node, "KHR_node_visibility")["visible"] == false;
        let above = parent.map_or(self.base, |parent| self.nodes[parent].transform);
        // A hidden node is still counted, and stands in the tree with nothing in it.
        static EMPTY: std::sync::LazyLock<json::Node> = std::sync::LazyLock::new(Default::default);
        let node = if is_hidden { &*EMPTY } else { node };
        self.nodes.push(Placed { index, node, parent, transform: above * local_transform(node) });
        let place = Some(self.nodes.len() - 1);
        let mut children = node.children.iter().flatten();
        children.try_for_each(|child| self.add(document, child.value(), place, level))
    }
}
