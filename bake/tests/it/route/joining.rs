//! What is joined, and from where it then shows.

use std::fmt::Write;

use glam::Vec3;
use railod_bake::RouteOptions;
use railod_mesh::Material;
use railod_models::openbve::UNJOINED_FACES;
use railod_models::route::Chance;
use railod_tiers::Preset;
use railod_world::LoadedRoute;

use super::line::*;

#[test]
fn a_copy_has_the_same_scenery_in_far_fewer_draws_under_every_visibility() {
    for visibility in 0..3 {
        let options = format!("Options.ObjectVisibility {visibility}\n");
        let baked = Line::new(&[&options, OBJECTS, &busy_track(1500)].concat()).bake(MAIN);
        let errors = &baked.routes[0].errors;
        assert!(gain(&baked) > 8.0, "{visibility}: {}", gain(&baked));
        assert!(!errors.is_empty() && errors.iter().all(|it| it.error < 0.03), "{errors:?}");
    }
}

#[test]
fn short_blocks_and_a_late_start_are_joined_too() {
    let track = "With Track\n3010, .Wall 0;-1;0\n3200, .Curve -600\n3700, .FreeObj 0;0;9";
    let text = ["Options.BlockLength 2.5\nOptions.ObjectVisibility 1\n", OBJECTS, track].concat();
    assert!(gain(&Line::new(&text).bake(MAIN)) > 20.0);
}

/// Whether OpenBVE draws any pure red face from a position.
fn draws_red(route: &LoadedRoute, at: f64) -> bool {
    let mut is_drawn = false;
    route.openbve_counter()(at, &mut |index, _| {
        let mesh = mesh_of(route, &route.route.placements[index]);
        is_drawn |= mesh.faces().any(|face| {
            let color = face.material.color.truncate() * mesh.color(face.indices()[0]).color;
            color.abs_diff_eq(Vec3::X, 0.01) && face.area_vector().length() > 1.0
        });
    });
    is_drawn
}

#[test]
fn what_an_author_hid_by_its_position_stays_hidden_and_shows_as_long_as_it_did() {
    // The line turns back on itself, and the red block stands beside the way out.
    let turn = "600, .Curve 47.75\n750, .Curve 0\n1000, .FreeObj 0;1;85;0\n";
    for visibility in 0..2 {
        let houses = (0..60).map(|n| format!("{}, .FreeObj 0;0;-12\n", n * 25));
        let track = ["With Track\n", turn, &houses.collect::<String>()].concat();
        let line = Line::new(&format!("Options.ObjectVisibility {visibility}\n{OBJECTS}{track}"));
        let baked = line.bake(MAIN);
        let [old, new] =
            [&line.path(MAIN), &baked.routes[0].file].map(|it| load(it, Chance::First).0);
        assert!(gain(&baked) > 3.0 && !draws_red(&old, 201.0) && draws_red(&old, 401.0));
        for at in (1..1000).step_by(20).map(f64::from) {
            // From 350 m on, it is behind the driver until the line has turned.
            assert!(at > 350.0 || draws_red(&new, at) == draws_red(&old, at), "{visibility}: {at}");
            assert!(!(680.0..950.0).contains(&at) || draws_red(&new, at), "{visibility}: {at}");
        }
    }
}

