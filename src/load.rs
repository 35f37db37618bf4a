//! From flags and the environment to loaded trains.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use railod_models::{Diagnostic, Disk, Files, GltfFit, Loader};
use railod_render::{Depot, LoadedCar, LoadedTrain, Options, TrainOptions, cfg_diagnostic};
use railod_tiers::Preset;

use crate::args::{ReadArgs, TrainArgs};
use crate::console::{Console, shown};
use crate::life_size::misfits;
use crate::progress::Progress;
use crate::unused::GLTF;

pub(crate) const ENCODING_HELP: &str = "name the file's encoding with --encoding, such as shift_jis or windows-1252, or save it as UTF-8 with a mark (BOM)";

/// Texels across: 8 cm each on a texture that spans a car, which is enough to sort its parts.
const HELD_SIDE: u32 = 256;

/// How much of each texture a load keeps.
#[derive(Clone, Copy)]
pub(crate) enum Holding {
    /// For baking and measuring, which draw without the renderer.
    #[cfg(feature = "bake")]
    Whole,
    /// Enough for all else. The renderer decodes a larger one again.
    Reduced,
}

impl ReadArgs {
    pub(crate) fn encoding(&self) -> &'static encoding_rs::Encoding {
        self.encoding.unwrap_or(encoding_rs::UTF_8)
    }

    pub(crate) fn loader(&self, files: impl Files + 'static) -> (Loader, Progress) {
        let (progress, on_read) = Progress::of_files();
        let [tilt, turn] = [self.tilt, self.turn].map(|angle| angle.unwrap_or(0.0).to_radians());
        let fit = GltfFit { scale: self.scale.unwrap_or(1.0), tilt, turn };
        let loader = Loader::new(files).with_encoding(self.encoding()).with_gltf_fit(fit);
        (loader.with_encoding_help(ENCODING_HELP).with_progress(on_read), progress)
    }
}

impl TrainArgs {
    /// The preset is `--preset`, then `OBND_LOD`, then `--options`, then balanced.
    pub(crate) fn options(&self, console: &Console) -> Result<Options> {
        let saved = self.options.as_deref().map(|path| saved_preset(path, console)).transpose()?;
        let options = Options::new(self.preset.or(saved).unwrap_or(Preset::Balanced));
        let overruled = |name: &str| name == "OBND_LOD" && self.preset.is_some();
        let options =
            options.overridden_by(|name| std::env::var_os(name).filter(|_| !overruled(name)))?;
        if let Some(path) = self.lod_cfg.as_deref().filter(|_| options.preset == Preset::Off) {
            console.report(&[Diagnostic::note(path, "no lod.cfg is read while the preset is off")]);
        }
        Ok(options)
    }

    pub(crate) fn train_options(&self) -> TrainOptions {
        TrainOptions { lod_cfg: self.lod_cfg.clone(), switch: self.switch, levels: None }
    }

    /// Runs `load` on a new depot, which keeps the diagnostics. What has not changed since an
    /// `earlier` load is reused.
    pub(crate) fn load<T>(
        &self,
        holding: Holding,
        earlier: Option<&Depot>,
        files: impl Files + 'static,
        options: Options,
        load: impl FnOnce(&mut Depot) -> Result<T>,
    ) -> (Depot, Result<T>) {
        let (loader, _progress) = self.read.loader(files);
        let loader = match holding {
            #[cfg(feature = "bake")]
            Holding::Whole => loader,
            Holding::Reduced => loader.holding_textures_within(HELD_SIDE),
        };
        self.options.iter().chain(&self.later_input).for_each(|path| loader.count_as_read(path));
        let mut depot = match earlier {
            Some(earlier) => Depot::reusing(earlier, loader, options),
            None => Depot::new(loader, options),
        };
        let loaded = load(&mut depot).and_then(|loaded| {
            self.read.refuse_fit(&depot.loader().files_read(), &GLTF)?;
            depot.write_dump().context("cannot write the file that OBND_LOD_DUMP names")?;
            Ok(loaded)
        });
        (depot, loaded)
    }

    /// Loads a train from disk. Its diagnostics stay in the depot, unless the load fails.
    pub(crate) fn train(
        &self,
        path: &Path,
        holding: Holding,
        console: &Console,
    ) -> Result<(Depot, Arc<LoadedTrain>)> {
        if is_scene(path) {
            bail!("{} is a scene: give a train folder or a model", shown(path));
        }
        let (depot, stock) = self.load(holding, None, Disk, self.options(console)?, |depot| {
            let stock = depot.train(path, &self.train_options())?;
            self.refuse_unused(&stock.cars.iter().map(Arc::as_ref).collect::<Vec<_>>())?;
            let loader = depot.loader();
            misfits(&stock, loader.gltf_fit()).into_iter().for_each(|it| loader.report(it));
            Ok(stock)
        });
        let stock = stock.inspect_err(|_| console.report(&depot.loader().take_diagnostics()))?;
        Ok((depot, stock))
    }
}

fn saved_preset(path: &Path, console: &Console) -> Result<Preset> {
    let bytes =
        Loader::new(Disk).read(path).with_context(|| format!("cannot read {}", shown(path)))?;
    let parsed = railod_lodcfg::Options::read(&bytes);
    let diagnostics: Vec<_> = parsed
        .diagnostics
        .iter()
        .map(|problem| cfg_diagnostic(path, &parsed.source, problem))
        .collect();
    console.report(&diagnostics);
    Ok(parsed.value.level_of_detail.parse()?)
}

pub(crate) fn is_scene(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        && !path.is_dir()
}

pub(crate) fn car(stock: &LoadedTrain, index: usize) -> Result<&Arc<LoadedCar>> {
    stock.cars.get(index).with_context(|| {
        format!("there is no car {index}: the last is car {}", stock.cars.len() - 1)
    })
}
