//! The shapes and textures that a world's draw lists refer to.

use std::collections::HashSet;
use std::sync::Arc;

use railod_models::Texture;
use railod_tiers::Settings;

use crate::Shape;

/// What a renderer uploads once. A world makes a new one whenever it gains a shape or a texture.
#[derive(Clone, Debug, Default)]
pub struct Library {
    /// What [`Batch::shape`](crate::Batch::shape) counts in.
    pub shapes: Vec<Arc<Shape>>,
    /// The textures of projected lights.
    pub beams: Vec<Arc<Texture>>,
    /// The preset's figures, for the mip bias and the texture size cap.
    pub settings: Option<Settings>,
}

impl Library {
    /// Each texture once, with the number of times to halve it before it is uploaded.
    pub fn textures(&self) -> Vec<(&Arc<Texture>, u32)> {
        capped(
            self.shapes.iter().flat_map(|shape| shape.textures()).chain(&self.beams),
            self.settings.as_ref(),
        )
    }

    /// The video memory that the textures need, mip maps included.
    pub fn texture_bytes(&self) -> u64 {
        bytes_of(&self.textures())
    }
}

pub(crate) fn capped<'a>(
    textures: impl Iterator<Item = &'a Arc<Texture>>,
    settings: Option<&Settings>,
) -> Vec<(&'a Arc<Texture>, u32)> {
    let mut seen = HashSet::new();
    let halvings = |texture: &Texture| {
        settings.map_or(0, |s| s.texture_halvings(texture.width, texture.height))
    };
    textures
        .filter(|texture| seen.insert(Arc::as_ptr(texture)))
        .map(|texture| (texture, halvings(texture)))
        .collect()
}

pub(crate) fn bytes_of(textures: &[(&Arc<Texture>, u32)]) -> u64 {
    let chain = |&(texture, halvings): &(&Arc<Texture>, u32)| {
        let (width, height) = (u64::from(texture.width), u64::from(texture.height));
        (halvings..=width.max(height).ilog2())
            .map(move |level| 4 * (width >> level).max(1) * (height >> level).max(1))
    };
    textures.iter().flat_map(chain).sum()
}
