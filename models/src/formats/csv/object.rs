//! An object as its commands build it.
//!
//! Transforms are recorded, and composed in one backward sweep at the end, so that a file costs
//! time in proportion to its length however many `TranslateAll`s it has.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DAffine3, DMat3, DVec3, Vec2, Vec3, Vec4};

use super::command::Scope;
use crate::Diagnostic;
use crate::formats::{Corner, Draft, Paint};

#[derive(Default)]
pub(super) struct Object {
    pub(super) vertices: Vec<Corner>,
    /// The corners of every face, as indices of `vertices`.
    pub(super) corners: Vec<u32>,
    pub(super) faces: Vec<Face>,
    pub(super) steps: Vec<Step>,
    pub(super) earlier: Vec<Builder>,
    pub(super) current: Builder,
}

pub(super) struct Face {
    corners: Range<u32>,
    two_sided: bool,
}

#[derive(Default)]
pub(super) struct Builder {
    pub(super) first_vertex: usize,
    first_face: usize,
    first_step: usize,
    pub(super) paint: Paint,
    /// The last `Color`, and how many of the object's faces existed when it was given.
    pub(super) colored: Option<(usize, Vec4)>,
}

impl Builder {
    /// Colours its faces, those still to come included.
    pub(super) fn color_all(&mut self, color: Vec4) {
        (self.paint.material.color, self.colored) = (color, None);
    }

    fn color_of(&self, face: usize) -> Vec4 {
        let reaching = self.colored.filter(|&(faces, _)| face < faces);
        reaching.map_or(self.paint.material.color, |(_, color)| color)
    }
}

/// A transform, and how much existed when it was given.
pub(super) struct Step {
    transform: Transform,
    scope: Scope,
    vertices: usize,
    faces: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Transform {
    pub(super) points: DAffine3,
    pub(super) normals: DMat3,
    /// Whether it reverses the order of corners.
    pub(super) flips: bool,
}

impl Transform {
    fn after(self, first: Self) -> Self {
        Self {
            points: self.points * first.points,
            normals: self.normals * first.normals,
            flips: self.flips != first.flips,
        }
    }
}

impl Object {
    pub(super) fn start_builder(&mut self) {
        let next = Builder {
            first_vertex: self.vertices.len(),
            first_face: self.faces.len(),
            first_step: self.steps.len(),
            ..Builder::default()
        };
        self.earlier.push(std::mem::replace(&mut self.current, next));
    }

    pub(super) fn vertex(&mut self, position: Vec3, normal: Vec3) {
        let point = self.vertices.len() as u32;
        self.vertices.push(Corner { point, position, normal, uv: Vec2::ZERO });
    }

    /// Takes indices of the whole object's vertices.
    pub(super) fn face(&mut self, corners: impl IntoIterator<Item = u32>, two_sided: bool) {
        let start = self.corners.len() as u32;
        self.corners.extend(corners);
        self.faces.push(Face { corners: start..self.corners.len() as u32, two_sided });
    }

    /// How many triangles the faces make.
    pub(super) fn triangles(&self) -> usize {
        self.corners.len() - 2 * self.faces.len()
    }

    pub(super) fn transform(&mut self, transform: Transform, scope: Scope) {
        let (vertices, faces) = (self.vertices.len(), self.faces.len());
        self.steps.push(Step { transform, scope, vertices, faces });
    }

    pub(super) fn cube(&mut self, half: Vec3) {
        let first = self.vertices.len() as u32;
        for z in [-1.0, 1.0] {
            for (x, y) in [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)] {
                self.vertex(Vec3::new(x, y, z) * half, Vec3::ZERO);
            }
        }
        for quad in
            [[0, 1, 2, 3], [0, 4, 5, 1], [0, 3, 7, 4], [6, 5, 4, 7], [6, 7, 3, 2], [6, 2, 1, 5]]
        {
            self.face(quad.map(|corner| first + corner), false);
        }
    }

