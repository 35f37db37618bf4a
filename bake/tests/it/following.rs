//! Baked levels do what the car does, in every state and by night.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use railod_bake::{BakeOptions, Baked, Error, Gauge, LastLevel, LeftAlone, Simulator, bake};
use railod_mesh::{Camera, Lens, Mesh, TimeOfDay, srgb};
use railod_models::{Inputs, Model, TrainState, openbve};
use railod_render::{Placed, Sky, TrainOptions, settled_poses};
use railod_tiers::LevelKind;

use crate::train::{Fixture, cube, load};

const RED: &str = "Color 200, 30, 30";
const BLUE: &str = "Color 30, 30, 200";

/// A train of one car, 10 m long, which has a fine underframe of many colours and these objects.
fn car(objects: &str, files: &[(&str, String)]) -> Fixture {
    let fixture = Fixture::new();
    let wheel = |at: i32| {
        let (z, grey) = (at as f32 * 0.3, 80 + 2 * at);
        format!(
            "[MeshBuilder]\nCylinder 40, 0.14, 0.14, 2\nRotate 0, 0, 1, 90\nTranslate 0, 0.6, {z}\nColor {grey}, 60, 60\n"
        )
    };
    fixture.write("one/gear.b3d", (-15..15).map(wheel).collect::<String>());
    fixture.write("one/train.dat", "OPENBVE\n#CAR\n40\n1\n40\n0\n10\n");
    fixture.write("one/extensions.cfg", "[Car0]\nObject = car.animated\n");
    fixture.write("one/car.animated", format!("[Include]\ngear.b3d\n{objects}"));
    files.iter().for_each(|(name, text)| fixture.write(&format!("one/{name}"), text));
    fixture
}

fn body(rest: &str) -> String {
    cube([1.3, 1.2, 5.0], [0.0, 2.0, 0.0], rest)
}

/// A panel on the right side, `z` metres from the middle.
fn panel(z: f32, rest: &str) -> String {
    cube([0.03, 0.9, 0.9], [1.34, 2.0, z], rest)
}

fn bake_with(fixture: &Fixture, options: BakeOptions) -> Result<Baked, Error> {
    bake(&fixture.load("one"), &BakeOptions { force: true, ..options }, &drop)
}

fn for_openbve(fixture: &Fixture) -> BakeOptions {
    let out = Some(fixture.path("copy"));
    BakeOptions { out, simulator: Simulator::OpenBve, ..BakeOptions::default() }
}

fn exterior(fixture: &Fixture, folder: &str) -> Arc<Model> {
    Arc::clone(&fixture.load(folder).cars[0].spec.exterior)
}

fn state(values: &[(&str, f64)]) -> TrainState {
    let mut state = TrainState::default();
    values.iter().for_each(|(name, value)| state.set(name, *value).unwrap());
    state
}

/// Each mesh that shows, placed.
fn shown(model: &Model, state: &TrainState, distance: f32) -> Vec<Mesh> {
    let inputs = Inputs { camera: Vec3::X * distance, ..Inputs::new(state) };
    let poses = &settled_poses(model, Some(&inputs));
    let placed = Placed { model, poses, transform: Affine3A::IDENTITY }.shown();
    let place = |(_, own, pose): (_, &Arc<Mesh>, railod_models::Pose)| {
        let mut mesh = Mesh::default();
        mesh.append(own, pose.transform, pose.uv_shift);
        mesh
    };
    placed.map(place).collect()
}

pub(crate) fn draws(model: &Model, distance: f32) -> usize {
    let meshes = shown(model, &TrainState::default(), distance);
    meshes.iter().map(|mesh| openbve::draws(mesh, TimeOfDay::Day)).sum()
}

/// The colour of the right side at half height, `z` metres from the middle.
fn color_at(model: &Model, state: &TrainState, distance: f32, sky: Sky, z: f32) -> [u8; 3] {
    let mut whole = Mesh::default();
    for mesh in shown(model, state, distance) {
        whole.append(&mesh, Affine3A::IDENTITY, Default::default());
    }
    let camera = Camera::new([9.0, 2.0, z], Vec3::NEG_X, Lens::Orthographic(10.0), [3, 3]);
    sky.render(&whole, &camera).over(srgb::encode(sky.horizon)).at(1, 1)
}

/// Bakes for both simulators, and compares every level with the car at some places along it.
fn assert_every_level_matches(fixture: &Fixture, states: &[TrainState], places: &[f32]) {
    let original = exterior(fixture, "one");
    let copied = bake_with(fixture, for_openbve(fixture)).unwrap();
    let (copy, rows) = (exterior(fixture, "copy"), copied.kinds[0].after.clone().unwrap());
    bake_with(fixture, BakeOptions::default()).unwrap();
    let train = fixture.load("one");
    let own = train.cars[0].kind.levels.iter();
    let mut levels: Vec<_> =
        own.filter_map(|it| Some((it.model.clone()?, it.rung.start))).collect();
    assert!(!levels.is_empty() && !rows.is_empty());
    levels.extend(rows.iter().map(|row| (Arc::clone(&copy), row.from + 1.0)));

    for (model, distance) in &levels {
        for (state, sky) in states.iter().flat_map(|it| [(it, Sky::DAY), (it, Sky::NIGHT)]) {
            for &z in places {
                let [old, new] =
                    [&original, model].map(|it| color_at(it, state, *distance, sky, z));
                assert!(
                    (0..3).all(|channel| old[channel].abs_diff(new[channel]) <= 30),
                    "{:?} at {distance} m, z {z}, night {}: {new:?}, not {old:?}",
                    model.path,
                    sky.night
                );
            }
        }
    }
}

