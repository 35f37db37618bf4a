//! Scene files that stand on a route.

use crate::harness::*;

const SAMPLE: &str = "Railway/Route/alder-bay.csv";

#[test]
fn a_scene_draws_what_the_same_flags_do() {
    let desk = Desk::new();
    let train = "[[train]]\npath = 'train'\nat = 630\nbackward = true";
    desk.write("a.toml", format!("route = {{ path = '{SAMPLE}', at = 600 }}\n{train}"));
    let (scene, counts) = desk.picture("render a.toml --size 160x90 --deny-warnings");
    let (flags, same) =
        desk.picture(&format!("render {SAMPLE} --size 160x90 --at 600 --train train"));
    assert_eq!((differing(&scene, &flags), &counts), (0, &same));
    assert_eq!(counts["cars"], 5);

    desk.write("b.toml", format!("route = '{SAMPLE}'"));
    let [scene, lone] =
        ["b.toml", SAMPLE].map(|target| desk.picture(&format!("render {target} --size 160x90")));
    assert_eq!(differing(&scene.0, &lone.0), 0);
}

#[test]
fn lights_and_objects_are_placed_from_the_track() {
    let desk = Desk::new();
    // A quarter circle of 200 m radius, which ends heading along +X.
    let curve = "Options.BlockLength 314.159265\n0, Track.Curve 200\n314.159265, Track.Curve 0\n900, Track.Pitch 0";
    desk.write("Railway/Route/r.csv", curve).write("red.csv", format!("{CUBE}SetColor,255,0,0"));
    let light = "type = 'spot', position = [0, 5, 0], pitch = 90, radius = 50, lumens = 900";
    desk.write(
        "a.toml",
        format!(
            "route = {{ path = 'Railway/Route/r.csv', at = 400 }}\n\
             light = [{{ at = 414.159265, {light} }}]\n\
             object = [{{ path = 'red.csv', at = 410, position = [0, 2.8, 0] }}]"
        ),
    );
    let lux =
        |point| number(&desk.json(&format!("lights a.toml --at {point}"))["lights"][0]["lux"]);
    assert!(lux("310,5,200") > 1.0 && lux("300,5,210") == 0.0);
    let [red, green, _] = desk.picture("render a.toml --size 64x36").0.get_pixel(32, 18).0;
    assert!(red > 100 && green < 20, "{red}, {green}");
}

#[test]
fn a_scenes_seed_is_used_unless_the_flag_gives_another() {
    let desk = Desk::new();
    let huts: String = (0..30).map(|_| "$Rnd(10;3000), Track.FreeObj 0;0\n").collect();
    desk.write("Railway/Object/a.csv", CUBE);
    desk.write(
        "Railway/Route/r.csv",
        format!("Structure.FreeObj(0) a.csv\n0, Track.Pitch 0\n{huts}"),
    );
    desk.write("a.toml", "route = { path = 'Railway/Route/r.csv', seed = 7, time = 18:30:00 }");
    let draws =
        |line| desk.picture(&format!("render {line} --size 32x18")).1["openbve_draws"].clone();
    assert_eq!(draws("a.toml"), draws("Railway/Route/r.csv --seed 7"));
    assert_ne!(draws("a.toml"), draws("Railway/Route/r.csv"));
    assert_eq!(draws("a.toml --seed 8"), draws("Railway/Route/r.csv --seed 8"));
}

#[test]
fn a_wrong_place_on_a_route_names_its_line_and_cause() {
    let desk = Desk::new();
    let route = format!("route = '{SAMPLE}'");
    let camera = "camera = { position = [0, 3, 0] }";
    for (first, second, why) in [
        (&*route, "train = [{ path = 'train', at = 9000 }]", "9000 is off the line"),
        (&route, "train = [{ path = 'train', at = 90, yaw = 5 }]", "not both"),
        (&route, "train = [{ path = 'train', offset = 4 }]", "with an `at`"),
        (camera, "train = [{ path = 'train', at = 90 }]", "with a `route`"),
        (camera, "route = 'scenery/tree.b3d'", "not a CSV or RW route"),
        (camera, &format!("route = {{ path = '{SAMPLE}', at = -5 }}"), "off the line"),
        (camera, &format!("route = {{ path = '{SAMPLE}', time = '9' }}"), "18:30:00"),
    ] {
        desk.write("a.toml", format!("{first}\n{second}"));
        desk.run("lights a.toml --at 0,0,0").assert_fails(1, &["a.toml:2", why]);
    }
}
