use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use glam::Vec3;
use railod_models::{GltfFit, Inputs, Model, Motion, Part, TrainState};

use super::*;

fn paths(model: &Model) -> Vec<String> {
    let path =
        |part: &Part| part.states[0].as_ref().unwrap().path.to_string_lossy().replace('\\', "/");
    model.parts.iter().map(path).collect()
}

#[test]
fn a_named_node_is_a_part_with_the_unnamed_ones_under_it() {
    let nodes = json!([
        { "name": "Car", "children": [1, 3, 4] },
        { "name": "Seats", "mesh": 0, "children": [2], "translation": [1, 2, 3] },
        { "mesh": 0 },
        { "name": "../Roof", "mesh": 0 },
        { "name": "Hidden", "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": false } } },
    ]);
    let file = File::new().with("nodes", nodes);
    let model = file.load().model;
    assert_eq!(paths(&model), ["a.glb/Car/Seats", "a.glb/Car/.._Roof"]);
    let seats = &model.nodes[1];
    assert_eq!(
        (&*seats.name, seats.parent, seats.origin),
        ("Seats", Some(0), Vec3::new(-1., 2., 3.))
    );
    assert_eq!(model.nodes[2].surfaces, [(0, 1)]);

    let included = clean(&[("a.animated", b"[Include]\na.glb".to_vec()), ("a.glb", file.glb())]);
    assert_eq!((included.triangles(), included.bounds()), (3, model.bounds()));
}

#[test]
fn levels_replace_nodes_and_materials_from_their_distances() {
    let lod = |ids: Value| json!({ "MSFT_lod": { "ids": ids } });
    let nodes = json!([
        { "name": "fine", "mesh": 0, "extensions": lod(json!([1, 2])), "extras": { "MSFT_screencoverage": [0.1, 0.01, 0] } },
        { "name": "middle", "mesh": 0 },
        { "name": "far", "mesh": 0 },
        { "name": "always", "mesh": 0 },
    ]);
    let mut file =
        File::new().with("nodes", nodes).with("scenes", json!([{}, { "nodes": [0, 3] }]));
    file.primitive()["material"] = 0.into();
    let materials = json!([{ "extensions": lod(json!([1])) }, { "doubleSided": true }]);
    let model = file.with("scene", 1.into()).with("materials", materials).load().model;
    let levels = model.levels().map(|level| {
        let two_sided = level.at_rest().next().unwrap().0.surfaces[0].material.two_sided;
        (paths(level).join(" "), level.from.map(f32::round), two_sided)
    });
    let wanted = [("fine", None, false), ("middle", Some(12.0), true), ("far", Some(121.0), true)];
    let wanted =
        wanted.map(|(name, from, both)| (format!("a.glb/{name} a.glb/always"), from, both));
    assert_eq!(Vec::from_iter(levels), wanted);
}

#[test]
fn a_fit_sizes_and_turns_meshes_and_lights() {
    let lights = json!([{ "type": "spot", "intensity": 50, "range": 9, "spot": {} }, { "type": "directional" }]);
    let light = |index: usize| json!({ "KHR_lights_punctual": { "light": index } });
    let nodes = json!([{ "mesh": 0, "children": [1, 2] }, { "translation": [1, 0, 0], "extensions": light(0) }, { "extensions": light(1) }]);
    let file = File::new()
        .with("nodes", nodes)
        .with("extensions", json!({ "KHR_lights_punctual": { "lights": lights } }));
    let loader = loader(&[("a.glb", file.glb())]).with_gltf_fit(GltfFit {
        scale: 2.0,
        tilt: 0.0,
        turn: FRAC_PI_2,
    });
    let model = loader.model("a.glb".as_ref()).unwrap();
    assert_near(model.bounds().unwrap().max, [0., 2., 4.]);
    let [spot] = &model.lights[..] else { panic!("{:?}", model.lights) };
    assert_near(spot.position, [0., 0., 2.]);
    assert_near(spot.direction, Vec3::NEG_X);
    assert_eq!(
        (spot.candela, spot.range, spot.cone),
        (50.0, Some(9.0), Some([0.0, FRAC_PI_2 / 2.0]))
    );
    assert_says(&loader.take_diagnostics(), &[(0, "light 1 is left out")]);
}

/// Where the triangle's top is, with one variable set, when its node has this clip over two seconds.
fn top<const N: usize>(name: &str, path: &str, keys: [[f32; N]; 3], set: (&str, f64)) -> Vec3 {
    let mut file = File::new()
        .with("nodes", json!([{ "children": [1] }, { "mesh": 0, "translation": [0, 0.5, 0] }]));
    let input = file.floats("SCALAR", &[[0.], [1.], [2.]]);
    let output = file.floats(&format!("VEC{N}"), &keys);
    let channels = json!([{ "sampler": 0, "target": { "node": 1, "path": path } }, { "sampler": 0, "target": { "path": "pointer" } }]);
    file.push("animations", json!({ "name": name, "channels": channels, "samplers": [{ "input": input, "output": output }] }));
    let model = file.load().model;
    assert_eq!(paths(&model), ["a.glb/node 1"]);
    let (part, mut state) = (&model.parts[0], TrainState::default());
    assert!(part.animation.iter().flat_map(|it| it.formulas()).all(|it| it.caveat().is_none()));
    state.set(set.0, set.1).unwrap();
    let mut motion = Motion::new(part, true, 0);
    motion.settle(part, &Inputs::new(&state));
    motion.pose().transform.transform_point3(Vec3::Y)
}

#[test]
fn a_keyframed_node_follows_the_variable_that_its_clip_is_named_for() {
    let slide = [[0., 0.5, 1.], [1., 0.5, 1.], [1., 0.5, -3.]];
    assert_near(top("Open", "translation", slide, ("leftDoors", 1.0)), [0., 1.5, 0.]);
    assert_near(top("Open", "translation", slide, ("pluginstate[0]", 0.25)), [-0.5, 1.5, 1.]);
    assert_near(top("DOOR_D1", "translation", slide, ("leftDoors", 0.75)), [-1., 1.5, -1.]);
    assert_near(top("DOOR_D1", "translation", slide, ("rightDoors", 1.0)), [0., 1.5, 0.]);
    assert_near(
        top("doors", "scale", [[1.; 3], [2.; 3], [4.; 3]], ("rightDoors", 1.0)),
        [0., 4.5, 0.],
    );

    let half_turn = [[0., 0., 0., 1.], [FRAC_1_SQRT_2, 0., 0., FRAC_1_SQRT_2], [1., 0., 0., 0.]];
    let rolled = top("Wheels", "rotation", half_turn, ("odometer", 1.5 * std::f64::consts::PI));
    assert!(rolled.abs_diff_eq(Vec3::new(0., 0.5, 1.), 1e-3), "{rolled}");
    let tumble = [[0., 0., 0., 1.], [FRAC_1_SQRT_2, 0., 0., FRAC_1_SQRT_2], [0., 0., 0.6, 0.8]];
    let tumbled = top("Arm", "rotation", tumble, ("pluginstate[0]", 1.0));
    assert!(tumbled.abs_diff_eq(Vec3::new(0.96, 0.78, 0.), 5e-3), "{tumbled}");
}
