//! Which image files some meshes use, and how densely.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::Loader;
use super::variant::Variant;
use crate::texture::{AlphaUse, Key, Transparency};
use crate::{Alpha, Mesh, Texture};

/// A texture is as dense as it is on all but this share of its area. The least would let one
/// stretched sliver speak for it, and the mean would hide a wall behind many small labels.
const COARSER_SHARE: f64 = 0.25;

/// An image file, and what models make of it.
#[derive(Clone, Debug)]
pub struct TextureFile {
    /// The file.
    pub path: PathBuf,
    /// Its width and height.
    pub size: [u32; 2],
    /// What its own alpha channel holds, with no colour key applied.
    pub alpha: Alpha,
    /// The place in the list of the first file with the same pixels, which may be this one.
    pub same_as: usize,
    /// Empty unless it is a paletted BMP.
    pub palette: Arc<[[u8; 3]]>,
    /// One for each different result of a colour key or a mask.
    pub uses: Vec<TextureUse>,
    /// Every colour that some model cuts out of it, whether or not a texel has that colour.
    pub keys: Vec<[u8; 3]>,
    /// Whether it has or is a mask, takes its key from a corner, has its alpha tested or ignored,
    /// or is a signal's glow.
    pub is_special: bool,
    /// Texels to a metre. `None` if each face takes one colour from it.
    pub density: Option<f32>,
}

/// An image as some materials hold it.
#[derive(Clone, Debug)]
pub struct TextureUse {
    /// What the materials hold. Files with the same pixels share it.
    pub texture: Arc<Texture>,
    /// The colour that was cut out.
    pub key: Option<[u8; 3]>,
}

impl TextureFile {
    /// The memory that it takes in a simulator that knows textures by their paths, with mip maps,
    /// after it has been halved some times.
    pub fn bytes(&self, halvings: u32) -> u64 {
        self.uses.iter().map(|it| it.texture.bytes(halvings)).sum()
    }
}

impl Loader {
    /// The files behind the textures of some meshes, by path. The meshes are ones that this loader
    /// has loaded since it last [released](Self::release_unused) anything.
    pub fn texture_files<'a>(
        &self,
        meshes: impl IntoIterator<Item = &'a Mesh>,
    ) -> Vec<TextureFile> {
        let patches = patches(meshes);
        let mut loaded = BTreeMap::<_, Vec<_>>::new();
        for ((path, how), variant) in self.textures.finished() {
            loaded.entry(path).or_default().extend(variant.ok().map(|variant| (how, variant)));
        }
        let masks: HashSet<&Path> =
            loaded.values().flatten().filter_map(|(how, _)| how.mask.as_deref()).collect();

        let is_used = |it: &&Variant| patches.contains_key(&Arc::as_ptr(&it.texture));
        let (mut files, mut firsts) = (Vec::new(), HashMap::new());
        for (path, ways) in &loaded {
            let variants = ways.iter().map(|(_, variant)| variant);
            let Some(Variant { texture, original, .. }) = variants.clone().find(is_used) else {
                continue;
            };
            let mut keys: Vec<_> = variants.clone().filter_map(|it| it.original.key).collect();
            keys.sort_unstable();
            keys.dedup();
            let as_use = |it: &Variant| TextureUse {
                texture: Arc::clone(&it.texture),
                key: it.original.key.filter(|_| it.is_changed),
            };
            let mut uses: Vec<_> = variants.filter(is_used).map(as_use).collect();
            uses.sort_by_key(|it| it.key);
            uses.dedup_by(|a, b| Arc::ptr_eq(&a.texture, &b.texture));
            let is_special = |how: &Transparency| {
                let changes_alpha = how.mask.is_some() || how.alpha != AlphaUse::Blend;
                changes_alpha || how.key == Some(Key::TopLeft) || how.inverts_lightness
            };
            let own = uses.iter().flat_map(|it| &patches[&Arc::as_ptr(&it.texture)]);
            files.push(TextureFile {
                path: path.clone(),
                is_special: masks.contains(&**path) || ways.iter().any(|(how, _)| is_special(how)),
                density: density(own.copied().collect()),
                size: texture.whole_size().into(),
                alpha: original.alpha,
                same_as: *firsts.entry(original.pixels).or_insert(files.len()),
                palette: Arc::clone(&original.palette),
                uses,
                keys,
            });
        }
        files
    }
}

/// A textured triangle.
#[derive(Clone, Copy)]
struct Patch {
    density: f32,
    area: f64,
}

fn patches<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> HashMap<*const Texture, Vec<Patch>> {
    let (mut seen, mut patches) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
    for mesh in meshes.into_iter().filter(|&mesh| seen.insert(std::ptr::from_ref(mesh))) {
        for surface in &mesh.surfaces {
            for texture in surface.material.textures() {
                let own = mesh.faces_of(surface).filter_map(|face| {
                    let [a, b, c] = face.uvs().map(|uv| uv * texture.whole_size().as_vec2());
                    let area = face.area_vector().length();
                    let density = ((b - a).perp_dot(c - a).abs() / 2.0 / area).sqrt();
                    density.is_normal().then_some(Patch { density, area: area.into() })
                });
                patches.entry(Arc::as_ptr(texture)).or_default().extend(own);
            }
        }
    }
    patches
}

fn density(mut patches: Vec<Patch>) -> Option<f32> {
    patches.sort_by(|a, b| a.density.total_cmp(&b.density));
    let mut left = COARSER_SHARE * patches.iter().map(|patch| patch.area).sum::<f64>();
    patches.into_iter().find_map(|patch| {
        left -= patch.area;
        (left < 0.0).then_some(patch.density)
    })
}
