//! Textures that are held small.

use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::path::Path;
use std::sync::{Arc, MutexGuard};

use super::cache::lock;
use super::textures::{Content, decode, image_of};
use super::variant::{Original, Pixels, Variant};
use super::{Loaded, Loader};
use crate::Texture;
use crate::texture::{Image, Transparency, cleared_of, is_large};

/// An image that stays whole while the variants of its file are made, one after another.
#[derive(Default)]
pub(super) struct Shared {
    pub(super) is_wanted_again: bool,
    image: Option<(Content, Image, Pixels)>,
}

impl Loader {
    /// Halves each texture as it loads, until it is at most `side` texels across and down, so that
    /// memory does not hold a second copy of all that the graphics adapter holds.
    ///
    /// A renderer gets any larger size from [`Texture::level`], which decodes the file again. It must
    /// multiply by alpha before filtering, as a colour key leaves black. Do not bake with such a loader.
    pub fn holding_textures_within(self, side: u32) -> Self {
        Self { held_side: Some(side), ..self }
    }

    pub(super) fn reduced_file(
        &self,
        path: &Path,
        how: &Transparency,
        shared: &mut Shared,
    ) -> Loaded<Variant> {
        self.check_budget(path)?;
        let (bytes, content) = self.image_file(path)?;
        self.texture_copies.get_or_try(&(content.clone(), how.clone()), || {
            let turn = self.turn_if(is_large(path, &bytes));
            let mask = how.mask.as_deref().map(|mask| decode(mask, &self.image_file(mask)?.0));
            let (image, pixels) = match shared.image.take().filter(|it| it.0 == content) {
                Some((_, image, pixels)) => (image, pixels),
                None => {
                    let image = image_of(Arc::new(decode(path, &bytes)?), &bytes);
                    let pixels = self.pixels_of(&image.texture);
                    (image, pixels)
                }
            };
            if shared.is_wanted_again && turn.is_none() {
                shared.image = Some((content.clone(), image.clone(), pixels));
            }
            let original = Original::of(&image, pixels, how);
            let (whole, is_touched) = changed(image, how, mask.transpose()?, self.keys_as_openbve);
            let pixels = if is_touched { self.pixels_of(&whole) } else { original.pixels };
            let texture = self.hold(pixels, whole, self.decoding_again(path, how));
            Ok(Variant { texture, is_changed: pixels != original.pixels, original })
        })
    }

    fn decoding_again(
        &self,
        path: &Path,
        how: &Transparency,
    ) -> impl Fn() -> Option<Texture> + Send + Sync + RefUnwindSafe + use<> {
        // Reading changes nothing that a panic could leave half done.
        let files = AssertUnwindSafe(Arc::clone(&self.files));
        let (path, how, as_openbve) = (path.to_owned(), how.clone(), self.keys_as_openbve);
        move || {
            let read = |path: &Path| {
                let bytes = files.read(path).ok()?;
                Some((decode(path, &bytes).ok()?, bytes))
            };
            let mask = match &how.mask {
                Some(mask) => Some(read(mask)?.0),
                None => None,
            };
            let (texture, bytes) = read(&path)?;
            let (whole, _) = changed(image_of(Arc::new(texture), &bytes), &how, mask, as_openbve);
            Some(Arc::unwrap_or_clone(whole))
        }
    }

    /// Large images take turns to be whole, however many threads there are.
    pub(super) fn turn_if(&self, is_large: bool) -> Option<MutexGuard<'_, ()>> {
        (is_large && self.held_side.is_some()).then(|| lock(&self.large_turn))
    }

    /// Keeps as much of an image as this loader holds. `make` gives all of it again.
    pub(super) fn hold(
        &self,
        pixels: Pixels,
        whole: Arc<Texture>,
        make: impl Fn() -> Option<Texture> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Arc<Texture> {
        self.intern(pixels, whole.reduced(self.held_side.unwrap_or(u32::MAX), make))
    }
}

/// Also returns whether any pixel was written to.
fn changed(
    image: Image,
    how: &Transparency,
    mask: Option<Texture>,
    as_openbve: bool,
) -> (Arc<Texture>, bool) {
    let is_key_alone = *how == Transparency { key: how.key, ..Transparency::default() };
    match how.key.map(|key| key.color(&image)).filter(|_| is_key_alone && !as_openbve) {
        // Nothing that is drawn takes colour from a clear pixel, so no copy need be filled in.
        Some(key) => cleared_of(image.texture, key),
        None => match how.apply(&image, mask.as_ref(), as_openbve) {
            Some(changed) => (changed.into(), true),
            None => (image.texture, false),
        },
    }
}
