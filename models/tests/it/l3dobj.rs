use glam::{Vec2, Vec3};
use railod_models::{Inputs, Motion, TrainState};

use crate::support::*;

fn object(settings: &str, points: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="ISO-8859-1"?>
<OBJECT><Props {settings}/>
<Point><Props Vekt="0;0;0"/></Point><Point><Props/></Point>
<Point><Props Vekt="0;2;0"/></Point><Point><Props Vekt="3;2;0"/></Point>
<Flaeche><Props Points="{points}" Texture="0,1;0,0;1,0"/></Flaeche>
</OBJECT>"#
    )
}

fn alphas(settings: &str) -> Vec<u8> {
    let latin1: Vec<u8> = object(settings, "0;1;2").chars().map(|c| c as u8).collect();
    let (picture, mask) =
        (png(2, &[[255, 0, 0, 255], [0, 0, 0, 255]]), png(2, &[[30, 60, 90, 255], [255; 4]]));
    let mesh = clean(&[("a.l3dobj", latin1), ("tür.png", picture), ("mask.png", mask)]);
    assert_eq!(mesh.vertices[2].uv, Vec2::new(0.5, 0.0));
    mesh.surfaces[0].material.day.as_ref().unwrap().pixels.iter().map(|pixel| pixel[3]).collect()
}

#[test]
fn each_kind_of_transparency_applies() {
    assert_eq!(alphas(r#"Texture=""tür.png"" TransTexture="""#), [255, 255]);
    assert_eq!(alphas(r#"Texture="tür.png" Transparent="TRUE""#), [255, 0]);
    assert_eq!(alphas(r#"Texture="tür.png" Transparent="TRUE" TransparentTyp="2""#), [0, 255]);
    assert_eq!(
        alphas(r#"Texture="tür.png" TransparentTyp="4" TransTexture="mask.png""#),
        [60, 255]
    );
}

#[test]
fn every_way_of_saving_agrees() {
    let text = object("", "0;1;2");
    for bytes in savings(&text) {
        assert_eq!(clean(&[("a.l3dobj", bytes)]).area(), 3.0);
    }
}

#[test]
fn an_auto_rotating_object_faces_the_camera() {
    let part = &load(&[("a.l3dobj", object(r#"AutoRotate="TRUE""#, "0;1;2"))]).model.parts[0];
    let mut motion = Motion::new(part, false, 0);
    motion.settle(
        part,
        &Inputs { camera: Vec3::new(30.0, 5.0, 40.0), ..Inputs::new(&TrainState::default()) },
    );
    assert_near(motion.pose().transform.transform_vector3(Vec3::NEG_Z), [0.6, 0.0, 0.8]);
}

#[test]
fn faults_are_located() {
    assert_says(&load(&[("a.l3dobj", object("", "0;1;3"))]).diagnostics, &[(5, "earlier points")]);
    assert!(
        refusal(&[("a.l3dobj", "\n<OBJECT>\n<Point></OBJECT>")])
            .starts_with("a.l3dobj:3: malformed XML")
    );
}
