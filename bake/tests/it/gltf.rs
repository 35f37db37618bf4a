//! What is written for glTF, read back.

use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use railod_bake::{BakeOptions, Baked, Error, Gauge, GltfOptions, LastLevel, Simulator, bake};
use railod_mesh::Mesh;
use railod_models::{Disk, GltfFit, Inputs, Loader, Model, TrainState};
use railod_render::{Depot, Options, Placed, TrainOptions, settled_poses};
use railod_tiers::{LevelKind, Preset};
use serde_json::{Value, json};

use crate::train::*;

const LIGHTS: &str = "
[[light]]\ncar = 0\ntype = 'spot'\nposition = [0.7, 1.5, 3.1]\nyaw = 20\npitch = 94\nradius = 70\nlumens = 4000\ninner_angle = 8\nouter_angle = 38
[[light]]\ncar = 0\ntype = 'line'\nposition = [0, 2.7, 0]\npitch = 180\nradius = 3\nlumens = 900
[[light]]\ncar = 0\ntype = 'point'\nposition = [0, 3.5, 0]\nradius = 5\nlumens = 100\nwhen = 'headlights'
";

/// A door on the left, a spoke that turns, and a flag that shows with the headlights.
const FITTINGS: &str = "
[Object]\nStates = lamp.b3d
[Object]\nStates = door.b3d\nTranslateZFunction = 1.5 * leftDoors
[Object]\nStates = spoke.b3d\nPosition = 1.35, 0.4, 2\nRotateXFunction = value + delta * speedometer / 0.5
[Object]\nStates = vent.b3d\nStateFunction = headlights - 1
";

fn fixture() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("train/train.dat", "OPENBVE\n#CAR\n40\n1\n40\n0\n6.4\n");
    fixture.write(
        "train/Train.xml",
        "<openBVE><Train><Car><Object>../con;tent/car.animated</Object></Car></Train></openBVE>",
    );
    fixture.write("train/lights.toml", LIGHTS);
    fixture.write("con;tent/fittings.animated", FITTINGS);
    fixture
        .write("con;tent/door.b3d", cube([0.02, 0.9, 0.6], [-1.34, 1.8, 0.0], "Color 250, 200, 0"));
    fixture.write("con;tent/spoke.b3d", cube([0.02, 0.2, 0.03], [0.0, 0.2, 0.0], ""));
    fixture
}

fn options(fixture: &Fixture, out: &str) -> BakeOptions {
    BakeOptions {
        out: Some(fixture.path(out)),
        simulator: Simulator::Gltf,
        ..BakeOptions::default()
    }
}

fn read(path: &Path) -> (Arc<Model>, Value) {
    let loader = Loader::new(Disk);
    (loader.model(path).unwrap(), loader.gltf_package(path, &[]).unwrap().0)
}

fn mesh(model: &Model, set: &[(&str, f64)]) -> Mesh {
    let (mut state, mut mesh) = (TrainState::default(), Mesh::default());
    set.iter().for_each(|(name, value)| state.set(name, *value).unwrap());
    let poses = &settled_poses(model, Some(&Inputs::new(&state)));
    Placed { model, poses, transform: Affine3A::IDENTITY }.add_to(&mut mesh, |_| true);
    mesh
}

/// The middle of a named part, once some variables are set.
fn middle(model: &Model, name: &str, set: &[(&str, f64)]) -> Vec3 {
    let parts = model.parts.iter().filter(|it| it.states[0].as_ref().unwrap().path.ends_with(name));
    mesh(&Model { parts: parts.cloned().collect(), ..Model::default() }, set)
        .bounds()
        .unwrap()
        .centre()
}

#[track_caller]
fn assert_near(found: Vec3, wanted: [f32; 3]) {
    assert!(found.abs_diff_eq(wanted.into(), 0.01), "{found} is not {wanted:?}");
}

fn starts(baked: &Baked) -> Vec<f32> {
    baked.kinds[0].after.iter().flatten().map(|row| row.from).collect()
}

