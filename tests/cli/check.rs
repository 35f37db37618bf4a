//! `info`, `check` and `trace`, which need no adapter.

use serde_json::json;

use crate::harness::*;

#[test]
fn info_has_a_line_for_each_file_even_a_missing_one() {
    let desk = Desk::new();
    desk.write("cube.csv", format!("{CUBE}SetEmissiveColor,9,9,9"))
        .write("empty.csv", "CreateMeshBuilder");
    let run = desk.run("info cube.csv gone.b3d empty.csv --json");
    let [cube, gone, empty] = &run.json_lines()[..] else { panic!("{}", run.stdout) };
    let expected = json!({"path": "cube.csv", "parts": 1, "faces": 6, "lit_faces": 6, "triangles": 12, "area": 24.0,
        "min": [-1.0, -1.0, -1.0], "max": [1.0, 1.0, 1.0], "textures": 0, "diagnostics": []});
    assert_eq!(cube, &expected);
    assert_eq!(
        (run.code, &gone["diagnostics"][0]["severity"], &empty["min"]),
        (1, &json!("error"), &json!(null))
    );
}

#[test]
fn info_picks_an_mdl_level() {
    let desk = Desk::new();
    let triangles = |level| {
        number(&desk.json(&format!("info mdl/tank-wagon.mdl --level {level}"))["triangles"])
    };
    assert!(triangles(0) > 3.0 * triangles(1));
    desk.run("info mdl/tank-wagon.mdl --level 2").assert_fails(1, &["no level 2"]);
}

#[test]
fn the_sample_is_clean_and_each_level_is_cheaper() {
    let found = Desk::new().json("check train --deny-warnings");
    assert_eq!((&found["preset"], &found["diagnostics"]), (&json!("balanced"), &json!([])));
    assert_eq!(each(&found["cars"], "reversed"), [false, false, false, false, true]);
    let car = &found["cars"][0];
    assert_eq!(
        each(&car["levels"], "kind"),
        ["full", "tier1", "tier2", "model", "standin", "none"]
    );
    assert!(each(&car["levels"], "triangles").is_sorted_by(|a, b| number(a) > number(b)));
    for tier in [0, 1, 2] {
        let kept = each(&car["parts"], "hidden_from")
            .iter()
            .filter(|from| from.as_u64().is_none_or(|from| from > tier))
            .count();
        assert_eq!(car["levels"][tier as usize]["parts"], kept);
    }
}

#[test]
fn check_underlines_a_fault_and_says_what_was_meant() {
    let desk = Desk::new();
    desk.write("box.csv", CUBE)
        .write("try.cfg", "[Default]\nKeepLigts = false\nLevel = 200, Far.b3d\n");
    let run = desk.run("check box.csv --lod-cfg try.cfg");
    insta::assert_snapshot!(run.stdout);
    assert_eq!(
        (run.code, desk.run("check box.csv --lod-cfg try.cfg --deny-warnings").code),
        (0, 1)
    );
}

#[test]
fn repeated_warnings_are_grouped_and_a_rare_one_is_not_lost_among_them() {
    let desk = Desk::new();
    let mut includes = String::from("[Include]\n");
    for n in 0..200 {
        let typo = if n == 150 { "Cub,1" } else { "" };
        let faults = format!("LoadTexture,gone{}.png\nAddFace,0,1,{}\n{typo}", n / 50, 10 + n);
        desk.write(&format!("{n}.csv"), format!("{CUBE}{faults}"));
        includes += &format!("{n}.csv\n");
    }
    let run = desk.write("car.animated", includes).run("check car.animated --deny-warnings");
    let count = |text: &str, part| text.matches(part).count();
    assert!(run.code == 1 && run.stdout.lines().count() < 60, "{}", run.stdout);
    assert_eq!(count(&run.stdout, "199 more like this, in 199 files"), 2);
    for part in ["did you mean `Cube`?", "gone1.png", "gone2.png", "gone3.png", "401 warnings"] {
        assert!(run.stdout.contains(part), "{part}");
    }
    assert_eq!(count(&desk.run("check car.animated --all-messages").stdout, "warning: "), 401);
    assert_eq!(each(&desk.json("check car.animated")["diagnostics"], "line").len(), 401);
}

#[test]
fn a_level_beyond_none_gets_a_warning() {
    let desk = Desk::new();
    desk.write("box.csv", CUBE);
    let cases = [
        ("Level = 300, @none\nLevel = 600, box.csv", "balanced", vec![3]),
        ("Level = 600, @standin\nLevel = 300, @none", "balanced", vec![2]),
        ("Level = 600, @none\nLevel = 300, @standin\nLevel = 900, @none", "balanced", vec![]),
        ("Level = 300, @none\nLevel = 300, @standin", "balanced", vec![]),
        ("Level = 400!, @standin\nLevel = 600, @none", "balanced", vec![]),
        ("Level = 400!, @standin\nLevel = 600, @none", "lowend", vec![2]),
    ];
    for (levels, preset, lines) in cases {
        desk.write("lod.cfg", format!("[Default]\n{levels}"));
        let found = desk.json(&format!("check box.csv --preset {preset}"));
        let warned: Vec<_> = (found["diagnostics"].as_array().unwrap().iter())
            .filter(|said| said["severity"] == "warning")
            .inspect(|said| assert!(said["message"].as_str().unwrap().contains("follows `@none`")))
            .map(|said| said["line"].as_u64().unwrap())
            .collect();
        assert_eq!(warned, lines, "{levels}");
    }
}

