//! The distinct objects of a route, each made once.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use hashbrown::HashMap;
use railod_mesh::Bounds;
use rayon::prelude::*;

use super::{Builtin, Reshape, Site, Thing, Variant, signal};
use crate::diagnostic::within;
use crate::route::catalog::Catalog;
use crate::route::{Definition, RouteObject};
use crate::{Diagnostic, Format, Mesh, Model, Part, State, limits};

/// What keeping a mesh costs beyond its vertices and triangles, in the same units.
const SURFACE_COST: usize = 16;

/// One part of a file.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) object: u32,
    /// Its index among the file's parts.
    pub(super) part: u32,
    pub(super) offset: Vec3,
    /// The box round a part that has no formulas.
    pub(super) bounds: Option<Bounds>,
}

/// What a definition or a built-in object is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Recipe<'a> {
    File(&'a Path),
    Signal(&'a Path, Option<&'a Path>),
    Builtin(Builtin),
}

pub(super) struct Stock<'a> {
    site: &'a Site<'a>,
    catalog: &'a Catalog<'a>,
    pub(super) objects: Vec<RouteObject>,
    /// `None` for what did not load. They also keep alive every address that is a key below.
    models: HashMap<Recipe<'a>, Option<Arc<Model>>>,
    pieces: HashMap<(Recipe<'a>, Reshape, bool), Rc<[Piece]>>,
    /// Parts without formulas, by mesh and by whether OpenBVE keeps them animated.
    still: HashMap<(*const Mesh, Reshape, bool), (u32, Option<Bounds>)>,
    moving: HashMap<(*const Part, Reshape), u32>,
    copied: usize,
}

impl<'a> Stock<'a> {
    pub(super) fn new(site: &'a Site<'a>, catalog: &'a Catalog<'a>) -> Self {
        let (models, pieces, still, moving) = Default::default();
        Self { site, catalog, objects: Vec::new(), models, pieces, still, moving, copied: 0 }
    }

    pub(super) fn preload(&self, things: impl Iterator<Item = Thing>) {
        let (mut files, mut images) = (Vec::new(), hashbrown::HashSet::new());
        for definition in things.filter_map(|thing| self.definition(thing)) {
            for file in [&definition.file].into_iter().chain(&definition.glow) {
                files.push(file.as_path());
                images.extend(self.catalog.images.get(file).iter().flat_map(|all| all.values()));
            }
        }
        let (loader, images) = (self.site.loader, Vec::from_iter(images));
        loader.preload(files);
        images.par_iter().for_each(|image| _ = loader.texture(image));
    }

    /// The parts of a thing that have anything to draw.
    pub(super) fn pieces(
        &mut self,
        Variant { thing, reshape, is_rotated }: Variant,
    ) -> Result<Rc<[Piece]>, Diagnostic> {
        let recipe = self.recipe(thing);
        if let Some(known) = self.pieces.get(&(recipe, reshape, is_rotated)) {
            return Ok(Rc::clone(known));
        }
        let Some(model) = self.model(thing, recipe)? else { return Ok(Rc::default()) };
        let keeps_all_animated = is_rotated && model.parts.iter().any(has_formulas);
        let mut pieces = Vec::new();
        for (index, part) in (0..).zip(&model.parts) {
            let piece = match has_formulas(part) {
                true => self.moving_piece(&model, part, recipe, reshape)?,
                false => self.still_piece(part, recipe, reshape, keeps_all_animated)?,
            };
            pieces.extend(piece.map(|piece| Piece { part: index, ..piece }));
        }
        let pieces = Rc::<[_]>::from(pieces);
        self.pieces.insert((recipe, reshape, is_rotated), Rc::clone(&pieces));
        Ok(pieces)
    }

