//! Rail 0: an arc and a slope for each block.

use std::ops::RangeInclusive;

use glam::{DQuat, DVec3, Quat};

/// A position this share of a block short of its start still falls in it.
const BLOCK_TOLERANCE: f64 = 0.001;
/// Metres of scenery after the last command.
const RUN_ON: f64 = 600.0;
/// A last curve tighter than this would lead the run-on back into view, so it is made straight.
const TIGHTEST_RUN_ON: f64 = 300.0;

/// The line that the player's train follows.
#[derive(Clone, Debug)]
pub struct Track {
    first_block: u64,
    block_length: f64,
    end: f64,
    gauge: f64,
    /// Never empty.
    pieces: Vec<Piece>,
}

/// A point of the track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrackPoint {
    /// Midway between the tops of the rails.
    pub position: DVec3,
    /// Radians from +Z toward +X.
    pub heading: f32,
    /// Radians, rising if positive.
    pub pitch: f32,
    /// Radians of cant, with the right rail lower if positive.
    pub roll: f32,
}

/// The frames in which a block's objects are placed. They lie along its chord.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// Its track position.
    pub start: f64,
    /// The origin for rail 0.
    pub position: DVec3,
    /// The axes for rail 0.
    pub rail: Quat,
    /// The origin for the ground.
    pub ground_position: DVec3,
    /// The axes for the ground, which are level.
    pub ground: Quat,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub(super) position: DVec3,
    heading: f64,
    /// Radians for each level metre.
    curvature: f64,
    slope: f64,
    pub(super) height: f64,
    /// In metres, at the start.
    cant: f32,
}

/// The track from a block on. Only the turn does not last.
#[derive(Clone, Copy, Default)]
pub(super) struct Course {
    pub(super) block: u64,
    pub(super) curvature: f64,
    pub(super) cant: f32,
    pub(super) slope: f64,
    pub(super) turn: f64,
}

/// What a track is built from. Both lists are by block, and start at block 0.
pub(super) struct Alignment {
    pub(super) courses: Vec<Course>,
    pub(super) heights: Vec<(u64, f64)>,
    pub(super) heading: f64,
    pub(super) block_length: f64,
    pub(super) gauge: f64,
}

pub(super) fn block_number(at: f64, block_length: f64) -> u64 {
    (at / block_length + BLOCK_TOLERANCE) as u64
}

/// The blocks that are built for commands at these positions.
pub(super) fn built_blocks(used: &RangeInclusive<f64>, length: f64) -> RangeInclusive<u64> {
    block_number(*used.start(), length)..=block_number(used.end() + RUN_ON, length) + 1
}

/// The axes that a yaw, a pitch and a roll make, in radians.
pub(super) fn axes(yaw: f64, pitch: f64, roll: f64) -> DQuat {
    DQuat::from_euler(glam::EulerRot::YXZ, yaw, -pitch, -roll)
}

impl TrackPoint {
    /// Its axes without the cant.
    pub fn level(&self) -> Quat {
        Self { roll: 0.0, ..*self }.rotation()
    }

    /// The axes of a train that stands on it.
    pub fn rotation(&self) -> Quat {
        axes(self.heading.into(), self.pitch.into(), self.roll.into()).as_quat()
    }
}

impl Piece {
    /// The position and heading some metres along it.
    fn along(&self, metres: f64) -> (DVec3, f64) {
        let level = metres / self.slope.hypot(1.0);
        let half_turn = level * self.curvature / 2.0;
        let chord = if half_turn == 0.0 { level } else { level * half_turn.sin() / half_turn };
        let (sin, cos) = (self.heading + half_turn).sin_cos();
        let step = DVec3::new(chord * sin, level * self.slope, chord * cos);
        (self.position + step, (self.heading + 2.0 * half_turn) % std::f64::consts::TAU)
    }

    /// The ground's axes, and rail 0's.
    pub(super) fn axes(&self, length: f64) -> (DQuat, DQuat) {
        let heading = self.heading + length / self.slope.hypot(1.0) * self.curvature / 2.0;
        let ground = DQuat::from_rotation_y(heading);
        (ground, ground * DQuat::from_rotation_x(-self.slope.atan()))
    }
}

