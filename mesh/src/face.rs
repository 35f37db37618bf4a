//! One triangle of a mesh with its material, and the points on it.

use glam::{Vec2, Vec3, Vec4};

use crate::blend::Blend;
use crate::material::{Material, TimeOfDay};
use crate::mesh::{Mesh, Surface, Vertex};
use crate::srgb;
use crate::triangle::{Triangle, area_vector};

/// A triangle is judged by this many texels squared.
const TEXELS_A_SIDE: u32 = 4;
/// It is glass if one in this many of them is. Fewer are the soft edges of a cut-out.
const GLASS_ONE_IN: u32 = 4;

/// One triangle of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Face<'a> {
    /// Its place among the mesh's triangles.
    pub index: usize,
    /// How it looks.
    pub material: &'a Material,
    mesh: &'a Mesh,
    vertices: [u32; 3],
}

/// A point on a surface, for a shader to colour. Colours are linear.
#[derive(Clone, Copy, Debug)]
pub struct Fragment<'a> {
    /// The index of its triangle.
    pub triangle: usize,
    /// Its material.
    pub material: &'a Material,
    /// The texture's colour there.
    pub texel: Vec3,
    /// The material's colour, with the vertices' own.
    pub color: Vec3,
    /// The material's emission, with the vertices' own.
    pub emissive: Vec3,
    /// Its unit normal.
    pub normal: Vec3,
}

impl Fragment<'_> {
    /// Its colour under `light`. Emission lifts a surface to its texture's own brightness, and no further.
    #[inline]
    pub fn lit_by(&self, light: Vec3) -> Vec3 {
        let lit = self.color * if self.material.unlit { Vec3::ONE } else { light };
        self.texel * (lit + self.emissive).min(lit.max(Vec3::ONE))
    }
}

impl Mesh {
    /// Every triangle.
    pub fn faces(&self) -> impl Iterator<Item = Face<'_>> + Clone {
        self.surfaces.iter().flat_map(|surface| self.faces_of(surface))
    }

    /// The triangles of one of its surfaces.
    #[inline]
    pub fn faces_of<'a>(&'a self, surface: &'a Surface) -> impl Iterator<Item = Face<'a>> + Clone {
        let material = &surface.material;
        self.indexed(surface).map(move |(index, vertices)| Face {
            index,
            material,
            mesh: self,
            vertices,
        })
    }

    /// The triangle with this index.
    pub fn face(&self, index: usize) -> Option<Face<'_>> {
        self.face_in(self.surface_of(index), index)
    }

    pub(crate) fn surface_of(&self, triangle: usize) -> usize {
        self.surfaces.partition_point(|surface| surface.triangles.end <= triangle)
    }

    #[inline]
    pub(crate) fn face_in(&self, surface: usize, index: usize) -> Option<Face<'_>> {
        let (surface, vertices) = (self.surfaces.get(surface)?, *self.triangles.get(index)?);
        let is_valid = surface.triangles.contains(&index)
            && vertices.iter().all(|&at| (at as usize) < self.vertices.len());
        is_valid.then_some(Face { index, material: &surface.material, mesh: self, vertices })
    }
}

impl<'a> Face<'a> {
    /// The indices of its vertices.
    #[inline]
    pub fn indices(&self) -> [u32; 3] {
        self.vertices
    }

    /// An array's own `map` is left as a call, which takes longer than the work.
    #[inline(always)]
    fn each<T>(&self, field: impl Fn(&Vertex) -> T) -> [T; 3] {
        let ([a, b, c], all) = (self.vertices, &self.mesh.vertices);
        [field(&all[a as usize]), field(&all[b as usize]), field(&all[c as usize])]
    }

    /// Its vertices.
    #[inline]
    pub fn corners(&self) -> [Vertex; 3] {
        self.each(|vertex| *vertex)
    }

    /// Its vertices' positions.
    #[inline]
    pub fn positions(&self) -> [Vec3; 3] {
        self.each(|vertex| vertex.position)
    }

    /// Its vertices' texture coordinates.
    #[inline]
    pub fn uvs(&self) -> [Vec2; 3] {
        self.each(|vertex| vertex.uv)
    }

    /// Toward the front, as long as its area.
    #[inline]
    pub fn area_vector(&self) -> Vec3 {
        area_vector(self.positions())
    }

    /// The texture coordinates at a point, given by its corners' weights.
    #[inline]
    pub fn uv(&self, weights: Vec3) -> Vec2 {
        let [a, b, c] = self.uvs();
        a * weights.x + b * weights.y + c * weights.z
    }

    /// The texel at a point: stored values and straight alpha. White where there is no texture.
    #[inline(always)]
    pub fn texel(&self, weights: Vec3, time: TimeOfDay) -> Vec4 {
        match self.material.texture(time) {
            Some(texture) => texture.texel(self.uv(weights), self.material.repeat),
            None => Vec4::ONE,
        }
    }

