//! Physical illuminance: inverse square, with the cosine at the surface. In f64, since the closed
//! forms subtract nearly equal terms.

use core::f64::consts::{PI, TAU};

use glam::{DVec3, Vec3};

use crate::{Light, Shape};

/// A disc is taken as a polygon of the same area with this many sides.
const DISC_SIDES: usize = 128;

/// From this many times its own size away, an emitter is a point to one part in a million.
const FAR: f64 = 1000.0;

/// Distances count as at least this, so that the illuminance at an emitter is finite.
const NEAREST: f64 = 1e-3;

impl Light {
    /// The lux on a surface at `point` that faces along `normal`.
    ///
    /// Unlike brightness, this ignores both radii and any texture. Points and lines radiate all
    /// round, areas and circles are Lambertian, and a spot puts all its flux into its cone.
    pub fn illuminance(&self, point: Vec3, normal: Vec3) -> f32 {
        if self.validate().is_err() {
            return 0.0;
        }
        // The light's own axes, about the surface.
        let to_local = self.orientation.as_dquat().normalize().inverse();
        let centre = to_local * (self.position.as_dvec3() - point.as_dvec3());
        let normal = to_local * normal.as_dvec3().normalize_or_zero();

        let distance = centre.length().max(NEAREST);
        let lux_per_candela = normal.dot(centre).max(0.0) / (distance * distance * distance);
        let cosine = -centre.y / distance;
        let is_large = |size: f32| f64::from(size) * FAR > distance;
        let per_lumen = match self.shape {
            Shape::Spot => {
                let share = self.cone.factor(libm::acos(cosine.clamp(-1.0, 1.0)) as f32);
                lux_per_candela * f64::from(share / self.cone.solid_angle().max(1e-12))
            }
            Shape::Line { length } if is_large(length) => line(centre, length.into(), normal),
            Shape::Point | Shape::Line { .. } => lux_per_candela / (2.0 * TAU),
            _ if cosine <= 0.0 => 0.0,
            Shape::Area { size } | Shape::Projected { size } if is_large(size.max_element()) => {
                let size = size.as_dvec2().max(glam::DVec2::splat(distance / (FAR * FAR)));
                let corner = |(x, z): (f64, f64)| centre + DVec3::new(x * size.x, 0.0, z * size.y);
                let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(corner);
                polygon(&corners, normal) / (PI * size.x * size.y)
            }
            Shape::Circle { radius } if is_large(radius) => disc(centre, radius.into(), normal),
            _ => lux_per_candela * cosine / PI,
        };
        let lux = f64::from(self.capped_flux()) * per_lumen;
        if lux > 0.0 { lux as f32 } else { 0.0 }
    }

    /// The lux on a surface at `point` that faces the light's centre.
    pub fn illuminance_facing(&self, point: Vec3) -> f32 {
        self.illuminance(point, self.position - point)
    }
}

/// Lux per lumen from a line along x whose elements radiate all round.
fn line(centre: DVec3, length: f64, normal: DVec3) -> f64 {
    let foot = centre.with_x(0.0);
    let (mut from, mut to) = (centre.x - length / 2.0, centre.x + length / 2.0);
    let horizon = -normal.dot(foot) / normal.x;
    if normal.x > 0.0 {
        from = from.max(horizon);
    } else if normal.x < 0.0 {
        to = to.min(horizon);
    }
    if from >= to {
        return 0.0;
    }
    let height_squared = foot.length_squared().max(NEAREST * NEAREST);
    let integral = |x: f64| {
        (normal.dot(foot) * x / height_squared - normal.x) / libm::sqrt(x * x + height_squared)
    };
    (integral(to) - integral(from)) / (2.0 * TAU * length)
}

/// Lux per lumen from a Lambertian disc in the x-z plane.
fn disc(centre: DVec3, radius: f64, normal: DVec3) -> f64 {
    let step = TAU / DISC_SIDES as f64;
    let corner_radius = radius * libm::sqrt(step / libm::sin(step));
    let corners: [DVec3; DISC_SIDES] = core::array::from_fn(|side| {
        let (sin, cos) = libm::sincos(step * side as f64);
        centre + DVec3::new(cos, 0.0, sin) * corner_radius
    });
    polygon(&corners, normal) / (PI * PI * radius * radius)
}

/// Lux per nit from the part of a convex polygon above the surface's horizon: Lambert's formula.
fn polygon(corners: &[DVec3], normal: DVec3) -> f64 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let clipped = edges.flat_map(|(&from, &to)| {
        let (from_height, to_height) = (normal.dot(from), normal.dot(to));
        let crossing = || from.lerp(to, from_height / (from_height - to_height));
        let kept = (from_height > 0.0).then_some(from);
        kept.into_iter().chain(((from_height > 0.0) != (to_height > 0.0)).then(crossing))
    });
    let arcs = clipped.clone().zip(clipped.cycle().skip(1)).map(|(from, to)| {
        let axis = from.cross(to);
        libm::atan2(axis.length(), from.dot(to)) * normal.dot(axis.normalize_or_zero())
    });
    arcs.sum::<f64>().abs() / 2.0
}