#[test]
fn parts_that_move_or_sound_stay_and_those_that_are_only_turned_are_joined() {
    let places = "With Structure\n.FreeObj(5) yard.animated\nWith Track\n200, .FreeObj 0;5;20\n400, .FreeObj 0;5;20;0;30";
    let line =
        Line::new(&["Options.ObjectVisibility 1\n", OBJECTS, &busy_track(600), places].concat());
    let yard = "[Object]\nStates = house.csv\nPosition = 0,0,9\nRotateYFunction = 1.2\n\
        [Object]\nStates = red.csv\nTranslateYFunction = Sin[time]\n\
        [Include]\nsub/inner.animated\nhouse.csv\n[Sound]\nFileName = hum.wav\n";
    line.object("yard.animated", yard).object("hum.wav", "RIFF");
    line.object("sub/inner.animated", "[Object]\nStates = ..\\house.csv\nPosition = 5,0,30\n");
    let baked = line.bake(MAIN);
    let (copy, _) = load(&baked.routes[0].file, Chance::First);
    let placed = copy.route.placements.iter().map(|it| &copy.route.objects[it.object as usize]);
    let own: Vec<_> = placed.filter(|it| it.path.parent().unwrap().ends_with("Object")).collect();
    assert_eq!(own.iter().filter(|it| it.path.ends_with("red.csv") && it.is_animated).count(), 2);
    assert!(own.iter().all(|it| !it.path.ends_with("house.csv")));
    let versions =
        copy.route.definitions.iter().filter(|it| it.file.extension().unwrap() == "animated");
    let texts: Vec<_> = versions.map(|it| std::fs::read_to_string(&it.file).unwrap()).collect();
    assert_eq!(texts.iter().filter(|text| text.contains("hum.wav")).count(), 2, "{texts:?}");
}

#[test]
fn night_textures_emission_and_glows_are_kept() {
    let lamps = "With Structure\n.FreeObj(5) lamp.csv\nWith Track\n200, .FreeObj 0;5;5\n230, .FreeObj 0;5;5;0;20";
    let line =
        Line::new(&["Options.ObjectVisibility 1\n", OBJECTS, &busy_track(600), lamps].concat());
    let pieces = [
        cube(1.0, "255,255,255") + "LoadTexture,0.png,1.png\n",
        cube(1.5, "255,255,255") + "SetEmissiveColor,255,255,255\n",
        cube(2.0, "255,255,0") + "SetBlendMode,Additive,80,DivideExponent4\n",
    ];
    line.object("lamp.csv", pieces.concat());
    let baked = line.bake(MAIN);
    assert_eq!(baked.routes[0].joined, baked.routes[0].objects);
    let [old, new] = [&line.path(MAIN), &baked.routes[0].file].map(|it| load(it, Chance::First).0);
    let kinds: [fn(&Material) -> bool; 3] = [
        |it| it.night.is_some(),
        |it| it.emissive == Vec3::ONE,
        |it| it.glow.is_some() && it.additive,
    ];
    for is_kind in kinds {
        let [old, new] = [&old, &new].map(|route| {
            let meshes = route.route.placements.iter().map(|placed| mesh_of(route, placed));
            let area = |mesh: railod_mesh::Mesh| -> f32 {
                mesh.faces()
                    .filter(|it| is_kind(it.material))
                    .map(|it| it.area_vector().length())
                    .sum()
            };
            meshes.map(area).sum::<f32>()
        });
        assert!(old > 0.0 && (old - new).abs() < 0.01, "{old} {new}");
    }
}

#[test]
fn no_file_reaches_the_size_at_which_openbve_stops_joining_faces() {
    let line = Line::new(&["Options.ObjectVisibility 1\n", OBJECTS, &busy_track(800)].concat());
    line.object("house.csv", (0..150).map(|n| cube(0.1, &format!("{n},9,9"))).collect::<String>());
    let baked = line.bake(MAIN);
    let (copy, _) = load(&baked.routes[0].file, Chance::First);
    let sizes = copy
        .route
        .objects
        .iter()
        .flat_map(|it| it.model.at_rest())
        .map(|(mesh, _)| mesh.triangles());
    let largest = sizes.max().unwrap();
    assert!((UNJOINED_FACES.start / 2..UNJOINED_FACES.start).contains(&largest), "{largest}");
}

