//! Mirrored poles, and platforms and cracks stretched between two rails.

use std::sync::Arc;

use glam::Vec3;

use crate::{Animation, Mesh, limits};

/// A mesh narrower or shorter than this, in metres, has no width to scale.
const LEAST_SIZE: f32 = 0.001;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Reshape {
    None,
    Mirror,
    /// The bits of the distance to the other rail, at the near end and the far.
    Stretch([u32; 2]),
}

impl Reshape {
    pub(crate) fn stretch(gap: [f64; 2]) -> Self {
        Self::Stretch(gap.map(|metres| (metres as f32 + 0.0).to_bits()))
    }

    /// What is left of it for a file whose first four vertices are these.
    pub(super) fn on(self, points: Option<[Vec3; 4]>) -> Self {
        match self {
            Self::Stretch(_) if points.and_then(edges).is_none() => Self::None,
            _ => self,
        }
    }

    pub(super) fn mesh(self, mesh: &Mesh, points: Option<[Vec3; 4]>) -> Mesh {
        let mut mesh = mesh.clone();
        match (self, points.and_then(edges)) {
            (Self::Mirror, _) => mirror(&mut mesh),
            (Self::Stretch(gap), Some(edges)) => stretch(&mut mesh, edges, gap.map(f32::from_bits)),
            _ => {}
        }
        mesh
    }

    /// OpenBVE mirrors a part's slides, but neither its turns nor its offset.
    pub(super) fn animation(self, mut animation: Arc<Animation>) -> Arc<Animation> {
        if self == Self::Mirror {
            let slides = Arc::make_mut(&mut animation).translate.iter_mut().flatten();
            slides.for_each(|slide| slide.direction.x *= -1.0);
        }
        animation
    }
}

fn mirror(mesh: &mut Mesh) {
    for vertex in &mut mesh.vertices {
        vertex.position.x *= -1.0;
        vertex.normal.x *= -1.0;
    }
    mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
}

/// The left and right edges, each from its near corner to its far one, if the points make two.
fn edges(mut points: [Vec3; 4]) -> Option<[[Vec3; 2]; 2]> {
    points.sort_by(|a, b| (a.z + 0.0).total_cmp(&(b.z + 0.0)).then(a.x.total_cmp(&b.x)));
    let [near_left, near_right, far_left, far_right] = points;
    let is_end = |left: Vec3, right: Vec3| left.z == right.z && left.x < right.x;
    (is_end(near_left, near_right) && is_end(far_left, far_right) && near_left.z < far_left.z)
        .then_some([[near_left, far_left], [near_right, far_right]])
}

/// The inner edge stays, and the outer one ends as far from the other rail as that is from its own.
fn stretch(mesh: &mut Mesh, [left, right]: [[Vec3; 2]; 2], gap: [f32; 2]) {
    let (inner, outer) = if gap[0] < 0.0 { (right, left) } else { (left, right) };
    let length = inner[1].z - inner[0].z;
    for position in mesh.vertices.iter_mut().map(|vertex| &mut vertex.position) {
        let t = if length > LEAST_SIZE { (position.z - inner[0].z) / length } else { 0.0 };
        let along = |[near, far]: [f32; 2]| near + t * (far - near);
        let [inner, outer] = [inner, outer].map(|edge| along(edge.map(|corner| corner.x)));
        if (outer - inner).abs() > LEAST_SIZE {
            let x = inner + (position.x - inner) / (outer - inner) * (along(gap) - 2.0 * inner);
            position.x = if x.abs() <= limits::COORDINATE { x } else { position.x };
        }
    }
}
