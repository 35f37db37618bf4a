//! Finding the part under the pointer.

use glam::{Affine3A, DVec3, Vec2, Vec3};
use railod_mesh::{Blend, Mesh, TimeOfDay};

use super::World;
use crate::error::WorldError;
use crate::ids::{ShapeId, TrainId, ViewId};
use crate::placement::Placement;
use crate::route::TrackWindow;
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

/// An object of a route that a ray met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouteHit {
    /// An index into the route's [placements](railod_models::route::Route::placements).
    pub placement: usize,
    /// From the camera, in metres.
    pub distance: f32,
}

impl World {
    /// The nearest object of the route at a pixel of the main view. Trains do not hide it.
    pub fn pick_route(&self, pixel: impl Into<Vec2>) -> Option<RouteHit> {
        let (line, list) = (self.line.as_ref()?, self.list());
        let (route, camera, at) = (&line.route, &list.camera, self.views[self.main].at?);
        let window = TrackWindow::of(camera, &route.route.track, at, self.viewing_distance());
        let (start, direction) = camera.ray(pixel.into());
        let members = line.stretches.iter().flat_map(|stretch| &stretch.members);
        let hits = members.filter(|member| member.shows_in(&window, route)).flat_map(|member| {
            let figure = member.figure(route, ShapeId::default());
            let ray = (camera.position + start.as_dvec3(), direction);
            meetings(figure, &route.placement(member.index), 0..1, ray).into_iter().map(
                |(_, blend, distance)| {
                    (blend, distance, RouteHit { placement: member.index, distance })
                },
            )
        });
        let depth = |distance: f32| distance * direction.dot(camera.axes.z_axis);
        nearest(hits.filter(|hit| list.far_plane.is_none_or(|far| depth(hit.1) < far)))
    }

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
            for (index, (model, rig)) in car.models().enumerate() {
                let parts = model.parts_in(level.layers[index]).map(|(part, _)| part);
                let ray = (camera.position + start.as_dvec3(), direction);
                let still = Figure::still(ShapeId::default(), &model.shape);
                let figure = rig.map_or(still, |rig| rig.figure());
                let met = meetings(figure, car.mounts.of(model.mount), parts, ray);
                hits.extend(met.into_iter().map(|(part, blend, distance)| {
                    let hit =
                        Hit { train: car.train, car: car.place, model: index, part, distance };
                    (blend, distance, hit)
                }));
            }
        }
        Ok(nearest(hits.into_iter()))
    }
}

fn nearest<T>(hits: impl Iterator<Item = (Blend, f32, T)>) -> Option<T> {
    let is_clear = |blend: Blend| blend != Blend::Opaque;
    let nearest = hits.min_by(|a, b| is_clear(a.0).cmp(&is_clear(b.0)).then(a.1.total_cmp(&b.1)));
    nearest.map(|(.., hit)| hit)
}

/// Each place where a ray meets some parts of a figure: the part, how it blends, and how far.
fn meetings(
    figure: Figure,
    placement: &Placement,
    parts: impl Iterator<Item = usize>,
    (start, direction): (DVec3, Vec3),
) -> Vec<(usize, Blend, f32)> {
    let (from, along) = (placement.to_local(start), placement.rotation.inverse() * direction);
    if (figure.shape.sphere.0 - from).reject_from_normalized(along).length() > figure.radius {
        return Vec::new();
    }
    let met = parts.filter_map(|part| {
        let (mesh, transform) = shown(figure, part)?;
        let into_part = transform.inverse();
        let (from, along) = (into_part.transform_point3(from), into_part.transform_vector3(along));
        Some(crossings(mesh, from, along).map(move |(blend, distance)| (part, blend, distance)))
    });
    met.flatten().collect()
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
