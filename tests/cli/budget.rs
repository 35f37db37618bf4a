//! `bake --texture-budget`.

use std::fs;

use image::{Rgb, RgbImage};
use serde_json::json;

use crate::harness::*;

/// A train of one box, too plain to bake, whose sides show two pictures. Its panel shows the second.
fn desk() -> Desk {
    let desk = Desk::new();
    fs::create_dir(desk.path("t")).unwrap();
    let side = |x: f32, name: &str| {
        let check = |x: u32, y: u32| Rgb([255 * ((x / 2 + y / 2) % 2) as u8, name.len() as u8, 0]);
        RgbImage::from_fn(256, 256, check).save(desk.path(&format!("t/{name}"))).unwrap();
        format!(
            "[MeshBuilder]\nVertex {x}, 1, -3\nVertex {x}, 3, -3\nVertex {x}, 3, 3\nVertex {x}, 1, 3\n\
             Face2 0, 1, 2, 3\nCoordinates 1, 0, 1\nCoordinates 2, 1, 1\nCoordinates 3, 1, 0\nLoad {name}\n"
        )
    };
    desk.write("t/car.b3d", side(-1.0, "side.png") + &side(1.0, "panel.png"))
        .write("t/train.dat", "OPENBVE\n#CAR\n40\n1\n40\n0\n6\n")
        .write("t/extensions.cfg", "[Car0]\nObject = car.b3d\n")
        .write("t/panel2.cfg", "[This]\nDaytimeImage = panel.png\n");
    desk
}

#[test]
fn a_copy_keeps_to_its_budget_and_spares_the_cab_and_the_original() {
    let desk = desk();
    let width = |name| image::image_dimensions(desk.path(name)).unwrap().0;
    let found = &desk.json("bake t --for openbve --out copy --texture-budget 0.4")["textures"];
    assert_eq!(each(&found["shrunk"], "to"), [json!([64, 64])]);
    assert_eq!(["copy/side.png", "copy/panel.png", "t/side.png"].map(width), [64, 256, 256]);
    assert!(number(&found["error"]) > 0.01, "{found}");
    let checked = desk.json("check copy --deny-warnings");
    assert_eq!(checked["openbve"]["texture_bytes"], found["after"]);
    assert!(number(&found["after"]) <= 400_000.0);
}

#[test]
fn a_budget_that_is_ample_changes_nothing_and_one_too_small_gets_a_warning() {
    let desk = desk();
    let found = &desk.json("bake t --for openbve --out a --texture-budget 1")["textures"];
    assert_eq!((&found["shrunk"], &found["error"]), (&json!([]), &json!(0.0)));
    let run = desk.run("bake t --for openbve --out b --texture-budget 0.1");
    assert!(run.code == 0 && run.stderr.contains("over the budget of 0.1 MB"), "{}", run.stderr);
    assert!(run.stdout.contains("Shrank 1 texture"), "{}", run.stdout);
    desk.run("bake t --texture-budget 1").assert_fails(2, &["--for openbve"]);
}
