//! What a model makes of an image file.

use std::sync::Arc;

use crate::texture::{Image, Transparency};
use crate::{Alpha, Texture};

/// Tells images with the same pixels from all others, within one loader and those that reuse it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pixels(pub(super) u64);

/// A file's texture under one [`Transparency`].
#[derive(Clone)]
pub(super) struct Variant {
    pub(super) texture: Arc<Texture>,
    /// Whether its pixels differ from the file's.
    pub(super) is_changed: bool,
    pub(super) original: Original,
}

/// What is remembered of the file's own pixels, which may not be kept.
#[derive(Clone)]
pub(super) struct Original {
    pub(super) pixels: Pixels,
    pub(super) alpha: Alpha,
    pub(super) palette: Arc<[[u8; 3]]>,
    /// The colour that the variant's key stands for in it.
    pub(super) key: Option<[u8; 3]>,
}

impl Original {
    pub(super) fn of(image: &Image, pixels: Pixels, how: &Transparency) -> Self {
        let (alpha, palette) = (image.texture.alpha, Arc::clone(&image.palette));
        Self { pixels, alpha, palette, key: how.key.map(|key| key.color(image)) }
    }
}