#[test]
fn a_beam_with_no_pitch_gets_a_warning() {
    let desk = Desk::new();
    desk.write("box.csv", CUBE);
    let cases = [
        ("type = 'spot'", 1),
        ("type = 'area'\nyaw = 90", 1),
        ("type = 'spot'\npitch = 0", 0),
        ("type = 'point'", 0),
        ("type = 'line'\ninner_angle = 180", 0),
    ];
    for (keys, warnings) in cases {
        let light = "[[light]]\ncar = 0\nposition = [0, 1, 2]\nradius = 9\nwatts = 5";
        let found = desk.write("lights.toml", format!("{light}\n{keys}")).json("check box.csv");
        let said = each(&found["diagnostics"], "message");
        assert_eq!(said.len(), warnings, "{keys}");
        assert!(said.iter().all(|text| text.as_str().unwrap().contains("no `pitch`")));
    }
}

#[test]
fn the_preset_comes_from_the_flag_then_the_variable_then_the_options() {
    let desk = Desk::new();
    desk.write("on.cfg", "[Quality]\r\nlevelOfDetail = Performance\r\n")
        .write("silent.cfg", "[quality]\n")
        .write("box.csv", CUBE);
    for (line, preset) in [
        ("OBND_LOD=lowend check box.csv --options on.cfg --preset off", "off"),
        ("OBND_LOD=lowend check box.csv --options on.cfg", "lowend"),
        ("check box.csv --options on.cfg", "performance"),
        ("check box.csv --options silent.cfg", "off"),
    ] {
        assert_eq!(desk.json(line)["preset"], preset, "{line}");
    }
    desk.run("OBND_LOD=fast check box.csv").assert_fails(1, &["OBND_LOD", "fast"]);
}

#[test]
fn the_test_scale_and_the_dump_come_from_the_environment() {
    let desk = Desk::new();
    let found = desk.json("OBND_TEST_LOD_SCALE=0.5 OBND_LOD_DUMP=parts.tsv check train");
    assert_eq!(each(&found["cars"][0]["levels"], "from")[..3], [0.0, 60.0, 150.0]);
    assert!(
        desk.read("parts.tsv")
            .lines()
            .any(|line| line.starts_with("train\t4\tInterior/Bay.b3d\tinterior\t"))
    );
}

#[test]
fn files_saved_other_ordinary_ways_give_the_same_result() {
    let desk = Desk::new();
    let clean = desk.json("check train");
    for name in
        ["train/lod.cfg", "train/extensions.cfg", "train/Cab.animated", "train/Body/CabShell.b3d"]
    {
        let text = desk.read(name).to_uppercase().replace(" = ", "\t=\t").replace('\n', "\r\n\r\n");
        desk.write(
            name,
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        );
    }
    assert_eq!(desk.json("check train"), clean);
}

#[test]
fn trace_shows_dwell_hysteresis_fades_zoom_and_the_occupied_car() {
    let desk = Desk::new();
    let path = "time,distance,fov,occupied\n0,100\n1,125\n1.175,125\n1.3,400\n2,110\n3,107\n4,1000,3\n5,1000\n5.1,1000,45,1\n";
    let steps = json!(
        desk.write("box.csv", CUBE)
            .write("path.csv", path)
            .json_lines("trace box.csv --path path.csv")
    );
    assert_eq!(each(&steps, "level"), [0, 1, 1, 1, 1, 0, 0, 3, 0]);
    assert_eq!(
        (&steps[2]["fading_from"], &steps[8]["fading_from"], &steps[8]["fade"]),
        (&json!(0), &json!(null), &json!(1.0))
    );
    assert!((number(&steps[2]["fade"]) - 0.5).abs() < 0.01);
    assert_eq!((&steps[7]["kind"], &steps[8]["animated"]), (&json!("standin"), &json!(true)));
}

#[test]
fn a_trains_own_file_stands_for_it_and_a_model_in_its_folder_does_not() {
    let desk = Desk::new();
    desk.write("train/train.dat", "OPENBVE\n#CAR\n40\n1\n");
    let has_a_model = |path| {
        each(&desk.json(&format!("check {path}"))["cars"][0]["levels"], "kind")
            .contains(&json!("model"))
    };
    assert_eq!(
        ["train", "train/train.dat", "train/Car0.animated"].map(has_a_model),
        [true, true, false]
    );
}

#[test]
fn completions_name_the_commands() {
    assert!(Desk::new().run("completions bash").stdout.contains("--lod-cfg"));
}
