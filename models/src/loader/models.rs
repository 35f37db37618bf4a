//! Static files: parsed once, then given textures that were decoded in parallel.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use glam::Vec3;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::cache::lock;
use super::textures::Content;
use super::{Loaded, Loader};
use crate::files::normalize;
use crate::formats::{self, Draft, Parsed};
use crate::texture::Transparency;
use crate::{Diagnostic, Format, Model};

/// A static file between parsing and having its textures.
pub(super) struct Pending {
    format: Format,
    drafts: Mutex<Vec<Draft>>,
    first_points: Option<[Vec3; 4]>,
    pub(super) content: Content,
    /// As [`Draft::found`].
    pub(super) found: Option<Vec<(String, PathBuf)>>,
    pub(super) textures: Vec<(PathBuf, Transparency)>,
    pub(super) model: OnceLock<Arc<Model>>,
}

impl Pending {
    fn new(Parsed { format, mut drafts }: Parsed, content: Content) -> Self {
        let first_points = drafts.first().and_then(|draft| {
            let [a, b, c, d] = draft.first_points;
            Some([a?, b?, c?, d?])
        });
        let found = drafts.first_mut().and_then(|draft| draft.found.take());
        let wanted: HashSet<_> = drafts.iter().flat_map(Draft::textures).collect();
        let textures = wanted.into_iter().map(|(path, how)| (path.to_owned(), how.clone()));
        let (textures, model) = (textures.collect(), OnceLock::new());
        Self { format, drafts: drafts.into(), first_points, content, found, textures, model }
    }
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
        if self.held_side.is_some() {
            // Such a loader keeps no image whole, so it first learns all that is wanted of each.
            let is_static = |path: &PathBuf| {
                !matches!(formats::by_extension(path), Some(Format::Animated | Format::Gltf))
                    && self.models.get(path).is_none()
            };
            let files = paths.par_iter().map(|path| normalize(path)).filter(is_static);
            let files: Vec<_> = files.filter_map(|path| self.pending(&path).ok()).collect();
            self.preload_textures(files.iter().flat_map(|file| &file.textures));
        }
        for_each_parallel(&paths, |path| _ = self.model(path));
    }

    /// The first four points of a static file that has been loaded.
    pub(crate) fn first_points(&self, path: &PathBuf) -> Option<[Vec3; 4]> {
        self.first_points.get(path)?
    }

    fn pending(&self, path: &PathBuf) -> Loaded<Arc<Pending>> {
        self.pending.get_or_make(path, || {
            let bytes = self.bytes(path)?;
            let content = self.content(path, &bytes);
            let pending = match self.inherit_model(path, &content) {
                Some(pending) => pending,
                None => Arc::new(Pending::new(formats::parse(self, path, bytes)?, content)),
            };
            self.first_points.get_or_make(path, || pending.first_points);
            Ok(pending)
        })
    }

    fn preload_textures<'a>(&self, wanted: impl Iterator<Item = &'a (PathBuf, Transparency)>) {
        let mut by_file = HashMap::<_, HashSet<_>>::new();
        for (path, how) in wanted.filter(|key| self.textures.get(key).is_none()) {
            by_file.entry(path.as_os_str()).or_default().insert(how);
        }
        let files = Vec::from_iter(by_file);
        for_each_parallel(&files, |(path, ways)| {
            self.load_variants(path.as_ref(), ways.iter().copied())
        });
    }

    fn static_model(&self, path: &PathBuf) -> Result<Arc<Model>, Diagnostic> {
        let pending = self.pending(path)?;
        self.preload_textures(pending.textures.iter());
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
