//! What `check` and `render` say of a train's cost in OpenBVE.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::harness::*;

/// A square that shows the texture from its top left, as far as `reach`.
fn square(side: f32, texture: &str, reach: f32) -> String {
    format!(
        "CreateMeshBuilder\nAddVertex,0,0,0\nAddVertex,0,{side},0\nAddVertex,{side},{side},0\n\
         AddVertex,{side},0,0\nAddFace,0,1,2,3\nSetTextureCoordinates,0,0,{reach}\n\
         SetTextureCoordinates,1,0,0\nSetTextureCoordinates,2,{reach},0\n\
         SetTextureCoordinates,3,{reach},{reach}\nLoadTexture,{texture}\n"
    )
}

fn paint(desk: &Desk, name: &str, side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) {
    RgbaImage::from_fn(side, side, |x, y| Rgba(texel(x, y))).save(desk.path(name)).unwrap();
}

/// Cubes of as many different colours, and so as many draws.
fn cubes(count: usize) -> String {
    (0..count).map(|red| format!("{CUBE}SetColor,{red},0,0\n")).collect()
}

fn advice(desk: &Desk, model: &str) -> Value {
    desk.json(&format!("check {model}"))["openbve"]["advice"].take()
}

#[test]
fn the_parts_add_up_to_the_full_level_and_the_cars_to_the_train() {
    let found = Desk::new().json("check train");
    let sum = |rows: &Value, field| each(rows, field).iter().map(number).sum::<f64>();
    let cars = found["cars"].as_array().unwrap();
    for car in cars {
        for field in ["openbve_draws", "triangles"] {
            assert_eq!(sum(&car["parts"], field), number(&car["levels"][0][field]), "{field}");
        }
        assert!(sum(&car["parts"], "texture_bytes") >= number(&car["levels"][0]["texture_bytes"]));
        assert_eq!(car["camera_levels"], json!([]));
    }
    let draws: f64 = cars.iter().map(|car| sum(&car["parts"], "openbve_draws")).sum();
    assert!(draws > 0.0 && number(&found["openbve"]["draws"]) == draws);
}

#[test]
fn a_file_shown_many_times_is_one_row() {
    let desk = Desk::new();
    paint(&desk, "a.png", 16, |_, _| [9, 9, 9, 255]);
    desk.write("many.csv", cubes(2) + &square(1.0, "a.png", 1.0))
        .write("once.csv", cubes(5))
        .write("car.animated", "[Include]\nonce.csv\nmany.csv\nmany.csv\nmany.csv");
    let found = &desk.json("check car.animated")["openbve"];
    let row =
        json!({"path": "many.csv", "shown": 3, "draws": 9, "triangles": 78, "texture_bytes": 1364});
    assert_eq!((&found["parts"][0], &found["draws"]), (&row, &json!(14)));
    let row = json!({"path": "a.png", "shown": 3, "draws": 3, "triangles": 6, "texture_bytes": 1364,
        "size": [16, 16], "texels_per_metre": 16});
    assert_eq!(found["textures"], json!([row]));
    let text = desk.run("check car.animated --parts").stdout;
    assert!(text.contains("body       2  many.csv"), "{text}");
}

#[test]
fn a_cars_own_levels_are_found_and_render_counts_the_one_that_shows() {
    let desk = Desk::new();
    desk.write("near.csv", cubes(7)).write("far.csv", cubes(2)).write(
        "car.animated",
        "[Object]\nStates = near.csv\nStateFunction = if[cameraDistance < 25, 0, -1]\n\
         [Object]\nStates = far.csv\nStateFunction = if[cameraDistance > 25 & cameraDistance <= 412.5, 0, -1]",
    );
    let levels = &desk.json("check car.animated")["cars"][0]["camera_levels"];
    assert_eq!(each(levels, "from"), [0.0, 25.0, 412.5]);
    assert_eq!(each(levels, "openbve_draws"), [7, 2, 0]);
    assert_eq!(each(levels, "triangles"), [84, 24, 0]);
    assert!(desk.run("check car.animated").stdout.contains("412.5 m"));
    for (flags, draws) in [("--distance 20", 7), ("--distance 400 --preset lowend", 2)] {
        let (_, counts) = desk.picture(&format!("render car.animated --size 32x32 {flags}"));
        assert_eq!(counts["openbve_draws"], draws, "{flags}");
    }
}

#[test]
fn render_counts_night_textures_and_scenery_that_is_behind_the_camera() {
    let desk = Desk::new();
    paint(&desk, "day.png", 2, |_, _| [9, 9, 9, 255]);
    paint(&desk, "night.png", 2, |_, _| [1, 1, 1, 255]);
    let object = |z: i32| format!("[[object]]\npath = 'sign.csv'\nposition = [0, 0, {z}]\n");
    desk.write("sign.csv", square(1.0, "day.png,night.png", 1.0)).write(
        "street.toml",
        format!(
            "draw_distance = 300\n[camera]\nposition = [0, 1, 0]\nlook_at = [0, 1, 9]\n{}",
            [20, -20, 900].map(object).concat()
        ),
    );
    let draws =
        |flags| desk.picture(&format!("render street.toml {flags}")).1["openbve_draws"].take();
    assert_eq!(["--size 32x32", "--size 32x32 --night"].map(draws), [2, 4]);
}

