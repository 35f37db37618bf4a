//! Bytes that do not decode, and names that differ only in how they are stored.

use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1252};
use railod_models::Loader;

use crate::support::{QUAD, assert_box, assert_says, load, loader, png};

const X: &str = "xof 0303txt 0032\nMesh {3;\n0;0;0;,\n\u{3000}1;0;0;,0;1;0;;1;3;0,1,2;;}";
const L3D: &str = "<OBJECT>\n<!-- 点 -->\n<Point><Props Vekt='\u{3000}1;0;0'/></Point></OBJECT>";

/// A loader over a first file in another encoding, and sound files for it to name.
fn saved_as(encoding: &'static Encoding, name: &str, text: &str) -> Loader {
    loader(&[
        (name, encoding.encode(text).0.into_owned()),
        ("q.csv", QUAD.into()),
        ("車体.csv", QUAD.into()),
        ("屋根.png", png(1, &[[9; 4]])),
    ])
}

#[test]
fn each_format_names_the_line_and_the_encoding_and_counts_the_loss() {
    for (name, line, text) in [
        ("a.csv", 3, "; 車\nCreateMeshBuilder\nCube,\u{3000}1,1,1"),
        ("a.csv", 2, "CreateMeshBuilder\nCube,1\u{3000}000,1,1"),
        ("a.csv", 2, "CreateMeshBuilder\n\u{3000}Cube,1,1,1"),
        ("a.b3d", 2, "Cube 1,1,1\n\u{3000}[MeshBuilder]"),
        ("a.b3d", 2, "Cube 1,1,1\nLoad 屋根.png"),
        ("a.animated", 2, "[Include]\n車体.csv"),
        ("a.animated", 2, "[Include]\n\u{3000}q.csv"),
        ("a.animated", 1, "\u{3000}[Include]\nq.csv\n[Sound]"),
        ("a.animated", 3, "; 行\n[Object]\n\u{3000}States = q.csv"),
        ("a.animated", 3, "[Object]\nStates = q.csv\nStateFunction = \u{3000}doors"),
        ("a.obj", 2, "# 点\nv \u{3000}1 0 0"),
        ("a.x", 4, X),
        ("a.l3dobj", 3, L3D),
        ("a.mdl", 3, "Component a\nRoot # 根\n\u{3000}Sphere\nEndComponent"),
    ] {
        let loader = saved_as(SHIFT_JIS, name, text);
        loader.model(name.as_ref()).unwrap();
        let about_bytes = |found: &railod_models::Diagnostic| found.message.contains("not valid");
        let warnings: Vec<_> = loader.take_diagnostics().into_iter().filter(about_bytes).collect();
        assert_says(&warnings, &[(line, "not valid UTF-8")]);
        assert_says(&loader.losses(), &[(line, "with a mark")]);

        let loader = saved_as(SHIFT_JIS, name, text).with_encoding(SHIFT_JIS);
        loader.model(name.as_ref()).unwrap();
        assert!(!loader.take_diagnostics().iter().any(about_bytes) && loader.losses().is_empty());
    }
}

#[test]
fn a_byte_that_did_not_decode_is_no_minus() {
    let text = "AddVertex,\u{a0}0.5,0,1\nAddVertex,\u{a0}2.5,0,1\nAddVertex,2.5,3,1\nAddFace,0,1,2";
    let mesh = |loader: Loader| loader.model("a.csv".as_ref()).unwrap().bounds().unwrap().min.x;
    assert_eq!(mesh(saved_as(WINDOWS_1252, "a.csv", text)), 0.0);
    assert_eq!(mesh(saved_as(WINDOWS_1252, "a.csv", text).with_encoding(WINDOWS_1252)), 0.5);
}

#[test]
fn prose_units_and_absent_files_get_a_warning_but_lose_nothing() {
    for (name, text) in [
        ("a.csv", "Cube,1,1,1\nここから屋根"),
        ("a.csv", "Cube,1,1,1\nRotate,0,1,0,90°"),
        ("a.csv", "Cube,1,1,1\nLoadTexture,窓.bmp"),
        ("a.animated", "[Include]\n窓.b3d"),
    ] {
        let loader = saved_as(SHIFT_JIS, name, text);
        loader.model(name.as_ref()).unwrap();
        assert_says(&loader.take_diagnostics(), &[(2, "not valid UTF-8")]);
        assert_eq!(loader.losses(), [], "{text}");
    }
}

#[test]
fn a_trains_own_files_are_checked_too() {
    let dat = "OPENBVE\n#CAR\n40\n1\n";
    let xml = "<openBVE><Train>\n<Car><Object>車体.csv</Object></Car></Train></openBVE>";
    for (name, text) in [
        ("train.dat", "OPENBVE\n\u{3000}#CAR\n40\n2\n"),
        ("extensions.cfg", "[Car0]\nObject = 車体.csv"),
        ("train.xml", xml),
    ] {
        let bytes = SHIFT_JIS.encode(text).0;
        let loader =
            loader(&[("train.dat", dat.as_bytes()), ("車体.csv", QUAD.as_bytes()), (name, &bytes)]);
        loader.train("".as_ref()).unwrap();
        assert_says(&loader.losses(), &[(2, "not valid UTF-8")]);
    }
}

#[test]
fn a_model_that_is_there_and_does_not_load_is_a_loss_unless_it_is_no_model() {
    let list = "[Include]\nabsent.csv\nprices.csv\nnotes.txt\nhuge.csv\ngroup.l3dgrp";
    let loader = loader(&[
        ("a.animated", list),
        ("prices.csv", "tea,2"),
        ("notes.txt", ""),
        ("huge.csv", "Cylinder,99999,1,1,1"),
        ("group.l3dgrp", ""),
    ]);
    loader.model("a.animated".as_ref()).unwrap();
    assert_says(&loader.losses(), &[(5, "over the limit"), (6, "not a model")]);
}

#[test]
fn a_name_is_found_whether_its_accents_are_composed_or_not() {
    let (composed, decomposed) = ("ドア/É.csv", "ト\u{3099}ア/e\u{301}.csv");
    for (written, stored) in [(composed, decomposed), (decomposed, composed)] {
        let loaded = load(&[("a.animated", &*format!("[Include]\n{written}")), (stored, QUAD)]);
        assert_eq!(loaded.diagnostics, []);
        assert_box(&loaded.mesh(), [0.0; 3], [3.0, 2.0, 0.0]);
    }
}

#[test]
fn a_no_break_space_divides_the_words_of_a_directx_file() {
    let text = "xof 0303txt 0032\nMesh\u{a0}a\u{a0}{3;0\u{a0}0\u{a0}0;1\u{a0}0\u{a0}0;0\u{a0}2\u{a0}0;;1;3;0,1,2;;}";
    let loaded = load(&[("a.x", text)]);
    assert_eq!(loaded.diagnostics, []);
    assert_box(&loaded.mesh(), [0.0; 3], [1.0, 2.0, 0.0]);
}
