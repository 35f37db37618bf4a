use glam::{Vec2, Vec3};
use miniz_oxide::deflate::compress_to_vec;
use railod_models::mesh::srgb;

use crate::support::*;

const HEADER: &str = "xof 0303txt 0032\n";
const BODY: &str =
    "template Mesh { <3D82AB44-62DA-11cf-AB39-0020AF71E433> DWORD n; array Vector v[n]; [...] }
Material 1st { 1;0.5;0;1;; 5; 0;0;0;; 0;0;0;; }  // a name may start with a digit
Frame Outer {
  FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1;; }
  Mesh Panel { 3; 0;0;0;, 0;2;0;, 2.5e-1;2;0;; 1; 3;0,1,2;;
    MeshTextureCoords { 3; 0;0;, 0;1;, 0.5;1;; }
    MeshMaterialList { 1; 1; 0;; { 1st } }
  }
}
";

/// `BODY` in binary tokens.
fn binary(wide: bool) -> Vec<u8> {
    let token = |id: u16, count: usize, data: Vec<u8>| {
        [&id.to_le_bytes()[..], &(count as u32).to_le_bytes(), &data].concat()
    };
    let name = |name: &str| token(1, name.len(), name.into());
    let integers =
        |list: &[u32]| token(6, list.len(), list.iter().flat_map(|n| n.to_le_bytes()).collect());
    let float = |&n: &f32| {
        if wide { f64::from(n).to_le_bytes().to_vec() } else { n.to_le_bytes().to_vec() }
    };
    let floats = |list: &[f32]| token(7, list.len(), list.iter().flat_map(float).collect());
    let block = |header: &[&str], body: &[Vec<u8>]| {
        [
            header.iter().flat_map(|word| name(word)).collect(),
            vec![10, 0],
            body.concat(),
            vec![11, 0],
        ]
        .concat()
    };
    let matrix = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 5., 1.];
    let mesh = [
        integers(&[3]),
        floats(&[0., 0., 0., 0., 2., 0., 0.25, 2., 0.]),
        integers(&[1, 3, 0, 1, 2]),
        block(&["MeshTextureCoords"], &[integers(&[3]), floats(&[0., 0., 0., 1., 0.5, 1.])]),
        block(&["MeshMaterialList"], &[integers(&[1, 1, 0]), block(&[], &[name("1st")])]),
    ];
    [
        vec![31, 0],
        block(&["Mesh"], &[vec![5, 0], vec![7; 16], vec![41, 0], name("n"), vec![20, 0]]),
        block(&["Material", "1st"], &[floats(&[1., 0.5, 0., 1., 5., 0., 0., 0., 0., 0., 0.])]),
        block(
            &["Frame", "Outer"],
            &[block(&["FrameTransformMatrix"], &[floats(&matrix)]), block(&["Mesh"], &mesh)],
        ),
    ]
    .concat()
}

/// Takes each block's inflated size and deflate stream.
pub(crate) fn zipped(kind: &str, blocks: &[(usize, Vec<u8>)]) -> Vec<u8> {
    let mut file = format!("xof 0303{kind}0032").into_bytes();
    file.extend(16u32.to_le_bytes());
    for (size, stream) in blocks {
        file.extend([*size as u16, stream.len() as u16 + 2].map(u16::to_le_bytes).concat());
        file.extend([b"CK", &stream[..]].concat());
    }
    file
}

fn deflated(body: &[u8]) -> Vec<(usize, Vec<u8>)> {
    body.chunks(100).map(|chunk| (chunk.len(), compress_to_vec(chunk, 6))).collect()
}

#[test]
fn all_four_encodings_and_every_way_of_saving_agree() {
    let text = format!("{HEADER}{BODY}");
    let expected = clean(&[("a.x", &text)]);
    assert_box(&expected, [0.0, 0.0, 5.0], [0.25, 2.0, 5.0]);
    assert_eq!(expected.surfaces[0].material.color.y, srgb::to_linear(127));
    assert_eq!(expected.vertices[2].uv, Vec2::new(0.5, 1.0));

    let mut files = loose_savings(&text);
    files.push([b"xof 0302bin 0032", &binary(false)[..]].concat());
    files.push([b"xof 0303bin 0064", &binary(true)[..]].concat());
    files.extend([
        zipped("tzip", &deflated(BODY.as_bytes())),
        zipped("bzip", &deflated(&binary(false))),
    ]);
    for file in files {
        assert_eq!(clean(&[("a.x", file)]), expected);
    }
    assert_eq!(clean(&[("named-wrongly.csv", &text)]), expected);
    assert_eq!(clean(&[("a.x", "sub\\b.x"), ("sub/b.x", &text)]), expected);
}

