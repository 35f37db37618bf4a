use glam::Vec3;
use railod_classify::{Blend, Lamp, Part, State, Triangle, find_lamps};

use crate::cars::*;

/// The lamps of a single-object car.
fn lamps_with(extra: Vec<Triangle>) -> Vec<Lamp> {
    find_lamps(&[part("car.csv", [shell(), extra].concat())])
}

#[test]
fn each_headlight_has_a_place_a_size_and_a_facing() {
    let lamps =
        lamps_with([-0.8, 0.8].map(|x| lit(panel([x, 1.6, 10.01], Vec3::Z, 0.2, 0.2))).concat());
    assert_eq!(lamps.len(), 2);
    for (lamp, x) in lamps.iter().zip([-0.8, 0.8]) {
        assert!(
            near(lamp.centre.abs(), [f32::abs(x), 1.6, 10.01], 1e-3) && lamp.facing == Vec3::Z,
            "{lamp:?}"
        );
        assert!((lamp.radius - 0.1128).abs() < 1e-3 && lamp.triangles.len() == 2, "{lamp:?}");
    }
    assert!(lamps[0].centre.x * lamps[1].centre.x < 0.0);
}

#[test]
fn a_lens_and_its_glow_are_one_lamp() {
    let glow = blended(Blend::Additive, panel([0.0, 1.6, 10.05], Vec3::Z, 0.6, 0.6));
    assert_eq!(
        lamps_with([lit(panel([0.0, 1.6, 10.01], Vec3::Z, 0.2, 0.2)), glow].concat()).len(),
        1
    );
}

#[test]
fn a_two_sided_lamp_on_a_wall_shines_one_way_and_a_beacon_all_round() {
    let plate = lit(panel([0.0, 1.6, -10.01], Vec3::Z, 0.2, 0.2));
    let plate =
        plate.into_iter().map(|triangle| Triangle { two_sided: true, ..triangle }).collect();
    assert_eq!(lamps_with(plate)[0].facing, Vec3::NEG_Z);
    assert_eq!(lamps_with(lit(cuboid([0.0, 3.85, 0.0], [0.2, 4.05, 0.2])))[0].facing, Vec3::ZERO);
}

#[test]
fn pools_halos_windows_displays_and_saloon_lights_are_left_out() {
    let others = [
        blended(Blend::Additive, panel([0.0, 0.1, 14.0], Vec3::Y, 6.0, 5.0)),
        blended(Blend::Additive, panel([0.0, 0.1, 11.0], Vec3::Y, 0.5, 0.5)),
        blended(Blend::Additive, panel([0.0, 1.6, 10.2], Vec3::Z, 3.0, 3.0)),
        lit(panel([1.51, 2.6, 0.0], Vec3::X, 0.35, 0.55)),
        lit(panel([0.0, 3.4, 10.01], Vec3::Z, 1.2, 0.25)),
        lit(cuboid([0.0, 3.3, 0.0], [0.2, 3.4, 0.2])),
        lit(panel([0.0, 1.6, 9.8], Vec3::Z, 0.2, 0.2)),
    ];
    for other in others {
        assert_eq!(lamps_with(other), []);
    }
}

#[test]
fn a_lamp_shines_through_a_lens() {
    let recessed = part("lamp.csv", lit(panel([0.0, 1.6, 9.8], Vec3::Z, 0.2, 0.2)));
    assert_eq!(find_lamps(&[part("shell.csv", blended(Blend::Glass, shell())), recessed]).len(), 1);
}

#[test]
fn a_signal_has_a_lamp_in_each_aspect() {
    let head = || {
        [cuboid([-0.05, 0.0, 0.0], [0.05, 4.0, 0.1]), cuboid([-0.25, 4.0, 0.0], [0.25, 5.0, 0.2])]
            .concat()
    };
    let aspect =
        |y| State::new([head(), lit(panel([0.0, y, -0.005], Vec3::NEG_Z, 0.2, 0.2))].concat());
    let signal = Part {
        states: vec![aspect(4.2), State::new(head()), aspect(4.8)],
        shown: Some(0),
        ..Part::default()
    };
    let found: Vec<_> = find_lamps(&[signal])
        .iter()
        .map(|lamp| (lamp.state, (lamp.centre.y * 10.0).round(), lamp.facing))
        .collect();
    assert_eq!(found, [(0, 42.0, Vec3::NEG_Z), (2, 48.0, Vec3::NEG_Z)]);
}

#[test]
fn a_light_behind_the_nose_is_outside_only_if_it_shines_out() {
    use glam::Vec3;
    let body = railod_classify::Bounds {
        min: Vec3::new(-1.4, 1.0, -10.0),
        max: Vec3::new(1.4, 3.6, 10.0),
    };
    let inside =
        |x, z, direction| railod_classify::is_saloon_light(body, Vec3::new(x, 3.0, z), direction);
    assert!(
        inside(0.0, 0.0, Vec3::Z) && inside(0.0, 8.5, Vec3::NEG_Y) && inside(0.0, -8.5, Vec3::Z)
    );
    assert!(
        !inside(0.0, 8.5, Vec3::Z)
            && !inside(0.0, -8.5, Vec3::NEG_Z)
            && !inside(1.35, 0.0, Vec3::NEG_Y)
    );
}
