//! A kind of car, made ready to measure.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use railod_models::{Texture, srgb_to_linear};
use railod_render::{CarKind, Layers, Level, Member, Mount, Sky};
use railod_standin::{self as standin, Car, Material, Scene, far_model};
use railod_tiers::LevelKind;
use rayon::prelude::*;

use crate::middle::middle_model;
use crate::ring::{Ring, daylight, draw};
use crate::{Comparison, Picture};

/// Each class's name, and its sRGB colour in [`Gauge::classes`].
pub const CLASS_COLORS: [(&str, [u8; 3]); 5] = [
    ("body", [120, 130, 145]),
    ("interior", [0, 114, 178]),
    ("coupler", [204, 121, 167]),
    ("small", [0, 158, 115]),
    ("lamp", [240, 160, 0]),
];

/// Textures with mip maps, by the address of the original.
#[derive(Debug)]
pub(crate) struct Filtered<'a>(HashMap<usize, Arc<standin::Texture<'a>>>);

fn address(texture: &Texture) -> usize {
    std::ptr::from_ref(texture).addr()
}

impl<'a> Filtered<'a> {
    /// Filters, once each, the textures that these cars show.
    pub(crate) fn of(kinds: impl Iterator<Item = &'a CarKind>) -> Arc<Self> {
        let parts = kinds
            .flat_map(|kind| &kind.members)
            .flat_map(|member| member.shape.model.parts.iter().zip(&*member.poses));
        let shown = parts.filter_map(|(part, pose)| part.states.get(pose.state?)?.as_ref());
        let textures = shown
            .flat_map(|state| &state.mesh.surfaces)
            .filter_map(|surface| surface.material.day.as_deref());
        let distinct: HashMap<usize, &Texture> =
            textures.map(|texture| (address(texture), texture)).collect();
        let filter = |(address, texture): (usize, &'a Texture)| {
            Some((
                address,
                Arc::new(
                    standin::Texture::new(texture.width as usize, &texture.pixels[..])?.with_mips(),
                ),
            ))
        };
        Arc::new(Self(distinct.into_par_iter().filter_map(filter).collect()))
    }
}

/// Compares a kind of car's levels with its full detail.
///
/// Error is mean FLIP over the pixels that either picture covers, from 0 to 1. The pictures are
/// taken by day, at 1080 lines and 45 degrees, supersampled, from twelve low and raised views.
#[derive(Debug)]
pub struct Gauge<'a> {
    pub(crate) kind: &'a CarKind,
    filtered: Arc<Filtered<'a>>,
    full: Scene<'a>,
    /// Whether a model leaves the car's bogie objects in place, rather than replacing them.
    keeps_bogies: bool,
}

impl<'a> Gauge<'a> {
    /// Makes mip maps for the car's textures.
    pub fn new(kind: &'a CarKind) -> Self {
        Self::sharing(kind, Filtered::of([kind].into_iter()), false)
    }

    pub(crate) fn sharing(
        kind: &'a CarKind,
        filtered: Arc<Filtered<'a>>,
        keeps_bogies: bool,
    ) -> Self {
        let mut gauge = Self { kind, filtered, full: Scene::default(), keeps_bogies };
        gauge.full = gauge.scene(&kind.levels[0]);
        gauge
    }

    /// The error of one of the kind's levels, at the distance where it starts.
    pub fn error(&self, level: &'a Level) -> f32 {
        if level.rung.kind == LevelKind::Full {
            0.0
        } else {
            self.error_at(level, level.rung.start)
        }
    }

    /// The error of one of the kind's levels at any distance.
    pub fn error_at(&self, level: &'a Level, distance: f32) -> f32 {
        self.ring().error(&self.scene(level), distance)
    }

    /// One of the views behind [`error`](Self::error), pixel for pixel. `None` if the car is out of sight.
    pub fn compare(&self, level: &'a Level) -> Option<Comparison> {
        self.ring().compare(&self.scene(level), level.rung.start)
    }

    /// A level from the same side, but from where the car is about `width` pixels long.
    pub fn portrait(&self, level: &'a Level, width: u32) -> Option<Picture> {
        Some(Picture::of(&draw(
            &self.scene(level),
            &self.ring().portrait_camera(width as f32)?,
            daylight,
        )))
    }

