//! A kind of car, made ready to measure.

use std::collections::HashSet;
use std::path::PathBuf;

use glam::{Affine3A, Vec3};
use railod_mesh::{Material, Mesh, Picture, TimeOfDay, srgb};
use railod_models::{Model, TrainState};
use railod_tiers::{Layer, LevelKind};
use railod_world::{CarKind, CarLevel, CarModel, Mount};

use crate::far::far_model;
use crate::figure::{Cost, Figure};
use crate::photograph::photograph;
use crate::states::telling_states;
use crate::viewpoints::{FEWER_VIEWS, SHOWN_AZIMUTH, VIEWS, Viewpoints};
use crate::{Cancel, Comparison};

/// Each class's name, and its sRGB colour in [`Gauge::classes`].
pub const CLASS_COLORS: [(&str, [u8; 3]); 5] = [
    ("body", [120, 130, 145]),
    ("interior", [0, 114, 178]),
    ("coupler", [204, 121, 167]),
    ("small", [0, 158, 115]),
    ("lamp", [240, 160, 0]),
];

/// The far model's share of a level's 600 triangles, beside a car's usual lamps.
const FAR_TRIANGLES: usize = 540;

/// Compares a kind of car's levels with its full detail.
///
/// Error is mean FLIP over the pixels that either picture covers, from 0 to 1: the worst of day and
/// night, with the doors shut and open, and in the other states that change the car's look. It is NaN
/// for a car that is not there to be seen, as when its model lies far from its origin.
#[derive(Debug)]
pub struct Gauge<'a> {
    pub(crate) kind: &'a CarKind,
    pub(crate) full: Figure<'a>,
    /// The default one comes first.
    states: Vec<TrainState>,
    /// For each of the kind's models, the parts that are still drawn beside a baked level.
    stays: Vec<Vec<bool>>,
    /// Once it is cancelled, errors and far models mean nothing.
    pub(crate) cancel: Cancel,
}

/// What stays beside a baked level, apart from lamps.
#[derive(Clone, Copy, Default)]
pub(crate) struct Staying {
    pub(crate) bogies: bool,
    /// Coupler objects, and any part that shares a file with a lamp: a copy for OpenBVE keeps those.
    pub(crate) by_file: bool,
}

/// The mesh files of the exterior's lamps.
pub(crate) fn lamp_files(kind: &CarKind) -> HashSet<&PathBuf> {
    let lamps = kind.exterior().parts_in(railod_tiers::Layers::LAMP);
    lamps.flat_map(|(_, part)| part.states.iter().flatten()).map(|state| &state.path).collect()
}

impl<'a> Gauge<'a> {
    /// Finds the states that change the car's look.
    pub fn new(kind: &'a CarKind) -> Self {
        let (full, states) = (Figure::of(kind, &kind.levels[0]), telling_states(kind));
        Self { kind, full, states, stays: Vec::new(), cancel: Cancel::default() }
            .leaving(Staying::default())
    }

