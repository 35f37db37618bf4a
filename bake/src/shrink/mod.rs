//! Fitting a train's textures to a budget, by halving the densest first.

mod file;
mod reduce;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use railod_mesh::{Mesh, Texture};
use railod_models::output::Content;
use railod_models::{Car, Diagnostic, Disk, Loader, Model, Reference, Role, TextureFile, Train};
use railod_tiers::Settings;
use railod_world::{CarKind, LoadedRoute};
use rayon::prelude::*;

pub(crate) use self::file::moves;
use self::reduce::{keyed, reduced};
use crate::sources::Sources;
use crate::{BakeOptions, Error, Gauge};

/// No texture is halved to less than this on its longer side: it would save under 5 kB.
const SMALLEST_SIDE: u32 = 32;

/// What a texture budget did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextureBudget {
    /// The decoded bytes that were allowed. All the figures here include mip maps.
    pub budget: u64,
    /// Those of the cars' textures and the baked ones, without the budget.
    pub before: u64,
    /// The same with it. It is over the budget if nothing more could be halved.
    pub after: u64,
    /// The files that changed, by path.
    pub shrunk: Vec<ShrunkTexture>,
    /// The worst error that this causes in any car, from [`ERROR_DISTANCE`](Self::ERROR_DISTANCE).
    pub error: f32,
}

impl TextureBudget {
    /// In metres: about where the copy stops showing the author's own parts, and so their textures.
    pub const ERROR_DISTANCE: f32 = 20.0;

    /// A warning if the budget was not met.
    pub(crate) fn shortfall(&self, train: &Path) -> Option<Diagnostic> {
        let [after, budget] = [self.after, self.budget].map(|bytes| bytes as f64 / 1e6);
        let message = format!(
            "the copy's textures take {after:.1} MB, over the budget of {budget:.1} MB, and no more can be halved"
        );
        (self.after > self.budget).then(|| Diagnostic::warning(train, message))
    }
}

/// An image file that is smaller in the copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShrunkTexture {
    /// The original.
    pub file: PathBuf,
    /// Its width and height.
    pub from: [u32; 2],
    /// Those in the copy.
    pub to: [u32; 2],
}

/// Smaller versions of some of a train's textures.
#[derive(Debug)]
pub(crate) struct Shrinking {
    pub(crate) summary: TextureBudget,
    files: HashMap<PathBuf, Vec<u8>>,
    /// What materials hold, and what they would hold in the copy.
    textures: Vec<(Arc<Texture>, Arc<Texture>)>,
}

impl Shrinking {
    /// What the options' budget asks of a train with these kinds of car and `baked` models, if there is one.
    pub(crate) fn for_copy<'a>(
        sources: &Sources,
        kinds: &[&CarKind],
        baked: impl Iterator<Item = &'a Model>,
        options: &BakeOptions,
    ) -> Result<Option<Self>, Error> {
        let Some(budget) = options.texture_budget else { return Ok(None) };
        let surfaces = baked.flat_map(meshes_of).flat_map(|mesh| &mesh.surfaces);
        let pages = surfaces.flat_map(|surface| surface.material.textures());
        let pages: HashMap<_, _> = pages.map(|page| (Arc::as_ptr(page), page.bytes(0))).collect();
        let kept = cab_pictures(sources, options);
        let mut all =
            Self::new(sources.loader(), &sources.train, budget, pages.values().sum(), &kept)?;
        let error = |kind: &&CarKind| {
            let gauge = Gauge::new(kind).until(&options.cancel);
            gauge.error_of(|mesh| all.applied_to(mesh), TextureBudget::ERROR_DISTANCE)
        };
        all.summary.error = kinds.par_iter().map(error).reduce(|| 0.0, f32::max);
        Ok(Some(all))
    }

    /// What a preset's texture cap asks of some routes' objects. A picture that a route names by
    /// itself, such as a background, is not scenery.
    pub(crate) fn to_cap(
        loader: &Loader,
        routes: &[Arc<LoadedRoute>],
        references: &[Reference],
        settings: &Settings,
    ) -> Result<Self, Error> {
        let by_role = |role| references.iter().filter(move |it| it.role == role);
        let models = by_role(Role::Model).chain(by_role(Role::Materials));
        let models: HashSet<_> = models.map(|it| &it.file).collect();
        let kept = by_role(Role::Texture).filter(|it| !models.contains(&it.from));
        let objects = routes.iter().flat_map(|it| &it.route.objects);
        let images = loader.texture_files(objects.flat_map(|it| meshes_of(&it.model)));
        let formats = formats(loader, &images, &kept.map(|it| it.file.clone()).collect())?;
        let halvings = |it: &TextureFile| settings.texture_halvings(it.size[0], it.size[1]);
        let halvings: Vec<_> = images.iter().map(halvings).collect();
        Self::halved(loader, &images, &formats, &halvings, TextureBudget::default())
    }

    /// It measures no error. `loader` has loaded `train`. `baked` is the bytes that other textures take of the budget, and
    /// the `kept` files stay as they are.
    fn new(
        loader: &Loader,
        train: &Train,
        budget: u64,
        baked: u64,
        kept: &HashSet<PathBuf>,
    ) -> Result<Self, Error> {
        let images = loader.texture_files(train.cars.iter().flat_map(meshes));
        let formats = formats(loader, &images, kept)?;
        let halvings = halvings(&images, |at| formats[at].is_some(), budget.saturating_sub(baked));
        let after: u64 = images.iter().zip(&halvings).map(|(image, &n)| image.bytes(n)).sum();
        let before: u64 = images.iter().map(|image| image.bytes(0)).sum();
        let (before, after) = (before + baked, after + baked);
        let summary = TextureBudget { budget, before, after, ..Default::default() };
        Self::halved(loader, &images, &formats, &halvings, summary)
    }

    fn halved(
        loader: &Loader,
        images: &[TextureFile],
        formats: &[Option<file::Format>],
        halvings: &[u32],
        summary: TextureBudget,
    ) -> Result<Self, Error> {
        let shrink = |at: usize| {
            let (image, format) = (&images[at], formats[at].filter(|_| halvings[at] > 0)?);
            let cannot = |cause: String| Error::at(&image.path)(std::io::Error::other(cause));
            let encoded = |whole: Arc<Texture>| {
                let small = reduced(&whole, &image.keys, halvings[at]);
                let bytes = format.encode(&small, image).map_err(|cause| cause.to_string())?;
                Ok((image, small, bytes))
            };
            let whole = loader.texture(&image.path).map_err(|cause| cause.message);
            Some(whole.and_then(encoded).map_err(cannot))
        };
        let done: Result<Vec<_>, _> =
            (0..images.len()).into_par_iter().filter_map(shrink).collect();
        let mut all = Self { summary, files: HashMap::new(), textures: Vec::new() };
        for (image, small, bytes) in done? {
            let (from, to) = (image.size, [small.width, small.height]);
            all.summary.shrunk.push(ShrunkTexture { file: image.path.clone(), from, to });
            all.files.insert(image.path.clone(), bytes);
            let uses = image.uses.iter();
            all.textures.extend(uses.map(|it| (it.texture.clone(), keyed(&small, it.key).into())));
        }
        Ok(all)
    }

    /// A mesh with the smaller textures, from any loader. `None` if it has none of them.
    fn applied_to(&self, mesh: &Mesh) -> Option<Mesh> {
        let (mut changed, mut known) = (mesh.clone(), HashMap::new());
        for material in changed.surfaces.iter_mut().map(|surface| &mut surface.material) {
            for texture in material.day.iter_mut().chain(&mut material.night) {
                let find = || self.textures.iter().find(|(old, _)| old == texture);
                if let Some((_, new)) = known.entry(Arc::as_ptr(texture)).or_insert_with(find) {
                    *texture = Arc::clone(new);
                }
            }
        }
        known.values().any(Option::is_some).then_some(changed)
    }

    /// Puts the smaller files in place of the originals, among those of a copy.
    pub(crate) fn replace_in(&self, files: &mut [(PathBuf, Content)]) {
        for (_, content) in files {
            if let Content::CopyOf(source) = content
                && let Some(bytes) = self.files.get(source)
            {
                *content = Content::Bytes(bytes.clone());
            }
        }
    }
}

