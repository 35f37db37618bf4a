use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use railod_models::Mesh;
use railod_models::mesh::srgb;

use crate::support::*;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/mdl/tank-wagon.mdl");
const TRIANGLE: &str = "Polygon\nNumVerts 3\nData\n1 0 0\n0 2 0\n0 0 3\nEndPolygon\n";

fn root(body: &str) -> Arc<Mesh> {
    clean(&[("a.mdl", format!("Component A\nRoot\n{body}\nEndComponent\n"))])
}

/// The triangle's first corner, back in MDL's axes.
fn first_corner(mesh: &Mesh) -> Vec3 {
    let Vec3 { x, y, z } = mesh.vertices[0].position;
    Vec3::new(z, -x, y)
}

#[test]
fn a_model_stands_upright_and_unmirrored() {
    let mesh = root(TRIANGLE);
    assert_box(&mesh, [-2.0, 0.0, 0.0], [0.0, 3.0, 1.0]);
    assert_near(mesh.vertices[0].normal, Vec3::new(-3.0, 2.0, 6.0) / 7.0);
    assert_near(
        root(&format!("FrontfaceCCW No\n{TRIANGLE}")).vertices[0].normal,
        Vec3::new(3.0, -2.0, -6.0) / 7.0,
    );
}

#[test]
fn transforms_act_in_written_order_after_articulations() {
    assert_near(
        first_corner(&root(&format!("Rotate 10 20 30\n{TRIANGLE}"))),
        [0.813798, 0.469846, -0.34202],
    );
    assert_near(
        first_corner(&root(&format!("Rotate 0 0 90\n{TRIANGLE}Translate 15 -4 0"))),
        [15.0, -3.0, 0.0],
    );
    let hinge = "Translate 5 0 0\nArticulation Door\nuniformScale Size 0 2 9\nzRotate Swing 0 90 180\nEndArticulation";
    assert_near(first_corner(&root(&format!("{hinge}\n{TRIANGLE}"))), [5.0, 2.0, 0.0]);
}

#[test]
fn a_concave_polygon_keeps_its_notch() {
    let mesh = root(
        "Polygon\nData\n0 0 0\n3 0 0\n3 3 0\n2 3 0\n2 1 0\n1 1 0\n1 3 0\n0 3 0\n0 0 0\nEndPolygon",
    );
    assert_eq!((mesh.polygons(), mesh.area()), (1, 7.0));
    assert!(normals_face_front(&mesh) && mesh.vertices[0].normal == Vec3::Y);
}

#[test]
fn strips_alternate_and_drop_empty_triangles() {
    let mesh = root(
        "PolygonMesh\nDataTx\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n1 1 0 1 1\nNumPolys 2\nPolys\n-1 5 0 1 2 3 3\n0\nEndPolygonMesh",
    );
    assert_eq!((mesh.triangles(), mesh.area()), (2, 1.0));
    assert!(mesh.vertices.iter().all(|vertex| vertex.normal == Vec3::Y));
    assert_eq!(mesh.vertices[0].uv, Vec2::Y);
}

#[test]
fn closed_solids_have_their_volumes_and_face_outward() {
    let solids = [
        ("Cylinder\nNumSides 200\nLength 2\nEndCylinder", 2.0 * PI),
        (
            "Cylinder\nNumSides 200\nFace1Position 0 0 1\nFace2Position 0 0 -2\nFace1Normal 0 0 1\nFace2Normal 0 0 1\nFace2Radius 0\nEndCylinder",
            PI,
        ),
        ("Sphere\nRadius 2\nSlices 200\nStacks 100\nEndSphere", 32.0 * PI / 3.0),
        (
            "Revolve\nStartAngle 0\nEndAngle 359.99\nNumRevolve 200\nData\n0 0 0\n1 1 0\n3 0 0\nEndRevolve",
            PI,
        ),
    ];
    for (text, expected) in solids {
        let mesh = root(text);
        assert!(
            (volume(&mesh) / expected - 1.0).abs() < 1e-3 && normals_face_front(&mesh),
            "{text}: {}",
            volume(&mesh)
        );
    }
}

#[test]
fn open_surfaces_have_their_areas() {
    let square = "0 0 0\n0 1 0\n0 1 1\n0 0 1\n";
    let raised = "3 0 0\n3 1 0\n3 1 1\n3 0 1\n";
    assert_eq!(root(&format!("Extrusion\nLength -2\nData\n{square}EndExtrusion")).area(), 8.0);
    assert_eq!(root(&format!("Extrusion\nIsOpen\nData\n{square}EndExtrusion")).area(), 3.0);
    assert_eq!(
        root(&format!("Skin\nNumFrames 2\nNumFramePts 4\nData\n{square}{raised}EndSkin")).area(),
        12.0
    );
    assert_eq!(
        root(&format!(
            "Skin\nOpenFrame\nNumFrames 2\nNumFramePts 4\nData\n{square}{raised}EndSkin"
        ))
        .area(),
        9.0
    );
    let (min, max) = root("Helix\nNumSides 40\nNumCoils 3\nCoilHeight 2\nWireRadius 0.1\nEndHelix")
        .bounds()
        .map(|at| (at.min, at.max))
        .unwrap();
    assert!(
        min.abs_diff_eq(Vec3::new(-1.1, -1.1, -0.1), 0.01)
            && max.abs_diff_eq(Vec3::new(1.1, 1.1, 6.1), 0.01)
    );
}

