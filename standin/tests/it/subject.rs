//! Stand-ins from a survey of many parts.

use glam::{Vec3, vec3};
use railod_standin::mesh::{Bounds, Survey};
use railod_standin::{Material, Scene, Subject};

use crate::cars::*;

const BODY: Bounds = Bounds { min: MIN, max: MAX };

/// Part 0 is a cream body, and part 1 another box.
fn surveyed(material: Material, min: Vec3, max: Vec3) -> Survey {
    let mut scene = Scene::default();
    scene.add_box(paint(CREAM), MIN, MAX);
    scene.add_box(material, min, max);
    let triangles = scene.faces().map(|face| (face.triangle(), face.index as u32 / 12)).collect();
    Survey::of_parts(scene, triangles, BODY.grown(Vec3::ONE), MIN)
}

#[test]
fn a_part_that_stays_is_not_painted_on_the_stand_in() {
    let survey = surveyed(paint(RED), vec3(1.5, 2.0, -10.0), vec3(1.51, 2.6, 10.0));
    let all = Subject { survey: &survey, body: BODY, lamps: &[], replaces: &|_| true };
    for (subject, color) in [(all, RED), (Subject { replaces: &|part| part == 0, ..all }, CREAM)] {
        assert_color(flank(&subject.box_stand_in(), 2.3, 0.0), color);
        assert_color(flank(&subject.far_model(|_| Vec3::ONE), 2.3, 0.0), color);
    }
}

#[test]
fn the_dark_box_is_a_dim_shade_of_the_saloon_and_glows_only_if_that_does() {
    let room = BODY.grown(Vec3::splat(-0.3));
    for emissive in [Vec3::ZERO, Vec3::ONE] {
        let survey = surveyed(Material { emissive, ..paint(SEATS) }, room.min, room.max);
        let subject = Subject { survey: &survey, body: BODY, lamps: &[], replaces: &|_| true };
        let dark = subject.dark_box(room, |part| part == 1);
        assert_eq!((dark.bounds(), dark.surfaces.len()), (Some(room), 1));
        let by_day = flank(&dark, 2.5, 0.0).unwrap();
        assert!(by_day.y >= by_day.x && (0.02..0.35).contains(&by_day.y), "{by_day}");
        assert_eq!(dark.color(0).emissive.y > 0.1, emissive != Vec3::ZERO);
    }
}
