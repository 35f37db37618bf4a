//! Textures: decoded once each, and kept once each.

use std::hash::BuildHasher;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::lock;
use super::reduced::Shared;
use super::variant::{Original, Pixels, Variant};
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
            None => self.image(path).map(|(image, _)| image.texture),
        }
    }

    /// The image with a model's transparency applied.
    pub(crate) fn texture_with(
        &self,
        path: &Path,
        transparency: &Transparency,
    ) -> Result<Arc<Texture>, Diagnostic> {
        self.variant(path, transparency, &mut Shared::default()).map(|variant| variant.texture)
    }

    /// Loads a file under several transparencies, and decodes it once.
    pub(super) fn load_variants<'a>(
        &self,
        path: &Path,
        ways: impl ExactSizeIterator<Item = &'a Transparency>,
    ) {
        let (mut shared, count) = (Shared::default(), ways.len());
        for (how, place) in ways.zip(1..) {
            shared.is_wanted_again = place < count;
            _ = self.variant(path, how, &mut shared);
        }
    }

    fn variant(&self, path: &Path, how: &Transparency, shared: &mut Shared) -> Loaded<Variant> {
        let key = (path.to_owned(), how.clone());
        self.textures.get_or_make(&key, || match self.inherit(&key) {
            Some(variant) => Ok(variant),
            None if self.held_side.is_some() => self.reduced_file(&normalize(path), how, shared),
            None => self.whole_file(path, how),
        })
    }

    fn whole_file(&self, path: &Path, how: &Transparency) -> Loaded<Variant> {
        let (image, pixels) = self.image(path)?;
        let mask = how.mask.as_deref().map(|mask| self.texture(mask)).transpose()?;
        self.check_budget(path)?;
        let texture = match how.apply(&image, mask.as_deref(), self.keys_as_openbve) {
            Some(changed) => self.intern(self.pixels_of(&changed), changed.into()),
            None => Arc::clone(&image.texture),
        };
        let is_changed = !Arc::ptr_eq(&texture, &image.texture);
        Ok(Variant { texture, is_changed, original: Original::of(&image, pixels, how) })
    }

    fn image(&self, path: &Path) -> Loaded<(Image, Pixels)> {
        let path = normalize(path);
        self.images.get_or_make(&path, || {
            self.check_budget(&path)?;
            let (bytes, content) = self.image_file(&path)?;
            let decoded = || {
                let whole = decode(&path, &bytes)?;
                let pixels = self.pixels_of(&whole);
                Ok((image_of(self.intern(pixels, whole.into()), &bytes), pixels))
            };
            self.image_copies.get_or_try(&content, || {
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
        Ok(self.hold(self.pixels_of(&whole), whole.into(), move || decode(&holder, &bytes).ok()))
    }

    /// A texture that the reader of `holder` makes from others.
    pub(crate) fn made_texture(
        &self,
        holder: &Path,
        make: impl Fn() -> Texture + Send + Sync + RefUnwindSafe + 'static,
    ) -> Loaded<Arc<Texture>> {
        self.check_budget(holder)?;
        let whole = make();
        Ok(self.hold(self.pixels_of(&whole), whole.into(), move || Some(make())))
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
        self.inherited_models.retain(|_| false);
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

    pub(super) fn pixels_of(&self, whole: &Texture) -> Pixels {
        Pixels(self.hasher.hash_one((whole.width, whole.pixels.as_flattened())))
    }

    /// Shares what is held of an image with every other image of the same pixels.
    pub(super) fn intern(&self, pixels: Pixels, texture: Arc<Texture>) -> Arc<Texture> {
        let mut distinct = lock(&self.distinct);
        let alike = distinct.entry(pixels).or_default();
        alike.iter().find(|known| known.top() == texture.top()).cloned().unwrap_or_else(|| {
            self.texture_bytes.fetch_add(whole_bytes(&texture), Relaxed);
            alike.push(Arc::clone(&texture));
            texture
        })
    }
}

fn whole_bytes(texture: &Texture) -> u64 {
    4 * u64::from(texture.whole_size().x) * u64::from(texture.whole_size().y)
}
