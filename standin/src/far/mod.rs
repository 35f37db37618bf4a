//! The far model: a hull and some cut-outs, painted with what the real car shows through them.

mod cards;
mod gather;
mod hull;
mod layout;
mod paint;
mod shadow;

use alloc::vec::Vec;

use glam::Vec3;

use self::gather::{EvenLight, gather};
use self::hull::Hull;
use self::layout::Layout;
use self::paint::Canvas;
use crate::relief::Relief;
use crate::{Car, Scene};

/// The most triangles in a far model.
pub const FAR_TRIANGLES: usize = 300;
const SHADOW_TRIANGLES: usize = 2;
/// Kept back from the hull for lit windows.
const PANE_TRIANGLES: usize = 24;
/// The hull follows the car closely, so a lamp any deeper under it is not on its surface.
const DEEPEST_LAMP: f32 = 0.45;

/// A closed hull with cut-outs for the running gear and roof fittings, and one texture.
///
/// `light` gives the daylight on a surface with a given normal. It is averaged over all headings,
/// so the model suits a car that points any way. The first material is the hull's. Then come the
/// two-sided cut-outs, the emissive windows and a shadow on the ground, if the car has any.
pub fn far_model(car: &Car<'_>, light: impl Fn(Vec3) -> Vec3) -> Scene<'static> {
    let [scene, shadow] = shadow::split(car.scene);
    let Some(mut model) = build(&Car { scene: &scene, ..*car }, &EvenLight::new(light)) else {
        return Scene::default();
    };
    shadow::add(&mut model, &shadow, car);
    model
}

fn build(car: &Car<'_>, light: &EvenLight) -> Option<Scene<'static>> {
    let relief = Relief::of(car)?;
    let floor = relief.floor()?;
    let mut layout = Layout::default();
    cards::add_gear(&mut layout, &relief, floor);
    let most = FAR_TRIANGLES - SHADOW_TRIANGLES;
    let spare = most - 2 * layout.charts.len() - cards::FITTING_TRIANGLES - PANE_TRIANGLES;
    let hull = Hull::fit(&relief, floor, spare)?;
    cards::add_fittings(&mut layout, &relief, floor, &hull);
    layout.add_hull(&hull);
    let faces: Vec<_> =
        layout.charts.iter().flat_map(|chart| &chart.faces).map(|face| face.0).collect();
    layout.quads.uncover(&faces, car.lamps, DEEPEST_LAMP);

    let canvas = Canvas::new(&layout)?;
    let mut texels = canvas.texels();
    gather(car.scene, &relief, light, &mut texels);
    canvas.finish(&texels, light, most)
}