#[test]
fn doors_open_at_every_level() {
    let slides = |file| format!("[Object]\nStates = {file}\nTranslateZFunction = 2 * rightDoors\n");
    let objects = format!("body.b3d\n{}{}", slides("a.b3d"), slides("b.b3d"));
    let files =
        [("body.b3d", body(RED)), ("a.b3d", panel(-3.5, BLUE)), ("b.b3d", panel(1.0, BLUE))];
    let fixture = car(&objects, &files);
    let states = [state(&[]), state(&[("rightDoors", 1.0)])];
    assert_every_level_matches(&fixture, &states, &[-3.5, -1.5, 1.0, 3.0]);
    // All that is still is one draw, and both doors are another.
    assert_eq!(draws(&exterior(&fixture, "copy"), 21.0), 2);
    assert_eq!(draws(&exterior(&fixture, "copy"), 10.0), 33);
}

#[test]
fn a_body_that_switches_does_so_at_every_level_whatever_number_it_waits_for() {
    let objects = "[Object]\nStates = blue.b3d, red.b3d\nStateFunction = pluginstate[99] == 47\n";
    let fixture = car(objects, &[("red.b3d", body(RED)), ("blue.b3d", body(BLUE))]);
    assert_every_level_matches(
        &fixture,
        &[state(&[]), state(&[("pluginstate[99]", 47.0)])],
        &[0.0],
    );
}

#[test]
fn a_part_that_a_plugin_moves_does_so_at_every_level() {
    let objects = "body.b3d\n[Object]\nStates = a.b3d\nTranslateZFunction = pluginstate[3]";
    let fixture = car(objects, &[("body.b3d", body(RED)), ("a.b3d", panel(-3.5, BLUE))]);
    let states = [0.0, 3.0, 6.0].map(|metres| state(&[("pluginstate[3]", metres)]));
    assert_every_level_matches(&fixture, &states, &[-3.5, -0.5, 2.5]);
}

#[test]
fn night_textures_and_each_level_of_emission_survive() {
    let lit = |emission| format!("Color 150, 150, 150\nEmissiveColor {emission}");
    let parts = body("Color 90, 90, 90")
        + &panel(-3.0, &lit("255, 160, 60"))
        + &panel(0.0, &lit("70, 70, 70"))
        + &panel(3.0, "EmissiveColor 255, 255, 255\nLoad day.png, night.png");
    let fixture = car("body.b3d\n", &[("body.b3d", parts)]);
    for (name, color) in [("day", [20, 30, 60]), ("night", [240, 230, 160])] {
        let path = fixture.path(&format!("one/{name}.png"));
        image::RgbImage::from_pixel(4, 4, image::Rgb(color)).save(path).unwrap();
    }
    assert_every_level_matches(&fixture, &[state(&[])], &[-4.5, -3.0, 0.0, 3.0]);
}

#[test]
fn error_is_that_of_the_worst_state() {
    let objects = "[Object]\nStates = blue.b3d, red.b3d\nStateFunction = pluginstate[9]\n";
    let lit = body("Color 30, 30, 200\nEmissiveColor 20, 20, 120");
    let files = [("red.b3d", body(RED)), ("blue.b3d", body(BLUE)), ("lit.b3d", lit)];
    for objects in [objects, "blue.b3d\n"] {
        let fixture = car(objects, &files);
        fixture.write("one/a.animated", "[Include]\ngear.b3d\nblue.b3d\n");
        fixture.write("one/b.animated", "[Include]\ngear.b3d\nlit.b3d\n");
        fixture.write("one/lod.cfg", "[Car0]\nLevel = 100, a.animated\nLevel = 200, b.animated\n");
        let train = fixture.load("one");
        let (kind, gauge) = (&train.cars[0].kind, Gauge::new(&train.cars[0].kind));
        let [unswitched, lit] = [1, 2].map(|level| gauge.error(&kind.levels[level]));
        assert_eq!(unswitched > 0.3, objects.contains("pluginstate"), "{unswitched}");
        assert!(lit > 0.3, "{lit}");
    }
}

