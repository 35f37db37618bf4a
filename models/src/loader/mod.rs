//! The one way in: reads each file once and collects what was wrong with it.

mod cache;
mod census;
mod log;
mod models;
mod paths;
mod record;
mod reduced;
mod reuse;
mod textures;
mod variant;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use encoding_rs::{Encoding, UTF_8};
use hashbrown::{DefaultHashBuilder, HashMap, HashSet};

use self::cache::{Cache, lock};
pub use self::census::{TextureFile, TextureUse};
use self::log::Log;
use self::textures::Content;
use self::variant::{Pixels, Variant};
use crate::diagnostic::within;
use crate::files::normalize;
use crate::source::Source;
use crate::texture::{Image, Transparency};
use crate::{Diagnostic, Files, GltfFit, Model, Reference, Texture, limits};

type Loaded<T> = Result<T, Diagnostic>;
type Progress = dyn Fn(usize, &Path) + Send + Sync;

/// Loads models, textures, trains and scenes, in parallel and once each. Threads can share it.
///
/// It remembers files and folders for as long as it lives: make a new one to see changes,
/// [reusing](Self::reusing) what it can of the old.
pub struct Loader {
    files: Arc<dyn Files>,
    encoding: &'static Encoding,
    progress: Option<Box<Progress>>,
    encoding_help: String,
    as_openbve: bool,
    keys_as_openbve: bool,
    gltf_fit: GltfFit,
    held_side: Option<u32>,
    log: Mutex<Log>,
    losses: Mutex<Log>,
    /// Every file that a diagnostic has been about.
    faulted: Mutex<HashSet<PathBuf>>,
    /// `None` unless it is recording.
    references: Option<Mutex<Vec<Reference>>>,
    /// Paths take far longer to hash or compare than their bytes.
    read: Mutex<HashSet<OsString>>,
    simplified: Mutex<BTreeSet<PathBuf>>,
    listings: Cache<PathBuf, Arc<paths::Listing>>,
    pending: Cache<PathBuf, Loaded<Arc<models::Pending>>>,
    models: Cache<PathBuf, Loaded<Arc<Model>>>,
    first_points: Cache<PathBuf, Option<[glam::Vec3; 4]>>,
    #[cfg(feature = "animated")]
    pub(crate) containers: Cache<PathBuf, Loaded<Arc<crate::formats::animated::Container>>>,
    #[cfg(feature = "train")]
    pub(crate) trains: Cache<PathBuf, Loaded<Arc<crate::train::Plan>>>,
    images: Cache<PathBuf, Loaded<(Image, Pixels)>>,
    textures: Cache<(PathBuf, Transparency), Loaded<Variant>>,
    /// The same two by their files' bytes, since authors copy a texture into each car's folder.
    image_copies: Cache<Content, Option<(Image, Pixels)>>,
    texture_copies: Cache<(Content, Transparency), Option<Variant>>,
    /// What each image file held when it was read.
    contents: Cache<PathBuf, Content>,
    /// An earlier loader's textures, whose files have not changed.
    inherited: Cache<(PathBuf, Transparency), Variant>,
    /// And its whole images, which serve any file of the same bytes.
    inherited_images: Cache<Content, (Image, Pixels)>,
    /// And its models of which nothing was reported, which may be out of date.
    inherited_models: Cache<PathBuf, Arc<models::Pending>>,
    /// Held while a large image is whole that will not stay so.
    large_turn: Mutex<()>,
    /// Every texture, once.
    distinct: Mutex<HashMap<Pixels, Vec<Arc<Texture>>>>,
    hasher: DefaultHashBuilder,
    texture_bytes: AtomicU64,
}

impl Loader {
    /// A loader that reads text as UTF-8 unless it has a byte-order mark.
    pub fn new(files: impl Files + 'static) -> Self {
        Self {
            files: Arc::new(files),
            encoding: UTF_8,
            progress: None,
            encoding_help: "name the file's encoding, or save it as UTF-8 with a mark (BOM)".into(),
            as_openbve: false,
            keys_as_openbve: false,
            gltf_fit: GltfFit::default(),
            held_side: None,
            log: Mutex::default(),
            losses: Mutex::default(),
            faulted: Mutex::default(),
            references: None,
            read: Mutex::default(),
            simplified: Mutex::default(),
            listings: Cache::default(),
            pending: Cache::default(),
            models: Cache::default(),
            first_points: Cache::default(),
            #[cfg(feature = "animated")]
            containers: Cache::default(),
            #[cfg(feature = "train")]
            trains: Cache::default(),
            images: Cache::default(),
            textures: Cache::default(),
            image_copies: Cache::default(),
            texture_copies: Cache::default(),
            contents: Cache::default(),
            inherited: Cache::default(),
            inherited_images: Cache::default(),
            inherited_models: Cache::default(),
            large_turn: Mutex::default(),
            distinct: Mutex::default(),
            hasher: DefaultHashBuilder::default(),
            texture_bytes: AtomicU64::new(0),
        }
    }

