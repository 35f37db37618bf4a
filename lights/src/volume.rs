//! The space that a light can light, in view space: its emitter swept over its cone.

use glam::{Mat3A, Vec2, Vec3A};

use crate::PreparedLight;
use crate::prepared::beyond_emitter;

/// Slack for rounding, here and in a shader: this many metres, and as much again for each 100 m.
const SLACK: f32 = 0.005;

#[derive(Clone, Copy)]
pub(crate) struct Volume {
    position: Vec3A,
    /// The emitter's x axis, the direction, and the emitter's z axis.
    axes: Mat3A,
    half_size: Vec2,
    disc_radius: f32,
    radius: f32,
    cos_outer: f32,
    sin_outer: f32,
    slack: f32,
}

/// A piece of the view between two depths. Across, it is measured in x / z and y / z.
pub(crate) struct Cell {
    pub(crate) centre: Vec2,
    pub(crate) half_size: Vec2,
    pub(crate) near: f32,
    pub(crate) far: f32,
}

impl Cell {
    /// The least of `axis . p` over the cell.
    #[inline]
    fn least_along(&self, axis: Vec3A) -> f32 {
        let across = Vec2::new(axis.x, axis.y);
        let per_metre = across.dot(self.centre) - across.abs().dot(self.half_size) + axis.z;
        per_metre * if per_metre < 0.0 { self.far } else { self.near }
    }
}

#[inline]
fn sine(cosine: Vec3A) -> Vec3A {
    (1.0 - cosine * cosine).max(Vec3A::ZERO).sqrt()
}

impl Volume {
    #[inline]
    pub(crate) fn new(light: &PreparedLight, to_view: &Mat3A) -> Self {
        let position = *to_view * Vec3A::from(light.position);
        let axes =
            Mat3A::from_cols(light.x_axis.into(), light.direction.into(), light.z_axis.into());
        let cos_outer = light.cos_outer.max(-1.0);
        Self {
            position,
            axes: *to_view * axes,
            half_size: light.half_size,
            disc_radius: light.disc_radius,
            radius: light.radius,
            cos_outer,
            sin_outer: sine(Vec3A::splat(cos_outer)).x,
            // The sine of a cosine near 1 is only good to a thousandth.
            slack: SLACK + SLACK / 100.0 * position.abs().max_element() + light.radius * 1e-3,
        }
    }

    /// The corners of its box.
    #[inline]
    pub(crate) fn bounds(&self) -> (Vec3A, Vec3A) {
        let (back, forth) = self.extents(&self.axes);
        (self.position - back, self.position + forth)
    }

    /// The greatest of `normal . p` over the volume, for the three unit rows of `normals`.
    pub(crate) fn farthest_along(&self, normals: &Mat3A) -> Vec3A {
        *normals * self.position + self.extents(&(*normals * self.axes)).1
    }

    /// How far it reaches from its position, back and forth along three unit vectors. `axes` holds
    /// its own axes' components along them.
    #[inline]
    fn extents(&self, axes: &Mat3A) -> (Vec3A, Vec3A) {
        let sin = sine(axes.y_axis);
        let emitter = axes.x_axis.abs() * self.half_size.x
            + axes.z_axis.abs() * self.half_size.y
            + sin * self.disc_radius
            + self.slack;
        let beam = |cos: Vec3A| {
            let rim = (cos * self.cos_outer + sin * self.sin_outer).max(Vec3A::ZERO);
            Vec3A::select(cos.cmpge(Vec3A::splat(self.cos_outer)), Vec3A::ONE, rim) * self.radius
        };
        (emitter + beam(-axes.y_axis), emitter + beam(axes.y_axis))
    }

    /// Whether a plane lies between the volume and the cell. Two are tried: the one that touches
    /// the end of the light's reach nearest the cell, and the one that touches the cone's side.
    #[inline]
    pub(crate) fn misses(&self, cell: &Cell) -> bool {
        let centre = Vec3A::new(cell.centre.x, cell.centre.y, 1.0) * ((cell.near + cell.far) / 2.0);
        let offset = centre - self.position;
        let flat = Vec2::new(offset.dot(self.axes.x_axis), offset.dot(self.axes.z_axis));
        let beyond = beyond_emitter(flat, self.half_size, self.disc_radius);
        let within = flat - beyond;
        let in_plane = |v: Vec2| self.axes.x_axis * v.x + self.axes.z_axis * v.y;
        let nearest = self.position + in_plane(within);
        let gap_along = |axis: Vec3A| cell.least_along(axis) - axis.dot(nearest);

        let aside = in_plane(beyond);
        let outward = aside + self.axes.y_axis * offset.dot(self.axes.y_axis);
        if gap_along(outward) > (self.radius + self.slack) * outward.length() {
            return true;
        }
        // A cone wider than a half space is not convex, and has no such plane.
        self.cos_outer > -1e-6 && {
            let side =
                aside.normalize_or_zero() * self.cos_outer - self.axes.y_axis * self.sin_outer;
            gap_along(side) > self.slack
        }
    }
}
