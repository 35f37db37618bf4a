use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};
use proptest::prelude::*;
use railod_lights::{Cone, Light, LightError, Shape};

use crate::{assert_near, downlight, lights, seeded, vectors};

#[test]
fn yaw_and_pitch_aim_the_light() {
    for (yaw, pitch, direction) in [
        (0f32, 0f32, Vec3::Y),
        (0.0, 90.0, Vec3::Z),
        (90.0, 90.0, Vec3::X),
        (0.0, -90.0, Vec3::NEG_Z),
        (30.0, 180.0, Vec3::NEG_Y),
    ] {
        let light = Light::new(Shape::Spot, Vec3::ZERO, 1.0, 1.0).aimed(
            yaw.to_radians(),
            pitch.to_radians(),
            1.0,
        );
        assert!(light.direction().abs_diff_eq(direction, 1e-6), "{yaw} {pitch}");
    }
}

#[test]
fn distance_and_cone_count_from_the_emitters_nearest_point() {
    let size = Vec2::new(8.0, 2.0);
    let spot = downlight(Shape::Spot, Vec3::ZERO, 10.0).prepared();
    for (shape, edge) in [
        (Shape::Line { length: 8.0 }, Vec3::X * 4.0),
        (Shape::Area { size }, Vec3::new(4.0, 0.0, 1.0)),
        (Shape::Projected { size }, Vec3::Z),
        (Shape::Circle { radius: 5.0 }, Vec3::new(3.0, 0.0, 4.0)),
    ] {
        let light = downlight(shape, Vec3::ZERO, 10.0).prepared();
        let outward = edge.normalize() - Vec3::Y * 3.0;
        assert_near(light.brightness(edge / 2.0 - Vec3::Y * 4.0), 0.4, 1e-5);
        assert_near(light.brightness(edge + outward), spot.brightness(outward), 1e-5);
        assert_eq!(light.brightness(Vec3::Y), 0.0);
    }
}

#[test]
fn rotation_turns_a_line_about_its_beam() {
    let line = Light::new(Shape::Line { length: 20.0 }, Vec3::ZERO, 5.0, 1.0)
        .aimed(0.0, 0.0, FRAC_PI_2)
        .prepared();
    assert!(line.nearest_point(Vec3::new(3.0, 1.0, 8.0)).abs_diff_eq(Vec3::Z * 8.0, 1e-5));
}

#[test]
fn a_projected_texture_is_upright_and_spreads_with_the_beam() {
    let projector =
        Light::new(Shape::Projected { size: Vec2::new(4.0, 2.0) }, Vec3::ZERO, 50.0, 1.0)
            .aimed(0.0, FRAC_PI_2, 0.0)
            .prepared();
    for top_left in [Vec3::new(-2.0, 1.0, 0.0), Vec3::new(-12.0, 11.0, 10.0)] {
        assert!(projector.texture_coordinates(top_left).abs_diff_eq(Vec2::ZERO, 1e-5));
    }
}

#[test]
fn each_fault_is_named_and_lights_nothing() {
    let good = downlight(Shape::Spot, Vec3::Y, 10.0);
    for (light, error) in [
        (Light { position: Vec3::NAN, ..good }, LightError::Position),
        (good.aimed(f32::INFINITY, 0.0, 0.0), LightError::Orientation),
        (Light { radius: -1.0, ..good }, LightError::Radius),
        (Light { inner_radius: 10.0, ..good }, LightError::InnerRadius),
        (Light { flux: f32::NAN, ..good }, LightError::Flux),
        (Light { color: Vec3::NEG_X, ..good }, LightError::Color),
        (Light { shape: Shape::Line { length: -1.0 }, ..good }, LightError::Size),
        (good.with_cone(Cone::from_degrees(0.0, 200.0)), LightError::Angle),
        (good.with_cone(Cone::from_degrees(30.0, 20.0)), LightError::InnerAngle),
        (
            Light {
                shape: Shape::Projected { size: Vec2::ONE },
                cone: Cone::from_degrees(0.0, 90.0),
                ..good
            },
            LightError::ProjectedAngle,
        ),
    ] {
        assert_eq!(light.validate(), Err(error));
        assert_eq!(
            (light.prepared().brightness(Vec3::ZERO), light.illuminance_facing(Vec3::ZERO)),
            (0.0, 0.0)
        );
    }
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn light_moves_with_its_car(light in lights(), offset in vectors(20.0), turn in vectors(2.0), shift in vectors(50.0)) {
        let light = light.with_cone(Cone::default());
        let (point, turn) = (light.position + offset, Quat::from_scaled_axis(turn));
        let moved = light.transformed(turn, shift).prepared().brightness(turn * point + shift);
        prop_assert!((moved - light.prepared().brightness(point)).abs() < 1e-3);
    }

    #[test]
    fn no_number_gives_nan(mut light in lights(), odd in prop::num::f32::ANY, field in 0..8, offset in prop_oneof![Just(Vec3::ZERO), vectors(9.0)]) {
        match field {
            0 => light.radius = odd,
            1 => light.flux = odd,
            2 => light.cone = Cone { inner: 0.0, outer: odd },
            3 => light.position.x = odd,
            4 => light.shape = Shape::Line { length: odd },
            5 => light.shape = Shape::Circle { radius: odd },
            6 => light.shape = Shape::Area { size: Vec2::new(odd, 1.0) },
            _ => light.inner_radius = odd,
        }
        for point in [offset, light.position + offset] {
            prop_assert!((0.0..1.61).contains(&light.prepared().brightness(point)));
            prop_assert!((0.0..f32::INFINITY).contains(&light.illuminance_facing(point)));
        }
    }
}
