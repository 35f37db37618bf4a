//! The part of a library that is on the GPU, and what is still to go there.

use std::collections::HashSet;
use std::sync::Arc;

use railod_world::{DrawList, Library, ShapeId, TextureId};
use slotmap::SecondaryMap;

use super::atlas::{Atlas, Caps, Upload};
use super::backlog::Backlog;
use super::device::{Gpu, GpuError};
use super::programs::GroupKind;
use super::stream::filled;
use super::vertex::{GpuVertex, Paint};

pub(super) struct ShapeBuffers {
    pub(super) vertices: wgpu::Buffer,
    pub(super) indices: wgpu::Buffer,
    /// One for each material.
    pub(super) paints: Vec<Paint>,
}

pub(super) struct Resident {
    library: Arc<Library>,
    pub(super) atlas: Atlas,
    pub(super) shapes: SecondaryMap<ShapeId, ShapeBuffers>,
    /// Of every shape that the library has had.
    pub(super) kinds: HashSet<GroupKind>,
    waiting_shapes: Vec<ShapeId>,
    waiting_textures: Vec<TextureId>,
    backlog: Backlog,
    /// All the bytes ever sent.
    pub(super) sent: u64,
}

impl Resident {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            library: Arc::default(),
            atlas: Atlas::new(gpu),
            shapes: SecondaryMap::new(),
            kinds: HashSet::new(),
            waiting_shapes: Vec::new(),
            waiting_textures: Vec::new(),
            backlog: Backlog::default(),
            sent: 0,
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.waiting_shapes.is_empty()
            && self.waiting_textures.is_empty()
            && self.backlog.is_empty()
    }

    /// Frees what `library` has lost, and notes what it has gained. Returns whether it is a new world's.
    pub(super) fn follow(&mut self, gpu: &Gpu, library: &Arc<Library>) -> Result<bool, GpuError> {
        if Arc::ptr_eq(&self.library, library) {
            return Ok(false);
        }
        let changes = library.changes_since(&self.library);
        if changes.is_fresh {
            self.start_afresh(gpu, library);
        }
        self.library = Arc::clone(library);
        changes.removed_shapes.into_iter().for_each(|id| _ = self.shapes.remove(id));
        for id in changes.removed_textures.into_iter().filter(|_| !changes.is_fresh) {
            self.atlas.remove(id);
            self.backlog.take(id);
        }
        self.waiting_shapes.retain(|&id| library.shapes.contains_key(id));
        self.waiting_textures.retain(|&id| library.texture(id).is_some());
        let groups = changes.added_shapes.iter().flat_map(|&id| &library.shapes[id].groups);
        self.kinds.extend(groups.map(GroupKind::from));
        self.waiting_shapes.extend(changes.added_shapes);
        self.waiting_textures.extend(changes.added_textures);
        if self.waiting_textures.is_empty() && self.atlas.shrink(gpu)? {
            // Each vertex says where its texture lies.
            let textured =
                self.shapes.keys().filter(|&id| library.shapes[id].textures().next().is_some());
            textured
                .collect::<Vec<_>>()
                .into_iter()
                .try_for_each(|id| self.upload_shape(gpu, id))?;
        }
        Ok(changes.is_fresh)
    }

    /// A world that was loaded again has most of the same textures, which then stay where they are.
    fn start_afresh(&mut self, gpu: &Gpu, library: &Library) {
        let old = std::mem::replace(self, Self { sent: self.sent, ..Self::new(gpu) });
        let Self { library: before, mut atlas, backlog, .. } = old;
        let new_id = |id| {
            let (texture, halvings) = before.texture(id).filter(|_| !backlog.has(id))?;
            library
                .texture_id(texture)
                .filter(|&id| library.texture(id).is_some_and(|it| it.1 == halvings))
        };
        atlas.rename(new_id);
        // A new atlas is packed more tightly than an old one that grows.
        let textures = library.textures().into_iter();
        let missing = textures.filter(|(it, _)| atlas.slot(library.texture_id(it)).is_none());
        let missing: u64 = missing.map(|(texture, halvings)| texture.bytes(halvings)).sum();
        if missing < library.texture_bytes() / 2 {
            self.atlas = atlas;
        }
    }

    /// Sends everything.
    pub(super) fn upload_all(&mut self, gpu: &Gpu, caps: Caps) -> Result<(), GpuError> {
        self.admit(gpu, None, caps, u64::MAX, true)?;
        let rest = self.backlog.take_all();
        self.fill(gpu, &rest)
    }

    /// Sends what `list` needs, and then the rest, within `allowance` bytes. With `at_least_one`, one
    /// thing that is larger than all of that goes alone. With no limit, textures that are slow to
    /// make wait until they are needed, or [trickle](Self::trickle) in.
    pub(super) fn upload(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        caps: Caps,
        allowance: u64,
        at_least_one: bool,
    ) -> Result<(), GpuError> {
        self.admit(gpu, Some(list), caps, allowance, at_least_one)?;
        let shown = self.backlog.take_shown(list);
        self.fill(gpu, &shown)
    }

    /// Sends about this many bytes of the textures that were left waiting, if they are ready.
    pub(super) fn trickle(&mut self, gpu: &Gpu, allowance: u64) -> Result<(), GpuError> {
        self.sent += self.backlog.trickle(gpu, &self.atlas, allowance)?;
        Ok(())
    }

    fn fill(&mut self, gpu: &Gpu, textures: &[Upload]) -> Result<(), GpuError> {
        self.sent += textures.iter().map(Upload::bytes).sum::<u64>();
        self.atlas.fill(gpu, textures)
    }

    fn admit(
        &mut self,
        gpu: &Gpu,
        list: Option<&DrawList>,
        caps: Caps,
        mut allowance: u64,
        mut at_least_one: bool,
    ) -> Result<(), GpuError> {
        if self.waiting_shapes.is_empty() && self.waiting_textures.is_empty() {
            return Ok(());
        }
        let is_loading = allowance == u64::MAX;
        let library = Arc::clone(&self.library);
        let mut affords = |bytes: u64| {
            let fits = bytes <= allowance || at_least_one;
            (allowance, at_least_one) =
                (if fits { allowance.saturating_sub(bytes) } else { 0 }, false);
            fits
        };
        let (mut textures, mut shapes) = (Vec::new(), Vec::new());
        let (mut has_texture, mut has_shape) = (HashSet::new(), HashSet::new());
        let mut take_texture = |id: TextureId, affords: &mut dyn FnMut(u64) -> bool| {
            let Some((texture, halvings)) = library.texture(id) else { return true };
            let is_there = self.atlas.slot(Some(id)).is_some() || has_texture.contains(&id);
            if !is_there && affords(texture.bytes(halvings)) {
                has_texture.insert(id);
                textures.push(Upload { id, texture: Arc::clone(texture), halvings });
                return true;
            }
            is_there
        };
        let beams = list.into_iter().flat_map(|list| list.lighting.beams.iter().flatten());
        beams.for_each(|&id| _ = take_texture(id, &mut affords));
        let in_view = list.into_iter().flat_map(|list| &list.batches).map(|batch| batch.shape);
        for id in in_view
            .chain(self.waiting_shapes.iter().copied())
            .filter(|&id| !self.shapes.contains_key(id))
        {
            let shape = &library.shapes[id];
            let mut own = shape.textures().filter_map(|texture| library.texture_id(texture));
            let bytes =
                shape.vertices.len() * size_of::<GpuVertex>() + size_of_val(&shape.indices[..]);
            if has_shape.insert(id)
                && own.all(|id| take_texture(id, &mut affords))
                && affords(bytes as u64)
            {
                shapes.push(id);
            }
        }
        self.waiting_textures.iter().for_each(|&id| _ = take_texture(id, &mut affords));

        self.atlas.reserve(gpu, &mut textures, caps)?;
        let is_slow = |it: &mut Upload| is_loading && it.texture.decodes_again_for(it.halvings);
        textures.extract_if(.., is_slow).for_each(|texture| self.backlog.add(texture));
        self.fill(gpu, &textures)?;
        shapes.into_iter().try_for_each(|id| self.upload_shape(gpu, id))?;
        self.waiting_shapes.retain(|&id| !self.shapes.contains_key(id));
        self.waiting_textures.retain(|&id| self.atlas.slot(Some(id)).is_none());
        Ok(())
    }

    fn upload_shape(&mut self, gpu: &Gpu, id: ShapeId) -> Result<(), GpuError> {
        let shape = &self.library.shapes[id];
        let slot =
            |texture: &_| self.atlas.slot(self.library.texture_id(texture)).unwrap_or_default();
        let paints: Vec<Paint> =
            shape.materials.iter().map(|material| Paint::new(material, slot)).collect();
        let vertices: Vec<GpuVertex> =
            (0..shape.vertices.len()).map(|at| GpuVertex::new(shape, &paints, at)).collect();
        let buffers = ShapeBuffers {
            vertices: filled(gpu, wgpu::BufferUsages::VERTEX, &vertices)?,
            indices: filled(gpu, wgpu::BufferUsages::INDEX, &shape.indices)?,
            paints,
        };
        self.sent += buffers.vertices.size() + buffers.indices.size();
        self.shapes.insert(id, buffers);
        Ok(())
    }
}