#[test]
fn a_car_reads_back_with_its_picture_levels_clips_and_lights() {
    let fixture = fixture();
    let last = Some(LastLevel::Nothing(900.0));
    let baked = fixture.bake(BakeOptions { last, ..options(&fixture, "out") }).unwrap();
    assert_eq!(baked.files, [fixture.path("out/car0.glb")]);
    let (model, json) = read(&baked.files[0]);
    let stock = fixture.load("train");
    let gauge = Gauge::new(&stock.cars[0].kind);

    assert!(gauge.mesh_error(&mesh(&model, &[]), 20.0) < 0.005);
    let rows = baked.kinds[0].after.as_ref().unwrap();
    assert!(rows.len() >= 2 && model.levels().count() == rows.len() + 1);
    for (level, row) in model.levels().skip(1).zip(rows) {
        assert!((level.from.unwrap() - row.from).abs() < 0.01);
        assert!(gauge.mesh_error(&mesh(level, &[]), row.from) < row.error + 0.01);
        assert!(level.at_rest().any(|(mesh, _)| mesh.lit_polygons() > 0));
        assert_eq!(level.lights, model.lights);
    }
    let top = &json["nodes"][json["scenes"][0]["nodes"][0].as_u64().unwrap() as usize];
    let end = top["extras"]["MSFT_screencoverage"][rows.len()].as_f64().unwrap();
    assert!((end - 3.3 / 900.0 / 0.8284).abs() < 1e-5, "{end}");
    assert!(json["extensionsRequired"].is_null());

    // In glTF's axes, the left of a car that faces +Z is +X.
    let door = json["nodes"].as_array().unwrap().iter().find(|it| it["name"] == "door").unwrap();
    let primitive = &json["meshes"][door["mesh"].as_u64().unwrap() as usize]["primitives"][0];
    let positions =
        &json["accessors"][primitive["attributes"]["POSITION"].as_u64().unwrap() as usize];
    assert!(positions["min"][0].as_f64().unwrap() > 1.3);
    assert_near(middle(&model, "fittings/door", &[("leftDoors", 0.5)]), [-1.34, 1.9, 0.75]);
    assert_near(middle(&model, "fittings/door", &[("rightDoors", 1.0)]), [-1.34, 1.9, 0.0]);
    assert_near(
        middle(&model, "spoke", &[("odometer", std::f64::consts::FRAC_PI_4)]),
        [1.35, 0.5, 2.2],
    );
    assert_near(
        middle(model.coarse.as_ref().unwrap(), "DOOR_D_left", &[("leftDoors", 1.0)]),
        [-1.34, 1.9, 1.5],
    );

    let notes = Vec::from_iter(baked.warnings.iter().map(|it| &*it.message)).join("\n");
    assert!(
        notes.contains("light 2: glTF has no line light") && notes.contains("left out: 1"),
        "{notes}"
    );
    let (again, warnings) = load(&baked.files[0], TrainOptions::default());
    assert_eq!((warnings.len(), again.cars[0].lights.len()), (0, 2));
    let [before, after] = [&stock, &again].map(|train| train.cars[0].lights[0].light);
    for point in [Vec3::new(4.0, 1.0, 12.0), Vec3::new(-1.0, 0.0, 30.0)] {
        assert!(
            (after.illuminance_facing(point) / before.illuminance_facing(point) - 1.0).abs() < 1e-3
        );
        assert!(
            (after.prepared().brightness(point) - before.prepared().brightness(point)).abs() < 1e-3
        );
    }
    let kind = &again.cars[0].kind;
    let farthest = kind.levels.last().unwrap();
    assert_eq!(farthest.rung.kind, LevelKind::Model);
    assert_eq!(
        kind.mesh(farthest).triangles(),
        mesh(model.levels().last().unwrap(), &[]).triangles()
    );
}

