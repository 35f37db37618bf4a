//! glTF files through every command.

use serde_json::Value;

use crate::harness::*;

/// Life-size and along Z, with seats, a door, wheels, a lamp, two lights and one coarser level.
const TRAM: &str = include_str!("../../models/tests/cases/tram.gltf");

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("tram.gltf", TRAM);
    desk
}

#[test]
fn info_picks_a_level_and_check_sorts_the_nodes() {
    let desk = desk();
    let triangles =
        |level| desk.json(&format!("info tram.gltf --level {level}"))["triangles"].clone();
    assert!(number(&triangles(0)) > 100.0 && triangles(1) == 12);
    desk.run("info tram.gltf --level 2").assert_fails(1, &["the last is level 1"]);

    let found = desk.json("check tram.gltf --deny-warnings");
    assert!(number(&found["openbve"]["texture_bytes"]) > 0.0);
    let car = &found["cars"][0];
    let class = |name: &str| {
        let is_named = |part: &&Value| part["path"].as_str().unwrap().ends_with(name);
        car["parts"].as_array().unwrap().iter().find(is_named).unwrap()["class"].clone()
    };
    assert_eq!(["Body", "Seats", "Headlamp"].map(class), ["body", "interior", "lamp"]);
    assert_eq!(each(&car["levels"], "kind"), ["full", "tier1", "tier2", "model"]);
    assert_eq!(car["levels"][3]["triangles"], 12);
}

#[test]
fn check_names_the_flags_that_make_a_car_life_size_and_along_z() {
    let desk = desk();
    let sound = desk.json("info tram.gltf");
    let half = std::f64::consts::FRAC_1_SQRT_2;
    for (rotation, scale, flags) in [
        ([0.0, half, 0.0, half], 100.0, "--turn 90 --scale 0.01"),
        ([half, 0.0, 0.0, half], 1.0, "--tilt 90"),
        ([0.0, 0.0, 0.0, 1.0], 0.25, "--scale 4.0"),
    ] {
        let mut json: Value = serde_json::from_str(TRAM).unwrap();
        json["nodes"][0]["rotation"] = rotation.into();
        json["nodes"][0]["scale"] = [scale; 3].into();
        desk.write("odd.gltf", json.to_string());
        let said = desk.run("check odd.gltf").stdout;
        assert!(said.contains(&format!("try `{flags}")), "{said}");
        desk.json(&format!("check odd.gltf {flags} --deny-warnings"));
        let fitted = desk.json(&format!("info odd.gltf {flags}"));
        for axis in 0..3 {
            assert!(
                (number(&fitted["max"][axis]) - number(&sound["max"][axis])).abs() < 1e-3,
                "{fitted}"
            );
        }
    }
    for line in ["info train/Power.b3d --scale 2", "check mdl/tank-wagon.mdl --turn -90"] {
        desk.run(line).assert_fails(2, &["no model is a glTF file"]);
    }
}

#[test]
#[cfg(feature = "bake")]
fn a_baked_car_reads_back_to_the_same_pictures() {
    let desk = Desk::new();
    desk.run("bake train --level-files").assert_fails(2, &["--level-files"]);
    desk.run("bake train --set headlights=1").assert_fails(2, &["--set"]);
    desk.run("bake train --for gltf").assert_fails(2, &["--out"]);
    let baked = desk.json("bake train/Car0.animated --for gltf --out out --nearest 200");
    assert_eq!(baked["files"].as_array().unwrap().len(), 1);
    let last = each(&baked["kinds"][0]["after"], "triangles").pop().unwrap();
    let levels =
        each(&desk.json("check out/Car0.glb --deny-warnings")["cars"][0]["levels"], "triangles");
    assert_eq!(levels.last(), Some(&last));

    let picture = |model: &str, view: &str| {
        desk.picture(&format!("render {model} --size 480x200 --distance 16 --preset off {view}")).0
    };
    let mut others = Vec::new();
    for view in
        ["--azimuth 55", "--azimuth 55 --set rightDoors=1", "--azimuth 55 --night", "--azimuth 300"]
    {
        let before = picture("train/Car0.animated", view);
        let changed = differing(&before, &picture("out/Car0.glb", view));
        assert!(changed < 100, "{view}: {changed}");
        assert!(others.iter().all(|other| differing(&before, other) > 500), "{view}");
        others.push(before);
    }
}
