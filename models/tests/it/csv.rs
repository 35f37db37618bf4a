use glam::{Vec2, Vec3, Vec4};
use railod_models::mesh::srgb;
use railod_models::{Glow, Mesh};

use crate::support::*;

fn quad_then(commands: &str) -> std::sync::Arc<Mesh> {
    clean(&[("a.csv", format!("{QUAD}{commands}"))])
}

#[test]
fn a_quad_is_a_clockwise_fan() {
    let mesh = quad_then("SetTextureCoordinates,2,0.5,1");
    assert_eq!(mesh.triangles, [[0, 1, 2], [0, 2, 3]]);
    assert!(mesh.vertices.iter().all(|vertex| vertex.normal == Vec3::NEG_Z));
    assert_eq!(mesh.vertices[2].uv, Vec2::new(0.5, 1.0));
    assert_eq!((mesh.polygons(), mesh.area()), (1, 6.0));
}

#[test]
fn both_dialects_and_every_way_of_saving_agree() {
    let b3d =
        "[MeshBuilder]\nVertex 0,0,0\nVertex\t0,2,0\nVertex 3,2,0\nVertex 3,0,0\nFace 0,1,2,3\n";
    let expected = quad_then("");
    for (name, text) in [("a.b3d", b3d), ("a.CSV", QUAD)] {
        for bytes in loose_savings(text) {
            assert_eq!(clean(&[(name, bytes)]), expected);
        }
    }
    let quoted: String =
        QUAD.lines().map(|row| format!("\"{}\"\n", row.replace(',', "\",\""))).collect();
    assert_eq!(clean(&[("a.csv", quoted)]), expected);
}

#[test]
fn numbers_are_lenient() {
    for (written, x) in
        [("1 2", 12.0), ("2.5.7m", 2.5), ("1e1x", 10.0), (".5", 0.5), ("–3", -3.0), ("+4", 4.0)]
    {
        assert_eq!(
            quad_then(&format!("Translate,{written}")).bounds().unwrap().min.x,
            x,
            "{written}"
        );
    }
    let loaded = load(&[("a.csv", format!("{QUAD}Translate,abc,nan,1e999"))]);
    assert_eq!(loaded.mesh(), quad_then(""));
    assert_says(&loaded.diagnostics, &[(7, "`1e999`"), (7, "`abc` is not a number"), (7, "`nan`")]);
}

#[test]
fn solids_face_outward() {
    let cube = clean(&[("a.csv", "Cube,2")]);
    assert_eq!((cube.polygons(), cube.triangles(), volume(&cube).round()), (6, 12, 64.0));
    let cylinder = clean(&[("a.csv", "Cylinder,8,1,0.5,2")]);
    assert_eq!((cylinder.polygons(), cylinder.triangles()), (10, 28));
    assert!(volume(&cylinder) > 0.0 && normals_face_front(&cylinder) && normals_face_front(&cube));
    assert_eq!(clean(&[("a.csv", "Cylinder,8,-1,1,2")]).polygons(), 9);
}

#[test]
fn transforms_keep_fronts_and_normals_together() {
    for command in
        ["Scale,-1,2,3", "Mirror,0,0,1", "Mirror,1,1,0", "Rotate,1,2,3,70", "Shear,1,0,0,0,1,0,2"]
    {
        let mesh = clean(&[("a.csv", format!("Cylinder,16,1,1,2\n{command}"))]);
        assert!(volume(&mesh) > 0.0 && normals_face_front(&mesh), "{command}");
    }
    assert_box(&quad_then("Rotate,0,1,0,90"), [0.0, 0.0, -3.0], [0.0, 2.0, 0.0]);
    assert_box(&quad_then("Shear,0,5,0,0,0,2,0.5"), [0.0, 0.0, 0.0], [3.0, 2.0, 1.0]);
}

#[test]
fn a_transform_reaches_only_what_exists() {
    let mesh = quad_then(&format!(
        "{QUAD}Translate,0,0,1\nScaleAll,1,1,2\nTranslateAll,0,0,10\nCube,1\n{QUAD}"
    ));
    let depth = |surface: usize, triangle: usize| {
        mesh.vertices[mesh.triangles[mesh.surfaces[surface].triangles.start + triangle][0] as usize]
            .position
            .z
    };
    assert_eq!([depth(0, 0), depth(1, 0), depth(1, 2), depth(2, 0)], [10.0, 12.0, -1.0, 0.0]);
}