/// The format for a smaller version of each image. `None` for one that must stay as it is.
fn formats(
    loader: &Loader,
    images: &[TextureFile],
    kept: &HashSet<PathBuf>,
) -> Result<Vec<Option<file::Format>>, Error> {
    let format = |image: &TextureFile| {
        let may_change = !image.is_special && !kept.contains(&image.path);
        let read = || loader.read(&image.path).map_err(Error::at(&image.path));
        Ok(if may_change { file::Format::of(image, &read()?) } else { None })
    };
    images.iter().map(format).collect()
}

/// The pictures that a train's cab names by itself. A panel counts in their pixels, and a driver
/// sits close to them.
fn cab_pictures(sources: &Sources, options: &BakeOptions) -> HashSet<PathBuf> {
    // A loader of its own leaves the cab's faults for the copy to report.
    let fresh = Loader::new(Disk).with_encoding(options.encoding).recording().drawing_as_openbve();
    fresh.follow_train_extras(&sources.train.folder);
    let cars_files: HashSet<_> =
        sources.loader().references().into_iter().map(|it| it.from).collect();
    let named = fresh.references().into_iter();
    named
        .filter(|it| it.role == Role::Texture && !cars_files.contains(&it.from))
        .map(|it| it.file)
        .collect()
}

fn meshes(car: &Car) -> impl Iterator<Item = &Mesh> {
    let bogies = car.bogies.iter().flatten().map(|bogie| &bogie.model);
    let models = [&car.exterior].into_iter().chain(bogies).chain(&car.coupler.model);
    models.flat_map(|model| meshes_of(model))
}

fn meshes_of(model: &Model) -> impl Iterator<Item = &Mesh> {
    model.parts.iter().flat_map(|part| &part.states).flatten().map(|state| &*state.mesh)
}

/// How often to halve each image.
fn halvings(images: &[TextureFile], may_change: impl Fn(usize) -> bool, budget: u64) -> Vec<u32> {
    let mut halvings = vec![0; images.len()];
    let mut total: u64 = images.iter().map(|image| image.bytes(0)).sum();
    while total > budget {
        let has_room = |&at: &usize| {
            let [width, height] = images[at].size;
            may_change(at) && width.max(height) >> (halvings[at] + 1) >= SMALLEST_SIDE
        };
        // One that is only a chart of colours has no density, and goes last.
        let density = |&at: &usize| images[at].density.unwrap_or(0.0) / (1 << halvings[at]) as f32;
        let open = (0..images.len()).filter(has_room);
        let Some(at) = open.max_by(|a, b| density(a).total_cmp(&density(b))) else { break };
        total -= images[at].bytes(halvings[at]) - images[at].bytes(halvings[at] + 1);
        halvings[at] += 1;
    }
    halvings
}

#[cfg(test)]
mod tests;
