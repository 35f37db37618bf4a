//! A car's exterior with its parts in layers, for one quality.

use std::sync::Arc;

use glam::Affine3A;
use railod_classify::Sorting;
use railod_models::{Model, Pose};
use railod_tiers::{Layer, Piece};
use rayon::prelude::*;

use super::kind::{CarModel, Exterior, Mount};
use super::study::Study;
use crate::shape::DrawShape;

pub(super) struct SortedCar<'a> {
    model: &'a Arc<Model>,
    poses: &'a Arc<[Pose]>,
    study: &'a Study,
    sorting: Sorting,
    layers: Vec<Layer>,
}

impl<'a> SortedCar<'a> {
    pub(super) fn new(
        model: &'a Arc<Model>,
        poses: &'a Arc<[Pose]>,
        study: &'a Study,
        small: [f32; 2],
    ) -> Self {
        let sorting = study.sorting.resized(small);
        let layers = sorting.parts.iter().map(|it| Layer::hidden_from(it.hidden_from())).collect();
        Self { model, poses, study, sorting, layers }
    }

    fn shape(&self) -> Arc<DrawShape> {
        let Self { model, poses, study, layers, .. } = self;
        Arc::new(DrawShape::new(Arc::clone(model), layers.clone(), &study.lamps, poses))
    }

    /// A shape has every state, and takes from the poses only where its lamps are.
    fn has_shape_of(&self, other: &Self) -> bool {
        let is_in_place = |part: usize| self.poses[part].transform == other.poses[part].transform;
        Arc::ptr_eq(self.model, other.model)
            && (&self.layers, &self.study.lamps) == (&other.layers, &other.study.lamps)
            && self.study.lamps.iter().all(|lamp| is_in_place(lamp.part))
    }

    pub(super) fn exterior(self, shape: Arc<DrawShape>) -> Exterior {
        let Self { poses, study, sorting, .. } = self;
        let boxes = [(Piece::DarkBox, &study.dark_box), (Piece::StandIn, &study.stand_in)];
        Exterior {
            model: CarModel {
                piece: Piece::Exterior,
                mount: Mount::Body,
                shape,
                poses: Arc::clone(poses),
                rest: Affine3A::IDENTITY,
            },
            sorting: Some(Arc::new(sorting)),
            lamp_points: Arc::clone(&study.lamp_points),
            boxes: boxes
                .into_iter()
                .filter_map(|(piece, shape)| Some(CarModel::on_body(piece, shape.clone()?)))
                .collect(),
        }
    }
}

/// Cars of one file that show different states mostly share a shape, and so its memory and its draws.
pub(super) fn shapes_of(cars: &[Option<SortedCar>]) -> Vec<Option<Arc<DrawShape>>> {
    let first_like = |(own, car): (usize, &Option<SortedCar>)| {
        let is_like = |other: &Option<_>| {
            car.as_ref().zip(other.as_ref()).is_some_and(|(a, b)| a.has_shape_of(b))
        };
        cars[..own].iter().position(is_like).unwrap_or(own)
    };
    let firsts: Vec<usize> = cars.iter().enumerate().map(first_like).collect();
    let make = |own: usize| cars[own].as_ref().filter(|_| firsts[own] == own).map(SortedCar::shape);
    let made: Vec<_> = (0..cars.len()).into_par_iter().map(make).collect();
    firsts.iter().map(|&first| made[first].clone()).collect()
}
