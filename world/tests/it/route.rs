//! Routes: what shows from where, signals, trains on the line, and streaming.

use std::f32::consts::{FRAC_PI_4, PI};
use std::path::Path;
use std::sync::Arc;

use glam::{Mat3, Vec3};
use railod_models::route::Chance;
use railod_tiers::Preset;
use railod_world::{Camera, Depot, DrawList, LinePlace, LoadedRoute, Sky, World, WorldError};

use crate::fixtures::*;

const OBJECTS: &str = "With Structure\n.FreeObj(0) house.csv\n.FreeObj(1) stone.csv\n.FreeObj(2) lamp.csv\n\
    .FreeObj(3) vane.animated\n.FreeObj(4) ball.csv\nSignal(9) signal.animated\nWith Track\n";

struct Line {
    depot: Depot,
    world: World,
    route: Arc<LoadedRoute>,
}

fn line(preset: Preset, options: &str, track: &str) -> Line {
    let lamp = |color: &str| cube("0.1,0.1,0.1", "0,0,0", &format!("SetEmissiveColor,{color}"));
    let objects = [
        ("house.csv", cube("5,5,5", "0,5,5", "")),
        ("stone.csv", cube("0.1,0.1,0.1", "0,0,0", "")),
        ("lamp.csv", lamp("255,200,0")),
        ("ball.csv", cube("0.1,0.1,0.1", "0,0,0", "").repeat(200)),
        ("red.csv", lamp("255,0,0")),
        ("green.csv", lamp("0,255,0")),
        ("vane.animated", "[Object]\nStates = stone.csv\nTranslateXFunction = time\n".into()),
        (
            "signal.animated",
            "[Object]\nStates = red.csv, green.csv\nStateFunction = section > 0\n".into(),
        ),
    ];
    let files = objects
        .into_iter()
        .fold(files(), |files, (name, text)| files.with(format!("Railway/Object/{name}"), text))
        .with("Railway/Route/a.csv", format!("{options}\n{OBJECTS}{track}\n"));
    let depot = depot(files, preset);
    let route = depot.route(Path::new("Railway/Route/a.csv"), Chance::First).unwrap();
    assert_eq!(depot.loader().take_diagnostics(), []);
    let mut world = World::new(depot.options());
    world.set_route(Some(&route));
    Line { depot, world, route }
}

impl Line {
    fn camera(&self, at: f64, yaw: f32) -> Camera {
        let camera = self.route.camera(at, FRAC_PI_4, [1280, 720]);
        Camera { axes: Mat3::from_rotation_y(yaw) * camera.axes, ..camera }
    }

    fn from(&mut self, at: f64, yaw: f32) -> &DrawList {
        let (view, camera) = (self.world.main_view(), self.camera(at, yaw));
        self.world.set_track_position(view, at).unwrap();
        self.world.frame(&camera, FRAME)
    }
}

fn houses(count: usize) -> String {
    (0..count).map(|n| format!("{}, .FreeObj 0;0;10, .FreeObj 0;1;3\n", n * 25)).collect()
}

#[test]
fn scenery_on_a_line_that_doubles_back_stays_hidden_unless_the_route_shows_it_by_space() {
    // After a half circle of 50 m radius, the house at 2,000 m stands 100 m beside the line at 157 m.
    let track = "0, .FreeObj 0;1;0;-500\n1000, .Curve 47.75\n1150, .Curve 0\n2000, .FreeObj 0;0\n2100, .Height 0";
    for (mode, seen) in [(0, 0), (1, 0), (2, 1)] {
        let mut line = line(Preset::Off, &format!("Options.ObjectVisibility {mode}"), track);
        assert_eq!(line.from(10.0, 0.3).objects, seen, "mode {mode}");
        assert_eq!(line.from(1900.0, 0.0).objects, 1, "mode {mode}");
    }
}

#[test]
fn openbve_draws_what_lies_ahead_along_the_track_whichever_side_it_is_on() {
    let line = line(Preset::Off, "", &houses(200));
    // 26 blocks ahead and the camera's own, of two objects each.
    for yaw in [0.0, PI] {
        assert_eq!(line.world.openbve_draws(&line.camera(1010.0, yaw)), 54);
    }
    let mut counted = 0;
    line.route.openbve_counter()(1010.0, &mut |_, draws| counted += draws);
    assert_eq!(counted, 54);
}

