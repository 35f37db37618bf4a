//! What a primitive's keywords say about its shape.

use glam::{DVec3, Vec2, Vec3};

use crate::formats::mdl::keyword::Dimension;
use crate::reader::Reader;
use crate::{Diagnostic, limits};

pub(in super::super) struct Outline<'a> {
    pub(super) reader: &'a Reader<'a>,
    /// The primitive's keyword.
    pub(super) at: &'a str,
    dimensions: Vec<(Dimension, DVec3, &'a str)>,
    /// Rows of `Data` or `DataTx`. A faulty one is NaN.
    pub(in super::super) points: Vec<(Vec3, Option<Vec2>)>,
    /// Rows of `Polys`.
    pub(in super::super) polygons: Vec<&'a str>,
    /// The axis along which a texture is projected.
    pub(in super::super) projection: Option<usize>,
}

impl<'a> Outline<'a> {
    pub(in super::super) fn new(reader: &'a Reader<'a>, at: &'a str) -> Self {
        Self {
            reader,
            at,
            dimensions: Vec::new(),
            points: Vec::new(),
            polygons: Vec::new(),
            projection: None,
        }
    }

    pub(in super::super) fn set(&mut self, dimension: Dimension, value: DVec3, at: &'a str) {
        self.dimensions.retain(|(known, ..)| *known != dimension);
        self.dimensions.push((dimension, value, at));
    }

    fn get(&self, wanted: Dimension) -> Option<(DVec3, &'a str)> {
        self.dimensions
            .iter()
            .find(|(dimension, ..)| *dimension == wanted)
            .map(|&(_, value, at)| (value, at))
    }

    pub(super) fn has(&self, dimension: Dimension) -> bool {
        self.get(dimension).is_some()
    }

    pub(super) fn vector(&self, dimension: Dimension, default: Vec3) -> Vec3 {
        self.get(dimension).map_or(default, |(value, _)| value.as_vec3())
    }

    pub(super) fn number(&self, dimension: Dimension, default: f32) -> f32 {
        self.vector(dimension, Vec3::splat(default)).x
    }

    /// A number of sides or steps: raised to `least` with a warning, and refused past the limit.
    pub(super) fn steps(
        &self,
        dimension: Dimension,
        default: usize,
        least: usize,
    ) -> Result<usize, Diagnostic> {
        let Some((value, at)) = self.get(dimension) else { return Ok(default) };
        let steps = value.x.round() as usize;
        self.reader.within(at, steps, limits::SIDES, "sides or steps")?;
        if steps < least {
            self.reader.warn(at, format_args!("`{dimension:?}` is at least {least}"));
        }
        Ok(steps.max(least))
    }

    /// Warns if a stated count differs from the rows that follow it.
    pub(super) fn check_count(&self, dimension: Dimension, rows: usize) {
        if let Some((stated, at)) =
            self.get(dimension).filter(|(stated, _)| stated.x != rows as f64)
        {
            self.reader.warn(
                at,
                format_args!("`{dimension:?}` is {}, but there are {rows} rows", stated.x),
            );
        }
    }

    /// The sound rows of `Data`, with a warning if there are too few.
    pub(super) fn profile(&self, least: usize) -> Vec<Vec3> {
        let profile: Vec<_> =
            self.points.iter().map(|&(point, _)| point).filter(|point| point.is_finite()).collect();
        if profile.len() < least {
            self.reader
                .warn(self.at, format_args!("`{}` needs {least} points, and is left out", self.at));
            return Vec::new();
        }
        profile
    }
}
