//! Stand-ins for a car that has not been surveyed.

use glam::Vec3;
use railod_mesh::{Bounds, LampPoint, Mesh, Survey};

use crate::relief::surroundings;
use crate::subject::Subject;

/// A body with a corner further out than this, in metres, is a mistake.
const FURTHEST: f32 = 1e6;

/// Everything that a stand-in replaces, gathered into one mesh.
pub type Scene = Mesh;

/// A car to make a stand-in for. Its length lies along Z.
#[derive(Clone, Copy, Debug)]
pub struct Car<'a> {
    /// Bogies included. Glows are ignored.
    pub scene: &'a Scene,
    /// The left, bottom, rear corner of the body.
    pub min: Vec3,
    /// The right, top, front corner of the body, without any pantograph.
    pub max: Vec3,
    /// Points that must stay in sight.
    pub lamps: &'a [LampPoint],
}

impl Car<'_> {
    fn surveyed(&self, make: impl FnOnce(Subject<'_>) -> Mesh) -> Mesh {
        let body = Bounds { min: self.min, max: self.max };
        let is_near = |corner: Vec3| corner.abs().cmple(Vec3::splat(FURTHEST)).all();
        if !is_near(self.min) || !is_near(self.max) || self.min.cmpgt(self.max).any() {
            return Mesh::default();
        }
        // Cells start at the body's corner, so that a plain box is measured exactly.
        let survey = Survey::of(self.scene.clone(), surroundings(body), body.min);
        make(Subject { survey: &survey, body, lamps: self.lamps, replaces: &|_| true })
    }
}

/// Surveys a car, and makes its [box](Subject::box_stand_in).
pub fn box_stand_in(car: &Car<'_>) -> Mesh {
    car.surveyed(|subject| subject.box_stand_in())
}

/// Surveys a car, and makes its [far model](Subject::far_model).
pub fn far_model(car: &Car<'_>, light: impl Fn(Vec3) -> Vec3) -> Mesh {
    car.surveyed(|subject| subject.far_model(light))
}
