//! The far model: a hull and some cut-outs, painted with what the real car shows through them.

mod cards;
mod gather;
mod hull;
mod layout;
mod paint;
mod shadow;

use alloc::vec::Vec;

use glam::Vec3;
use railod_mesh::Mesh;

use self::gather::{EvenLight, gather};
use self::hull::Hull;
use self::layout::Layout;
use self::paint::Painter;
pub use self::shadow::is_shadow;
use crate::relief::Relief;
use crate::subject::Subject;

/// The most triangles in a far model.
pub const FAR_TRIANGLES: usize = 300;
const SHADOW_TRIANGLES: usize = 2;
/// Kept back from the hull for lit windows.
const PANE_TRIANGLES: usize = 24;
/// The hull follows the car closely, so a lamp any deeper under it is not on its surface.
const DEEPEST_LAMP: f32 = 0.45;

impl Subject<'_> {
    /// A closed hull with cut-outs for the running gear and roof fittings, and one texture.
    ///
    /// `light` gives the daylight on a surface with a given normal. It is averaged over all headings,
    /// so the model suits a car that points any way. The first material is the hull's. Then come the
    /// two-sided cut-outs, the emissive windows and a shadow on the ground, if the car has any.
    pub fn far_model(&self, light: impl Fn(Vec3) -> Vec3) -> Mesh {
        let is_shadow = |index: usize| shadow::is_shadow(&self.survey.triangles()[index].0);
        let replaced = |shadow: bool| {
            let wanted = |at| (self.replaces)(self.survey.part_of(at)) && is_shadow(at) == shadow;
            self.survey.mesh().only(wanted)
        };
        let relief = Relief::of(self, |index| !is_shadow(index));
        let Some(mut model) = build(self, &relief, &replaced(false), &EvenLight::new(light)) else {
            return Mesh::default();
        };
        shadow::add(&mut model, &replaced(true), self.body);
        model
    }
}

fn build(car: &Subject<'_>, relief: &Relief<'_>, mesh: &Mesh, light: &EvenLight) -> Option<Mesh> {
    let floor = relief.floor()?;
    let mut layout = Layout::default();
    cards::add_gear(&mut layout, relief, floor);
    let most = FAR_TRIANGLES - SHADOW_TRIANGLES;
    let spare = most - 2 * layout.charts.len() - cards::FITTING_TRIANGLES - PANE_TRIANGLES;
    let hull = Hull::fit(relief, floor, spare)?;
    cards::add_fittings(&mut layout, relief, floor, &hull);
    layout.add_hull(&hull);
    let faces: Vec<_> =
        layout.charts.iter().flat_map(|chart| &chart.faces).map(|face| face.0).collect();
    layout.quads.uncover(&faces, car.lamps, DEEPEST_LAMP);

    let painter = Painter::new(&layout)?;
    let mut texels = painter.texels();
    gather(mesh, relief, light, &mut texels);
    Some(painter.finish(&texels, light, most))
}
