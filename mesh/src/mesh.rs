//! Indexed triangles and their materials.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Affine3A, Vec2, Vec3};
use hashbrown::HashMap;

use crate::bounds::Bounds;
use crate::material::Material;
use crate::triangle::area_vector;

/// A corner that triangles share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// In metres.
    pub position: Vec3,
    /// A unit vector. Both sides of a two-sided face use it.
    pub normal: Vec3,
    /// (0, 0) is the top left of the texture.
    pub uv: Vec2,
}

/// A vertex's own colours, with which one material can serve a whole model. All are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VertexColor {
    /// Multiplies the material's colour.
    pub color: Vec3,
    /// Is added to the material's emission.
    pub emissive: Vec3,
    /// The share of all that emission which shows by day too.
    pub by_day: f32,
}

impl Default for VertexColor {
    /// It leaves the material as it is.
    fn default() -> Self {
        Self { color: Vec3::ONE, emissive: Vec3::ZERO, by_day: 1.0 }
    }
}

/// Triangles of one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// How they look.
    pub material: Material,
    /// A range of the mesh's triangles.
    pub triangles: Range<usize>,
    /// How many of the file's polygons the triangles came from.
    pub faces: u32,
}

/// Indexed triangles. Whatever reads one skips a triangle or a surface that points past its data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Shared by all the surfaces.
    pub vertices: Vec<Vertex>,
    /// One for each vertex, or none.
    pub colors: Vec<VertexColor>,
    /// Indices of the vertices, clockwise seen from the front. Of two solid triangles in one plane,
    /// the later shows.
    pub triangles: Vec<[u32; 3]>,
    /// In the order of their triangles.
    pub surfaces: Vec<Surface>,
}

impl Mesh {
    /// Adds triangles of one material, if there are any. Equal corners among them share a vertex.
    pub fn add(&mut self, material: Material, triangles: impl IntoIterator<Item = [Vertex; 3]>) {
        let plain = |corners: [Vertex; 3]| corners.map(|corner| (corner, VertexColor::default()));
        self.add_colored(material, triangles.into_iter().map(plain));
    }

    /// The same, with a colour for each corner.
    pub fn add_colored(
        &mut self,
        material: Material,
        triangles: impl IntoIterator<Item = [(Vertex, VertexColor); 3]>,
    ) {
        let first = self.triangles.len();
        let mut known = HashMap::new();
        for corners in triangles {
            let indices = corners.map(|(vertex, color)| {
                let Vertex { position, normal, uv } = vertex;
                let key = [position, normal, uv.extend(color.by_day), color.color, color.emissive];
                // Adding zero turns -0 into 0.
                let key = key.map(|vector| (vector + 0.0).to_array().map(f32::to_bits));
                *known.entry(key).or_insert_with(|| self.push_vertex(vertex, color))
            });
            self.triangles.push(indices);
        }
        let count = self.triangles.len() - first;
        if count > 0 {
            let triangles = first..first + count;
            self.surfaces.push(Surface { material, triangles, faces: count as u32 });
        }
    }

    /// Adds a box that faces outward, with the whole texture on each face.
    pub fn add_box(&mut self, material: Material, min: impl Into<Vec3>, max: impl Into<Vec3>) {
        let outward = [Vec3::NEG_X, Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y, Vec3::Y];
        let faces = Bounds { min: min.into(), max: max.into() }.faces().into_iter().zip(outward);
        let halves = faces.flat_map(|(corners, normal)| {
            let uvs = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
            let corner = |at: usize| Vertex { position: corners[at], normal, uv: uvs[at] };
            [[0, 1, 2].map(corner), [0, 2, 3].map(corner)]
        });
        let has_area =
            |corners: &[Vertex; 3]| area_vector(corners.map(|at| at.position)) != Vec3::ZERO;
        self.add(material, halves.filter(has_area));
    }

    /// Adds a copy of another mesh, moved by `transform`, with `uv_shift` added to its texture coordinates.
    pub fn append(&mut self, other: &Self, transform: Affine3A, uv_shift: Vec2) {
        let first_vertex = self.vertices.len() as u32;
        for (index, vertex) in other.vertices.iter().enumerate() {
            let placed = Vertex {
                position: transform.transform_point3(vertex.position),
                normal: transform.transform_vector3(vertex.normal).normalize_or(Vec3::Y),
                uv: vertex.uv + uv_shift,
            };
            self.push_vertex(placed, other.color(index as u32));
        }
        for surface in &other.surfaces {
            let first = self.triangles.len();
            let triangles = other.indexed(surface).map(|(_, corners)| corners);
            self.triangles.extend(triangles.map(|corners| corners.map(|at| at + first_vertex)));
            self.surfaces
                .push(Surface { triangles: first..self.triangles.len(), ..surface.clone() });
        }
    }

