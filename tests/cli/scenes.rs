//! Scene files, and `lights`.

use crate::harness::*;

const CAMERA: &str = "camera = { position = [0, 3, 0], look_at = [0, 2, 100] }\n";

#[test]
fn the_worked_example_comes_out() {
    let desk = Desk::new();
    let light = "[[light]]\ntype = 'point'\nposition = [0, 0, 10]\nradius = 1000\nsource = 'LED'\nwatts = 2500\nkelvin = 'candle'";
    desk.write("a.toml", format!("{CAMERA}{light}"));
    let at = |point| desk.json(&format!("lights a.toml --at {point}"))["lights"][0].clone();
    let (near, far) = (at("0,0,10"), at("-400,0,10"));
    assert!(
        (number(&near["brightness"]) - 1.607).abs() < 5e-4
            && (number(&far["brightness"]) - 0.643).abs() < 5e-4
    );
    assert!(
        (number(&far["lux"]) * 4.0 * std::f64::consts::PI * 160_000.0 / 200_000.0 - 1.0).abs()
            < 1e-3
    );
    assert!(
        far["flux"] == 200_000.0
            && far["selected"] == true
            && (number(&far["color"][1]) - 0.133).abs() < 0.01
    );
    desk.run("lights a.toml --at 0,0,0 --deny-warnings").assert_fails(1, &["light 1", "200000"]);
}

#[test]
fn the_budget_takes_the_nearest_lights() {
    let desk = Desk::new();
    let lights = (0..300).map(|n| {
        format!(
            "[[light]]\ntype = 'point'\nposition = [0, 3, {}]\nradius = 5\nlumens = 90\n",
            310 - n
        )
    });
    desk.write("a.toml", CAMERA.to_owned() + &lights.collect::<String>());
    let selected = each(&desk.json("lights a.toml --at 0,0,0")["lights"], "selected");
    assert!(selected.iter().enumerate().all(|(n, selected)| selected == (n >= 300 - 256)));
    assert_eq!(desk.picture("render a.toml --size 32x18 --budget max").1["lights"], 300);
}

#[test]
fn the_night_station_shows_every_shape() {
    let lights = Desk::new().json("lights night.toml --at 0,0,0 --deny-warnings")["lights"].clone();
    for shape in ["point", "spot", "line", "area", "circle", "projected"] {
        assert!(
            lights
                .as_array()
                .unwrap()
                .iter()
                .any(|light| light["type"] == shape && light["selected"] == true),
            "{shape}"
        );
    }
}

#[test]
fn a_wrong_light_is_named_with_its_line_and_cause() {
    let desk = Desk::new();
    for (keys, words) in [
        ("type = 'spto'\nradius = 9", &["a.toml:5", "`spot`"][..]),
        ("type = 'spot'\nradius = -9", &["a.toml:6", "radius"]),
        ("type = 'spot'\nradius = 9\nsource = 'gas'", &["a.toml:7", "halogen"]),
        (
            "type = 'spot'\nradius = 9\ninner_angle = 50\nouter_angle = 20",
            &["a.toml:7", "inner angle"],
        ),
        ("type = 'spot'\nradius = 9\nflare = 'headligth'", &["a.toml:7", "`headlight`"]),
        ("type = 'spot'\nradius = 9\nkelvin = 300", &["a.toml:7", "12000"]),
        ("type = 'projected'\nradius = 9", &["a.toml:5", "texture"]),
        ("type = 'projected'\nradius = 9\ntexture = 'gone.png'", &["a.toml:7", "gone.png"]),
    ] {
        desk.write("a.toml", format!("{CAMERA}[[light]]\nposition = [0, 0, 0]\nwatts = 5\n{keys}"));
        desk.run("lights a.toml --at 0,0,0").assert_fails(1, &[words, &["light 1"]].concat());
    }
}

#[test]
fn a_wrong_scene_names_its_line_and_cause() {
    let desk = Desk::new();
    for (table, words) in [
        ("[[train]]\nposition = [0, 0, 9]\npath = 'scenery'", &["a.toml:4", "train.dat"][..]),
        ("[[train]]\npath = 'train'\nposition = [0, 0, 9]\noccupied = 5", &["a.toml:5", "car 4"]),
        (
            "[[train]]\nposition = [0, 0, 9]\ncars = [{ path = 'train', car = 7 }]",
            &["a.toml:4", "car 4"],
        ),
        ("[[object]]\npath = 'scenery/tree.b3d'\npositon = [0, 0, 9]", &["a.toml:4", "`position`"]),
    ] {
        desk.write("a.toml", format!("{CAMERA}{table}"))
            .run("render a.toml --out a.png")
            .assert_fails(1, words);
    }
}

#[test]
fn a_mixed_consist_and_an_occupied_car_draw_at_their_own_levels() {
    let desk = Desk::new();
    let cars = "cars = [{ path = 'train', car = 2, reversed = true }, { path = 'train', car = 1 }]";
    desk.write(
        "a.toml",
        format!("{CAMERA}[[train]]\n{cars}\nposition = [0, 0, 500]\noccupied = 0"),
    );
    let found = desk.json("check train")["cars"].clone();
    let triangles = |car: usize, level: usize| number(&found[car]["levels"][level]["triangles"]);
    assert_eq!(
        number(&desk.picture("render a.toml --size 32x18").1["triangles"]),
        triangles(2, 0) + triangles(1, 3)
    );
}
