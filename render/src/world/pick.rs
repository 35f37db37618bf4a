//! Finding the part under the pointer.

use glam::{Vec2, Vec3};
use railod_models::Mesh;

use super::{TrainId, World};

/// A part of a car that a ray met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The car's train.
    pub train: TrainId,
    /// The car's place in it.
    pub car: usize,
    /// An index into the [members](crate::CarKind::members) of the car's kind.
    pub member: usize,
    /// An index into the parts of that member's model.
    pub part: usize,
    /// From the camera, in metres.
    pub distance: f32,
}

impl World {
    /// The nearest part drawn at a pixel in the last frame. Glass and glows count only where nothing is behind them.
    pub fn pick(&self, pixel: Vec2) -> Option<Hit> {
        let camera = &self.list().camera;
        let mut hits = Vec::new();
        for (number, car) in self.cars.iter().enumerate() {
            let level = &car.kind.levels[self.car_frame(number, 0.0).level];
            for (index, (member, rig)) in car.kind.members.iter().zip(&car.rigs).enumerate() {
                let placement = &car.mounts[member.mount as usize];
                let (from, along) = (
                    placement.to_local(camera.position),
                    placement.rotation.inverse() * camera.ray(pixel),
                );
                if (member.shape.sphere.0 - from).reject_from_normalized(along).length()
                    > rig.radius
                {
                    continue;
                }
                let poses = rig.part_poses();
                for (part, about) in member.parts_in(level.layers[index]) {
                    let Some(state) =
                        poses[part].state.and_then(|state| about.states.get(state)?.as_ref())
                    else {
                        continue;
                    };
                    let into_part = poses[part].transform.inverse();
                    let crossings = cross(
                        &state.mesh,
                        into_part.transform_point3(from),
                        into_part.transform_vector3(along),
                    );
                    let hit = |distance| Hit {
                        train: car.train,
                        car: car.place,
                        member: index,
                        part,
                        distance,
                    };
                    hits.extend(
                        crossings.map(|(see_through, distance)| (see_through, hit(distance))),
                    );
                }
            }
        }
        hits.into_iter()
            .min_by(|a, b| a.0.cmp(&b.0).then(a.1.distance.total_cmp(&b.1.distance)))
            .map(|(_, hit)| hit)
    }
}

/// Each face that a ray meets (Möller and Trumbore, 1997): whether it is see-through, and how far along.
fn cross(mesh: &Mesh, from: Vec3, along: Vec3) -> impl Iterator<Item = (bool, f32)> {
    mesh.surfaces.iter().flat_map(move |surface| {
        let material = &surface.material;
        surface.triangles.iter().filter_map(move |corners| {
            let [a, b, c] = corners.map(|corner| mesh.vertices[corner as usize]);
            let (ab, ac, to) =
                (b.position - a.position, c.position - a.position, from - a.position);
            let facing = ab.dot(along.cross(ac));
            let (u, v) = (to.dot(along.cross(ac)) / facing, along.dot(to.cross(ab)) / facing);
            let distance = ac.dot(to.cross(ab)) / facing;
            let met = (facing > 0.0 || material.two_sided)
                && u >= 0.0
                && v >= 0.0
                && u + v <= 1.0
                && distance > 0.0;
            met.then(|| {
                let uv = a.uv * (1.0 - u - v) + b.uv * u + c.uv * v;
                let hole = material.day.as_ref().is_some_and(|texture| {
                    let size = glam::uvec2(texture.width, texture.height);
                    let texel = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
                    texture.pixels[(texel.y * size.x + texel.x) as usize][3] < u8::MAX
                });
                (
                    hole || material.additive || material.glow.is_some() || material.color.w < 1.0,
                    distance,
                )
            })
        })
    })
}
