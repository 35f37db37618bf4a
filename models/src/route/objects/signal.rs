//! Signals as animated parts, with a state for each aspect.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, Vec2};

use crate::route::has_extension;
use crate::texture::{Key, Transparency};
use crate::{Animation, Diagnostic, Formula, Glow, Loader, Mesh, Model, State, Texture};

const IMAGE_EXTENSIONS: [&str; 9] =
    ["ace", "bmp", "dds", "gif", "jpg", "jpeg", "png", "tif", "tiff"];
/// Real signals have under 20, and each costs a copy of the mesh.
const MOST_ASPECTS: usize = 256;
pub(super) const GLOW: Glow = Glow { half_distance: 200.0, exponent: 4 };

/// Images by aspect.
pub(crate) type AspectImages = BTreeMap<u32, PathBuf>;

/// The images that have a file's name and then a number.
pub(crate) fn aspect_images(loader: &Loader, file: &Path) -> AspectImages {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let (folder, name) = (file.parent().unwrap_or(Path::new("")), stem(file));
    let numbered = |image: PathBuf| {
        IMAGE_EXTENSIONS.iter().find(|extension| has_extension(&image, extension))?;
        Some((stem(&image).strip_prefix(&name)?.trim().parse().ok()?, image))
    };
    let all: AspectImages = loader.entries(folder).into_iter().filter_map(numbered).collect();
    all.into_iter().take(MOST_ASPECTS).collect()
}

/// One part that shows the lowest of its aspects at or above the section's, or else the highest.
pub(super) fn from_states(path: &Path, states: Vec<(u32, Mesh)>) -> Model {
    let steps =
        states.iter().rev().skip(1).map(|(aspect, _)| format!(" + Greater[section, {aspect}]"));
    let state = Formula::parse(&format!("0{}", steps.collect::<String>())).ok();
    let mut model = Model::from_mesh(path, Mesh::default());
    let part = &mut model.parts[0];
    part.animation = Some(Arc::new(Animation { state, ..Animation::default() }));
    let state = |(_, mesh)| Some(State { path: path.into(), mesh: Arc::new(mesh) });
    part.states = states.into_iter().map(state).collect();
    model
}

/// A signal from a base and a glow, which take their textures from the images beside them.
pub(super) fn from_images(
    loader: &Loader,
    [base, glow]: [Option<(Arc<Model>, &AspectImages)>; 2],
    left_out: impl Fn(&Path, Diagnostic),
) -> Option<Model> {
    let (base, images) = base.filter(|(_, images)| !images.is_empty())?;
    let glow_images = glow.iter().flat_map(|(_, images)| images.keys());
    let aspects: BTreeSet<_> = images.keys().chain(glow_images).copied().collect();
    let cut_out = Transparency { key: Some(Key::Exact([0; 3])), ..Transparency::default() };
    let inverted = Transparency { inverts_lightness: true, ..Transparency::default() };
    let state = |aspect: u32| {
        let mut mesh = Mesh::default();
        let Some(image) = images.get(&aspect) else { return (aspect, mesh) };
        let texture = loader.texture_with(image, &cut_out).map_err(|cause| left_out(image, cause));
        add_layer(&mut mesh, &base, texture.ok(), false);
        if let Some((glow, image)) =
            glow.as_ref().and_then(|(glow, all)| Some((glow, all.get(&aspect)?)))
            && let Ok(texture) =
                loader.texture_with(image, &inverted).map_err(|cause| left_out(image, cause))
        {
            add_layer(&mut mesh, glow, Some(texture), true);
        }
        (aspect, mesh)
    };
    Some(from_states(&base.path, aspects.into_iter().map(state).collect()))
}

fn add_layer(mesh: &mut Mesh, layer: &Model, texture: Option<Arc<Texture>>, is_glow: bool) {
    let first = mesh.surfaces.len();
    layer.at_rest().for_each(|(own, _)| mesh.append(own, Affine3A::IDENTITY, Vec2::ZERO));
    for material in mesh.surfaces[first..].iter_mut().map(|surface| &mut surface.material) {
        material.day.clone_from(&texture);
        if is_glow {
            (material.additive, material.glow) = (true, Some(GLOW));
        }
    }
}
