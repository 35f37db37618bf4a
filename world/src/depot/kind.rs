//! A kind of car: its models, and which parts of them each level draws.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use railod_classify::{Sorting, is_saloon_light};
use railod_lights::Light;
use railod_mesh::{Bounds, LampPoint, Mesh};
use railod_models::{Inputs, Model, Part, Pose, TrainState};
use railod_tiers::{Ladder, Layers, LevelKind, LightPlace, Piece, Rung, Settings};

use super::placed::{Placed, settled_poses};
use crate::library::halvings;
use crate::shape::DrawShape;

/// What cars that look the same at every distance share.
#[derive(Debug)]
pub struct CarKind {
    /// Every model that some level draws. The first is the exterior.
    pub models: Vec<CarModel>,
    /// Where each level starts.
    pub ladder: Ladder,
    /// One for each of the ladder's rungs.
    pub levels: Vec<CarLevel>,
    /// The class of each of the exterior's parts. `None` for a car that is never sorted.
    pub sorting: Option<Arc<Sorting>>,
    /// The points on its lamps that a model drawn in its place must not cover.
    pub lamp_points: Arc<[LampPoint]>,
    /// The point that distance is measured to, in the car's space.
    pub centre: Vec3,
    body: Bounds,
    /// The first car that looks so, and how many its train has.
    place: (usize, usize),
}

/// One of a car's models.
#[derive(Clone, Debug)]
pub struct CarModel {
    /// What it is to the car.
    pub piece: Piece,
    /// What it moves with.
    pub mount: Mount,
    /// Its geometry.
    pub shape: Arc<DrawShape>,
    /// Each part's settled pose in the default train state.
    pub poses: Arc<[Pose]>,
    /// Where it stands in the space of the car's exterior, on straight track.
    pub rest: Affine3A,
}

/// What a [`CarModel`] moves with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mount {
    /// The body: the exterior, and whatever replaces it.
    Body,
    /// The bogie that the train's files put in front.
    FrontBogie,
    /// The other bogie.
    RearBogie,
    /// The coupler behind the car.
    Coupler,
}

/// What one level draws.
#[derive(Clone, Debug)]
pub struct CarLevel {
    /// Its kind and distance.
    pub rung: Rung,
    /// The author's model, for a level that has one.
    pub model: Option<Arc<Model>>,
    /// For each of the kind's models, the layers that are drawn.
    pub layers: Vec<Layers>,
}

/// What one car costs at one level, in the default train state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Parts that the level keeps, whether or not their state shows them now. The dark box is not one.
    pub parts: usize,
    /// Triangles that show.
    pub triangles: u64,
    /// Draw calls, which any number of cars of this kind share.
    pub draws: usize,
    /// Video memory for the textures of those parts, mip maps included.
    pub texture_bytes: u64,
}

/// A car's own model under one quality, and what was generated from it.
pub(super) struct Exterior {
    pub(super) model: CarModel,
    pub(super) sorting: Option<Arc<Sorting>>,
    pub(super) lamp_points: Arc<[LampPoint]>,
    pub(super) boxes: Vec<CarModel>,
}

impl CarModel {
    pub(super) fn on_body(piece: Piece, shape: Arc<DrawShape>) -> Self {
        let poses = settled_poses(&shape.model, None).into();
        Self { piece, mount: Mount::Body, shape, poses, rest: Affine3A::IDENTITY }
    }

    /// The model at its settled pose.
    pub fn placed(&self) -> Placed<'_> {
        Placed { model: &self.shape.model, poses: &self.poses, transform: self.rest }
    }

    /// The parts in some layers, each with its index in the model.
    pub fn parts_in(&self, layers: Layers) -> impl Iterator<Item = (usize, &Part)> {
        let parts = self.shape.model.parts.iter().enumerate();
        parts.filter(move |&(index, _)| layers.has(self.shape.layers[index]))
    }
}

