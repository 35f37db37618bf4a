//! A route's background: a picture round the camera.

use std::f32::consts::{FRAC_PI_3, PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use railod_mesh::{Material, Mesh, Texture, Vertex};
use railod_models::Model;
use railod_models::route::Background;
use railod_tiers::Layer;

use super::VIEWING_DISTANCE;
use crate::shape::DrawShape;

const SIDES: u32 = 32;
/// The rows of the picture at the top of the wall and in the middle of the lid. The floor mirrors them.
const TOP_ROWS: [f32; 2] = [0.005, 0.1];

pub(super) fn shape(background: &Background) -> Arc<DrawShape> {
    let model = match background {
        Background::Image { texture, repeats, keeps_aspect } => {
            Arc::new(Model::from_mesh("background", drum(texture, *repeats, *keeps_aspect)))
        }
        Background::Object { model } => {
            let mut mesh = Mesh::default();
            for (part, position) in model.at_rest() {
                mesh.append(part, glam::Affine3A::from_translation(position), Vec2::ZERO);
            }
            Arc::new(Model::from_mesh(&model.path, mesh))
        }
    };
    Arc::new(DrawShape::new(model, vec![Layer::Body], &[], &[]))
}

/// Its radius sets only how much fog lies on it.
fn drum(texture: &Arc<Texture>, repeats: f32, keeps_aspect: bool) -> Mesh {
    let size = texture.whole_size().as_vec2();
    let quarter =
        if keeps_aspect { PI * size.y / (size.x * repeats.abs()) / 2.0 } else { 1.0 / 8.0 };
    let corner = |side: f32, out: f32, height: f32, v: f32| {
        let heading = (side + 0.5) / SIDES as f32 * TAU - FRAC_PI_3;
        Vertex {
            position: Vec3::new(heading.sin() * out, height, heading.cos() * out)
                * VIEWING_DISTANCE,
            normal: Vec3::Y,
            uv: Vec2::new(repeats * (heading + FRAC_PI_3) / TAU, v),
        }
    };
    let (top, bottom, [rim, middle]) = (3.0 * quarter, -quarter, TOP_ROWS);
    let triangles = (0..SIDES).flat_map(|side| {
        let (left, right) = (side as f32, side as f32 + 1.0);
        let [a, b] = [left, right].map(|side| corner(side, 1.0, top, rim));
        let [c, d] = [right, left].map(|side| corner(side, 1.0, bottom, 1.0 - rim));
        let lid = corner(left + 0.5, 0.0, top, middle);
        let floor = corner(left + 0.5, 0.0, bottom, 1.0 - middle);
        [[a, b, c], [a, c, d], [lid, b, a], [floor, d, c]]
    });
    let material = Material {
        day: Some(Arc::clone(texture)),
        repeat: [true, false],
        unlit: true,
        ..Material::default()
    };
    let mut mesh = Mesh::default();
    mesh.add(material, triangles);
    mesh
}