#[test]
fn level_files_take_a_state_and_replace_nothing_unasked() {
    let (fixture, mut state) = (fixture(), TrainState::default());
    state.set("headlights", 1.0).unwrap();
    let gltf = GltfOptions { state, level_files: true };
    let options = BakeOptions { gltf, nearest: Some(200.0), ..options(&fixture, "out") };
    let baked = fixture.bake(options.clone()).unwrap();
    assert!(
        baked.files.len() == starts(&baked).len() + 1 && baked.files[1].ends_with("car0_LOD01.glb")
    );
    let models = Vec::from_iter(baked.files.iter().map(|file| read(file).0));
    assert!(models.iter().all(|model| model.coarse.is_none() && model.lights.len() == 3));
    assert_near(middle(&models[0], "vent", &[]), [0.0, 3.35, 0.0]);

    assert!(matches!(fixture.bake(options.clone()), Err(Error::Exists(_))));
    fixture.write("out/car0_LOD01.glb", "mine");
    let again = fixture.bake(BakeOptions { force: true, max_error: 0.09, ..options }).unwrap();
    assert_eq!(Vec::from_iter(again.backups.iter().map(|it| &it.of)), [&baked.files[1]]);
}

#[test]
fn a_gltf_source_keeps_its_own_materials_and_clips() {
    let fixture = fixture();
    let first =
        fixture.bake(BakeOptions { nearest: Some(350.0), ..options(&fixture, "first") }).unwrap();
    let (mut source, binary) = Loader::new(Disk).gltf_package(&first.files[0], &[]).unwrap();
    source["buffers"] = json!([{ "uri": "tram.bin", "byteLength": binary.len() }]);
    source["materials"][0]["extensions"] =
        json!({ "KHR_materials_clearcoat": { "clearcoatFactor": 0.3 } });
    fixture.write("own/tram.bin", binary);
    fixture.write("own/tram.gltf", source.to_string());

    let gltf_fit = GltfFit { scale: 1.25, tilt: 0.0, turn: std::f32::consts::PI };
    let mut depot =
        Depot::new(Loader::new(Disk).with_gltf_fit(gltf_fit), Options::new(Preset::Balanced));
    let stock = depot.train(&fixture.path("own/tram.gltf"), &TrainOptions::default()).unwrap();
    let baked =
        bake(&stock, &BakeOptions { gltf_fit, ..options(&fixture, "out") }, &|_| {}).unwrap();
    let (model, json) = read(&fixture.path("out/tram.glb"));
    let lists = [
        "/materials",
        "/meshes",
        "/accessors",
        "/animations/0/channels",
        "/animations/0/samplers",
        "/animations/1/channels",
    ];
    for list in lists {
        let [old, new] = [&source, &json].map(|it| it.pointer(list).unwrap().as_array().unwrap());
        assert!(new.starts_with(old), "{list}");
    }
    assert_eq!(json["animations"].as_array().unwrap().len(), 2);
    assert_eq!(model.levels().count(), starts(&baked).len() + 1);
    assert!(model.levels().all(|level| level.lights.len() == 2));
    let open = [("leftDoors", 1.0)];
    assert_near(middle(&model, "door", &open), [1.675, 2.375, -1.875]);
    assert_near(
        middle(model.coarse.as_ref().unwrap(), "DOOR_D_left", &open),
        [1.675, 2.375, -1.875],
    );

    let own = load(&first.files[0], TrainOptions::default()).0;
    let over_itself =
        bake(&own, &BakeOptions { force: true, ..options(&fixture, "first") }, &|_| {});
    assert!(matches!(over_itself, Err(Error::Protected(_))));
}

