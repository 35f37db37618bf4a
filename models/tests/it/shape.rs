use miniz_oxide::deflate::compress_to_vec_zlib;
use railod_models::Alpha;

use crate::support::*;

/// A block in both encodings.
#[derive(Clone, Default)]
struct Both(String, Vec<u8>);

fn block(name: &str, token: u16, body: &[Both]) -> Both {
    let text: Vec<_> = body.iter().map(|item| item.0.as_str()).collect();
    let bytes: Vec<u8> = body.iter().flat_map(|item| item.1.clone()).collect();
    let header = [
        &u32::from(token).to_le_bytes()[..],
        &(bytes.len() as u32 + 3).to_le_bytes(),
        &[1, b'L', 0],
    ];
    Both(format!("{name} L ( {} )\n", text.join(" ")), [&header.concat()[..], &bytes].concat())
}

fn list(name: &str, token: u16, items: &[Both]) -> Both {
    block(name, token, &[&[integers(&[items.len() as i32])], items].concat())
}

fn integers(values: &[i32]) -> Both {
    Both(
        values.iter().map(|n| format!("{n} ")).collect(),
        values.iter().flat_map(|n| n.to_le_bytes()).collect(),
    )
}

fn floats(values: &[f32]) -> Both {
    Both(
        values.iter().map(|n| format!("{n} ")).collect(),
        values.iter().flat_map(|n| n.to_le_bytes()).collect(),
    )
}

fn string(text: &str) -> Both {
    Both(
        format!("\"{text}\""),
        [text.len() as u16]
            .into_iter()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect(),
    )
}

fn level(distance: f32, indices: &[i32]) -> Both {
    let vertex = |point| {
        block(
            "vertex",
            48,
            &[integers(&[0, point, 0, 0, 0]), block("vertex_uvs", 49, &[integers(&[1, 0])])],
        )
    };
    let triangles = block(
        "indexed_trilist",
        60,
        &[block("vertex_idxs", 63, &[integers(&[indices.len() as i32]), integers(indices)])],
    );
    let object = [
        block("sub_object_header", 40, &[integers(&[0])]),
        list("vertices", 50, &[0, 1, 2].map(vertex)),
        list("primitives", 53, &[block("prim_state_idx", 56, &[integers(&[0])]), triangles]),
    ];
    let header = [
        block("dlevel_selection", 35, &[floats(&[distance])]),
        block("hierarchy", 67, &[integers(&[2, -1, 0])]),
    ];
    block(
        "distance_level",
        37,
        &[
            block("distance_level_header", 34, &header),
            list("sub_objects", 38, &[block("sub_object", 39, &object)]),
        ],
    )
}

/// One triangle, moved 4 along X by its own matrix and then turned by its parent's.
fn shape(shader: &str, alpha_test: i32) -> Both {
    let point = |at: [f32; 3]| block("point", 2, &[floats(&at)]);
    let turn = [0., 0., -1., 0., 1., 0., 1., 0., 0., 0., 0., 0.];
    let shift = [1., 0., 0., 0., 1., 0., 0., 0., 1., 4., 0., 0.];
    let state = [
        integers(&[0, 0]),
        block("tex_idxs", 61, &[integers(&[1, 0])]),
        floats(&[0.0]),
        integers(&[0, alpha_test]),
    ];
    let levels =
        list("distance_levels", 36, &[level(900.0, &[0, 1, 2, 2, 1, 0]), level(200.0, &[0, 1, 2])]);
    let lists = [
        list("shader_names", 72, &[block("named_shader", 129, &[string(shader)])]),
        list("points", 7, &[[0., 0., 0.], [0., 2., 0.], [3., 2., 0.]].map(point)),
        list("uv_points", 9, &[block("uv_point", 8, &[floats(&[0.5, 2.0])])]),
        list("normals", 5, &[block("vector", 3, &[floats(&[0., 0., -1.])])]),
        list("matrices", 66, &[turn, shift].map(|matrix| block("matrix", 65, &[floats(&matrix)]))),
        list("images", 14, &[block("image", 13, &[string("Side (1).ace")])]),
        list("textures", 16, &[block("texture", 15, &[integers(&[0, 0, 0])])]),
        list("vtx_states", 47, &[block("vtx_state", 46, &[integers(&[0, 1, -5, 0, 0])])]),
        list("prim_states", 55, &[block("prim_state", 54, &state)]),
        list("lod_controls", 31, &[block("lod_control", 32, &[levels])]),
    ];
    block("shape", 71, &lists)
}

fn plain(payload: &[u8]) -> Vec<u8> {
    [b"SIMISA@@@@@@@@@@", payload].concat()
}

fn compressed(payload: &[u8]) -> Vec<u8> {
    [
        b"SIMISA@F",
        &(payload.len() as u32).to_le_bytes()[..],
        b"@@@@",
        &compress_to_vec_zlib(payload, 6),
    ]
    .concat()
}

fn ace(flags: u32, kind: u32, [width, height]: [u32; 2], channels: &[u64], data: &[u8]) -> Vec<u8> {
    let mut payload =
        [1, flags, width, height, kind, channels.len() as u32].map(u32::to_le_bytes).concat();
    payload.resize(152, 0);
    payload.extend(channels.iter().flat_map(|&id| [8, id].map(u64::to_le_bytes).concat()));
    payload.extend((payload.len() as u32 + 4).to_le_bytes());
    [&payload, data].concat()
}

fn load_shape(file: Vec<u8>) -> std::sync::Arc<railod_models::Mesh> {
    let texture = ace(0, 17, [2, 1], &[3, 4, 5, 2, 6], &[1, 2, 3, 4, 5, 6, 0xc0, 100, 220]);
    clean(&[("shapes/a.s", file), ("TEXTURES/side (1).ace", compressed(&texture))])
}

