use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use railod_bake::{BakeOptions, Error, LeftAlone, Simulator, bake};
use railod_models::{Inputs, Model, Motion, Pose, TrainState};

use crate::train::{Fixture, load};

fn into(fixture: &Fixture, out: Option<&str>) -> BakeOptions {
    BakeOptions {
        out: out.map(|out| fixture.path(out)),
        simulator: Simulator::OpenBve,
        ..BakeOptions::default()
    }
}

/// Every part's pose after each step, which is a camera distance and how far the doors are open.
fn run(model: &Model, steps: &[(f32, f64)]) -> Vec<Vec<Pose>> {
    let mut motions: Vec<Motion> =
        model.parts.iter().map(|part| Motion::new(part, true, 0)).collect();
    let step = |&(distance, doors): &(f32, f64)| {
        let mut state = TrainState::default();
        state.set("leftDoors", doors).unwrap();
        let inputs = Inputs { camera: Vec3::X * distance, ..Inputs::new(&state) };
        motions
            .iter_mut()
            .zip(&model.parts)
            .for_each(|(motion, part)| motion.update(part, &inputs, 0.1));
        motions.iter().map(Motion::pose).collect()
    };
    steps.iter().map(step).collect()
}

fn switches_and_keeps_its_animations(fixture: &Fixture) {
    let original = fixture.load("train").cars[2].spec.exterior.clone();
    let before = fixture.files("");
    let baked = fixture.bake(into(fixture, Some("copy"))).unwrap();
    let from = baked.kinds[0].after.as_ref().unwrap()[0].from;
    assert!(
        before.iter().all(|(path, bytes)| fs::read(fixture.path("").join(path)).unwrap() == *bytes)
    );

    fs::remove_dir_all(fixture.path("con;tent")).unwrap();
    let copy = fixture.load("copy").cars[2].spec.exterior.clone();
    let steps = [
        (10.0, 0.0),
        (from - 1.0, 1.0),
        (from + 1.0, 0.0),
        (2000.0, 0.0),
        (10.0, 0.0),
        (10.0, 1.0),
    ];
    for ((distance, _), (old, new)) in
        steps.iter().zip(run(&original, &steps).iter().zip(run(&copy, &steps)))
    {
        let (own, baked) = new.split_at(old.len());
        if *distance < from {
            assert_eq!(own, old, "at {distance} m");
            assert!(baked.iter().all(|pose| pose.state.is_none()), "at {distance} m");
        } else {
            let shown: Vec<_> = copy
                .parts
                .iter()
                .zip(&new)
                .filter_map(|(part, pose)| part.states[pose.state?].as_ref())
                .collect();
            let names: Vec<_> = shown.iter().map(|state| state.path.file_name().unwrap()).collect();
            let is_baked = |name: &&std::ffi::OsStr| name.as_encoded_bytes().starts_with(b"baked_");
            assert!(names[0] == "lamp.b3d" && names.len() > 1, "at {distance} m: {names:?}");
            assert!(names[1..].iter().all(is_baked), "at {distance} m: {names:?}");
        }
    }
}

#[test]
fn the_copy_stands_alone_and_switches_on_distance() {
    let fixture = Fixture::new();
    switches_and_keeps_its_animations(&fixture);
    let files = fixture.files("copy");
    assert_eq!(files[Path::new("Outside/sounds/run.wav")], b"RIFF");
    assert!(
        String::from_utf8_lossy(&files[Path::new("sound.cfg")])
            .contains("\n1 = Outside/sounds/run.wav\n")
    );
    assert!(files.values().all(|bytes| bytes != b"secret"));
}

