//! The mesh that a parser builds, before its textures are loaded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use railod_mesh::VertexColor;

use crate::diagnostic::within;
use crate::reader::{Mention, UNTEXTURED};
use crate::texture::Transparency;
use crate::{
    Animation, Diagnostic, Loader, Material, Mesh, Model, Node, Surface, Texture, Vertex, limits,
};

/// A material whose textures are still names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paint {
    pub(crate) material: Material,
    pub(crate) day: Option<Mention>,
    pub(crate) night: Option<Mention>,
    pub(crate) transparency: Transparency,
    /// If `None`, an axis repeats where any coordinate of the mesh leaves 0 to 1.
    pub(crate) repeat: Option<[bool; 2]>,
    /// Which of the draft's nodes holds the faces.
    pub(crate) node: Option<usize>,
}

/// A corner of a polygon.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corner {
    /// The file's index for the point. Successive equal corners of one index share a vertex.
    pub(crate) point: u32,
    pub(crate) position: Vec3,
    /// Of any length. Zero takes the polygon's own.
    pub(crate) normal: Vec3,
    pub(crate) uv: Vec2,
}

/// Keeps a mesh's promises: finite values, unit normals, valid indices and bounded size.
pub(crate) struct Draft {
    path: PathBuf,
    vertices: Vec<Vertex>,
    /// Those of the vertices, up to the last that has one.
    colors: Vec<VertexColor>,
    triangles: Vec<[u32; 3]>,
    surfaces: Vec<(Paint, Surface)>,
    /// The vertex last made for each of the file's points.
    latest: Vec<u32>,
    polygon: Vec<u32>,
    out_of_range: usize,
    pub(crate) animation: Option<Animation>,
    /// As [`Model::from`].
    pub(crate) from: Option<f32>,
    nodes: Vec<Node>,
    /// The file's first four points, by which a route stretches it.
    pub(crate) first_points: [Option<Vec3>; 4],
    /// Each file's name that it looked up, and the file. `None` if it may rest on anything else but its own bytes.
    pub(crate) found: Option<Vec<(String, PathBuf)>>,
}

