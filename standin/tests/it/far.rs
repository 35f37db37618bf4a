use std::collections::HashMap;
use std::sync::LazyLock;

use glam::{Vec3, vec3, vec4};
use railod_standin::{FAR_TRIANGLES, LampPoint, Material, Scene, far_model};

use crate::cars::*;

const HEADLIGHT: LampPoint = LampPoint { position: vec3(0.8, 1.5, 9.8), facing: Vec3::Z };

/// The coach, with a pantograph's post.
static FAR: LazyLock<Scene> = LazyLock::new(|| {
    let mut scene = coach();
    scene.add_box(paint(RED), vec3(-0.06, 3.8, 5.0), vec3(0.06, 5.2, 5.16));
    scene.add_box(paint(RED), vec3(-0.06, 5.04, 3.5), vec3(0.06, 5.2, 5.0));
    far_model(&car(&scene, &[HEADLIGHT]), |_| Vec3::ONE)
});

#[test]
fn it_keeps_to_its_budget() {
    assert!(FAR.triangles.len() <= FAR_TRIANGLES);
    let texture = FAR.surfaces[0].material.day.as_ref().unwrap();
    assert!(texture.width <= 1024 && texture.height <= 512);
    assert!(FAR.surfaces.iter().all(|surface| surface.material.day.as_ref() == Some(texture)));
    assert!(FAR.vertices.len() < 3 * FAR.triangles.len(), "no corner is shared");
}

#[test]
fn the_hull_is_closed() {
    let mut edges: HashMap<_, i32> = HashMap::new();
    for face in FAR.faces_of(&FAR.surfaces[0]) {
        let [a, b, c] = face
            .corners()
            .map(|corner| (corner.position * 1e3).round().to_array().map(|at| at as i32));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    assert!(edges.len() >= 18 && edges.values().all(|balance| *balance == 0), "{edges:?}");
}

#[test]
fn the_livery_is_painted_in_place() {
    for (y, z, color) in [(1.4, 2.0, CREAM), (2.0, 2.0, RED), (3.6, 2.0, SLATE), (2.7, 0.0, CREAM)]
    {
        assert_color(flank(&FAR, y, z), color);
    }
}

#[test]
fn windows_show_the_saloon_and_only_they_shine_at_night() {
    let at_night = |y, z| probe(&FAR, vec3(0.0, y, z), Vec3::NEG_X, 0.0).map(|hit| hit.0);
    assert!(flank(&FAR, 3.1, 2.3).is_some(), "the sky shows through");
    assert!(at_night(2.65, 2.3).is_some_and(|window| window.y > 0.3 && window.y > 2.0 * window.x));
    assert_eq!([at_night(2.65, 0.0), at_night(1.4, 2.3)], [Some(Vec3::ZERO); 2]);
}

#[test]
fn running_gear_and_the_pantograph_are_cut_out() {
    assert!(flank(&FAR, 0.5, 7.2).is_some() && flank(&FAR, 0.5, 0.0).is_none());
    assert_color(flank(&FAR, 4.5, 5.08), RED);
    assert_eq!(flank(&FAR, 4.5, 4.2), None);
}

#[test]
fn a_pantograph_that_is_edge_on_from_the_side_is_cut_out_too() {
    let mut scene = coach();
    scene.add_box(paint(RED), vec3(-0.08, 3.8, 5.0), vec3(0.08, 5.2, 5.0));
    scene.add_box(paint(RED), vec3(-0.8, 5.0, 5.0), vec3(0.8, 5.2, 5.0));
    let far = far_model(&car(&scene, &[]), |_| Vec3::ONE);
    let shows = |x, y| probe(&far, vec3(x, y, 5.0), Vec3::NEG_Z, 1.0).is_some();
    assert!(shows(0.0, 4.5) && shows(0.6, 5.1) && !shows(0.6, 4.5));
}

#[test]
fn a_lamp_is_left_in_sight() {
    assert!(
        probe(&FAR, HEADLIGHT.position, Vec3::NEG_Z, 1.0).is_some_and(|(_, depth)| depth > 0.0)
    );
}

#[test]
fn a_sloping_nose_is_followed_and_an_unlit_car_stays_dark() {
    let far = far_model(&car(&wedge(), &[]), |_| Vec3::ONE);
    for y in [1.3, 2.4, 3.5] {
        let depth = |scene: &Scene| probe(scene, Vec3::Y * y, Vec3::NEG_Z, 1.0).unwrap().1;
        assert!((depth(&far) - depth(&wedge())).abs() < 0.1, "at {y}");
    }
    assert!(far.surfaces.iter().all(|surface| !surface.material.is_lit()));
}

#[test]
fn a_shadow_on_the_ground_becomes_one_clear_sheet() {
    let mut scene = wedge();
    scene.add_box(
        Material::plain(vec4(0.0, 0.0, 0.0, 0.4)),
        vec3(-1.8, 0.01, -9.0),
        vec3(1.8, 0.01, 9.0),
    );
    let far = far_model(&car(&scene, &[]), |_| Vec3::ONE);
    let sheet = far.only(|triangle| triangle + 2 >= far.triangles.len());
    assert!((sheet.surfaces[0].material.color.w - 0.4).abs() < 0.02);
    assert!(sheet.bounds().is_some_and(|at| at.max.abs_diff_eq(vec3(1.8, 0.01, 9.0), 0.1)));
}
