//! A `Mesh` block and its children, as polygons.

use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};
use railod_mesh::{VertexColor, srgb};

use super::block::{Block, Kind};
use crate::formats::Corner;
use crate::reader::Reader;

const CUT_SHORT: &str = "this block holds fewer values than its counts say, and is left out";

pub(super) struct Polygons<'b> {
    points: Vec<Corner>,
    pub(super) faces: Vec<&'b [f64]>,
    normals: Vec<Vec3>,
    /// For each face, its corners' indices of `normals`.
    normal_faces: Vec<&'b [f64]>,
    /// Linear, for each point or for none.
    colors: Vec<Vec3>,
}

impl<'b> Polygons<'b> {
    pub(super) fn read(reader: &Reader, mesh: &'b Block, transform: DAffine3) -> Option<Self> {
        let Some((positions, faces)) = vectors_and_faces(mesh) else {
            reader.warn(mesh.at, CUT_SHORT);
            return None;
        };
        let point = |(index, &position): (usize, &[f64; 3])| Corner {
            point: index as u32,
            position: transform.transform_point3(position.into()).as_vec3(),
            ..Corner::default()
        };
        let points = positions.iter().enumerate().map(point).collect();
        let mut polygons = Self {
            points,
            faces,
            normals: Vec::new(),
            normal_faces: Vec::new(),
            colors: Vec::new(),
        };

        let linear = transform.matrix3;
        let for_normals = linear.try_inverse().map_or(linear, |inverse| inverse.transpose());
        let turn = |normal: DVec3| (for_normals * normal).normalize_or_zero().as_vec3();
        for kind in [Kind::Normals, Kind::TextureCoords, Kind::VertexColors, Kind::DeclData] {
            let Some(child) = mesh.child(kind) else { continue };
            let read = match kind {
                Kind::Normals => polygons.read_normals(child, turn),
                Kind::TextureCoords => polygons.read_uvs(child),
                Kind::VertexColors => polygons.read_colors(child),
                _ => polygons.read_declared(child, turn),
            };
            if read.is_none() {
                reader.warn(child.at, CUT_SHORT);
            }
        }
        Some(polygons)
    }

    /// Fills in a face's corners. `None` if it names a point that is not there.
    pub(super) fn corners(&self, face: usize, corners: &mut Vec<Corner>) -> Option<()> {
        corners.clear();
        for (place, &index) in self.faces[face].iter().enumerate() {
            let point = *self.points.get(index as usize).filter(|_| index >= 0.0)?;
            let stored =
                || self.normals.get(*self.normal_faces.get(face)?.get(place)? as usize).copied();
            corners.push(Corner { normal: stored().unwrap_or(point.normal), ..point });
        }
        Some(())
    }

    /// The colour of a point. It is opaque: OpenBVE ignores the alpha.
    pub(super) fn color(&self, point: u32) -> VertexColor {
        let color = self.colors.get(point as usize).map_or(Vec3::ONE, |&it| it);
        VertexColor { color, ..VertexColor::default() }
    }

    fn read_normals(&mut self, block: &'b Block, turn: impl Fn(DVec3) -> Vec3) -> Option<()> {
        let (normals, faces) = vectors_and_faces(block)?;
        self.normals = normals.iter().map(|&normal| turn(normal.into())).collect();
        self.normal_faces = faces;
        Some(())
    }

    fn read_uvs(&mut self, block: &Block) -> Option<()> {
        for (point, &uv) in self.points.iter_mut().zip(block.values().vectors()?) {
            point.uv = DVec2::from(uv).as_vec2();
        }
        Some(())
    }

    fn read_colors(&mut self, block: &Block) -> Option<()> {
        let (mut values, mut colors) = (block.values(), vec![Vec3::ONE; self.points.len()]);
        for _ in 0..values.count()? {
            let (index, [r, g, b, _alpha]) = (values.count()?, values.floats()?);
            if let Some(slot) = colors.get_mut(index) {
                *slot = [r, g, b].map(|it| srgb::to_linear((255.0 * it).round() as u8)).into();
            }
        }
        self.colors = colors;
        Some(())
    }

    /// `DeclData`: a list of elements, then the bits of their values, point after point.
    fn read_declared(&mut self, block: &Block, turn: impl Fn(DVec3) -> Vec3) -> Option<()> {
        const WORDS_BY_TYPE: [usize; 17] = [1, 2, 3, 4, 1, 1, 1, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2];
        const NORMAL: [usize; 3] = [2, 3, 0];
        const FIRST_UV: [usize; 3] = [1, 5, 0];
        let mut values = block.values();
        let (mut stride, mut normal, mut uv) = (0, None, None);
        for _ in 0..values.count()? {
            let [kind, _method, usage, set] =
                [values.count()?, values.count()?, values.count()?, values.count()?];
            match [kind, usage, set] {
                NORMAL => normal = Some(stride),
                FIRST_UV => uv = Some(stride),
                _ => {}
            }
            stride += WORDS_BY_TYPE.get(kind)?;
        }
        for (point, words) in self.points.iter_mut().zip(values.list()?.chunks_exact(stride.max(1)))
        {
            let float = |index: usize| f32::from_bits(words[index] as u32);
            if let Some(at) = normal {
                point.normal = turn(Vec3::new(float(at), float(at + 1), float(at + 2)).as_dvec3());
            }
            if let Some(at) = uv {
                point.uv = Vec2::new(float(at), float(at + 1));
            }
        }
        Some(())
    }
}

type VectorsAndFaces<'b> = (&'b [[f64; 3]], Vec<&'b [f64]>);

fn vectors_and_faces<'b>(block: &'b Block) -> Option<VectorsAndFaces<'b>> {
    let mut values = block.values();
    let vectors = values.vectors()?;
    let count = values.count()?;
    Some((vectors, (0..count).map(|_| values.list()).collect::<Option<_>>()?))
}
