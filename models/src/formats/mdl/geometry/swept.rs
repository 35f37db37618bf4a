//! Primitives that are swept along or round the X axis.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Quat, Vec2, Vec3};

use super::Shape;
use crate::Diagnostic;
use crate::formats::mdl::keyword::Dimension::*;

type Built = Result<(), Diagnostic>;

const WIRE_SIDES: usize = 4;

/// A point of the unit circle round X, starting at +Y.
fn round_x(step: usize, steps: usize) -> Vec3 {
    let (sin, cos) = (TAU * step as f32 / steps as f32).sin_cos();
    Vec3::new(0.0, cos, sin)
}

impl Shape<'_> {
    /// Joins `rows` of `columns` points with quads, and the last column to the first if `closed`.
    /// Rows that advance along X with columns that turn about it face outward.
    fn grid(
        &mut self,
        rows: usize,
        columns: usize,
        closed: bool,
        point: impl Fn(usize, usize) -> Vec3,
    ) -> Built {
        if rows < 2 || columns < 2 {
            return Ok(());
        }
        let across = columns + usize::from(closed);
        self.make_room(2 * (rows - 1) * (across - 1))?;
        let first = self.geometry.points.len();
        let index = |row: usize, column: usize| (first + row * across + column) as u32;
        for row in 0..rows {
            for column in 0..across {
                let uv =
                    Vec2::new(column as f32 / (across - 1) as f32, row as f32 / (rows - 1) as f32);
                let position = point(row, column % columns);
                let added = self.point(position, uv) as usize;
                // Across a seam, or at a pole, points coincide and shade as one.
                if position == self.geometry.points[index(row, 0) as usize].position {
                    self.geometry.points[added].twin = index(row, 0);
                }
            }
        }
        for row in 1..rows {
            for column in 1..across {
                let [a, b, c, d] = [
                    index(row - 1, column - 1),
                    index(row - 1, column),
                    index(row, column),
                    index(row, column - 1),
                ];
                self.face([[a, b, c], [a, c, d]]);
            }
        }
        Ok(())
    }

    pub(super) fn cylinder(&mut self) -> Built {
        let outline = self.outline;
        let sides = outline.steps(NumSides, 10, 3)?;
        let start = outline.vector(Face1Position, Vec3::ZERO);
        let end = outline.vector(Face2Position, start + Vec3::X * outline.number(Length, 1.0));
        let axis = (end - start).normalize_or(Vec3::X);
        let along = Quat::from_rotation_arc(Vec3::X, axis);
        let rings = [(start, Face1Normal, Face1Radius), (end, Face2Normal, Face2Radius)].map(
            |(centre, normal, radius)| {
                // The sign of a ring's normal must not twist the tube.
                let normal = outline.vector(normal, axis).normalize_or(axis);
                let normal = if normal.dot(axis) < 0.0 { -normal } else { normal };
                (
                    centre,
                    Quat::from_rotation_arc(axis, normal) * along,
                    outline.number(radius, 1.0).abs(),
                )
            },
        );
        let point = |ring: usize, side: usize| {
            let (centre, turn, radius) = rings[ring];
            centre + turn * round_x(side, sides) * radius
        };
        self.grid(2, sides, true, point)?;
        self.make_room(2 * (sides - 2))?;
        for ring in 0..2 {
            let first = self.geometry.points.len() as u32;
            for side in 0..sides {
                let unit = round_x(side, sides);
                self.point(point(ring, side), Vec2::new(unit.y, unit.z) / 2.0 + 0.5);
            }
            let fan = (first + 2..first + sides as u32).map(|last| [first, last - 1, last]);
            self.face(fan.map(|[a, b, c]| if ring == 0 { [a, c, b] } else { [a, b, c] }));
        }
        Ok(())
    }

    pub(super) fn extrusion(&mut self) -> Built {
        let closed = !self.outline.has(IsOpen);
        let profile = self.outline.profile(if closed { 3 } else { 2 });
        let length = self.outline.number(Length, 1.0);
        let ends = [length.min(0.0), length.max(0.0)];
        self.geometry.sharp = self.outline.has(SharpEdges);
        self.grid(2, profile.len(), closed, |end, corner| profile[corner] + Vec3::X * ends[end])
    }

    pub(super) fn revolve(&mut self) -> Built {
        let outline = self.outline;
        let (profile, steps) = (outline.profile(2), outline.steps(NumRevolve, 10, 1)?);
        let (start, end) = (outline.number(StartAngle, 0.0), outline.number(EndAngle, 360.0));
        let whole_turn = ((end - start).abs() - 360.0).abs() < 0.02;
        self.grid(profile.len(), steps + usize::from(!whole_turn), whole_turn, |corner, step| {
            let degrees = start + (end - start) * step as f32 / steps as f32;
            Mat3::from_rotation_x(degrees.to_radians()) * profile[corner]
        })
    }

    pub(super) fn skin(&mut self) -> Built {
        let outline = self.outline;
        let rows = outline.points.len();
        let (frames, corners) =
            (outline.number(NumFrames, 0.0) as usize, outline.number(NumFramePts, 0.0) as usize);
        if frames < 2 || corners < 2 || frames.checked_mul(corners) != Some(rows) {
            let message = format_args!(
                "a skin needs `NumFrames` x `NumFramePts` rows, both 2 or more; it has {rows}"
            );
            outline.reader.warn(outline.at, message);
        }
        let frames = frames.min(rows / corners.max(1));
        self.grid(frames, corners, !outline.has(OpenFrame), |frame, corner| {
            outline.points[frame * corners + corner].0
        })
    }

    pub(super) fn sphere(&mut self) -> Built {
        let outline = self.outline;
        let (slices, stacks) = (outline.steps(Slices, 10, 3)?, outline.steps(Stacks, 5, 2)?);
        let radius = outline.number(Radius, 1.0).abs();
        self.grid(stacks + 1, slices, true, |stack, slice| {
            let (sin, cos) = (PI * stack as f32 / stacks as f32).sin_cos();
            let across = if stack == stacks { 0.0 } else { sin };
            radius * (round_x(slice, slices) * across - Vec3::X * cos)
        })
    }

    /// A square wire round the centre line.
    pub(super) fn helix(&mut self) -> Built {
        let outline = self.outline;
        let (sides, coils) = (outline.steps(NumSides, 3, 3)?, outline.steps(NumCoils, 1, 1)?);
        let (rise, radius) = (outline.number(CoilHeight, 1.0), outline.number(CoilRadius, 1.0));
        // A value as wide as the coil can only be a line width in pixels.
        let wire =
            Some(outline.number(WireRadius, 0.0)).filter(|&wire| wire > 0.0 && wire < radius.abs());
        let wire = wire.unwrap_or(0.05 * radius.abs());
        self.grid(sides * coils + 1, WIRE_SIDES, true, |step, corner| {
            let outward = round_x(step % sides, sides);
            let ahead =
                (Vec3::X * rise + Vec3::X.cross(outward) * TAU * radius).normalize_or(Vec3::X);
            let around = round_x(corner, WIRE_SIDES);
            let centre = Vec3::X * rise * step as f32 / sides as f32 + outward * radius;
            centre + wire * (outward * around.y + ahead.cross(outward) * around.z)
        })
    }
}
