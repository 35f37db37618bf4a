use std::sync::Arc;

use railod_models::{Diagnostic, Format, Train};

use crate::support::*;

const DAT: &str = "OPENBVE\n#CAR\n40\n2\n30\n1\n18\n1\n2.8\n3.9\n#CAB\n0\n";
const EXTENSIONS: &str = "[Exterior]\n2 = q.csv\n[Car0]\nObject = q.csv\nLength = 21\nAxles = -6, 7\nReversed = True\n\
                          [Car1]\nObject = q.csv\n[Bogie3]\nObject = q.csv\nReversed = 1\n[Coupler0]\nDistances = 0.4, 0.6\nObject = q.csv\n";
const XML: &str = "<openBVE><Train>\n<Car>cars/end.xml</Car>\n<Coupler><Minimum>1</Minimum><Object>q.csv</Object></Coupler>\n\
                   <Car><Doors><Width>1</Width></Doors><LENGTH> 9 </LENGTH><Object>q.csv</Object></Car>\n<Car>cars/end.xml</Car>\n</Train></openBVE>\n";
const END_XML: &str = "<openBVE><Car><Object>../q.csv</Object><Reversed>true</Reversed><RearAxle>-5</RearAxle><FrontBogie><Object>../q.csv</Object></FrontBogie></Car></openBVE>";

/// The files given replace those of a sound train.
fn train(files: &[(&str, &[u8])]) -> (Train, Vec<Diagnostic>) {
    let sound = [
        ("t/Train.dat", DAT),
        ("t/extensions.cfg", EXTENSIONS),
        ("t/q.csv", QUAD),
        ("t/cars/end.xml", END_XML),
    ];
    let loader = loader(&[&sound.map(|(path, text)| (path, text.as_bytes()))[..], files].concat());
    (loader.train("t".as_ref()).unwrap(), loader.take_diagnostics())
}

#[test]
fn extensions_place_cars_bogies_and_couplers() {
    let (Train { cars, .. }, diagnostics) = train(&[]);
    assert_eq!((cars.len(), diagnostics), (3, vec![]));
    assert_eq!(
        (cars[0].length, cars[0].axles, cars[0].reversed, cars[0].coupler.gap),
        (21.0, [7.0, -6.0], true, 0.5)
    );
    assert_eq!(
        (cars[1].width, cars[1].height, cars[1].length, cars[1].coupler.gap),
        (2.8, 3.9, 18.0, 0.3)
    );
    assert!(cars[1].bogies[0].is_none() && cars[1].bogies[1].as_ref().unwrap().reversed);
    assert!(Arc::ptr_eq(&cars[0].exterior, &cars[2].exterior) && cars[0].coupler.model.is_some());
}

#[test]
fn train_xml_and_its_child_files_come_before_extensions() {
    let (Train { cars, .. }, diagnostics) = train(&[("t/Train.xml", XML.as_bytes())]);
    assert_eq!(diagnostics, []);
    assert_eq!((cars[0].length, cars[0].axles[1], cars[0].coupler.gap), (18.0, -5.0, 1.0));
    assert_eq!((cars[1].length, cars[1].width, cars[1].reversed), (9.0, 2.8, false));
    assert!(cars[2].reversed && cars[2].bogies[0].is_some() && cars[0].coupler.model.is_some());
}

#[test]
fn every_way_of_saving_agrees() {
    for (name, text) in [("t/extensions.cfg", EXTENSIONS), ("t/train.xml", XML)] {
        let expected = format!("{:?}", train(&[(name, text.as_bytes())]));
        for bytes in loose_savings(text).into_iter().filter(|bytes| {
            name.ends_with("cfg") || !bytes.ends_with(b"\x1a") && !bytes.ends_with(b",\n")
        }) {
            assert_eq!(format!("{:?}", train(&[(name, &bytes)])), expected);
        }
    }
    let padded = format!("\u{feff}\n{}", DAT.to_lowercase().replace('\n', ",, ; note\r\n"));
    assert_eq!(
        format!("{:?}", train(&[("t/Train.dat", padded.as_bytes())])),
        format!("{:?}", train(&[]))
    );
}

#[test]
fn a_blank_line_in_train_dat_takes_a_place_and_says_so() {
    let (train, diagnostics) = train(&[("t/Train.dat", b"BVE2000000\n#CAR\n40\n\n30\n2\n")]);
    assert_eq!(train.cars.len(), 3);
    assert_says(&diagnostics, &[(4, "empty line")]);
}

#[test]
fn malformed_xml_falls_back_and_a_lost_car_takes_no_place() {
    let (fallen_back, diagnostics) = train(&[("t/train.xml", b"<openBVE>\n<Train></openBVE>")]);
    assert_eq!(fallen_back.cars[0].length, 21.0);
    assert_says(&diagnostics, &[(2, "extensions.cfg is used instead")]);

    let (shifted, diagnostics) =
        train(&[("t/train.xml", XML.replacen("end.xml", "gone.xml", 1).as_bytes())]);
    assert_eq!((shifted.cars[0].length, shifted.cars[2].exterior.format), (9.0, Format::Generated));
    assert_says(&diagnostics, &[(1, "only 2 of the 3"), (2, "not found"), (3, "follows its car")]);
}

#[test]
fn a_car_without_an_object_is_two_boxes() {
    let text = "[Car0]\nObject = gone.csv\nReversed = true\n[Car1]\nObject = bad.x\nAxles = 7, -6\n[Car3]\n";
    let (Train { cars, .. }, diagnostics) =
        train(&[("t/extensions.cfg", text.as_bytes()), ("t/bad.x", b"\n?")]);
    let (boxes, _) = cars[0].exterior.at_rest().next().unwrap();
    assert_box(boxes, [-1.4, 0.0, -9.0], [1.4, 3.9, 9.0]);
    assert!(volume(boxes) > 0.0 && normals_face_front(boxes) && !cars[0].reversed);
    assert!(Arc::ptr_eq(&cars[0].exterior, &cars[1].exterior));
    assert_says(
        &diagnostics,
        &[
            (0, "boxes: 2"),
            (2, "not found"),
            (5, "bad.x:2: not a DirectX"),
            (6, "rear axle"),
            (7, "from 0 to 2"),
        ],
    );
}

#[test]
fn a_model_is_a_train_of_one_car_and_other_folders_are_refused() {
    let loader =
        loader(&[("t/train.xml", XML), ("t/a.csv", "Cube,1,2,3"), ("u/train.dat", "hello")]);
    let train = loader.train("t/a.csv".as_ref()).unwrap();
    assert_eq!(
        (train.folder.to_str(), train.cars[0].length, train.cars[0].width),
        (Some("t"), 6.0, 2.0)
    );
    assert!(loader.train("t".as_ref()).unwrap_err().message.contains("no train.dat"));
    assert!(loader.train("u/train.dat".as_ref()).unwrap_err().message.contains("first line"));
}

#[test]
fn decimal_commas_and_lost_lines_are_named() {
    let text = format!("Title\nLength = 3\n{EXTENSIONS}[Car2]\nLength = 19,5\nAxles = -6,5, 7,5\n");
    let (_, diagnostics) = train(&[("t/extensions.cfg", text.as_bytes())]);
    assert_says(
        &diagnostics,
        &[(2, "no `[Section]`"), (19, "read as 19"), (20, "takes 2 numbers")],
    );
}