    pub(crate) fn until(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Each state to measure in, with the views that it gets.
    fn trials(&self) -> impl Iterator<Item = (&TrainState, [usize; 2])> {
        let views = std::iter::once(VIEWS).chain(std::iter::repeat(FEWER_VIEWS));
        self.states.iter().zip(views).take_while(|_| !self.cancel.is_cancelled())
    }

    pub(crate) fn leaving(self, Staying { bogies, by_file }: Staying) -> Self {
        let lamp_files = lamp_files(self.kind);
        let of_model = |(index, model): (usize, &CarModel)| {
            let parts = model.shape.model.parts.iter().zip(&model.shape.layers);
            let stays = parts.map(|(part, &layer)| match model.mount {
                Mount::Body if index > 0 => false,
                _ if layer == Layer::Lamp => true,
                Mount::Body => {
                    by_file && part.states.iter().flatten().any(|it| lamp_files.contains(&it.path))
                }
                Mount::FrontBogie | Mount::RearBogie => bogies,
                Mount::Coupler => by_file,
            });
            stays.collect()
        };
        Self { stays: self.kind.models.iter().enumerate().map(of_model).collect(), ..self }
    }

    /// The error of one of the kind's levels, at the distance where it starts.
    pub fn error(&self, level: &CarLevel) -> f32 {
        if level.rung.kind == LevelKind::Full {
            0.0
        } else {
            self.error_at(level, level.rung.start)
        }
    }

    /// The error of one of the kind's levels at any distance.
    pub fn error_at(&self, level: &CarLevel, distance: f32) -> f32 {
        self.worst_error(&Figure::of(self.kind, level), distance, f32::INFINITY)
    }

    /// The error that a model would have as a level, drawn with the car's own lamps. As it cannot move,
    /// this is for the default state alone.
    pub fn model_error(&self, model: &Mesh, distance: f32) -> f32 {
        let model = Model::from_mesh("", model.clone());
        let figure = self.staying().with(&model, Affine3A::IDENTITY, |_| true);
        self.worst_error(&figure, distance, f32::NEG_INFINITY)
    }

    /// The same for a mesh that is the whole car, lamps and all.
    pub fn mesh_error(&self, mesh: &Mesh, distance: f32) -> f32 {
        let full = self.full.mesh(&self.kind.inputs(&self.states[0], distance));
        self.viewpoints().error(&full, mesh, distance, VIEWS, &self.cancel).unwrap_or(f32::NAN)
    }

    /// The worst error that a change to the whole car causes. `change` gives `None` where it makes none.
    pub(crate) fn error_of(&self, change: impl Fn(&Mesh) -> Option<Mesh>, distance: f32) -> f32 {
        let error = |(state, views)| {
            let full = self.full.mesh(&self.kind.inputs(state, distance));
            self.viewpoints().error(&full, &change(&full)?, distance, views, &self.cancel)
        };
        self.trials().filter_map(error).fold(0.0, f32::max)
    }

    /// It stops at the first state whose error reaches `enough`.
    pub(crate) fn worst_error(&self, level: &Figure, distance: f32, enough: f32) -> f32 {
        let mut worst = f32::NAN;
        for (state, views) in self.trials() {
            let inputs = self.kind.inputs(state, distance);
            let error = self.viewpoints().error(
                &self.full.mesh(&inputs),
                &level.mesh(&inputs),
                distance,
                views,
                &self.cancel,
            );
            worst = error.map_or(worst, |error| worst.max(error));
            if worst >= enough {
                break;
            }
        }
        worst
    }

    /// One of the views behind [`error`](Self::error), pixel for pixel, by day and in the default
    /// state. `None` if the car is out of sight.
    pub fn compare(&self, level: &CarLevel) -> Option<Comparison> {
        let inputs = self.kind.inputs(&self.states[0], level.rung.start);
        let meshes = [&self.full, &Figure::of(self.kind, level)].map(|figure| figure.mesh(&inputs));
        self.viewpoints().compare(&meshes[0], &meshes[1], level.rung.start)
    }

    /// A level from the same side, but from where the car is about `width` pixels long.
    pub fn portrait(&self, level: &CarLevel, width: u32) -> Option<Picture> {
        self.portrait_from(level, width, SHOWN_AZIMUTH, TimeOfDay::Day)
    }

    /// The same from any side, by day or by night. Azimuth 0 is the front, in radians.
    pub fn portrait_from(
        &self,
        level: &CarLevel,
        width: u32,
        azimuth: f32,
        time: TimeOfDay,
    ) -> Option<Picture> {
        let full = self.kind.mesh(&self.kind.levels[0]);
        let camera = self.viewpoints().portrait_camera(&full, width as f32, azimuth)?;
        Some(photograph(&self.kind.mesh(level), &camera, time))
    }

    /// Like a [`portrait`](Self::portrait), with each part in its class's colour and the body half clear.
    /// `None` for a car that is not sorted.
    pub fn classes(&self, width: u32) -> Option<Picture> {
        let (mut mesh, exterior) = (Mesh::default(), self.kind.exterior().placed());
        let sorting = self.kind.sorting.as_ref()?;
        for (name, color) in CLASS_COLORS {
            let first = mesh.surfaces.len();
            exterior.add_to(&mut mesh, |part| sorting.parts[part].class.name() == name);
            for material in mesh.surfaces[first..].iter_mut().map(|surface| &mut surface.material) {
                let alpha = if name == "body" || material.is_glow() { 0.25 } else { 1.0 };
                let plain = Material::plain(Vec3::from(color.map(srgb::to_linear)).extend(alpha));
                *material = Material { two_sided: material.two_sided, ..plain };
            }
        }
        let camera = self.viewpoints().portrait_camera(&mesh, width as f32, SHOWN_AZIMUTH)?;
        Some(photograph(&mesh, &camera, TimeOfDay::Day))
    }

    /// What a baked model stands for: the exterior and the bogies, without their lamps.
    pub fn replaced(&self) -> Mesh {
        let replaced = self.figure(|owner, part| self.replaces(owner, part));
        replaced.mesh(&self.kind.inputs(&self.states[0], 0.0))
    }

    /// A far model of the car in its default state. Empty if there is nothing to fit it to.
    pub fn far_model(&self) -> Mesh {
        self.far_model_of(&self.replaced(), FAR_TRIANGLES)
    }

    pub(crate) fn far_model_of(&self, car: &Mesh, most_triangles: usize) -> Mesh {
        far_model(car, self.kind.body(), &self.kind.lamp_points, most_triangles, &self.cancel)
    }

    /// Each part that a baked model stands for, after its model.
    pub(crate) fn replaced_parts(&self) -> impl Iterator<Item = (&'a CarModel, usize)> {
        self.kind.models.iter().enumerate().flat_map(move |(owner, model)| {
            let parts = 0..model.shape.model.parts.len();
            parts.filter(move |&part| self.replaces(owner, part)).map(move |part| (model, part))
        })
    }

    /// The car's own parts that are drawn beside a baked level.
    pub(crate) fn staying(&self) -> Figure<'a> {
        self.figure(|owner, part| self.stays[owner][part])
    }

    pub(crate) fn lamps(&self) -> Figure<'a> {
        self.figure(|owner, part| self.kind.models[owner].shape.layers[part] == Layer::Lamp)
    }

    pub(crate) fn cost(&self, figure: &Figure, distance: f32) -> Cost {
        figure.cost(&self.kind.inputs(&self.states[0], distance))
    }

    pub(crate) fn is_in_sight(&self) -> bool {
        self.viewpoints().is_aimed_at_car()
    }

    fn replaces(&self, owner: usize, part: usize) -> bool {
        let is_bogie =
            matches!(self.kind.models[owner].mount, Mount::FrontBogie | Mount::RearBogie);
        (owner == 0 || is_bogie) && !self.stays[owner][part]
    }

    fn figure(&self, is_drawn: impl Fn(usize, usize) -> bool) -> Figure<'a> {
        self.kind.models.iter().enumerate().fold(Figure::default(), |figure, (owner, model)| {
            figure.with(&model.shape.model, model.rest, |part| is_drawn(owner, part))
        })
    }

    fn viewpoints(&self) -> Viewpoints {
        Viewpoints { body: self.kind.body(), target: self.kind.centre }
    }
}
