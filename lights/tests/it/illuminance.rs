use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use railod_lights::{Cone, Light, Shape};

use crate::{assert_near, downlight, lights, seeded, vectors};

/// Lux at the origin for each lumen.
fn per_lumen(shape: Shape, x: f32, height: f32, normal: Vec3) -> f32 {
    let light = downlight(shape, Vec3::new(x, height, 0.0), 0.1);
    light.illuminance(Vec3::ZERO, normal) / light.flux
}

#[test]
fn lines_match_their_closed_form() {
    for (centre, height, expected) in [
        (0.0, 1.0, 2f32.sqrt()),
        (0.0, 2.0, 0.447_214),
        (1.0, 1.0, 0.894_427),
        (2.0, 2.0, 0.192_418),
    ] {
        assert_near(
            per_lumen(Shape::Line { length: 2.0 }, centre, height, Vec3::Y) * 8.0 * PI,
            expected,
            1e-5,
        );
    }
}

#[test]
fn rectangles_match_their_closed_form() {
    for (width, centre, height, normal, expected) in [
        (1.0, 0.0, 1.0, Vec3::Y, 0.752_275),
        (2.0, 0.0, 2.0, Vec3::Y, 0.415_838),
        (2.0, 2.0, 2.0, Vec3::Y, 0.141_685),
        (2.0, 2.0, 2.0, Vec3::X, 0.120_328),
        (2.0, 0.0, -2.0, Vec3::NEG_Y, 0.0),
    ] {
        let shape = Shape::Area { size: Vec2::new(width, 1.0) };
        assert_near(per_lumen(shape, centre, height, normal) * PI * width, expected, 1e-5);
    }
}

#[test]
fn discs_match_their_closed_form() {
    for (radius, height, aside, expected) in [
        (1.0, 1.0, 0.0, PI / 2.0),
        (0.5, 2.0, 0.0, 0.184_8),
        (1.0, 1.0, 1.0, 0.868_315),
        (0.5, 2.0, 1.5, 0.080_608),
    ] {
        let lux = per_lumen(Shape::Circle { radius }, aside, height, Vec3::Y);
        assert_near(lux * (PI * radius).powi(2), expected, 1e-5);
    }
}

/// A sum over many small pieces of the emitter.
fn integrated(light: &Light, point: Vec3, normal: Vec3) -> f32 {
    let piece = |u: f32, v: f32| {
        let flat = match light.shape {
            Shape::Line { length } => Vec2::X * (u + (v - 0.5) / 100.0 - 0.5) * length,
            Shape::Area { size } | Shape::Projected { size } => (Vec2::new(u, v) - 0.5) * size,
            Shape::Circle { radius } => Vec2::from_angle(u * TAU) * v.sqrt() * radius,
            Shape::Point | Shape::Spot => Vec2::ZERO,
        };
        let ray = light.position + light.orientation * Vec3::new(flat.x, 0.0, flat.y) - point;
        let candela = match light.shape {
            Shape::Point | Shape::Line { .. } => 1.0 / (4.0 * PI),
            Shape::Spot => {
                light.cone.factor(light.direction().angle_between(-ray)) / light.cone.solid_angle()
            }
            _ => light.direction().dot(-ray.normalize()).max(0.0) / PI,
        };
        candela * normal.dot(ray.normalize()).max(0.0) / ray.length_squared()
    };
    let samples = || (0..100).map(|i| (i as f32 + 0.5) / 100.0);
    samples().map(|u| samples().map(|v| piece(u, v)).sum::<f32>()).sum::<f32>() * light.flux / 1e4
}

#[test]
fn a_spot_puts_all_its_flux_into_its_cone() {
    let spot =
        Light::new(Shape::Spot, Vec3::ZERO, 1.0, 1000.0).with_cone(Cone::from_degrees(10.0, 50.0));
    let ring = |angle: f32| {
        spot.illuminance_facing(Vec3::new(angle.sin(), angle.cos(), 0.0)) * TAU * angle.sin()
    };
    assert_near(
        (0..1000).map(|i| ring((i as f32 + 0.5) * PI / 1000.0) * PI / 1000.0).sum(),
        1000.0,
        1.0,
    );
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_shape_matches_integration_at_any_tilt(light in lights(), offset in vectors(30.0), normal in vectors(1.0)) {
        let (point, normal) = (light.position + offset, normal.normalize());
        prop_assume!(light.prepared().nearest_point(point).distance(point) > 5.0);
        let expected = integrated(&light, point, normal);
        prop_assert!((light.illuminance(point, normal) - expected).abs() <= 0.01 * expected + 1e-4);
    }
}
