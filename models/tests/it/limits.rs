//! Each of these would run for hours or fill memory if it were not refused.

use railod_models::{Formula, limits};

use crate::support::*;

#[track_caller]
fn assert_refused<B: AsRef<[u8]>>(files: &[(&str, B)], what: &str) {
    let why = refusal(files);
    assert!(why.contains("over the limit of") && why.contains(what), "{why}");
}

/// `count` files, each of which includes the next `times` times. The last holds `leaf`.
fn chain(count: usize, times: usize, leaf: &str) -> Result<usize, String> {
    let names: Vec<_> = (0..=count).map(|index| format!("{index}.animated")).collect();
    let include =
        |index: usize| format!("[Include]\n{}", format!("{}\n", names[index + 1]).repeat(times));
    let mut files: Vec<_> =
        (0..count).map(|index| (names[index].as_str(), include(index))).collect();
    files.extend([(names[count].as_str(), leaf.into()), ("q.csv", "Cylinder,4096,1,1".into())]);
    loader(&files)
        .model("0.animated".as_ref())
        .map(|model| model.parts.len())
        .map_err(|error| error.message)
}

#[test]
fn includes_are_bounded() {
    let loaded =
        load(&[("a.animated", "[Include]\nA.animated\nq.csv\na.animated"), ("q.csv", QUAD)]);
    assert_eq!(loaded.model.parts.len(), 1);
    assert_says(&loaded.diagnostics, &[(2, "includes itself"), (4, "includes itself")]);

    let leaf = "[Include]\nq.csv";
    assert_eq!((chain(limits::DEPTH - 1, 1, leaf), chain(40, 2, "")), (Ok(1), Ok(0)));
    assert!(chain(limits::DEPTH, 1, leaf).unwrap_err().contains("nested includes"));
    assert!(chain(30, 2, leaf).unwrap_err().contains("parts after expansion"));
    let busy = format!("[Object]\nStateFunction = {}1", "value+".repeat(5000));
    assert!(chain(10, 2, &busy).unwrap_err().contains("formula terms"));
    assert!(chain(10, 2, leaf).unwrap_err().contains("triangles after expansion"));
}

#[test]
fn references_are_bounded() {
    let chain = |count: usize, times: usize, leaf: &str| {
        let refer =
            |index: usize| format!("Refer\nComponent C{}\nEndRefer\n", index + 1).repeat(times);
        let links: String = (0..count)
            .map(|index| format!("{}EndComponent\nComponent C{}\n", refer(index), index + 1))
            .collect();
        format!("Component C0\nRoot\n{links}{leaf}\nEndComponent")
    };
    assert_refused(&[("a.mdl", chain(30, 2, ""))], "after expansion");
    assert_refused(
        &[("a.mdl", chain(8, 2, "Sphere\nSlices 200\nStacks 200\nEndSphere"))],
        "triangles",
    );
    assert_refused(&[("a.mdl", chain(5000, 1, ""))], "nested references");
    assert_refused(&[("a.mdl", chain(0, 0, "Cylinder\nNumSides 2000000000"))], "sides");
    assert_refused(&[("a.mdl", chain(0, 0, "Sphere\nSlices 4000\nStacks 4000"))], "triangles");
}

#[test]
fn generated_geometry_is_bounded() {
    assert_refused(&[("a.csv", "Cylinder,2000000000,1,1,1")], "sides");
    assert_refused(&[("a.csv", "Cylinder,4096,1,1,1\n".repeat(1000))], "triangles");
    let loaded = load(&[("a.csv", format!("{QUAD}Scale,1e300\n{QUAD}"))]);
    assert_eq!(loaded.mesh().polygons(), 1);
    assert_says(&loaded.diagnostics, &[(0, "past the limit")]);
}

#[test]
fn a_count_larger_than_its_file_reserves_nothing() {
    let text = load(&[("a.x", "xof 0303txt 0032 Mesh { 4000000000; 0;0;0; }")]);
    assert_says(&text.diagnostics, &[(1, "fewer values")]);
    let binary = load(&[("a.x", b"xof 0303bin 0032\x07\0\xff\xff\xff\xff")]);
    assert_says(&binary.diagnostics, &[(0, "no mesh"), (0, "longer than the file")]);
    let mdl = load(&[(
        "a.mdl",
        "Component A\nRoot\nSkin\nNumFrames 2e9\nNumFramePts 2e9\nEndSkin\nEndComponent",
    )]);
    assert_says(&mdl.diagnostics, &[(3, "it has 0")]);
}

#[test]
fn nesting_is_bounded() {
    assert_refused(
        &[("a.x", format!("xof 0303txt 0032 {}", "Frame {".repeat(100_000)))],
        "nested blocks",
    );
    assert_refused(&[("a.l3dobj", "<a>".repeat(100_000))], "nested elements");
    let nested =
        |depth| Formula::parse(&format!("{}1{}", "if[speed,0,".repeat(depth), "]".repeat(depth)));
    assert!(nested(limits::FORMULA_DEPTH).is_ok());
    assert!(nested(limits::FORMULA_DEPTH + 1).unwrap_err().message.contains("limit of 256"));
    assert!(
        Formula::parse(&format!("{}1", "1/".repeat(5000))).unwrap_err().message.contains("limit")
    );
}

#[test]
fn inflation_and_images_are_bounded() {
    let spaces = (60_000, miniz_oxide::deflate::compress_to_vec(&[b' '; 60_000], 6));
    assert_refused(&[("a.x", crate::x::zipped("tzip", &vec![spaces; 3000]))], "inflated bytes");
    assert_refused(&[("a.s", b"SIMISA@F\xff\xff\xff\x7f@@@@")], "inflated bytes");

    let mut bmp = image(image::ImageFormat::Bmp, 1, &[[0; 4]]);
    bmp[18..26].copy_from_slice(&[10_000u32; 2].map(u32::to_le_bytes).concat());
    assert!(
        loader(&[("a.bmp", bmp)])
            .texture("a.bmp".as_ref())
            .unwrap_err()
            .message
            .contains("over the limit")
    );
}

#[test]
fn cars_are_bounded() {
    let loader = loader(&[("t/train.dat", "OPENBVE\n#CAR\n1\n1e300\n1\n1e300")]);
    assert_says(&[loader.train("t".as_ref()).unwrap_err()], &[(2, "limit of 1000 cars")]);
}
