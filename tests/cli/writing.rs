//! No command loses an author's work, or puts a private file in a copy.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::harness::*;

fn tank(color: &str) -> String {
    format!(
        "CreateMeshBuilder\nCylinder,100,1.4,1.4,6\nRotate,1,0,0,90\nTranslate,0,2.2,0\nSetColor,{color}\n"
    )
}

/// A train in `t`, of a car that is worth baking and one that is not.
fn desk(lod_cfg: &str) -> Desk {
    let desk = Desk::new();
    fs::create_dir(desk.path("t")).unwrap();
    desk.write("t/train.dat", "OPENBVE\n#CAR\n40\n1\n30\n1\n6\n")
        .write("t/extensions.cfg", "[Car0]\nObject = red.csv\n[Car1]\nObject = wagon.csv\n")
        .write("t/red.csv", tank("200,40,40"))
        .write("t/wagon.csv", CUBE)
        .write("t/Köln.csv", CUBE)
        .write("t/mine.csv", CUBE)
        .write("t/lod.cfg", lod_cfg);
    desk
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let inside = |path: PathBuf| {
        if path.is_dir() { files(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() }
    };
    entries.flat_map(inside).collect()
}

/// The models among a car's levels.
fn models(desk: &Desk, target: &str, car: usize) -> Vec<String> {
    let found = desk.json(&format!("check {target}"));
    each(&found["cars"][car]["levels"], "model")
        .iter()
        .filter_map(Value::as_str)
        .map(String::from)
        .collect()
}

#[test]
fn a_lone_models_levels_are_its_own() {
    let desk = desk("[Car1]\nLevel = 300, mine.csv\n");
    desk.write("t/car0.csv", tank("0,0,200")).write("t/car0.animated", "[Include]\ncar0.csv");
    let before = files(&desk.path("t"));
    desk.json("bake t/red.csv --force");
    desk.json("bake t/car0.animated --force");
    let after = files(&desk.path("t"));
    assert!(
        before.iter().all(|(path, bytes)| after[path] == *bytes)
            && desk.path("t/red.lod.cfg").is_file()
    );
    assert!(models(&desk, "t/red.csv", 0)[0].contains("baked_red_"));
    assert!(models(&desk, "t/car0.animated", 0)[0].contains("baked_car0animated"));
    assert!(models(&desk, "t", 0).is_empty() && models(&desk, "t/car0.csv", 0).is_empty());

    fs::remove_file(desk.path("t/train.dat")).unwrap();
    desk.write("t/lod.cfg", "[Default]\nLevel = 300, mine.csv\n");
    assert!(models(&desk, "t/car0.csv", 0)[0].ends_with("mine.csv"));
    assert!(models(&desk, "t/red.csv", 0)[0].contains("baked_red_"));
}

#[test]
fn force_keeps_what_the_author_wrote_and_names_the_backup() {
    let alone = "[Car1]\nLevel = 200, Köln.csv\nLevel = 600, Lod/baked_car0_far.b3d\nLevel = 3000!, @none\n";
    let own = format!(
        "[Default]\nLevel = 300, mine.csv\nKeepLights = false\n{alone}[Parts]\nInteriour = red.csv\n"
    );
    let desk = desk(&own);
    let run = desk.run("bake t --force");
    assert!(run.code == 0 && run.stdout.contains("lod.cfg.1.bak"), "{}{}", run.stdout, run.stderr);
    assert_eq!(desk.read("t/lod.cfg.1.bak"), own);
    let new = desk.read("t/lod.cfg");
    let added = new.strip_prefix(&own).unwrap();
    assert!(
        added.contains("[Car0]\nLevel = 85, Lod/baked_car0_")
            && added.contains("KeepLights = false")
    );
    assert_eq!(desk.json("bake t --force")["backups"], Value::Array(Vec::new()));
}

#[test]
fn a_car_that_lost_a_part_is_refused_until_its_encoding_is_named() {
    let desk = desk("[Default]\nLevel = 900, @standin\n");
    desk.write("t/extensions.cfg", "[Car0]\nObject = c.animated\n")
        .write("t/c.animated", b"[Include]\r\nred.csv\r\n\x8e\xd4\x91\xcc.csv\r\nabsent.csv\r\n")
        .write("t/車体.csv", CUBE);
    let before = files(&desk.path(""));
    for line in ["bake t --force", "bake t --for openbve --out copy"] {
        desk.run(line).assert_fails(1, &["c.animated:3", "not valid UTF-8", "--encoding"]);
        assert!(files(&desk.path("")) == before && !desk.path("copy").exists());
    }
    desk.json("bake t --for openbve --out copy --encoding shift_jis");
    let copied = desk.json("check copy --encoding shift_jis");
    assert!(each(&copied["cars"][0]["parts"], "path").contains(&"車体.csv".into()));
}

#[test]
fn an_output_is_never_an_input_and_another_file_is_backed_up() {
    let desk = desk("");
    fs::copy(desk.path("train/Textures/Door.png"), desk.path("t/side.png")).unwrap();
    fs::hard_link(desk.path("t/side.png"), desk.path("page.html")).unwrap();
    desk.write("t/wagon.csv", format!("{CUBE}LoadTexture,side.png"))
        .write("path.csv", "time,distance\n0,100\n")
        .write("options.cfg", "[quality]\nlevelOfDetail = balanced\n");
    let before = files(&desk.path(""));
    for line in [
        "render t --size 32x32 --out t/side.png",
        "render t --size 32x32 --out train/../t/SIDE.png",
        "check t --report page.html",
        "OBND_LOD_DUMP=t/red.csv check t",
        "OBND_LOD_DUMP=options.cfg check t --options options.cfg",
        "OBND_LOD_DUMP=path.csv trace t --path path.csv",
    ] {
        desk.run(line).assert_fails(1, &["inputs"]);
    }
    desk.run("bake t --for openbve --out new/../t --force").assert_fails(1, &["--out"]);
    assert!(files(&desk.path("")) == before && !desk.path("new").exists());

    desk.write("mine.png", "a painting");
    let backups = |size| {
        each(&desk.json(&format!("render t --size {size} --out mine.png"))["backups"], "backup")
    };
    assert_eq!((backups("32x32"), backups("16x16")), (vec!["mine.png.1.bak".into()], vec![]));
    assert_eq!(desk.read("mine.png.1.bak"), "a painting");
}

#[test]
fn nothing_private_reaches_a_copy() {
    let desk = desk("");
    for folder in ["home", "t/.git"] {
        fs::create_dir(desk.path(folder)).unwrap();
    }
    for name in [
        "home/accounts.csv",
        "home/holiday.jpg",
        "home/notes.cfg",
        "t/.env",
        "t/.git/config",
        "t/lod.cfg.1.bak",
    ] {
        desk.write(name, "private");
    }
    desk.write("home/diary.csv", "Date,Text\n")
        .write("t/panel.animated", "[Include]\n../home/diary.csv");
    desk.write("t/notes.cfg", "costs = ../home/accounts.csv\n")
        .write("t/red.csv", tank("200,40,40 ; ../home/holiday.jpg"))
        .write("t/wagon.csv", format!("{CUBE}LoadTexture,../home/accounts.csv"));
    #[cfg(unix)]
    for (link, to) in [
        ("a.jpg", "home/holiday.jpg"),
        ("env.txt", "t/.env"),
        ("docs", "home"),
        ("sound.cfg", "home/notes.cfg"),
        ("ats.cfg", "t/.env"),
    ] {
        std::os::unix::fs::symlink(desk.path(to), desk.path("t").join(link)).unwrap();
    }
    assert_eq!(desk.json("bake t --for openbve --out copy")["outside"], Value::Array(Vec::new()));
    assert!(files(&desk.path("copy")).values().all(|bytes| bytes != b"private"));
    for name in ["notes.cfg", "red.csv", "wagon.csv"] {
        assert_eq!(desk.read(&format!("copy/{name}")), desk.read(&format!("t/{name}")));
    }
}

#[test]
fn bake_refuses_the_flags_that_it_has_no_use_for() {
    for flag in ["--set leftDoors=1", "--switch 100", "--options options.cfg"] {
        Desk::new().run(&format!("bake train --out try {flag}")).assert_fails(2, &[&flag[..5]]);
    }
}