    /// The triangles whose indices are wanted, with no vertex or surface left unused.
    pub fn only(&self, mut wanted: impl FnMut(usize) -> bool) -> Self {
        let mut kept = Self::default();
        let mut copies = alloc::vec![None; self.vertices.len()];
        for surface in &self.surfaces {
            let first = kept.triangles.len();
            for (_, corners) in self.indexed(surface).filter(|&(index, _)| wanted(index)) {
                let corners = corners.map(|at| {
                    let copy = || kept.push_vertex(self.vertices[at as usize], self.color(at));
                    *copies[at as usize].get_or_insert_with(copy)
                });
                kept.triangles.push(corners);
            }
            let triangles = first..kept.triangles.len();
            if !triangles.is_empty() {
                let faces = surface.faces.min(triangles.len() as u32);
                kept.surfaces.push(Surface {
                    material: surface.material.clone(),
                    triangles,
                    faces,
                });
            }
        }
        kept
    }

    /// One of its surfaces, with only the vertices that it uses.
    pub fn surface_alone(&self, surface: &Surface) -> Self {
        let (mut alone, mut copies) = (Self::default(), HashMap::new());
        for (_, corners) in self.indexed(surface) {
            let corners = corners.map(|at| {
                let copy = || alone.push_vertex(self.vertices[at as usize], self.color(at));
                *copies.entry(at).or_insert_with(copy)
            });
            alone.triangles.push(corners);
        }
        alone.surfaces.push(Surface { triangles: 0..alone.triangles.len(), ..surface.clone() });
        alone
    }

    /// The same triangles with one surface for each [distinct](Material::key) material, in the order
    /// that each first appears.
    pub fn joined(&self) -> Self {
        let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<&Surface>>::new());
        for surface in &self.surfaces {
            let place = *places.entry(surface.material.key()).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(surface);
        }
        let mut joined = Self::default();
        for group in groups {
            let triangles = group.iter().flat_map(|surface| self.indexed(surface));
            let corner = |at: u32| (self.vertices[at as usize], self.color(at));
            joined.add_colored(group[0].material.clone(), triangles.map(|(_, at)| at.map(corner)));
        }
        joined
    }

    /// The box round the finite triangles, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        let finite = self.corners().filter(|corners| corners.iter().all(|at| at.is_finite()));
        Bounds::of(finite.flatten())
    }

    /// Square metres. A two-sided face counts once.
    pub fn area(&self) -> f64 {
        let doubled = |[a, b, c]: [glam::DVec3; 3]| (b - a).cross(c - a).length();
        self.corners().fold(0.0, |sum, corners| sum + doubled(corners.map(Vec3::as_dvec3))) / 2.0
    }

    /// How many polygons the file gave.
    pub fn polygons(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.faces as usize).sum()
    }

    /// How many of the file's polygons are [lit](Material::is_lit).
    pub fn lit_polygons(&self) -> usize {
        let lit = self.surfaces.iter().filter(|surface| surface.material.is_lit());
        lit.map(|surface| surface.faces as usize).sum()
    }

    /// How many triangles there are.
    pub fn triangles(&self) -> usize {
        self.triangles.len()
    }

    /// Each triangle's positions.
    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let triangles = self.surfaces.iter().flat_map(|surface| self.indexed(surface));
        triangles.map(|(_, corners)| corners.map(|at| self.vertices[at as usize].position))
    }

    /// A vertex's colours, whether or not the mesh has any.
    #[inline]
    pub fn color(&self, vertex: u32) -> VertexColor {
        self.colors.get(vertex as usize).copied().unwrap_or_default()
    }

    /// A surface's triangles, each after its index.
    #[inline]
    pub fn indexed(
        &self,
        surface: &Surface,
    ) -> impl Iterator<Item = (usize, [u32; 3])> + Clone + use<'_> {
        let triangles = self.triangles.get(surface.triangles.clone()).unwrap_or_default();
        let count = self.vertices.len();
        (surface.triangles.clone().zip(triangles.iter().copied()))
            .filter(move |(_, corners)| corners.iter().all(|&at| (at as usize) < count))
    }

    #[inline]
    fn push_vertex(&mut self, vertex: Vertex, color: VertexColor) -> u32 {
        if color != VertexColor::default() || !self.colors.is_empty() {
            self.colors.resize(self.vertices.len(), VertexColor::default());
            self.colors.push(color);
        }
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }
}
