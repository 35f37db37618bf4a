//! What surrounds the trains.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use railod_models::{Material, Mesh, Model, Surface, Vertex};
use railod_tiers::Fog;

use crate::{Layer, Shape, Sky};

/// Sky, ground, fog and draw distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    /// Sun, ambient light and the sky's colours.
    pub sky: Sky,
    /// A flat linear colour in place of sky, ground and fog.
    pub background: Option<Vec3>,
    /// The height of a plain, endless ground.
    pub ground: Option<f64>,
    /// The route's fog.
    pub fog: Option<Fog>,
    /// The route's draw distance. With none, everything is drawn and no preset caps it.
    pub draw_distance: Option<f32>,
}

impl Default for Environment {
    /// A clear day, with the ground a little under the rails.
    fn default() -> Self {
        Self { sky: Sky::DAY, background: None, ground: Some(-0.3), fog: None, draw_distance: None }
    }
}

/// A square that reaches the horizon, to be kept under the camera.
pub(super) fn ground_shape() -> Arc<Shape> {
    const HALF: f32 = 20_000.0;
    let corner =
        |(x, z)| Vertex { position: Vec3::new(x, 0.0, z) * HALF, normal: Vec3::Y, uv: Vec2::ZERO };
    let mesh = Mesh {
        vertices: [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(corner).to_vec(),
        surfaces: vec![Surface {
            material: Material::from_srgb([112, 126, 92, 255]),
            triangles: vec![[0, 1, 2], [0, 2, 3]],
            faces: 1,
        }],
    };
    Arc::new(Shape::new(Arc::new(Model::from_mesh("ground", mesh)), vec![Layer::Body], &[]))
}
