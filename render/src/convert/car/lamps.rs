//! Lamps: those to draw at a least size, and those that a stand-in must leave in sight.

use std::collections::BTreeSet;

use glam::{Vec3, Vec4};
use railod_classify::{Lamp, Part, Sorting, find_lamps};
use railod_models::{Alpha, Material, Mesh, Vertex};

use super::parts::{self, Face};
use super::{Placed, texels};

/// Authors give dark lenses a little emission to keep them from going black. Those are not lamps.
const DIMMEST: f32 = 0.15;
/// Anything with a smaller radius is a button or a digit.
const SMALLEST: f32 = 0.03;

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
    let found = Shining::of(placed).found;
    let in_state = |lamps: &[Lamp]| {
        let state = placed.model.parts[lamps[0].part].states[lamps[0].state].as_ref();
        let faces = state.map(|state| trimmed_faces(&state.mesh)).unwrap_or_default();
        lamps.iter().filter_map(|lamp| spot(placed, lamp, &faces)).collect::<Vec<_>>()
    };
    found.chunk_by(|a, b| (a.part, a.state) == (b.part, b.state)).flat_map(in_state).collect()
}

fn spot(placed: &Placed, lamp: &Lamp, faces: &[Face]) -> Option<LampSpot> {
    let (color, filled) = shine(lamp.triangles.iter().map(|&index| faces[index]))?;
    let to_car = placed.transform * placed.poses[lamp.part].transform;
    let to_mesh = to_car.matrix3.try_inverse().map(|_| to_car.inverse())?;
    let radius = lamp.radius * filled.sqrt();
    (radius >= SMALLEST).then(|| LampSpot {
        part: lamp.part,
        state: lamp.state,
        centre: to_mesh.transform_point3(lamp.centre),
        facing: to_mesh.transform_vector3(lamp.facing).normalize_or_zero(),
        radius,
        color,
    })
}

/// A mesh's faces, with each lit sheet that is mostly clear or dark cut down to the pieces that shine.
/// Authors paint a pair of headlights on one clear rectangle as wide as the car, and light a signal
/// by making a photograph of its whole head emissive.
fn trimmed_faces(mesh: &Mesh) -> Vec<Face<'_>> {
    const PIECE: f32 = 0.07;
    const BRIGHT: f32 = 0.4;
    const MOST_SHEETS: usize = 16;
    let is_sheet = |&(material, [a, b, c]): &Face| {
        let longest = [(a, b), (b, c), (c, a)]
            .map(|(a, b)| a.position.distance(b.position))
            .into_iter()
            .fold(0.0, f32::max);
        let is_clear = material.day.as_ref().is_some_and(|day| day.alpha != Alpha::Opaque);
        let is_lens =
            material.emissive != Vec3::ZERO && !material.additive && material.glow.is_none();
        (is_clear && is_lens && (0.7..3.0).contains(&longest)).then_some((longest / PIECE) as u32)
    };
    let faces = parts::faces(mesh);
    if !(1..=MOST_SHEETS).contains(&faces.iter().filter_map(is_sheet).count()) {
        return faces;
    }
    let trim = |face @ (material, corners): Face<'_>| {
        let shines = |piece: &[Vertex; 3]| {
            texels::under(material, piece.map(|corner| corner.uv), 1)
                .all(|texel| texel.w >= 0.5 && texel.truncate().max_element() >= BRIGHT)
        };
        let Some(side) = is_sheet(&face) else { return vec![corners] };
        let pieces: Vec<_> = pieces(corners, side).filter(shines).collect();
        if 4 * pieces.len() as u32 <= side * side { pieces } else { vec![corners] }
    };
    faces
        .into_iter()
        .flat_map(|face| trim(face).into_iter().map(move |corners| (face.0, corners)))
        .collect()
}

/// Cuts a triangle into `side` squared like it.
fn pieces([a, b, c]: [Vertex; 3], side: u32) -> impl Iterator<Item = [Vertex; 3]> {
    let at = move |(i, j): (u32, u32)| {
        let (i, j) = (i as f32 / side as f32, j as f32 / side as f32);
        let position = a.position + (b.position - a.position) * i + (c.position - a.position) * j;
        Vertex { position, uv: a.uv + (b.uv - a.uv) * i + (c.uv - a.uv) * j, ..a }
    };
    (0..side).flat_map(move |i| (0..side - i).map(move |j| (i, j))).flat_map(move |(i, j)| {
        let upside_down =
            (i + j + 1 < side).then(|| [(i + 1, j), (i + 1, j + 1), (i, j + 1)].map(at));
        [[(i, j), (i + 1, j), (i, j + 1)].map(at)].into_iter().chain(upside_down)
    })
}

/// The light that a texel gives in the dark.
fn emitted(material: &Material, texel: Vec4) -> Vec3 {
    let light =
        if material.emissive == Vec3::ZERO { material.color.truncate() } else { material.emissive };
    texel.truncate() * light.min(Vec3::ONE) * texel.w * material.color.w
}

