//! A copy of some routes that stock OpenBVE draws with far fewer draws.
//!
//! What may be taken out of each route is joined, its text is rewritten to place the joined files
//! instead, and the copy is read back and compared with the original before anything is written.

mod belongings;
mod container;
mod measure;
mod picture;
mod rewrite;
mod staged;
mod summary;
mod syntax;
mod texts;
mod ties;
mod verify;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use railod_models::output::{BackupPlace, Content, Existing, Output, Seal, real_path};
use railod_models::route::Chance;
use railod_models::{Disk, Loader, Reference, Role};
use railod_tiers::Preset;
use railod_world::{Depot, LoadedRoute, Options, part_path};

use self::belongings::Belongings;
use self::rewrite::Rewriter;
use self::staged::Staged;
pub use self::summary::{BakedRoute, BakedRoutes, DrawsAt, ErrorAt};
use self::texts::Texts;
use self::ties::Ties;
use crate::copy::{Copied, FolderCopy, strays};
use crate::merge::{self, MergeOptions, Merged, Source};
use crate::shrink::Shrinking;
use crate::sources::absolute;
use crate::{Cancel, Error, Progress};

/// OpenBVE looks for a folder of this name before any other, wherever the copy lies.
const ROOT: &str = "Railway";
/// It draws nothing, and stands where an object has been taken out.
const EMPTY: &str = "empty.b3d";

/// How to bake routes.
#[derive(Clone, Debug, PartialEq)]
pub struct RouteOptions {
    /// The folder for the copy.
    pub out: PathBuf,
    /// Whether files there may be replaced. A person's work is backed up.
    pub force: bool,
    /// Applies this preset's texture cap, and drops what it would hide from everywhere on the line.
    pub preset: Option<Preset>,
    /// How many times the original's memory and loading time the copy may take in OpenBVE.
    pub growth: f32,
    /// The random choices with which the figures are measured. The copy keeps every choice.
    pub chance: Chance,
    /// That of the text files with no byte-order mark.
    pub encoding: &'static Encoding,
    /// Stops the bake from another thread.
    pub cancel: Cancel,
}

impl RouteOptions {
    /// The default for [`growth`](Self::growth).
    pub const GROWTH: f32 = 1.5;

    /// The defaults, which change nothing visible.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        let (chance, encoding) = (Chance::First, encoding_rs::UTF_8);
        Self {
            out: out.into(),
            force: false,
            preset: None,
            growth: Self::GROWTH,
            chance,
            encoding,
            cancel: Cancel::default(),
        }
    }

    fn depot(&self, loader: Loader) -> Depot {
        let loader = loader.with_encoding(self.encoding).drawing_as_openbve().keying_as_openbve();
        Depot::new(loader, Options::new(Preset::Off))
    }
}

