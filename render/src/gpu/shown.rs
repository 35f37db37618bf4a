//! Which of some textures a frame shows. A hidden state or a culled object of a cell shows none.

use std::collections::HashMap;

use railod_world::{Batch, DrawList, JointState, Library, ShapeId, TextureId};

/// A texture, and the state in which some triangles show it.
type Use = (Option<JointState>, TextureId);

/// By shape and group, the uses of the textures that are still asked about.
#[derive(Default)]
pub(super) struct Shown(HashMap<(ShapeId, usize), Vec<Use>>);

impl Shown {
    /// With repeats. A texture that is not `asked` about once must never be again.
    pub(super) fn textures(
        &mut self,
        list: &DrawList,
        is_asked: impl Fn(TextureId) -> bool,
    ) -> Vec<TextureId> {
        let mut shown: Vec<_> = list.lighting.beams.iter().flatten().copied().collect();
        for batch in list.batches.iter().chain(&list.backdrop) {
            let uses = self.0.entry((batch.shape, batch.group));
            let uses = uses.or_insert_with(|| uses_in(&list.library, batch));
            uses.retain(|&(_, id)| is_asked(id));
            let instances =
                &list.instances[batch.instances.start as usize..batch.instances.end as usize];
            let is_posed = |JointState { joint, state }| {
                let mut poses =
                    instances.iter().map(|it| list.poses.get((it.first_pose + joint) as usize));
                poses.any(|pose| pose.is_none_or(|pose| pose.state == state))
            };
            shown.extend(uses.iter().filter(|it| it.0.is_none_or(is_posed)).map(|it| it.1));
        }
        shown
    }
}

fn uses_in(library: &Library, batch: &Batch) -> Vec<Use> {
    let shape = &library.shapes[batch.shape];
    let indices = &shape.groups[batch.group].indices;
    let corners = shape.indices[indices.start as usize..indices.end as usize].iter().step_by(3);
    let vertices = corners.map(|&index| &shape.vertices[index as usize]);
    let mut surfaces: Vec<_> = vertices.map(|vertex| (vertex.joint, vertex.material)).collect();
    surfaces.dedup();
    let uses = surfaces.into_iter().flat_map(|(joint, material)| {
        let textures = shape.materials[material as usize].textures();
        textures.filter_map(move |texture| Some((joint, library.texture_id(texture)?)))
    });
    uses.collect()
}
