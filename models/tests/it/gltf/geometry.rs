use glam::Vec3;

use super::*;

#[test]
fn a_triangle_keeps_its_front_in_our_axes_however_it_is_saved() {
    let file = File::new();
    let mesh = file.mesh();
    assert_box(&mesh, [-2., 0., 0.], [0., 1., 0.]);
    assert_near(mesh.faces().next().unwrap().area_vector(), Vec3::Z);
    let text = String::from_utf8(file.gltf("Data%20Files/A.bin")).unwrap();
    for bytes in savings(&text) {
        assert_eq!(clean(&[("a.gltf", bytes), ("data files/a.bin", file.binary.clone())]), mesh);
    }
    let uri =
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAgD8AAAAA";
    assert_eq!(clean(&[("a.gltf", file.gltf(uri))]), mesh);
}

#[test]
fn a_mirrored_or_stretched_node_keeps_its_front_and_its_normals() {
    let mut file = File::new();
    file.primitive()["attributes"]["NORMAL"] = file.floats("VEC3", &[[0.6, 0., 0.8]; 3]).into();
    let nodes =
        json!([{ "children": [1], "translation": [0, 0, 5] }, { "mesh": 0, "scale": [-3, 1, 4] }]);
    let mesh = file.with("nodes", nodes).mesh();
    assert_box(&mesh, [0., 0., 5.], [6., 1., 5.]);
    assert!(normals_face_front(&mesh));
    assert_near(mesh.vertices[0].normal, Vec3::new(1., 0., 1.).normalize());
}

#[test]
fn strips_and_fans_face_one_way_and_lines_get_a_note() {
    let square = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]];
    for (mode, indices) in [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])] {
        let mut file = File::new();
        let (positions, indices) =
            (file.floats("VEC3", &square), file.accessor("SCALAR", 5121, 4, &indices));
        *file.primitive() =
            json!({ "attributes": { "POSITION": positions }, "indices": indices, "mode": mode });
        assert_near(file.mesh().faces().map(|face| face.area_vector()).sum::<Vec3>(), Vec3::Z);
        file.primitive()["mode"] = 1.into();
        assert_says(&file.load().diagnostics, &[(0, "lines are not drawn")]);
    }
}

#[test]
fn quantised_interleaved_and_sparse_data_are_read() {
    let mut file = File::new();
    let vertices: [[i8; 8]; 3] =
        [[0, 0, 0, 9, 0, 0, 0, 9], [127, 0, 0, 9, -1, 0, 0, 9], [0, -128, 0, 9, 0, -1, 0, 9]];
    let view = file.view(&vertices.as_flattened().iter().map(|&it| it as u8).collect::<Vec<_>>());
    file.json["bufferViews"][view]["byteStride"] = 8.into();
    for (name, component, offset) in [("POSITION", 5120, 0), ("COLOR_0", 5121, 4)] {
        let accessor = json!({ "bufferView": view, "byteOffset": offset, "type": "VEC3", "componentType": component, "normalized": true, "count": 3 });
        file.primitive()["attributes"][name] = file.push("accessors", accessor).into();
    }
    let mesh = file.mesh();
    assert_box(&mesh, [-1., -1., 0.], [0., 0., 0.]);
    let tip = mesh.vertices.iter().position(|it| it.position.x == -1.0).unwrap();
    assert_eq!(mesh.color(tip as u32).color, Vec3::X);

    let (places, values) = (file.view(&[1]), file.view(&[0, 0, 127]));
    file.json["accessors"][1]["sparse"] = json!({ "count": 1, "indices": { "bufferView": places, "componentType": 5121 }, "values": { "bufferView": values } });
    assert_box(&file.mesh(), [0., -1., 0.], [0., 0., 1.]);
}

#[test]
fn a_compressed_view_is_decoded_and_is_plain_in_a_package() {
    let mut file = File::new();
    let plain = file.mesh();
    let mut encoded = vec![0; optimesh::vertexcodec::encode_vertex_buffer_bound(3, 12)];
    let length = optimesh::vertexcodec::encode_vertex_buffer(&mut encoded, &file.binary, 3, 12);
    file.binary.clear();
    file.view(&encoded[..length]);
    let how = json!({ "buffer": 0, "byteLength": length, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES" });
    file.json["bufferViews"] = json!([{ "buffer": 1, "byteLength": 36, "extensions": { "EXT_meshopt_compression": how } }]);
    let mut file = file.with("extensionsRequired", json!(["EXT_meshopt_compression"]));
    assert_eq!(file.mesh(), plain);

    let (json, binary) =
        loader(&[("a.glb", file.glb())]).gltf_package("a.glb".as_ref(), &[]).unwrap();
    assert_eq!((&binary, &json["extensionsRequired"]), (&File::new().binary, &json!([])));
    assert_eq!(File { json, binary }.mesh(), plain);

    file.binary[0] = 0;
    assert!(refusal(&[("a.glb", file.glb())]).contains("compressed buffer view 0 is damaged"));
}

#[test]
fn instances_morph_weights_and_skins_place_the_mesh() {
    let mut file = File::new();
    let shifts = file.floats("VEC3", &[[0., 0., 1.], [0., 0., 7.], [0., 0., 3.]]);
    let instancing =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": shifts } } });
    let mesh = file.clone().with("nodes", json!([{ "mesh": 0, "extensions": instancing }])).mesh();
    assert_eq!(mesh.triangles(), 3);
    assert_box(&mesh, [-2., 0., 1.], [0., 1., 7.]);

    let mut morphed = file.clone().with("nodes", json!([{ "mesh": 0, "weights": [0.5] }]));
    morphed.primitive()["targets"] = json!([{ "POSITION": shifts }]);
    assert_box(&morphed.mesh(), [-2., 0., 0.5], [0., 1., 3.5]);

    file.primitive()["attributes"]["JOINTS_0"] = file.accessor("VEC4", 5121, 3, &[0; 12]).into();
    file.primitive()["attributes"]["WEIGHTS_0"] =
        file.floats("VEC4", &[[1., 0., 0., 0.]; 3]).into();
    let nodes = json!([{ "mesh": 0, "skin": 0, "scale": [9, 9, 9] }, { "translation": [0, 4, 0] }]);
    let skinned = file.with("nodes", nodes).with("skins", json!([{ "joints": [1] }]));
    assert_box(
        &skinned.with("scenes", json!([{ "nodes": [0, 1] }])).mesh(),
        [-2., 4., 0.],
        [0., 5., 0.],
    );
}