    /// A negative radius leaves that end open.
    pub(super) fn cylinder(&mut self, sides: u32, top: f64, bottom: f64, height: f64) {
        let first = self.vertices.len() as u32;
        let tilt = if height == 0.0 { 0.0 } else { ((bottom.abs() - top.abs()) / height).atan() };
        for side in 0..sides {
            let (sin, cos) = (TAU * f64::from(side) / f64::from(sides)).sin_cos();
            let radial = DVec3::new(cos, 0.0, sin);
            let normal = radial * height.signum() * tilt.cos() + DVec3::Y * tilt.sin();
            for (radius, y) in [(top, height / 2.0), (bottom, -height / 2.0)] {
                self.vertex((radial * radius.abs()).with_y(y).as_vec3(), normal.as_vec3());
            }
        }
        for side in 0..sides {
            self.face([2, 3, 1, 0].map(|corner| first + (2 * side + corner) % (2 * sides)), false);
        }
        if bottom > 0.0 && sides > 2 {
            self.face((0..sides).map(|side| (first + 2 * side + 1) | FLAT), false);
        }
        if top > 0.0 && sides > 2 {
            self.face((0..sides).rev().map(|side| (first + 2 * side) | FLAT), false);
        }
    }

    pub(super) fn into_draft(mut self, draft: &mut Draft) -> Result<(), Diagnostic> {
        self.start_builder();
        let (transforms, by_face) = self.sweep();
        // No face need use them, but a builder with no face at all does not count.
        let first = self.earlier.iter().rfind(|builder| builder.first_face == 0);
        let points = self.vertices.iter().skip(first.map_or(0, |builder| builder.first_vertex));
        draft
            .first_points
            .iter_mut()
            .zip(points)
            .for_each(|(it, point)| *it = Some(point.position));
        let mut polygon = Vec::new();
        let ends =
            self.earlier.iter().skip(1).map(|next| next.first_face).chain([self.faces.len()]);
        for (builder, end) in self.earlier.iter().zip(ends) {
            let mut look = None;
            for index in builder.first_face..end {
                let face = &self.faces[index];
                let next = (face.two_sided, builder.color_of(index));
                if look.replace(next) != Some(next) {
                    let mut paint = builder.paint.clone();
                    (paint.material.two_sided, paint.material.color) = next;
                    draft.paint(paint)?;
                }
                let (normals, flips) = transforms[by_face[index] as usize];
                polygon.clear();
                let corners = &self.corners[face.corners.start as usize..face.corners.end as usize];
                polygon.extend(corners.iter().map(|&corner| {
                    let vertex = self.vertices[(corner & !FLAT) as usize];
                    let normal =
                        if corner & FLAT == 0 { normals * vertex.normal } else { Vec3::ZERO };
                    Corner { normal, ..vertex }
                }));
                if flips {
                    polygon.reverse();
                }
                draft.face(&polygon)?;
            }
        }
        Ok(())
    }

    /// Moves each vertex by all the transforms that reach it. Returns what happens to normals and
    /// corner order, and which of those applies to each face.
    fn sweep(&mut self) -> (Vec<(glam::Mat3, bool)>, Vec<u32>) {
        let (mut transforms, mut by_face) = (Vec::new(), vec![0; self.faces.len()]);
        let mut end = (self.vertices.len(), self.faces.len());
        let mut apply_from = |start: (usize, usize), transform: Transform| {
            if transform.points != DAffine3::IDENTITY {
                for vertex in &mut self.vertices[start.0..end.0] {
                    vertex.position =
                        transform.points.transform_point3(vertex.position.as_dvec3()).as_vec3();
                }
            }
            if start.1 < end.1 {
                by_face[start.1..end.1].fill(transforms.len() as u32);
                transforms.push((transform.normals.as_mat3(), transform.flips));
            }
            end = start;
        };
        let mut everything = Transform::default();
        for builder in self.earlier.iter().rev() {
            let mut here = everything;
            for step in self.steps.drain(builder.first_step..).rev() {
                apply_from((step.vertices, step.faces), here);
                here = here.after(step.transform);
                if step.scope == Scope::All {
                    everything = everything.after(step.transform);
                }
            }
            apply_from((builder.first_vertex, builder.first_face), here);
        }
        (transforms, by_face)
    }
}

/// Marks a corner that takes its face's normal and not its vertex's, as on a cylinder's cap.
const FLAT: u32 = 1 << 31;