    /// Like a [`portrait`](Self::portrait), with each part in its class's colour and the body half clear.
    /// `None` for a car that is not sorted.
    pub fn classes(&self, width: u32) -> Option<Picture> {
        let (mut scene, exterior) = (Scene::default(), self.kind.exterior().placed());
        let sorting = self.kind.sorting.as_ref()?;
        for (name, color) in CLASS_COLORS {
            let first = scene.materials.len();
            exterior.add_to(
                &mut scene,
                |part| sorting.parts[part].class.name() == name,
                |day| self.texture(day),
            );
            for material in &mut scene.materials[first..] {
                let alpha = if name == "body" || material.is_glow() { 0.25 } else { 1.0 };
                let plain = Material::plain(Vec3::from(color.map(srgb_to_linear)).extend(alpha));
                *material = Material { two_sided: material.two_sided, ..plain };
            }
        }
        Some(Picture::of(&draw(&scene, &self.ring().portrait_camera(width as f32)?, daylight)))
    }

    /// What a baked model stands for: the exterior without its lamp parts, and the bogies.
    pub fn replaced(&self) -> Scene<'a> {
        let bogies = self.bogies().filter(|_| !self.keeps_bogies);
        let mut scene = self.exterior(false);
        bogies.for_each(|bogie| self.add(&mut scene, bogie, Layers::ALL));
        scene
    }

    /// A hull of at most 300 triangles with one texture. Empty if there is nothing to fit it to.
    pub fn far_model(&self) -> Scene<'static> {
        let sorting = self.kind.sorting.as_ref();
        let lamps = sorting
            .map(|sorting| self.kind.exterior().placed().lamps_to_uncover(sorting))
            .unwrap_or_default();
        let body = self.kind.body();
        far_model(
            &Car { scene: &self.replaced(), min: body.min, max: body.max, lamps: &lamps },
            |normal| Sky::DAY.light(normal),
        )
    }

    /// The faces that show from outside, merged and simplified, with at most two textures.
    pub fn middle_model(&self) -> Scene<'static> {
        middle_model(&self.replaced(), self.kind.body())
    }

    /// The error that a model would have as a level, drawn with the car's own lamps.
    pub fn model_error(&self, model: &Scene<'a>, distance: f32) -> f32 {
        self.ring().error(&self.as_level(model), distance)
    }

    pub(crate) fn as_level(&self, model: &Scene<'a>) -> Scene<'a> {
        let mut scene = self.exterior(true);
        self.bogies()
            .filter(|_| self.keeps_bogies)
            .for_each(|bogie| self.add(&mut scene, bogie, Layers::ALL));
        for triangles in model.triangles.chunk_by(|a, b| a.material == b.material) {
            if let Some(material) = model.materials.get(triangles[0].material) {
                scene.add(material.clone(), triangles.iter().map(|triangle| triangle.corners));
            }
        }
        scene
    }

    pub(crate) fn ring(&self) -> Ring<'_> {
        Ring { full: &self.full, body: self.kind.body(), target: self.kind.centre }
    }

    /// Either the exterior's lamp parts, or all the others.
    fn exterior(&self, lamps: bool) -> Scene<'a> {
        let is_lamp = |part: usize| {
            self.kind
                .sorting
                .as_ref()
                .is_some_and(|sorting| sorting.parts[part].hidden_from().is_none())
        };
        let mut scene = Scene::default();
        self.kind.exterior().placed().add_to(
            &mut scene,
            |part| is_lamp(part) == lamps,
            |day| self.texture(day),
        );
        scene
    }

    fn bogies(&self) -> impl Iterator<Item = &'a Member> + use<'a> {
        self.kind
            .members
            .iter()
            .filter(|member| matches!(member.mount, Mount::FrontBogie | Mount::RearBogie))
    }

    fn scene(&self, level: &'a Level) -> Scene<'a> {
        let mut scene = Scene::default();
        self.kind.drawn(level).for_each(|(member, layers)| self.add(&mut scene, member, layers));
        scene
    }

    fn add(&self, scene: &mut Scene<'a>, member: &'a Member, layers: Layers) {
        member.placed().add_to(
            scene,
            |part| layers.contains(member.shape.layers[part]),
            |day| self.texture(day),
        );
    }

    fn texture(&self, day: &Texture) -> Option<Arc<standin::Texture<'a>>> {
        self.filtered.0.get(&address(day)).cloned()
    }
}
