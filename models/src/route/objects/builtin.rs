//! Plain models in place of those that come with OpenBVE.

use std::f32::consts::TAU;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};

use super::signal::{GLOW, from_states};
use crate::route::walk::TRACK_SPACING;
use crate::{Material, Mesh, Model, Texture, Vertex};

const STEEL: [u8; 4] = [140, 144, 146, 255];
const BLACK: [u8; 4] = [22, 22, 24, 255];
const WHITE: [u8; 4] = [235, 235, 230, 255];
const ORANGE: [u8; 4] = [240, 130, 30, 255];
const RED: [u8; 4] = [255, 40, 24, 255];
const YELLOW: [u8; 4] = [255, 180, 20, 255];
const GREEN: [u8; 4] = [30, 255, 150, 255];

/// Posts start this far below the rail, to reach the ground.
const FOOT: f32 = -1.5;
/// The height of the middle of a sign.
const SIGN_HEIGHT: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    /// With the number of extra tracks that it spans.
    Pole(u8),
    Signal(Head),
    SignalPost,
    Transponder,
    LimitPost,
    LimitFigures(u16),
    StopPost,
}

/// One of OpenBVE's signals, by the number that `SigF` gives it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Head(u8);

#[rustfmt::skip]
const HEADS: [&[u32]; 9] = [
    &[0, 2], &[0, 4], &[0, 2, 4], &[0, 1, 2, 4], &[0, 2, 3, 4], &[0, 1, 2, 3, 4], &[0, 2, 3, 4, 5],
    &[0, 1, 2, 3, 4, 5], &[0, 3, 4],
];
/// The lamps of the fullest head from the top down, each with the aspects that light it.
const LAMPS: [([u8; 4], &[u32]); 5] =
    [(GREEN, &[5]), (YELLOW, &[1]), (GREEN, &[3, 4, 5]), (YELLOW, &[1, 2, 3]), (RED, &[0])];

impl Head {
    pub(crate) const RELAY: Self = Self(8);

    pub(crate) fn numbered(number: i32) -> Option<Self> {
        u8::try_from(number).ok().filter(|&number| usize::from(number) < HEADS.len()).map(Self)
    }

    /// By the first argument of `Track.Signal`.
    pub(crate) fn of_type(kind: i32) -> Self {
        Self(match kind {
            2 => 0,
            0 | -2 => 1,
            3 | -3 => 2,
            4 => 3,
            5 => 5,
            -5 => 6,
            6 | -6 => 7,
            _ => 4,
        })
    }

    pub(crate) fn aspects(self) -> &'static [u32] {
        HEADS[usize::from(self.0)]
    }

    fn mesh(self, aspect: u32) -> Mesh {
        const PITCH: f32 = 0.3;
        let is_fitted =
            |(_, lit_by): &&(_, &[u32])| self.aspects().iter().any(|it| lit_by.contains(it));
        let lamps: Vec<_> = LAMPS.iter().filter(is_fitted).collect();
        let top = PITCH * (lamps.len() - 1) as f32 / 2.0;
        let mut mesh = boxes(&[(BLACK, [-0.26, -top - 0.26, -0.22], [0.26, top + 0.26, -0.06])]);
        for (row, &&(color, lit_by)) in lamps.iter().enumerate() {
            let centre = Vec3::new(0.0, top - PITCH * row as f32, -0.23);
            let light = Material::from_srgb(color).color.truncate();
            if !lit_by.contains(&aspect) {
                add_disc(&mut mesh, Material::plain((light * 0.03).extend(1.0)), centre, 0.1);
                continue;
            }
            let lamp = Material { emissive: light, ..Material::from_srgb(color) };
            add_disc(&mut mesh, lamp.clone(), centre, 0.1);
            let glow =
                Material { additive: true, glow: Some(GLOW), day: Some(Arc::clone(&HALO)), ..lamp };
            add_disc(&mut mesh, glow, centre - Vec3::Z * 0.2, 0.8);
        }
        mesh
    }
}

impl Builtin {
    /// The height of a signal that stands on the built-in post.
    pub(crate) const SIGNAL_HEIGHT: f32 = 4.8;

    pub(crate) fn pole(extra_tracks: i32) -> Option<Self> {
        (0..=3).contains(&extra_tracks).then_some(Self::Pole(extra_tracks as u8))
    }

