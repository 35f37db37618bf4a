//! The lit faces of a state, with sheets cut down to the pieces that shine.
//!
//! Authors paint a pair of headlights on one clear rectangle as wide as the car, and light a signal
//! by making a photograph of its whole head emissive.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Vec2, Vec3};
use railod_mesh::{Alpha, CUT_OUT_THRESHOLD, Face, Mesh, Triangle, srgb};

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

/// The sheets of a state that shine only in places: each one's place among its triangles, in order, and its pieces.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sheets(Vec<(usize, Vec<[Vec3; 3]>)>);

impl Sheets {
    pub(crate) fn of(mesh: &Mesh, triangles: &[Triangle]) -> Self {
        let sheets = lit(mesh, triangles).filter_map(|(index, face, triangle)| {
            Some((index, face, pieces_a_side(&face, triangle)?))
        });
        let sheets: Vec<_> = sheets.take(MOST_SHEETS + 1).collect();
        let cut = sheets.iter().filter(|_| sheets.len() <= MOST_SHEETS);
        Self(cut.filter_map(|(index, face, side)| Some((*index, shining(face, *side)?))).collect())
    }
}

fn lit<'a>(
    mesh: &'a Mesh,
    triangles: &'a [Triangle],
) -> impl Iterator<Item = (usize, Face<'a>, &'a Triangle)> {
    let faces = mesh.faces().zip(triangles).enumerate();
    let faces = faces.map(|(index, (face, triangle))| (index, face, triangle));
    faces.filter(|(.., triangle)| triangle.lit && triangle.is_sound())
}

/// Each piece, and the same as a triangle in the car's space.
pub(super) fn lit_pieces(state: &State) -> (Vec<Piece<'_>>, Vec<Triangle>) {
    let (mut pieces, mut triangles) = (Vec::new(), Vec::new());
    let mut sheets = state.sheets.0.iter().peekable();
    lit(&state.mesh, &state.triangles).for_each(|(index, face, triangle)| {
        let shining = sheets.next_if(|sheet| sheet.0 == index).map(|sheet| &sheet.1[..]);
        for &corners in shining.unwrap_or(&[Vec3::AXES]) {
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
    let (texture, [a, b, c]) = (face.material.day.as_ref()?, face.uvs());
    let (right_step, up_step) = ((b - a) / side as f32, (c - a) / side as f32);
    let bright = srgb::encode(Vec3::splat(BRIGHT)).x;
    let shines = |uv: Vec2| {
        let texel = texture.texel(uv, face.material.repeat);
        (texel.w >= CUT_OUT_THRESHOLD) & (texel.truncate().max_element() >= bright)
    };
    let (mut pieces, to_middle) = (Vec::new(), (right_step + up_step) / 3.0);
    for i in 0..side {
        for j in 0..side - i {
            let middle = a + right_step * i as f32 + up_step * j as f32 + to_middle;
            if shines(middle) {
                pieces.push([at(i, j), at(i + 1, j), at(i, j + 1)]);
            }
            if i + j + 1 < side && shines(middle + to_middle) {
                pieces.push([at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]);
            }
        }
        if SHINING_ONE_IN * pieces.len() as u32 > side * side {
            return None;
        }
    }
    Some(pieces)
}
