use super::*;

#[track_caller]
fn refused(file: &File, cause: &str) {
    let said = refusal(&[("a.glb", file.glb())]);
    assert!(said.contains(cause), "{said}");
}

#[test]
fn each_fault_names_its_cause() {
    let changes = [
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "`KHR_draco_mesh_compression`",
        ),
        ("/extensionsRequired", json!(["KHR_materials_fur"]), "`KHR_materials_fur`"),
        ("/asset/version", json!("1.0"), "this is glTF 1.0"),
        ("/scenes", json!([]), "no scene"),
        ("/scenes/0/nodes/0", json!(7), "there is no node 7"),
        ("/nodes", json!([{ "children": [1] }, { "children": [0] }]), "node 0 lies under itself"),
        ("/nodes/0/mesh", json!(3), "there is no mesh 3"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "there is no accessor 9"),
        ("/accessors/0/count", json!(4), "accessor 0 ends at byte 48, past the 36 bytes"),
        ("/accessors/0/count", json!(u64::MAX), "over the limit"),
        ("/accessors/0/type", json!("VEC2"), "2 numbers in an element"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "past the 36 bytes of buffer 0"),
        ("/bufferViews/0/buffer", json!(1), "there is no buffer 1"),
    ];
    for (place, value, cause) in changes {
        let mut file = File::new().with("extensionsRequired", json!([]));
        *file.json.pointer_mut(place).unwrap() = value;
        refused(&file, cause);
    }
    let mut file = File::new();
    file.primitive()["indices"] = file.accessor("SCALAR", 5121, 3, &[0, 1, 3]).into();
    refused(&file, "mesh 0: the index 3 is past its 3 vertices");
}

#[test]
fn a_missing_buffer_is_named_and_an_address_is_never_followed() {
    let said = |uri| refusal(&[("a.gltf", File::new().gltf(uri)), ("scene.bin", Vec::new())]);
    assert!(
        said("scnee.bin").contains("buffer 0 is missing: `scnee.bin` is not found (did you mean")
    );
    assert!(said("http://example.invalid/scene.bin").contains("nothing is ever fetched"));
    assert!(said("scene.bin").contains("past the 0 bytes of buffer 0"));
}

#[test]
fn a_package_takes_in_no_file_that_is_not_a_buffer_or_an_image() {
    let file = File::new().with("images", json!([{ "uri": "notes.txt" }]));
    let package = |buffer: &str| {
        let notes = vec![b'!'; file.binary.len()];
        let files =
            [("a.gltf", file.gltf(buffer)), ("a.bin", file.binary.clone()), ("notes.txt", notes)];
        loader(&files).gltf_package("a.gltf".as_ref(), b"white")
    };
    assert_eq!(package("a.bin").unwrap().1, [&file.binary[..], b"white"].concat());
    assert!(package("notes.txt").unwrap_err().message.contains("not named as a buffer"));
}

/// The pointer to every value within one.
fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    let members = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items = value.as_array().into_iter().flatten().enumerate();
    for (key, inner) in members.chain(items.map(|(index, it)| (index.to_string(), it))) {
        pointers(inner, format!("{at}/{key}"), all);
    }
    all.push(at);
}

#[test]
fn any_value_in_any_place_gives_sound_meshes_or_an_error() {
    let sound: Value = serde_json::from_str(include_str!("../../cases/tram.gltf")).unwrap();
    assert_eq!(load(&[("a.gltf", sound.to_string())]).diagnostics, []);
    let odd = json!([null, 0, 1, 3, -1, 0.5, 1e38, 1e300, u32::MAX, u64::MAX, "", [], {}]);
    let (mut places, mut outcomes) = (Vec::new(), [0; 2]);
    pointers(&sound, String::new(), &mut places);
    for place in &places {
        for value in odd.as_array().unwrap() {
            let mut json = sound.clone();
            *json.pointer_mut(place).unwrap() = value.clone();
            let (loader, path) = (loader(&[("a.gltf", json.to_string())]), "a.gltf".as_ref());
            let model = loader.model(path);
            outcomes[usize::from(model.is_ok())] += 1;
            for (mesh, at) in model.iter().flat_map(|it| it.levels()).flat_map(|it| it.at_rest()) {
                let is_sound = |it: &railod_models::Vertex| {
                    (it.position + at).is_finite() && it.normal.is_normalized() && it.uv.is_finite()
                };
                assert!(mesh.vertices.iter().all(is_sound), "{place} = {value}");
            }
            let package = loader.gltf_package(path, &[]);
            assert!(package.ok().is_none_or(|(json, _)| json.is_object()), "{place} = {value}");
        }
    }
    assert!(outcomes.iter().all(|&count| count > places.len()), "{outcomes:?}");
}

#[test]
fn a_damaged_file_is_refused_with_its_line_or_its_fault() {
    assert!(refusal(&[("a.gltf", "{\n\"asset\": }")]).starts_with("a.gltf:2: not valid glTF"));
    let whole = File::new().glb();
    for length in 0..whole.len() {
        assert!(!refusal(&[("a.glb", &whole[..length])]).is_empty());
    }
    assert!(refusal(&[("a.glb", b"glTF\x02\0\0\0\x01\0\0\0")]).contains("cut short"));
}

#[test]
fn expansion_is_bounded() {
    let chain = |count: usize, copies: usize| {
        let nodes = (1..=count).map(|next| json!({ "children": vec![next; copies] }));
        File::new().with("nodes", nodes.chain([json!({})]).collect())
    };
    refused(&chain(70, 1), "64 nested nodes");
    refused(&chain(8, 10), "1000000 nodes after expansion");

    let mut file = File::new();
    let zeros = |count: usize| json!({ "type": "VEC3", "componentType": 5126, "count": count });
    file.json["accessors"] = json!([zeros(3_000), zeros(5_000)]);
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": 1 } } });
    refused(
        &file.with("nodes", json!([{ "mesh": 0, "extensions": instancing }])),
        "4000000 triangles",
    );
}
