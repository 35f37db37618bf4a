//! glTF 2.0, as `.gltf` or `.glb`.

mod accessor;
mod buffers;
mod copies;
mod document;
mod emission;
mod images;
mod keyframes;
mod level;
mod lights;
mod looks;
mod material;
mod meshopt;
mod motion;
mod package;
mod primitive;
mod tree;

use std::path::Path;

use self::buffers::Buffers;
use self::document::{Document, extras, number};
use self::level::Builder;
use self::looks::{Looks, material_at, materials_in};
use self::tree::Tree;
use super::LEVELS;
use crate::{Diagnostic, Loader, Model, limits};

/// Open Rails' thresholds for a file that gives none.
const USUAL_COVERAGE: [f32; 3] = [0.2, 0.05, 0.001];

pub(crate) fn load(loader: &Loader, path: &Path) -> Result<Model, Diagnostic> {
    if loader.draws_as_openbve() {
        return Err(Diagnostic::error(path, "OpenBVE reads no glTF model"));
    }
    let document = Document::open(loader, path)?;
    let finest = Tree::of(&document, 0)?;
    let (mut count, mut leader) = (finest.levels, finest.leader.map(|node| &node.extras));
    for material in materials_in(&document, &finest) {
        let (_, levels) = material_at(&document, material, 0)?;
        if levels > count {
            (count, leader) = (levels, Some(&document.root.materials[material].extras));
        }
    }
    document.within(count, LEVELS, "levels")?;
    let mut trees = vec![finest];
    for level in 1..count {
        trees.push(Tree::of(&document, level)?);
        let nodes = trees.iter().map(|tree| tree.nodes.len()).sum();
        document.within(nodes, limits::PIECES, "nodes after expansion")?;
    }

    let buffers = Buffers::new(&document);
    let mut builder = Builder::new(&buffers, Looks::load(&buffers, &trees)?)?;
    let levels = trees.iter().enumerate().map(|(level, tree)| builder.model(tree, level));
    let mut levels = levels.collect::<Result<Vec<_>, _>>()?;

    let height = levels[0].bounds().map_or(0.0, |bounds| bounds.size().y);
    let given = &leader.map(extras).unwrap_or_default()["MSFT_screencoverage"];
    for (finer, level) in levels.iter_mut().skip(1).enumerate() {
        let usual = USUAL_COVERAGE.get(finer).copied().filter(|_| given.is_null());
        let from = number(&given[finer]).or(usual).map(|share| Model::coverage(height, share));
        level.from = from.filter(|&metres| metres.is_finite() && metres > 0.0);
    }
    Ok(Model::of_levels(levels.into_iter()).unwrap_or_default())
}