    /// Sets the encoding of models and train files that have no byte-order mark.
    pub fn with_encoding(self, encoding: &'static Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Sets the advice that goes with bytes that do not decode, so that it can name the host's own setting.
    pub fn with_encoding_help(self, help: impl Into<String>) -> Self {
        Self { encoding_help: help.into(), ..self }
    }

    /// Sizes and turns every glTF file that it reads.
    pub fn with_gltf_fit(self, gltf_fit: GltfFit) -> Self {
        Self { gltf_fit, ..self }
    }

    /// What [`with_gltf_fit`](Self::with_gltf_fit) set.
    pub fn gltf_fit(&self) -> GltfFit {
        self.gltf_fit
    }

    /// Leaves out of a car what OpenBVE does not draw there, and this reader otherwise does: the rest
    /// of an include list after a missing file, a part before `[StateChangeSound]`, MDL models, and
    /// the formulas that it refuses.
    pub fn drawing_as_openbve(self) -> Self {
        Self { as_openbve: true, ..self }
    }

    /// Leaves under a colour key's holes what OpenBVE does, dark fringes and all.
    pub fn keying_as_openbve(self) -> Self {
        Self { keys_as_openbve: true, ..self }
    }

    /// Calls `progress` after each new file is read, with the count so far, from any thread.
    pub fn with_progress(self, progress: impl Fn(usize, &Path) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Box::new(progress)), ..self }
    }

    /// Reads a file, and adds it to [`files_read`](Self::files_read). The bytes are not kept.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.files.read(path)?;
        self.note_read(path);
        Ok(bytes)
    }

    fn note_read(&self, path: &Path) {
        let mut read = lock(&self.read);
        // Past a link, `..` leads somewhere else than it seems to.
        let climbs = path.components().any(|step| step == Component::ParentDir);
        let is_new = read.insert(if climbs { path.into() } else { normalize(path).into() });
        let count = is_new.then_some(read.len());
        drop(read);
        if let Some((count, progress)) = count.zip(self.progress.as_ref()) {
            progress(count, path);
        }
    }

    /// Adds to [`files_read`](Self::files_read) a file that the run reads in some other way.
    pub fn count_as_read(&self, path: &Path) {
        lock(&self.read).insert(path.into());
    }

    /// Whether the path is a folder.
    pub fn is_folder(&self, path: &Path) -> bool {
        self.files.is_folder(path)
    }

    /// Every file read so far, sorted.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let files: BTreeSet<_> = lock(&self.read).iter().map(PathBuf::from).collect();
        files.into_iter().collect()
    }

    /// Frees every model and texture that nothing else holds. Asking for one again reads it again.
    pub fn release_unused(&self) {
        self.pending.retain(|_| false);
        #[cfg(feature = "animated")]
        self.containers.retain(|_| false);
        #[cfg(feature = "train")]
        self.trains.retain(|_| false);
        self.models.retain(|model| model.as_ref().is_ok_and(|model| Arc::strong_count(model) > 1));
        self.release_textures();
    }

    /// Adds to the diagnostics.
    pub fn report(&self, diagnostic: Diagnostic) {
        lock(&self.faulted).get_or_insert_with(&diagnostic.file, PathBuf::clone);
        lock(&self.log).add(diagnostic);
    }

    /// The diagnostics since the last call, by file and line, without repeats.
    ///
    /// A file's faults are reported when it is first read. Errors returned as `Err` are not here.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut *lock(&self.log)).into_sorted()
    }

    pub(crate) fn encoding(&self) -> &'static Encoding {
        self.encoding
    }

    pub(crate) fn encoding_help(&self) -> String {
        self.encoding_help.clone()
    }

    pub(crate) fn draws_as_openbve(&self) -> bool {
        self.as_openbve
    }

    pub(crate) fn bytes(&self, path: &Path) -> Loaded<Vec<u8>> {
        self.read(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                let place = path.parent().zip(path.file_name().and_then(|name| name.to_str()));
                let help = place.and_then(|(folder, name)| self.why_missing(folder, name));
                Diagnostic::error(path, "no such file").with_help(help)
            }
            _ => Diagnostic::error(path, format!("cannot be read: {error}")),
        })
    }

    /// The bytes of a file whose parsed form is many times its size.
    pub(crate) fn settings_bytes(&self, path: &Path) -> Loaded<Vec<u8>> {
        let bytes = self.bytes(path)?;
        within(path, bytes.len(), limits::SETTINGS_BYTES, "bytes in a file of this kind")?;
        Ok(bytes)
    }

    pub(crate) fn settings(&self, path: &Path) -> Loaded<Source> {
        Ok(Source::decode(path, self.settings_bytes(path)?, self.encoding))
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Loader").field("encoding", &self.encoding).finish_non_exhaustive()
    }
}
