use glam::{Vec2, Vec4};

use crate::support::*;

const TRIANGLE: &str =
    "v 0 0 0\nv 0 2 0\nv 3 2 0\nvt 0.25 0.5\nvn 0.6 0 -0.8\nf 1/1/1 2/1/1 -1/1/1\n";

#[test]
fn a_comment_that_names_the_exporter_sets_the_axes() {
    for (comment, x, uv) in [
        ("made by hand", 3.0f32, [0.25, 0.5]),
        ("Blender 4", -3.0, [0.25, -0.5]),
        ("from SKETCHUP", -3.0, [-0.25, -0.5]),
    ] {
        let mesh = clean(&[("a.obj", format!("# {comment}\n{TRIANGLE}"))]);
        assert_box(&mesh, [x.min(0.0), 0.0, 0.0], [x.max(0.0), 2.0, 0.0]);
        assert_eq!(mesh.vertices[0].uv, Vec2::from(uv));
        assert!(mesh.surfaces[0].material.two_sided && normals_face_front(&mesh));
    }
    assert_box(
        &clean(&[("a.obj", format!("# File units = centimeters\n{TRIANGLE}"))]),
        [0.0; 3],
        [0.03, 0.02, 0.0],
    );
}

#[test]
fn every_way_of_saving_agrees() {
    for bytes in loose_savings(TRIANGLE) {
        assert_eq!(clean(&[("a.obj", bytes)]), clean(&[("a.obj", TRIANGLE)]));
    }
}

#[test]
fn materials_come_from_the_library() {
    let obj = format!("mtllib lib/my paints.mtl\nusemtl Glass\n{TRIANGLE}");
    let mtl = "newmtl glass\nd 0.5\nKd 1 0 0\nKe 1 1 1\nmap_Kd -s 1 1 1 a.png";
    let mesh = clean(&[
        ("a.obj", obj.as_bytes()),
        ("lib/my paints.mtl", mtl.as_bytes()),
        ("lib/a.png", &png(1, &[[9; 4]])),
    ]);
    let material = &mesh.surfaces[0].material;
    assert_eq!(material.color, Vec4::new(1.0, 0.0, 0.0, 0.5));
    assert!(material.day.is_some() && !material.is_lit());
}

#[test]
fn faults_are_located_and_the_rest_loads() {
    let loaded = load(&[(
        "a.obj",
        format!("{TRIANGLE}f 1 2 0\nv 1 2\nusemtl red\nvp 0 0\nmtllib gone.mtl"),
    )]);
    assert_eq!(loaded.mesh().polygons(), 1);
    assert_says(
        &loaded.diagnostics,
        &[
            (7, "no vertex `0`"),
            (8, "3 numbers"),
            (9, "no material"),
            (10, "`vp`"),
            (11, "not found"),
        ],
    );
}
