//! Drawing the scenery that is near.

use glam::Vec3;
use railod_models::Inputs;
use railod_tiers::{CarLod, Dither, Frame, Layers, SceneryLod, SceneryView, View, Zoom};

use super::batcher::{Batcher, Stroke};
use super::eye::Eye;
use crate::library::Library;
use crate::prefetch::fetch_ahead_of;
use crate::state::{Cell, Figure, Live, LiveSight, Moment, Scenery, Spot, Visit, Yard};

pub(crate) fn draw_scenery(
    scenery: &mut Scenery,
    yard: &Yard,
    library: &Library,
    eye: &Eye,
    batcher: &mut Batcher,
) {
    scenery.visit_near(eye.camera.position, eye.range.far, |cell| {
        draw_still(cell, library, eye, batcher);
        for (live, _) in &mut cell.live {
            let seen = draw_live(live, yard, eye, batcher);
            batcher.list.objects += usize::from(seen);
        }
    });
}

impl Eye<'_> {
    /// Notes a visit. Returns the seconds since the last, or `None` if that is forgotten.
    pub(super) fn revisit(&self, visit: &mut Visit) -> Option<f32> {
        let last =
            std::mem::replace(visit, Visit { update: self.update, seconds: self.now.seconds });
        (last.update >= self.remembers_since).then_some((self.now.seconds - last.seconds) as f32)
    }

    /// The offset to an object and the share of its pixels to draw, unless that is none.
    #[inline(always)]
    fn sight(
        &self,
        spot: &Spot,
        radius: f32,
        size: &mut SceneryLod,
        rules: Option<&SceneryView>,
    ) -> Option<(Vec3, f32)> {
        let offset = self.camera.relative(spot.origin) + spot.to_centre;
        let by_size = match rules {
            Some(rules) if !spot.is_exempt => size.update(rules, offset, radius),
            _ => 1.0,
        };
        let coverage = if by_size > 0.0 {
            by_size * self.range.coverage(offset.length() - radius)
        } else {
            0.0
        };
        (coverage > 0.0).then_some((offset, coverage))
    }
}

fn draw_still(cell: &mut Cell, library: &Library, eye: &Eye, batcher: &mut Batcher) {
    let ([min, max], sight) = (cell.corners, &mut cell.sights[eye.slot]);
    if cell.still.is_empty() || !batcher.sees(min.midpoint(max), (max - min).length() as f32 / 2.0)
    {
        return;
    }
    let is_settled = sight.is_blank || sight.visit.update < eye.remembers_since;
    let distance = eye.camera.relative(eye.camera.position.clamp(min, max)).length();
    if is_settled && eye.scenery.is_some_and(|rules| distance > rules.gone_from(cell.largest)) {
        return;
    }
    let elapsed = eye.revisit(&mut sight.visit);
    if elapsed.is_none() {
        sight.sizes.fill(SceneryLod::default());
    }
    let rules = eye.scenery.map(|rules| rules.after(elapsed.unwrap_or(0.0)));
    sight.is_blank = true;
    for ((spot, id), size) in cell.still.iter().zip(&mut sight.sizes) {
        fetch_ahead_of(spot);
        let figure = Figure::still(*id, &library.shapes[*id]);
        if let Some((_, coverage)) = eye.sight(spot, figure.radius, size, rules.as_ref()) {
            let seen = batcher.draw(
                figure,
                &spot.placement(),
                Stroke::whole(Dither::SOLID.thinned(coverage)),
            );
            batcher.list.objects += usize::from(seen);
            sight.is_blank = false;
        }
    }
}

/// A formula can take a part anywhere, so live objects are not culled by their cell.
fn draw_live(live: &mut Live, yard: &Yard, eye: &Eye, batcher: &mut Batcher) -> bool {
    let Live { spot, rigs, ladder, watches_trains, sights } = live;
    let LiveSight { size, level, visit } = &mut sights[eye.slot];
    let elapsed = eye.revisit(visit).unwrap_or_else(|| {
        (*size, *level) = (SceneryLod::default(), None);
        0.0
    });
    let rules = eye.scenery.map(|rules| rules.after(elapsed));
    let Some((offset, coverage)) = eye.sight(spot, rigs[0].figure().radius, size, rules.as_ref())
    else {
        *level = None;
        return false;
    };
    let frame = ladder.as_ref().map_or(Frame::settled(0), |ladder| {
        let view = View::from_offset(offset).zoomed(Zoom::from_fov(eye.camera.fov()));
        level.get_or_insert_with(|| CarLod::new(ladder, view)).update(ladder, view, elapsed)
    });
    let placement = spot.placement();
    frame.draws().fold(false, |seen, (level, dither)| {
        let rig = &mut rigs[level];
        rig.pose(
            Layers::all(),
            Moment { now: eye.now, tick: eye.now.frames, view: eye.id },
            || {
                let train = yard.scenery_inputs(eye.time, watches_trains.then_some(spot.origin));
                Inputs { camera: placement.to_local(eye.camera.position), ..train }
            },
        );
        batcher.draw(rig.figure(), &placement, Stroke::whole(dither.thinned(coverage))) | seen
    })
}
