//! A `.glb` file that is being put together.

use std::collections::HashMap;

use glam::{Affine3A, Quat, Vec3, Vec4};
use railod_models::output::Seal;
use serde_json::{Map, Value, json};

const ALIGNMENT: usize = 4;
/// The file's header, and those of its two chunks.
const HEADERS: usize = 12 + 8 + 8;
const FLOAT: u32 = 5126;
const SHORT: u32 = 5123;
const INT: u32 = 5125;
pub(super) const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);

pub(super) struct Glb {
    /// An object.
    pub(super) json: Value,
    binary: Vec<u8>,
    /// The index of each item that was [shared](Self::share), by its list and text.
    shared: HashMap<(&'static str, String), usize>,
}

/// A point or direction in glTF's axes, from ours.
pub(super) fn mirrored(vector: Vec3) -> Vec3 {
    vector.with_x(0.0 - vector.x)
}

/// A transform of ours as a node has it.
#[derive(Clone, Copy)]
pub(super) struct NodeTransform {
    pub(super) translation: Vec3,
    pub(super) rotation: Quat,
    pub(super) scale: Vec3,
}

impl NodeTransform {
    pub(super) fn of(transform: Affine3A) -> Self {
        let (scale, turn, translation) = transform.to_scale_rotation_translation();
        // Something that is flattened has no turn to find.
        let turn = Vec4::new(turn.x, -turn.y, -turn.z, turn.w).normalize_or(Vec4::W);
        Self { translation: mirrored(translation), rotation: Quat::from_vec4(turn), scale }
    }

    pub(super) fn node(self, name: &str) -> Value {
        let mut node = json!({ "name": name });
        if self.translation != Vec3::ZERO {
            node["translation"] = json!(self.translation.to_array());
        }
        if self.rotation != Quat::IDENTITY {
            node["rotation"] = json!(self.rotation.to_array());
        }
        if !self.scale.abs_diff_eq(Vec3::ONE, 1e-6) {
            node["scale"] = json!(self.scale.to_array());
        }
        node
    }
}

/// An object's member that is an object. Anything else in its place is replaced.
pub(super) fn member<'a>(object: &'a mut Value, key: &str) -> &'a mut Value {
    if !object.is_object() {
        *object = Map::new().into();
    }
    if !object[key].is_object() {
        object[key] = Map::new().into();
    }
    &mut object[key]
}

/// Adds to an object's list, and gives the new item's index.
pub(super) fn append(object: &mut Value, list: &str, item: impl Into<Value>) -> usize {
    let Some(object) = object.as_object_mut() else { return 0 };
    let list = object.entry(list).or_insert(Value::Null);
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item.into());
    let index = items.len() - 1;
    *list = items.into();
    index
}

impl Glb {
    pub(super) fn new() -> Self {
        Self::from_package((json!({ "asset": { "version": "2.0" } }), Vec::new()))
    }

    pub(super) fn from_package((mut json, binary): (Value, Vec<u8>)) -> Self {
        member(&mut json, "asset")["generator"] =
            concat!("railod ", env!("CARGO_PKG_VERSION")).into();
        Self { json, binary, shared: HashMap::new() }
    }

    pub(super) fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json, list, item)
    }

    /// Like [`push`](Self::push), unless an equal item was shared before.
    pub(super) fn share(&mut self, list: &'static str, item: Value) -> usize {
        let place = self.shared.entry((list, item.to_string()));
        *place.or_insert_with(|| append(&mut self.json, list, item))
    }

    /// Adds a node under another.
    pub(super) fn child(&mut self, parent: usize, node: Value) -> usize {
        let index = self.push("nodes", node);
        append(&mut self.json["nodes"][parent], "children", index);
        index
    }

    /// Gives an object an extension, which no loader is required to know.
    pub(super) fn extend(&mut self, object: &mut Value, name: &str, value: Value) {
        member(object, "extensions")[name] = value;
        let used = self.json["extensionsUsed"].as_array();
        if used.is_none_or(|used| used.iter().all(|known| known != name)) {
            self.push("extensionsUsed", name.into());
        }
    }

    pub(super) fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(ALIGNMENT), 0);
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.binary.extend(bytes);
        self.push("bufferViews", view)
    }

    /// An accessor for at least one element.
    pub(super) fn floats<const N: usize>(
        &mut self,
        elements: &[[f32; N]],
        target: Option<u32>,
    ) -> usize {
        let elements: Vec<_> =
            elements.iter().map(|it| it.map(crate::export::without_noise)).collect();
        let bytes: Vec<u8> =
            elements.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        let extreme = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter((0..N).map(|at| elements.iter().map(|it| it[at]).reduce(pick)))
        };
        let accessor = json!({
            "bufferView": self.view(&bytes, target),
            "componentType": FLOAT,
            "count": elements.len(),
            "type": if N == 1 { "SCALAR".into() } else { format!("VEC{N}") },
            "min": extreme(f32::min),
            "max": extreme(f32::max),
        });
        self.push("accessors", accessor)
    }

    pub(super) fn indices(&mut self, indices: &[u32]) -> usize {
        // The largest number of a type restarts a strip.
        let is_short = indices.iter().all(|&index| index < u16::MAX.into());
        let (component, size) = if is_short { (SHORT, 2) } else { (INT, 4) };
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size));
        let view = self.view(&Vec::from_iter(bytes), INDICES);
        let accessor = json!({ "bufferView": view, "componentType": component, "count": indices.len(), "type": "SCALAR" });
        self.push("accessors", accessor)
    }

    /// The file, whose scene has these nodes. Its seal ends its buffer, where no view reaches.
    pub(super) fn finish(mut self, tops: &[usize]) -> Vec<u8> {
        let seal = Seal::Comment.apply(Vec::new()).len();
        let binary = (self.binary.len() + seal).next_multiple_of(ALIGNMENT);
        self.binary.resize(binary - seal, 0);
        self.json["buffers"] = json!([{ "byteLength": binary }]);
        self.json["scenes"] = json!([{ "nodes": tops }]);
        self.json["scene"] = 0.into();
        // glTF allows no empty list.
        self.json.as_object_mut().into_iter().for_each(|top| top.retain(|_, it| *it != json!([])));
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(ALIGNMENT), b' ');
        let number = |count: usize| (count as u32).to_le_bytes();
        let length = HEADERS + text.len() + binary;
        let header = [*b"glTF", number(2), number(length), number(text.len()), *b"JSON"].concat();
        let file = [header, text, [number(binary), *b"BIN\0"].concat(), self.binary].concat();
        Seal::Comment.apply(file)
    }
}
