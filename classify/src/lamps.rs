//! Small clusters of lit faces that shine outward, to be kept visible when under a pixel wide.

use alloc::vec::Vec;

use glam::Vec3;

use crate::depth::Side;
use crate::shell::{Shell, facing};
use crate::{Bounds, Finish, Part, State, Triangle};

/// The longest side of a lamp's lens. Anything longer is a display or a window.
const LARGEST_LENS: f32 = 0.6;
/// The same for a glow, which fades toward its edges. Anything longer is a halo or a beam.
const LARGEST_GLOW: f32 = 1.0;
/// The same on a car's side, where doors have small lit windows.
const LARGEST_ON_FLANK: f32 = 0.3;
/// Clusters with middles this close are one lamp: a lens and its glow, or the diodes of one unit.
const SAME_LAMP: f32 = 0.16;
/// A state with more lamps than this is a lit sign or a matrix of diodes, and only the largest count.
const MOST_IN_STATE: usize = 32;

/// A lamp, in the space of the triangles that it was found among.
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
    /// The radius of a disc as large as the lamp looks.
    pub radius: f32,
    /// The indices, in that state, of its triangles that show from outside.
    pub triangles: Vec<usize>,
}

/// Finds the lamps of a car or a signal, in every state of every part.
///
/// Pools of light on the ground, halos, lit windows, displays and saloon lights are left out.
pub fn find_lamps(parts: &[Part]) -> Vec<Lamp> {
    if !parts.iter().flat_map(Part::triangles).any(|triangle| triangle.lit) {
        return Vec::new();
    }
    let shell = Shell::of(parts);
    let mut lamps = Vec::new();
    for (part, states) in parts.iter().map(|part| &part.states).enumerate() {
        for (number, state) in states.iter().enumerate() {
            let found = clusters(state)
                .into_iter()
                .filter_map(|cluster| Shine::of(&shell, state, &cluster));
            lamps.extend(
                merged(found.collect()).into_iter().map(|shine| shine.into_lamp(part, number)),
            );
        }
    }
    lamps
}

/// The lit triangles of a state, grouped by shared corners. Glows and lenses are kept apart.
fn clusters(state: &State) -> Vec<Vec<usize>> {
    let lit = || {
        state
            .triangles
            .iter()
            .enumerate()
            .filter(|(_, triangle)| triangle.lit && triangle.is_sound())
    };
    let key = |triangle: &Triangle, corner: Vec3| {
        (
            (corner * 500.0).round().to_array().map(|step| step as i32),
            triangle.finish == Finish::Glow,
        )
    };
    let mut corners: Vec<_> = lit()
        .flat_map(|(index, triangle)| triangle.corners.map(|corner| (key(triangle, corner), index)))
        .collect();
    corners.sort_unstable();

    let mut leaders: Vec<usize> = (0..state.triangles.len()).collect();
    for pair in corners.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let (a, b) = (leader(&mut leaders, pair[0].1), leader(&mut leaders, pair[1].1));
        leaders[a.max(b)] = a.min(b);
    }
    let mut members: Vec<(usize, usize)> =
        lit().map(|(index, _)| (leader(&mut leaders, index), index)).collect();
    members.sort_unstable();
    members
        .chunk_by(|a, b| a.0 == b.0)
        .map(|cluster| cluster.iter().map(|member| member.1).collect())
        .collect()
}

/// Union-find with path halving.
fn leader(leaders: &mut [usize], mut index: usize) -> usize {
    while leaders[index] != index {
        leaders[index] = leaders[leaders[index]];
        index = leaders[index];
    }
    index
}

/// The part of a cluster that shows from outside.
struct Shine {
    centre: Vec3,
    /// The area that shows to each side, projected onto it.
    toward: [f32; 5],
    triangles: Vec<usize>,
}

impl Shine {
    fn of(shell: &Shell, state: &State, cluster: &[usize]) -> Option<Self> {
        let triangles = || cluster.iter().map(|&index| (index, &state.triangles[index]));
        let longest = triangles()
            .map(|(_, triangle)| triangle.bounds())
            .reduce(Bounds::union)?
            .size()
            .max_element();
        let is_glow = state.triangles[cluster[0]].finish == Finish::Glow;
        if longest > if is_glow { LARGEST_GLOW } else { LARGEST_LENS } {
            return None;
        }

        let mut shine = Self { centre: Vec3::ZERO, toward: [0.0; 5], triangles: Vec::new() };
        let mut whole = Vec3::ZERO;
        for (index, triangle) in triangles() {
            let projected = triangle.area_vector().abs();
            whole += projected;
            let mut shown = 0.0;
            for side in facing(triangle, 0.1) {
                let area =
                    projected.dot(side.outward().abs()) * shell.shining_share(triangle, side);
                shine.toward[side as usize] += area;
                shown += area;
            }
            if shown > 0.0 {
                shine.centre += triangle.point(0) * shown;
                shine.triangles.push(index);
            }
        }
        shine.centre /= shine.toward.iter().sum::<f32>();

        let [left, right, top, back, front] = shine.toward;
        let (flank, end) = (left.max(right), back.max(front));
        let size = shell.body.size();
        let is_window =
            size.z > 2.0 * size.x.max(size.y) && flank > end && longest > LARGEST_ON_FLANK;
        let is_pool = top > 2.0 * flank.max(end);
        let is_glimpse = flank.max(end) < (0.15 * whole.max_element()).max(1e-4);
        (!is_window && !is_pool && !is_glimpse).then_some(shine)
    }

    /// The most that it shows to a level eye.
    fn area(&self) -> f32 {
        Side::ALL
            .into_iter()
            .filter(|&side| side != Side::Top)
            .map(|side| self.toward[side as usize])
            .fold(0.0, f32::max)
    }

    fn into_lamp(mut self, part: usize, state: usize) -> Lamp {
        let [left, right, _, back, front] = self.toward;
        let level = Vec3::new(right - left, 0.0, front - back);
        let facing = if level.length() > 0.35 * (left + right + back + front) {
            level.normalize()
        } else {
            Vec3::ZERO
        };
        // glam has the square root that `core` lacks.
        let radius = Vec3::splat(level.length().max(self.area()) / core::f32::consts::PI).sqrt().x;
        self.triangles.sort_unstable();
        Lamp { part, state, centre: self.centre, facing, radius, triangles: self.triangles }
    }
}

/// Joins each shine to a larger one at the same place.
fn merged(mut shines: Vec<Shine>) -> Vec<Shine> {
    shines.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let mut lamps: Vec<Shine> = Vec::new();
    for shine in shines {
        if let Some(lamp) =
            lamps.iter_mut().find(|lamp| lamp.centre.distance(shine.centre) < SAME_LAMP)
        {
            lamp.toward.iter_mut().zip(shine.toward).for_each(|(sum, area)| *sum += area);
            lamp.triangles.extend(shine.triangles);
        } else if lamps.len() < MOST_IN_STATE {
            lamps.push(shine);
        }
    }
    lamps
}
