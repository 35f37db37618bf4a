//! Small clusters of lit faces that shine outward.

mod sheets;
mod shine;

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use glam::{Vec3, Vec4};
use railod_mesh::{Face, LampPoint, TimeOfDay, Triangle};

pub(crate) use self::sheets::Sheets;
use self::sheets::{Piece, lit_pieces};
use self::shine::{Shine, merged};
use crate::clusters::lit_clusters;
use crate::part::Part;
use crate::shell::Shell;
use crate::sorting::Sorting;

/// Authors give dark lenses a little emission to keep them from going black. Those are not lamps.
const DIMMEST: f32 = 0.15;
/// Anything with a smaller radius, in metres, is a button or a digit.
const SMALLEST: f32 = 0.03;
/// A lamp with a smaller one than this is not worth denting a stand-in for.
const SMALLEST_TO_UNCOVER: f32 = 0.045;
/// A lamp's colour is judged from about this many texels, and a few from each face at the least.
const TEXELS: usize = 600;
/// Lamp points within a centimetre are one: the states of a destination sign all lie in one place.
const PLACES_A_METRE: f32 = 100.0;

/// A lamp, in the car's space.
#[derive(Clone, Debug, PartialEq)]
pub struct Lamp {
    /// The index of its part.
    pub part: usize,
    /// The state of that part in which it shines.
    pub state: usize,
    /// The middle of its lit area.
    pub centre: Vec3,
    /// The unit direction in which it shines, or zero for all round.
    pub facing: Vec3,
    /// The radius of a disc that gives as much light.
    pub radius: f32,
    /// Linear, texture included.
    pub color: Vec3,
    /// The indices, in that state, of its triangles that show from outside.
    pub triangles: Vec<usize>,
}

pub(crate) fn find(parts: &[Part], shell: &Shell) -> Vec<Lamp> {
    // The states of a sign often have the same triangles, and so the same shines.
    let (mut lamps, mut known, mut shines) = (Vec::new(), Vec::new(), Vec::new());
    for (part, states) in parts.iter().map(|part| &part.states).enumerate() {
        for (state, (pieces, triangles)) in states.iter().map(lit_pieces).enumerate() {
            if triangles != known {
                let clusters = lit_clusters(&triangles);
                let each = clusters.iter().filter_map(|it| Shine::of(shell, &triangles, it));
                shines = merged(each.collect());
            }
            lamps.extend(shines.iter().filter_map(|shine| {
                let (facing, radius) =
                    Some(shine.facing_and_radius()).filter(|it| it.1 >= SMALLEST)?;
                let members = shine.members.iter().map(|&at| (&pieces[at], &triangles[at]));
                let (color, filled) = light_of(members)?;
                let (centre, radius) = (shine.centre, radius * libm::sqrtf(filled));
                let faces: BTreeSet<usize> =
                    shine.members.iter().map(|&at| pieces[at].index).collect();
                let triangles = faces.into_iter().collect();
                (radius >= SMALLEST).then_some(Lamp {
                    part,
                    state,
                    centre,
                    facing,
                    radius,
                    color,
                    triangles,
                })
            }));
            known = triangles;
        }
    }
    lamps
}

/// The colour of the bright part of some faces, and the share of their area that would give as
/// much light at that colour. A glow's texture is mostly black.
fn light_of<'a>(
    pieces: impl ExactSizeIterator<Item = (&'a Piece<'a>, &'a Triangle)>,
) -> Option<(Vec3, f32)> {
    let side = (TEXELS / pieces.len().max(1)).isqrt().clamp(3, 12) as u32;
    let (mut area, mut light, mut color) = (0.0, 0.0, Vec4::ZERO);
    let spread: Vec<Vec3> = Face::spread(side).collect();
    for (piece, triangle) in pieces {
        let weight = triangle.area();
        for weights in spread.iter().map(|&own| piece.weights(own)) {
            let texel = piece.face.texel(weights, TimeOfDay::Night);
            let point = piece.face.fragment(weights, texel, TimeOfDay::Night);
            let own = if point.emissive == Vec3::ZERO { point.color } else { point.emissive };
            let emitted = point.texel * own.min(Vec3::ONE) * texel.w * point.material.color.w;
            let strength = emitted.max_element();
            area += weight;
            light += weight * strength;
            color += emitted.extend(1.0) * weight * strength * strength * strength;
        }
    }
    let color = color.truncate() / color.w;
    (color.is_finite() && color.max_element() >= DIMMEST)
        .then(|| (color, (light / area / color.max_element()).min(1.0)))
}

/// The lit faces of the parts that stay with the stand-in, and the middles of the other outside lamps.
pub(crate) fn points(parts: &[Part], sorting: &Sorting, lamps: &[Lamp]) -> Vec<LampPoint> {
    let kept = parts.iter().enumerate().filter(|&(index, _)| sorting.is_lamp(index));
    let triangles = kept.flat_map(|(_, part)| &part.states).flat_map(|state| lit_pieces(state).1);
    let on_parts = triangles.flat_map(|triangle| {
        let ([a, b, c], normal) = (triangle.corners, triangle.normal());
        let sides = [normal, -normal].into_iter().take(1 + usize::from(triangle.two_sided));
        sides.flat_map(move |facing| {
            [a, b, c, triangle.point(0)].map(|position| LampPoint { position, facing })
        })
    });
    let outside = lamps
        .iter()
        .filter(|lamp| lamp.radius >= SMALLEST_TO_UNCOVER && !sorting.is_interior(lamp.part))
        .map(|lamp| LampPoint { position: lamp.centre, facing: lamp.facing });
    let mut places = BTreeSet::new();
    let rounded = |vector: Vec3| vector.round().to_array().map(|step| step as i32);
    let is_new = |point: &LampPoint| {
        places.insert((rounded(point.position * PLACES_A_METRE), rounded(point.facing)))
    };
    on_parts.chain(outside).filter(is_new).collect()
}
