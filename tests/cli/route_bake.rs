//! `railod bake` on routes.

use std::path::PathBuf;

use image::RgbImage;
use serde_json::Value;

use crate::harness::{Desk, number};

const ROUTE: &str = "Railway/Route/alder-bay.csv";

/// The mean difference of a channel, out of 255.
fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    let sum: u64 = a.iter().zip(b.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
    sum as f64 / a.len() as f64
}

fn busiest(route: &Value) -> [f64; 2] {
    let draws = route["openbve_draws"].as_array().unwrap().iter();
    draws
        .map(|it| [number(&it["before"]), number(&it["after"])])
        .max_by(|a, b| a[0].total_cmp(&b[0]))
        .unwrap()
}

#[test]
fn a_copy_of_the_sample_looks_the_same_by_day_and_night_and_takes_fewer_draws() {
    let desk = Desk::new();
    let baked = desk.json(&format!("bake {ROUTE} --out fast"));
    let copy = baked["route"].as_str().unwrap();
    let [before, after] = busiest(&baked["routes"][0]);
    assert!(after * 4.0 < before && number(&baked["routes"][0]["error"]) < 0.03, "{baked}");
    for view in ["--at 60", "--at 400 --night", "--at 500 --yaw 180"] {
        let [(old, dear), (new, cheap)] = [ROUTE, copy].map(|route| {
            desk.picture(&format!("render {route} --preset off --size 480x270 {view}"))
        });
        assert!(difference(&old, &new) < 1.5, "{view}: {}", difference(&old, &new));
        assert!(number(&cheap["openbve_draws"]) < number(&dear["openbve_draws"]) / 2.0);
    }
    let run = desk.run(&format!("bake {ROUTE} --out fast --force"));
    assert!(
        ["whole line", "Picture error", "MB"].iter().all(|it| run.stdout.contains(it)),
        "{}",
        run.stdout
    );
    assert!(run.stderr.contains("joining") && !run.stdout.contains("is kept as"));
}

#[test]
fn flags_for_the_other_kind_of_thing_are_refused() {
    let desk = Desk::new();
    desk.run(&format!("bake {ROUTE}")).assert_fails(2, &["--out"]);
    desk.run(&format!("bake {ROUTE} --out a --for gltf")).assert_fails(2, &["openbve"]);
    desk.run(&format!("bake {ROUTE} --out a --triangles 300")).assert_fails(2, &["--triangles"]);
    desk.run("bake train --growth 2").assert_fails(2, &["--growth"]);
    desk.run(&format!("bake {ROUTE} --out .")).assert_fails(1, &["folder of its own"]);
}

#[test]
#[ignore = "needs the corpus"]
fn real_routes_take_an_eighth_of_the_draws_where_they_are_busiest() {
    let corpus = PathBuf::from(std::env::var_os("RAILOD_CORPUS").expect("set RAILOD_CORPUS"));
    let lines = std::fs::read_to_string(corpus.join("expected-draws.jsonl")).unwrap();
    for line in lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let (Some(route), desk) = (line["route"].as_str(), Desk::new()) else { continue };
        let mut command = desk.command("bake --json --out fast");
        let run = crate::harness::Run::from(command.arg(corpus.join(route)).output().unwrap());
        let baked = &run.json_lines()[0]["routes"][0];
        let ([before, after], mut draws) =
            (busiest(baked), baked["openbve_draws"].as_array().unwrap().iter());
        assert!(before < 1000.0 || after * 8.0 <= before, "{route}: {before} to {after}");
        assert!(draws.all(|it| number(&it["after"]) <= number(&it["before"])), "{route}");
        assert!(number(&baked["error"]) < 0.03, "{route}");
    }
}
