use glam::Vec3;
use railod_classify::{Blend, Class, Inside, Name, Override, Part, State, Stays, Triangle, sort};

use crate::cars::*;

fn table(parts: &[Part]) -> String {
    let row = |(part, sorted): (&Part, &railod_classify::Sorted)| {
        let tier = sorted.hidden_from().map_or("-".into(), |tier| tier.to_string());
        format!("{:28}{:10}{tier}  {}\n", part.path, sorted.class.name(), sorted.class)
    };
    parts.iter().zip(&sort(parts, BALANCED).parts).map(row).collect()
}

#[test]
fn a_metro_car() {
    let door = [
        panel([1.52, 2.1, 3.0], Vec3::X, 0.7, 2.0),
        lit(panel([1.45, 2.1, 3.0], Vec3::NEG_X, 0.7, 2.0)),
    ];
    let parts = [
        part("Body/shell.csv", shell()),
        part("Body/door.csv", door.concat()),
        part("Body/bench.csv", cuboid([0.2, 1.2, 0.0], [1.0, 2.2, 3.0])),
        part("Body/lit bench.csv", lit(cuboid([0.9, 1.2, -5.0], [1.45, 2.2, -2.0]))),
        part("Body/screen.csv", blended(Blend::Glass, panel([0.0, 2.2, 4.0], Vec3::Z, 1.0, 1.8))),
        part("Body/bogie.csv", cuboid([-1.0, 0.0, 6.0], [1.0, 0.9, 8.5])),
        part("Body/horn.csv", cuboid([0.4, 3.8, 9.0], [0.5, 3.9, 9.4])),
        part("Body/vent.csv", cuboid([0.0, 3.8, 0.0], [0.4, 3.9, 0.8])),
        part("Body/sign.csv", lit(panel([0.0, 3.3, 9.8], Vec3::Z, 1.2, 0.25))),
        part("Body/next stop.csv", lit(panel([0.0, 3.3, 9.8], Vec3::NEG_Z, 1.2, 0.25))),
        part("Body/pool.csv", blended(Blend::Additive, panel([0.0, 0.1, 14.0], Vec3::Y, 6.0, 5.0))),
        part("Body/wheel.csv", cuboid([-0.8, 0.0, 6.2], [0.8, 0.8, 7.3])),
        part("Body/gangway.csv", lit(cuboid([-0.5, 1.2, -10.32], [0.5, 2.6, -9.9]))),
        part("Body/null.csv", Vec::new()),
        headlight(),
    ];
    insta::assert_snapshot!(table(&parts));
}

#[test]
fn names() {
    let on_the_roof = |path| part(path, cuboid([0.0, 3.8, 0.0], [0.1, 3.9, 1.5]));
    let named = [
        "Body/INT/a.csv",
        r"Body\3DCab\Desk\b.csv",
        "R142 A Interior.b3d",
        "Body/Gangways/c.csv",
        "DoorIndicators/d.csv",
        "Paint/e.csv",
        "Body/seats.csv",
    ];
    let parts: Vec<Part> =
        [part("Inside/shell.csv", shell())].into_iter().chain(named.map(on_the_roof)).collect();
    insta::assert_snapshot!(table(&parts));
}

#[test]
fn overrides() {
    let listed = |listed, part| Part { listed: Some(listed), ..part };
    let parts = [
        part("shell.csv", shell()),
        listed(Override::Keep, saloon()),
        listed(Override::Keep, headlight()),
        listed(Override::Small, headlight()),
        listed(Override::Interior, part("door.csv", panel([1.52, 2.1, 3.0], Vec3::X, 1.4, 2.0))),
    ];
    insta::assert_snapshot!(table(&parts));
}

#[test]
fn a_folder_that_holds_the_whole_car_says_nothing() {
    let aerial = part("Saloon/aerial.csv", cuboid([0.0, 3.8, 0.0], [0.1, 3.9, 1.5]));
    assert_eq!(
        sort(&[part("saloon/shell.csv", shell()), aerial.clone()], BALANCED).parts[1].class.name(),
        "body"
    );
    assert_eq!(class_in_shell(aerial).name(), "interior");
}

#[test]
fn a_single_object_is_never_hidden_before_the_stand_in() {
    let sorting = sort(&[part("Seats/interior.csv", lit(cuboid([0.0; 3], [0.2; 3])))], BALANCED);
    assert_eq!((sorting.parts[0].class, sorting.dark_box), (Class::Body(Stays::WholeCar), None));
}

#[test]
fn a_body_that_is_emissive_all_over_is_not_a_lamp() {
    assert_eq!(
        sort(&[part("shell.csv", lit(shell())), headlight()], BALANCED).parts[0].class.name(),
        "body"
    );
}

