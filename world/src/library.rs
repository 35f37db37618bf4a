//! The shapes and textures that a world's draw lists refer to.

use std::collections::HashMap;
use std::sync::Arc;

use railod_mesh::Texture;
use railod_tiers::Settings;
use slotmap::SlotMap;

use crate::ids::{ShapeId, TextureId};
use crate::shape::DrawShape;

/// What a renderer uploads. A world makes a new one whenever it gains or loses a shape or a texture,
/// and [`changes_since`](Self::changes_since) tells what to upload and what to free.
#[derive(Clone, Debug, Default)]
pub struct Library {
    /// What [`Batch::shape`](crate::Batch::shape) names.
    pub shapes: SlotMap<ShapeId, Arc<DrawShape>>,
    /// The preset's figures, for the mip bias and the texture size cap.
    pub settings: Option<Settings>,
    pub(crate) images: SlotMap<TextureId, Arc<Texture>>,
    pub(crate) image_at: HashMap<usize, TextureId>,
    /// Shared by all the libraries of one world, whose ids mean nothing in another.
    lineage: Arc<()>,
}

/// How one [`Library`] differs from an earlier one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LibraryChanges {
    /// Whether nothing of the earlier one can be kept: it is another world's, or has another texture size cap.
    pub is_fresh: bool,
    /// Free these first.
    pub removed_shapes: Vec<ShapeId>,
    /// And these.
    pub removed_textures: Vec<TextureId>,
    /// Then upload these.
    pub added_textures: Vec<TextureId>,
    /// And these, which may use any texture.
    pub added_shapes: Vec<ShapeId>,
}

impl Library {
    /// A texture, with the number of times to halve it before it is uploaded, as [`Texture::level`] does.
    pub fn texture(&self, id: TextureId) -> Option<(&Arc<Texture>, u32)> {
        self.images.get(id).map(|texture| (texture, halvings(texture, self.settings.as_ref())))
    }

    /// The id of a texture that one of its shapes uses.
    pub fn texture_id(&self, texture: &Arc<Texture>) -> Option<TextureId> {
        self.image_at.get(&Arc::as_ptr(texture).addr()).copied()
    }

    /// Every [texture](Self::texture), once each.
    pub fn textures(&self) -> Vec<(&Arc<Texture>, u32)> {
        self.images.keys().filter_map(|id| self.texture(id)).collect()
    }

    /// The bytes of the textures, mip maps included. A renderer that packs them needs somewhat more.
    pub fn texture_bytes(&self) -> u64 {
        self.textures().into_iter().map(|(texture, halvings)| texture.bytes(halvings)).sum()
    }

    /// What a renderer that holds `earlier` must do to hold this. It may have skipped any number between.
    pub fn changes_since(&self, earlier: &Self) -> LibraryChanges {
        fn missing<K: slotmap::Key, V>(
            from: &SlotMap<K, V>,
            other: Option<&SlotMap<K, V>>,
        ) -> Vec<K> {
            from.keys().filter(|&id| other.is_none_or(|other| !other.contains_key(id))).collect()
        }
        let cap = |library: &Self| library.settings.and_then(|settings| settings.texture_size_cap);
        let is_kept = Arc::ptr_eq(&self.lineage, &earlier.lineage) && cap(self) == cap(earlier);
        LibraryChanges {
            is_fresh: !is_kept,
            removed_shapes: missing(&earlier.shapes, is_kept.then_some(&self.shapes)),
            removed_textures: missing(&earlier.images, is_kept.then_some(&self.images)),
            added_textures: missing(&self.images, is_kept.then_some(&earlier.images)),
            added_shapes: missing(&self.shapes, is_kept.then_some(&earlier.shapes)),
        }
    }
}

pub(crate) fn halvings(texture: &Texture, settings: Option<&Settings>) -> u32 {
    let size = texture.whole_size();
    settings.map_or(0, |settings| settings.texture_halvings(size.x, size.y))
}