impl Draft {
    pub(crate) fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            vertices: Vec::new(),
            colors: Vec::new(),
            surfaces: vec![Default::default()],
            latest: Vec::new(),
            polygon: Vec::new(),
            triangles: Vec::new(),
            out_of_range: 0,
            animation: None,
            from: None,
            nodes: Vec::new(),
            first_points: [None; 4],
            found: None,
        }
    }

    /// Adds a node. Past the limit its parent stands for it, since the faces matter more than names.
    pub(crate) fn node(
        &mut self,
        name: &str,
        parent: Option<usize>,
        origin: Vec3,
    ) -> Option<usize> {
        if self.nodes.len() >= limits::PARTS {
            return parent;
        }
        self.nodes.push(Node::new(name, parent, origin));
        Some(self.nodes.len() - 1)
    }

    pub(crate) fn triangles(&self) -> usize {
        self.triangles.len()
    }

    /// Starts a surface, to which the following faces belong.
    pub(crate) fn paint(&mut self, paint: Paint) -> Result<(), Diagnostic> {
        self.surfaces.pop_if(|(_, surface)| surface.faces == 0);
        let triangles = self.triangles.len()..self.triangles.len();
        self.surfaces.push((paint, Surface { triangles, ..Surface::default() }));
        within(&self.path, self.surfaces.len(), limits::PIECES, "surfaces")
    }

    /// Adds a polygon as a fan from its first corner. One with under three corners adds nothing.
    pub(crate) fn face(&mut self, corners: &[Corner]) -> Result<(), Diagnostic> {
        self.split_face(corners, (2..corners.len()).map(|last| [0, last - 1, last]))
    }

    /// The same, with a colour for each corner's place. A point's colour must not change within a surface.
    pub(crate) fn colored_face(
        &mut self,
        corners: &[Corner],
        color: impl Fn(usize) -> VertexColor,
    ) -> Result<(), Diagnostic> {
        let colors = || (0..corners.len()).map(&color);
        if self.colors.is_empty() && colors().all(|color| color == VertexColor::default()) {
            return self.face(corners);
        }
        for (corner, color) in corners.iter().zip(colors()) {
            // Another surface's point of that number may differ in colour alone.
            let latest = self.latest.get_mut(corner.point as usize);
            let known = |vertex: u32| self.colors.get(vertex as usize).copied().unwrap_or_default();
            latest
                .filter(|vertex| known(**vertex) != color)
                .into_iter()
                .for_each(|it| *it = u32::MAX);
        }
        let before = self.triangles.len();
        self.face(corners)?;
        if self.triangles.len() > before {
            self.colors.resize(self.vertices.len(), VertexColor::default());
            self.polygon.iter().zip(colors()).for_each(|(&at, it)| self.colors[at as usize] = it);
        }
        Ok(())
    }

    /// Adds a polygon as the given triangles of its corners.
    pub(crate) fn split_face(
        &mut self,
        corners: &[Corner],
        triangles: impl ExactSizeIterator<Item = [usize; 3]> + Clone,
    ) -> Result<(), Diagnostic> {
        let in_range =
            |corner: &Corner| corner.position.abs().cmple(Vec3::splat(limits::COORDINATE)).all();
        if triangles.len() == 0 {
            return Ok(());
        } else if !corners.iter().all(in_range) {
            self.out_of_range += 1;
            return Ok(());
        }
        within(&self.path, self.triangles.len() + triangles.len(), limits::TRIANGLES, "triangles")?;

        let mut flat = None;
        self.polygon.clear();
        for corner in corners {
            let normal = corner.normal.try_normalize();
            let normal = normal.unwrap_or_else(|| {
                *flat.get_or_insert_with(|| flat_normal(corners, triangles.clone()))
            });
            let uv = if corner.uv.is_finite() { corner.uv } else { Vec2::ZERO };
            let index = self
                .vertex(corner.point as usize, Vertex { position: corner.position, normal, uv });
            self.polygon.push(index);
        }
        if let Some((_, surface)) = self.surfaces.last_mut() {
            surface.faces += 1;
            self.triangles.extend(triangles.map(|corners| corners.map(|c| self.polygon[c])));
            surface.triangles.end = self.triangles.len();
        }
        within(&self.path, self.vertices.len(), limits::VERTICES, "vertices")
    }

    fn vertex(&mut self, point: usize, vertex: Vertex) -> u32 {
        if let Some(first @ None) = self.first_points.get_mut(point) {
            *first = Some(vertex.position);
        }
        if point >= self.latest.len() {
            self.latest.resize(point + 1, u32::MAX);
        }
        if self.vertices.get(self.latest[point] as usize) != Some(&vertex) {
            self.latest[point] = self.vertices.len() as u32;
            self.vertices.push(vertex);
        }
        self.latest[point]
    }

    /// The textures that its faces need, with repeats.
    pub(crate) fn textures(&self) -> impl Iterator<Item = (&Path, &Transparency)> {
        let used = self.surfaces.iter().filter(|(_, surface)| surface.faces > 0);
        used.flat_map(|(paint, _)| {
            paint.day.iter().chain(&paint.night).map(|file| (file.path(), &paint.transparency))
        })
    }

    pub(crate) fn finish(
        mut self,
        loader: &Loader,
        load: impl Fn(&Path, &Transparency) -> Result<Arc<Texture>, Diagnostic>,
    ) -> Model {
        let (path, from, animation) = (self.path.clone(), self.from, self.animation.take());
        let mut nodes = std::mem::take(&mut self.nodes);
        let mut model = Model::from_mesh(path, self.into_mesh(loader, load, &mut nodes, 0));
        model.parts[0].animation = animation.map(Arc::new);
        Model { from, nodes, ..model }
    }

    /// Gives its surfaces to the `nodes` that its paints name, as those of the part with this index.
    pub(crate) fn into_mesh(
        mut self,
        loader: &Loader,
        load: impl Fn(&Path, &Transparency) -> Result<Arc<Texture>, Diagnostic>,
        nodes: &mut [Node],
        part: usize,
    ) -> Mesh {
        if self.out_of_range > 0 {
            let (count, limit) = (self.out_of_range, limits::COORDINATE);
            let message =
                format!("faces that reach past the limit of {limit} m are left out: {count}");
            loader.report(Diagnostic::warning(&self.path, message));
        }
        let outside =
            |axis: usize| self.vertices.iter().any(|v| !(0.0..=1.0).contains(&v.uv[axis]));
        let repeat = [outside(0), outside(1)];
        let used = self.surfaces.into_iter().filter(|(_, surface)| surface.faces > 0);
        let surfaces = used.enumerate().map(|(index, (paint, surface))| {
            if let Some(node) = paint.node {
                nodes[node].surfaces.push((part, index));
            }
            let texture = |file: Option<Mention>| {
                let file = file?;
                let loaded = load(file.path(), &paint.transparency);
                loaded.map_err(|cause| loader.report(file.failed(cause, UNTEXTURED))).ok()
            };
            let day = texture(paint.day).or(paint.material.day);
            let night = texture(paint.night).or(paint.material.night);
            let unlit = paint.material.unlit || (day.is_some() && night.is_some());
            let repeat = paint.repeat.unwrap_or(repeat);
            Surface {
                material: Material { day, night, unlit, repeat, ..paint.material },
                ..surface
            }
        });
        let surfaces = surfaces.collect();
        self.vertices.shrink_to_fit();
        self.triangles.shrink_to_fit();
        if !self.colors.is_empty() {
            self.colors.resize(self.vertices.len(), VertexColor::default());
        }
        Mesh { vertices: self.vertices, triangles: self.triangles, surfaces, colors: self.colors }
    }
}

/// The normal of the first triangle that has one.
fn flat_normal(corners: &[Corner], mut triangles: impl Iterator<Item = [usize; 3]>) -> Vec3 {
    let normal = triangles.find_map(|triangle| {
        let [a, b, c] = triangle.map(|corner| corners[corner].position.as_dvec3());
        (b - a).cross(c - a).try_normalize()
    });
    normal.map_or(Vec3::Y, |normal| normal.as_vec3())
}