    fn definition(&self, thing: Thing) -> Option<&'a Definition> {
        let Thing::Defined(index) = thing else { return None };
        Some(&self.catalog.definitions[index as usize])
    }

    fn recipe(&self, thing: Thing) -> Recipe<'a> {
        match thing {
            Thing::Builtin(builtin) => Recipe::Builtin(builtin),
            Thing::Defined(index) => match &self.catalog.definitions[index as usize] {
                definition @ Definition { file, glow, .. } if definition.has_aspect_images() => {
                    Recipe::Signal(file, glow.as_deref())
                }
                Definition { file, .. } => Recipe::File(file),
            },
        }
    }

    fn model(
        &mut self,
        thing: Thing,
        recipe: Recipe<'a>,
    ) -> Result<Option<Arc<Model>>, Diagnostic> {
        if let Some(known) = self.models.get(&recipe) {
            return Ok(known.clone());
        }
        let (site, catalog) = (self.site, self.catalog);
        let origin = self.definition(thing).map(|definition| definition.origin);
        let left_out = |file: &Path, cause| {
            if let Some((reader, at)) = origin.map(|origin| site.expression(origin)) {
                reader.mention_of(at, file.into()).left_out(site.loader, cause, "it is left out");
            }
        };
        let load =
            |file: &Path| site.loader.model(file).map_err(|cause| left_out(file, cause)).ok();
        let model = match recipe {
            Recipe::File(file) => load(file),
            Recipe::Builtin(builtin) => Some(Arc::new(builtin.model())),
            Recipe::Signal(base, glow) => {
                let layer = |file: &Path| Some((load(file)?, catalog.images.get(file)?));
                let layers = [layer(base), glow.and_then(layer)];
                let states: usize = layers.iter().flatten().map(|(_, images)| images.len()).sum();
                for (mesh, _) in layers.iter().flatten().flat_map(|(model, _)| model.at_rest()) {
                    self.pay_for(mesh, states)?;
                }
                signal::from_images(site.loader, layers, left_out).map(Arc::new)
            }
        };
        self.models.insert(recipe, model.clone());
        Ok(model)
    }

    fn still_piece(
        &mut self,
        part: &Part,
        recipe: Recipe,
        reshape: Reshape,
        is_animated: bool,
    ) -> Result<Option<Piece>, Diagnostic> {
        let Some(Some(state)) = part.states.first() else { return Ok(None) };
        if state.mesh.triangles.is_empty() {
            return Ok(None);
        }
        let corners = self.site.loader.first_points(&state.path);
        let reshape = reshape.on(corners);
        let key = (Arc::as_ptr(&state.mesh), reshape, is_animated);
        if !self.still.contains_key(&key) {
            let is_plain = matches!((recipe, reshape), (Recipe::File(_), Reshape::None));
            let whole = is_plain.then(|| self.site.loader.model(&state.path).ok()).flatten();
            let model = match whole
                .filter(|model| matches!(model.parts[..], [Part { animation: None, .. }]))
            {
                Some(model) => model,
                None => {
                    let State { path, mesh } = self.reshaped(state, reshape)?;
                    Arc::new(Model::from_mesh(path, mesh))
                }
            };
            let bounds = model.bounds();
            let object = self.add(&state.path, model, recipe, reshape, is_animated);
            self.still.insert(key, (object, bounds));
        }
        let (object, bounds) = self.still[&key];
        Ok(Some(Piece { object, part: 0, offset: part.position, bounds }))
    }

    fn moving_piece(
        &mut self,
        whole: &Model,
        part: &Part,
        recipe: Recipe,
        reshape: Reshape,
    ) -> Result<Option<Piece>, Diagnostic> {
        let states = || part.states.iter().flatten();
        let is_empty = states().all(|state| state.mesh.triangles.is_empty());
        let Some(first) = states().next().filter(|_| !is_empty) else { return Ok(None) };
        let reshape = reshape.on(None);
        let key = (std::ptr::from_ref(part), reshape);
        if !self.moving.contains_key(&key) {
            let mut part = part.clone();
            for state in part.states.iter_mut().flatten() {
                *state = self.reshaped(state, reshape)?;
            }
            part.animation = part.animation.map(|animation| reshape.animation(animation));
            let format = if reshape == Reshape::None { whole.format } else { Format::Generated };
            let model =
                Model { path: whole.path.clone(), format, parts: vec![part], ..Model::default() };
            let object = self.add(&first.path, Arc::new(model), recipe, reshape, true);
            self.moving.insert(key, object);
        }
        Ok(Some(Piece { object: self.moving[&key], part: 0, offset: Vec3::ZERO, bounds: None }))
    }

    fn reshaped(&mut self, state: &State, reshape: Reshape) -> Result<State, Diagnostic> {
        if reshape == Reshape::None {
            return Ok(state.clone());
        }
        self.pay_for(&state.mesh, 1)?;
        let mesh = reshape.mesh(&state.mesh, self.site.loader.first_points(&state.path));
        Ok(State { path: state.path.clone(), mesh: Arc::new(mesh) })
    }

    fn pay_for(&mut self, mesh: &Mesh, copies: usize) -> Result<(), Diagnostic> {
        let size =
            mesh.vertices.len() + mesh.triangles.len() + SURFACE_COST * (mesh.surfaces.len() + 1);
        self.copied = self.copied.saturating_add(size.saturating_mul(copies));
        let what = "vertices and triangles in stretched, mirrored and signal meshes";
        within(self.site.path, self.copied, limits::RESHAPED, what)
    }

    fn add(
        &mut self,
        path: &Path,
        model: Arc<Model>,
        recipe: Recipe,
        reshape: Reshape,
        is_animated: bool,
    ) -> u32 {
        let is_builtin = matches!(recipe, Recipe::Builtin(_));
        let is_reshaped = reshape != Reshape::None || matches!(recipe, Recipe::Signal(..));
        self.objects.push(RouteObject {
            path: path.into(),
            model,
            is_animated,
            is_builtin,
            is_reshaped,
        });
        self.objects.len() as u32 - 1
    }
}

/// A part that has several states and nothing to choose among them stays at its first.
fn has_formulas(part: &Part) -> bool {
    part.animation.as_ref().is_some_and(|animation| animation.formulas().next().is_some())
}
