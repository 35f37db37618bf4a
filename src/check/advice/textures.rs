//! Advice on image files.

use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use railod_models::mesh::TimeOfDay;
use railod_models::openbve::{draws_by_material, is_drawn_twice};
use railod_models::{Alpha, Material, Texture, TextureFile, TextureUse};
use railod_render::part_path;

use super::{Advice, Kind, argument, first_of};
use crate::check::weight::MeshFile;
use crate::table::{counted, grouped};

/// The pixels that a metre covers from 2 m, at 1080 lines and 45 degrees. A player on a platform or
/// in a seat is seldom nearer to what they look at.
const MOST_TEXELS_A_METRE: f32 = 652.0;
/// A smaller saving is lost in a train's total.
const WORTH_AN_EDIT: u64 = 250_000;
/// See-through texels are strays if there are no more than this, and they are under one in
/// [`STRAY_ONE_IN`]. The smallest holes that authors mean, such as a bolt's, are larger.
const MOST_STRAYS: usize = 16;
const STRAY_ONE_IN: usize = 1_000;
/// What ImageMagick writes in a form that OpenBVE reads.
const REWRITABLE: [&str; 6] = ["png", "bmp", "jpg", "jpeg", "tif", "tiff"];

pub(super) fn advice(folder: &Path, meshes: &[MeshFile], images: &[TextureFile]) -> Vec<Advice> {
    let mut all = Vec::new();
    for (index, image) in images.iter().enumerate() {
        let path = part_path(folder, &image.path);
        if image.same_as != index {
            all.extend(duplicate(image, &path, &part_path(folder, &images[image.same_as].path)));
            continue;
        }
        all.extend(dense(image, &path));
        if !image.is_special {
            // A mesh does not tell which of these it named, so the fix must reach them all.
            let twins = images.iter().filter(|other| other.same_as == index);
            let twins: Vec<_> = twins.map(|twin| part_path(folder, &twin.path)).collect();
            all.extend(image.uses.iter().filter_map(|it| stray(folder, image, it, &twins, meshes)));
        }
    }
    all
}

fn duplicate(image: &TextureFile, path: &str, first: &str) -> Option<Advice> {
    (image.bytes(0) >= WORTH_AN_EDIT).then(|| Advice {
        kind: Kind::DuplicateTexture,
        path: path.into(),
        problem: format!("it has the same pixels as {first}"),
        saves_draws: 0,
        saves_bytes: image.bytes(0),
        fix: "Have its models name that file instead".into(),
        paste: None,
    })
}

fn dense(image: &TextureFile, path: &str) -> Option<Advice> {
    let (density, [width, height]) = (image.density?, image.size);
    let spare = (density / MOST_TEXELS_A_METRE) as u32;
    let halvings = spare.checked_ilog2()?.min(width.max(height).checked_ilog2()?);
    let saves_bytes = image.bytes(0) - image.bytes(halvings);
    let [new_width, new_height] = [width, height].map(|side| (side >> halvings).max(1));
    // Blending would leave a fringe of the key's colour round every hole.
    let is_keyed = image.uses.iter().any(|it| it.key.is_some());
    let (how, manner) = if is_keyed { ("sample", ", without blending") } else { ("resize", "") };
    (saves_bytes >= WORTH_AN_EDIT).then(|| Advice {
        kind: Kind::DenseTexture,
        path: path.into(),
        problem: format!(
            "{width} x {height} gives {} texels a metre, and {MOST_TEXELS_A_METRE} show from 2 m",
            grouped(density as u64)
        ),
        saves_draws: 0,
        saves_bytes,
        fix: format!("Shrink it to {new_width} x {new_height}{manner}"),
        paste: mogrify(&format!("-{how} {new_width}x{new_height}"), path)
            .filter(|_| !image.is_special),
    })
}

fn stray(
    folder: &Path,
    image: &TextureFile,
    TextureUse { texture, key }: &TextureUse,
    twins: &[String],
    meshes: &[MeshFile],
) -> Option<Advice> {
    // Where it has both a key and alpha, taking one away is not enough.
    if texture.alpha == Alpha::Opaque || (key.is_some() && image.alpha != Alpha::Opaque) {
        return None;
    }
    let is_this = |other: &Arc<Texture>| Arc::ptr_eq(other, texture);
    // A key is one model's, but the file's alpha shows in every use of it.
    let is_changed = |other: &Arc<Texture>| match key {
        Some(_) => is_this(other),
        None => image.uses.iter().any(|it| Arc::ptr_eq(&it.texture, other)),
    };
    let has_it = |material: &Material| material.textures().any(is_changed);
    let is_cause = |material: &Material| {
        is_drawn_twice(material)
            && material.textures().any(is_this)
            && material.textures().all(|other| is_this(other) || other.alpha == Alpha::Opaque)
    };
    let users: Vec<_> = (meshes.iter())
        .filter(|file| file.state.mesh.surfaces.iter().any(|surface| has_it(&surface.material)))
        .collect();
    let doubled = users.iter().flat_map(|file| {
        let materials = draws_by_material(&file.state.mesh, TimeOfDay::Day);
        materials.filter(|(material, _)| is_cause(material)).map(|(_, draws)| file.shown * draws)
    });
    let saves_draws = doubled.sum::<usize>() / 2;
    if saves_draws == 0 {
        return None;
    }

    let shows_holes = |file: &&MeshFile| {
        let mut faces = file.state.mesh.faces();
        file.shifts
            || faces.any(|face| has_it(face.material) && texture.has_holes_under(face.uvs()))
    };
    let (clear, texels) = (texture.first_holes(), texture.whole_size().element_product() as usize);
    let problem = match clear.first() {
        None => "its alpha is a little short of solid, too little to see".into(),
        Some(UVec2 { x, y })
            if clear.len() <= MOST_STRAYS && clear.len() * STRAY_ONE_IN < texels =>
        {
            format!("it is see-through by {}, from x {x}, y {y}", counted(clear.len(), "texel"))
        }
        Some(_) if !users.iter().any(shows_holes) => "no face shows its see-through texels".into(),
        Some(_) => return None,
    };
    let path = part_path(folder, &image.path);
    let (fix, paste) = match key {
        Some([r, g, b]) => {
            let files = first_of(folder, &users[0].state.path, users.len());
            (format!("Take its colour key, {r}, {g}, {b}, out of {files}"), None)
        }
        None => {
            let commands: Option<Vec<_>> =
                twins.iter().map(|it| mogrify("-alpha off", it)).collect();
            let what = if twins.len() > 1 { "it and its copies" } else { "it" };
            (format!("Save {what} without alpha"), commands.map(|lines| lines.join("\n")))
        }
    };
    Some(Advice { kind: Kind::StrayTexel, path, problem, saves_draws, saves_bytes: 0, fix, paste })
}

fn mogrify(options: &str, path: &str) -> Option<String> {
    let (_, extension) = path.rsplit_once('.')?;
    REWRITABLE.iter().find(|known| extension.eq_ignore_ascii_case(known))?;
    // OpenBVE logs an error for the later kind of BMP that it would otherwise write.
    let kind = if extension.eq_ignore_ascii_case("bmp") { " -define bmp:format=bmp3" } else { "" };
    Some(format!("mogrify {options}{kind} {}", argument(path)?))
}