impl Track {
    /// `used` runs from the first position that has a command to the last.
    pub(super) fn new(alignment: &Alignment, used: &RangeInclusive<f64>) -> Self {
        let Alignment { ref courses, ref heights, mut heading, block_length, gauge } = *alignment;
        let (blocks, last_used) =
            (built_blocks(used, block_length), block_number(*used.end(), block_length));
        let first_block = *blocks.start();
        let (mut position, mut earlier_cant) = (DVec3::ZERO, 0.0);
        let pieces = blocks.map(|block| {
            let course = courses[courses.partition_point(|course| course.block <= block) - 1];
            let Course { mut curvature, slope, .. } = course;
            if block >= last_used && curvature.abs() > 1.0 / TIGHTEST_RUN_ON {
                curvature = 0.0;
            }
            heading += if course.block == block { course.turn.atan() } else { 0.0 };
            let cant = cant_between(std::mem::replace(&mut earlier_cant, course.cant), course.cant);
            let height = height_at(heights, block);
            let piece = Piece { position, heading, curvature, slope, height, cant };
            (position, heading) = piece.along(block_length);
            piece
        });
        Self { first_block, block_length, end: *used.end(), gauge, pieces: pieces.collect() }
    }

    /// The start of the first block, which lies at the world's origin.
    pub fn start(&self) -> f64 {
        self.start_of(0)
    }

    /// The last position that has a command.
    pub fn end(&self) -> f64 {
        self.end
    }

    /// The end of the last block. Scenery runs on for 600 m after the last command.
    pub fn built_end(&self) -> f64 {
        self.start_of(self.pieces.len())
    }

    /// In metres.
    pub fn block_length(&self) -> f64 {
        self.block_length
    }

    /// In metres.
    pub fn gauge(&self) -> f64 {
        self.gauge
    }

    /// The track at any position. Beyond both ends it runs on straight.
    pub fn point(&self, at: f64) -> TrackPoint {
        let index = (((at - self.start()) / self.block_length) as usize).min(self.pieces.len() - 1);
        let (piece, into) = (self.pieces[index], at - self.start_of(index));
        let within = into.clamp(0.0, self.block_length);
        let (position, heading) = piece.along(within);
        let (position, _) =
            Piece { position, heading, curvature: 0.0, ..piece }.along(into - within);
        let cant = self.cant(index, (within / self.block_length) as f32);
        let roll = (cant / self.gauge as f32).atan();
        TrackPoint { position, heading: heading as f32, pitch: piece.slope.atan() as f32, roll }
    }

    /// The block on which a command at a position acts, or the nearest that is built.
    pub fn block(&self, at: f64) -> Block {
        let index = block_number(at, self.block_length).saturating_sub(self.first_block);
        let index = index.min(self.pieces.len() as u64 - 1) as usize;
        let piece = self.pieces[index];
        let (ground, rail) = piece.axes(self.block_length);
        Block {
            start: self.start_of(index),
            position: piece.position,
            rail: rail.as_quat(),
            ground_position: piece.position - DVec3::Y * piece.height,
            ground: ground.as_quat(),
        }
    }

    /// The number of the first block, and a piece for each.
    pub(super) fn pieces(&self) -> (u64, &[Piece]) {
        (self.first_block, &self.pieces)
    }

    fn start_of(&self, index: usize) -> f64 {
        (self.first_block + index as u64) as f64 * self.block_length
    }

    /// A cubic through the cants at the blocks' starts. Its tangents are harmonic means, so it
    /// never overshoots.
    fn cant(&self, index: usize, t: f32) -> f32 {
        let at = |index: usize| self.pieces[index.min(self.pieces.len() - 1)].cant;
        let (from, to) = (at(index), at(index + 1));
        let rise = to - from;
        let tangent =
            |other: f32| if other * rise > 0.0 { 2.0 * other * rise / (other + rise) } else { 0.0 };
        let (first, last) =
            (tangent(from - at(index.saturating_sub(1))), tangent(at(index + 2) - to));
        from + rise * t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (first * (1.0 - t) - last * t)
    }
}

/// The cant where two blocks meet, so that a curve has all of its own from end to end.
fn cant_between(earlier: f32, later: f32) -> f32 {
    if earlier * later < 0.0 {
        (earlier + later) / 2.0
    } else if earlier.abs() > later.abs() {
        earlier
    } else {
        later
    }
}

fn height_at(heights: &[(u64, f64)], block: u64) -> f64 {
    let next = heights.partition_point(|&(given, _)| given <= block);
    let (from, low) = heights[next - 1];
    let between = |&(to, high)| low + (high - low) * (block - from) as f64 / (to - from) as f64;
    heights.get(next).map_or(low, |next: &(u64, f64)| between(next))
}