#[test]
fn a_motion_is_frozen_only_from_where_it_cannot_be_seen_and_the_summary_says_so() {
    let objects =
        "body.b3d\n[Object]\nStates = rod.b3d\nPosition = 1.4, 1, 0\nRotateXFunction = odometer\n";
    let rod = cube([0.02, 0.04, 0.3], [0.0; 3], BLUE);
    let fixture = car(objects, &[("body.b3d", body(RED)), ("rod.b3d", rod)]);
    let rows = bake_with(&fixture, for_openbve(&fixture)).unwrap().kinds[0].after.clone().unwrap();
    let copy = exterior(&fixture, "copy");
    for row in &rows {
        let moves = shown(&copy, &state(&[]), row.from)
            != shown(&copy, &state(&[("odometer", 1.0)]), row.from);
        assert_eq!(row.frozen, if moves { &[][..] } else { &["rod.b3d"] }, "from {} m", row.from);
    }
    assert!(rows[0].frozen.is_empty() && !rows.last().unwrap().frozen.is_empty(), "{rows:?}");
}

#[test]
fn a_car_of_one_draw_never_gets_a_second_and_no_file_falls_into_the_trap() {
    let rib = |at: i32| {
        format!(
            "[MeshBuilder]\nCylinder 50, 1.2, 1.2, 0.03\nRotate 1, 0, 0, 90\nTranslate 0, 2, {}\n",
            at as f32 * 0.04
        )
    };
    let ribs: String = (-60..60).map(rib).collect();
    let fixture = car("", &[("ribs.b3d", ribs.clone())]);
    fixture.write("one/car.animated", "[Include]\nribs.b3d\n");
    let baked = bake_with(&fixture, for_openbve(&fixture)).unwrap();
    assert!(baked.kinds[0].after.iter().flatten().all(|row| row.draws == 1), "{baked:?}");
    let copy = exterior(&fixture, "copy");
    assert!([10.0, 21.0, 60.0, 300.0, 2000.0].iter().all(|&at| draws(&copy, at) == 1));

    let fixture = car("ribs.b3d\n", &[("ribs.b3d", ribs)]);
    bake_with(&fixture, for_openbve(&fixture)).unwrap();
    let faces: Vec<_> =
        shown(&exterior(&fixture, "copy"), &state(&[]), 21.0).iter().map(Mesh::triangles).collect();
    assert!(
        faces.iter().sum::<usize>() > 10_000 && faces.iter().all(|&it| it < 10_000),
        "{faces:?}"
    );
}

#[test]
fn the_controls_set_the_first_distance_the_budget_and_the_end() {
    let fixture = car("body.b3d\n", &[("body.b3d", body(RED))]);
    let (nearest, last) = (Some(33.0), Some(LastLevel::Nothing(900.0)));
    let options =
        BakeOptions { nearest, last, far_triangles: 150, max_error: 0.3, ..for_openbve(&fixture) };
    let rows = bake_with(&fixture, options).unwrap().kinds[0].after.clone().unwrap();
    assert!(rows[0].from == 33.0 && rows.last().unwrap().triangles <= 150, "{rows:?}");
    let copy = exterior(&fixture, "copy");
    assert_eq!([32.0, 34.0, 901.0].map(|at| draws(&copy, at)), [31, 1, 0]);

    let last = Some(LastLevel::StandIn(500.0));
    let refused = bake_with(&fixture, BakeOptions { last, ..for_openbve(&fixture) });
    assert!(matches!(refused, Err(Error::NoStandIn)));
    let refused =
        bake_with(&fixture, BakeOptions { nearest: Some(f32::NAN), ..BakeOptions::default() });
    assert!(matches!(refused, Err(Error::Distance(_))));
    bake_with(&fixture, BakeOptions { last, ..BakeOptions::default() }).unwrap();
    let (train, _) = load(&fixture.path("one"), TrainOptions::default());
    let rung = train.cars[0].kind.levels.last().unwrap().rung;
    assert_eq!((rung.kind, rung.start), (LevelKind::StandIn, 500.0));
}

#[test]
fn a_level_that_looks_better_and_costs_no_more_is_not_displaced() {
    let fixture = car("", &[]);
    // The author's level is the car as it looks, without the boxes that are hidden in it.
    let hidden: String =
        (0..40).map(|at| cube([0.2; 3], [0.0, 2.0, 0.0], &format!("Color {at}, 0, 0"))).collect();
    let painted = body(
        "Load noise.png\nCoordinates 0, 0, 0\nCoordinates 1, 0, 1\nCoordinates 4, 1, 0\nCoordinates 5, 1, 1",
    );
    let noise =
        |x: u32, y: u32| image::Rgb([(x * 97 + y * 31) as u8, (x * y) as u8, (y * 57) as u8]);
    image::RgbImage::from_fn(200, 64, noise).save(fixture.path("one/noise.png")).unwrap();
    fixture.write("one/car.b3d", painted.clone() + &hidden);
    fixture.write("one/mine.b3d", painted);
    fixture.write("one/car.animated", "[Include]\ncar.b3d\n");
    fixture.write("one/lod.cfg", "[Car0]\nLevel = 100, mine.b3d\n");
    let baked =
        bake_with(&fixture, BakeOptions { max_error: 0.5, ..BakeOptions::default() }).unwrap();
    assert_eq!(baked.kinds[0].after, Err(LeftAlone::Bettered));
}
