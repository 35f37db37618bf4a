//! `check` on routes.

use crate::harness::*;

const SAMPLE: &str = "Railway/Route/alder-bay.csv";

/// 3 km of one-draw rails, with 40 two-draw huts at 2,010 m from an included file.
fn busy_route(desk: &Desk, station: &str) -> &'static str {
    let hut =
        format!("{CUBE}SetColor,255,0,0\n{CUBE}Translate,0,2,0\nLoadTexture,alder-bay/sky.png\n");
    desk.write("Railway/Object/rail.csv", CUBE).write("Railway/Object/hut.csv", hut);
    desk.write("Railway/Route/huts.txt", format!("2010\n{}", "Track.FreeObj 0;0;4\n".repeat(40)));
    let route = format!(
        "Structure.Rail(0) rail.csv\nStructure.FreeObj(0) hut.csv\n0, Track.Pitch 0\n\
         1400, Track.Sta {station}\n$Include(huts.txt)\n3000, Track.FreeObj 0;7\n"
    );
    desk.write("Railway/Route/r.csv", route);
    "Railway/Route/r.csv"
}

#[test]
fn the_worst_place_and_its_culprit_are_found() {
    let desk = Desk::new();
    let route = busy_route(&desk, "Huts");
    let found = desk.json(&format!("check {route}"));
    assert_eq!(each(&found["diagnostics"], "line"), [6]);
    assert_eq!(found["profile"].as_array().unwrap().len(), 3000 / 25 + 1);

    let (worst, rails) = (&found["worst"][0], number(&found["profile"][20]["openbve_draws"]));
    assert_eq!(
        (number(&worst["openbve_draws"]), &worst["station"]),
        (rails + 80.0, &"Huts".into())
    );
    assert!((1350.0..2025.0).contains(&number(&worst["at"])));
    let hut = &worst["objects"][0];
    assert_eq!([&hut["path"], &hut["file"]], ["hut.csv", "huts.txt"]);
    assert_eq!([&hut["line"], &hut["shown"], &hut["draws"]].map(number), [2.0, 40.0, 80.0]);
    assert_eq!(each(&worst["textures"], "draws"), [40.0]);
    assert_eq!(number(&found["worst"][1]["openbve_draws"]), rails);

    let costs = &found["openbve"];
    let shared_out: f64 = each(&costs["objects"], "draws").iter().map(number).sum();
    assert!((shared_out - number(&costs["mean_draws"])).abs() < 0.02);
}

#[test]
fn the_profile_is_what_render_counts() {
    let desk = Desk::new();
    let found = desk.json(&format!("check {SAMPLE} --deny-warnings"));
    for view in [&found["worst"][0], &found["profile"][40]] {
        let drawn = desk.picture(&format!("render {SAMPLE} --size 64x36 --at {}", view["at"])).1;
        assert_eq!(drawn["openbve_draws"], view["openbve_draws"]);
    }
}

#[test]
fn the_text_locates_faults_and_names_what_to_blame() {
    let desk = Desk::new();
    let run = desk.run(&format!("check {} --deny-warnings", busy_route(&desk, "Huts\u{202e}")));
    assert_eq!(run.code, 1);
    for words in
        ["r.csv:6", "####  Huts\u{fffd}", "hut.csv (80)", "huts.txt:2", "sky.png", "1 warning"]
    {
        assert!(run.stdout.contains(words), "{words} in {}", run.stdout);
    }
    let suggestion = "railod bake \"Railway/Route/r.csv\" --out DIR";
    assert_eq!(run.stdout.contains(suggestion), cfg!(feature = "bake"));
}

#[test]
fn a_route_with_nothing_to_draw_has_no_worst_place() {
    let desk = Desk::new();
    desk.write("Railway/Route/r.rw", "[Railway]\n0 @Sta(A)\n");
    let found = desk.json("check Railway/Route/r.rw");
    assert_eq!(
        (each(&found["worst"], "at").len(), number(&found["openbve"]["mean_draws"])),
        (0, 0.0)
    );
    assert_eq!(desk.run("check Railway/Route/r.rw").code, 0);
}

#[test]
fn flags_that_do_not_suit_the_target_are_refused() {
    let desk = Desk::new();
    desk.run("check train --seed 1").assert_fails(2, &["--seed", "route"]);
    desk.run(&format!("check {SAMPLE} --lod-cfg train/lod.cfg")).assert_fails(2, &["no train"]);
    #[cfg(feature = "bake")]
    desk.run(&format!("check {SAMPLE} --measure")).assert_fails(2, &["bench --measure"]);
}

#[cfg(feature = "bake")]
#[test]
fn the_report_plots_the_line_and_keeps_names_as_text() {
    let desk = Desk::new();
    let route = busy_route(&desk, "<script>Huts");
    let places = each(&desk.json(&format!("check {route} --report r.html"))["worst"], "at").len();
    let page = desk.read("r.html");
    assert!(page.contains("<polygon") && page.contains("&lt;script&gt;Huts</text>"));
    assert!(!page.contains("<script"));
    assert_eq!(page.matches("data:image/png").count(), places);

    let run = desk.run(&format!("WGPU_BACKEND=noop check {route} --report r.html"));
    assert!(run.code == 0 && run.stderr.contains("has no pictures"), "{}", run.stderr);
    assert!(desk.read("r.html").contains("<polygon"));
}
