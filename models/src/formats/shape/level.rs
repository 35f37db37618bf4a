//! One distance level of one LOD control, in its rest pose.

use glam::{Affine3A, Vec2, Vec3};
use hashbrown::HashMap;

use super::block::{Body, Kind};
use super::tables::Tables;
use crate::formats::{Corner, Draft, Paint};
use crate::reader::Reader;
use crate::{Diagnostic, limits};

/// A level as the file has it.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    /// The farthest that it is drawn, in metres.
    pub(super) until: f32,
    hierarchy: Body<'a>,
    objects: Body<'a>,
}

impl<'a> Written<'a> {
    /// A control's levels, from near to far.
    pub(super) fn all(mut control: Body<'a>) -> Vec<Self> {
        let list = control.find(Kind::Levels).into_iter().flat_map(|list| list.items(Kind::Level));
        let levels = list.filter_map(|mut level| {
            let mut header = level.find(Kind::LevelHeader)?;
            let [until] = header.find(Kind::Selection)?.floats()?;
            let hierarchy = header.find(Kind::Hierarchy)?;
            Some(Self { until, hierarchy, objects: level.find(Kind::SubObjects)? })
        });
        let mut levels: Vec<_> = levels.take(limits::PARTS).collect();
        levels.sort_by(|a, b| a.until.total_cmp(&b.until));
        levels
    }

    pub(super) fn add_to(
        self,
        draft: &mut Draft,
        reader: &Reader,
        tables: &Tables,
    ) -> Result<(), Diagnostic> {
        let parents = self.hierarchy.integers().take(tables.matrices.len()).collect();
        let mut level = Level { reader, tables, parents, nodes: HashMap::new() };
        for mut object in self.objects.items(Kind::SubObject) {
            match object.find(Kind::Vertices).zip(object.find(Kind::Primitives)) {
                Some((vertices, primitives)) => level.sub_object(vertices, primitives, draft)?,
                None => reader.warn(object.at(), "a `sub_object` is cut short, and is left out"),
            }
        }
        Ok(())
    }
}

struct Level<'a> {
    reader: &'a Reader<'a>,
    tables: &'a Tables,
    parents: Vec<i32>,
    /// Of the matrices met so far.
    nodes: HashMap<usize, Option<usize>>,
}

impl Level<'_> {
    fn sub_object(
        &mut self,
        vertices: Body,
        primitives: Body,
        draft: &mut Draft,
    ) -> Result<(), Diagnostic> {
        let vertices: Vec<_> = vertices
            .items(Kind::Vertex)
            .take(limits::VERTICES + 1)
            .map(|body| self.vertex(body))
            .collect();
        self.reader.within("", vertices.len(), limits::VERTICES, "vertices")?;
        let mut transform = Affine3A::IDENTITY;
        for (kind, mut body) in primitives.skip(1).into_iter().flat_map(Body::blocks) {
            if kind == Kind::StateIndex {
                let state = body.index().and_then(|index| self.tables.states.get(index));
                if state.is_none() {
                    self.reader
                        .warn(body.at(), "there is no such `prim_state`; the faces are white");
                }
                let (paint, matrix) = state.cloned().unwrap_or_default();
                let node;
                (transform, node) = self.place(matrix, draft)?;
                draft.paint(Paint { node, ..paint })?;
            } else if kind == Kind::TriangleList {
                let Some(list) = body.find(Kind::VertexIndices) else { continue };
                let mut corners = list.integers().map(|index| {
                    let (position, normal, uv) = (*vertices.get(usize::try_from(index).ok()?)?)?;
                    let (position, normal) =
                        (transform.transform_point3(position), transform.transform_vector3(normal));
                    Some(Corner { point: index as u32, position, normal, uv })
                });
                while let (Some(a), Some(b), Some(c)) =
                    (corners.next(), corners.next(), corners.next())
                {
                    match (a, b, c) {
                        (Some(a), Some(b), Some(c)) => draft.face(&[a, b, c])?,
                        _ => self.reader.warn(
                            list.at(),
                            "triangles that name a missing vertex or point are left out",
                        ),
                    }
                }
            }
        }
        Ok(())
    }

    fn vertex(&self, body: Body) -> Option<(Vec3, Vec3, Vec2)> {
        let mut body = body.skip(1)?;
        let position = *self.tables.points.get(body.index()?)?;
        let normal = self.tables.normals.get(body.index()?).copied();
        let uv = || {
            self.tables
                .uvs
                .get(body.skip(2)?.find(Kind::VertexUvs)?.integers().next()? as usize)
                .copied()
        };
        Some((position, normal.unwrap_or_default(), uv().unwrap_or_default()))
    }

    /// A matrix under all its parents, up to one that is out of range or met twice, and its node.
    fn place(
        &mut self,
        mut next: Option<usize>,
        draft: &mut Draft,
    ) -> Result<(Affine3A, Option<usize>), Diagnostic> {
        let mut chain = Vec::new();
        while let Some(index) =
            next.filter(|index| *index < self.tables.matrices.len() && !chain.contains(index))
        {
            chain.push(index);
            self.reader.within("", chain.len(), limits::DEPTH, "nested matrices")?;
            next = self.parents.get(index).and_then(|&parent| parent.try_into().ok());
        }
        let (mut transform, mut node) = (Affine3A::IDENTITY, None);
        for index in chain.into_iter().rev() {
            transform *= self.tables.matrices[index];
            let name = self.tables.names.get(index).map_or("", String::as_str);
            let add = || draft.node(name, node, transform.translation.into());
            node = *self.nodes.entry(index).or_insert_with(add);
        }
        Ok((transform, node))
    }
}
