use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3};
use railod_lights::{
    BUILT_IN_FLARES, DistantLamp, FlareShape, FlareSource, FlareSprite, Light, Shape,
    built_in_flare,
};

use crate::{ahead, assert_near};

/// At 720 lines and 45 degrees.
const PIXELS_PER_RADIAN: f32 = 869.1;
const HEADLIGHT: DistantLamp = DistantLamp { radius: 0.1, facing: Vec3::NEG_Z };

fn intensity(lamp: DistantLamp, distance: f32) -> f32 {
    lamp.sprite(Vec3::Z * distance, PIXELS_PER_RADIAN).map_or(0.0, |sprite| sprite.intensity)
}

#[test]
fn a_headlight_eases_in_then_dims_but_stays_plain() {
    let [near, easing, at_300, at_700, at_1500] =
        [30.0, 55.0, 300.0, 700.0, 1500.0].map(|at| intensity(HEADLIGHT, at));
    assert!(near == 0.0 && easing > 0.0 && easing < 0.5);
    assert!(at_300 > at_700 && at_700 > at_1500 && at_1500 > 0.35);
    for distance in (0..1500).map(|step| 10.0 * 1.005f32.powi(step)) {
        assert_near(intensity(HEADLIGHT, distance), intensity(HEADLIGHT, distance * 1.005), 0.02);
    }
}

#[test]
fn a_lamp_shows_only_from_the_side_it_faces() {
    let seen = [Vec3::NEG_Z, Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NAN]
        .map(|facing| intensity(DistantLamp { facing, ..HEADLIGHT }, 500.0) > 0.0);
    assert_eq!(seen, [true, true, false, false, false]);
}

#[test]
fn a_sprite_is_as_bright_wherever_it_falls_among_the_pixels() {
    let sprite = HEADLIGHT.sprite(Vec3::Z * 700.0, PIXELS_PER_RADIAN).unwrap();
    let sum = |centre: Vec2| {
        (0..81)
            .map(|i| {
                sprite.intensity_at(centre.distance(Vec2::new((i % 9) as f32, (i / 9) as f32)))
            })
            .sum::<f32>()
    };
    for shift in [Vec2::new(0.5, 0.0), Vec2::splat(0.25), Vec2::splat(0.5)] {
        assert_near(sum(shift + 4.0) / sum(Vec2::splat(4.0)), 1.0, 0.04);
    }
}

fn source(x: f32, z: f32, yaw: f32) -> Option<FlareSource> {
    let spot =
        Light::new(Shape::Spot, Vec3::new(x, 0.0, z), 50.0, 5000.0).aimed(yaw, FRAC_PI_2, 0.0);
    FlareSource::new(&spot.prepared(), &ahead())
}

#[test]
fn flare_sprites_lie_on_the_line_through_the_centre() {
    let source = source(5.0, 20.0, PI).unwrap();
    for (position, x) in [(0.0, 0.25), (0.5, 0.0), (1.0, -0.25)] {
        let sprite = FlareSprite { position, ..built_in_flare("Glow").unwrap()[0] };
        assert!(source.place(&sprite).centre.abs_diff_eq(Vec2::X * x, 1e-6));
    }
}

#[test]
fn a_flare_fades_as_its_light_turns_away_or_leaves_the_screen() {
    let strength =
        |x: f32, z, away| source(x, z, PI + x.atan2(z) + away).map_or(0.0, |source| source.color.x);
    let whole = strength(0.0, 20.0, 0.0);
    for partly in [strength(0.0, 20.0, 0.6), strength(19.0, 20.0, 0.0)] {
        assert!(partly > 0.0 && partly < whole / 2.0);
    }
    assert_eq!(
        [strength(0.0, 20.0, 1.0), strength(21.0, 20.0, 0.0), strength(0.0, -20.0, 0.0)],
        [0.0; 3]
    );
}

#[test]
fn every_sprite_ends_inside_its_quad_and_every_flare_marks_its_light() {
    assert!(
        FlareShape::ALL.iter().all(|shape| shape.profile(1.0) == 0.0 && shape.profile(0.85) > 0.0)
    );
    assert!(BUILT_IN_FLARES.iter().all(|(_, sprites)| sprites[0].position == 0.0));
}
