//! Loading again without decoding or parsing again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::Loader;
use super::cache::lock;
use super::models::Pending;
use super::textures::Content;
use super::variant::Variant;
use crate::files::normalize;
use crate::texture::Transparency;

fn files_of<'a>(path: &'a Path, how: &'a Transparency) -> impl Iterator<Item = PathBuf> {
    [path].into_iter().chain(how.mask.as_deref()).map(normalize)
}

impl Loader {
    /// Takes over each of an earlier loader's textures whose files still hold the same bytes. They
    /// stay the same `Arc`s, so a renderer need not upload them again either. Unless it
    /// [holds them small](Self::holding_textures_within), copies of those files are not decoded either.
    /// A B3D or CSV model that has not changed, and has no faults, is not parsed again.
    ///
    /// Call it after the other settings, and before loading anything.
    pub fn reusing(self, earlier: &Self) -> Self {
        if (self.held_side, self.keys_as_openbve) != (earlier.held_side, earlier.keys_as_openbve) {
            return self;
        }
        let distinct = lock(&earlier.distinct).clone().into();
        let loader = Self { hasher: earlier.hasher.clone(), distinct, ..self };
        let is_unchanged = |(path, content): &(PathBuf, _)| {
            loader.files.read(path).is_ok_and(|bytes| loader.content(path, &bytes) == *content)
        };
        let contents = earlier.contents.finished().into_par_iter().filter(is_unchanged);
        let contents: Vec<_> = contents.collect();
        let contents: HashMap<_, _> = contents.into_iter().collect();

        let textures = earlier.textures.finished().into_iter();
        let mut textures: Vec<_> = textures.filter_map(|(key, it)| Some((key, it.ok()?))).collect();
        // Files with the same pixels share a texture, which may decode any one of them again.
        let changed = (textures.iter())
            .filter(|((path, how), _)| files_of(path, how).any(|it| !contents.contains_key(&it)));
        let changed: HashSet<_> = changed.map(|(_, it)| Arc::as_ptr(&it.texture)).collect();
        textures.retain(|(_, it)| !changed.contains(&Arc::as_ptr(&it.texture)));

        let mut kept: HashSet<_> =
            textures.iter().map(|(_, it)| Arc::as_ptr(&it.texture)).collect();
        // A reduced loader's may be ones that decode a file again.
        let images =
            earlier.image_copies.finished().into_iter().filter(|_| loader.held_side.is_none());
        for (content, image) in images.filter_map(|(content, image)| Some((content, image?))) {
            kept.insert(Arc::as_ptr(&image.0.texture));
            loader.inherited_images.get_or_make(&content, || image);
        }
        loader.keep_distinct(|texture| kept.contains(&Arc::as_ptr(texture)));
        for (key, variant) in textures {
            for file in files_of(&key.0, &key.1) {
                loader.contents.get_or_make(&file, || contents[&file].clone());
            }
            loader.inherited.get_or_make(&key, || variant);
        }
        if loader.encoding == earlier.encoding && !loader.is_recording() {
            let faulted = lock(&earlier.faulted);
            for (path, file) in earlier.pending.finished() {
                let is_sound = |it: &Arc<Pending>| it.found.is_some() && it.model.get().is_some();
                if let Some(file) = file.ok().filter(|it| is_sound(it) && !faulted.contains(&path))
                {
                    loader.inherited_models.get_or_make(&path, || file);
                }
            }
        }
        loader
    }

    pub(super) fn inherit(&self, key: &(PathBuf, Transparency)) -> Option<Variant> {
        let variant = self.inherited.get(key)?;
        files_of(&key.0, &key.1).for_each(|file| self.note_read(&file));
        Some(variant)
    }

    /// A model whose file still holds `content`, whose names still find the same images, and whose images have not changed.
    pub(super) fn inherit_model(&self, path: &PathBuf, content: &Content) -> Option<Arc<Pending>> {
        let (file, folder) = (self.inherited_models.get(path)?, path.parent()?);
        let is_found = |(name, image): &(String, PathBuf)| {
            self.resolve(folder, name).is_some_and(|now| now.as_os_str() == image.as_os_str())
        };
        let is_same = file.content == *content
            && file.found.iter().flatten().all(is_found)
            && file.textures.iter().all(|key| self.inherited.get(key).is_some());
        is_same.then_some(file)
    }
}
