//! A kind of car, made ready to measure.

use glam::{Affine3A, Vec2, Vec3};
use railod_mesh::{Material, Mesh, Picture, srgb};
use railod_standin::{Car, far_model};
use railod_tiers::{Layer, LevelKind};
use railod_world::{CarKind, CarLevel, CarModel, Mount, Sky};

use crate::Comparison;
use crate::middle::middle_model;
use crate::viewpoints::{Viewpoints, photograph};

/// Each class's name, and its sRGB colour in [`Gauge::classes`].
pub const CLASS_COLORS: [(&str, [u8; 3]); 5] = [
    ("body", [120, 130, 145]),
    ("interior", [0, 114, 178]),
    ("coupler", [204, 121, 167]),
    ("small", [0, 158, 115]),
    ("lamp", [240, 160, 0]),
];

/// Compares a kind of car's levels with its full detail.
///
/// Error is mean FLIP over the pixels that either picture covers, from 0 to 1. The pictures are
/// taken by day, at 1080 lines and 45 degrees, supersampled, from twelve low and raised views. It is
/// NaN for a car that is not there to be seen, as when its model lies far from its origin.
#[derive(Debug)]
pub struct Gauge<'a> {
    pub(crate) kind: &'a CarKind,
    full: Mesh,
    /// Whether a model leaves the car's bogie objects in place, rather than replacing them.
    keeps_bogies: bool,
}

impl<'a> Gauge<'a> {
    /// Gathers the car's triangles.
    pub fn new(kind: &'a CarKind) -> Self {
        Self { kind, full: kind.mesh(&kind.levels[0]), keeps_bogies: false }
    }

    pub(crate) fn keeping_bogies(self, keeps_bogies: bool) -> Self {
        Self { keeps_bogies, ..self }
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
        self.viewpoints().error(&self.kind.mesh(level), distance).unwrap_or(f32::NAN)
    }

    /// One of the views behind [`error`](Self::error), pixel for pixel. `None` if the car is out of sight.
    pub fn compare(&self, level: &CarLevel) -> Option<Comparison> {
        self.viewpoints().compare(&self.kind.mesh(level), level.rung.start)
    }

    /// A level from the same side, but from where the car is about `width` pixels long.
    pub fn portrait(&self, level: &CarLevel, width: u32) -> Option<Picture> {
        let camera = self.viewpoints().portrait_camera(width as f32)?;
        Some(photograph(&self.kind.mesh(level), &camera))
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
        Some(photograph(&mesh, &self.viewpoints().portrait_camera(width as f32)?))
    }

    /// What a baked model stands for: the exterior and the bogies, without their lamps.
    pub fn replaced(&self) -> Mesh {
        let mut mesh = Mesh::default();
        for model in [self.kind.exterior()].into_iter().chain(self.bogies()) {
            model.placed().add_to(&mut mesh, |part| !self.stays(model, part));
        }
        mesh
    }

    /// A hull of at most 300 triangles with one texture. Empty if there is nothing to fit it to.
    pub fn far_model(&self) -> Mesh {
        let (body, lamps) = (self.kind.body(), &*self.kind.lamp_points);
        let car = Car { scene: &self.replaced(), min: body.min, max: body.max, lamps };
        far_model(&car, |normal| Sky::DAY.light(normal))
    }

    /// The faces that show from outside, merged and simplified, with at most two textures.
    pub fn middle_model(&self) -> Mesh {
        middle_model(&self.replaced(), self.kind.body())
    }

    /// The error that a model would have as a level, drawn with the car's own lamps.
    pub fn model_error(&self, model: &Mesh, distance: f32) -> f32 {
        self.viewpoints().error(&self.as_level(model), distance).unwrap_or(f32::NAN)
    }

    pub(crate) fn as_level(&self, baked: &Mesh) -> Mesh {
        let mut mesh = Mesh::default();
        for model in self.kind.models.iter().take(1).chain(self.gear()) {
            let is_drawn = |part| self.stays(model, part);
            model.placed().add_to(&mut mesh, is_drawn);
        }
        mesh.append(baked, Affine3A::IDENTITY, Vec2::ZERO);
        mesh
    }

    pub(crate) fn viewpoints(&self) -> Viewpoints<'_> {
        Viewpoints { full: &self.full, body: self.kind.body(), target: self.kind.centre }
    }

    /// Whether one of the car's own parts is still drawn beside a baked model.
    fn stays(&self, model: &CarModel, part: usize) -> bool {
        model.shape.layers[part] == Layer::Lamp || (self.keeps_bogies && is_bogie(model))
    }

    fn gear(&self) -> impl Iterator<Item = &'a CarModel> + use<'a> {
        self.kind.models.iter().filter(|model| model.mount != Mount::Body)
    }

    fn bogies(&self) -> impl Iterator<Item = &'a CarModel> + use<'a> {
        self.gear().filter(|model| is_bogie(model))
    }
}

fn is_bogie(model: &CarModel) -> bool {
    matches!(model.mount, Mount::FrontBogie | Mount::RearBogie)
}
