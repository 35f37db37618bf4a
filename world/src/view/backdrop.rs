//! Which of a route's backgrounds a view shows.

use glam::Vec3;
use railod_tiers::Dither;

use crate::ids::ShapeId;
use crate::list::{Batch, DrawList, Instance};

/// Seconds in which one background gives way to the next.
const FADE_TIME: f64 = 0.8;

#[derive(Default)]
pub(crate) struct Backdrops {
    shown: Option<ShapeId>,
    /// The one before, and the world's seconds when it began to go.
    going: Option<(ShapeId, f64)>,
}

impl Backdrops {
    /// To be called once the list's other instances are in place.
    pub(crate) fn draw(&mut self, wanted: Option<ShapeId>, seconds: f64, list: &mut DrawList) {
        if wanted != self.shown {
            self.going = std::mem::replace(&mut self.shown, wanted).map(|old| (old, seconds));
        }
        let fade = self.going.map_or(1.0, |(_, since)| ((seconds - since) / FADE_TIME) as f32);
        self.going.take_if(|_| fade >= 1.0);
        let coming = self.shown.map(|shape| (shape, Dither { from: 0.0, to: fade.min(1.0) }));
        let going = self.going.map(|(shape, _)| (shape, Dither { from: fade, to: 1.0 }));
        for (shape, dither) in coming.into_iter().chain(going) {
            let Some(about) = list.library.shapes.get(shape) else { continue };
            let instance = list.instances.len() as u32;
            list.instances
                .push(Instance { dither: [dither.from, dither.to], ..Instance::at(Vec3::ZERO, 0) });
            list.backdrop.extend(about.groups.iter().enumerate().map(|(group, about)| Batch {
                shape,
                group,
                indices: about.indices.clone(),
                instances: instance..instance + 1,
                dithered: self.going.is_some(),
                in_panes: 0,
            }));
        }
    }
}