#[test]
fn a_preset_hides_small_things_but_no_lamp_signal_or_moving_part() {
    let track = "0, .Height 0\n550, .FreeObj 0;0, .FreeObj 0;1, .FreeObj 0;2, .FreeObj 0;3, .Section 0;4, .SigF 9;0;-3;4";
    let counts = Preset::ALL.map(|preset| {
        let mut line = line(preset, "", track);
        line.world.time = 0.0;
        line.from(0.0, 0.0).objects
    });
    assert_eq!(counts, [5, 4, 4, 4]);
}

#[test]
fn one_object_of_a_cell_fades_in_while_its_neighbour_stays_whole() {
    let mut line = line(Preset::Balanced, "", "0, .Height 0\n500, .FreeObj 0;0, .FreeObj 0;1");
    line.from(0.0, 0.0);
    let fades: Vec<_> = (0..30)
        .map(|_| {
            let list = line.from(195.0, 0.0);
            assert_eq!((list.batches.len(), list.poses[0].faded), (1, 0.0));
            (list.poses[1].faded, list.batches[0].dithered)
        })
        .filter(|(faded, _)| *faded > 0.0)
        .collect();
    assert!((19..=22).contains(&fades.len()) && fades.is_sorted_by(|a, b| a.0 > b.0), "{fades:?}");
    assert!(fades.iter().all(|(_, is_dithered)| *is_dithered));
}

#[test]
fn a_cap_shortens_a_long_viewing_distance() {
    let seen = |preset| {
        let mut line = line(preset, "", "0, .Height 0\n1500, .FreeObj 0;0");
        line.world.environment.draw_distance = Some(2000.0);
        let list = line.from(0.0, 0.0);
        (list.objects, list.far_plane)
    };
    assert_eq!(
        [Preset::Balanced, Preset::Performance].map(seen),
        [(1, Some(2000.0)), (0, Some(1000.0))]
    );
}

#[test]
fn each_signal_follows_its_own_section_and_shows_from_afar() {
    let signal = |at: u32| format!("{at}, .Section 0;4, .SigF 9;0;-3;4\n");
    let mut line = line(
        Preset::LowEnd,
        "",
        &format!("0, .Height 0\n{}{}900, .Height 0", signal(400), signal(550)),
    );
    let is_red = |line: &mut Line| -> Vec<bool> {
        let mut lamps: Vec<_> = line.from(0.0, 0.0).sprites.clone();
        lamps.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        lamps.dedup_by_key(|lamp| (lamp.depth / 50.0) as u32);
        lamps.iter().map(|lamp| lamp.color.x > lamp.color.y).collect()
    };
    assert_eq!(is_red(&mut line), [false, false]);

    let train = line.world.add_train(&stock(&mut line.depot).cars, line.route.beside(0.0));
    line.world.set(train, "reverserNotch", 0.0).unwrap();
    line.world.put_on_line(train, LinePlace::new(500.0)).unwrap();
    assert_eq!(is_red(&mut line), [true, false]);
    line.world.set(train, "speed", 300.0).unwrap();
    line.world.roll(1.0);
    assert_eq!(is_red(&mut line), [false, true]);

    line.world.set_aspect(1, Some(0)).unwrap();
    assert_eq!(is_red(&mut line), [true, true]);
    line.world.set_aspect(1, None).unwrap();
    assert_eq!(line.world.aspects()[1..], [4, 0]);
    assert_eq!(
        line.world.set_aspect(3, None),
        Err(WorldError::NoSuchSection { section: 3, sections: 3 })
    );
}

