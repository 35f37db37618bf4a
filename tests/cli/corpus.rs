//! Real trains, from the folder that `RAILOD_CORPUS` names.

#![cfg(unix)]

use std::path::Path;

use serde_json::Value;

use crate::harness::*;

const C751A: &str = "corpus/c751a/alstom-metropolis-c751a";
const LRV: &str = "corpus/hk-lrv-p4-NC/HKTSS~MTR~Light~Rail~Phase~IV~(Coupled-Set)";
const CLASS_323: &str = "corpus/br-class-323/Train/bve-train-br-class-323-unrefurb";

fn desk() -> Desk {
    let desk = Desk::new();
    std::os::unix::fs::symlink(
        std::env::var_os("RAILOD_CORPUS").expect("set RAILOD_CORPUS"),
        desk.path("corpus"),
    )
    .unwrap();
    desk
}

fn width(car: &Value) -> f64 {
    number(&car["body"]["max"][0]) - number(&car["body"]["min"][0])
}

/// The parts whose path has `word` in it, in any case.
fn named<'a>(car: &'a Value, word: &str) -> Vec<&'a Value> {
    let has_word = |part: &&Value| part["path"].as_str().unwrap().to_lowercase().contains(word);
    let parts: Vec<_> = car["parts"].as_array().unwrap().iter().filter(has_word).collect();
    assert!(!parts.is_empty(), "no part is named {word}");
    parts
}

