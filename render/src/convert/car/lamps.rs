//! Lamps: those to draw at a least size, and those that a stand-in must leave in sight.

use std::collections::BTreeSet;

use glam::{Vec3, Vec4};
use railod_classify::{Lamp, Part, Sorting, find_lamps};
use railod_models::{Material, Mesh};

use super::{Placed, parts, texels};

/// Authors give dark lenses a little emission to keep them from going black. Those are not lamps.
const DIMMEST: f32 = 0.15;

/// A small cluster of lit faces that shows from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LampSpot {
    /// The index of its part.
    pub(crate) part: usize,
    /// The state in which it shines.
    pub(crate) state: usize,
    /// In that state's mesh space.
    pub(crate) centre: Vec3,
    /// A unit direction in the same space, or zero for all round.
    pub(crate) facing: Vec3,
    /// Of the part that shines, in metres.
    pub(crate) radius: f32,
    /// Linear, texture included.
    pub(crate) color: Vec3,
}

/// The lamps in every state of every part.
pub(crate) fn lamp_spots(placed: &Placed) -> Vec<LampSpot> {
    let states = placed.model.parts.iter().flat_map(|part| part.states.iter().flatten());
    if !states.flat_map(|state| &state.mesh.surfaces).any(|surface| surface.material.is_lit()) {
        return Vec::new();
    }
    find_lamps(&parts::of(placed)).iter().filter_map(|lamp| spot(placed, lamp)).collect()
}

fn spot(placed: &Placed, lamp: &Lamp) -> Option<LampSpot> {
    let mesh = &placed.model.parts[lamp.part].states[lamp.state].as_ref()?.mesh;
    let (color, filled) = shine(mesh, &lamp.triangles)?;
    let to_car = placed.transform * placed.poses[lamp.part].transform;
    let to_mesh = to_car.matrix3.try_inverse().map(|_| to_car.inverse())?;
    Some(LampSpot {
        part: lamp.part,
        state: lamp.state,
        centre: to_mesh.transform_point3(lamp.centre),
        facing: to_mesh.transform_vector3(lamp.facing).normalize_or_zero(),
        radius: lamp.radius * filled.sqrt(),
        color,
    })
}

/// The light that a texel gives in the dark.
fn emitted(material: &Material, texel: Vec4) -> Vec3 {
    let light =
        if material.emissive == Vec3::ZERO { material.color.truncate() } else { material.emissive };
    texel.truncate() * light.min(Vec3::ONE) * texel.w * material.color.w
}

/// The colour of the bright part of some triangles, which are in order, and the share of their area
/// that would give as much light at that colour. A glow's texture is mostly black.
fn shine(mesh: &Mesh, triangles: &[usize]) -> Option<(Vec3, f32)> {
    let side = if triangles.len() > 8 { 3 } else { 12 };
    let (mut area, mut light, mut color) = (0.0, 0.0, Vec3::ZERO);
    let (mut surfaces, mut first) = (mesh.surfaces.iter().peekable(), 0);
    for &index in triangles {
        while let Some(passed) =
            surfaces.next_if(|surface| index >= first + surface.triangles.len())
        {
            first += passed.triangles.len();
        }
        let surface = surfaces.peek()?;
        let corners = surface.triangles[index - first].map(|corner| mesh.vertices[corner as usize]);
        let [a, b, c] = corners.map(|corner| corner.position);
        let weight = (b - a).cross(c - a).length();
        for texel in texels::under(&surface.material, corners.map(|corner| corner.uv), side) {
            let emitted = emitted(&surface.material, texel);
            area += weight;
            light += weight * emitted.max_element();
            color += emitted * weight * emitted.max_element();
        }
    }
    let color = color / light;
    (color.is_finite() && color.max_element() >= DIMMEST)
        .then(|| (color, (light / area / color.max_element()).min(1.0)))
}

impl Placed<'_> {
    /// The points on this exterior's lamps that a model drawn in its place must not cover.
    pub fn lamps_to_uncover(&self, sorting: &Sorting) -> Vec<railod_standin::Lamp> {
        let parts = parts::of(self);
        points(&parts, &find_lamps(&parts), sorting)
    }
}

/// The middles of the lamps that were found, and the lit faces of the parts that stay with the stand-in.
pub(super) fn points(
    parts: &[Part],
    found: &[Lamp],
    sorting: &Sorting,
) -> Vec<railod_standin::Lamp> {
    let kept =
        parts.iter().zip(&sorting.parts).filter(|(_, sorted)| sorted.hidden_from().is_none());
    let triangles = kept.flat_map(|(part, _)| &part.states).flat_map(|state| &state.triangles);
    let on_parts = triangles.filter(|triangle| triangle.lit).flat_map(|triangle| {
        let [a, b, c] = triangle.corners;
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let sides = [normal, -normal].into_iter().take(if triangle.two_sided { 2 } else { 1 });
        sides
            .flat_map(move |facing| [a, b, c, (a + b + c) / 3.0].map(|position| (position, facing)))
    });
    let outside = found.iter().filter(|lamp| sorting.parts[lamp.part].hidden_from() != Some(1));
    // The states of a destination sign all lie in one place.
    let mut places = BTreeSet::new();
    let rounded =
        |vector: Vec3, steps: f32| (vector * steps).round().to_array().map(|step| step as i32);
    (on_parts.chain(outside.map(|lamp| (lamp.centre, lamp.facing))))
        .filter(|&(position, facing)| {
            places.insert((rounded(position, 100.0), rounded(facing, 1.0)))
        })
        .map(|(position, facing)| railod_standin::Lamp { position, facing })
        .collect()
}