#[test]
fn a_file_in_the_trap_is_named_with_what_it_costs() {
    let desk = Desk::new();
    desk.write("big.csv", CUBE.repeat(1_700)).write("less.csv", CUBE.repeat(1_600));
    let found = advice(&desk, "big.csv");
    assert_eq!(each(&found, "kind"), ["unjoined"]);
    assert_eq!(found[0]["problem"], "10,200 faces take 10,200 draws, and would take 1 if joined");
    assert_eq!(found[0]["paste"], "[Include]\nbig_1.csv\nbig_2.csv");
    assert_eq!(advice(&desk, "less.csv"), json!([]));
}

#[test]
fn a_texture_that_is_see_through_for_nothing_is_named_and_a_window_is_not() {
    let desk = Desk::new();
    let grey = |alpha: u8| [9, 9, 9, alpha];
    paint(&desk, "stray.png", 64, |x, y| grey(if (x, y) == (5, 7) { 0 } else { 255 }));
    // Too faint and too small to show in what is held of a large image.
    paint(&desk, "large.png", 1024, |x, y| grey(if (x, y) == (901, 707) { 240 } else { 255 }));
    paint(&desk, "almost.png", 64, |_, _| grey(253));
    paint(&desk, "window.png", 64, |x, _| grey(if x > 40 { 0 } else { 255 }));
    paint(&desk, "keyed.png", 64, |x, y| if x + y == 0 { [0, 0, 255, 255] } else { grey(255) });
    let said = |name: &str, reach: f32| {
        let key = "SetDecalTransparentColor,0,0,255";
        advice(desk.write("a.csv", square(1.0, name, reach) + key), "a.csv")[0].clone()
    };
    for (name, reach, words) in [
        ("stray.png", 1.0, "1 texel, from x 5, y 7"),
        ("large.png", 1.0, "1 texel, from x 901, y 707"),
        ("almost.png", 1.0, "short of solid"),
        ("window.png", 0.5, "no face shows"),
    ] {
        let found = said(name, reach);
        assert!(found["problem"].as_str().unwrap().contains(words), "{found}");
        assert_eq!(found["paste"], format!("mogrify -alpha off \"{name}\""));
        assert_eq!((&found["kind"], &found["saves_draws"]), (&json!("stray_texel"), &json!(1)));
    }
    assert_eq!(said("keyed.png", 1.0)["fix"], "Take its colour key, 0, 0, 255, out of a.csv");
    assert_eq!(said("window.png", 1.0), json!(null));
    paint(&desk, "twin.png", 64, |_, _| grey(253));
    let twins = square(1.0, "almost.png", 1.0) + &square(1.0, "twin.png", 1.0);
    let found = advice(desk.write("a.csv", twins), "a.csv");
    assert_eq!(found[0]["paste"].as_str().unwrap().lines().count(), 2);
    // The window shows only where the file also has a key.
    paint(&desk, "both.png", 64, |x, y| [9, 9, y as u8, if x > 40 { 0 } else { 255 }]);
    let both = square(1.0, "both.png", 0.5) + &square(1.0, "both.png", 1.0);
    let found = advice(desk.write("a.csv", both + "SetDecalTransparentColor,9,9,60"), "a.csv");
    assert_eq!(found, json!([]));
}

#[test]
fn a_texture_is_too_dense_only_if_it_is_so_on_most_of_its_area() {
    let desk = Desk::new();
    paint(&desk, "a.png", 512, |_, _| [9, 9, 9, 255]);
    let label = square(0.15, "a.png", 1.0);
    let found = advice(desk.write("a.csv", &label), "a.csv");
    assert_eq!(each(&found, "paste"), ["mogrify -resize 128x128 \"a.png\""]);
    assert_eq!(found[0]["saves_bytes"], 4 * (512 * 512 + 256 * 256));
    let with_wall = label.repeat(9) + &square(2.0, "a.png", 1.0);
    assert_eq!(advice(desk.write("a.csv", with_wall), "a.csv"), json!([]));
}

#[test]
fn a_copy_of_a_texture_is_named_and_an_odd_name_enters_no_command() {
    let desk = Desk::new();
    let names = ["$HOME.png", "b.png"];
    names.iter().for_each(|name| paint(&desk, name, 512, |_, _| [9, 9, 9, 255]));
    let found = advice(desk.write("a.csv", names.map(|it| square(0.1, it, 1.0)).concat()), "a.csv");
    assert_eq!(each(&found, "kind"), ["dense_texture", "duplicate_texture"]);
    assert_eq!((&found[0]["path"], &found[0]["paste"]), (&json!(names[0]), &json!(null)));
}

#[test]
fn the_pasted_fix_for_an_interior_saves_what_it_says() {
    let desk = Desk::new();
    let shell = "[Include]\nshell.csv\n";
    let switched = "[Object]\nStates = interior.csv\nStateFunction = 0 * leftDoors";
    desk.write("shell.csv", "CreateMeshBuilder\nCube,1.5,2,9")
        .write("interior.csv", cubes(20))
        .write("car.animated", format!("{shell}interior.csv"));
    let found = advice(&desk, "car.animated");
    assert_eq!((&found[0]["kind"], &found[0]["saves_draws"]), (&json!("always_drawn"), &json!(20)));
    desk.write("car.animated", format!("{shell}{}", found[0]["paste"].as_str().unwrap()));
    let mended = desk.json("check car.animated --deny-warnings");
    assert_eq!(each(&mended["cars"][0]["camera_levels"], "openbve_draws"), [21, 1]);
    assert_eq!(mended["openbve"]["advice"], json!([]));
    let found = advice(desk.write("car.animated", format!("{shell}{switched}")), "car.animated");
    assert_eq!(found[0]["paste"], "StateFunction = if[cameraDistance < 120, 0 * leftDoors, -1]");
}