impl CarKind {
    /// `others` are the bogies, the coupler and the author's own models.
    pub(super) fn new(
        exterior: &Exterior,
        others: Vec<CarModel>,
        ladder: Ladder,
        centre: Vec3,
        place: (usize, usize),
    ) -> Self {
        let has_stand_in = exterior.boxes.iter().any(|model| model.piece == Piece::StandIn);
        let is_own = |model: &&CarModel| {
            exterior
                .model
                .shape
                .model
                .levels()
                .skip(1)
                .any(|it| Arc::ptr_eq(it, &model.shape.model))
        };
        let own_levels: Vec<Piece> =
            others.iter().filter(is_own).map(|model| model.piece).collect();
        let layers = |rung: &Rung, model: &CarModel| match rung.kind {
            // A level of the exterior's own file is whole, with its own lamps.
            _ if model.piece == Piece::Exterior
                && rung.source.is_some_and(|it| own_levels.contains(&Piece::Model(it))) =>
            {
                Layers::empty()
            }
            // A car that no box could be fitted to keeps its body, rather than vanish.
            LevelKind::StandIn if !has_stand_in && model.piece == Piece::Exterior => {
                rung.layers(model.piece) | Layers::BODY
            }
            _ => rung.layers(model.piece) & model.shape.filled_layers(),
        };
        let mut models = vec![exterior.model.clone()];
        let (gear, own) =
            others.into_iter().partition::<Vec<_>, _>(|model| model.mount != Mount::Body);
        let rest = gear.into_iter().chain(exterior.boxes.iter().cloned()).chain(own);
        models.extend(
            rest.filter(|model| ladder.rungs().iter().any(|rung| !layers(rung, model).is_empty())),
        );

        let level = |&rung: &Rung| {
            let own =
                models.iter().find(|model| rung.source.map(Piece::Model) == Some(model.piece));
            CarLevel {
                rung,
                model: own.map(|model| Arc::clone(&model.shape.model)),
                layers: models.iter().map(|model| layers(&rung, model)).collect(),
            }
        };
        let whole = || exterior.model.shape.model.bounds().unwrap_or_default();
        Self {
            levels: ladder.rungs().iter().map(level).collect(),
            body: exterior.sorting.as_ref().map_or_else(whole, |sorting| sorting.body),
            sorting: exterior.sorting.clone(),
            lamp_points: Arc::clone(&exterior.lamp_points),
            models,
            ladder,
            centre,
            place,
        }
    }

    /// The car's own model.
    pub fn exterior(&self) -> &CarModel {
        &self.models[0]
    }

    /// The box of the car's shell, or of the whole model if it was not sorted.
    pub fn body(&self) -> Bounds {
        self.body
    }

    /// What the formulas of a car of this kind read, from a distance to its side.
    pub fn inputs<'a>(&self, train: &'a TrainState, distance: f32) -> Inputs<'a> {
        let (car, cars) = self.place;
        Inputs { car: Some(car), cars, camera: Vec3::X * distance, ..Inputs::new(train) }
    }

    /// Whether one of the car's lights goes with its interior, or with its lamps.
    pub fn place_of(&self, light: &Light) -> LightPlace {
        let is_inside = is_saloon_light(self.body, light.position, light.direction());
        if is_inside { LightPlace::Saloon } else { LightPlace::Outside }
    }

    /// The models that a level draws, each with its layers.
    pub fn drawn<'a>(
        &'a self,
        level: &'a CarLevel,
    ) -> impl Iterator<Item = (&'a CarModel, Layers)> {
        self.models
            .iter()
            .zip(level.layers.iter().copied())
            .filter(|(_, layers)| !layers.is_empty())
    }

    /// All that a level draws in the default train state, as one mesh in the exterior's space.
    pub fn mesh(&self, level: &CarLevel) -> Mesh {
        let mut mesh = Mesh::default();
        for (model, layers) in self.drawn(level) {
            model.placed().add_to(&mut mesh, |part| layers.has(model.shape.layers[part]));
        }
        mesh
    }

    /// What a level costs. `settings` gives the texture size cap.
    pub fn cost(&self, level: &CarLevel, settings: Option<&Settings>) -> Cost {
        let (mut cost, mut groups, mut textures) =
            (Cost::default(), HashMap::new(), HashMap::new());
        for (model, layers) in self.drawn(level) {
            let shape = &model.shape;
            let share =
                shape.share_at(shape.joints.iter().map(|joint| model.poses[joint.part].state));
            cost.triangles += u64::from(share.triangles_in(layers));
            groups.insert(Arc::as_ptr(shape), share.groups & shape.groups_in(layers));
            for (_, part) in model.parts_in(layers).filter(|_| model.piece != Piece::DarkBox) {
                cost.parts += 1;
                let surfaces = part.states.iter().flatten().flat_map(|state| &state.mesh.surfaces);
                for texture in surfaces.flat_map(|surface| surface.material.textures()) {
                    textures
                        .insert(Arc::as_ptr(texture), texture.bytes(halvings(texture, settings)));
                }
            }
        }
        cost.draws = groups.values().map(|mask| mask.count_ones() as usize).sum();
        cost.texture_bytes = textures.values().sum();
        cost
    }
}
