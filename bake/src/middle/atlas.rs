//! Copies the used part of each texture into one small one.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use railod_mesh::{Blend, Cell, Material, Mesh, Texture, Vertex, pack};

use super::{Surface, mesh_of, texture_span};

const SIZES: [[usize; 2]; 5] = [[256, 128], [512, 256], [1024, 512], [1024, 1024], [2048, 2048]];
const BORDER: usize = 3;
/// A screen has 15 at the nearest distance that a baked level starts at.
const TEXELS_A_METRE: f32 = 24.0;

/// The rectangle of a texture that a surface uses.
struct Patch {
    from: Vec2,
    size: Vec2,
    /// How many texels it deserves.
    texels: Vec2,
}

impl Patch {
    /// Also moves each triangle of a repeating texture to the first repeat.
    fn of((material, triangles): &mut Surface, texture_size: Vec2) -> Self {
        let repeats = glam::BVec2::from_array(material.repeat);
        for corners in triangles.iter_mut() {
            let least = corners[0].uv.min(corners[1].uv).min(corners[2].uv);
            corners.iter_mut().for_each(|corner| {
                corner.uv -= Vec2::select(repeats, (least + 1e-3).floor(), Vec2::ZERO)
            });
        }
        let uvs = || triangles.as_flattened().iter().map(|corner| corner.uv);
        let from = uvs().fold(Vec2::MAX, Vec2::min);
        let size = (uvs().fold(Vec2::MIN, Vec2::max) - from).max(Vec2::splat(1e-4));
        let texels = size * (texture_span(triangles) * TEXELS_A_METRE).min(texture_size);
        Self { from, size, texels: texels.max(Vec2::ONE).min(Vec2::splat(1000.0)) }
    }
}

/// The same surfaces with at most two textures: one with holes, and one for glass and glows. A
/// simulator blends and sorts every face whose texture has any partly clear texel.
pub(super) fn with_atlases(mut surfaces: Vec<Surface>) -> Mesh {
    let mut materials: Vec<Material> =
        surfaces.iter().map(|(material, _)| untextured(material)).collect();
    for blended in [false, true] {
        let belongs = |material: &Material| {
            matches!(material.blend(), Blend::Glass | Blend::Additive) == blended
        };
        let members =
            surfaces.iter_mut().zip(&mut materials).filter(|((material, _), _)| belongs(material));
        share_atlas(members.filter(|((material, _), _)| material.day.is_some()).collect(), blended);
    }
    let triangles = surfaces.into_iter().map(|(_, triangles)| triangles);
    mesh_of(materials.into_iter().zip(triangles).collect()).joined()
}

fn untextured(material: &Material) -> Material {
    let Material { color, emissive, unlit, .. } = *material;
    // B3D has no word for unlit, but full emission looks the same.
    let emissive = if unlit { emissive.max(color.truncate()) } else { emissive };
    Material { emissive, day: None, night: None, repeat: [false; 2], unlit: false, ..*material }
}

/// Gives each surface's new material the atlas, and moves its coordinates there.
fn share_atlas(mut members: Vec<(&mut Surface, &mut Material)>, blended: bool) -> Option<()> {
    let textures: Vec<_> =
        members.iter().map(|((material, _), _)| material.day.clone()).collect::<Option<_>>()?;
    let patches: Vec<Patch> = members
        .iter_mut()
        .zip(&textures)
        .map(|((surface, _), texture)| Patch::of(surface, texture.size()))
        .collect();
    let extents: Vec<Vec2> = patches.iter().map(|patch| patch.texels).collect();
    let needed = extents
        .iter()
        .map(|extent| (extent + 2.0 * BORDER as f32).element_product())
        .reduce(|a, b| a + b)?;
    let widest = extents.iter().map(|extent| extent.x).fold(0.0, f32::max);
    let is_roomy =
        |&[width, height]: &[usize; 2]| (width * height) as f32 >= needed && width as f32 >= widest;
    let mut sizes = SIZES.into_iter().filter(|size| is_roomy(size) || size[1] >= 1024);
    let (size, cells) = sizes.find_map(|size| Some((size, pack(&extents, size, BORDER, 1.0)?)))?;

    let mut colors = vec![Vec4::W; size[0] * size[1]];
    for ((((material, triangles), _), texture), (patch, cell)) in
        members.iter_mut().zip(&textures).zip(patches.iter().zip(cells))
    {
        let Cell { corner, size: [width, height] } = cell;
        let origin = Vec2::from_array(corner.map(|at| (at + BORDER) as f32));
        let step = patch.size / Vec2::from_array(cell.size.map(|side| (side - 2 * BORDER) as f32));
        let footprint = (step * texture.size()).max_element() / 2.0;
        for (x, y) in (corner[1]..corner[1] + height)
            .flat_map(|y| (corner[0]..corner[0] + width).map(move |x| (x, y)))
        {
            let taps = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]].map(|tap| {
                let along = (Vec2::new(x as f32, y as f32) + Vec2::from(tap) - origin) * step;
                let texel = texture.sample(
                    patch.from + along.clamp(Vec2::ZERO, patch.size),
                    footprint,
                    material.repeat,
                );
                (texel * texel.w).with_w(texel.w)
            });
            let sum: Vec4 = taps.into_iter().sum();
            let alpha = if blended { sum.w / 4.0 } else { f32::from(sum.w >= 2.0) };
            colors[y * size[0] + x] = (sum / sum.w.max(1e-6)).with_w(alpha);
        }
        let moved = |vertex: &Vertex| {
            (origin + (vertex.uv - patch.from) / step)
                / Vec2::from_array(size.map(|side| side as f32))
        };
        triangles.as_flattened_mut().iter_mut().for_each(|vertex| vertex.uv = moved(vertex));
    }
    let atlas = Arc::new(Texture::from_stored(size[0] as u32, size[1] as u32, colors));
    for (_, material) in members {
        material.day = Some(Arc::clone(&atlas));
    }
    Some(())
}
