//! Each rule by which OpenBVE turns a file into draws.

use std::sync::Arc;

use railod_models::mesh::TimeOfDay::{Day, Night};
use railod_models::openbve::{draws, is_unjoined};
use railod_models::{Glow, Material, Mesh, Texture};

use crate::support::{QUAD, clean};

fn textured(last_alpha: u8) -> Material {
    let texture = Texture::new(2, 1, vec![[9, 9, 9, 255], [9, 9, 9, last_alpha]]);
    Material { day: Some(Arc::new(texture)), ..Material::default() }
}

fn boxes(materials: &[&Material]) -> Mesh {
    let mut mesh = Mesh::default();
    materials.iter().for_each(|&material| mesh.add_box(material.clone(), [0.0; 3], [1.0; 3]));
    mesh
}

/// A file of builders that are red and blue by turns.
fn file_of(faces: usize, builders: usize) -> Arc<Mesh> {
    let builder = |index: usize| {
        let more = "AddFace,0,1,2,3\n".repeat(faces / builders - 1);
        format!("{QUAD}{more}SetColor,{}\n", ["255,0,0", "0,0,255"][index % 2])
    };
    clean(&[("a.csv", (0..builders).map(builder).collect::<String>())])
}

#[test]
fn faces_of_one_material_and_sidedness_are_one_draw() {
    let (white, red) = (Material::default(), Material::from_srgb([255, 0, 0, 255]));
    let two_sided = Material { two_sided: true, ..red.clone() };
    assert_eq!(draws(&Mesh::default(), Day), 0);
    assert_eq!(draws(&boxes(&[&white, &red, &white, &red]), Day), 2);
    assert_eq!(draws(&boxes(&[&red, &two_sided, &red]), Day), 2);
}

#[test]
fn one_texel_that_is_not_solid_doubles_the_draws() {
    let found = [255, 254, 0].map(|alpha| draws(&boxes(&[&textured(alpha)]), Day));
    assert_eq!(found, [1, 2, 2]);
}

#[test]
fn what_is_only_blended_is_drawn_once() {
    let glow = Some(Glow { half_distance: 50.0, exponent: 4 });
    let materials = [
        Material { additive: true, ..textured(0) },
        Material { glow, ..textured(0) },
        Material { color: [1.0, 1.0, 1.0, 0.5].into(), ..textured(0) },
    ];
    assert_eq!(materials.map(|material| draws(&boxes(&[&material]), Day)), [1, 1, 1]);
}

#[test]
fn a_night_texture_that_differs_is_drawn_over_each_pass_in_the_dark() {
    let by_time = |material: Material| [Day, Night].map(|time| draws(&boxes(&[&material]), time));
    let solid = textured(255);
    assert_eq!(by_time(Material { night: solid.day.clone(), ..solid.clone() }), [1, 1]);
    assert_eq!(by_time(Material { night: textured(255).day, ..solid.clone() }), [1, 2]);
    assert_eq!(by_time(Material { night: textured(0).day, ..solid }), [2, 4]);
}

/// The four files that were measured in OpenBVE.
#[test]
fn a_file_of_10_000_to_19_999_faces_and_many_builders_is_not_joined() {
    for (faces, builders, expected) in
        [(9_900, 30, 2), (10_200, 30, 10_200), (10_200, 10, 2), (20_400, 60, 2)]
    {
        let mesh = file_of(faces, builders);
        assert_eq!(draws(&mesh, Day), expected, "{faces} faces in {builders} builders");
        assert_eq!(is_unjoined(&mesh), expected > 2);
    }
}
