//! A route's text, however it is written and whatever it leaves to chance.

use std::collections::HashSet;
use std::fs;

use proptest::prelude::*;
use railod_bake::RouteOptions;
use railod_models::route::Chance;

use super::line::*;

#[test]
fn only_deleted_objects_and_emptied_definitions_change_a_line() {
    let text =
        ["; By A. Maker\r\nOptions.ObjectVisibility 1\n", OBJECTS, &busy_track(500)].concat();
    let line = Line::new(&text.replace("\r\n", "\n").replace('\n', "\r\n"));
    let copy = fs::read_to_string(&line.bake(MAIN).routes[0].file).unwrap();
    assert!(copy.starts_with("; By A. Maker\r\n"));
    let lines: HashSet<_> = copy.split("\r\n").collect();
    for old in text.lines().filter(|line| !line.ends_with(".csv")) {
        assert!(lines.contains(old.split(".FreeObj").next().unwrap()), "{old}");
    }
}

#[test]
fn what_is_left_to_chance_stays_so() {
    let chance = "$Sub(1) = $Rnd(0;1)\n200, .FreeObj 0;$Rnd(0;1);30\n250, .FreeObj 0;1;$Rnd(10;900)\n\
        $If($Sub(1)), 300, .FreeObj 0;1;-30, $Else(), 310, .FreeObj 0;0;-40, $EndIf()\n\
        $Include(none.txt; 1000; wall.txt:100; 1)\n$Include(none.txt; 1; wall.txt; 1)\n";
    let line =
        Line::new(&["Options.ObjectVisibility 1\n", OBJECTS, &busy_track(900), chance].concat());
    line.write("Railway/Route/Line/none.txt", "; nothing\n");
    line.write(
        "Railway/Route/Line/wall.txt",
        "400, .Wall 1;-1;0, .FreeObj 0;0;50\n500, .WallEnd 1\n",
    );
    let baked = line.bake(MAIN);
    assert!(gain(&baked) > 4.0, "{}", gain(&baked));
    let mut distinct = HashSet::new();
    for chance in (100..112).map(Chance::Seed) {
        assert_same(&line.path(MAIN), &baked.routes[0].file, chance);
        distinct.insert(scenery(&load(&baked.routes[0].file, chance).0)[3].w.round() as u64);
    }
    assert!(distinct.len() >= 4, "{distinct:?}");
}

#[test]
fn rw_routes_and_other_units_are_written_in_their_own_way() {
    let houses = (0..40).map(|n| format!("{} @FreeObj(0,0,40,0,{n})\n", n * 80));
    let rw = "A line, with words first\n[Options]\nUnitOfLength=0.3048\nBlockLength=100\n\
        [Object]\nRail(0)=rail.csv\nGround(0)=ground.csv\nFreeObj(0)=house.csv\n[Railway]\n\
        0 @Rail(1,13,0,0) @Sta(Here)\n900 @Curve(3000,0)\n";
    let line = Line::new("");
    line.write("Railway/Route/Line/a.rw", rw.to_owned() + &houses.collect::<String>());
    let baked = line.bake("Railway/Route/Line/a.rw");
    assert!(gain(&baked) > 8.0);
    assert!(
        fs::read_to_string(&baked.routes[0].file)
            .unwrap()
            .starts_with("A line, with words first\n")
    );
}

