//! Signs that a car is not in the axes, units or winding that sorting assumes.

use alloc::vec::Vec;
use core::fmt;

use glam::Vec3;
use railod_mesh::{Bounds, Side};

use crate::shell::Shell;

/// In metres. Garden railways are longer than the first, and articulated trams shorter than the second.
const LENGTHS: core::ops::Range<f32> = 0.3..150.0;
/// No car is as wide or as tall as this, in metres.
const LOADING_GAUGE: f32 = 6.0;
/// A short engine can be a little taller than it is long.
const SIDEWAYS_RATIO: f32 = 1.5;
/// A body whose box comes no nearer than this to the origin, in metres, was modelled somewhere else.
const FARTHEST_FROM_ORIGIN: f32 = 10.0;
/// A body that tops out under the first height and reaches below the second is upside down.
const UPSIDE_DOWN: [f32; 2] = [0.5, -2.0];
/// The two flanks have changed places where they overlap by this, in metres.
const CROSSED: f32 = 0.1;

/// A reason not to trust a sorting. `Display` says what is wrong, and what usually causes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// From either side, the first faces that show are those of the far wall.
    InsideOut,
    /// The body, of this size, is not longest along Z.
    Sideways(Vec3),
    /// The body hangs below the rails.
    UpsideDown,
    /// The body, of this size, is far too large or small.
    Scale(Vec3),
    /// The body is centred here, far from the origin.
    OffOrigin(Vec3),
    /// One vertex lies far from all the others. The body is found without it.
    StrayVertex {
        /// The index of its part.
        part: usize,
        /// Where it is.
        position: Vec3,
    },
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = |size: Vec3| alloc::format!("{:.1} x {:.1} x {:.1} m", size.x, size.y, size.z);
        let place = |at: Vec3| alloc::format!("({:.2}, {:.2}, {:.2})", at.x, at.y, at.z);
        match *self {
            Self::InsideOut => {
                f.write_str("the body is inside out: are its faces wound the other way?")
            }
            Self::Sideways(size) => {
                write!(f, "the body is {}: does its length lie along another axis?", sides(size))
            }
            Self::UpsideDown => f.write_str("the body is below the rails: is up another way?"),
            Self::Scale(size) => write!(f, "the body is {}: is it in another unit?", sides(size)),
            Self::OffOrigin(centre) => {
                write!(f, "the body is centred at {}, far from the car's origin", place(centre))
            }
            Self::StrayVertex { position, .. } => {
                write!(f, "a vertex at {} lies far from all the others", place(position))
            }
        }
    }
}

pub(crate) fn doubts(shell: &Shell) -> Vec<Doubt> {
    let (Bounds { min, max }, size) = (shell.body, shell.body.size());
    let across = size.x.max(size.y);
    let is_off_origin = Vec3::ZERO.clamp(min, max).length() > FARTHEST_FROM_ORIGIN;
    let placing = match size.max_element() {
        0.0 => out_of_reach(shell).map(Doubt::OffOrigin),
        longest if !LENGTHS.contains(&longest) => Some(Doubt::Scale(size)),
        _ if across > LOADING_GAUGE.max(SIDEWAYS_RATIO * size.z) => Some(Doubt::Sideways(size)),
        _ if is_off_origin => Some(Doubt::OffOrigin(shell.body.centre())),
        _ if max.y < UPSIDE_DOWN[0] && min.y < UPSIDE_DOWN[1] => Some(Doubt::UpsideDown),
        _ => None,
    };
    let strays = shell.strays.iter().map(|&(part, position)| Doubt::StrayVertex { part, position });
    placing
        .into_iter()
        .chain(is_inside_out(shell).then_some(Doubt::InsideOut))
        .chain(strays)
        .collect()
}

/// Where a car lies that is too far out to be surveyed at all.
fn out_of_reach(shell: &Shell) -> Option<Vec3> {
    let triangles = shell.outermost.survey().triangles().iter().map(|(triangle, _)| triangle);
    let corners = triangles.filter(|it| !it.is_sound()).flat_map(|triangle| triangle.corners);
    let centre = Bounds::of(corners.filter(|corner| corner.is_finite()))?.centre();
    (centre.length() > FARTHEST_FROM_ORIGIN).then_some(centre)
}

/// A window with no glass shows the far wall too, so it takes nearly all of the side to tell.
fn is_inside_out(shell: &Shell) -> bool {
    let views = &shell.outermost;
    let (mut crossed, mut sound) = (0, 0);
    views.visit(Side::Left, |cell, left| {
        if let Some(right) = views.hit(Side::Right, cell) {
            crossed += usize::from(left.height + right.height < -CROSSED);
            sound += usize::from(left.height + right.height > CROSSED);
        }
    });
    crossed > 2 * sound
}
