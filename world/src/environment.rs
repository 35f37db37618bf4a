//! What surrounds the trains.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use railod_mesh::{Material, Mesh, Vertex};
use railod_models::Model;
use railod_tiers::{Fog, Layer};

use crate::shape::DrawShape;
use crate::sky::Sky;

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

impl Environment {
    /// The share of a light at this distance that gets through the fog.
    pub fn clearness(&self, distance: f32) -> f32 {
        let through = |fog: Fog| (fog.end - distance) / (fog.end - fog.start).max(f32::EPSILON);
        self.fog.map_or(1.0, |fog| through(fog).clamp(0.0, 1.0))
    }
}

/// A square that reaches the horizon, to be kept under the camera.
pub(crate) fn ground_shape() -> Arc<DrawShape> {
    const HALF: f32 = 20_000.0;
    const GRASS: [u8; 4] = [112, 126, 92, 255];
    let corner =
        |(x, z)| Vertex { position: Vec3::new(x, 0.0, z) * HALF, normal: Vec3::Y, uv: Vec2::ZERO };
    let [a, b, c, d] = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(corner);
    let mut mesh = Mesh::default();
    mesh.add(Material::from_srgb(GRASS), [[a, b, c], [a, c, d]]);
    Arc::new(DrawShape::new(
        Arc::new(Model::from_mesh("ground", mesh)),
        vec![Layer::Body],
        &[],
        &[],
    ))
}