#[test]
fn a_train_follows_a_curve_and_leans_into_it_either_way() {
    let mut line = line(Preset::Off, "", "0, .Curve 400; 143.5\n1000, .Height 0");
    let train = line.world.add_train(&stock(&mut line.depot).cars, line.route.beside(0.0));
    let centre = glam::DVec3::X * 400.0;
    for is_backward in [false, true] {
        line.world.put_on_line(train, LinePlace { is_backward, ..LinePlace::new(500.0) }).unwrap();
        for (_, car) in line.world.cars(train).unwrap() {
            let inward = (centre - car.origin).as_vec3();
            assert!((inward.length() - 400.0).abs() < 0.1, "{inward}");
            let lean = (car.rotation * Vec3::Y).dot(inward.normalize());
            assert!((lean - 0.0995).abs() < 1e-3, "{lean}");
        }
    }
    line.world.place(train, line.route.beside(0.0)).unwrap();
    assert_eq!(line.world.line_place(train), None);
}

#[test]
fn cells_come_one_at_a_time_before_they_show_and_go_again() {
    let mut line = line(Preset::Off, "", &houses(400));
    let mut library = Arc::clone(&line.from(0.0, 0.0).library);
    for step in 1..4000 {
        let list = line.from(f64::from(step) * 2.0, 0.0);
        let added = list.library.changes_since(&library).added_shapes;
        assert!(added.len() <= 1 && list.library.shapes.len() < 20 && list.draws() < 10);
        assert!(list.batches.iter().all(|batch| !added.contains(&batch.shape)));
        assert!(list.objects >= 44, "{} at step {step}", list.objects);
        library = Arc::clone(&list.library);
    }
    line.world.set_route(None);
    assert_eq!(line.world.library().shapes.len(), 1);
}

#[test]
fn a_standing_camera_allocates_nothing() {
    let mut line = line(Preset::Balanced, "", &houses(100));
    (0..20).for_each(|_| _ = line.from(1000.0, 0.0));
    assert_eq!(allocation_counter::measure(|| _ = line.from(1000.0, 0.0)).count_total, 0);
}

#[test]
fn a_large_or_much_repeated_object_is_not_copied() {
    let stones = ", .FreeObj 0;1".repeat(5000);
    let mut line =
        line(Preset::Off, "", &format!("0, .Height 0\n100, .FreeObj 0;4, .FreeObj 0;4;1{stones}"));
    let list = line.from(0.0, 0.0);
    let vertices: usize = list.library.shapes.values().map(|shape| shape.vertices.len()).sum();
    assert_eq!((list.objects, list.batches.len()), (5002, 2));
    assert!(vertices < 5000, "{vertices}");
}

#[test]
fn a_free_camera_finds_its_own_place_on_the_line() {
    let mut line = line(Preset::Off, "", &format!("0, .Curve 2000\n{}", houses(200)));
    for at in [3000.0, 3040.0, 500.0] {
        let camera = line.camera(at, 0.0);
        assert!(line.world.frame(&camera, FRAME).objects > 40);
        assert!((line.world.track_position(line.world.main_view()).unwrap() - at).abs() < 1.0);
    }
}

#[test]
fn picking_names_the_line_that_placed_an_object() {
    let mut line = line(Preset::Off, "", "0, .Height 0\n50, .FreeObj 0;0\n100, .FreeObj 0;0");
    line.from(0.0, 0.0);
    let hit = line.world.pick_route([640.0, 360.0]).unwrap();
    let origin = line.route.route.placements[hit.placement].origin;
    assert_eq!((line.route.route.locate(origin).1, hit.distance.round()), (11, 50.0));
    assert_eq!(line.world.pick_route([5.0, 5.0]), None);
}

#[test]
fn light_and_fog_are_those_at_the_camera_and_a_host_can_ask_for_night() {
    let track = "0, .Height 0\n500, .AmbientLight 40;40;40, .Fog 10;200;255;0;0\n1000, .Height 0";
    let mut line = line(Preset::Off, "", track);
    let look =
        |list: &DrawList| (list.environment.sky.night, list.environment.fog.map(|fog| fog.end));
    assert_eq!(look(line.from(100.0, 0.0)), (false, None));
    assert_eq!(look(line.from(700.0, 0.0)), (true, Some(200.0)));
    assert_eq!(line.world.list().environment.sky.horizon, Vec3::X);
    line.world.environment.sky = Sky::NIGHT;
    assert_eq!(look(line.from(100.0, 0.0)), (true, None));
}
