//! A kind of car: its models, and which parts of them each level draws.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use railod_classify::{Bounds, Sorting};
use railod_models::{Model, Part, Pose};
use railod_tiers::{Ladder, LevelKind, Rung, Settings};

use super::exterior::Exterior;
use super::settled_poses;
use crate::convert::car::Placed;
use crate::library::{bytes_of, capped};
use crate::shape::textures_of;
use crate::{Layer, Layers, Shape};

/// What cars that look the same at every distance share.
#[derive(Debug)]
pub struct CarKind {
    /// Every model that some level draws. The first is the exterior.
    pub members: Vec<Member>,
    /// Where each level starts.
    pub ladder: Ladder,
    /// One for each of the ladder's rungs.
    pub levels: Vec<Level>,
    /// The class of each of the exterior's parts. `None` for a car that is never sorted.
    pub sorting: Option<Arc<Sorting>>,
    /// The point that distance is measured to, in the car's space.
    pub centre: Vec3,
}

/// One of a car's models.
#[derive(Clone, Debug)]
pub struct Member {
    /// What it moves with.
    pub mount: Mount,
    /// Its geometry.
    pub shape: Arc<Shape>,
    /// Each part's settled pose in the default train state.
    pub poses: Arc<[Pose]>,
    /// Where it stands in the space of the car's exterior, on straight track.
    pub rest: Affine3A,
}

/// What a [`Member`] moves with.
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
pub struct Level {
    /// Its kind and distance.
    pub rung: Rung,
    /// The author's model, for a level that has one.
    pub model: Option<Arc<Model>>,
    /// For each of the kind's members, the layers that are drawn.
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

impl Member {
    pub(super) fn new(mount: Mount, shape: Arc<Shape>, rest: Affine3A) -> Self {
        Self { mount, poses: settled_poses(&shape.model, 0, 1).into(), shape, rest }
    }

    /// The model at its settled pose.
    pub fn placed(&self) -> Placed<'_> {
        Placed { model: &self.shape.model, poses: &self.poses, transform: self.rest }
    }

    /// The parts in some layers, each with its index in the model.
    pub fn parts_in(&self, layers: Layers) -> impl Iterator<Item = (usize, &Part)> {
        let parts = self.shape.model.parts.iter().enumerate();
        parts.filter(move |&(index, _)| layers.contains(self.shape.layers[index]))
    }
}

impl CarKind {
    /// `gear` is the bogies and coupler. `models` has an entry for each rung.
    pub(super) fn new(
        exterior: &Exterior,
        gear: Vec<Member>,
        ladder: Ladder,
        models: Vec<Option<Arc<Shape>>>,
        centre: Vec3,
    ) -> Self {
        let rungs = ladder.rungs();
        let mut members = Vec::new();
        let mut levels: Vec<Level> = rungs
            .iter()
            .zip(&models)
            .map(|(&rung, shape)| Level {
                rung,
                model: shape.as_ref().map(|s| Arc::clone(&s.model)),
                layers: vec![],
            })
            .collect();
        let mut add = |member: Member, drawn: &dyn Fn(usize, &Rung) -> Layers| {
            let layers: Vec<Layers> =
                rungs.iter().enumerate().map(|(level, rung)| drawn(level, rung)).collect();
            if layers.iter().any(|layers| !layers.is_empty()) {
                members.push(member);
                levels.iter_mut().zip(layers).for_each(|(level, layers)| level.layers.push(layers));
            }
        };
        let whole = |drawn: bool| if drawn { Layers::ALL } else { Layers::NONE };
        let on_body =
            |shape: &Arc<Shape>| Member::new(Mount::Body, Arc::clone(shape), Affine3A::IDENTITY);

        let (shape, poses) = (Arc::clone(&exterior.shape), Arc::clone(&exterior.poses));
        add(Member { mount: Mount::Body, shape, poses, rest: Affine3A::IDENTITY }, &|_, rung| {
            match rung.kind {
                LevelKind::Full => Layers::ALL,
                LevelKind::Tier1 => Layers::from(Layer::Medium),
                LevelKind::Tier2 => Layers::from(Layer::Body),
                _ if rung.lights && exterior.sorting.is_some() => Layers::from(Layer::Lamp),
                _ => Layers::NONE,
            }
        });
        for member in gear {
            match member.mount {
                Mount::Coupler => add(member, &|_, rung| {
                    whole(matches!(rung.kind, LevelKind::Full | LevelKind::Tier1))
                }),
                _ => add(member, &|_, rung| whole(rung.bogies)),
            }
        }
        if let Some(shape) = &exterior.dark_box {
            add(on_body(shape), &|_, rung| {
                whole(matches!(rung.kind, LevelKind::Tier1 | LevelKind::Tier2))
            });
        }
        if let Some(shape) = &exterior.stand_in {
            add(on_body(shape), &|_, rung| whole(rung.kind == LevelKind::StandIn));
        }
        for (own, shape) in models.iter().enumerate() {
            if let Some(shape) = shape {
                add(on_body(shape), &|level, _| whole(level == own));
            }
        }
        Self { members, ladder, levels, sorting: exterior.sorting.clone(), centre }
    }

    /// The car's own model.
    pub fn exterior(&self) -> &Member {
        &self.members[0]
    }

    /// The box of the car's shell, or of the whole model if it was not sorted.
    pub fn body(&self) -> Bounds {
        let whole = || {
            let (min, max) = self.exterior().shape.model.bounds().unwrap_or_default();
            Bounds { min, max }
        };
        self.sorting.as_ref().map_or_else(whole, |sorting| sorting.body)
    }

    /// The members that a level draws, each with its layers.
    pub fn drawn<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = (&'a Member, Layers)> {
        self.members
            .iter()
            .zip(level.layers.iter().copied())
            .filter(|(_, layers)| !layers.is_empty())
    }

    /// What a level costs. `settings` gives the texture size cap.
    pub fn cost(&self, level: &Level, settings: Option<&Settings>) -> Cost {
        let tier = matches!(level.rung.kind, LevelKind::Tier1 | LevelKind::Tier2);
        let mut cost = Cost::default();
        let mut groups = std::collections::HashMap::new();
        let mut textures = Vec::new();
        for (member, layers) in self.drawn(level) {
            let shape = &member.shape;
            let share =
                shape.share_at(shape.joints.iter().map(|joint| member.poses[joint.part].state));
            cost.triangles += u64::from(share.triangles_in(layers));
            groups.insert(Arc::as_ptr(shape), share.groups & shape.groups_in(layers));
            let is_dark_box =
                tier && member.mount == Mount::Body && !Arc::ptr_eq(shape, &self.exterior().shape);
            for (_, part) in member.parts_in(layers).filter(|_| !is_dark_box) {
                cost.parts += 1;
                let surfaces = part.states.iter().flatten().flat_map(|state| &state.mesh.surfaces);
                textures.extend(surfaces.flat_map(|surface| textures_of(&surface.material)));
            }
        }
        cost.draws = groups.values().map(|mask| mask.count_ones() as usize).sum();
        cost.texture_bytes = bytes_of(&capped(textures.into_iter(), settings));
        cost
    }
}
