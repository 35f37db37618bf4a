use glam::{Vec3, vec3};
use railod_standin::{BOX_TRIANGLES, Lamp, Scene, box_stand_in};

use crate::cars::*;

#[test]
fn the_livery_keeps_its_bands() {
    let stand_in = box_stand_in(&car(&coach(), &[]));
    assert!(stand_in.triangles.len() <= BOX_TRIANGLES);
    for (y, color) in [(1.4, CREAM), (2.0, RED), (3.5, SLATE)] {
        assert_color(flank(&stand_in, y, 2.0), color);
    }
    assert_color(probe(&stand_in, Vec3::ZERO, Vec3::NEG_Y, 1.0).map(|hit| hit.0), SLATE);
}

#[test]
fn windows_and_the_underframe_are_dark() {
    let stand_in = box_stand_in(&car(&coach(), &[]));
    assert!(flank(&stand_in, 2.6, 2.0).is_some_and(|window| window.max_element() < 0.35));
    assert!(flank(&stand_in, 0.5, 7.0).is_some_and(|bogie| bogie.max_element() < 0.06));
    assert_eq!(flank(&stand_in, 0.5, 0.0), None);
}

#[test]
fn a_car_without_windows_gets_no_band() {
    let mut van = Scene::default();
    van.add_box(paint(CREAM), MIN, MAX);
    let stand_in = box_stand_in(&car(&van, &[]));
    assert_eq!(stand_in.triangles.len(), 12);
    assert_color(flank(&stand_in, 2.6, 0.0), CREAM);
}

#[test]
fn each_flank_keeps_its_own_colour() {
    let mut scene = Scene::default();
    scene.add_box(paint(RED), MIN, MAX.with_x(0.0));
    scene.add_box(paint(CREAM), MIN.with_x(0.0), MAX);
    let stand_in = box_stand_in(&car(&scene, &[]));
    assert_color(flank(&stand_in, 2.0, 0.0), CREAM);
    assert_color(probe(&stand_in, Vec3::Y * 2.0, Vec3::X, 1.0).map(|hit| hit.0), RED);
}

#[test]
fn a_sloping_nose_slopes() {
    let stand_in = box_stand_in(&car(&wedge(), &[]));
    assert_color(flank(&stand_in, 1.3, 9.4), RED);
    assert_eq!(flank(&stand_in, 3.5, 8.0), None);
}

#[test]
fn a_recessed_lamp_is_left_in_sight() {
    for (position, facing) in [(vec3(0.8, 1.5, 9.7), Vec3::Z), (vec3(-1.4, 3.4, 0.0), Vec3::NEG_X)]
    {
        let behind = |lamps: &[Lamp]| {
            probe(&box_stand_in(&car(&coach(), lamps)), position, -facing, 1.0).map(|hit| hit.1)
        };
        assert!(behind(&[]).is_some_and(|depth| depth < 0.0));
        assert!(
            behind(&[Lamp { position, facing }]).is_some_and(|depth| depth > 0.0 && depth < 0.05)
        );
    }
}
