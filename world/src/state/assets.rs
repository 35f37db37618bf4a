//! Counts who uses each shape and texture, so that the library holds just those.

use std::collections::HashMap;
use std::sync::Arc;

use railod_mesh::Texture;
use slotmap::SecondaryMap;

use crate::ids::{ShapeId, TextureId};
use crate::library::Library;
use crate::shape::DrawShape;

#[derive(Default)]
pub(crate) struct Assets {
    /// It is copied before a change only if a draw list or a renderer holds it.
    pub(crate) library: Arc<Library>,
    shape_at: HashMap<usize, ShapeId>,
    shape_users: SecondaryMap<ShapeId, usize>,
    texture_users: SecondaryMap<TextureId, usize>,
}

impl Assets {
    /// Each call needs a [`release_shape`](Self::release_shape).
    pub(crate) fn use_shape(&mut self, shape: &Arc<DrawShape>) -> ShapeId {
        let address = Arc::as_ptr(shape).addr();
        if let Some(&id) = self.shape_at.get(&address) {
            self.shape_users[id] += 1;
            return id;
        }
        shape.textures().for_each(|texture| _ = self.use_texture(texture));
        let id = Arc::make_mut(&mut self.library).shapes.insert(Arc::clone(shape));
        self.shape_at.insert(address, id);
        self.shape_users.insert(id, 1);
        id
    }

    pub(crate) fn release_shape(&mut self, id: ShapeId) {
        self.shape_users[id] -= 1;
        let is_unused = self.shape_users[id] == 0;
        let removed = is_unused.then(|| Arc::make_mut(&mut self.library).shapes.remove(id));
        let Some(shape) = removed.flatten() else { return };
        self.shape_at.remove(&Arc::as_ptr(&shape).addr());
        for texture in shape.textures() {
            self.library.texture_id(texture).into_iter().for_each(|id| self.release_texture(id));
        }
    }

    /// Each call needs a [`release_texture`](Self::release_texture).
    pub(crate) fn use_texture(&mut self, texture: &Arc<Texture>) -> TextureId {
        if let Some(id) = self.library.texture_id(texture) {
            self.texture_users[id] += 1;
            return id;
        }
        let library = Arc::make_mut(&mut self.library);
        let id = library.images.insert(Arc::clone(texture));
        library.image_at.insert(Arc::as_ptr(texture).addr(), id);
        self.texture_users.insert(id, 1);
        id
    }

    pub(crate) fn release_texture(&mut self, id: TextureId) {
        self.texture_users[id] -= 1;
        if self.texture_users[id] == 0 {
            let library = Arc::make_mut(&mut self.library);
            if let Some(texture) = library.images.remove(id) {
                library.image_at.remove(&Arc::as_ptr(&texture).addr());
            }
        }
    }
}
