use glam::{Vec3, vec3};
use proptest::prelude::*;
use proptest::sample::select;
use railod_mesh::{
    Attribute, Axis, Convention, Handedness, HostMesh, HostMeshError, Material, Mesh, Winding,
};

use crate::shapes::vectors;

const AXES: [Axis; 6] = [Axis::X, Axis::Y, Axis::Z, Axis::NegX, Axis::NegY, Axis::NegZ];
const WINDINGS: [Winding; 2] = [Winding::Clockwise, Winding::CounterClockwise];

/// Takes a mesh through a host's interleaved buffer.
fn import(convention: Convention, mesh: &Mesh) -> Result<Mesh, HostMeshError> {
    let numbers = mesh
        .vertices
        .iter()
        .map(|at| [&at.position.to_array()[..], &at.normal.to_array(), &at.uv.to_array()].concat());
    let (numbers, stride) = (numbers.flatten().collect::<Vec<f32>>(), 8);
    convention.import([HostMesh {
        normals: Some(Attribute { numbers: &numbers[3..], stride }),
        uvs: Some(Attribute { numbers: &numbers[6..], stride }),
        ..HostMesh::new(
            Attribute { numbers: &numbers, stride },
            mesh.triangles.as_flattened(),
            Material::default(),
        )
    }])
}

#[test]
fn gltf_has_a_cars_right_along_negative_x() {
    let gltf = Convention::new(Handedness::Right, Axis::Y, Axis::Z, Winding::CounterClockwise);
    assert_eq!(gltf, Some(Convention::GLTF));
    assert_eq!(Convention::GLTF.with_unit(0.5).import_point([2.0, 4.0, 6.0]), vec3(-1.0, 2.0, 3.0));
    assert_eq!(Convention::new(Handedness::Left, Axis::Y, Axis::NegY, Winding::Clockwise), None);
}

#[test]
fn wrong_data_is_an_error_and_missing_normals_are_worked_out() {
    let positions = [[0.0; 3], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [f32::NAN; 3]];
    let host =
        |indices: &'static [u32]| HostMesh::new(&positions[..], indices, Material::default());
    let import = |mesh| Convention::RAILOD.import([mesh]);
    assert_eq!(import(host(&[0, 1])), Err(HostMeshError::PartialTriangle(2)));
    assert_eq!(import(host(&[0, 1, u32::MAX])), Err(HostMeshError::NoSuchVertex(u32::MAX)));
    assert_eq!(import(host(&[0, 1, 3])), Err(HostMeshError::NotFinite(3)));
    let uvs = Some(Attribute { numbers: &[0.0; 6], stride: usize::MAX });
    assert_eq!(import(HostMesh { uvs, ..host(&[0, 1, 2]) }), Err(HostMeshError::NoSuchVertex(1)));
    assert_eq!(import(host(&[0, 1, 2])).unwrap().vertices[0].normal, Vec3::NEG_Z);
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn a_mesh_survives_any_convention_and_the_other_winding_is_refused(
        hand in select(vec![Handedness::Left, Handedness::Right]),
        (up, turn) in (0_usize..6, select(vec![1, 2, 4, 5])),
        winding in 0_usize..2,
        unit in select(vec![1.0, 0.01, 0.3048]),
        min in vectors(10.0),
    ) {
        let convention = |winding: usize| Convention::new(hand, AXES[up], AXES[(up + turn) % 6], WINDINGS[winding]).unwrap().with_unit(unit);
        let mut mesh = Mesh::default();
        mesh.add_box(Material::default(), min, min + vec3(1.0, 2.0, 3.0));
        let theirs = convention(winding).export(mesh.clone());
        let back = import(convention(winding), &theirs)?;
        prop_assert_eq!((&back.triangles, back.vertices.len()), (&mesh.triangles, 24));
        for (new, old) in back.vertices.iter().zip(&mesh.vertices) {
            prop_assert!(new.position.abs_diff_eq(old.position, 1e-4) && (new.normal, new.uv) == (old.normal, old.uv));
        }
        prop_assert_eq!(import(convention(1 - winding), &theirs), Err(HostMeshError::Winding));

        // The cross product of the edges points out of the front where the hand matches the winding.
        let is_matched = (hand == Handedness::Left) == (WINDINGS[winding] == Winding::Clockwise);
        prop_assert!(theirs.faces().all(|face| (face.area_vector().dot(face.corners()[0].normal) > 0.0) == is_matched));
    }
}
