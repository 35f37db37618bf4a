//! Where a node's mesh is drawn: at its instances, or bent by its skin.

use glam::{Affine3A, Mat3A, Mat4, Vec3, Vec3A};
use gltf::json::mesh::Semantic;
use hashbrown::HashMap;

use super::buffers::Buffers;
use super::document::{extension, index};
use super::primitive::{Attributes, Geometry, normal_matrix};
use super::tree::{Local, Placed, rotation};
use crate::Diagnostic;

/// The transform of each copy of a node's mesh.
pub(super) fn instances(buffers: &Buffers, placed: &Placed) -> Result<Vec<Affine3A>, Diagnostic> {
    let attributes = &extension!(placed.node, "EXT_mesh_gpu_instancing")["attributes"];
    fn read<const N: usize>(
        buffers: &Buffers,
        accessor: &serde_json::Value,
    ) -> Result<Vec<[f32; N]>, Diagnostic> {
        index(accessor).map_or(Ok(Vec::new()), |accessor| buffers.floats(accessor))
    }
    let translations = read(buffers, &attributes["TRANSLATION"])?;
    let rotations = read(buffers, &attributes["ROTATION"])?;
    let scales = read(buffers, &attributes["SCALE"])?;
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    buffers.document.within(count, crate::limits::PIECES, "instances")?;
    let instance = |at: usize| Local {
        translation: translations.get(at).map_or(Vec3::ZERO, |&it| it.into()),
        rotation: rotations.get(at).copied().map(rotation).unwrap_or_default(),
        scale: scales.get(at).map_or(Vec3::ONE, |&it| it.into()),
    };
    Ok((0..count).map(|at| placed.transform * instance(at).transform()).collect())
}

/// A skin's joints at rest: each takes a vertex to the scene's space.
pub(super) struct Skin(Vec<Affine3A>);

impl Skin {
    /// `places` has the transform to the scene's space of each node in it, by its index in the file.
    pub(super) fn of(
        buffers: &Buffers,
        skin: usize,
        places: &HashMap<usize, Affine3A>,
    ) -> Result<Self, Diagnostic> {
        let skin = buffers.document.item(&buffers.document.root.skins, skin, "skin")?;
        buffers.spend(16 * skin.joints.len())?;
        let binds = skin.inverse_bind_matrices.map(|it| buffers.floats::<16>(it.value()));
        let binds = binds.transpose()?.unwrap_or_default();
        let joints = skin.joints.iter().enumerate().map(|(at, joint)| {
            let bind = binds.get(at).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            places
                .get(&joint.value())
                .map_or(Affine3A::IDENTITY, |it| *it * Affine3A::from_mat4(bind))
        });
        Ok(Self(joints.collect()))
    }

    pub(super) fn bend(
        &self,
        geometry: &mut Geometry,
        from: &Attributes,
    ) -> Result<(), Diagnostic> {
        let Some(joints) = from.accessor(Semantic::Joints(0)) else { return Ok(()) };
        let joints = from.buffers.integers::<4>(joints)?;
        let weights: Vec<[f32; 4]> =
            from.each(from.accessor(Semantic::Weights(0)), geometry.positions.len())?;
        for (at, (joints, weights)) in joints.into_iter().zip(weights).enumerate() {
            let mut mix = Affine3A { matrix3: Mat3A::ZERO, translation: Vec3A::ZERO };
            for (joint, weight) in joints.into_iter().zip(weights).filter(|it| it.1 != 0.0) {
                let joint = from.buffers.document.item(&self.0, joint as usize, "joint")?;
                mix.matrix3 += joint.matrix3 * weight;
                mix.translation += joint.translation * weight;
            }
            geometry.positions[at] = mix.transform_point3(geometry.positions[at]);
            if let Some(normal) = geometry.normals.get_mut(at) {
                *normal = normal_matrix(&mix) * *normal;
            }
        }
        Ok(())
    }
}
