//! Tests of the public interface.

mod clusters;
mod illuminance;
mod photometry;
mod selection;
mod shapes;
mod spec;
mod sprites;

use glam::{Quat, Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use railod_lights::{Cone, Frustum, Light, Shape};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

/// Along +Z, 90 degrees each way, to 1 km.
fn ahead() -> Frustum {
    Frustum::new(Quat::IDENTITY, 90f32.to_radians(), 1.0, 1000.0)
}

/// As bright as the sun, and shining down.
fn downlight(shape: Shape, position: Vec3, radius: f32) -> Light {
    Light::new(shape, position, radius, 30_000.0).aimed(0.0, 180f32.to_radians(), 0.0)
}

fn vectors(size: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-size..size).prop_map(Vec3::from)
}

fn lights() -> impl Strategy<Value = Light> {
    let shape = (0..6usize, 0f32..60.0, 0f32..8.0).prop_map(|(kind, length, radius)| {
        let size = Vec2::new(length, radius);
        [
            Shape::Point,
            Shape::Spot,
            Shape::Line { length },
            Shape::Area { size },
            Shape::Circle { radius },
            Shape::Projected { size },
        ][kind]
    });
    let cone = (
        prop_oneof![Just(1.0), 0f32..1.0],
        prop_oneof![4 => 1f32..89.0, 1 => Just(90.0), 1 => 90f32..180.0],
    );
    (shape, vectors(60.0), 0.5f32..60.0, vectors(3.2), cone)
        .prop_map(|(shape, position, radius, aim, (share, outer))| {
            Light::new(shape, position, radius, 5000.0)
                .aimed(aim.x, aim.y, aim.z)
                .with_cone(Cone::from_degrees(share * outer, outer))
        })
        .prop_filter("valid", |light| light.validate().is_ok())
}

#[test]
fn public_types_are_send_and_sync() {
    use railod_lights::*;
    fn shared<T: Send + Sync>() {}
    shared::<(Light, LightSpec, LightError, LightState, PreparedLight, Selector, Budget, Frustum)>(
    );
}