    /// A point, ready to shade, with a texel that was looked up there.
    // Most callers use only some of it.
    #[inline(always)]
    pub fn fragment(&self, weights: Vec3, texel: Vec4, time: TimeOfDay) -> Fragment<'a> {
        let mix = |[a, b, c]: [Vec3; 3]| a * weights.x + b * weights.y + c * weights.z;
        let (mut color, mut emissive) = (self.material.color.truncate(), self.material.emissive);
        if !self.mesh.colors.is_empty() {
            let own = self.vertices.map(|at| self.mesh.color(at));
            let shown = |by_day: f32| if time == TimeOfDay::Day { by_day } else { 1.0 };
            color *= mix(own.map(|own| own.color));
            emissive = mix(own.map(|own| (emissive + own.emissive) * shown(own.by_day)));
        }
        let normals = self.each(|vertex| vertex.normal);
        Fragment {
            triangle: self.index,
            material: self.material,
            texel: srgb::decode(texel.truncate()),
            color,
            emissive,
            normal: mix(normals).normalize_or(Vec3::Y),
        }
    }

    /// The weights of `side` squared points that spread evenly over any triangle.
    pub fn spread(side: u32) -> impl Iterator<Item = Vec3> {
        // The middles of a grid of small triangles, half of them folded in from beyond the long edge.
        (0..side * side).map(move |index| {
            let at = Vec2::new((index % side) as f32, (index / side) as f32) + 1.0 / 3.0;
            let at = at / side as f32;
            let at = if at.element_sum() > 1.0 { 1.0 - at } else { at };
            Vec3::new(1.0 - at.element_sum(), at.x, at.y)
        })
    }

    /// Whether any texel under it by day may be less than solid. It errs toward yes.
    pub fn may_have_holes(&self) -> bool {
        self.material.day.as_ref().is_some_and(|day| day.has_holes_under(self.uvs()))
    }

    /// What it does to a car's shape. One texture often holds both panels and windows, so it is
    /// judged by its own texels.
    pub fn triangle(&self) -> Triangle {
        let material = self.material;
        let blend = match material.blend() {
            _ if material.is_glow() => Blend::Additive,
            Blend::Glass if !material.takes_two_passes() => Blend::Glass,
            _ if !self.may_have_holes() => Blend::Opaque,
            _ => {
                let alphas = Self::spread(TEXELS_A_SIDE).map(|at| self.texel(at, TimeOfDay::Day).w);
                let (holes, glass) = alphas.fold((0, 0), |(holes, glass), alpha| {
                    let blend = material.blend_at(alpha);
                    (
                        holes + u32::from(blend.is_none()),
                        glass + u32::from(blend == Some(Blend::Glass)),
                    )
                });
                match holes + glass {
                    0 => Blend::Opaque,
                    _ if glass * GLASS_ONE_IN >= TEXELS_A_SIDE * TEXELS_A_SIDE => Blend::Glass,
                    _ => Blend::CutOut,
                }
            }
        };
        Triangle {
            corners: self.positions(),
            two_sided: material.two_sided,
            blend,
            lit: material.is_lit() && !material.is_tint(),
        }
    }

    /// Where a ray meets a drawn side of it: how many times `along` from `from`, and the corners'
    /// weights there. After Möller and Trumbore (1997).
    pub fn crossing(&self, from: Vec3, along: Vec3) -> Option<(f32, Vec3)> {
        let [a, b, c] = self.positions();
        let (ab, ac, to) = (b - a, c - a, from - a);
        let facing = ab.dot(along.cross(ac));
        let (u, v) = (to.dot(along.cross(ac)) / facing, along.dot(to.cross(ab)) / facing);
        let (distance, weights) = (ac.dot(to.cross(ab)) / facing, Vec3::new(1.0 - u - v, u, v));
        let is_drawn = facing > 0.0 || self.material.two_sided;
        (is_drawn && weights.cmpge(Vec3::ZERO).all() && distance > 0.0)
            .then_some((distance, weights))
    }
}

impl FromIterator<Triangle> for Mesh {
    /// White triangles with flat normals. Lit ones are emissive, and see-through ones half clear.
    fn from_iter<I: IntoIterator<Item = Triangle>>(triangles: I) -> Self {
        let mut mesh = Self::default();
        for triangle in triangles {
            let Triangle { corners, two_sided, blend, lit } = triangle;
            let material = Material {
                emissive: Vec3::splat(lit.into()),
                additive: blend == Blend::Additive,
                two_sided,
                ..Material::plain(Vec3::ONE.extend(if blend == Blend::Glass { 0.5 } else { 1.0 }))
            };
            let (index, first) = (mesh.triangles.len(), mesh.vertices.len() as u32);
            let normal = triangle.area_vector().normalize_or(Vec3::Y);
            mesh.vertices.extend(corners.map(|position| Vertex {
                position,
                normal,
                uv: Vec2::ZERO,
            }));
            mesh.triangles.push([first, first + 1, first + 2]);
            match mesh.surfaces.last_mut().filter(|last| last.material == material) {
                Some(last) => (last.triangles.end, last.faces) = (index + 1, last.faces + 1),
                None => {
                    mesh.surfaces.push(Surface { material, triangles: index..index + 1, faces: 1 })
                }
            }
        }
        mesh
    }
}
