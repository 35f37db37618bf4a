use glam::{Mat3, Vec2, Vec3};

use crate::shape::cone_factor;
use crate::{Light, Shape, falloff, peak_brightness};

/// Nearer to the emitter than this, a point has no direction and counts as on the axis.
const TOUCHING: f32 = 1e-6;

/// A [`Light`] as plain numbers, so that one function shades all six shapes.
///
/// In WGSL, [`brightness`](Self::brightness) and [`texture_coordinates`](Self::texture_coordinates) are:
///
/// ```wgsl
/// let v = point - light.position;
/// let flat = vec2(dot(v, light.x_axis), dot(v, light.z_axis));
/// let depth = dot(v, light.direction);
/// let beyond = flat - clamp(flat, -light.half_size, light.half_size);
/// let aside = max(length(beyond) - light.disc_radius, 0.0);
/// let d = length(vec2(aside, depth));
/// if d < light.inner_radius || d >= light.radius { return 0.0; }
/// let cosine = select(1.0, depth / d, d > 1e-6);
/// let t = saturate((cosine - light.cos_outer) * light.cone_scale);
/// let brightness = light.peak * pow(1.0 - d / light.radius, 1.7937447) * t * t;
/// let uv = 0.5 + 0.5 * flat / max(light.half_size + max(depth, 0.0) * light.spread, vec2(1e-6));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PreparedLight {
    /// The emitter's centre.
    pub position: Vec3,
    /// How far it reaches from the emitter.
    pub radius: f32,
    /// The way it shines.
    pub direction: Vec3,
    /// Nothing nearer to the emitter than this is lit.
    pub inner_radius: f32,
    /// The emitter's x axis.
    pub x_axis: Vec3,
    /// The cosine of the outer angle, or -2 for a light that shines all round.
    pub cos_outer: f32,
    /// The emitter's z axis.
    pub z_axis: Vec3,
    /// One over the difference between the cosines of the two angles.
    pub cone_scale: f32,
    /// Linear colour.
    pub color: Vec3,
    /// Its brightness at the emitter, where 1 is the sun. Multiply it by any fade.
    pub peak: f32,
    /// Half the emitter's size along its x and z axes.
    pub half_size: Vec2,
    /// A circle light's radius.
    pub disc_radius: f32,
    /// The tangent of a projected light's outer angle. Zero for the other shapes.
    pub spread: f32,
}

impl Light {
    /// Flattens it for shading. A light that is not [valid](Self::validate) lights nothing.
    pub fn prepared(&self) -> PreparedLight {
        if self.validate().is_err() {
            return PreparedLight::default();
        }
        let axes = Mat3::from_quat(self.orientation);
        let (half_size, disc_radius) = self.shape.extents();
        let (cos_outer, cone_scale) = self.beam().ramp();
        let projected = matches!(self.shape, Shape::Projected { .. });
        PreparedLight {
            position: self.position,
            radius: self.radius,
            direction: axes.y_axis,
            inner_radius: self.inner_radius,
            x_axis: axes.x_axis,
            cos_outer,
            z_axis: axes.z_axis,
            cone_scale,
            color: self.color,
            peak: peak_brightness(self.flux),
            half_size,
            disc_radius,
            spread: if projected { libm::tanf(self.cone.outer) } else { 0.0 },
        }
    }
}

impl PreparedLight {
    /// Its brightness at a point, where 1 is the sun: peak x falloff x cone.
    ///
    /// The angle of the surface and a projected light's texture are left to the caller.
    pub fn brightness(&self, point: Vec3) -> f32 {
        let from_emitter = self.offset_from_emitter(point);
        match falloff(from_emitter.length(), self.inner_radius, self.radius) {
            0.0 => 0.0,
            share => self.peak * share * self.cone_toward(from_emitter),
        }
    }

    /// The emitter's nearest point, which is where the light at `point` comes from.
    pub fn nearest_point(&self, point: Vec3) -> Vec3 {
        point - self.offset_from_emitter(point)
    }

    /// Where a projected light's texture is sampled for a point in its beam, from 0 to 1.
    ///
    /// Seen from behind a level light, (0, 0) is at the top left.
    pub fn texture_coordinates(&self, point: Vec3) -> Vec2 {
        let (flat, depth) = self.local(point);
        let half_section = self.half_size + depth.max(0.0) * self.spread;
        0.5 + 0.5 * flat / half_section.max(Vec2::splat(TOUCHING))
    }

    /// The cone's factor along a vector from the emitter.
    pub(crate) fn cone_toward(&self, from_emitter: Vec3) -> f32 {
        let distance = from_emitter.length();
        let cosine =
            if distance > TOUCHING { from_emitter.dot(self.direction) / distance } else { 1.0 };
        cone_factor(cosine, self.cos_outer, self.cone_scale)
    }

    pub(crate) fn offset_from_emitter(&self, point: Vec3) -> Vec3 {
        let (flat, depth) = self.local(point);
        let aside = beyond_emitter(flat, self.half_size, self.disc_radius);
        self.x_axis * aside.x + self.direction * depth + self.z_axis * aside.y
    }

    fn local(&self, point: Vec3) -> (Vec2, f32) {
        let offset = point - self.position;
        (Vec2::new(offset.dot(self.x_axis), offset.dot(self.z_axis)), offset.dot(self.direction))
    }
}

/// From the emitter's nearest point to a point in its plane.
#[inline]
pub(crate) fn beyond_emitter(flat: Vec2, half_size: Vec2, disc_radius: f32) -> Vec2 {
    let beyond = flat - flat.max(-half_size).min(half_size);
    if disc_radius > 0.0 {
        beyond * (1.0 - disc_radius / beyond.length().max(disc_radius))
    } else {
        beyond
    }
}
