//! The lit faces of a state, with sheets cut down to the pieces that shine.
//!
//! Authors paint a pair of headlights on one clear rectangle as wide as the car, and light a signal
//! by making a photograph of its whole head emissive.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;
use railod_mesh::{Alpha, CUT_OUT_THRESHOLD, Face, TimeOfDay, Triangle, srgb};

use crate::part::State;

/// The side of a piece, in metres: under half of the smallest headlight.
const PIECE: f32 = 0.07;
/// A sheet is longer than any lens, and no longer than a car is wide.
const SHEET_LENGTHS: Range<f32> = 0.7..3.0;
/// A texel shines from this linear brightness.
const BRIGHT: f32 = 0.4;
/// A state with more is a lit saloon, not a lamp.
const MOST_SHEETS: usize = 16;
/// A sheet that shines over more than one piece in this many is a window, and is left whole.
const SHINING_ONE_IN: u32 = 4;

/// A lit face, or a piece of one.
pub(super) struct Piece<'a> {
    pub(super) face: Face<'a>,
    /// The face's place among the state's triangles.
    pub(super) index: usize,
    /// The weights of its corners in the face.
    pub(super) corners: [Vec3; 3],
}

impl Piece<'_> {
    /// From weights in the piece to weights in its face.
    pub(super) fn weights(&self, own: Vec3) -> Vec3 {
        mix(self.corners, own)
    }
}

fn mix([a, b, c]: [Vec3; 3], weights: Vec3) -> Vec3 {
    a * weights.x + b * weights.y + c * weights.z
}

/// Each piece, and the same as a triangle in the car's space.
pub(super) fn lit_pieces(state: &State) -> (Vec<Piece<'_>>, Vec<Triangle>) {
    let faces = state.mesh.faces().zip(&state.triangles).enumerate();
    let lit = faces.filter(|(_, (_, triangle))| triangle.lit && triangle.is_sound());
    let sheets = lit.clone().filter_map(|(_, (face, triangle))| pieces_a_side(&face, triangle));
    let cuts_sheets = sheets.take(MOST_SHEETS + 1).count() <= MOST_SHEETS;
    let (mut pieces, mut triangles) = (Vec::new(), Vec::new());
    lit.for_each(|(index, (face, triangle))| {
        let side = cuts_sheets.then(|| pieces_a_side(&face, triangle)).flatten();
        let shining = side.and_then(|side| shining(&face, side));
        for &corners in shining.as_deref().unwrap_or(&[Vec3::AXES]) {
            let place = |corner: usize| mix(triangle.corners, corners[corner]);
            pieces.push(Piece { face, index, corners });
            triangles.push(Triangle { corners: [place(0), place(1), place(2)], ..*triangle });
        }
    });
    (pieces, triangles)
}

/// `None` unless the face is a sheet.
fn pieces_a_side(face: &Face<'_>, Triangle { corners: [a, b, c], .. }: &Triangle) -> Option<u32> {
    let material = face.material;
    let longest = a.distance(*b).max(b.distance(*c)).max(c.distance(*a));
    let is_clear = material.day.as_ref().is_some_and(|day| day.alpha != Alpha::Opaque);
    let is_lens = !material.additive && material.glow.is_none();
    (is_clear && is_lens && SHEET_LENGTHS.contains(&longest)).then_some((longest / PIECE) as u32)
}

/// Cuts a face into `side` squared like it, and keeps those that shine. `None` if many do.
fn shining(face: &Face<'_>, side: u32) -> Option<Vec<[Vec3; 3]>> {
    let at = |i: u32, j: u32| Vec3::new((side - i - j) as f32, i as f32, j as f32) / side as f32;
    let shines = |piece: &[Vec3; 3]| {
        let texel = face.texel(mix(*piece, Vec3::splat(1.0 / 3.0)), TimeOfDay::Day);
        texel.w >= CUT_OUT_THRESHOLD && srgb::decode(texel.truncate()).max_element() >= BRIGHT
    };
    let mut pieces = Vec::new();
    for i in 0..side {
        for j in 0..side - i {
            let (right, up) = (at(i + 1, j), at(i, j + 1));
            pieces.extend(Some([at(i, j), right, up]).filter(shines));
            pieces.extend((i + j + 1 < side).then(|| [right, at(i + 1, j + 1), up]).filter(shines));
        }
        if SHINING_ONE_IN * pieces.len() as u32 > side * side {
            return None;
        }
    }
    Some(pieces)
}
