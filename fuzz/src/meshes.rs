//! Meshes from a fuzzer's bytes.

use std::sync::Arc;

use railod_mesh::{Material, Mesh, Surface, Texture, Vertex};

use crate::Input;

impl Input<'_> {
    pub fn material(&mut self) -> Material {
        let (width, height) = (self.below(6) as u32, self.below(4) as u32);
        let pixels = (0..width * height).map(|_| self.any()).collect();
        let texture = Arc::new(Texture::new(width, height, pixels));
        let alpha = if self.any() { self.size(1.0) } else { 1.0 };
        Material {
            emissive: self.point(1.0),
            day: self.any::<bool>().then_some(texture),
            repeat: self.any(),
            additive: self.below(8) == 1,
            two_sided: self.any(),
            ..Material::plain(self.point(1.0).extend(alpha))
        }
    }

    /// Usually within 2 m of the origin. Some triangles and surfaces point past its data.
    pub fn mesh(&mut self) -> Mesh {
        let surface = |index: usize| Surface {
            material: self.material(),
            triangles: index * 8..index * 8 + self.below(9),
            faces: 1,
        };
        Mesh {
            surfaces: (0..3).map(surface).collect(),
            triangles: self.list(24, |input| [(); 3].map(|()| input.below(17) as u32)),
            vertices: self.list(16, |input| Vertex {
                position: input.point(2.0),
                normal: input.point(1.0),
                uv: input.point(2.0).truncate(),
            }),
            colors: Vec::new(),
        }
    }
}
