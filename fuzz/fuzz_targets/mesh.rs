//! Any host's buffers give a sound mesh or an error. Any mesh gives a picture whose cover is from 0
//! to 1, and a survey whose hits are in order.
#![no_main]

use glam::Vec3;
use railod_fuzz::Input;
use railod_mesh::{
    Attribute, Bounds, Camera, Convention, HostMesh, Lens, Mesh, Side, Survey, render,
};

fn check_import(input: &mut Input) {
    let convention = input.pick(&[Convention::RAILOD, Convention::GLTF]).with_unit(input.size(2.0));
    let indices = input.list(9, |input| input.below(9) as u16);
    let numbers = input.list(40, |input| input.size(4.0) - 2.0);
    let mut attribute =
        || Attribute { numbers: &numbers, stride: input.pick(&[3, 0, 5, usize::MAX]) };
    let host = HostMesh {
        normals: Some(attribute()),
        ..HostMesh::new(attribute(), &indices[..], Default::default())
    };
    if let Ok(mesh) = convention.import([host]) {
        assert_eq!(mesh.faces().count() * 3, indices.len());
        assert!(mesh.vertices.iter().all(|at| at.position.is_finite() && at.normal.is_finite()));
    }
}

fn check_picture(mesh: &Mesh, camera: &Camera) {
    let frame = render(mesh, camera, |fragment| fragment.texel);
    assert!(frame.coverage.iter().all(|share| (0.0..=1.001).contains(share)));
    assert!(frame.triangle.iter().flatten().all(|&index| mesh.face(index as usize).is_some()));
}

fn check_survey(mesh: Mesh) {
    let region = Bounds::default().grown(Vec3::ONE);
    let survey = Survey::of(mesh, region, Vec3::ZERO);
    for side in Side::ALL {
        survey.visit(side, |_, hits| {
            assert!(hits.is_sorted_by(|a, b| a.height >= b.height));
            assert!(
                hits.iter().all(|&hit| hit.height.abs() < 1.1 && survey.triangle(hit).is_sound())
            );
        });
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input::new(data);
    check_import(&mut input);
    let lens = if input.any() {
        Lens::Perspective(input.size(3.0))
    } else {
        Lens::Orthographic(input.size(8.0))
    };
    let camera = Camera::new(input.point(3.0), input.point(1.0), lens, [input.below(24), 16]);
    let mesh = input.mesh();
    check_picture(&mesh, &camera);
    assert_eq!(mesh.joined().faces().count(), mesh.faces().count());
    check_survey(mesh);
});