    pub(super) fn model(self) -> Model {
        let post = |top| (STEEL, [-0.05, FOOT, -0.05], [0.05, top, 0.05]);
        let sign = |color, half: f32| {
            let plate =
                (color, [-half, SIGN_HEIGHT - 0.22, -0.07], [half, SIGN_HEIGHT + 0.22, -0.05]);
            boxes(&[post(SIGN_HEIGHT), plate])
        };
        let (name, mesh) = match self {
            Self::Signal(head) => {
                let states = head.aspects().iter().map(|&aspect| (aspect, head.mesh(aspect)));
                return from_states(
                    Path::new(&format!("built-in signal {}", head.0)),
                    states.collect(),
                );
            }
            Self::Pole(extra_tracks) => (format!("pole {extra_tracks}"), pole(extra_tracks)),
            Self::SignalPost => ("signal post".into(), boxes(&[post(Self::SIGNAL_HEIGHT)])),
            Self::Transponder => {
                ("transponder".into(), boxes(&[(WHITE, [-0.2, -0.15, -0.3], [0.2, -0.02, 0.3])]))
            }
            Self::LimitPost => ("limit post".into(), sign(WHITE, 0.34)),
            Self::LimitFigures(speed) => (format!("limit {speed}"), figures(speed)),
            Self::StopPost => ("stop post".into(), sign(ORANGE, 0.22)),
        };
        Model::from_mesh(format!("built-in {name}"), mesh)
    }
}

fn boxes(all: &[([u8; 4], [f32; 3], [f32; 3])]) -> Mesh {
    let mut mesh = Mesh::default();
    all.iter().for_each(|&(color, min, max)| mesh.add_box(Material::from_srgb(color), min, max));
    mesh.joined()
}

/// A mast on the left with an arm over the track, or a portal over several tracks.
fn pole(extra_tracks: u8) -> Mesh {
    const CLEARANCE: f32 = 2.4;
    let mast = |x: f32| (STEEL, [x - 0.12, FOOT, -0.12], [x + 0.12, 7.0, 0.12]);
    let beam = |to: f32| (STEEL, [-CLEARANCE, 6.1, -0.06], [to, 6.25, 0.06]);
    let far = f32::from(extra_tracks) * TRACK_SPACING as f32 + CLEARANCE;
    match extra_tracks {
        0 => boxes(&[mast(-CLEARANCE), beam(0.4)]),
        _ => boxes(&[mast(-CLEARANCE), mast(far), beam(far)]),
    }
}

/// A number in strokes, as on a seven-segment display.
fn figures(number: u16) -> Mesh {
    const DIGITS: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
    /// Left, bottom, right and top, in a digit that spans -1 to 1.
    #[rustfmt::skip]
    const STROKES: [[f32; 4]; 7] = [
        [-1.0, 1.0, 1.0, 1.0], [1.0, 0.0, 1.0, 1.0], [1.0, -1.0, 1.0, 0.0], [-1.0, -1.0, 1.0, -1.0],
        [-1.0, -1.0, -1.0, 0.0], [-1.0, 0.0, -1.0, 1.0], [-1.0, 0.0, 1.0, 0.0],
    ];
    let (digits, mut strokes) = (number.to_string(), Vec::new());
    for (place, digit) in digits.bytes().enumerate() {
        let middle = 0.2 * (place as f32 - (digits.len() - 1) as f32 / 2.0);
        let corner = |x: f32, y: f32, edge: f32, z| {
            [middle + 0.055 * x + edge, SIGN_HEIGHT + 0.13 * y + edge, z]
        };
        let lit =
            (0..).zip(STROKES).filter(|(bit, _)| DIGITS[usize::from(digit - b'0')] >> bit & 1 == 1);
        strokes.extend(lit.map(|(_, [left, bottom, right, top])| {
            (BLACK, corner(left, bottom, -0.018, -0.08), corner(right, top, 0.018, -0.07))
        }));
    }
    boxes(&strokes)
}

/// White in the middle, and black at the rim.
static HALO: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    const SIDE: u32 = 32;
    let texel = |index: u32| {
        let at = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        let grey = (255.0 * (1.0 - 2.0 * at.distance(Vec2::splat(0.5))).max(0.0).powi(2)) as u8;
        [grey, grey, grey, 255]
    };
    Arc::new(Texture::new(SIDE, SIDE, (0..SIDE * SIDE).map(texel).collect()))
});

/// A disc that faces an oncoming train.
fn add_disc(mesh: &mut Mesh, material: Material, centre: Vec3, radius: f32) {
    const SIDES: u8 = 12;
    let corner = |side: u8| {
        let way = Vec2::from_angle(TAU * f32::from(side) / f32::from(SIDES));
        let position = centre + way.extend(0.0) * radius;
        Vertex { position, normal: Vec3::NEG_Z, uv: 0.5 + way / 2.0 }
    };
    mesh.add(material, (2..SIDES).map(|side| [0, side, side - 1].map(corner)));
}
