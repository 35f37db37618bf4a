//! What a loader records for a copy, and what it leaves out when it draws as OpenBVE does.

use railod_models::{Loader, Role};

use crate::support::{QUAD, assert_says, load, loader};

#[test]
fn only_the_names_that_the_simulator_follows_are_recorded() {
    let train = "<openBVE><Train><Car><Object>r&amp;d.animated</Object>\
        <InteriorView>cab/panel2.cfg</InteriorView></Car><!-- <Plugin>x.dll</Plugin> -->\
        <Description>x.dll</Description></Train></openBVE>";
    let car = "; x.dll\n[Object]\nStates = q.csv\nStateScript = s.cs?a=1\nNote = x.dll\n[Sound]\nFileName = a.wav";
    let loader = loader(&[
        ("train.dat", "OPENBVE\n#CAR\n40\n1\n"),
        ("train.xml", train),
        ("r&d.animated", car),
        ("q.csv", "Cube,1 ; x.dll\nLoadTexture,cab/dial.bmp\nLoadTexture,CAB\\dial.bmp"),
        ("cab/panel2.cfg", "Version 1.0\n[This]\nDaytime Image = dial\nSubject = ../x.dll"),
        ("ats.cfg", "ats.dll\r\n"),
        ("sound.cfg", "Version 1.0\n[Run]\n0 = a.wav ; x.dll"),
        ("notes.cfg", "[Run]\n0 = x.dll"),
        ("cab/dial.bmp", ""),
        ("ats.dll", ""),
        ("a.wav", ""),
        ("s.cs", ""),
        ("x.dll", ""),
    ])
    .recording();
    loader.train("".as_ref()).unwrap();
    loader.follow_train_extras("".as_ref());
    let references = loader.references();
    let found: Vec<_> = references
        .iter()
        .map(|found| (&*found.spelling.as_ref().unwrap().text, found.role))
        .collect();
    let expected = [
        ("ats.dll", Role::Plugin),
        ("dial", Role::Texture),
        ("cab/dial.bmp", Role::Texture),
        ("CAB\\dial.bmp", Role::Texture),
        ("q.csv", Role::Model),
        ("s.cs", Role::Script),
        ("a.wav", Role::Sound),
        ("a.wav", Role::Sound),
        ("r&amp;d.animated", Role::Exterior),
        ("cab/panel2.cfg", Role::Settings),
    ];
    assert_eq!(found, expected);
}

#[test]
fn drawing_as_openbve_leaves_out_what_it_never_draws() {
    for (text, ours, theirs) in [
        ("[Include]\nq.csv\nabsent.csv\nq.csv\n[Include]\nq.csv", 3, 2),
        ("[Include]\nabsent.csv ?? q.csv\nq.csv", 2, 0),
        ("[Include]\nq.csv,\n", 1, 0),
        ("[Include]\nq.csv\nq.csv\n[StateChangeSound]\nFileNames = a.wav", 2, 1),
        ("[Include]\nq.csv\n[StateChangeSound]\nFileName = absent.wav", 1, 1),
    ] {
        let files = || loader(&[("a.animated", text), ("q.csv", QUAD)]);
        let parts = |loader: Loader| loader.model("a.animated".as_ref()).unwrap().parts.len();
        assert_eq!((parts(files()), parts(files().drawing_as_openbve())), (ours, theirs), "{text}");
    }
}

#[test]
fn a_final_comma_adds_a_state_unless_a_spreadsheet_padded_the_file() {
    let read = |text| load(&[("a.animated", text), ("q.csv", QUAD)]);
    let typed = read("[Object]\nStates = q.csv, ; the body");
    assert_eq!(typed.model.parts[0].states.len(), 2);
    assert_says(&typed.diagnostics, &[(2, "empty state")]);
    assert_eq!(read("[Object],,\nStates = q.csv,,").model.parts[0].states.len(), 1);
}