#[test]
fn files_saved_another_way_give_the_same_train() {
    let fixture = Fixture::new();
    let text = |name| fs::read_to_string(fixture.path(name)).unwrap();
    let utf16: Vec<u8> = "\u{feff}"
        .encode_utf16()
        .chain(text("con;tent/car.animated").encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    fixture.write("con;tent/car.animated", utf16);
    let loud = text("con;tent/fittings.animated")
        .trim()
        .to_uppercase()
        .replace(" = ", "\t=\t")
        .replace('\n', "\r\r");
    fixture.write("con;tent/fittings.animated", format!("\u{feff}{loud}"));
    switches_and_keeps_its_animations(&fixture);
}

#[test]
fn a_single_object_in_extensions_cfg_gets_an_animated_exterior() {
    let fixture = Fixture::new();
    fs::remove_file(fixture.path("train/Train.xml")).unwrap();
    fs::copy(fixture.path("con;tent/shell.b3d"), fixture.path("train/a, b.b3d")).unwrap();
    fs::copy(fixture.path("con;tent/stripes.png"), fixture.path("train/stripes.png")).unwrap();
    fixture.write(
        "train/extensions.cfg",
        "[Exterior]\n0 = A, B.b3d ; first\n1=a, b.b3d\n2 = a, b.b3d",
    );
    fixture.bake(into(&fixture, Some("copy"))).unwrap();
    let named = "[Exterior]\n0 = baked_car0.animated ; first\n1=baked_car0.animated\n2 = baked_car0.animated";
    assert_eq!(fs::read_to_string(fixture.path("copy/extensions.cfg")).unwrap(), named);
    let poses = run(&fixture.load("copy").cars[1].spec.exterior, &[(10.0, 0.0), (2000.0, 0.0)]);
    let shown = |poses: &[Pose]| poses.iter().map(|pose| pose.state.is_some()).collect::<Vec<_>>();
    let [near, far] = [0, 1].map(|step| shown(&poses[step]));
    assert!(near[0] && !near[1..].contains(&true), "{near:?}");
    assert!(far[far.len() - 1] && !far[..far.len() - 1].contains(&true), "{far:?}");
}

#[test]
fn the_copy_needs_a_folder_of_its_own() {
    let fixture = Fixture::new();
    for out in [
        None,
        Some("train"),
        Some("train/new/copy"),
        Some("sounds/../train"),
        Some("new/../train"),
        Some(""),
    ] {
        assert!(matches!(fixture.bake(into(&fixture, out)), Err(Error::NeedsOut)), "{out:?}");
    }
    fixture.write("other/train.dat", "another train");
    assert!(matches!(fixture.bake(into(&fixture, Some("other"))), Err(Error::Exists(_))));
}

#[test]
fn cars_with_no_exterior_are_left_alone() {
    let fixture = Fixture::new();
    fs::remove_file(fixture.path("train/Train.xml")).unwrap();
    let (stock, _) = load(&fixture.path("train"), Default::default());
    let baked = bake(&stock, &into(&fixture, Some("copy")), &|_| {}).unwrap();
    assert!(baked.kinds.iter().all(|kind| kind.after == Err(LeftAlone::Cheap)));
    assert!(fixture.path("copy/train.dat").is_file());
}

#[cfg(unix)]
#[test]
fn neither_a_link_nor_a_comment_pulls_a_private_file_into_the_copy() {
    let fixture = Fixture::new();
    fixture.write("settings.xml", "secret");
    fixture.write("train/notes.cfg", "; ../settings.xml\n");
    for name in ["train/readme.txt", "train/skin.png"] {
        std::os::unix::fs::symlink(fixture.path("private.key"), fixture.path(name)).unwrap();
    }
    fixture.bake(into(&fixture, Some("copy"))).unwrap();
    let files = fixture.files("copy");
    assert!(
        files.contains_key(Path::new("notes.cfg"))
            && files.values().all(|bytes| bytes != b"secret")
    );
}

/// A train whose one car is `car`, beside a shell and a vent.
fn one_car(car: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("con;tent/car.animated", car);
    fixture
}

/// The first car's exterior in a new copy.
fn copied(fixture: &Fixture) -> Arc<Model> {
    let (stock, _) = load(&fixture.path("train"), Default::default());
    bake(&stock, &into(fixture, Some("copy")), &|_| {}).unwrap();
    load(&fixture.path("copy"), Default::default()).0.cars[0].spec.exterior.clone()
}

#[test]
fn what_openbve_never_drew_is_in_neither_the_near_car_nor_the_far_one() {
    let tower = "[MeshBuilder]\nCube 1, 3, 1\nTranslate 0, 6, 0\n";
    for car in [
        "[Include]\nshell.b3d\nabsent.b3d\ntower.b3d",
        "[Include]\nshell.b3d\n[Object]\nStates = tower.b3d,",
        "[Include]\nshell.b3d\n[Object]\nStates = tower.b3d, null\nStateFunction = 0*-1",
    ] {
        let fixture = one_car(car);
        fixture.write("con;tent/tower.b3d", tower);
        let copy = copied(&fixture);
        for poses in run(&copy, &[(10.0, 0.0), (2000.0, 0.0)]) {
            let shown = copy
                .parts
                .iter()
                .zip(poses)
                .filter_map(|(part, pose)| part.states[pose.state?].as_ref());
            let tops: Vec<f32> = shown.map(|state| state.mesh.bounds().unwrap().max.y).collect();
            assert!(matches!(tops[..], [3.0..3.6]), "{car}: {tops:?}");
        }
    }
}

#[test]
fn what_is_left_out_does_not_get_in_under_another_name() {
    let fixture = Fixture::new();
    fixture.write("home/tax, 2020.csv", "Text,secret\n");
    fixture.write("con;tent/a, b/note.txt", "");
    let list = "[Include]\nshell.b3d\n../home/tax, 2020.csv\na, b\n";
    fixture.write("con;tent/car.animated", list);
    let (train, _) = load(&fixture.path("train"), Default::default());
    let baked = bake(&train, &into(&fixture, Some("copy")), &|_| {}).unwrap();
    assert!(baked.kinds[0].after.is_ok());
    assert!(fixture.files("copy").values().all(|bytes| !bytes.starts_with(b"Text,secret")));
}

#[test]
fn a_slow_part_switches_at_once_and_keeps_its_pace() {
    let copy = copied(&one_car(
        "[Object]\nStates = shell.b3d\nRefreshRate = 10\n\
         [Object]\nStates = vent.b3d\nRefreshRate = 2\nTranslateYFunction = value + 1\nTranslateZFunctionRPN = value 1 +",
    ));
    let shown =
        |poses: &Vec<Pose>| poses.iter().map(|pose| pose.state.is_some()).collect::<Vec<_>>();
    let steps: Vec<_> = run(&copy, &[(2000.0, 0.0), (10.0, 0.0)]).iter().map(shown).collect();
    assert_eq!([&steps[0][..2], &steps[1][..2]], [[false; 2], [true; 2]]);
    assert!(steps[0][2..].contains(&true) && !steps[1][2..].contains(&true), "{steps:?}");

    let (vent, mut state) = (&copy.parts[1], TrainState::default());
    let mut motion = Motion::new(vent, true, 0);
    for frame in 1..=144 {
        state.set("time", f64::from(frame) / 16.0).unwrap();
        motion.update(vent, &Inputs::new(&state), 1.0 / 16.0);
    }
    assert_eq!(motion.pose().transform.translation.to_array(), [0.0, 4.0, 4.0]);
}

#[test]
fn the_cab_and_the_plugin_come_along_and_are_listed() {
    let fixture = Fixture::new();
    fixture.write("train/ats.cfg", "..\\plugins\\ats.dll\r\n");
    fixture.write("train/panel.animated", b"; \x8e\xd4\r\n[Include]\r\n../cab/desk.csv ; \xff\r\n");
    fixture.write(
        "train/panel2.cfg",
        "Version 1.0\n[This]\nDaytimeImage = ../cab/dial\nNighttimeImage = ../cab/tax.csv",
    );
    fixture.write("cab/desk.csv", "Cube,1\nLoadTexture,../train/train.png");
    for picture in ["cab/dial.bmp", "train/train.png"] {
        fixture.write(picture, fs::read(fixture.path("con;tent/stripes.png")).unwrap());
    }
    fixture.write("cab/tax.csv", "secret");
    fixture.write("plugins/ats.dll", "MZ");
    let baked = fixture.bake(into(&fixture, Some("copy"))).unwrap();

    let files = fixture.files("copy");
    let bytes = |name| &files[Path::new(name)][..];
    assert_eq!(bytes("ats.cfg"), b"Outside/plugins/ats.dll\r\n");
    assert_eq!(
        bytes("panel.animated"),
        b"; \x8e\xd4\r\n[Include]\r\nOutside/cab/desk.csv ; \xff\r\n"
    );
    assert_eq!(bytes("Outside/cab/desk.csv"), b"Cube,1\nLoadTexture,../../train.png");
    assert!(String::from_utf8_lossy(bytes("panel2.cfg")).contains("= Outside/cab/dial.bmp\n"));
    let is_authors = |path: &&PathBuf| {
        path.starts_with("Outside") && !path.to_string_lossy().contains("baked_car")
    };
    let taken = files.keys().filter(is_authors).map(|path| path.strip_prefix("Outside").unwrap());
    let taken: Vec<_> =
        taken.map(|path| fixture.path("").join(path).canonicalize().unwrap()).collect();
    assert_eq!(baked.outside, taken);
    assert!(files.values().all(|bytes| bytes != b"secret"));
    for about in ["ats.dll", "tax.csv", "private.key"] {
        assert!(
            baked.warnings.iter().any(|warning| warning.to_string().contains(about)),
            "{about}"
        );
    }
}

#[test]
fn a_copy_over_an_older_one_keeps_edits_beside_it_and_names_what_is_left_over() {
    let fixture = Fixture::new();
    fixture.bake(into(&fixture, Some("copy"))).unwrap();
    let clean = fixture.files("copy");
    fixture.write("copy/train.dat", "edited");
    fixture.write("copy/.env", "left over");
    let baked = fixture.bake(BakeOptions { force: true, ..into(&fixture, Some("copy")) }).unwrap();
    assert_eq!(fixture.files("copy.1.bak").into_values().collect::<Vec<_>>(), [b"edited"]);
    assert!(baked.backups.len() == 1 && baked.warnings.last().unwrap().message.contains("`.env`"));
    fs::remove_file(fixture.path("copy/.env")).unwrap();
    assert!(fixture.files("copy") == clean);
}
