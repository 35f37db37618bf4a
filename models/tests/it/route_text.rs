//! How a route's text is split, expanded and understood.

use std::collections::BTreeSet;

use railod_models::Severity;
use railod_models::route::Chance;

use crate::route_support::*;
use crate::support::*;

#[test]
fn loose_spellings_mean_the_same() {
    for definition in [
        "Structure.FreeObj(3) a.csv",
        "structure.freeobj(3).Load(a.csv)",
        "Structure.FreeObj (3).Load (a.csv)",
        "Structure. FreeObj(3)a.csv",
        "With Structure.FreeObj(3), .Load a.csv",
        "With Texture, .FreeObj(3).Load(a.csv",
        "Structure.FreeObj(3).Load(x(1,2)\\..\\a.csv)",
    ] {
        for command in
            [".FreeObj 0;3;2", ".freeobj(0; 3; 2m)", ".FreeObj (0;3;2", ".FreeObj\t;3;2;;"]
        {
            let text = format!(
                "{definition}\nWith Track\nRoute.Comment One, two, three\n5;, ; a note, and more, {command}"
            );
            let route = clean_route(&[("Route/r.csv", &*text), ("Object/x(1,2)/keep", "")]);
            assert_eq!(summary(&route), "a@5:2", "{text}");
        }
    }
}

#[test]
fn rw_has_its_own_comments_and_separators() {
    let text = "A description @freeobj(0,0)\n[Object]\nFreeObj(0) = a.csv\n[Signal]\n2=40\n\
        [Railway]\n1,000 @freeobj(0,0,1)) @freeobj(0;0;2) 7 ; @freeobj(0,0,3)\n@freeobj=0;0;4";
    assert_eq!(summary(&clean_route(&[("Route/r.rw", text)])), "a@1000:1 a@1000:2 a@1000:4");
}

#[test]
fn a_route_saved_another_way_loads_the_same() {
    let text = format!("{HEAD}$Sub(1) = 4\n50, .FreeObj 0;1;$Sub(1)\n10\n.FreeObj 0;0;2\n");
    for bytes in loose_savings(&text) {
        assert_eq!(summary(&clean_route(&[("Route/r.csv", bytes)])), "a@10:2 b@50:4");
    }
}

#[test]
fn another_encoding_must_be_named() {
    // The second byte of 表 is a backslash.
    let text = "Structure.FreeObj(0) 表.csv\n0, Track.Sta 東京, Track.FreeObj 0;0";
    let bytes = encoding_rs::SHIFT_JIS.encode(text).0;
    let files = [("Route/r.csv", &*bytes), ("Object/表.csv", QUAD.as_bytes())];
    let loader = railway(&files).with_encoding(encoding_rs::SHIFT_JIS);
    let route = loader.route("Railway/Route/r.csv".as_ref(), Chance::First).unwrap();
    assert_eq!((&*route.stations[0].name, &*summary(&route)), ("東京", "表@0:0"));
    let (_, diagnostics) = try_route(&files).unwrap();
    assert!(diagnostics[0].to_string().contains("r.csv:1: this line is not valid UTF-8"));
}

#[test]
fn conditions_nest_and_skipped_text_is_not_expanded() {
    let route = track(
        "0, $If(0), $Include(none), $If(1), .FreeObj 0;0;1, $Else(), .FreeObj 0;0;2, $EndIf()\n\
         $ElseIf(1), .FreeObj 0;0;3, $Else(), .FreeObj 0;0;4, $EndIf(), .FreeObj 0$Chr(59)1",
    );
    assert_eq!((&*summary(&route), route.is_random), ("a@0:3 b@0:0", false));
}

#[test]
fn an_origin_leads_back_into_the_included_file() {
    let main = format!("{HEAD}$Include(part/p.txt:100; 2; part/p.txt; 1)");
    let route = clean_route(&[
        ("Route/r.csv", &*main),
        ("Route/part/p.txt", "\n5, .FreeObj 0;$Rnd(1;9) ,"),
    ]);
    assert_eq!((&*summary(&route), route.is_random), ("b@105:0", true));
    let origin = route.placements[0].origin;
    assert_eq!(route.locate(origin), ("Railway/Route/part/p.txt".as_ref(), 2));
    let (_, spelling) = route.spelling(origin);
    assert_eq!((&*spelling.text, spelling.range), (".FreeObj 0;$Rnd(1;9)", 4..24));
    assert_says(&[route.diagnostic(origin, Severity::Note, "costly")], &[(2, "p.txt:2: costly")]);
}