#[test]
fn glows_night_textures_and_windows_in_a_wall_read_back_the_same() {
    let fixture = fixture();
    let save = |name: &str, texel: fn(u32, u32) -> [u8; 4]| {
        image::RgbaImage::from_fn(16, 16, |x, y| texel(x, y).into())
            .save(fixture.path(name))
            .unwrap();
    };
    save("wall.png", |x, _| [200, 60, 60, if x < 8 { 255 } else { 110 }]);
    save("day.png", |_, y| [220, 220, 10 * y as u8, 255]);
    save("night.png", |_, y| [12 * y as u8, 40, 0, 255]);
    let mapped = |rest: &str| {
        let uv = |at: usize| format!("Coordinates {at}, {}, {}\n", at / 4, at % 4 / 2);
        (0..8).map(uv).collect::<String>() + rest
    };
    let boxes = [
        mapped("Load wall.png"),
        mapped("Load day.png, night.png"),
        mapped(
            "Load night.png\nColor 150, 150, 150\nEmissiveColor 90, 90, 90\nBlendMode Additive, 30, DivideExponent2",
        ),
        mapped("Load day.png\nEmissiveColor 180, 120, 60"),
    ];
    for (index, rest) in boxes.iter().enumerate() {
        let name = format!("van{index}");
        // A glow alone covers no pixel to measure.
        let load = cube([0.5; 3], [0.0, 2.0, 0.0], "Color 40, 40, 90\n");
        fixture.write(&format!("{name}.b3d"), load + &cube([1.3, 1.2, 3.0], [0.0, 2.0, 0.0], rest));
        let stock = fixture.load(&format!("{name}.b3d"));
        bake(&stock, &options(&fixture, "out"), &|_| {}).unwrap();
        let model = read(&fixture.path(&format!("out/{name}.glb"))).0;
        let error = Gauge::new(&stock.cars[0].kind).mesh_error(&mesh(&model, &[]), 30.0);
        assert!(error < 0.02, "{rest}: {error}");
    }
}

#[test]
fn vertex_colours_reach_the_baked_levels() {
    let fixture = fixture();
    let mut car = mesh(&fixture.load("con;tent/shell.b3d").cars[0].spec.exterior, &[]);
    let green = railod_mesh::VertexColor { color: Vec3::new(0.05, 0.6, 0.1), ..Default::default() };
    car.colors = vec![green; car.vertices.len()];
    let model = Model::from_mesh(fixture.path("con;tent/shell.b3d"), car);
    let depot = Depot::new(Loader::new(Disk), Options::new(Preset::Balanced));
    let stock = depot
        .train_of(railod_models::Train::of_model(model.into()), &TrainOptions::default())
        .unwrap();
    let baked = bake(&stock, &options(&fixture, "out"), &|_| {}).unwrap();
    assert!(starts(&baked)[0] <= 50.0, "{:?}", starts(&baked));
    assert!(mesh(&read(&baked.files[0]).0, &[]).colors.iter().all(|own| *own == green));
}

#[test]
fn faces_that_overlap_in_one_plane_are_parted_and_no_others() {
    let fixture = fixture();
    let panel = |z: f32, corners: &str| {
        let vertex = |(y, along): (u8, f32)| format!("Vertex 1, {y}, {}\n", z + along);
        let vertices = [(0, 0.0), (1, 0.0), (1, 2.0), (0, 2.0)].map(vertex).concat();
        format!("[MeshBuilder]\n{vertices}Face {corners}\nColor {}, 0, 0\n", z * 20.0)
    };
    let (front, back) = ("0, 1, 2, 3", "3, 2, 1, 0");
    fixture.write(
        "wall.b3d",
        [panel(0.0, front), panel(2.0, front), panel(3.5, front), panel(1.0, back)].concat(),
    );
    bake(&fixture.load("wall.b3d"), &options(&fixture, "out"), &|_| {}).unwrap();
    let wall = mesh(&read(&fixture.path("out/wall.glb")).0, &[]);
    let lifts = wall.corners().flatten().map(|corner| ((corner.x - 1.0) * 1e4).round() as i32);
    assert_eq!(Vec::from_iter(lifts), [[0; 6], [0; 6], [2; 6], [-2; 6]].concat());
}
