//! The route of a world: the cells that are near its cameras, and its signals.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;
use railod_models::route::aspects;

use super::assets::Assets;
use super::stretch::Stretch;
use crate::ids::{ShapeId, TextureId};
use crate::route::{Extent, LoadedRoute};

/// A cell is made this many metres before it can show, one in a frame, and dropped at twice that.
const LOOK_AHEAD: f64 = 150.0;

/// The part of a route that one camera may see.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub(crate) point: DVec3,
    pub(crate) distance: f64,
    pub(crate) at: f64,
    pub(crate) along: f64,
}

impl Reach {
    pub(crate) fn meets(&self, extent: &Extent, margin: f64) -> bool {
        extent.is_along(self.at, self.along + margin)
            && extent.distance(self.point) <= self.distance + margin
    }
}

pub(crate) struct Line {
    pub(crate) route: Arc<LoadedRoute>,
    pub(crate) stretches: Vec<Stretch>,
    /// By cell.
    is_resident: Vec<bool>,
    /// By object, for those that are in the library alone.
    pub(crate) shapes: Vec<Option<ShapeId>>,
    pub(crate) backdrops: Vec<ShapeId>,
    /// All are held throughout, as a texture takes far longer to upload than a cell does.
    textures: Vec<TextureId>,
    /// By section.
    pub(crate) aspects: Vec<u32>,
    /// The aspects that the host has set.
    pub(crate) forced: BTreeMap<usize, u32>,
    /// The sections that trains stood in when the aspects were worked out, and room for the next.
    occupied: [Vec<Range<usize>>; 2],
}

impl Line {
    pub(crate) fn new(route: &Arc<LoadedRoute>, assets: &mut Assets) -> Self {
        let textures = route.props.iter().flat_map(|prop| prop.shape.textures());
        let textures = textures.map(|texture| assets.use_texture(texture)).collect();
        let alone = route.props.iter().zip(&route.cells.is_gathered).map(|(prop, is_gathered)| {
            (!is_gathered || !prop.shape.joints.is_empty()).then(|| assets.use_shape(&prop.shape))
        });
        Self {
            shapes: alone.collect(),
            backdrops: route.backdrops.iter().map(|shape| assets.use_shape(shape)).collect(),
            textures,
            stretches: Vec::new(),
            is_resident: vec![false; route.cells.len()],
            aspects: aspects(&route.route.sections, |_| false),
            forced: BTreeMap::new(),
            occupied: Default::default(),
            route: Arc::clone(route),
        }
    }

    pub(crate) fn release(self, assets: &mut Assets) {
        self.stretches.iter().for_each(|stretch| stretch.release(assets));
        let shapes = self.shapes.into_iter().flatten().chain(self.backdrops);
        shapes.for_each(|shape| assets.release_shape(shape));
        self.textures.into_iter().for_each(|texture| assets.release_texture(texture));
    }

    /// Makes every cell that can show, and one more that soon may.
    pub(crate) fn stream(
        &mut self,
        reaches: impl Iterator<Item = Reach> + Clone,
        assets: &mut Assets,
    ) {
        let Self { route, stretches, is_resident, .. } = self;
        let is_near =
            |extent: &Extent, margin| reaches.clone().any(|reach| reach.meets(extent, margin));
        stretches.retain(|stretch| {
            is_resident[stretch.cell] = is_near(route.cells.extent(stretch.cell), 2.0 * LOOK_AHEAD);
            if !is_resident[stretch.cell] {
                stretch.release(assets);
            }
            is_resident[stretch.cell]
        });
        let mut has_time = true;
        route.cells.visit(
            |extent| is_near(extent, LOOK_AHEAD),
            |cell| {
                if !is_resident[cell] && (has_time || is_near(route.cells.extent(cell), 0.0)) {
                    stretches.push(Stretch::new(route, cell, assets));
                    (is_resident[cell], has_time) = (true, false);
                }
            },
        );
    }

    /// Sets the signals for trains that stand on these ranges of track.
    pub(crate) fn signal(
        &mut self,
        trains: impl Iterator<Item = Range<f64>> + Clone,
        has_changed: bool,
    ) {
        let sections = &self.route.route.sections;
        let section = |at: f64| sections.partition_point(|section| section.start <= at);
        let [before, now] = &mut self.occupied;
        now.clear();
        now.extend(trains.clone().map(|train| section(train.start)..section(train.end)));
        if now != before || has_changed {
            std::mem::swap(now, before);
            self.aspects = aspects(sections, |section| {
                trains.clone().any(|train| train.start < section.end && train.end >= section.start)
            });
            self.forced.iter().for_each(|(&section, &aspect)| self.aspects[section] = aspect);
        }
    }
}
