//! The sides of a car's triangles, and how much each shows.

use glam::Vec3;
use railod_mesh::{Blend, Face, Mesh, Triangle};
use railod_standin::is_shadow;

use super::finish::Finish;
use super::views::Views;

/// One drawn side of a triangle.
#[derive(Clone, Copy)]
pub(super) struct Facet<'a> {
    pub(super) face: Face<'a>,
    pub(super) corners: [Vec3; 3],
    /// The way that this side faces.
    pub(super) normal: Vec3,
    /// The mean of the normals that light it.
    pub(super) shading: Vec3,
    /// The square metres that it fills in the mean view.
    pub(super) weight: f32,
    pub(super) is_glass: bool,
    pub(super) finish: Finish,
}

/// Every side that is part of the car's shape, in the order of the triangles.
pub(super) fn facets<'a>(car: &'a Mesh, views: &Views) -> Vec<Facet<'a>> {
    let mut facets = Vec::new();
    for face in car.faces().filter(|face| !face.material.is_glow()) {
        let triangle = face.triangle();
        let front = triangle.normal();
        if !triangle.is_sound() || front == Vec3::ZERO {
            continue;
        }
        // A shadow that is mostly solid or clear still has its soft edge.
        let is_shadow = triangle.blend != Blend::Opaque
            && is_shadow(&Triangle { blend: face.material.blend(), ..triangle });
        let shading = face.corners().iter().map(|corner| corner.normal).sum::<Vec3>();
        for normal in [front, -front].into_iter().take(1 + usize::from(triangle.two_sided)) {
            let facing = views.all.iter().filter(|view| view.camera.axes.z_axis.dot(normal) < 0.0);
            let seen: f32 = facing.map(|view| view.seen[face.index]).sum();
            facets.push(Facet {
                face,
                corners: triangle.corners,
                normal,
                shading: shading.normalize_or(normal),
                weight: seen / views.all.len() as f32,
                is_glass: triangle.blend == Blend::Glass,
                finish: if is_shadow && normal.y > 0.0 { Finish::Shadow } else { Finish::Dark },
            });
        }
    }
    facets
}
