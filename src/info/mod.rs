//! `railod info`.

mod route;

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use railod_models::route::Route;
use railod_models::{Diagnostic, Disk, Loader, Model};
use serde::Serialize;

use self::route::RouteContents;
use crate::args::{ChanceArgs, ReadArgs};
use crate::console::{Console, Message, plain};
use crate::table::counted;
use crate::unused::{GLTF, unused};

#[derive(Args)]
pub(crate) struct Info {
    /// Model files of any format, and routes
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// Which of a glTF, MDL or MSTS model's own levels; 0 is the finest
    #[arg(long, value_name = "N", default_value_t = 0)]
    level: usize,
    /// List every object of a route, with its box
    #[arg(long)]
    placed: bool,
    #[command(flatten)]
    chance: ChanceArgs,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Default, Serialize)]
struct Contents {
    path: String,
    parts: usize,
    faces: usize,
    lit_faces: usize,
    triangles: usize,
    area: f64,
    min: Option<[f32; 3]>,
    max: Option<[f32; 3]>,
    textures: usize,
    diagnostics: Vec<Message>,
}

impl Info {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        self.refuse_unused()?;
        let mut earlier = None;
        for path in &self.models {
            // A loader each, so that every file's line has all of its own diagnostics.
            let (loader, progress) = self.read.loader(Disk);
            let loader = earlier.iter().fold(loader, Loader::reusing);
            let loader = &*earlier.insert(loader);
            if loader.is_route(path) {
                let route = loader.route(path, self.chance.chance());
                drop(progress);
                self.show_route(path, route, loader, console)?;
                continue;
            }
            let model = self.load(loader, path);
            drop(progress);
            let mut diagnostics = loader.take_diagnostics();
            diagnostics.extend(model.as_ref().err().cloned());
            console.report(&diagnostics);
            let contents = Contents {
                path: path.to_string_lossy().into_owned(),
                diagnostics: diagnostics.iter().map(Message::from).collect(),
                ..model.as_deref().map(Contents::of).unwrap_or_default()
            };
            console.result(&contents, || {
                if model.is_ok() { contents.to_string() } else { String::new() }
            })?;
        }
        Ok(())
    }

    fn refuse_unused(&self) -> Result<()> {
        // An .animated file may include one.
        self.read.refuse_fit(&self.models, &[&GLTF[..], &["animated"]].concat())?;
        let loader = Loader::new(Disk).with_encoding(self.read.encoding());
        let routes = || self.models.iter().filter(|path| loader.is_route(path)).count();
        let flags = [("--placed", self.placed), ("--seed", self.chance.seed.is_some())];
        match flags.iter().find(|(_, is_given)| *is_given) {
            Some((flag, _)) if routes() == 0 => Err(unused(flag, "no file is a route").into()),
            _ if self.level > 0 && routes() == self.models.len() => {
                Err(unused("--level", "a route has no levels").into())
            }
            _ => Ok(()),
        }
    }

    fn show_route(
        &self,
        path: &Path,
        route: Result<Route, Diagnostic>,
        loader: &Loader,
        console: &Console,
    ) -> Result<()> {
        let mut diagnostics = loader.take_diagnostics();
        diagnostics.extend(route.as_ref().err().cloned());
        console.report(&diagnostics);
        let of = |route| RouteContents::of(route, loader, self.placed);
        let mut contents = route.as_ref().map(of).unwrap_or_default();
        contents.path = path.to_string_lossy().into_owned();
        contents.diagnostics = diagnostics.iter().map(Message::from).collect();
        console
            .result(&contents, || if route.is_ok() { contents.to_string() } else { String::new() })
    }

    fn load(&self, loader: &Loader, path: &Path) -> Result<Arc<Model>, Diagnostic> {
        let model = loader.model(path)?;
        model.levels().nth(self.level).cloned().ok_or_else(|| {
            let (level, last) = (self.level, model.levels().count() - 1);
            Diagnostic::error(path, format!("there is no level {level}: the last is level {last}"))
        })
    }
}

impl Contents {
    fn of(model: &Model) -> Self {
        let (min, max) = model.bounds().map(|whole| (whole.min.into(), whole.max.into())).unzip();
        let mut contents = Self { parts: model.parts.len(), min, max, ..Self::default() };
        let mut textures = HashSet::new();
        for (mesh, _) in model.at_rest() {
            contents.faces += mesh.polygons();
            contents.lit_faces += mesh.lit_polygons();
            contents.triangles += mesh.triangles();
            contents.area += mesh.area();
            let materials = mesh.surfaces.iter().map(|surface| &surface.material);
            textures.extend(
                materials
                    .flat_map(|material| material.day.iter().chain(&material.night))
                    .map(Arc::as_ptr),
            );
        }
        Self { textures: textures.len(), ..contents }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [parts, faces, triangles, textures] = [
            (self.parts, "part"),
            (self.faces, "face"),
            (self.triangles, "triangle"),
            (self.textures, "texture"),
        ]
        .map(|(count, noun)| counted(count, noun));
        writeln!(f, "{}", plain(&self.path))?;
        writeln!(
            f,
            "  {parts}, {faces} ({} lit), {triangles}, {textures}, {:.2} m²",
            self.lit_faces, self.area
        )?;
        self.min.zip(self.max).map_or(Ok(()), |([x0, y0, z0], [x1, y1, z1])| {
            writeln!(f, "  x {x0:.3} to {x1:.3}, y {y0:.3} to {y1:.3}, z {z0:.3} to {z1:.3} m")
        })
    }
}
