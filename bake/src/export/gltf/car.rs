//! One kind of car as one file, or as a file for each level.

use glam::Affine3A;
use railod_mesh::Texture;
use railod_models::{Format, Inputs, Loader, Model, ModelLight};
use railod_world::CarKind;
use serde_json::{Value, json};

use super::clips::{Clip, clips};
use super::glb::{Glb, NodeTransform, append, member};
use super::lights::add_light;
use super::nodes::{Nodes, own_models};
use super::textures::encoded;
use crate::Error;

/// What a car's files are made from.
pub(super) struct Car<'a> {
    pub(super) name: &'a str,
    pub(super) kind: &'a CarKind,
    pub(super) inputs: Inputs<'a>,
    /// Each baked model, after the distance at which it starts.
    pub(super) levels: Vec<(f32, &'a Model)>,
    /// From where nothing is drawn.
    pub(super) end: Option<f32>,
    /// Those that the train gives it.
    pub(super) lights: Vec<ModelLight>,
    /// Those of its own glTF file, whose full model has them already.
    pub(super) own_lights: &'a [ModelLight],
    /// Reads that file.
    pub(super) loader: &'a Loader,
}

impl<'a> Car<'a> {
    /// The full model, with its levels under `MSFT_lod` on the first node, where Open Rails looks.
    pub(super) fn file(&self) -> Result<Vec<u8>, Error> {
        let has_levels = !self.levels.is_empty();
        let (mut nodes, tops, _) = self.full(has_levels)?;
        if let Some(&top) = tops.first().filter(|_| has_levels) {
            let ids = Vec::from_iter((0..self.levels.len()).map(|at| self.baked(&mut nodes, at)));
            let mut node = nodes.glb.json["nodes"][top].take();
            nodes.glb.extend(&mut node, "MSFT_lod", json!({ "ids": ids }));
            member(&mut node, "extras")["MSFT_screencoverage"] = self.coverage().into();
            nodes.glb.json["nodes"][top] = node;
        }
        Ok(self.finish(nodes, tops))
    }

    /// The full model, and then each level alone.
    pub(super) fn level_files(&self) -> Result<Vec<Vec<u8>>, Error> {
        let (nodes, tops, clips) = self.full(false)?;
        let baked = (0..self.levels.len()).map(|at| {
            let mut nodes = Nodes::new(Glb::new(), clips.clone(), self.inputs);
            let top = self.baked(&mut nodes, at);
            self.finish(nodes, vec![top])
        });
        Ok([self.finish(nodes, tops)].into_iter().chain(baked).collect())
    }

    /// A file with the full model, its top nodes, and the clips that move the car.
    fn full(&self, has_levels: bool) -> Result<(Nodes<'a>, Vec<usize>, Vec<Clip>), Error> {
        let exterior = &self.kind.exterior().shape.model;
        let is_gltf = exterior.format == Format::Gltf;
        let white = || encoded(&Texture::new(1, 1, vec![[u8::MAX; 4]]));
        let mut glb = match is_gltf {
            true => Glb::from_package(self.loader.gltf_package(&exterior.path, &white())?),
            false => Glb::new(),
        };
        let parts = own_models(self.kind).flat_map(|own| &own.shape.model.parts);
        let clips = clips(&glb.json, parts, &self.inputs);
        let scene = glb.json["scene"].as_u64().unwrap_or(0) as usize;
        let own = glb.json["scenes"][scene]["nodes"].as_array().into_iter().flatten();
        let mut own = Vec::from_iter(own.filter_map(|node| Some(node.as_u64()? as usize)));
        let fit = self.loader.gltf_fit().transform();
        if is_gltf && fit != Affine3A::IDENTITY {
            let fitted = glb.push("nodes", NodeTransform::of(fit).node("life-size"));
            own.drain(..)
                .for_each(|node| _ = append(&mut glb.json["nodes"][fitted], "children", node));
            own.push(fitted);
        }
        if has_levels {
            drop_own_levels(&mut glb.json);
        }
        let models = Vec::from_iter(own_models(self.kind).skip(usize::from(is_gltf)));
        let mut nodes =
            Nodes::new(glb, clips.iter().cloned().map(Clip::in_source).collect(), self.inputs);
        // With nothing to add, a file's own levels stay on its first node.
        if models.is_empty() && !has_levels && !own.is_empty() {
            return Ok((nodes, own, clips));
        }
        let top = nodes.glb.push("nodes", json!({ "name": self.name }));
        own.into_iter()
            .for_each(|node| _ = append(&mut nodes.glb.json["nodes"][top], "children", node));
        models.into_iter().for_each(|model| nodes.add_full(top, model));
        Ok((nodes, vec![top], clips))
    }

    /// Adds a baked level, under a node that no other holds.
    fn baked(&self, nodes: &mut Nodes, level: usize) -> usize {
        let (from, model) = self.levels[level];
        let top = nodes
            .glb
            .push("nodes", json!({ "name": format!("{}_LOD{:02}", self.name, level + 1) }));
        nodes.add_baked(top, self.kind, model, from);
        self.own_lights.iter().for_each(|light| add_light(&mut nodes.glb, top, light));
        top
    }

    /// The train's lights lie outside the levels, and so show at all of them.
    fn finish(&self, Nodes { mut glb, .. }: Nodes, mut tops: Vec<usize>) -> Vec<u8> {
        if !self.lights.is_empty() {
            let top = glb.push("nodes", json!({ "name": "lights" }));
            self.lights.iter().for_each(|light| add_light(&mut glb, top, light));
            tops.push(top);
        }
        glb.finish(&tops)
    }

    /// For every level, the full one too, the share of the screen's height under which it ends.
    fn coverage(&self) -> Vec<f32> {
        let whole = self.kind.mesh(&self.kind.levels[0]).bounds();
        let height = whole.map_or(0.0, |it| it.size().y);
        let ends =
            self.levels.iter().map(|&(from, _)| from).chain([self.end.unwrap_or(f32::INFINITY)]);
        ends.map(|distance| Model::coverage(height, distance)).collect()
    }
}

/// The baked levels take the place of any that the car's own nodes had.
fn drop_own_levels(json: &mut Value) {
    let nodes = json.get_mut("nodes").and_then(Value::as_array_mut).into_iter().flatten();
    for extensions in nodes.filter_map(|node| node.get_mut("extensions")?.as_object_mut()) {
        extensions.remove("MSFT_lod");
    }
}
