//! What the caller says about a car.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use glam::{Vec2, Vec3};

use crate::Bounds;

/// Corners further out than this are mistakes, and their areas would overflow.
const FURTHEST: f32 = 1e5;

/// How much a surface hides of what lies behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Finish {
    /// Hides everything.
    #[default]
    Solid,
    /// Solid, with holes cut by its texture.
    CutOut,
    /// Partly transparent, by colour or by texture.
    Glass,
    /// Light alone: additive, or a glow. It is no part of the car's shape.
    Glow,
}

/// A triangle in the car's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Clockwise from the front.
    pub corners: [Vec3; 3],
    /// Whether the back is drawn too.
    pub two_sided: bool,
    /// How much it hides.
    pub finish: Finish,
    /// Whether it is emissive, glowing or additive.
    pub lit: bool,
}

impl Triangle {
    /// A solid, unlit, one-sided triangle.
    pub fn new(corners: [Vec3; 3]) -> Self {
        Self { corners, two_sided: false, finish: Finish::Solid, lit: false }
    }

    /// Toward the front, as long as the triangle's area.
    pub(crate) fn area_vector(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a) / 2.0
    }

    pub(crate) fn area(&self) -> f32 {
        self.area_vector().length()
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let [a, b, c] = self.corners;
        Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.corners.iter().all(|corner| corner.abs().cmple(Vec3::splat(FURTHEST)).all())
    }

    /// One of a series of points that spreads evenly over the triangle, starting at its middle.
    pub(crate) fn point(&self, index: usize) -> Vec3 {
        // Roberts' R2 sequence, folded from the square onto the triangle.
        let at =
            (Vec2::splat(1.0 / 3.0) + Vec2::new(0.754_877_7, 0.569_840_3) * index as f32).fract();
        let at = if at.element_sum() > 1.0 { 1.0 - at } else { at };
        let [a, b, c] = self.corners;
        a + (b - a) * at.x + (c - a) * at.y
    }

    /// The share of the area, from 0 to 1, where `test` holds.
    pub(crate) fn share(&self, test: impl Fn(Vec3) -> bool) -> f32 {
        let count = ((self.area() / 0.005) as usize).clamp(1, 16);
        (0..count).filter(|&index| test(self.point(index))).count() as f32 / count as f32
    }
}

/// One look of a part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// Where the part stands now.
    pub triangles: Vec<Triangle>,
    /// How many polygons the triangles came from.
    pub faces: usize,
    /// How many of those are lit.
    pub lit_faces: usize,
}

impl State {
    /// A state that counts each triangle as a face.
    pub fn new(triangles: Vec<Triangle>) -> Self {
        let lit_faces = triangles.iter().filter(|triangle| triangle.lit).count();
        Self { faces: triangles.len(), lit_faces, triangles }
    }

    pub(crate) fn sound_triangles(&self) -> impl Iterator<Item = &Triangle> + Clone {
        self.triangles.iter().filter(|triangle| triangle.is_sound())
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        self.sound_triangles().map(Triangle::bounds).reduce(Bounds::union)
    }
}

/// The author's word on a part, which beats the built-in rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Override {
    /// Never hidden by tiers 1 and 2.
    Keep,
    /// Goes with the interior.
    Interior,
    /// Goes with the smallest parts.
    Small,
}

/// A piece of a car that can be left out on its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// Its first mesh file, from the train folder, with either kind of slash.
    pub path: String,
    /// Every look that it can take.
    pub states: Vec<State>,
    /// The state that it shows now, if any. Only shown states form the shell.
    pub shown: Option<usize>,
    /// What the author says it is.
    pub listed: Option<Override>,
}

impl Part {
    /// A part with one state, which is shown.
    pub fn fixed(path: impl Into<String>, state: State) -> Self {
        Self { path: path.into(), states: vec![state], shown: Some(0), listed: None }
    }

    pub(crate) fn triangles(&self) -> impl Iterator<Item = &Triangle> + Clone {
        self.states.iter().flat_map(State::sound_triangles)
    }

    /// The triangles that give the car its shape now.
    pub(crate) fn shape(&self) -> impl Iterator<Item = &Triangle> + Clone {
        let shown = self.shown.and_then(|state| self.states.get(state));
        shown
            .into_iter()
            .flat_map(State::sound_triangles)
            .filter(|triangle| triangle.finish != Finish::Glow)
    }
}