/// The colour of the bright part of some faces, and the share of their area that would give as
/// much light at that colour. A glow's texture is mostly black.
fn shine<'a>(faces: impl ExactSizeIterator<Item = Face<'a>>) -> Option<(Vec3, f32)> {
    let side = if faces.len() > 8 { 3 } else { 12 };
    let (mut area, mut light, mut color) = (0.0, 0.0, Vec4::ZERO);
    for (material, corners) in faces {
        let [a, b, c] = corners.map(|corner| corner.position);
        let weight = (b - a).cross(c - a).length();
        for texel in texels::under(material, corners.map(|corner| corner.uv), side) {
            let emitted = emitted(material, texel);
            area += weight;
            light += weight * emitted.max_element();
            color += emitted.extend(1.0) * weight * emitted.max_element().powi(3);
        }
    }
    let color = color.truncate() / color.w;
    (color.is_finite() && color.max_element() >= DIMMEST)
        .then(|| (color, (light / area / color.max_element()).min(1.0)))
}

impl Placed<'_> {
    /// The points on this exterior's lamps that a model drawn in its place must not cover.
    pub fn lamps_to_uncover(&self, sorting: &Sorting) -> Vec<railod_standin::Lamp> {
        Shining::of(self).points(sorting)
    }
}

/// A model's parts with their lit faces trimmed, and the lamps among them. Empty if nothing is lit.
#[derive(Default)]
pub(super) struct Shining {
    parts: Vec<Part>,
    found: Vec<Lamp>,
}

impl Shining {
    pub(super) fn of(placed: &Placed) -> Self {
        let states = placed.model.parts.iter().flat_map(|part| part.states.iter().flatten());
        if !states.flat_map(|state| &state.mesh.surfaces).any(|surface| surface.material.is_lit()) {
            return Self::default();
        }
        let parts = parts::of(placed, trimmed_faces);
        Self { found: find_lamps(&parts), parts }
    }

    /// The middles of the lamps that were found, and the lit faces of the parts that stay with the stand-in.
    pub(super) fn points(&self, sorting: &Sorting) -> Vec<railod_standin::Lamp> {
        let kept = self
            .parts
            .iter()
            .zip(&sorting.parts)
            .filter(|(_, sorted)| sorted.hidden_from().is_none());
        let triangles = kept.flat_map(|(part, _)| &part.states).flat_map(|state| &state.triangles);
        let on_parts = triangles.filter(|triangle| triangle.lit).flat_map(|triangle| {
            let [a, b, c] = triangle.corners;
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let sides = [normal, -normal].into_iter().take(if triangle.two_sided { 2 } else { 1 });
            sides.flat_map(move |facing| {
                [a, b, c, (a + b + c) / 3.0].map(|position| (position, facing))
            })
        });
        let outside = self.found.iter().filter(|lamp| {
            lamp.radius >= 1.5 * SMALLEST && sorting.parts[lamp.part].hidden_from() != Some(1)
        });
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
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::{Affine3A, Vec2};
    use railod_models::{Model, Pose, Surface, Texture};

    use super::*;

    /// The lamps on an emissive square, 1.6 m wide, that faces -Z and is clear but for two red spots.
    fn spots(emissive: f32) -> Vec<LampSpot> {
        let is_spot = |x, y| (7..9).contains(&y) && [2, 3, 12, 13].contains(&x);
        let pixels = (0..256)
            .map(|index| [255, 0, 0, if is_spot(index % 16, index / 16) { 255 } else { 0 }]);
        let day = Some(Arc::new(Texture::new(16, 16, pixels.collect())));
        let material = Material { emissive: Vec3::splat(emissive), day, ..Material::default() };
        let corner = |uv: Vec2| Vertex {
            position: Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0) * 1.6,
            normal: Vec3::NEG_Z,
            uv,
        };
        let vertices = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner).into();
        let surfaces = vec![Surface { material, triangles: vec![[0, 1, 2], [0, 2, 3]], faces: 1 }];
        let model = Model::from_mesh("lamps", Mesh { vertices, surfaces });
        let turned = Affine3A::from_translation(Vec3::Z * 9.0)
            * Affine3A::from_rotation_y(std::f32::consts::PI);
        lamp_spots(&Placed {
            model: &model,
            poses: &[Pose::rest(&model.parts[0])],
            transform: turned,
        })
    }

    #[test]
    fn lamps_painted_on_one_sheet_are_found_apart_in_its_own_space() {
        let spots = spots(1.0);
        assert_eq!(spots.len(), 2);
        for spot in spots {
            assert!(
                spot.centre.abs().abs_diff_eq(Vec3::X * 0.5, 0.03)
                    && spot.facing.abs_diff_eq(Vec3::NEG_Z, 1e-3),
                "{spot:?}"
            );
            assert!(
                spot.color.abs_diff_eq(Vec3::X, 1e-3) && (spot.radius - 0.11).abs() < 0.02,
                "{spot:?}"
            );
        }
    }

    #[test]
    fn a_faintly_emissive_lens_is_not_a_lamp() {
        assert_eq!(spots(0.05), []);
    }
}
