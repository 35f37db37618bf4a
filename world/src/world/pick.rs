//! Finding the part under the pointer.

use glam::{Affine3A, Vec2, Vec3};
use railod_mesh::{Blend, Mesh, TimeOfDay};

use super::World;
use crate::error::WorldError;
use crate::ids::{TrainId, ViewId};
use crate::state::Figure;

/// A part of a car that a ray met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The car's train.
    pub train: TrainId,
    /// The car's place in it.
    pub car: usize,
    /// An index into the [models](crate::CarKind::models) of the car's kind.
    pub model: usize,
    /// An index into the parts of that model.
    pub part: usize,
    /// From the camera, in metres.
    pub distance: f32,
}

impl World {
    /// The nearest part that the main view last drew at a pixel. Glass and glows count only where
    /// nothing is behind them.
    pub fn pick(&self, pixel: impl Into<Vec2>) -> Option<Hit> {
        self.pick_in(self.main, pixel).ok().flatten()
    }

    /// The same in any view.
    pub fn pick_in(&self, view: ViewId, pixel: impl Into<Vec2>) -> Result<Option<Hit>, WorldError> {
        let camera = &self.list_of(view)?.camera;
        let levels =
            Self::levels(self.forced_level, &self.yard, &self.views[self.keeper_of(view)?]);
        let (start, direction) = camera.ray(pixel.into());
        let mut hits = Vec::new();
        for (number, car) in self.yard.cars.iter().enumerate() {
            let level = &car.kind.levels[levels.frame(number, car).level];
            for (index, (model, rig)) in car.kind.models.iter().zip(&car.rigs).enumerate() {
                let (placement, figure) = (&car.mounts[model.mount as usize], rig.figure());
                let from = placement.to_local(camera.position + start.as_dvec3());
                let along = placement.rotation.inverse() * direction;
                if (figure.shape.sphere.0 - from).reject_from_normalized(along).length()
                    > figure.radius
                {
                    continue;
                }
                for (part, _) in model.parts_in(level.layers[index]) {
                    let Some((mesh, transform)) = shown(figure, part) else { continue };
                    let into_part = transform.inverse();
                    let (from, along) =
                        (into_part.transform_point3(from), into_part.transform_vector3(along));
                    hits.extend(crossings(mesh, from, along).map(|(blend, distance)| {
                        (
                            blend != Blend::Opaque,
                            Hit { train: car.train, car: car.place, model: index, part, distance },
                        )
                    }));
                }
            }
        }
        let nearest = hits
            .into_iter()
            .min_by(|a, b| a.0.cmp(&b.0).then(a.1.distance.total_cmp(&b.1.distance)));
        Ok(nearest.map(|(_, hit)| hit))
    }
}

/// The mesh that a part shows, and where.
fn shown(figure: Figure<'_>, part: usize) -> Option<(&Mesh, Affine3A)> {
    let about = &figure.shape.model.parts[part];
    let (state, transform) = match figure.shape.joints.iter().position(|joint| joint.part == part) {
        Some(joint) => (figure.poses[joint].shown()?, figure.poses[joint].transform()),
        None => (0, Affine3A::from_translation(about.position)),
    };
    Some((&about.states.get(state)?.as_ref()?.mesh, transform))
}

/// How each face that a ray meets blends there, and how far along it is.
fn crossings(mesh: &Mesh, from: Vec3, along: Vec3) -> impl Iterator<Item = (Blend, f32)> {
    mesh.faces().filter_map(move |face| {
        let (distance, weights) = face.crossing(from, along)?;
        Some((face.material.blend_at(face.texel(weights, TimeOfDay::Day).w)?, distance))
    })
}
