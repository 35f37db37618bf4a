use std::path::Path;

use glam::{DVec3, Vec3};
use railod_lights::{FlareShape, blackbody};
use railod_models::{Consist, Diagnostic, Scene, Severity};

use crate::support::*;

const CAMERA: &str = "camera = { position = [0, 3, 0] }\n";
const LIGHT: &str = "[[light]]\ntype = \"spot\"\nposition = [0, 6, 40]\nradius = 40\nwatts = 50\n";
const FULL: &str = r#"night = true
fog = { start = 300, end = 1_800 }
camera = { position = [0, 3, 100000.125], look_at = [0, 2, 100], fov = 30 }
[[train]]
path = "../Metro"
speed = 12
state = { leftDoors = 1, "pluginstate[21]" = true }
[[train]]
cars = [{ path = "../metro", car = 2, reversed = true }]
[[object]]
path = 'props\tree.csv'
switch = 300
[[light]]
name = "porch"
type = "spot"
position = [0, 6, 40]
radius = 40
lumens = 5000
kelvin = "candle"
inner_angle = 50
when = "speed > 1"
flare = "soft"
[[flare]]
name = "soft"
sprites = [{ shape = "ring", size = 0.1, color = "ff0000" }]
"#;

fn scene(text: impl AsRef<[u8]>) -> Result<Scene, Diagnostic> {
    loader(&[("s/a.toml", text.as_ref()), ("metro/train.dat", b""), ("s/props/tree.csv", b"")])
        .scene("s/a.toml".as_ref())
}

#[test]
fn every_table_is_read_however_the_file_is_saved() {
    for bytes in savings(FULL) {
        let scene = scene(bytes).unwrap();
        assert_eq!(
            (scene.night, scene.ground, scene.draw_distance, scene.fog.unwrap().end),
            (true, true, 2000.0, 1800.0)
        );
        assert_eq!(scene.camera.position, DVec3::new(0.0, 3.0, 100_000.125));
        assert!(matches!(&scene.trains[0].consist, Consist::Whole(path) if path == "metro"));
        assert!(
            matches!(&scene.trains[1].consist, Consist::Mixed(cars) if cars[0].car == 2 && cars[0].reversed)
        );
        assert_eq!(
            ["speedometer", "doors", "pluginstate[21]"]
                .map(|name| scene.trains[0].state.get(name).unwrap()),
            [12.0, 1.0, 1.0]
        );
        assert_eq!(
            (&*scene.objects[0].path, scene.objects[0].switch),
            (Path::new("s/props/tree.csv"), Some(300.0))
        );
        let color = scene.lights[0].light.color;
        assert!((blackbody(1500.0).y..blackbody(2200.0).y).contains(&color.y), "{color}");
        let sprite = scene.lights[0].flare.as_ref().unwrap()[0];
        assert_eq!(
            (sprite.shape, sprite.color, sprite.intensity),
            (FlareShape::Ring, Vec3::X, 1.0)
        );
    }
}

#[test]
fn a_light_can_be_blamed_later() {
    let light = &scene(FULL).unwrap().lights[0];
    let blame =
        |key| light.diagnostic(Severity::Error, key, "too wide").to_string().replace('\\', "/");
    assert_eq!(blame("inner_angle"), "s/a.toml:20: light 1 (porch): too wide");
    assert!(blame("outer_angle").starts_with("s/a.toml:13:"));
}

#[test]
fn each_fault_names_its_line_and_cause() {
    let faults = [
        ("Night = true".into(), 2, "unknown key `Night` (did you mean `night`?)"),
        ("draw_distance = inf".into(), 2, "above 0"),
        ("fog = { start = 5, end = 4 }".into(), 2, "beyond `start`"),
        ("[[object]]\npath = \"props\\q.csv\"".into(), 3, "single quotes"),
        (
            "[[object]]\npath = \"props/tre.csv\"".into(),
            3,
            "object 1: `props/tre.csv` is not found (did you mean `tree.csv`?)",
        ),
        ("[object]\npath = 1".into(), 2, "`[[object]]`"),
        ("[[train]]\npath = \"../metro\"\nposition = [1, nan, 3]".into(), 4, "3 numbers"),
        ("[[train]]\npath = \"../metro\"\nstate = { leftDors = 1 }".into(), 4, "`leftDoors`?"),
        (format!("{LIGHT}{LIGHT}lumens = 3"), 12, "light 2: give `watts` or `lumens`"),
        (format!("{LIGHT}color = \"red\""), 7, "hexadecimal"),
        (format!("{LIGHT}when = \"1 +\""), 7, "value is missing"),
        (format!("{LIGHT}car = 0"), 7, "lights.toml"),
        (LIGHT.replace("radius = 40\n", ""), 2, "light 1: `radius` is missing"),
    ];
    for (text, line, cause) in faults {
        assert_says(&[scene(format!("{CAMERA}{text}")).unwrap_err()], &[(line, cause)]);
    }
    assert!(scene("").unwrap_err().message.contains("`camera` is missing"));
}

#[test]
fn a_trains_faulty_light_is_left_out() {
    let loader = loader(&[("t/Lights.toml", format!("{LIGHT}{LIGHT}car = 1\npitch = 90"))]);
    let lights = loader.train_lights("t".as_ref());
    assert_eq!((lights.len(), lights[0].number, lights[0].car), (1, 2, Some(1)));
    assert!(loader.train_lights("other".as_ref()).is_empty());
    assert_says(&loader.take_diagnostics(), &[(1, "light 1: `car` is missing")]);
}

#[test]
fn a_spot_light_with_no_pitch_is_warned_of() {
    for (pitch, warnings) in [("", &[(3, "pitch")][..]), ("pitch = 0", &[])] {
        let loader = loader(&[("a.toml", format!("{CAMERA}{LIGHT}{pitch}"))]);
        assert_eq!(loader.scene("a.toml".as_ref()).unwrap().lights.len(), 1);
        assert_says(&loader.take_diagnostics(), warnings);
    }
}
