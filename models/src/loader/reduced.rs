//! Textures that are only to be drawn, and so are held small.

use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::path::Path;
use std::sync::{Arc, MutexGuard};

use super::cache::lock;
use super::textures::{decode, image_of};
use super::{Loaded, Loader};
use crate::Texture;
use crate::texture::{Transparency, cleared_of, is_large};

impl Loader {
    /// Halves each texture as it loads, until it is at most `side` texels across and down, so that
    /// memory does not hold a second copy of all that the graphics adapter holds.
    ///
    /// A renderer gets any larger size from [`Texture::level`], which decodes the file again. It must
    /// multiply by alpha before filtering, as a colour key leaves black. Do not bake with such a loader.
    pub fn holding_textures_within(self, side: u32) -> Self {
        Self { held_side: Some(side), ..self }
    }

    pub(super) fn reduced_file(&self, path: &Path, how: &Transparency) -> Loaded<Arc<Texture>> {
        self.check_budget(path)?;
        let ((bytes, content), as_openbve) = (self.image_file(path)?, self.keys_as_openbve);
        self.texture_copies.get_or_try(&(content, how.clone()), || {
            let _turn = self.turn_if(is_large(path, &bytes));
            let mask = how.mask.as_deref().map(|mask| decode(mask, &self.image_file(mask)?.0));
            let whole = changed(decode(path, &bytes)?, &bytes, how, mask.transpose()?, as_openbve);
            // Reading changes nothing that a panic could leave half done.
            let files = AssertUnwindSafe(Arc::clone(&self.files));
            let (path, how) = (path.to_owned(), how.clone());
            Ok(self.hold(whole, move || {
                let read = |path: &Path| {
                    let bytes = files.read(path).ok()?;
                    Some((decode(path, &bytes).ok()?, bytes))
                };
                let mask = match &how.mask {
                    Some(mask) => Some(read(mask)?.0),
                    None => None,
                };
                read(&path).map(|(image, bytes)| changed(image, &bytes, &how, mask, as_openbve))
            }))
        })
    }

    /// Large images take turns to be whole, however many threads there are.
    pub(super) fn turn_if(&self, is_large: bool) -> Option<MutexGuard<'_, ()>> {
        (is_large && self.held_side.is_some()).then(|| lock(&self.large_turn))
    }

    /// Keeps as much of an image as this loader holds. `make` gives all of it again.
    pub(super) fn hold(
        &self,
        whole: Texture,
        make: impl Fn() -> Option<Texture> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Arc<Texture> {
        self.intern_as(whole, |whole| whole.reduced(self.held_side.unwrap_or(u32::MAX), make))
    }
}

fn changed(
    texture: Texture,
    file: &[u8],
    how: &Transparency,
    mask: Option<Texture>,
    as_openbve: bool,
) -> Texture {
    let image = image_of(Arc::new(texture), file);
    let is_key_alone = *how == Transparency { key: how.key, ..Transparency::default() };
    if let Some(key) = how.key.filter(|_| is_key_alone && !as_openbve) {
        // Nothing that is drawn takes colour from a clear pixel, so no copy need be filled in.
        let key = key.color(&image);
        return cleared_of(Arc::unwrap_or_clone(image.texture), key);
    }
    let changed = how.apply(&image, mask.as_ref(), as_openbve);
    changed.unwrap_or_else(|| Arc::unwrap_or_clone(image.texture))
}
