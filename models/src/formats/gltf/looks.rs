//! The materials that a scene uses, at every level.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;

use super::buffers::Buffers;
use super::document::{Document, extension};
use super::images::Images;
use super::material::{Look, Slot};
use super::tree::{Tree, at_level};
use crate::Diagnostic;

pub(super) struct Looks<'a> {
    document: &'a Document<'a>,
    /// By their indices in the file. `None` is glTF's default.
    looks: HashMap<Option<usize>, Look>,
}

/// The materials that a tree's meshes name.
pub(super) fn materials_in(document: &Document, tree: &Tree) -> BTreeSet<usize> {
    let meshes: BTreeSet<_> = tree.nodes.iter().filter_map(|placed| placed.node.mesh).collect();
    let meshes = meshes.into_iter().filter_map(|mesh| document.root.get(mesh));
    meshes.flat_map(|mesh| &mesh.primitives).filter_map(|it| Some(it.material?.value())).collect()
}

/// What stands for a material at a level, and how many levels it has.
pub(super) fn material_at(
    document: &Document,
    material: usize,
    level: usize,
) -> Result<(usize, usize), Diagnostic> {
    let own = document.item(&document.root.materials, material, "material")?;
    Ok(at_level(material, extension!(own, "MSFT_lod"), level))
}

impl<'a> Looks<'a> {
    /// `trees` has one for each level. Images that none of them shows are not read.
    pub(super) fn load(buffers: &Buffers<'a>, trees: &[Tree]) -> Result<Self, Diagnostic> {
        let (document, mut used) = (buffers.document, BTreeMap::new());
        for (level, tree) in trees.iter().enumerate() {
            for material in materials_in(document, tree) {
                let (index, _) = material_at(document, material, level)?;
                used.insert(index, document.item(&document.root.materials, index, "material")?);
            }
        }
        let slots = used.values().flat_map(|material| Slot::both(material)).flatten();
        let mut images = Images::load(buffers, slots.map(|slot| slot.texture))?;
        let mut looks = HashMap::from_iter([(None, Look::default())]);
        for (index, material) in used {
            looks.insert(Some(index), Look::of(document, &mut images, material)?);
        }
        Ok(Self { document, looks })
    }

    pub(super) fn at(&self, material: Option<usize>, level: usize) -> Result<&Look, Diagnostic> {
        let material = material.map(|it| material_at(self.document, it, level)).transpose()?;
        Ok(&self.looks[&material.map(|(index, _)| index)])
    }
}
