//! What each level draws.

use std::path::Path;

use railod_models::{MemoryFiles, Severity};
use railod_tiers::{LevelKind, Preset};
use railod_world::{Layer, Lens, Options, Placement, Tint};

use crate::fixtures::*;

fn with_cfg(text: &str) -> MemoryFiles {
    files().with("train/lod.cfg", text).with("train/far.csv", cube("1.4,1.8,10", "0,1.8,0", ""))
}

fn drawn_at(files: MemoryFiles, distance: f64) -> Vec<String> {
    models(one_car(files, Preset::Balanced).0.frame(&head_on(distance), 0.0))
}

#[test]
fn each_tier_drops_its_parts() {
    assert_eq!(drawn_at(files(), 100.0), ["bogie.csv", "car.animated", "coupler.csv"]);
    assert_eq!(drawn_at(files(), 200.0), ["bogie.csv", "car.animated", "coupler.csv", "dark box"]);
    assert_eq!(drawn_at(files(), 400.0), ["bogie.csv", "car.animated", "dark box"]);
    assert_eq!(drawn_at(files(), 800.0), ["car.animated", "stand-in"]);
}

#[test]
fn a_levels_cost_is_what_a_frame_draws() {
    let (mut world, train) = one_car(files(), Preset::Balanced);
    let kind = world.cars(train).unwrap().next().unwrap().0.kind.clone();
    assert_eq!(
        kind.levels.iter().map(|level| kind.cost(level, None).parts).collect::<Vec<_>>(),
        [8, 6, 5, 2]
    );
    for (number, level) in kind.levels.iter().enumerate() {
        world.forced_level = Some(number);
        let (cost, list) = (kind.cost(level, None), world.frame(&head_on(50.0), 0.0));
        assert_eq!((cost.triangles, cost.draws), (list.triangles, list.batches.len()));
    }
}

#[test]
fn custom_levels_keep_what_their_switches_say() {
    let at_300 = |text| drawn_at(with_cfg(text), 300.0);
    assert_eq!(at_300("[Default]\nLevel = 250, FAR.csv"), ["car.animated", "far.csv"]);
    assert_eq!(at_300("[Default]\nLevel = 250, far.csv\nKeepLights = false"), ["far.csv"]);
    assert_eq!(
        at_300("[Default]\nLevel = 250, @standin\nKeepBogies = true"),
        ["bogie.csv", "car.animated", "stand-in"]
    );
    assert_eq!(at_300("[Default]\nLevel = 250, @none\nKeepBogies = true"), [""; 0]);
}

#[test]
fn faults_in_lod_cfg_are_located_and_worked_round() {
    let text = "[Default]\nLevel = 250, gone.b3d\nLevel = 10!, far.csv\n[Car7]\n[Parts]\nKeep = nothing/*\n";
    let mut depot = depot(with_cfg(text), Preset::Balanced);
    let kinds: Vec<_> =
        stock(&mut depot).cars[0].kind.levels.iter().map(|level| level.rung.kind).collect();
    assert_eq!(kinds, [LevelKind::Full, LevelKind::Model, LevelKind::StandIn]);
    let found: Vec<_> =
        depot.loader().take_diagnostics().iter().map(|d| (d.line.unwrap(), d.severity)).collect();
    assert_eq!(
        found,
        [
            (2, Severity::Warning),
            (3, Severity::Note),
            (4, Severity::Warning),
            (6, Severity::Warning)
        ]
    );
}

#[test]
fn parts_overrides_beat_the_rules() {
    let mut depot =
        depot(with_cfg("[Parts]\nKeep = HANDLE.*\nInterior = door.csv"), Preset::Balanced);
    let layers = stock(&mut depot).cars[0].kind.exterior().shape.layers.clone();
    assert_eq!(layers, [Layer::Body, Layer::Fine, Layer::Body, Layer::Fine, Layer::Lamp]);
}

#[test]
fn off_sorts_nothing_and_never_opens_lod_cfg() {
    let mut depot = depot(with_cfg("nonsense"), Preset::Off);
    let stock = stock(&mut depot);
    assert!(stock.cars[0].kind.sorting.is_none());
    assert!(!depot.loader().files_read().iter().any(|file| file == Path::new("train/lod.cfg")));
    let mut world = void(&depot);
    world.add_train(&stock.cars[..1], Placement::default());
    assert_eq!(
        models(world.frame(&head_on(5000.0), 0.0)),
        ["bogie.csv", "car.animated", "coupler.csv"]
    );
}