#[test]
#[ignore = "needs the corpus"]
fn info_agrees_with_every_reference_line() {
    let desk = desk();
    let expected: Vec<Value> = desk
        .read("corpus/expected.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let paths =
        expected.iter().map(|line| Path::new("corpus").join(line["path"].as_str().unwrap()));
    let found = Run::from(desk.command("info --json").args(paths).output().unwrap()).json_lines();
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        let near =
            |a: &Value, b: &Value, tolerance| a == b || (number(a) - number(b)).abs() <= tolerance;
        let boxes = ["min", "max"]
            .iter()
            .all(|end| (0..3).all(|axis| near(&found[end][axis], &expected[end][axis], 1e-3)));
        let area = near(&found["area"], &expected["area"], number(&expected["area"]) * 1e-3 + 1e-5);
        let faces = ["faces", "lit_faces"]
            .iter()
            .all(|field| expected.get(field).is_none_or(|count| found[field] == *count));
        assert!(boxes && area && faces, "{found}\nshould agree with\n{expected}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn openbve_draws_are_within_a_tenth_of_its_own_counts() {
    let desk = desk();
    let lines = desk.read("corpus/expected-draws.jsonl");
    let lines = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let trains: Vec<_> = lines.filter(|line| line["train"].is_string()).collect();
    assert!(!trains.is_empty());
    for expected in trains {
        let train = format!("corpus/{}", expected["train"].as_str().unwrap().replace(' ', "~"));
        let assert_near = |found: &Value, expected: &Value| {
            let (found, expected) = (number(found), number(expected));
            assert!(
                (found - expected).abs() <= expected / 10.0,
                "{train}: {found}, not {expected}"
            );
        };
        let (_, counts) = desk.picture(&format!("render {train} --size 32x32"));
        assert_near(&counts["openbve_draws"], &expected["draws"]);
        let levels = each(&desk.json(&format!("check {train}"))["cars"], "levels");
        for (levels, expected) in levels.iter().zip(expected["cars"].as_array().unwrap()) {
            assert_near(&levels[0]["openbve_draws"], expected);
        }
    }
}

#[test]
#[cfg(feature = "bake")]
#[ignore = "needs the corpus"]
fn gltf_vehicles_are_told_how_to_fit_and_then_render_and_bake() {
    let desk = desk();
    for vehicle in [
        "corpus/gltf-kenney/train-tram-classic.glb",
        "corpus/gltf-rustrail-NC/VT98.glb",
        "corpus/gltf-tangara/scene.gltf",
        "corpus/gltf-trainmenu/train.gltf",
    ] {
        let advice = desk.run(&format!("check {vehicle}")).stdout;
        let flags = advice.split("try `").nth(1).and_then(|rest| rest.split('`').next());
        let fitted = format!("{vehicle} {}", flags.expect(vehicle));
        desk.json(&format!("check {fitted} --deny-warnings"));
        let picture =
            desk.picture(&format!("render {fitted} --size 320x180 --background ff00ff")).0;
        assert!(count(&picture, |pixel| pixel != [255, 0, 255]) > 1000, "{vehicle}");
        let baked = desk.json(&format!("bake {fitted} --for gltf --out out --nearest 350"));
        assert!(!each(&baked["kinds"][0]["after"], "from").is_empty(), "{vehicle}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_train_checks_and_renders() {
    let desk = desk();
    for (train, cars) in [
        (C751A, 6),
        (LRV, 2),
        (CLASS_323, 3),
        ("corpus/crh1a-NC", 8),
        ("corpus/jnr-d51/d51/d51.animated", 1),
    ] {
        assert_eq!(desk.json(&format!("check {train}"))["cars"].as_array().unwrap().len(), cars);
        let (picture, counts) =
            desk.picture(&format!("render {train} --size 640x360 --background ff00ff"));
        assert!(
            counts["cars"] == cars && count(&picture, |pixel| pixel != [255, 0, 255]) > 1000,
            "{train}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn c751a_is_sorted_and_its_last_three_cars_are_turned() {
    let found = desk().json(&format!("check {C751A}"));
    assert_eq!(each(&found["cars"], "reversed"), [false, false, false, true, true, true]);
    let car = &found["cars"][0];
    assert!(
        (width(car) - 3.1).abs() < 0.1
            && car["levels"][0]["parts"] == 79
            && number(&car["levels"][1]["parts"]) <= 20.0
    );
    let interior = ["seats", "pole", "grip", "displays/", "_int."].map(|word| (word, "interior"));
    for (word, class) in interior.into_iter().chain([
        ("/doorsl", "body"),
        ("/doorsr", "body"),
        ("bogie", "body"),
        ("headlight", "lamp"),
    ]) {
        assert!(named(car, word).iter().all(|part| part["class"] == class), "{word}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn c751a_shows_its_dark_box_in_the_windows_and_nowhere_else() {
    let desk = desk();
    for azimuth in [20, 60, 90, 250] {
        let view = format!(
            "render {C751A} --car 0 --size 640x200 --fov 10 --distance 50 --azimuth {azimuth} --background ff00ff"
        );
        let [full, tier1] = [0, 1].map(|level| desk.picture(&format!("{view} --level {level}")).0);
        let sky = |picture: &image::RgbImage, x, y| picture[(x, y)].0 == [255, 0, 255];
        let (mut covered, mut windows) = (0, 0);
        for x in 0..640 {
            // Within a column, the car runs from its first pixel to its last.
            let rows: Vec<u32> = (0..200).filter(|&y| !sky(&full, x, y)).collect();
            let within = |y: u32| rows.first() <= Some(&y) && Some(&y) <= rows.last();
            assert!(
                (0..200).all(|y| within(y) || sky(&tier1, x, y)),
                "the box pokes out at column {x}"
            );
            windows += (75..95).filter(|&y| within(y) && sky(&tier1, x, y)).count();
            covered += (75..95).filter(|&y| sky(&full, x, y) && !sky(&tier1, x, y)).count();
        }
        assert!(
            azimuth != 90 || covered > 500 && windows < covered / 50,
            "{covered} covered, {windows} left"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn c751a_shows_its_headlights_at_night_from_afar() {
    let desk = desk();
    for distance in [300, 700, 1500] {
        let picture = desk
            .picture(&format!(
                "render {C751A} --car 0 --night --azimuth 0 --elevation 0 --distance {distance}"
            ))
            .0;
        assert!(
            count(&picture, |pixel| pixel.iter().all(|&channel| channel > 140)) >= 2,
            "at {distance} m"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn single_object_cars_change_only_at_the_stand_in() {
    let desk = desk();
    let [full, tier1, tier2, stand_in] = [0, 1, 2, 3]
        .map(|level| desk.picture(&format!("render {CLASS_323} --size 480x200 --level {level}")).0);
    assert!(full == tier1 && full == tier2 && differing(&full, &stand_in) > 100);
}

#[test]
#[ignore = "needs the corpus"]
fn the_lrv_keeps_its_doors_windows_and_displays() {
    let car = &desk().json(&format!("check {LRV}"))["cars"][0];
    assert!((width(car) - 2.7).abs() < 0.1 && car["parts"].as_array().unwrap().len() == 383);
    let kept = |word| {
        named(car, word)
            .iter()
            .filter(|part| part["class"] == "body" && part["hidden_from"] == 3)
            .count()
    };
    assert_eq!((kept("lrv/door/door"), kept("lrv/window/")), (6, 18));
    for display in ["610/610_yl", "610/side_yl", "610/back"] {
        assert!(named(car, display).iter().any(|part| part["class"] == "lamp"), "{display}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_route_of_real_scenery_keeps_its_lamps_and_signals_under_every_preset() {
    let desk = desk();
    let objects: Vec<Value> = desk
        .read("corpus/expected.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let path = |line: &Value| line["path"].as_str().unwrap().to_owned();
    let objects =
        objects.iter().filter(|line| path(line).starts_with("scenery-cross") && line["faces"] != 0);
    let reach = |line: &Value| {
        (0..3)
            .flat_map(|axis| ["min", "max"].map(|end| number(&line[end][axis]).abs()))
            .fold(0.0, f64::max)
    };
    let span = |line: &Value| {
        (0..3)
            .map(|axis| (number(&line["max"][axis]) - number(&line["min"][axis])).powi(2))
            .sum::<f64>()
            .sqrt()
    };

    let head = format!(
        "camera = {{ position = [0, 6, 0], look_at = [0, 2, 100] }}\n[[train]]\npath = '{C751A}'\nposition = [4, 0, 200]\n"
    );
    let (mut all, mut lamps, mut signals, mut plain) =
        (head.clone(), Vec::new(), Vec::new(), Vec::new());
    for (index, line) in objects.filter(|line| reach(line) < 60.0).enumerate() {
        let table = |z: usize| {
            format!(
                "[[object]]\npath = \"corpus/{}\"\nposition = [{}, 0, {z}]\n",
                path(line),
                index % 20 * 12
            )
        };
        all += &table(100 + index);
        match (span(line) < 3.0, line["lit_faces"] != 0) {
            (true, true) => lamps.push(table(600)),
            (true, false) => {
                plain.push(table(600));
                signals.push(table(600) + "signal = true\n");
            }
            _ => {}
        }
    }
    desk.write("all.toml", all);
    let drawn = |scene: &str, preset: &str| {
        number(
            &desk.picture(&format!("render {scene} --size 320x180 --preset {preset}")).1["objects"],
        )
    };
    let counts =
        ["off", "balanced", "performance", "lowend"].map(|preset| drawn("all.toml", preset));
    assert!(counts.is_sorted_by(|a, b| a > b) && counts[3] > 100.0, "{counts:?}");

    assert!(lamps.len() > 5 && plain.len() > 5);
    desk.write("far.toml", head + &lamps.concat() + &signals.concat() + &plain.concat());
    assert_eq!(drawn("far.toml", "off") as usize, lamps.len() + signals.len() + plain.len());
    for preset in ["balanced", "performance", "lowend"] {
        assert_eq!(drawn("far.toml", preset) as usize, lamps.len() + signals.len(), "{preset}");
    }
}
