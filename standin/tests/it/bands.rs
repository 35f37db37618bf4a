use glam::{Vec3, vec3};
use railod_standin::mesh::{Camera, Lens, RenderOptions, Texture, TimeOfDay, render_with};
use railod_standin::{BOX_TRIANGLES, LampPoint, Material, Scene, box_stand_in};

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
fn a_corner_that_a_texture_cuts_away_is_no_part_of_the_outline() {
    // Too little of each flank for its triangles to count as cut-outs.
    let alpha = |at: u32| if at % 100 < 2 || at % 100 >= 98 { 0 } else { 255 };
    let texture = Texture::new(100, 1, (0..100).map(|at| [255, 0, 0, alpha(at)]).collect());
    let mut scene = Scene::default();
    scene.add_box(paint(RED), MIN, MAX.with_y(2.8));
    scene.add_box(
        Material { day: Some(texture.into()), ..Material::default() },
        MIN.with_y(2.8),
        MAX,
    );
    let stand_in = box_stand_in(&car(&scene, &[]));
    assert!(flank(&stand_in, 1.5, 9.85).is_some() && flank(&stand_in, 3.5, 9.4).is_some());
    assert_eq!(flank(&stand_in, 3.5, 9.85), None);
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
        let behind = |lamps: &[LampPoint]| {
            probe(&box_stand_in(&car(&coach(), lamps)), position, -facing, 1.0).map(|hit| hit.1)
        };
        assert!(behind(&[]).is_some_and(|depth| depth < 0.0));
        assert!(
            behind(&[LampPoint { position, facing }])
                .is_some_and(|depth| depth > 0.0 && depth < 0.05)
        );
    }
}

#[test]
fn it_is_indexed_and_has_one_material() {
    let Scene { vertices, colors, triangles, surfaces } = box_stand_in(&car(&coach(), &[]));
    assert_eq!((surfaces.len(), colors.len()), (1, vertices.len()));
    assert!(triangles.len() > 12 && vertices.len() <= 2 * triangles.len());
}

#[test]
fn at_night_the_side_windows_glow_and_the_windscreen_does_not_outshine_them() {
    let mut scene = Scene::default();
    scene.add_box(paint(CREAM), MIN, MAX.with_y(2.2));
    scene.add_box(paint(CREAM), MIN.with_y(3.2), MAX);
    scene.add_box(Material::plain([0.1, 0.1, 0.1, 0.3]), MIN.with_y(2.2), MAX.with_y(3.2));
    let saloon = Material { emissive: Vec3::ONE, ..paint(CREAM) };
    scene.add_box(saloon, vec3(-0.9, 2.2, -8.5), vec3(0.9, 3.2, 8.5));

    let stand_in = box_stand_in(&car(&scene, &[]));
    let glow = |y, along| {
        let camera = Camera::new(Vec3::Y * y, along, Lens::Orthographic(100.0), [1, 1]);
        let night = RenderOptions { time: TimeOfDay::Night, ..RenderOptions::default() };
        render_with(&stand_in, &camera, night, |at| at.lit_by(Vec3::ZERO)).values[0].max_element()
    };
    let (side, end) = (glow(2.7, Vec3::X), glow(2.7, Vec3::Z));
    assert!(side > 0.15 && end < side / 4.0, "{side} and {end}");
    assert_eq!(glow(1.5, Vec3::X), 0.0);
}
