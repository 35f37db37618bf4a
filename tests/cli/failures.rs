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
fn control_characters_in_names_do_not_reach_the_terminal() {
    let desk = Desk::new();
    let name = "a\x1b[2J\u{9b}\x07.csv";
    desk.write(name, format!("{CUBE}LoadTexture,\x1b]0;x\x07.png\nOdd\u{9b}1m,1"));
    for line in [
        format!("info {name}"),
        format!("check {name} --parts"),
        format!("info {name} --json"),
        format!("check no{name}"),
    ] {
        let run = desk.run(&format!("CLICOLOR_FORCE=1 {line}"));
        let all = run.stdout + &run.stderr;
        assert!(
            all.contains(".csv")
                && !["\x1b[2J", "\x1b]", "\u{9b}", "\x07"].iter().any(|code| all.contains(code)),
            "{all:?}"
        );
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
