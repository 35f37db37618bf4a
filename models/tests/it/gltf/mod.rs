//! glTF files built in place.

mod faults;
mod geometry;
mod materials;
mod scene;

use serde_json::{Value, json};

use crate::support::*;

/// A file with one node and one triangle, which faces +Z and is 2 along glTF's X and 1 high.
#[derive(Clone)]
struct File {
    json: Value,
    binary: Vec<u8>,
}

impl File {
    fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.floats("VEC3", &[[0., 0., 0.], [2., 0., 0.], [0., 1., 0.]]);
        file
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        list.as_array_mut().unwrap().push(item);
        list.as_array().unwrap().len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let accessor =
            json!({ "bufferView": view, "type": kind, "componentType": component, "count": count });
        self.push("accessors", accessor)
    }

    fn floats<const N: usize>(&mut self, kind: &str, values: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = values.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        self.accessor(kind, 5126, values.len(), &bytes)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn with(mut self, key: &str, value: Value) -> Self {
        self.json[key] = value;
        self
    }

    fn glb(&self) -> Vec<u8> {
        let file = self.clone().with("buffers", json!([{ "byteLength": self.binary.len() }]));
        let mut text = file.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let number = |count: usize| (count as u32).to_le_bytes();
        let length = 28 + text.len() + self.binary.len();
        let header = [*b"glTF", number(2), number(length), number(text.len()), *b"JSON"].concat();
        [header, text, [number(self.binary.len()), *b"BIN\0"].concat(), file.binary].concat()
    }

    fn gltf(&self, uri: &str) -> Vec<u8> {
        let buffers = json!([{ "uri": uri, "byteLength": self.binary.len() }]);
        format!("{:#}", self.clone().with("buffers", buffers).json).into()
    }

    fn load(&self) -> Loaded {
        load(&[("a.glb", self.glb())])
    }

    #[track_caller]
    fn mesh(&self) -> std::sync::Arc<railod_models::Mesh> {
        clean(&[("a.glb", self.glb())])
    }
}
