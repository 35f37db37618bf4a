use glam::{Vec2, Vec3};
use railod_models::Material;
use railod_models::mesh::Blend;

use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Each image is one row, and has a texture of the same number.
fn painted(material: Value, images: &[&[[u8; 4]]]) -> File {
    let mut file = File::new().with("materials", json!([material]));
    file.primitive()["material"] = 0.into();
    let uvs = file.floats("VEC2", &[[0., 0.], [0.25, 0.], [0., 1.]]);
    file.primitive()["attributes"]["TEXCOORD_0"] = uvs.into();
    for row in images {
        let view = file.view(&png(row.len() as u32, row));
        let source = file.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        file.push("textures", json!({ "source": source }));
    }
    file
}

fn material(file: &File) -> Material {
    file.mesh().surfaces[0].material.clone()
}

#[test]
fn alpha_modes_decide_how_a_surface_blends() {
    let image = [[9, 9, 9, 100], [9, 9, 9, 200]];
    let modes = [
        ("OPAQUE", Blend::Opaque, [255, 255]),
        ("MASK", Blend::CutOut, [0, 255]),
        ("BLEND", Blend::Glass, [100, 200]),
    ];
    for (mode, blend, alphas) in modes {
        let base = json!({ "baseColorTexture": { "index": 0 }, "baseColorFactor": [1, 1, 1, 0.8] });
        let found = material(&painted(
            json!({ "alphaMode": mode, "pbrMetallicRoughness": base }),
            &[&image],
        ));
        let pixels = &found.day.as_ref().unwrap().pixels;
        assert_eq!((found.blend(), [pixels[0][3], pixels[1][3]]), (blend, alphas), "{mode}");
    }
    let clear =
        json!({ "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } } });
    assert_eq!(material(&painted(clear, &[])).blend(), Blend::Glass);
}

#[test]
fn emission_has_its_strength_and_unlit_has_none() {
    let strength = json!({ "KHR_materials_emissive_strength": { "emissiveStrength": 2 } });
    let mut source =
        json!({ "emissiveFactor": [1, 0.25, 0], "extensions": strength, "doubleSided": true });
    let found = material(&painted(source.clone(), &[]));
    assert_eq!(
        (found.emissive, found.two_sided, found.unlit),
        (Vec3::new(1., 0.5, 0.), true, false)
    );
    source["extensions"] = json!({ "KHR_materials_unlit": {} });
    let found = material(&painted(source, &[]));
    assert_eq!((found.emissive, found.unlit), (Vec3::ZERO, true));
}

#[test]
fn an_emissive_texture_lights_only_the_triangles_under_it() {
    let base = json!({ "baseColorTexture": { "index": 0 } });
    let source = json!({ "pbrMetallicRoughness": base, "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 1 } });
    let blue = [[0, 0, 255, 255]];
    assert!(!material(&painted(source.clone(), &[&blue, &[BLACK, RED]])).is_lit());
    let lit = material(&painted(source, &[&blue, &[RED, BLACK]]));
    assert!(lit.is_lit());
    assert_eq!(lit.day.unwrap().pixels, [[255, 0, 255, 255], blue[0]]);
    assert_eq!(lit.night.unwrap().pixels, [RED, BLACK]);
}

#[test]
fn a_texture_is_transformed_and_mirrored() {
    let change =
        json!({ "offset": [1, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [4, 1] });
    let slot = json!({ "index": 0, "extensions": { "KHR_texture_transform": change } });
    let mut file =
        painted(json!({ "pbrMetallicRoughness": { "baseColorTexture": slot } }), &[&[RED, BLACK]]);
    let tip =
        |file: &File| file.mesh().vertices.iter().find(|it| it.position.x == -2.0).unwrap().uv;
    assert!(tip(&file).abs_diff_eq(Vec2::new(1., -1.), 1e-5));

    file.json["textures"][0]["sampler"] =
        file.push("samplers", json!({ "wrapS": 33648, "wrapT": 33071 })).into();
    assert!(tip(&file).abs_diff_eq(Vec2::new(0.5, -1.), 1e-5));
    let Material { day, repeat, .. } = material(&file);
    assert_eq!((&day.unwrap().pixels[..], repeat), (&[RED, BLACK, BLACK, RED][..], [true, false]));
}

#[test]
fn an_image_that_cannot_be_had_leaves_the_colour() {
    let base = json!({ "baseColorTexture": { "index": 0 }, "baseColorFactor": [1, 0, 0, 1] });
    let file = painted(json!({ "pbrMetallicRoughness": base }), &[&[RED]]);
    let causes = [
        ("gone.png", "`gone.png` is not found"),
        ("https://example.invalid/a.png", "nothing is ever fetched"),
        ("data:,words", "not a BMP"),
    ];
    for (uri, cause) in causes {
        let file = file.clone().with("images", json!([{ "uri": uri }]));
        let loaded = file.load();
        assert_says(&loaded.diagnostics, &[(0, cause)]);
        assert_eq!(loaded.mesh().surfaces[0].material, Material::plain([1., 0., 0., 1.]));
        let (json, binary) =
            loader(&[("a.glb", file.glb())]).gltf_package("a.glb".as_ref(), b"white").unwrap();
        assert!(json["images"][0]["uri"].is_null() && binary.ends_with(b"white"));
    }
}
