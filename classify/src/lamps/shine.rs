//! How much of a cluster of lit faces shows from outside, and which way.

use alloc::vec::Vec;

use glam::Vec3;
use railod_mesh::{Blend, Bounds, Side, Triangle};

use crate::shell::{Shell, facing};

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
/// The cosine within which a face gives any light to a side.
const GRAZING: f32 = 0.1;
/// Under this share of its area, or this many square metres, a lamp is only glimpsed through a crack.
const GLIMPSE: (f32, f32) = (0.15, 1e-4);
/// A lamp faces one way when what it shows to opposite sides leaves this share over.
const ONE_WAY: f32 = 0.35;

/// The part of a cluster that shows from outside.
pub(super) struct Shine {
    pub(super) centre: Vec3,
    /// The area that shows to each side, projected onto it.
    toward: [f32; 5],
    /// The indices of the triangles that show.
    pub(super) members: Vec<usize>,
}

impl Shine {
    pub(super) fn of(shell: &Shell, all: &[Triangle], cluster: &[usize]) -> Option<Self> {
        let triangles = || cluster.iter().map(|&index| (index, &all[index]));
        let bounds = triangles().map(|(_, triangle)| triangle.bounds()).reduce(Bounds::union)?;
        let longest = bounds.size().max_element();
        let is_glow = all[cluster[0]].blend == Blend::Additive;
        if longest > if is_glow { LARGEST_GLOW } else { LARGEST_LENS } {
            return None;
        }

        let mut shine = Self { centre: Vec3::ZERO, toward: [0.0; 5], members: Vec::new() };
        let mut whole = Vec3::ZERO;
        for (index, triangle) in triangles() {
            let projected = triangle.area_vector().abs();
            whole += projected;
            let mut shown = 0.0;
            for side in facing(triangle, GRAZING) {
                let area =
                    projected.dot(side.outward().abs()) * shell.shining_share(triangle, side);
                shine.toward[side as usize] += area;
                shown += area;
            }
            if shown > 0.0 {
                shine.centre += triangle.point(0) * shown;
                shine.members.push(index);
            }
        }
        shine.centre /= shine.toward.iter().sum::<f32>();

        let [left, right, top, back, front] = shine.toward;
        let (flank, end) = (left.max(right), back.max(front));
        let size = shell.body.size();
        let is_car = size.z > 2.0 * size.x.max(size.y);
        let is_window = is_car && flank > end && longest > LARGEST_ON_FLANK;
        let is_pool = top > 2.0 * flank.max(end);
        let is_glimpse = flank.max(end) < (GLIMPSE.0 * whole.max_element()).max(GLIMPSE.1);
        (!is_window && !is_pool && !is_glimpse).then_some(shine)
    }

    /// The most that it shows to a level eye.
    fn area(&self) -> f32 {
        let level = Side::ALL.into_iter().filter(|&side| side != Side::Top);
        level.map(|side| self.toward[side as usize]).fold(0.0, f32::max)
    }

    /// The unit direction in which it shines, or zero for all round; and the radius of a disc as large.
    pub(super) fn facing_and_radius(&self) -> (Vec3, f32) {
        let [left, right, _, back, front] = self.toward;
        let level = Vec3::new(right - left, 0.0, front - back);
        let is_one_way = level.length() > ONE_WAY * (left + right + back + front);
        let radius = libm::sqrtf(level.length().max(self.area()) / core::f32::consts::PI);
        (if is_one_way { level.normalize() } else { Vec3::ZERO }, radius)
    }
}

/// Joins each shine to a larger one at the same place.
pub(super) fn merged(mut shines: Vec<Shine>) -> Vec<Shine> {
    shines.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let mut lamps: Vec<Shine> = Vec::new();
    for shine in shines {
        let is_same = |lamp: &&mut Shine| lamp.centre.distance(shine.centre) < SAME_LAMP;
        if let Some(lamp) = lamps.iter_mut().find(is_same) {
            lamp.toward.iter_mut().zip(shine.toward).for_each(|(sum, area)| *sum += area);
            lamp.members.extend(shine.members);
        } else if lamps.len() < MOST_IN_STATE {
            lamps.push(shine);
        }
    }
    lamps
}