#[test]
fn a_lamp_that_is_off_or_hidden_is_still_a_lamp() {
    let off = State::new(panel([0.8, 1.6, 10.01], Vec3::Z, 0.2, 0.2));
    let states = vec![off, headlight().states.remove(0)];
    for shown in [None, Some(0), Some(1), Some(9)] {
        assert_eq!(
            class_in_shell(Part { states: states.clone(), shown, ..headlight() }).name(),
            "lamp"
        );
    }
}

#[test]
fn half_the_faces_make_a_lamp() {
    let with = |lit_faces| {
        let face = |index| {
            let face = panel([0.8 + 0.05 * index as f32, 1.6, 10.01], Vec3::Z, 0.05, 0.2)[0];
            Triangle { lit: index < lit_faces, ..face }
        };
        part("lamp.csv", (0..5).map(face).collect())
    };
    assert_eq!([2, 3].map(|lit_faces| class_in_shell(with(lit_faces)).name()), ["small", "lamp"]);
}

#[test]
fn a_part_near_a_wall_is_interior_only_while_the_wall_seals_it_in() {
    let bench = |x| part("bench.csv", cuboid([0.0, 1.2, 0.0], [x, 1.8, 1.2]));
    assert_eq!(class_in_shell(bench(1.2)), Class::Interior(Inside::Position));
    assert_eq!(class_in_shell(bench(1.45)), Class::Interior(Inside::Enclosed));
    assert_eq!(class_in_shell(bench(1.6)).name(), "body");
    assert_eq!(class_in_shell(Part { moves: true, ..bench(1.45) }).name(), "body");
}

#[test]
fn behind_glass_a_seat_is_interior_and_a_blind_is_not() {
    let behind_glass = |triangles| {
        let parts = [part("shell.csv", blended(Blend::Glass, shell())), part("a.csv", triangles)];
        sort(&parts, BALANCED).parts[1].class.name()
    };
    assert_eq!(behind_glass(cuboid([0.4, 1.2, 0.0], [1.44, 2.2, 1.2])), "interior");
    assert_eq!(behind_glass(panel([1.44, 2.6, 0.0], Vec3::X, 1.4, 0.6)), "body");
}

#[test]
fn a_hosts_part_names_count_as_folders_do() {
    let named = |name| class_in_shell(part(name, cuboid([0.0, 3.8, 0.0], [0.1, 3.9, 1.5])));
    assert_eq!(named("Coupler_Front"), Class::Coupler(Name::Part("coupler")));
    for (name, class) in [
        ("rearGangway.001", "coupler"),
        ("Car/Seats_Row2", "interior"),
        ("3D_Cab", "interior"),
        ("INT desk", "interior"),
        ("CarNumbers2", "small"),
        ("LEDNumbers", "small"),
        ("Paint", "body"),
        ("Uncouplers", "body"),
        ("Coupler_Front.csv", "body"),
    ] {
        assert_eq!(named(name).name(), class, "{name}");
    }
}

#[test]
fn a_lit_pole_seen_down_an_open_gangway_is_interior() {
    let mut tube = shell();
    tube.retain(|triangle| triangle.corners.iter().any(|corner| corner.z < 10.0));
    let pole = part("pole.csv", lit(panel([0.0, 2.2, 5.0], Vec3::Z, 0.3, 2.0)));
    assert_eq!(sort(&[part("tube.csv", tube), pole], BALANCED).parts[1].class.name(), "interior");
}

#[test]
fn glows_pantographs_mirrors_and_parked_parts_do_not_widen_the_body() {
    let parts = [
        part("shell.csv", shell()),
        part("pool.csv", blended(Blend::Additive, panel([0.0, 0.1, 14.0], Vec3::Y, 6.0, 8.0))),
        part("shadow.csv", blended(Blend::Glass, panel([0.0, 0.0, 0.0], Vec3::Y, 4.5, 22.0))),
        part("pantograph.csv", cuboid([-0.9, 3.8, 5.0], [0.9, 5.5, 5.3])),
        part("mirror.csv", cuboid([1.5, 2.6, 9.0], [1.9, 3.0, 9.1])),
        part("parked.csv", cuboid([0.0, -1000.0, 0.0], [2.0, -998.0, 2.0])),
    ];
    let body = sort(&parts, BALANCED).body;
    assert!(
        near(body.min, [-1.5, 1.0, -10.0], 0.045) && near(body.max, [1.5, 3.8, 10.0], 0.045),
        "{body:?}"
    );
}