/// Writes one copy of some route files of one `Railway` folder. They share its textures.
///
/// On an error, no old file has changed.
pub fn bake_routes(
    files: &[impl AsRef<Path>],
    options: &RouteOptions,
    progress: &dyn Fn(Progress),
) -> Result<BakedRoutes, Error> {
    if !(1.0..).contains(&options.growth) {
        return Err(Error::Growth(options.growth));
    }
    let total = merge::STEPS + 4;
    let step = |done: usize, doing: &str| {
        options.cancel.check()?;
        progress(Progress { done, total, doing: doing.into() });
        options.cancel.check()
    };
    step(0, "reading")?;
    let depot = options.depot(Loader::new(Disk).recording());
    let (loader, routes) = (depot.loader(), load(&depot, files, options.chance)?);
    let root = &routes[0].route.root;
    let output = output(root, options)?;
    let in_copy = |route: &LoadedRoute| crate::copy::place(root, &route.route.path);
    let paths: Vec<_> = routes.iter().map(|route| Path::new(ROOT).join(in_copy(route))).collect();
    paths.iter().try_for_each(|path| output.check(&options.out, path).map(drop))?;
    let mut warnings = loader.take_diagnostics();
    let belongings = Belongings::of(loader, &routes)?;
    let references = loader.references();
    let texts: Vec<_> = routes.iter().map(|it| Texts::of(&it.route, &references)).collect();
    if let Some(loss) = loader.losses().into_iter().find(|loss| !is_model(&references, &loss.file))
    {
        return Err(Error::IncompleteRoute(loss));
    }

    let tie = |(route, texts)| Ties::new(loader, route, texts, &references);
    let ties: Vec<_> = routes.iter().map(|it| &it.route).zip(&texts).map(tie).collect();
    let sources: Vec<_> = routes
        .iter()
        .zip(&ties)
        .map(|(route, it)| Source { route, ties: &it.by_placement })
        .collect();
    let settings = options.preset.and_then(Preset::settings);
    let merge_options = MergeOptions { growth: options.growth, settings };
    let Merged { files: joined, changes } =
        merge::merge(&sources, merge_options, &options.cancel, &|done, doing| {
            step(1 + done, doing)
        })?;

    step(merge::STEPS + 1, "rewriting")?;
    let mut copy = FolderCopy::gather(loader, root, &belongings.own, references.clone())?;
    let outside = belongings.outside(copy.originals());
    let above = belongings::add_credits(root, &mut copy);
    // Copies of different routes can then be installed side by side.
    let names: Vec<_> = routes.iter().map(|it| part_path(root, &it.route.path)).collect();
    let tag = format!("baked_{:08x}", crc32fast::hash(names.concat().as_bytes()));
    let folder = routes[0].route.objects_folder.join(&tag);
    let empty = (EMPTY.to_owned(), Seal::Comment.apply(b"; This draws nothing.\n".into()));
    for (name, bytes) in joined.into_iter().chain([empty]) {
        copy.add_new(&folder.join(name), bytes)?;
    }
    let mains: Vec<_> = routes.iter().map(|route| &*route.route.path).collect();
    let mut rewriter = Rewriter::new(&mut copy, loader, &folder, &tag, &mains);
    for ((ties, texts), changes) in ties.iter().zip(&texts).zip(&changes) {
        rewriter.rewrite(ties, texts, changes)?;
    }
    let Copied { mut files, warnings: more, .. } = copy.finish()?;
    if let Some(settings) = settings {
        Shrinking::to_cap(loader, &routes, &references, &settings)?.replace_in(&mut files);
    }
    let credits = above.iter().map(|(name, file)| (name.clone(), Content::CopyOf(file.clone())));
    let files = credits.chain(files.into_iter().map(|(path, it)| (Path::new(ROOT).join(path), it)));
    let mut files: Vec<_> = files.collect();
    // A route appears only when all that it names is there.
    files.sort_by_key(|(path, _)| paths.contains(path));
    let files: Arc<[_]> = files.into();

    step(merge::STEPS + 2, "measuring")?;
    let staged = options.depot(Loader::new(Staged::new(Arc::clone(&files))));
    let mut baked = Vec::new();
    for ((original, path), changes) in routes.iter().zip(&paths).zip(&changes) {
        let copied = staged.route(path, options.chance)?;
        options.cancel.check()?;
        verify::verify(&original.route, &copied.route, changes)?;
        baked.push(measure::measure(
            original,
            &copied,
            changes,
            options.out.join(path),
            &options.cancel,
        ));
    }
    drop(staged);

    step(merge::STEPS + 3, "writing")?;
    let written = output.with_inputs(loader.files_read()).write_set(&options.out, &files)?;
    warnings.extend(belongings.warnings.into_iter().chain(more));
    warnings.extend(strays(&options.out, &written.files));
    let size = |file: &PathBuf| std::fs::metadata(file).map_or(0, |it| it.len());
    let copied = files.iter().filter_map(|(_, content)| content.source());
    Ok(BakedRoutes {
        routes: baked,
        bytes: written.files.iter().map(size).sum(),
        original_bytes: copied
            .map(PathBuf::from)
            .chain(mains.iter().map(PathBuf::from))
            .map(|it| size(&it))
            .sum(),
        files: written.files,
        backups: written.backups,
        outside: outside.into_iter().chain(above.into_iter().map(|(_, file)| file)).collect(),
        root: root.clone(),
        warnings,
    })
}

/// Never empty.
fn load(
    depot: &Depot,
    files: &[impl AsRef<Path>],
    chance: Chance,
) -> Result<Vec<Arc<LoadedRoute>>, Error> {
    let (mut routes, mut seen) = (Vec::<Arc<LoadedRoute>>::new(), BTreeSet::new());
    for file in files {
        let path = absolute(file.as_ref())?;
        if !seen.insert(path.clone()) {
            continue;
        }
        let loaded = depot.route(&path, chance)?;
        let route = &loaded.route;
        if route.objects_folder == route.root {
            return Err(Error::NoRailway(path));
        } else if routes.first().is_some_and(|first| first.route.root != route.root) {
            return Err(Error::OtherRailway(path));
        }
        routes.push(loaded);
    }
    if routes.is_empty() { Err(Error::NoRoute) } else { Ok(routes) }
}

fn output(root: &Path, options: &RouteOptions) -> Result<Output, Error> {
    let real = |folder: &Path| real_path(folder).map_err(Error::at(folder));
    let (root, copy) = (real(root)?, real(&options.out.join(ROOT))?);
    if copy.starts_with(&root) || root.starts_with(real(&options.out)?) {
        return Err(Error::InRailway(options.out.clone()));
    }
    let existing = if options.force { Existing::Replace } else { Existing::Refuse };
    Ok(Output::new([]).with_existing(existing).with_backups(BackupPlace::BesideFolder))
}

/// A model that lost something is left as it is, so the copy loses nothing by that.
fn is_model(references: &[Reference], file: &Path) -> bool {
    references.iter().any(|it| it.role == Role::Model && it.file == file)
}