#[test]
fn a_compressed_block_may_copy_from_the_one_before() {
    use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress};
    // After a sync flush, the rest of a stream is a block that still refers to the first part.
    let (mut compressor, mut output) = (CompressorOxide::new(128), vec![0; 4096]);
    compress(&mut compressor, BODY.as_bytes(), &mut output, TDEFLFlush::Sync);
    let (_, _, length) =
        compress(&mut compressor, BODY.as_bytes(), &mut output, TDEFLFlush::Finish);
    assert!(miniz_oxide::inflate::decompress_to_vec(&output[..length]).ok() != Some(BODY.into()));
    let blocks = [
        (BODY.len(), compress_to_vec(BODY.as_bytes(), 6)),
        (BODY.len(), output[..length].to_vec()),
    ];
    assert_eq!(clean(&[("a.x", zipped("tzip", &blocks))]).polygons(), 2);
}

#[test]
fn every_enclosing_matrix_applies_to_points_and_normals() {
    let mesh =
        "Mesh { 3; 0;0;0;, 0;1;0;, 1;1;0;; 1; 3;0,1,2;; MeshNormals { 1; 0;0;-2;; 1; 3;0,0,0;; } }";
    let turn = "FrameTransformMatrix { 0,0,-1,0, 0,1,0,0, 1,0,0,0, 0,0,0,1;; }";
    let shift = "FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 4,0,0,1;; }";
    let mesh = clean(&[(
        "a.x",
        format!(
            "{HEADER}Frame {{ {turn} Frame {{ Unheard {{ 1; }} }} Frame {{ {shift} {mesh} }} }}"
        ),
    )]);
    assert_box(&mesh, [0.0, 0.0, -5.0], [0.0, 1.0, -4.0]);
    assert_near(mesh.vertices[0].normal, Vec3::NEG_X);
}

#[test]
fn declared_data_and_vertex_colours_are_used_but_not_their_alpha() {
    let one = 1f32.to_bits();
    let declared = format!(
        "DeclData {{ 2; 2;0;3;0;, 1;0;5;0;; 15; {} }}",
        format!("{one},0,0,0,{one},").repeat(3)
    );
    let colors = "MeshVertexColors { 3; 0;1;0;0;0;, 1;1;0;0;0.5;, 2;1;0;0;1;; }";
    let mesh = clean(&[(
        "a.x",
        format!("{HEADER}Mesh {{ 3; 0;0;0;, 0;1;0;, 1;1;0;; 1; 3;0,1,2;; {declared} {colors} }}"),
    )]);
    assert_eq!((mesh.vertices[1].normal, mesh.vertices[1].uv), (Vec3::X, Vec2::Y));
    assert_eq!((mesh.color(1).color, mesh.surfaces[0].material.color.w), (Vec3::X, 1.0));
}

#[test]
fn faults_are_located_and_the_rest_loads() {
    let faulty = "Mesh { 3; 0;0;0; }\nMesh { 3; 0;0;0;, 0;1;0;, 1;1;0;; 2; 3;0,1,2;, 3;0,1,7;;\nMeshMaterialList { 1;1;0;; { 1sd } }\n";
    let loaded = load(&[("a.x", format!("{HEADER}{BODY}{faulty}"))]);
    assert_eq!(loaded.mesh().polygons(), 2);
    assert_says(
        &loaded.diagnostics,
        &[(11, "fewer values"), (12, "face 1"), (12, "ends inside"), (13, "`1st`?")],
    );
    assert!(refusal(&[("a.x", "Mesh {}")]).contains("not a DirectX file"));
    assert!(refusal(&[("a.x", zipped("tzip", &[(9, vec![0xff; 4])]))]).contains("damaged"));
}