#[test]
fn a_bad_command_is_skipped_with_a_located_warning() {
    let faults = [
        ("Structure.Rail(0) aa.csv", "did you mean `a.csv`?"),
        ("Structure.Rail(x) a.csv", "an index must be"),
        ("0, .FreObj 0;0", "did you mean `FreeObj`?"),
        ("Curve 300", "did you mean `Track.Curve`?"),
        (".FreeObj 0;7", "`FreeObj(7)` is not defined"),
        (".FreeObj 2;0", "rail 2 is not there"),
        (".FreeObj(0;0) ; note", "text after its `)`"),
        ("25 .FreeObj 0;0", "must stand alone"),
        ("-5", "cannot be negative"),
        (".Wall 0;up;0", "the side must be"),
        (".Stop 0", "needs a station"),
        ("$Inclde(a)", "did you mean `$Include`?"),
        ("$Include(none.txt)", "nothing is included"),
        (".FreeObj 0;1;far", "`far` is not a number"),
    ];
    let text = format!("{HEAD}{}", faults.map(|(line, _)| line).join("\n"));
    let (route, diagnostics) = try_route(&[("Route/r.csv", text)]).unwrap();
    assert_says(&diagnostics, &(2..).zip(faults.map(|(_, says)| says)).collect::<Vec<_>>());
    assert_eq!(summary(&route), "b@0:0");
}

#[test]
fn objects_are_not_taken_for_routes() {
    let is_route = |name: &str, text: &str| loader(&[(name, text)]).is_route(name.as_ref());
    let late = format!("{}By me, with thanks\n{QUAD}", "; With Track\n".repeat(40));
    for text in ["", "; nothing", "Cube,1", &late, &format!("/*\nwith care\n*/\n{late}")] {
        assert!(!is_route("a.csv", text), "{text}");
    }
    assert!(is_route("a.CSV", "; Mine\nWith Route") && is_route("a.csv", "0, Track.Sta A"));
    assert!(is_route("a.rw", "") && !is_route("a.b3d", "With Route"));
}

#[test]
fn only_what_is_placed_is_loaded_but_all_that_is_named_is_recorded() {
    let text = "Route.Image i.png, Train.Timetable(0).Day.Load t.png, Signal(0) s\n\
        Structure.Rail(5) a.csv, Structure.Rail(6) tree$Rnd(1;3).csv, Texture.Background(1) sky.xml\n\
        $Include(p.txt; 99; q.txt; 1)\n\
        0, Track.Sta A;;;;;;;in.wav, Track.Announce bell, Track.Marker m.xml, Track.StationXML s.xml";
    let mut files = vec![
        ("Route/r.csv", text),
        ("Route/q.txt", "Structure.Rail(7) b.csv"),
        ("Route/s.xml", "<openBVE><Station><ArrivalSound>x.wav</ArrivalSound></Station></openBVE>"),
        (
            "Object/m.xml",
            "<openBVE><ImageMarker><Early><Texture>m.png</Texture></Early></ImageMarker></openBVE>",
        ),
        (
            "Object/sky.xml",
            "<openBVE><Background><Texture>sky.png</Texture></Background></openBVE>",
        ),
    ];
    let empty = "Route/i.png Route/r.png Route/p.txt Route/x.wav Object/t.png Object/s.b3d Object/s0.bmp \
        Object/tree1.csv Object/tree2.csv Object/tree3.csv Object/m.png Object/sky.png Sound/in.wav Sound/bell.wav";
    files.extend(empty.split(' ').map(|name| (name, "")));
    let loader = railway(&files).recording();
    loader.route("Railway/Route/r.csv".as_ref(), Chance::First).unwrap();
    let recorded: BTreeSet<_> = loader.references().into_iter().map(|it| it.file).collect();
    let named = files[1..].iter().map(|(name, _)| *name).chain(["Object/a.csv", "Object/b.csv"]);
    assert_eq!(recorded, named.map(|name| format!("Railway/{name}").into()).collect());
    assert!(!loader.files_read().iter().any(|file| file.ends_with("a.csv")));
}

#[test]
fn a_route_that_a_spreadsheet_saved_another_way_is_told_why() {
    for row in ["\"25\",\"Track.Pitch 1\"", "25\tTrack.Pitch 1", "25;\"Track.Rail 1;4\""] {
        let loader = railway(&[("Route/r.csv", format!("\"With Track\"\n{row}\n{row}"))]);
        assert!(loader.is_route("Railway/Route/r.csv".as_ref()));
        assert!(loader.route("Railway/Route/r.csv".as_ref(), Chance::First).is_err());
        let mut said = loader.take_diagnostics();
        said.retain(|it| it.message.contains("quoted, or parted by tabs"));
        assert_eq!(said.iter().map(|it| it.line).collect::<Vec<_>>(), [Some(2)], "{row}");
    }
}
