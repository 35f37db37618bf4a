//! Cars that are modelled wrongly, or in another convention.

use glam::{Vec3, Vec3Swizzles, vec3};
use railod_classify::{Doubt, Sorting, Triangle, sort};

use crate::cars::*;

fn sorted(shell: Vec<Triangle>) -> Sorting {
    sort(&[part("shell.csv", shell)], BALANCED)
}

#[test]
fn a_sound_car_raises_no_doubt() {
    let aerial = Triangle::new([[0.0, 3.8, 0.0], [0.0, 7.0, 0.0], [0.0, 3.8, 0.1]]);
    assert_eq!(sorted([shell(), vec![aerial]].concat()).doubts, []);
    assert_eq!(sorted(cuboid([-1.2, 0.0, -1.6], [1.2, 3.4, 1.6])).doubts, []);
    assert_eq!(sorted(Vec::new()).doubts, []);
}

#[test]
fn wrong_winding_axes_and_units_are_reported() {
    let doubts = |bend: fn(Vec3) -> Vec3| sorted(bent_shell(bend)).doubts;
    assert_eq!(doubts(|at| at.with_x(-at.x)), [Doubt::InsideOut]);
    assert_eq!(doubts(|at| vec3(-at.x, -at.y, at.z)), [Doubt::UpsideDown]);
    for found in [doubts(|at| at.zyx().with_z(-at.x)), doubts(|at| at.xzy().with_x(-at.x))] {
        assert!(matches!(found[..], [Doubt::Sideways(_)]), "{found:?}");
    }
    for found in [doubts(|at| at * 100.0), doubts(|at| at * 1000.0), doubts(|at| at * 0.01)] {
        assert!(matches!(found[..], [Doubt::Scale(_)]), "{found:?}");
    }
}

#[test]
fn a_stray_vertex_is_reported_and_the_body_found_without_it() {
    let corner = vec3(1.5, 3.8, 10.0);
    for position in
        [corner.with_y(380.0), corner.with_y(38.0), corner.with_x(150.0), corner.with_z(1000.0)]
    {
        let Sorting { body, doubts, .. } =
            sorted(bent_shell(|at| if at == corner { position } else { at }));
        assert!(near(body.size(), [3.0, 2.8, 20.0], 0.05), "{position}: {body:?}");
        assert_eq!(doubts, [Doubt::StrayVertex { part: 0, position }]);
    }
}

#[test]
fn a_car_far_from_the_origin_is_measured_there_and_reported() {
    for offset in [Vec3::Z * 5000.0, Vec3::X * -40.0, Vec3::Y * 300.0] {
        let Sorting { body, doubts, .. } = sorted(bent_shell(|at| at + offset));
        assert!(
            near(body.min - offset, [-1.5, 1.0, -10.0], 0.05)
                && near(body.size(), [3.0, 2.8, 20.0], 0.05),
            "{body:?}"
        );
        assert_eq!(doubts, [Doubt::OffOrigin(body.centre())]);
    }
}

#[test]
fn a_car_too_far_out_to_measure_is_reported_too() {
    let doubts = sorted(bent_shell(|at| at + Vec3::Z * 1e6)).doubts;
    assert!(matches!(doubts[..], [Doubt::OffOrigin(centre)] if centre.z == 1e6), "{doubts:?}");
}
