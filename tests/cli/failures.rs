//! Bad input, bad usage, and a machine that lets us down.

use crate::harness::*;

#[test]
fn a_folder_that_is_not_a_train_gets_one_line() {
    let run = Desk::new().run("check scenery");
    run.assert_fails(1, &["train.dat"]);
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
}

#[test]
fn a_machine_with_no_adapter_gets_one_line_and_can_still_check() {
    let desk = Desk::new();
    let run = desk.run("WGPU_BACKEND=noop render train --out a.png");
    run.assert_fails(1, &["no graphics adapter", "mesa-vulkan-drivers"]);
    assert_eq!((run.stderr.lines().count(), desk.path("a.png").exists()), (1, false));
    assert_eq!(desk.run("WGPU_BACKEND=noop check train").code, 0);
}

#[test]
fn bad_usage_exits_with_2() {
    let desk = Desk::new();
    for (line, word) in [
        ("render train --out a.png --size 0x5", "1280x720"),
        ("render train --out a.png --distance nan", "a number"),
        ("render train --out train/Power.b3d", ".png"),
        ("render day.toml --out a.png --car 1", "its own camera"),
        ("check train --set leftDors=1", "leftDoors"),
        ("check train --encoding klingon", "shift_jis"),
        ("lights night.toml --at 1,2", "three numbers"),
    ] {
        desk.run(line).assert_fails(2, &[word]);
    }
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused() {
    let desk = Desk::new();
    desk.write("empty.toml", "camera = { position = [0, 0, 0] }").write("box.csv", CUBE);
    desk.write("path.csv", "time,distance\n0,1");
    for (line, flag) in [
        ("check train --set leftDoors=1", "--set"),
        ("trace train --path path.csv --set leftDoors=1", "--set"),
        ("check train --switch 50", "--switch"),
        ("trace box.csv --path path.csv --switch 50", "--switch"),
        ("render box.csv --out a.png --switch 50", "--switch"),
        ("lights night.toml --at 0,0,0 --switch 50", "--switch"),
        ("check mdl/tank-wagon.mdl --switch 50 --lod-cfg train/lod.cfg", "--lod-cfg"),
        ("render empty.toml --out a.png --set speed=1", "--set"),
        ("render empty.toml --out a.png --level 0", "--level"),
        ("lights empty.toml --at 0,0,0 --lod-cfg train/lod.cfg", "--lod-cfg"),
        ("completions bash --json", "--json"),
        #[cfg(feature = "view")]
        ("view --json", "--json"),
    ] {
        desk.run(line).assert_fails(2, &[&format!("{flag} would have no effect")]);
    }
    assert!(!desk.path("a.png").exists());
    assert!(!desk.run("check --help").stdout.contains("--set"));

    let off = desk.run("check train --preset off --lod-cfg train/lod.cfg --deny-warnings");
    assert!(off.code == 0 && off.stderr.contains("preset is off"), "{}", off.stderr);
}

#[test]
fn demo_tells_the_faults_of_an_edited_scene() {
    let desk = Desk::new();
    let camera = "camera = { position = [0, 0, 0] }\n";
    let light = "[[light]]\ntype = 'spot'\nposition = [0, 0, 9]\nradius = 9\nwatts = 5";
    desk.write("day.toml", camera).write("night.toml", format!("{camera}{light}"));
    desk.run("demo --out . --deny-warnings").assert_fails(1, &["night.toml:3", "no `pitch`"]);
}

#[test]
fn bench_times_the_preset_in_an_options_file() {
    let desk = Desk::new();
    desk.write("box.csv", CUBE).write("options.cfg", "[quality]\nlevelOfDetail = lowend");
    let rows = desk.json_lines("bench box.csv --frames 1 --size 8x8 --options options.cfg");
    assert_eq!(each(&rows.into(), "preset"), ["lowend"]);
}

#[test]
fn a_car_or_level_that_is_not_there_is_named() {
    let desk = Desk::new();
    desk.run("render train --out a.png --car 9").assert_fails(1, &["no car 9", "car 4"]);
    desk.run("render train --out a.png --level 9").assert_fails(1, &["no level 9"]);
    desk.run("check train --lod-cfg gone.cfg").assert_fails(1, &["gone.cfg"]);
    desk.run("render train --out a.png --size 90000x10").assert_fails(1, &["pixels"]);
}

#[test]
fn a_missing_model_or_texture_is_a_located_warning_and_the_train_still_renders() {
    let desk = Desk::new();
    std::fs::remove_file(desk.path("train/Power.b3d")).unwrap();
    desk.write("train/Textures/Door.png", "not a picture");
    let found = desk.json("check train");
    assert!(each(&found["diagnostics"], "severity").iter().all(|severity| severity == "warning"));
    assert!(each(&found["diagnostics"], "line").iter().all(|line| line.is_u64()));
    for file in ["extensions.cfg", "LeftLeaf.b3d"] {
        assert!(
            each(&found["diagnostics"], "file")
                .iter()
                .any(|named| named.as_str().unwrap().ends_with(file)),
            "{file}"
        );
    }
    assert_eq!(desk.picture("render train --size 64x64").1["cars"], 5);
}

#[cfg(unix)]
#[test]
fn control_and_direction_characters_reach_neither_the_terminal_nor_the_report() {
    const MARKS: &str = "\u{9b}\x07\u{61c}\u{200e}\u{200f}\u{2028}\u{202e}\u{2067}";
    let is_plain = |text: &str| {
        !text.contains("\x1b[2J")
            && !text.contains("\x1b]")
            && !text.contains(|c| MARKS.contains(c))
    };
    let desk = Desk::new();
    let name = format!("a\x1b[2J{MARKS}.csv");
    let textures: String = (0..5).map(|n| format!("LoadTexture,\x1b]0{MARKS}{n}.png\n")).collect();
    desk.write(&name, format!("{CUBE}{textures}{MARKS}Odd{MARKS}1m,1\nScale,{MARKS},x{MARKS}"));
    for line in [
        format!("info {name}"),
        format!("check {name} --parts"),
        format!("info {name} --json"),
        format!("check no{name}"),
        format!("info --{name}"),
        format!("check train --set {name}=1"),
        #[cfg(feature = "bake")]
        format!("check {name} --report page.html"),
    ] {
        let run = desk.run(&format!("CLICOLOR_FORCE=1 {line}"));
        let all = run.stdout + &run.stderr;
        assert!(all.contains(".csv") && is_plain(&all), "{all:?}");
    }
    if cfg!(feature = "bake") {
        let page = desk.read("page.html");
        assert!(page.contains("4 more like this") && is_plain(&page) && !page.contains('\x1b'));
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::{Command, Stdio};

    use super::*;

    /// Runs under limits that a shell sets.
    fn limited(desk: &Desk, limits: &str, line: &str) -> Run {
        let script = format!("trap '' XFSZ; ulimit {limits}; exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_railod")]).current_dir(desk.path(""));
        // The limits are for railod: they must not fail the driver's cache, or grow with the number of cores.
        shell
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .env("RAYON_NUM_THREADS", "2")
            .output()
            .unwrap()
            .into()
    }

    #[test]
    fn routes_without_end_are_refused_within_a_gigabyte() {
        let desk = Desk::new();
        for depth in 0..40 {
            let twice = format!("$Include(d{})\n", depth + 1).repeat(2);
            desk.write(&format!("Railway/Route/d{depth}"), twice);
        }
        desk.write("Railway/Route/d40", "Track.Pitch 0\n");
        for (text, why) in [
            ("$Include(r.csv)", "includes itself"),
            ("$Include(d0)", "over the limit"),
            ("1e12, Track.Pitch 0", "in a track position"),
            ("Options.BlockLength 1e-9", "a block's length"),
        ] {
            desk.write("Railway/Route/r.csv", format!("0, Track.Pitch 0\n{text}\n"));
            limited(&desk, "-v 1000000", "check Railway/Route/r.csv").assert_fails(1, &[why]);
        }
    }

    #[test]
    fn a_closed_pipe_ends_quietly() {
        let desk = Desk::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::from(
            desk.command("check train --parts")
                .stdout(writer)
                .stderr(Stdio::piped())
                .output()
                .unwrap(),
        );
        assert_eq!((run.code, &*run.stderr), (0, ""));
    }

    #[test]
    fn a_full_disk_is_an_error_and_leaves_the_old_file_whole() {
        let desk = Desk::new();
        limited(&desk, "-f unlimited", "check train > /dev/full")
            .assert_fails(1, &["cannot write", "No space"]);
        let before = std::fs::read_dir(desk.write("old.png", "old").path("")).unwrap().count();
        limited(&desk, "-f 8", "render day.toml --size 320x180 --out old.png")
            .assert_fails(1, &["cannot write old.png"]);
        assert_eq!(
            (&*desk.read("old.png"), std::fs::read_dir(desk.path("")).unwrap().count()),
            ("old", before)
        );
    }

    #[test]
    fn files_that_would_grow_without_bound_are_refused_within_a_gigabyte() {
        let desk = Desk::new();
        desk.write("self.animated", "[Include]\nself.animated\nself.animated")
            .write("30.animated", "[Include]\ncube.csv");
        let mut mdl = String::from("Component c30\nSphere\nEndSphere\nEndComponent\n");
        for n in 0..30 {
            desk.write(
                &format!("{n}.animated"),
                format!("[Include]\n{0}.animated\n{0}.animated", n + 1),
            );
            let refer = format!("Refer\nComponent c{}\nEndRefer\n", n + 1);
            mdl += &format!(
                "Component c{n}\n{}{refer}{refer}EndComponent\n",
                if n == 0 { "Root\n" } else { "" }
            );
        }
        desk.write("cube.csv", CUBE)
            .write("twice.mdl", mdl)
            .write("sides.csv", "CreateMeshBuilder\nCylinder,2000000000,1,1,1");
        desk.write("count.x", "xof 0302txt 0032\nMesh { 2000000000; 0;0;0;; }");
        desk.write("stars.cfg", format!("[Parts]\nKeep = {}x", "**/*a".repeat(400)));
        desk.write("train.dat", "OPENBVE\n#CAR\n40\n1000");
        desk.write(
            "yard.toml",
            "camera = { position = [0, 0, 0] }\n".to_owned()
                + &"[[train]]\npath = '.'\n".repeat(9000),
        );
        assert!(Command::new("mkfifo").arg(desk.path("pipe.csv")).status().unwrap().success());
        for (line, word) in [
            ("info self.animated", "itself"),
            ("info 0.animated", "limit"),
            ("info twice.mdl", "limit"),
            ("info sides.csv", "limit"),
            ("info count.x", "2000000000"),
            ("lights yard.toml --at 0,0,0", "limit of 250000 cars"),
            ("info pipe.csv", "regular"),
            ("check train --lod-cfg stars.cfg --json", "pattern"),
        ] {
            limited(&desk, "-v 1000000", &format!("{line} --deny-warnings"))
                .assert_fails(1, &[word]);
        }
    }
}