#[test]
fn a_fade_draws_common_parts_once_and_shares_out_the_rest() {
    let (mut world, train) = one_car(files(), Preset::Balanced);
    world.frame(&head_on(100.0), 0.0);
    world.frame(&head_on(130.0), 1.0);
    assert_eq!(
        world.changes().iter().map(|c| (c.train, c.car, c.from, c.to)).collect::<Vec<_>>(),
        [(train, 0, 0, 1)]
    );
    world.frame(&head_on(130.0), 0.1);
    let (fade, list) = (world.level(train, 0).fade, world.list());
    assert!(fade > 0.0 && fade < 1.0);
    for batch in &list.batches {
        let shape = &list.library.shapes[batch.shape];
        let expected = match shape.groups[batch.group].layer {
            Layer::Fine => [fade, 1.0],
            _ if shape.model.path.ends_with("dark box") => [0.0, fade],
            _ => [0.0, 1.0],
        };
        assert_eq!(list.instances[batch.instances.start as usize].dither, expected);
        assert_eq!(
            batch.instances.len(),
            if shape.model.path.ends_with("bogie.csv") { 2 } else { 1 }
        );
    }
}

#[test]
fn the_occupied_car_and_a_zoomed_camera_keep_detail() {
    let (mut world, train) = one_car(files(), Preset::Balanced);
    world.frame(
        &railod_world::Camera { lens: Lens::Perspective(5_f32.to_radians()), ..head_on(900.0) },
        0.0,
    );
    assert_eq!(world.level(train, 0).level, 0);
    world.frame(&head_on(900.0), 1.0);
    assert_eq!(world.level(train, 0).level, 3);
    world.occupy(Some((train, 0))).unwrap();
    world.frame(&head_on(900.0), FRAME);
    assert_eq!((world.level(train, 0).level, world.level(train, 0).fading_from), (0, None));
}

#[test]
fn tints_follow_the_level() {
    for (distance, tint) in
        [(100.0, Tint::None), (200.0, Tint::Green), (400.0, Tint::Yellow), (800.0, Tint::Red)]
    {
        let (mut world, _) = one_car(files(), Preset::Balanced);
        world.tint = true;
        assert_eq!(world.frame(&head_on(distance), 0.0).instances[0].tint, tint);
    }
}

#[test]
fn environment_variables_override_the_options() {
    let read = |pairs: &[(&str, &str)]| {
        Options::default().overridden_by(|name| {
            pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into())
        })
    };
    let all = [
        ("OBND_LOD", " LowEnd"),
        ("OBND_TEST_LOD_SCALE", "0.2"),
        ("OBND_LOD_DEBUG", "1"),
        ("OBND_LOD_DUMP", "d"),
    ];
    assert_eq!(
        read(&all),
        Ok(Options {
            test_scale: 0.2,
            tint: true,
            dump: Some("d".into()),
            ..Options::new(Preset::LowEnd)
        })
    );
    assert_eq!(read(&[("OBND_LOD", "")]), Ok(Options::default()));
    assert!(
        read(&[("OBND_TEST_LOD_SCALE", "0,2")])
            .unwrap_err()
            .to_string()
            .starts_with("OBND_TEST_LOD_SCALE is \"0,2\"")
    );
}

#[test]
fn one_file_that_picks_a_body_by_car_number_gives_two_kinds() {
    let car = "[Object]\nStates = body.csv, short.csv\nStateFunction = carNumber\n";
    let files = files()
        .with("train/car.animated", car)
        .with("train/short.csv", cube("1.4,1.3,4", "0,2.3,0", ""));
    let stock = stock(&mut depot(files, Preset::Balanced));
    let lengths: Vec<_> = stock.cars.iter().map(|car| car.kind.body().size().z.round()).collect();
    assert_eq!(lengths, [20.0, 8.0]);
}

#[test]
fn cars_of_one_file_share_a_shape_unless_they_are_sorted_differently() {
    let shares = |other_body: String| {
        let car = "[Include]\nduct.csv\n[Object]\nStates = body.csv, other.csv\nStateFunction = carNumber\n";
        let files = files().with("train/car.animated", car).with("train/other.csv", other_body);
        let files = files.with("train/duct.csv", cube("0.1,0.4,3", "1.5,2,0", ""));
        let stock = stock(&mut depot(files, Preset::Balanced));
        let [first, second] = [0, 1].map(|car| stock.cars[car].kind.exterior());
        assert_ne!(first.poses, second.poses);
        (
            std::sync::Arc::ptr_eq(&first.shape, &second.shape),
            first.shape.layers == second.shape.layers,
        )
    };
    assert_eq!(shares(cube("1.4,1.3,10", "0,2.3,0", "SetColor,200,60,30")), (true, true));
    // This one has the duct inside it.
    assert_eq!(shares(cube("2.6,1.3,10", "0,2.3,0", "")), (false, false));
}
