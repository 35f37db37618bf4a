//! The track, and what is placed along it.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use railod_models::route::{Kind, Visibility};

use crate::route_support::*;
use crate::support::*;

#[test]
fn a_curve_is_a_circle_and_runs_on_straight_beyond_both_ends() {
    let route = track("100, .Curve 500;143.5\n2000, .Curve 0");
    let track = &route.track;
    assert_eq!((track.start(), track.end(), track.built_end()), (100.0, 2000.0, 2650.0));
    let quarter = track.point(100.0 + 250.0 * PI);
    assert!(quarter.position.abs_diff_eq(DVec3::new(500.0, 0.0, 500.0), 1e-6));
    assert_near(quarter.rotation() * Vec3::Z, Vec3::X);
    assert_near(quarter.level() * Vec3::Y, Vec3::Y);
    // It leans toward the centre, which is now at -Z.
    assert_near(quarter.rotation() * Vec3::Y, Vec3::new(0.0, 1.0, -0.1).normalize());
    assert_eq!(track.point(40.0).position, DVec3::new(0.0, 0.0, -60.0));
    let [near, far] = [2600.0, 9000.0].map(|at| track.point(at));
    assert!((near.position.distance(far.position) - 6400.0).abs() < 1e-6 && far.roll == 0.0);
}

#[test]
fn cant_eases_in_before_its_curve() {
    let route = track("0, .Pitch 0\n100, .Curve -400;100\n300, .Curve 0");
    let rolls: Vec<_> = (75..=100).map(|at| route.track.point(at.into()).roll).collect();
    assert!(rolls[0] == 0.0 && rolls.is_sorted_by(|a, b| a > b), "{rolls:?}");
    assert!((rolls[25] + (0.1f32 / 1.435).atan()).abs() < 1e-6);
}

#[test]
fn a_block_gives_the_frames_of_free_objects() {
    let route =
        track("0, .Curve 400, .Pitch 30, .Height 2\n60, .FreeObj -1;0;3;1, .FreeObj 0;0;3;1");
    let (block, offset) = (route.track.block(60.0), Vec3::new(3.0, 1.0, 10.0));
    let frames = [(block.ground_position, block.ground), (block.position, block.rail)];
    assert_eq!((block.start, route.placements.len()), (50.0, 2));
    for (placed, (position, rotation)) in route.placements.iter().zip(frames) {
        assert_near((placed.position - position).as_vec3(), rotation * offset);
        assert_eq!(placed.rotation, rotation);
    }
}

#[test]
fn ranges_follow_the_visibility_mode() {
    let range = |options: &str, yaw: u8| {
        let text =
            format!("{options}, Structure.FreeObj(2) long.csv, {HEAD}110, .FreeObj 0;2;0;0;{yaw}");
        let route = clean_route(&[("Route/r.csv", &*text), ("Object/long.csv", "Cube,1,1,90")]);
        route.placements[0].range.clone()
    };
    assert_eq!(range("", 0), Some(100.0..125.0));
    assert_eq!(range("Options.ObjectVisibility 1", 0), Some(0.0..200.0));
    assert_eq!(range("Options.ObjectVisibility 1", 90), Some(75.0..150.0));
    assert_eq!(range("Options.ObjectVisibility 2", 0), None);
    assert_eq!(Visibility::Extent.range(7.5, 50.0, 0.0..1.0), Some(22.5..90.0));
}

#[test]
fn still_parts_share_their_meshes_and_moving_ones_keep_their_offsets() {
    let mixed = "[Include]\na.csv\nempty.csv\nPosition = 5,0,0\n[Object]\nStates = b.csv\nPosition = 7,0,0\nRotateYFunction = time";
    let text = format!(
        "Structure.FreeObj(2) m.animated, {HEAD}0, .FreeObj 0;0, .FreeObj 0;2, .FreeObj 0;2;0;0;0;90"
    );
    let route = clean_route(&[
        ("Route/r.csv", &*text),
        ("Object/m.animated", mixed),
        ("Object/empty.csv", ""),
    ]);
    assert_eq!(summary(&route), "a@0:0 a@0:5 b@0:0 a@0:5 b@0:0");
    let objects: Vec<_> =
        route.placements.iter().map(|it| (it.object, it.range.is_some())).collect();
    assert_eq!(objects, [(0, true), (0, true), (1, false), (2, false), (1, false)]);
    assert!(Arc::ptr_eq(&route.objects[0].model, &route.objects[2].model));
    assert_eq!(route.objects[1].model.parts[0].position.x, 7.0);
}

#[test]
fn equal_stretches_and_mirrors_are_made_once() {
    // The corners are the first four vertices, although no face uses the last of them.
    let gap = "CreateMeshBuilder\nAddVertex,1,0,0\nAddVertex,1,0,25\nAddVertex,2,0,25\nAddVertex,2,0,0\nAddFace,0,1,2";
    let text = "With Structure, .CrackL(0) gap.csv, .CrackR(0) gap.csv, .Pole(0;0) a.csv, With Track\n\
        0, .Rail 1;6, .Crack 0;1;0, .Pole 0;0;1\n25, .Crack 0;1;0\n50, .Crack 0;1;0\n75, .Rail 1;9, .PoleEnd 0";
    let route = clean_route(&[("Route/r.csv", text), ("Object/gap.csv", gap)]);
    let mesh = |object: u32| route.objects[object as usize].model.at_rest().next().unwrap().0;
    let (cracks, poles) = (of_kind(&route, Kind::Crack), of_kind(&route, Kind::Pole));
    assert_eq!((cracks.len(), poles.len(), route.objects.len()), (3, 2, 3));
    assert_box(mesh(cracks[1].object), [1.0, 0.0, 0.0], [5.0, 0.0, 25.0]);
    assert_box(mesh(cracks[2].object), [1.0, 0.0, 0.0], [8.0, 0.0, 25.0]);
    assert_box(mesh(poles[1].object), [-3.0, 0.0, 0.0], [0.0, 2.0, 0.0]);
    assert!(
        normals_face_front(mesh(poles[0].object)) && route.objects.iter().all(|it| it.is_reshaped)
    );
}

#[test]
fn what_every_block_gets_is_blamed_on_the_command_that_chose_it() {
    let text = "Structure.Rail(0) b.csv\nStructure.Rail(0) a.csv\nStructure.Rail(1) b.csv\n0, Track.Pitch 0\n25, Track.RailType 0;1";
    let route = clean_route(&[("Route/r.csv", text)]);
    let blame =
        route.placements.iter().map(|it| (route.locate(it.origin).1, it.definition.unwrap()));
    assert_eq!(blame.take(3).collect::<Vec<_>>(), [(2, 1), (5, 2), (5, 2)]);
    assert_eq!(
        route.definitions.iter().map(|it| it.is_replaced).collect::<Vec<_>>(),
        [true, false, false]
    );
}

#[test]
fn stations_and_points_of_interest_are_listed() {
    let route = track(
        "0, .Sta ;10.00\n20, .Stop 0, .Stop 0\n50, .Sta ;P\n75, .Sta(Bay (low, east);;;;0), .Rail 1;4, .POI 1;1;2;90;0;0;View",
    );
    let names: Vec<_> = route.stations.iter().map(|it| (&*it.name, it.stops.len())).collect();
    assert_eq!(names, [("Station 1", 2), ("", 0), ("Bay (low, east)", 0)]);
    let view = &route.points_of_interest[0];
    assert_eq!((&*view.text, view.position), ("View", DVec3::new(5.0, 2.0, 75.0)));
    assert_near(view.rotation * Vec3::Z, Vec3::X);
}
