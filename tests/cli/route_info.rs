//! `info` on routes, against figures from OpenBVE's own parser.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::harness::*;

const SAMPLE: &str = "Railway/Route/alder-bay.csv";

fn lines(file: &Path) -> Vec<Value> {
    let text = fs::read_to_string(file).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Whether two arrays of numbers differ by at most the rounding of both to a millimetre.
fn is_near(a: &Value, b: &Value) -> bool {
    let mut pairs = a.as_array().unwrap().iter().zip(b.as_array().unwrap());
    pairs.all(|(a, b)| (number(a) - number(b)).abs() < 2e-3)
}

fn assert_agrees_with_the_reference_in(folder: &Path) {
    let desk = Desk::new();
    for expected in lines(&folder.join("expected-routes.jsonl")) {
        let path = expected["path"].as_str().unwrap();
        let run = desk.command("info --json --placed").arg(path).current_dir(folder).output();
        let found = Run::from(run.unwrap()).json_lines().remove(0);
        for field in
            "start length block objects animated builtin kinds meshes textures stations".split(' ')
        {
            assert_eq!(found[field], expected[field], "{field} of {path}");
        }
        // OpenBVE adds an empty triangle to each end of a cylinder, even to one with two sides.
        for (field, share) in [("faces", 0.005), ("triangles", 0.02)] {
            let ratio = number(&found[field]) / number(&expected[field]);
            assert!((1.0 - share..=1.0).contains(&ratio), "{field} of {path}: {ratio}");
        }
        let [track, wanted] = [&found, &expected].map(|it| it["track"].as_array().unwrap());
        assert_eq!(track.len(), wanted.len());
        assert!(track.iter().zip(wanted).all(|(a, b)| is_near(a, b)), "track of {path}");
        for object in lines(&folder.join(expected["placed"].as_str().unwrap())) {
            let is_it = |it: &Value| {
                ["at", "kind", "file"].iter().all(|field| it[field] == object[field])
                    && ["min", "max"].iter().all(|end| is_near(&it[end], &object[end]))
            };
            assert!(found["placed"].as_array().unwrap().iter().any(is_it), "{object}");
        }
    }
}

#[test]
fn every_kind_of_placement_lands_where_openbve_puts_it() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("models/tests/cases/route-features");
    assert_agrees_with_the_reference_in(&cases);
}

#[test]
#[ignore = "needs the corpus"]
fn real_routes_agree_with_openbve() {
    let corpus = std::env::var_os("RAILOD_CORPUS").expect("set RAILOD_CORPUS");
    assert_agrees_with_the_reference_in(corpus.as_ref());
}

#[test]
fn the_sample_route_is_clean_from_any_folder() {
    let desk = Desk::new();
    let run = desk.run(&format!("info {SAMPLE} --deny-warnings"));
    assert_eq!((run.code, &*run.stderr), (0, ""));
    assert!(run.stdout.contains("1,500 m of track") && run.stdout.contains("75  Alder Bay"));

    let mut inside = desk.command("info alder-bay.csv --json --deny-warnings");
    let inside = Run::from(inside.current_dir(desk.path("Railway/Route")).output().unwrap());
    let outside = desk.json(&format!("info {SAMPLE}"));
    assert_eq!((inside.code, &inside.json_lines()[0]["faces"]), (0, &outside["faces"]));
    assert!(outside.get("placed").is_none());
}

#[test]
fn a_seed_repeats_its_choices_and_is_refused_for_a_model() {
    let desk = Desk::new();
    desk.write("Railway/Route/r.csv", "0, Track.Sta A\n$Rnd(100;9000), Track.Sta B");
    let length =
        |flags: &str| desk.json(&format!("info Railway/Route/r.csv{flags}"))["length"].clone();
    assert_eq!(length(""), 100.0);
    assert_eq!(length(" --seed 7"), length(" --seed 7"));
    assert_ne!(length(" --seed 7"), length(" --seed 8"));
    desk.run("info scenery/tree.b3d --seed 1").assert_fails(2, &["--seed", "no file is a route"]);
}

#[test]
fn a_refused_route_still_has_its_line_of_json() {
    let desk = Desk::new();
    desk.write("Railway/Route/r.csv", "With Track\n0, .Sta A\n1e12, .Sta B");
    let run = desk.run("info Railway/Route/r.csv --json");
    run.assert_fails(1, &["r.csv:3", "in a track position"]);
    assert_eq!(each(&run.json_lines()[0]["diagnostics"], "severity"), ["error"]);
}