#[test]
fn every_encoding_gives_the_nearest_level_under_its_matrices() {
    let Both(text, bytes) = shape("BlendATexDiff", 0);
    let text = format!(
        "JINX0s1t______\n{}",
        text.replacen("points L ( 3", "comment ( a (b) ) stray POINTS ( 3", 1)
    );
    let binary = [b"JINX0s1b______\r\n", &bytes[..]].concat();
    let expected = load_shape(plain(&binary));
    assert_box(&expected, [0.0, 0.0, -7.0], [0.0, 2.0, -4.0]);
    assert!(expected.polygons() == 1 && normals_face_front(&expected));
    assert_eq!(
        expected.surfaces[0].material.day.as_ref().unwrap().pixels,
        [[1, 3, 5, 100], [2, 4, 6, 220]]
    );

    let mut files = savings(&format!("SIMISA@@@@@@@@@@{text}"));
    files.extend([compressed(&binary), plain(text.as_bytes()), compressed(text.as_bytes())]);
    files.push(plain(text.replace(" ( ", "\u{a0}(\u{a0}").as_bytes()));
    for file in files {
        assert_eq!(load_shape(file), expected);
    }
}

#[test]
fn the_shader_decides_what_alpha_means() {
    let cases = [
        ("TexDiff", 0, Alpha::Opaque, false),
        ("TexDiff", 1, Alpha::CutOut, false),
        ("AddATex", 0, Alpha::Partial, true),
    ];
    for (shader, test, alpha, lit) in cases {
        let mesh =
            load_shape(plain(format!("JINX0s1t______\n{}", shape(shader, test).0).as_bytes()));
        let material = &mesh.surfaces[0].material;
        assert_eq!(
            (material.day.as_ref().unwrap().alpha, material.additive, material.unlit),
            (alpha, lit, lit)
        );
    }
}

#[test]
fn a_texture_is_sought_as_named_then_as_dds_then_as_ace() {
    let cases = [
        ("a.dds", ["s/a.ace", "s/b.dds"]),
        ("a.DDS", ["textures/A.ACE", "s/b.dds"]),
        ("a.ace", ["textures/a.dds", "s/b.ace"]),
        ("a.dds", ["textures/a.dds", "s/a.ace"]),
        ("a.ace", ["textures/a.ace", "s/a.dds"]),
    ];
    for (named, [wanted, other]) in cases {
        let text = format!("JINX0s1t______\n{}", shape("Tex", 0).0).replace("Side (1).ace", named);
        let grey = |value| plain(&ace(0, 14, [1, 1], &[3, 4, 5], &[value; 3]));
        let mesh = clean(&[("s/a.s", plain(text.as_bytes())), (wanted, grey(1)), (other, grey(2))]);
        let texture = mesh.surfaces[0].material.day.as_ref().unwrap();
        assert_eq!(texture.pixels, [[1, 1, 1, 255]], "{named}");
    }
}

#[test]
fn ace_masks_and_blocks_decode() {
    let pixels = |payload: Vec<u8>| {
        loader(&[("a.ace", plain(&payload))]).texture("a.ace".as_ref()).map(|t| t.pixels.clone())
    };
    assert_eq!(
        pixels(ace(0, 16, [2, 1], &[3, 4, 5, 2], &[1, 2, 3, 4, 5, 6, 0x40])).unwrap(),
        [[1, 3, 5, 0], [2, 4, 6, 255]]
    );
    // Blue and red, in the order that makes code 3 transparent.
    let block = [8, 0, 0, 0, 0x1f, 0, 0, 0xf8, 0b11_01_00, 0, 0, 0];
    assert_eq!(
        pixels(ace(0x10, 18, [4, 4], &[3, 4, 5, 2], &block)).unwrap()[..3],
        [[0, 0, 255, 255], [255, 0, 0, 255], [0; 4]]
    );
    assert_eq!(pixels(ace(0x10, 18, [4, 4], &[3, 4, 5], &block)).unwrap()[2], [0, 0, 0, 255]);
    assert!(
        pixels(ace(0, 14, [8000, 8000], &[3, 4, 5], &[0; 9]))
            .unwrap_err()
            .message
            .contains("cut short")
    );
}

#[test]
fn damage_is_named() {
    let text = format!("SIMISA@@@@@@@@@@JINX0s1t______\n{}", shape("Tex", 0).0);
    assert!(
        refusal(&[("a.s", text.replacen("0 2 0", "0 2", 1))])
            .contains(":5: `point` 1 is cut short")
    );
    assert!(refusal(&[("a.s", &text[..200])]).contains("cut short"));
    assert!(refusal(&[("a.s", "mov eax, 1")]).contains("not an MSTS shape"));
}

#[test]
fn distance_levels_and_matrices_become_levels_and_nodes() {
    let Both(text, binary) = shape("TexDiff", 0);
    let files = [[b"JINX0s1t______\r\n", text.as_bytes()], [b"JINX0s1b______\r\n", &binary]];
    for file in files {
        let model = load(&[("a.s", plain(&file.concat()))]).model;
        let levels = model.levels().map(|it| (it.from, it.at_rest().next().unwrap().0.triangles()));
        assert_eq!(Vec::from_iter(levels), [(None, 1), (Some(200.0), 2)]);
        let nodes = model.nodes.iter().map(|it| (&*it.name, it.parent, it.surfaces.len()));
        assert_eq!(Vec::from_iter(nodes), [("L", None, 0), ("L", Some(0), 1)]);
        assert_near(model.nodes[1].origin, [0.0, 0.0, -4.0]);
    }
}