#[test]
fn the_nearest_parameter_wins() {
    let text = format!(
        "Component A\nRoot\nFaceColor red\nTranslucency 0.25\nRefer\nComponent B\nEndRefer\nRefer\nComponent b\nFaceColor blue\nBackfaceCullable Yes\nEndRefer\nEndComponent\n\
         Component B\n{TRIANGLE}EndComponent"
    );
    let mesh = clean(&[("a.mdl", text)]);
    let looks: Vec<_> = mesh
        .surfaces
        .iter()
        .map(|surface| (surface.material.color, surface.material.two_sided))
        .collect();
    assert_eq!(
        looks,
        [(Vec4::new(1.0, 0.0, 0.0, 0.75), true), (Vec4::new(0.0, 0.0, 1.0, 0.75), false)]
    );
}

#[test]
fn colours_are_those_of_x11() {
    let colours = [
        ("NavyBlue", [0, 0, 128]),
        ("darkolivegreen4", [110, 139, 61]),
        ("gray", [190; 3]),
        ("green", [0, 255, 0]),
        ("gray30", [77; 3]),
        ("grey50", [127; 3]),
        ("%255128064", [255, 128, 64]),
    ];
    for (name, bytes) in colours {
        let color = root(&format!("FaceColor {name}\n{TRIANGLE}")).surfaces[0].material.color;
        assert_eq!(color.truncate().to_array().map(srgb::to_byte), bytes, "{name}");
    }
}

#[test]
fn a_texture_block_sets_image_wrap_and_scale() {
    let text = "Component A\nRoot\nPolygon\nTexture\nRGB skin\nParm ClampT\nParm Transp\nEndTexture\nTxUniformScale 2\nData\n0 0 0\n4 0 0\n4 2 0\nEndPolygon\nEndComponent";
    let mesh = clean(&[
        ("a.mdl", text.into()),
        ("skin.tga", image(image::ImageFormat::Tga, 1, &[[9; 4]])),
    ]);
    let material = &mesh.surfaces[0].material;
    assert_eq!(
        (material.repeat, &material.day.as_ref().unwrap().pixels[..]),
        ([true, false], &[[9; 4]][..])
    );
    assert!(mesh.vertices.iter().any(|vertex| vertex.uv == Vec2::new(2.0, -1.0)));
}

#[test]
fn the_sample_has_two_levels_however_it_is_saved() {
    let text = std::fs::read_to_string(SAMPLE).unwrap();
    let loaded = load(&[("a.mdl", &text)]);
    let coarse = loaded.model.coarse.as_ref().unwrap();
    assert!(loaded.mesh().triangles() > 10 * coarse.at_rest().next().unwrap().0.triangles());
    assert!(coarse.bounds().unwrap().max.abs_diff_eq(loaded.model.bounds().unwrap().max, 0.6));
    for bytes in loose_savings(&text) {
        assert_eq!(clean(&[("a.mdl", bytes)]), loaded.mesh());
    }
}

#[test]
fn faults_in_the_hierarchy_are_located_and_the_rest_loads() {
    let refer = |name: &str| format!("Refer\nComponent {name}\nEndRefer\n");
    let long = "N".repeat(32);
    let text = format!(
        "Component0 Top\nRoot\n{}{}{}{TRIANGLE}EndComponent\nComponent0 {long}\nRoot\nEndComponent\nComponent1 Far\n{TRIANGLE}EndComponent",
        refer("Top"),
        refer("Far"),
        refer("Tpo"),
    );
    let loaded = load(&[("a.mdl", text)]);
    let expected = [
        (4, "refers to itself"),
        (7, "belongs to level 1"),
        (10, "did you mean `Top`?"),
        (20, "31 characters"),
        (21, "one `Root`"),
        (23, "level 1 has no `Root`"),
    ];
    assert_says(&loaded.diagnostics, &expected);
    assert_eq!(
        (loaded.mesh().polygons(), loaded.model.coarse.as_ref().unwrap().parts.len()),
        (1, 1)
    );
    assert!(refusal(&[("a.mdl", "# nothing")]).contains("no `Component`"));
}

#[test]
fn faults_in_a_block_are_located_and_the_rest_loads() {
    let text = "Component A\nRoot\nPolygon\nFaceColor fierbrick\nNumVerts 5\nData\n0 0 0\n0 4\n1 0 0\n1 1 0\nEndExtrusion\n\
                Refer Rotate 0 0 90\n;Component B\nEndRefer\n.\nSphere\nEndComponent";
    let loaded = load(&[("a.mdl", text)]);
    assert_eq!(loaded.mesh().surfaces[0].triangles.len(), 1);
    let expected = [
        (4, "`firebrick`?"),
        (5, "there are 4 rows"),
        (8, "needs 3 numbers"),
        (11, "needs `EndPolygon`"),
        (12, "stands alone"),
        (12, "names no component"),
        (13, "`Component`?"),
        (15, "unknown keyword"),
        (16, "no `EndSphere`"),
    ];
    assert_says(&loaded.diagnostics, &expected);
}

#[test]
fn components_are_nodes_that_share_out_the_surfaces() {
    let loaded = load(&[("a.mdl", std::fs::read(SAMPLE).unwrap())]);
    let nodes = &loaded.model.nodes;
    assert!(nodes.len() > 1 && nodes[0].parent.is_none());
    assert!(nodes.iter().enumerate().skip(1).all(|(at, node)| node.parent.unwrap() < at));
    let mut held: Vec<_> = nodes.iter().flat_map(|node| &node.surfaces).map(|it| it.1).collect();
    held.sort_unstable();
    assert_eq!(held, Vec::from_iter(0..loaded.mesh().surfaces.len()));
}
