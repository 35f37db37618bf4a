//! Many small shapes as one, with a joint for each, so that a stretch of scenery takes four draws.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use railod_mesh::{Blend, Mesh, VertexColor};
use railod_models::Model;
use railod_tiers::Layer;

use super::{DrawShape, Group, JointState, ShapeVertex};

/// The passes, in the order of [`Blend`].
pub(crate) const PASSES: [Blend; 4] = [Blend::Opaque, Blend::CutOut, Blend::Glass, Blend::Additive];

/// A range of a gathered shape's indices for each pass.
pub(crate) type Runs = [Range<u32>; PASSES.len()];

impl DrawShape {
    /// It has a group for each pass, and a joint for each piece, whose own joint it replaces. Solid
    /// triangles follow the order of the pieces, and blended ones that of `blending_order`.
    pub(crate) fn gathered(pieces: &[&Self], blending_order: &[usize]) -> (Self, Vec<Runs>) {
        let nothing = Arc::new(Model::from_mesh("scenery", Mesh::default()));
        let mut whole = Self::new(nothing, vec![Layer::Body], &[], &[]);
        whole.vertices.reserve(pieces.iter().map(|piece| piece.vertices.len()).sum());
        whole.indices.reserve(pieces.iter().map(|piece| piece.indices.len()).sum());
        let has_colors = pieces.iter().any(|piece| !piece.colors.is_empty());

        let (mut first_materials, mut first_vertices) = (HashMap::new(), Vec::new());
        for (joint, &piece) in (0..).zip(pieces) {
            let first_material =
                *first_materials.entry(std::ptr::from_ref(piece)).or_insert_with(|| {
                    whole.materials.extend_from_slice(&piece.materials);
                    (whole.materials.len() - piece.materials.len()) as u32
                });
            first_vertices.push(whole.vertices.len() as u32);
            whole.vertices.extend(piece.vertices.iter().map(|vertex| ShapeVertex {
                material: vertex.material + first_material,
                joint: Some(JointState { joint, state: vertex.joint.map_or(0, |at| at.state) }),
                ..*vertex
            }));
            if has_colors {
                whole.colors.extend_from_slice(&piece.colors);
                whole.colors.resize(whole.vertices.len(), VertexColor::default());
            }
        }

        let mut runs = vec![Runs::default(); pieces.len()];
        for (number, pass) in PASSES.into_iter().enumerate() {
            let start = whole.indices.len() as u32;
            for (place, &blended) in blending_order.iter().enumerate() {
                let index = if pass >= Blend::Glass { blended } else { place };
                let (piece, from) = (pieces[index], whole.indices.len() as u32);
                for group in piece.groups.iter().filter(|group| group.pass == pass) {
                    let own =
                        &piece.indices[group.indices.start as usize..group.indices.end as usize];
                    whole.indices.extend(own.iter().map(|own| own + first_vertices[index]));
                }
                runs[index][number] = from..whole.indices.len() as u32;
            }
            let indices = start..whole.indices.len() as u32;
            whole.groups.push(Group {
                layer: Layer::Body,
                pass,
                indices,
                textured: true,
                jointed: true,
            });
        }
        (whole, runs)
    }
}
