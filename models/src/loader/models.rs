//! Static files: parsed once, then given textures that were decoded in parallel.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use hashbrown::HashSet;
use rayon::prelude::*;

use super::Loader;
use super::cache::lock;
use crate::files::normalize;
use crate::formats::{self, Draft, Parsed};
use crate::texture::Transparency;
use crate::{Diagnostic, Format, Model};

/// A static file between parsing and having its textures.
pub(super) struct Pending {
    format: Format,
    drafts: Mutex<Vec<Draft>>,
    textures: Vec<(PathBuf, Transparency)>,
    model: OnceLock<Arc<Model>>,
}

impl Loader {
    /// Loads a model of any format, with its textures and all that it includes.
    ///
    /// Faults that leave something to draw go to [`take_diagnostics`](Self::take_diagnostics).
    pub fn model(&self, path: &Path) -> Result<Arc<Model>, Diagnostic> {
        let path = normalize(path);
        if let Some(done) = self.models.get(&path) {
            return done;
        }
        let model = match formats::by_extension(&path) {
            #[cfg(feature = "animated")]
            Some(Format::Animated) => formats::animated::load(self, &path).map(Arc::new),
            #[cfg(feature = "gltf")]
            Some(Format::Gltf) => formats::gltf::load(self, &path).map(Arc::new),
            _ => self.static_model(&path),
        };
        // Threads that raced to here all leave with the winner's `Arc`.
        self.models.get_or_make(&path, || model)
    }

    /// Loads models in parallel, so that later calls to [`model`](Self::model) return at once.
    pub fn preload<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) {
        let mut seen = HashSet::new();
        let paths: Vec<_> = paths.into_iter().filter(|path| seen.insert(*path)).collect();
        for_each_parallel(&paths, |path| _ = self.model(path));
    }

    /// The first four points of a static file that has been loaded.
    pub(crate) fn first_points(&self, path: &PathBuf) -> Option<[glam::Vec3; 4]> {
        self.first_points.get(path)?
    }

    fn static_model(&self, path: &PathBuf) -> Result<Arc<Model>, Diagnostic> {
        let pending = self.pending.get_or_make(path, || {
            let Parsed { format, drafts } = formats::parse(self, path)?;
            self.first_points.get_or_make(path, || {
                let [a, b, c, d] = drafts.first()?.first_points;
                Some([a?, b?, c?, d?])
            });
            let wanted: HashSet<_> = drafts.iter().flat_map(Draft::textures).collect();
            let textures = wanted.into_iter().map(|(path, how)| (path.to_owned(), how.clone()));
            let textures = textures.collect();
            Ok(Arc::new(Pending {
                format,
                drafts: drafts.into(),
                textures,
                model: OnceLock::new(),
            }))
        })?;
        for_each_parallel(&pending.textures, |(path, how)| _ = self.texture_with(path, how));
        let finish = || {
            let levels = std::mem::take(&mut *lock(&pending.drafts)).into_iter().map(|draft| {
                let model = draft.finish(self, |path, how| self.texture_with(path, how));
                Model { format: pending.format, ..model }
            });
            let empty = || Model::from_mesh(path, crate::Mesh::default());
            Arc::new(Model::of_levels(levels).unwrap_or_else(empty))
        };
        Ok(Arc::clone(pending.model.get_or_init(finish)))
    }
}

/// A lone item stays on this thread, and does not wake the pool.
fn for_each_parallel<T: Sync>(items: &[T], work: impl Fn(&T) + Send + Sync) {
    match items {
        [] | [_] => items.iter().for_each(work),
        _ => items.par_iter().for_each(work),
    }
}