#[test]
fn a_route_keeps_its_encoding_and_its_names() {
    let objects = OBJECTS.replace("ground.csv", "地面.csv").replace(".Rail(0) rail.csv", "");
    // Only the start of the line is busy, so ground has to be put back under its own name.
    let houses = (0..200).map(|n| format!("{n}, .FreeObj 0;0;{}\n", 12 + n % 30));
    let text = format!(
        "{objects}With Track\n0, .Sta 東京\n{}3000, .Pitch 0\n",
        houses.collect::<String>()
    );
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, encoding) in [
        (encoding_rs::SHIFT_JIS.encode(&text).0.into(), encoding_rs::SHIFT_JIS),
        (utf16, encoding_rs::UTF_16LE),
    ] {
        let line = Line::new("");
        line.write(MAIN, bytes)
            .object("地面.csv", fs::read(line.path("Railway/Object/ground.csv")).unwrap());
        let options = RouteOptions { encoding: encoding_rs::SHIFT_JIS, ..line.options() };
        let baked = line.bake_with(&[MAIN], &options).unwrap();
        let copy = fs::read(&baked.routes[0].file).unwrap();
        let (copy, _, is_lossy) = encoding.decode(&copy);
        assert!(
            gain(&baked) > 8.0 && !is_lossy && copy.contains("東京") && copy.contains(") 地面.csv")
        );
    }
}

#[test]
fn routes_that_share_an_include_share_their_pages_and_leave_it_as_it_is() {
    let head = "Options.ObjectVisibility 1\n$Include(parts\\objects.txt)\n";
    let line = Line::new(&format!(
        "{head}{}$Include(parts\\yard.txt:100)\n$Include(parts\\yard.txt:300)",
        busy_track(600)
    ));
    let (other, yard) = ("Railway/Route/Line/b.csv", "0, .FreeObj 0;0;30\n10, .FreeObj 0;1;40\n");
    line.write(other, format!("{head}{}$Include(parts\\yard.txt)", busy_track(900)));
    line.write("Railway/Route/Line/parts/objects.txt", OBJECTS)
        .write("Railway/Route/Line/parts/yard.txt", yard);
    let pages = |out: &str| {
        files(&line.path(out)).keys().filter(|it| it.to_string_lossy().contains("page")).count()
    };
    let baked = line.bake_with(&[MAIN, other], &line.options()).unwrap();
    for (name, copy) in [MAIN, other].into_iter().zip(&baked.routes) {
        assert_same(&line.path(name), &copy.file, Chance::First);
        assert_eq!(copy.joined, copy.objects);
    }
    assert_eq!(
        fs::read_to_string(line.path("out/Railway/Route/Line/parts/yard.txt")).unwrap(),
        yard
    );
    line.bake_with(&[MAIN], &RouteOptions::new(line.path("alone"))).unwrap();
    assert_eq!(pages("out"), pages("alone"));
}

fn command() -> impl Strategy<Value = String> {
    let (rail, side) = (0..3, -1..2);
    prop_oneof![
        4 => (-1..3, 0..2, -30..30, -180..180, -90..91).prop_map(|(rail, index, x, yaw, pitch)| {
            format!(".FreeObj {rail};{index};{x};1;{yaw};{pitch};{x}")
        }),
        2 => (1..3, -9..9).prop_map(|(rail, x)| format!(".Rail {rail};{x};0.5;0")),
        1 => (1..3).prop_map(|rail| format!(".RailEnd {rail}")),
        1 => rail.clone().prop_map(|rail| format!(".Wall {rail};-1;0")),
        1 => (rail.clone(), side).prop_map(|(rail, side)| format!(".Pole {rail};0;{side};25;0")),
        1 => rail.prop_map(|rail| format!(".Crack {rail};1;0")),
        1 => (-8..8).prop_map(|radius| format!(".Curve {}", radius * 60)),
        1 => (-40..40).prop_map(|pitch| format!(".Pitch {pitch}, .Height 2")),
        1 => Just(".FreeObj 0;$Rnd(0;1);9".to_owned()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_route_keeps_its_scenery(
        visibility in 0..3,
        commands in prop::collection::vec((0..9000, command()), 2..60),
    ) {
        let track: String = commands.iter().map(|(at, it)| format!("{}, {it}\n", f64::from(*at) / 10.0)).collect();
        Line::new(&format!("Options.ObjectVisibility {visibility}\n{OBJECTS}With Track\n{track}")).bake(MAIN);
    }
}