#[test]
fn materials_cover_their_builder() {
    let mesh = quad_then(&format!(
        "SetColorAll,0,0,255\n{QUAD}SetEmissiveColorAll,128,0,0\nSetColor,255,0,0,51\nSetBlendMode,Additive,300,DivideExponent2\n{QUAD}"
    ));
    let [first, second, third] = [0, 1, 2].map(|index| &mesh.surfaces[index].material);
    assert_eq!(
        (first.color, first.emissive),
        (Vec4::new(0.0, 0.0, 1.0, 1.0), Vec3::X * srgb::to_linear(128))
    );
    assert_eq!((second.color, second.additive), (Vec4::new(1.0, 0.0, 0.0, 0.2), true));
    assert_eq!(second.glow, Some(Glow { half_distance: 300.0, exponent: 2 }));
    assert_eq!(third, &Default::default());
    assert_eq!(mesh.lit_polygons(), 2);
}

#[test]
fn color_reaches_only_the_faces_that_exist() {
    let [white, red, blue] = [Vec3::ONE, Vec3::X, Vec3::Z].map(|color| color.extend(1.0));
    let cases = [
        ("SetColor,0,0,0,1\nCube,1", vec![white]),
        ("Cube,1\nSetColor,255\nCube,2", vec![red, white]),
        ("Cube,1\nSetColor,255\nCube,2\nSetColor,0,0,255\nCube,3", vec![blue, white]),
        ("SetColorAll,0,0,255\nCube,1\nSetColor,255\nCube,2", vec![red, blue]),
        ("Cube,1\nSetColor,255\nSetColorAll,0,0,255\nCube,2", vec![blue]),
        ("Cube,1\nSetColor,255\nCreateMeshBuilder\nSetColorAll,0,0,255", vec![blue]),
        ("Cube,1\nCreateMeshBuilder\nSetColor,255\nCube,2", vec![white, white]),
    ];
    for (commands, expected) in cases {
        let mesh = clean(&[("a.csv", format!("CreateMeshBuilder\n{commands}"))]);
        let colors: Vec<_> = mesh.surfaces.iter().map(|surface| surface.material.color).collect();
        assert_eq!(colors, expected, "{commands}");
    }
    let lamp = clean(&[("a.csv", "SetEmissiveColor,255\nCube,1\nSetColor,9")]);
    assert_eq!(lamp.lit_polygons(), 6);
}

#[test]
fn an_axis_repeats_if_any_vertex_of_the_object_leaves_the_image() {
    let mesh =
        quad_then(&format!("{QUAD}SetTextureCoordinates,0,0,2\n{QUAD}SetWrapMode,RepeatClamp"));
    let repeats: Vec<_> = mesh.surfaces.iter().map(|surface| surface.material.repeat).collect();
    assert_eq!(repeats, [[false, true], [false, true], [true, false]]);
}

#[test]
fn a_repeated_two_sided_face_counts_once() {
    let mesh = quad_then("AddFace2,0,1,2\nAddFace2,2,1,0");
    assert_eq!((mesh.polygons(), mesh.surfaces[1].material.two_sided), (2, true));
}

#[test]
fn comments_hide_commands() {
    let hidden = "; Cube,1 /*\n// Cube,1\n/* Cube,1; */\n/*\nCube,1\n*/Translate,/* x */1 // 5\n";
    assert_box(&quad_then(hidden), [1.0, 0.0, 0.0], [4.0, 2.0, 0.0]);
    assert_says(
        &load(&[("a.csv", format!("{QUAD}/*\nCube,1"))]).diagnostics,
        &[(7, "never closed")],
    );
}

#[test]
fn faulty_lines_are_located_and_skipped() {
    let loaded = load(&[(
        "a.csv",
        format!(
            "{QUAD}AddFace,0,1,9\nAddFace,0,-1,2\nAddFace;0;1;2\nSetColour,1,2,3\nTranslate 1,0,0"
        ),
    )]);
    assert_eq!(loaded.mesh(), quad_then(""));
    let expected = [
        (7, "no vertex 9"),
        (8, "no vertex -1"),
        (9, "commas"),
        (10, "did you mean `SetColor`?"),
        (11, "with commas"),
    ];
    assert_says(&loaded.diagnostics, &expected);
    let excerpt = loaded.diagnostics[0].excerpt.as_ref().unwrap();
    assert_eq!((excerpt.text.as_str(), excerpt.underline.clone()), ("AddFace,0,1,9", 12..13));
}

#[test]
fn a_comma_after_a_b3d_command_shifts_its_arguments() {
    let loaded = load(&[("a.b3d", "[MeshBuilder]\nCube 1\nTranslate,0,5,0")]);
    assert_box(&loaded.mesh(), [-1.0, -1.0, 4.0], [1.0, 1.0, 6.0]);
    assert_says(&loaded.diagnostics, &[(3, "first argument is empty")]);
}

#[test]
fn other_kinds_of_csv_are_named() {
    assert!(
        refusal(&[("a.csv", "; line\nWith Track\n0,.RailStart 1")])
            .contains("a route, not an object")
    );
    assert!(refusal(&[("a.csv", "time,distance\n0,1")]).contains("no B3D or CSV command"));
    assert_eq!(clean(&[("a.csv", "; nothing\n")]).bounds(), None);
}
