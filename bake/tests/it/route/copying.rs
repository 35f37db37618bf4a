//! What a copy holds, and what it never touches.

use std::fs;
use std::path::Path;

use railod_bake::{Error, RouteOptions};

use super::line::*;

fn line(more: &str) -> Line {
    Line::new(&["Options.ObjectVisibility 1\n", OBJECTS, more, &busy_track(400)].concat())
}

#[test]
fn credits_and_all_that_openbve_loads_come_along_and_nothing_else() {
    let line = line(
        ".FreeObj(7) kit\\unused.csv\n.FreeObj(8) ..\\..\\accounts.csv\n$Include(..\\..\\..\\diary.txt)\n\
        Route.TfoXML other.xml\n50, Track.Announce bell.wav\n",
    );
    let taken = [
        "README.md",
        "docs/LICENSE",
        "Railway/Object/kit/notes.txt",
        "Railway/Route/Line/plan.dat",
        "Railway/Sound/bell.wav",
    ];
    let left = [
        "notes.txt",
        "docs/taxes.pdf",
        "Railway/Object/kit/spare.csv",
        "Railway/Object/other/readme.txt",
        "Railway/Route/Line/.secret",
        "Railway/Route/Elsewhere/b.csv",
    ];
    taken.iter().chain(&left).for_each(|name| _ = line.write(name, "words"));
    line.write("accounts.csv", "Text,12\n").write("diary.txt", "; dear diary\n");
    line.object("kit/unused.csv", cube(1.0, "9,9,9") + "LoadTexture,skin.png\n");
    line.object("kit/skin.png", plain_png(4, [9; 3])).object("Other/train.dat", "BVE2000000\n");
    let script = "<openBVE><TrackFollowingObject><Train><Directory>Other</Directory></Train></TrackFollowingObject></openBVE>";
    line.write("Railway/Route/Line/other.xml", script);
    let baked = line.bake_with(&[MAIN], &line.options()).unwrap();
    let copy = files(&line.path("out"));
    for name in
        taken.into_iter().chain(["Railway/Object/kit/skin.png", "Railway/Object/Other/train.dat"])
    {
        assert!(copy.contains_key(Path::new(name)), "{name}");
    }
    for name in left.into_iter().chain(["accounts.csv", "diary.txt"]) {
        let is_copy = |path: &Path| {
            path.ends_with(name) && !taken.contains(&&*path.to_string_lossy().replace('\\', "/"))
        };
        assert!(!copy.keys().any(|path| is_copy(path)), "{name}");
    }
    assert!(baked.outside.contains(&line.path("README.md")));
}

#[test]
fn the_same_route_gives_the_same_bytes_and_replaces_only_when_forced() {
    let (line, twin) =
        (line("100, Track.FreeObj 0;$Rnd(0;1)\n"), line("100, Track.FreeObj 0;$Rnd(0;1)\n"));
    let copy = line.bake(MAIN).routes.remove(0).file;
    twin.bake(MAIN);
    assert!(files(&line.path("out")) == files(&twin.path("out")));
    assert!(matches!(line.bake_with(&[MAIN], &line.options()), Err(Error::Exists(_))));
    fs::write(&copy, "my own changes").unwrap();
    let again = line.bake_with(&[MAIN], &RouteOptions { force: true, ..line.options() }).unwrap();
    let [backup] = &again.backups[..] else { panic!("{:?}", again.backups) };
    assert_eq!(fs::read(&backup.kept_as).unwrap(), b"my own changes");
}

#[test]
fn a_copy_that_could_harm_the_original_or_lack_something_is_refused() {
    let line = line("");
    let before = files(&line.path(""));
    for out in ["", "Railway", "Railway/Route/fast"] {
        let options = RouteOptions { force: true, ..RouteOptions::new(line.path(out)) };
        assert!(matches!(line.bake_with(&[MAIN], &options), Err(Error::InRailway(_))), "{out}");
    }
    assert!(files(&line.path("")) == before);

    line.object("é.csv", cube(1.0, "9,9,9"));
    line.write(MAIN, b"Structure.FreeObj(0) \xe9.csv\n0, Track.FreeObj 0;0\n");
    assert!(matches!(line.bake_with(&[MAIN], &line.options()), Err(Error::IncompleteRoute(_))));
    assert!(!line.path("out").exists());
}

#[test]
fn a_cancelled_bake_writes_nothing() {
    let line = line("");
    crate::cancelling::cancel_at_each_step(|cancel, progress| {
        let options = RouteOptions { cancel, ..line.options() };
        railod_bake::bake_routes(&[line.path(MAIN)], &options, progress).err()
    });
    assert!(!line.path("out").exists());
}
