//! `check --measure`, `check --report` and `bake`, none of which may need an adapter.

use crate::harness::*;

#[test]
fn the_report_is_self_contained_and_names_stay_text() {
    let desk = Desk::new();
    desk.write("try.cfg", "[Default]\n<script>alert(1)</script> = 1\nLevel = 400, @standin");
    desk.write("train/a&b'c.animated", desk.read("train/Car1.animated"));
    let found = desk
        .json("WGPU_BACKEND=noop check train/a&b'c.animated --lod-cfg try.cfg --report page.html");
    let errors: Vec<f64> = each(&found["cars"][0]["levels"], "error").iter().map(number).collect();
    assert!(
        errors[0] == 0.0 && errors[1] > 0.0 && errors[1] < errors[3] && errors[3] < 1.0,
        "{errors:?}"
    );

    let page = desk.read("page.html");
    assert!(
        page.contains("&lt;script&gt;") && page.contains("a&amp;b") && !page.contains("<script")
    );
    // Four levels from three sides by day and night, three comparisons of three, and the classes.
    assert_eq!(
        (page.matches("src=\"").count(), page.matches("src=\"data:image/png").count()),
        (34, 34)
    );
    assert!(page.contains("Rear, by night") && page.contains("What makes it slow"));
}

#[test]
fn a_baked_train_checks_clean_and_nothing_is_replaced_unasked() {
    let desk = Desk::new();
    desk.write("train/train.dat", "OPENBVE\n#CAR\n40\n1\n").write("train/lights.toml", "");
    desk.write("train/extensions.cfg", "[Car0]\nObject = Car1.animated\n");
    let own = desk.write("train/lod.cfg", "[Parts]\nKeep = Numbers/*\n").read("train/lod.cfg");
    desk.run("bake train").assert_fails(1, &["lod.cfg", "--force"]);
    assert_eq!(desk.read("train/lod.cfg"), own);

    let baked = desk.json("WGPU_BACKEND=noop bake train --force");
    assert!(each(&baked["kinds"][0]["after"], "error").iter().all(|error| number(error) <= 0.1));
    assert!(desk.read("train/lod.cfg").contains("Numbers/*"));
    let found = desk.json("check train --deny-warnings");
    assert_eq!(each(&found["cars"][0]["levels"], "kind").last().unwrap(), "model");
    desk.run("bake train --for openbve").assert_fails(2, &["--out"]);
}
