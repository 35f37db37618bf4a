//! `demo`, `render` and `bench` on the sample.

use serde_json::json;

use crate::harness::*;

const SIDE: &str =
    "render train --size 640x160 --fov 8 --distance 55 --elevation 0 --background ff00ff";

fn is_background([red, green, blue]: [u8; 3]) -> bool {
    green < 140 && red > 100 && blue > 100 && red.abs_diff(blue) < 40 && red > green + 40
}

#[test]
fn demo_writes_its_pictures_and_keeps_edited_files() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("out/train")).unwrap();
    let written = desk.write("out/train/lod.cfg", "; mine").json("demo --out out --deny-warnings");
    assert_eq!(
        (desk.read("out/train/lod.cfg"), desk.read("out/day.toml")),
        ("; mine".into(), desk.read("day.toml"))
    );
    assert_eq!(written["pictures"].as_array().unwrap().len(), 6);
    assert_eq!(
        desk.json(&format!("info {}", written["route"].as_str().unwrap()))["length"],
        1500.0
    );
    for name in written["pictures"].as_array().unwrap() {
        let picture = image::open(desk.path(name.as_str().unwrap())).unwrap().into_rgb8();
        assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 2000, "{name}");
    }
}

#[test]
fn at_tier_1_the_windows_show_the_dark_box_and_not_the_sky() {
    let desk = Desk::new();
    let sky_in_windows = |level| {
        let picture = desk.picture(&format!("{SIDE} --car 1 --azimuth 90 --level {level}")).0;
        count(&image::imageops::crop_imm(&picture, 130, 55, 380, 30).to_image(), is_background)
    };
    assert!(sky_in_windows(0) > 300);
    assert_eq!(sky_in_windows(1), 0);
}

#[test]
fn the_reversed_car_faces_the_other_way_at_every_level() {
    let desk = Desk::new();
    for level in [0, 3, 4] {
        let outline = |view: &str| {
            let mut picture = desk.picture(&format!("{SIDE} --level {level} {view}")).0;
            picture
                .pixels_mut()
                .for_each(|pixel| pixel.0 = [if is_background(pixel.0) { 0 } else { 255 }; 3]);
            picture
        };
        let first = outline("--car 0 --azimuth 90");
        assert!(
            4 * differing(&first, &outline("--car 4 --azimuth 270"))
                < differing(&first, &outline("--car 4 --azimuth 90"))
        );
    }
}

#[test]
fn variables_move_doors_and_the_debug_variable_tints() {
    let desk = Desk::new();
    let side = format!("{SIDE} --car 1 --azimuth 90");
    let shut = desk.picture(&side).0;
    assert!(differing(&shut, &desk.picture(&format!("{side} --set rightDoors=1")).0) > 1000);
    let green =
        |picture| count(picture, |[red, green, blue]| green > red.max(blue).saturating_add(40));
    assert!(
        green(&desk.picture(&format!("OBND_LOD_DEBUG=1 {side} --level 1")).0)
            > 20_000 + green(&shut)
    );
}

#[test]
fn render_counts_what_check_promises() {
    let desk = Desk::new();
    let levels = desk.json("check train")["cars"][1]["levels"].clone();
    for (level, distance) in [(0, 100), (1, 130), (2, 310), (3, 500), (4, 1000), (5, 3100)] {
        let counts = desk
            .picture(&format!(
                "render train --car 1 --size 32x32 --background 000000 --distance {distance}"
            ))
            .1;
        assert_eq!(counts["triangles"], levels[level]["triangles"], "level {level}");
    }
}

#[test]
fn an_mdl_model_takes_a_level_or_a_switch_distance() {
    let desk = Desk::new();
    let triangles = |flags| {
        desk.picture(&format!("render mdl/tank-wagon.mdl --size 32x32 {flags}")).1["triangles"]
            .clone()
    };
    let [fine, coarse] = [0, 1].map(|level| {
        desk.json(&format!("info mdl/tank-wagon.mdl --level {level}"))["triangles"].clone()
    });
    assert_eq!(
        [triangles("--distance 900"), triangles("--switch 80 --distance 70")],
        [fine.clone(), fine]
    );
    assert_eq!(
        [triangles("--level 1"), triangles("--switch 80 --distance 90")],
        [coarse.clone(), coarse]
    );
}

#[test]
fn bench_times_each_preset_or_the_one_named() {
    let desk = Desk::new();
    let rows = json!(desk.json_lines("bench train --distance 250 --size 64x36 --frames 2"));
    assert_eq!(each(&rows, "preset"), ["off", "balanced", "performance", "lowend"]);
    assert!(each(&rows, "triangles").is_sorted_by(|a, b| number(a) > number(b)));
    assert_eq!(desk.json_lines("bench train --preset lowend --size 64x36 --frames 1").len(), 1);
}
