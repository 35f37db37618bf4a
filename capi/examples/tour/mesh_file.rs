//! A car's meshes as little-endian 32-bit words, which the C and C# tours read in a few lines.
//!
//! ```text
//! file     count, textures; count, parts
//! texture  width, height, pixels
//! part     count, words of a path padded with zeros; piece, shown, moves; count, surfaces
//! surface  state, texture or -1; colour (4), emissive (3); additive, two-sided, repeats;
//!          count, vertices of a position (3) and a uv (2); count, indices
//! ```

use std::path::Path;
use std::sync::Arc;

use railod_world::glam::Affine3A;
use railod_world::mesh::{Mesh, Surface, Texture};
use railod_world::{CarKind, Piece, part_path};

#[derive(Default)]
struct Writer {
    words: Vec<u32>,
    textures: Vec<Arc<Texture>>,
}

pub(crate) fn of(folder: &Path, kind: &CarKind) -> Vec<u8> {
    let (mut out, mut parts) = (Writer::default(), 0);
    for model in &kind.models {
        let piece = match model.piece {
            Piece::Exterior => 0,
            Piece::Bogie => 2,
            Piece::Coupler => 3,
            _ => continue,
        };
        for (part, pose) in model.shape.model.parts.iter().zip(&*model.poses) {
            let states =
                || part.states.iter().zip(0..).filter_map(|(it, n)| Some((it.as_ref()?, n)));
            out.text(&states().next().map(|it| part_path(folder, &it.0.path)).unwrap_or_default());
            let moves = part.animation.as_ref().is_some_and(|animation| animation.moves());
            let surfaces: usize = states().map(|it| it.0.mesh.surfaces.len()).sum();
            let shown = pose.state.map_or(u32::MAX, |state| state as u32);
            out.words.extend([piece, shown, moves.into(), surfaces as u32]);
            for (state, number) in states() {
                for surface in &state.mesh.surfaces {
                    out.surface(number, &state.mesh, surface, model.rest * pose.transform);
                }
            }
            parts += 1;
        }
    }
    let mut words = vec![out.textures.len() as u32];
    for texture in &out.textures {
        words.extend([texture.width, texture.height]);
        words.extend(texture.pixels.iter().copied().map(u32::from_le_bytes));
    }
    words.into_iter().chain([parts]).chain(out.words).flat_map(u32::to_le_bytes).collect()
}

impl Writer {
    fn text(&mut self, text: &str) {
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize((text.len() + 1).next_multiple_of(4), 0);
        self.words.push(bytes.len() as u32 / 4);
        self.words.extend(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    }

    fn floats(&mut self, floats: &[f32]) {
        self.words.extend(floats.iter().map(|float| float.to_bits()));
    }

    fn surface(&mut self, state: u32, mesh: &Mesh, surface: &Surface, transform: Affine3A) {
        let material = &surface.material;
        let texture = material.day.as_ref().map_or(u32::MAX, |day| {
            self.textures.iter().position(|it| Arc::ptr_eq(it, day)).unwrap_or_else(|| {
                self.textures.push(Arc::clone(day));
                self.textures.len() - 1
            }) as u32
        });
        self.words.extend([state, texture]);
        self.floats(material.color.as_ref());
        self.floats(material.emissive.as_ref());
        self.words
            .extend([material.additive, material.two_sided, material.repeat[0]].map(u32::from));

        let own = mesh.only(|triangle| surface.triangles.contains(&triangle));
        self.words.push(own.vertices.len() as u32);
        for vertex in &own.vertices {
            self.floats(transform.transform_point3(vertex.position).as_ref());
            self.floats(vertex.uv.as_ref());
        }
        self.words.push(3 * own.triangles.len() as u32);
        self.words.extend(own.triangles.as_flattened());
    }
}