#[test]
fn a_cheap_line_is_left_alone_and_repeats_share_their_files() {
    let cheap = Line::new("Structure.Ground(0) ground.csv\n0, Track.Pitch 0\n900, Track.Pitch 0\n");
    let baked = cheap.bake(MAIN);
    assert_eq!(
        std::fs::read(&baked.routes[0].file).unwrap(),
        std::fs::read(cheap.path(MAIN)).unwrap()
    );

    let sizes = [4, 40].map(|kilometres| {
        let mut text =
            ["Options.ObjectVisibility 1\n", OBJECTS, "With Track\n0, .Wall 0;-1;0\n"].concat();
        (0..kilometres * 20).for_each(|n| _ = writeln!(text, "{}, .FreeObj 0;0;12", n * 50));
        let line = Line::new(&text);
        let baked = line.bake(MAIN);
        assert!(gain(&baked) > 8.0);
        let all = files(&line.path("out/Railway/Object"));
        all.values().map(Vec::len).sum::<usize>()
    });
    assert!(sizes[1] < 2 * sizes[0], "{sizes:?}");
}

#[test]
fn with_little_room_to_grow_the_busiest_place_is_joined_first() {
    let mut text = ["Options.ObjectVisibility 1\n", OBJECTS, &busy_track(6000)].concat();
    (0..300).for_each(|n| _ = writeln!(text, "{}, .FreeObj 0;0;{}", 3000 + n, -12 - n % 50));
    let line = Line::new(&text);
    let baked = line.bake_with(&[MAIN], &RouteOptions { growth: 1.15, ..line.options() }).unwrap();
    let route = &baked.routes[0];
    assert!(
        route.is_limited && route.joined < route.objects && gain(&baked) > 4.0,
        "{}",
        gain(&baked)
    );
    assert!(route.draws.iter().all(|it| it.after <= it.before));
    assert_same(&line.path(MAIN), &route.file, Chance::First);
}

#[test]
fn a_preset_caps_textures_whether_or_not_they_are_joined() {
    let cap = Preset::LowEnd.settings().unwrap().texture_size_cap.unwrap();
    let sign = "With Structure\n.FreeObj(5) sign.animated\nWith Track\n200, .FreeObj 0;5;5";
    let line =
        Line::new(&["Options.ObjectVisibility 1\n", OBJECTS, &busy_track(400), sign].concat());
    line.object("4.png", plain_png(2 * cap, [9, 9, 90]))
        .object("big.png", plain_png(2 * cap, [9, 90, 9]));
    line.object("sign.csv", cube(1.0, "9,9,9") + "LoadTexture,big.png\n");
    line.object("sign.animated", "[Object]\nStates = sign.csv\nRotateYFunction = time\n");
    let largest = |preset, out: &str| {
        let options = RouteOptions { preset, ..RouteOptions::new(line.path(out)) };
        let (copy, _) =
            load(&line.bake_with(&[MAIN], &options).unwrap().routes[0].file, Chance::First);
        let meshes = copy.route.objects.iter().flat_map(|it| it.model.at_rest());
        let textures =
            meshes.flat_map(|(mesh, _)| &mesh.surfaces).flat_map(|it| it.material.textures());
        textures.map(|it| it.width.min(it.height)).max().unwrap()
    };
    assert!(largest(None, "whole") >= 2 * cap && largest(Some(Preset::LowEnd), "capped") < 2 * cap);
}

#[test]
fn what_openbve_may_show_otherwise_is_left_to_it() {
    let more = "With Structure\n.FreeObj(5) sign.csv\n.FreeObj(6) odd.csv\n.Rail(1) Ballast.csv\n\
        With Track\n200, .FreeObj 0;5;5, .FreeObj 0;6;9, .RailType 0;1";
    let line =
        Line::new(&["Options.ObjectVisibility 1\n", OBJECTS, &busy_track(400), more].concat());
    line.object("sign.csv", cube(1.0, "9,9,9") + "SetText,Halt\n");
    line.object("odd.csv", cube(1.0, "9,9,9") + "LoadTexture,odd.png\n")
        .object("odd.png", b"\x89PNG\r\n\x1a\n");
    let (copy, _) = load(&line.bake(MAIN).routes[0].file, Chance::First);
    let is_placed = |name: &str| copy.route.objects.iter().any(|it| it.path.ends_with(name));
    assert_eq!(
        ["sign.csv", "odd.csv", "rail.csv", "house.csv"].map(is_placed),
        [true, true, true, false]
    );
}
