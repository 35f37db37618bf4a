//! Textures: decoded once each, and kept once each.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Loader;
use super::cache::lock;
use crate::files::normalize;
use crate::texture::{self, Image, Transparency};
use crate::{Diagnostic, Texture, limits};

impl Loader {
    /// Loads an image, whose format is known by its content.
    pub fn texture(&self, path: &Path) -> Result<Arc<Texture>, Diagnostic> {
        self.image(path).map(|image| image.texture)
    }

    /// The image with a model's transparency applied.
    pub(crate) fn texture_with(
        &self,
        path: &Path,
        transparency: &Transparency,
    ) -> Result<Arc<Texture>, Diagnostic> {
        self.textures.get_or_make(&(path.to_owned(), transparency.clone()), || {
            let image = self.image(path)?;
            let mask = transparency.mask.as_deref().map(|mask| self.texture(mask)).transpose()?;
            self.check_budget(path)?;
            Ok(match transparency.apply(&image, mask.as_deref(), self.keys_as_openbve) {
                Some(changed) => self.intern(changed),
                None => image.texture,
            })
        })
    }

    pub(super) fn image(&self, path: &Path) -> Result<Image, Diagnostic> {
        let path = normalize(path);
        self.images.get_or_make(&path, || {
            self.check_budget(&path)?;
            let bytes = self.bytes(&path)?;
            let decoded =
                texture::decode(&path, &bytes).map_err(|why| Diagnostic::error(&path, why))?;
            Ok(Image {
                texture: self.intern(decoded),
                palette: texture::bmp_palette(&bytes).into(),
                lacks_alpha: texture::lacks_alpha(&bytes),
            })
        })
    }

    /// An image that lies inside the file `holder`.
    pub(crate) fn embedded_texture(
        &self,
        holder: &Path,
        bytes: &[u8],
    ) -> Result<Arc<Texture>, Diagnostic> {
        self.check_budget(holder)?;
        let decoded =
            texture::decode(holder, bytes).map_err(|why| Diagnostic::error(holder, why))?;
        Ok(self.intern(decoded))
    }

    /// A texture that the reader of `holder` makes from others.
    pub(crate) fn made_texture(
        &self,
        holder: &Path,
        make: impl FnOnce() -> Texture,
    ) -> Result<Arc<Texture>, Diagnostic> {
        self.check_budget(holder).map(|()| self.intern(make()))
    }

    /// A texture that is still in use is found again by its pixels, so it is never held twice.
    pub(super) fn release_textures(&self) {
        self.images.retain(|_| false);
        self.textures.retain(|_| false);
        let mut distinct = lock(&self.distinct);
        distinct.retain(|_, alike| {
            alike.retain(|texture| Arc::strong_count(texture) > 1);
            !alike.is_empty()
        });
        let texels: usize = distinct.values().flatten().map(|texture| texture.pixels.len()).sum();
        self.texture_bytes.store(4 * texels as u64, Relaxed);
    }

    fn check_budget(&self, path: &Path) -> Result<(), Diagnostic> {
        if self.texture_bytes.load(Relaxed) <= limits::TEXTURE_BYTES {
            return Ok(());
        }
        let limit = limits::TEXTURE_BYTES >> 30;
        Err(Diagnostic::error(path, format!("over the limit of {limit} GiB of decoded textures")))
    }

    fn intern(&self, texture: Texture) -> Arc<Texture> {
        let bytes = texture.pixels.as_flattened();
        let hash = self.hasher.hash_one((texture.width, bytes));
        let mut distinct = lock(&self.distinct);
        let alike = distinct.entry(hash).or_default();
        alike.iter().find(|known| ***known == texture).cloned().unwrap_or_else(|| {
            self.texture_bytes.fetch_add(4 * texture.pixels.len() as u64, Relaxed);
            let texture = Arc::new(texture);
            alike.push(Arc::clone(&texture));
            texture
        })
    }
}
