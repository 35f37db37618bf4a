//! Which parts stay with the stand-in.

use glam::Vec3;
use railod_classify::{Blend, Class, Outside, Override, Part, Triangle, is_lamp_alone, sort};

use crate::cars::*;

fn lenses() -> Vec<Triangle> {
    [-0.8, 0.8].map(|x| lit(panel([x, 1.6, 10.01], Vec3::Z, 0.2, 0.2))).concat()
}

#[test]
fn a_pool_or_a_beam_leaves_a_headlight_a_lamp_and_the_body_its_size() {
    let pool = || panel([0.0, 0.05, 20.0], Vec3::Y, 4.0, 18.0);
    let beam = || cuboid([-1.0, 1.2, 10.1], [1.0, 2.0, 24.0]);
    let spills = [
        blended(Blend::Additive, pool()),
        lit(blended(Blend::Glass, pool())),
        lit(pool()),
        blended(Blend::Glass, panel([0.0, 0.05, 20.0], Vec3::Y, 4.0, 18.0)),
        blended(Blend::Additive, beam()),
        lit(blended(Blend::Glass, beam())),
    ];
    for (index, spill) in spills.into_iter().enumerate() {
        let parts = [part("shell.csv", shell()), part("lights.csv", [lenses(), spill].concat())];
        let sorting = sort(&parts, BALANCED);
        assert!(sorting.is_lamp(1), "{index}: {}", sorting.parts[1].class);
        assert!(near(sorting.body.size(), [3.0, 2.8, 20.0], 0.1), "{index}: {:?}", sorting.body);
    }
}

#[test]
fn a_tail_lamp_in_a_coupler_folder_is_a_lamp() {
    let lens = || panel([0.0, 1.2, -10.5], Vec3::NEG_Z, 0.2, 0.2);
    assert_eq!(class_in_shell(part("Coupler/tail.csv", lit(lens()))).name(), "lamp");
    assert_eq!(class_in_shell(part("Coupler/plate.csv", lens())).name(), "coupler");
}

#[test]
fn a_strip_of_light_is_a_lamp_however_long_and_a_lit_wall_is_not() {
    let both_sides = |height| {
        let sides =
            [Vec3::X, Vec3::NEG_X].map(|out| panel([out.x * 1.51, 2.6, 0.0], out, 19.0, height));
        class_in_shell(part("strip.csv", lit(sides.concat()))).name()
    };
    assert_eq!([0.05, 0.25, 1.5].map(both_sides), ["lamp", "lamp", "body"]);
}

#[test]
fn a_strip_may_run_round_the_car_but_a_lit_ceiling_is_no_strip() {
    let ring = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|out| {
        let centre = out * Vec3::new(1.5, 0.0, 10.0) + Vec3::Y * 3.0;
        panel(centre.into(), out, if out.x == 0.0 { 3.0 } else { 20.0 }, 0.2)
    });
    let ceilings = |facing| [0.0, 3.0].map(|z| panel([0.0, 3.0, z], facing, 1.9, 1.2)).concat();
    let parts = [ring.concat(), ceilings(Vec3::NEG_Y), ceilings(Vec3::Y)];
    assert_eq!(parts.map(|it| is_lamp_alone(&part("a.csv", lit(it)))), [true, false, false]);
}

#[test]
fn a_bogie_or_coupler_object_can_have_a_lamp() {
    let frame = cuboid([-1.0, 0.2, -1.2], [1.0, 0.9, 1.2]);
    let are_lamps =
        [lenses(), frame.clone(), lit(frame)].map(|it| is_lamp_alone(&part("a.csv", it)));
    assert_eq!(are_lamps, [true, false, false]);
}

#[test]
fn an_author_can_declare_any_part_a_lamp() {
    let class = class_in_shell(Part { listed: Some(Override::Lamp), ..saloon() });
    assert_eq!((class, class.hidden_from()), (Class::Lamp(Outside::Listed), None));
}
