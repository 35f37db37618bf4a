//! Textures: decoded once each, and kept once each.

use std::hash::BuildHasher;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::lock;
use super::{Loaded, Loader};
use crate::files::normalize;
use crate::texture::{self, Image, Transparency};
use crate::{Diagnostic, Texture, limits};

/// Tells files with the same bytes from all others.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Content {
    length: usize,
    /// Of the bytes and the extension, which alone tells a TGA.
    hash: u64,
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Loaded<Texture> {
    texture::decode(path, bytes).map_err(|why| Diagnostic::error(path, why))
}

pub(super) fn image_of(texture: Arc<Texture>, file: &[u8]) -> Image {
    let palette = texture::bmp_palette(file).into();
    Image { texture, palette, lacks_alpha: texture::lacks_alpha(file) }
}

impl Loader {
    /// Loads an image, whose format is known by its content.
    pub fn texture(&self, path: &Path) -> Result<Arc<Texture>, Diagnostic> {
        match self.held_side {
            Some(_) => self.texture_with(&normalize(path), &Transparency::default()),
            None => self.image(path).map(|image| image.texture),
        }
    }

    /// The image with a model's transparency applied.
    pub(crate) fn texture_with(
        &self,
        path: &Path,
        transparency: &Transparency,
    ) -> Result<Arc<Texture>, Diagnostic> {
        self.textures.get_or_make(&(path.to_owned(), transparency.clone()), || {
            if let Some(texture) = self.inherit(path, transparency) {
                return Ok(texture);
            } else if self.held_side.is_some() {
                return self.reduced_file(&normalize(path), transparency);
            }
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
            let (bytes, content) = self.image_file(&path)?;
            self.image_copies.get_or_try(&content, || {
                let decoded = || Ok(image_of(self.intern(decode(&path, &bytes)?), &bytes));
                self.inherited_images.get(&content).map_or_else(decoded, Ok)
            })
        })
    }

    pub(super) fn image_file(&self, path: &Path) -> Loaded<(Vec<u8>, Content)> {
        let bytes = self.bytes(path)?;
        let content = self.content(path, &bytes);
        self.contents.get_or_make(&normalize(path), || content.clone());
        Ok((bytes, content))
    }

    pub(super) fn content(&self, path: &Path, bytes: &[u8]) -> Content {
        Content { length: bytes.len(), hash: self.hasher.hash_one((path.extension(), bytes)) }
    }

    /// An image that lies inside the file `holder`.
    pub(crate) fn embedded_texture(&self, holder: &Path, bytes: Arc<[u8]>) -> Loaded<Arc<Texture>> {
        self.check_budget(holder)?;
        let _turn = self.turn_if(texture::is_large(holder, &bytes));
        let (whole, holder) = (decode(holder, &bytes)?, holder.to_owned());
        Ok(self.hold(whole, move || decode(&holder, &bytes).ok()))
    }

    /// A texture that the reader of `holder` makes from others.
    pub(crate) fn made_texture(
        &self,
        holder: &Path,
        make: impl Fn() -> Texture + Send + Sync + RefUnwindSafe + 'static,
    ) -> Loaded<Arc<Texture>> {
        self.check_budget(holder).map(|()| self.hold(make(), move || Some(make())))
    }

    /// A texture that is still in use is found again by its pixels, so it is never held twice.
    pub(super) fn release_textures(&self) {
        self.images.retain(|_| false);
        self.textures.retain(|_| false);
        self.image_copies.retain(|_| false);
        self.texture_copies.retain(|_| false);
        self.contents.retain(|_| false);
        self.inherited.retain(|_| false);
        self.inherited_images.retain(|_| false);
        self.keep_distinct(|texture| Arc::strong_count(texture) > 1);
    }

    pub(super) fn keep_distinct(&self, is_kept: impl Fn(&Arc<Texture>) -> bool) {
        let mut distinct = lock(&self.distinct);
        distinct.retain(|_, alike| {
            alike.retain(&is_kept);
            !alike.is_empty()
        });
        let bytes = distinct.values().flatten().map(|texture| whole_bytes(texture)).sum();
        self.texture_bytes.store(bytes, Relaxed);
    }

    pub(super) fn check_budget(&self, path: &Path) -> Result<(), Diagnostic> {
        if self.texture_bytes.load(Relaxed) <= limits::TEXTURE_BYTES {
            return Ok(());
        }
        let limit = limits::TEXTURE_BYTES >> 30;
        Err(Diagnostic::error(path, format!("over the limit of {limit} GiB of decoded textures")))
    }

    fn intern(&self, whole: Texture) -> Arc<Texture> {
        self.intern_as(whole, |whole| whole)
    }

    /// Shares what `held` leaves of an image with every other image of the same pixels.
    pub(super) fn intern_as(
        &self,
        whole: Texture,
        held: impl FnOnce(Texture) -> Texture,
    ) -> Arc<Texture> {
        let hash = self.hasher.hash_one((whole.width, whole.pixels.as_flattened()));
        let texture = held(whole);
        let mut distinct = lock(&self.distinct);
        let alike = distinct.entry(hash).or_default();
        alike.iter().find(|known| known.top() == texture.top()).cloned().unwrap_or_else(|| {
            self.texture_bytes.fetch_add(whole_bytes(&texture), Relaxed);
            let texture = Arc::new(texture);
            alike.push(Arc::clone(&texture));
            texture
        })
    }
}

fn whole_bytes(texture: &Texture) -> u64 {
    4 * u64::from(texture.whole_size().x) * u64::from(texture.whole_size().y)
}
