//! Imports a host's interleaved, right-handed, Z-up pyramid, and draws it in the terminal.

use railod_mesh::{
    Attribute, Axis, Camera, Convention, Handedness, HostMesh, Lens, Material, Winding, render,
};

/// A position and a texture coordinate for each vertex.
#[rustfmt::skip]
const VERTICES: [f32; 25] = [
    -1.0, -1.0, 0.0, 0.0, 1.0,   1.0, -1.0, 0.0, 1.0, 1.0,   1.0, 1.0, 0.0, 0.0, 1.0,
    -1.0,  1.0, 0.0, 1.0, 1.0,   0.0,  0.0, 1.5, 0.5, 0.0,
];
const INDICES: [u16; 12] = [0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let blender =
        Convention::new(Handedness::Right, Axis::Z, Axis::NegY, Winding::CounterClockwise)
            .ok_or("forward lies along up")?;
    let positions = Attribute { numbers: &VERTICES, stride: 5 };
    let mesh = blender.import([HostMesh {
        uvs: Some(Attribute { numbers: &VERTICES[3..], stride: 5 }),
        ..HostMesh::new(positions, &INDICES[..], Material::default())
    }])?;

    let toward = Camera::orbit(0.5, 0.2);
    let camera = Camera::new([0.0, 0.7, 0.0], -toward, Lens::Orthographic(11.0), [40, 22]);
    for row in render(&mesh, &camera, |fragment| fragment.triangle as f32 + 1.0).values.chunks(40) {
        println!(
            "{}",
            row.iter().map(|&face| [' ', '#', '+', 'o', '.'][face as usize]).collect::<String>()
        );
    }
    Ok(())
}
