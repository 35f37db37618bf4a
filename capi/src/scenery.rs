//! Hiding small scenery, capping the draw distance, and shrinking textures.

use std::iter::zip;

use railod_world::glam::Vec3;
use railod_world::tiers::{DrawDistance, Fog, SceneryLod, SceneryTraits, SceneryView};

use crate::boundary::{Buffer, In, Out, guard};
use crate::settings::RailodSettings;
use crate::status::RailodStatus;
use crate::vectors::RailodVec3;

/// A scenery object in one frame.
#[repr(C)]
pub struct RailodSceneryObject {
    /// From the camera to the centre of its bounding sphere.
    pub offset: RailodVec3,
    pub radius: f32,
    /// Whether it has emissive, glowing or additive faces.
    pub is_lit: bool,
    pub is_signal: bool,
    pub is_animated: bool,
}

/// How far a route draws, and its linear fog.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodVisibility {
    /// Nothing beyond this is drawn. 0 is no limit.
    pub distance: f32,
    pub fog_start: f32,
    /// 0 is no fog.
    pub fog_end: f32,
}

/// The camera that looks at scenery.
#[repr(C)]
pub struct RailodSceneryView {
    pub vertical_fov: f32,
    /// Of the picture, in pixels.
    pub height: u32,
    /// The route's own, before any cap.
    pub visibility: RailodVisibility,
}

/// Gives the share of each object's pixels to draw, `dt` real seconds on: 0 when hidden, 1 when solid.
///
/// `states` has a number for each object, which starts as 0 and is the caller's to keep between frames.
#[unsafe(no_mangle)]
pub extern "C" fn railod_scenery_update(
    settings: In<RailodSettings>,
    view: In<RailodSceneryView>,
    dt: f32,
    objects: In<RailodSceneryObject>,
    mut states: Out<u32>,
    object_count: usize,
    shares: Out<f32>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        let (settings, view) = (settings.get()?.scaled(), view.get()?);
        let rules = settings.map(|it| SceneryView::new(&it, view.vertical_fov, view.height, dt));
        let range =
            DrawDistance::new(settings.as_ref(), view.visibility.far(), view.visibility.fog());
        let share = |(object, state): (&RailodSceneryObject, &mut u32)| {
            let traits = SceneryTraits {
                lit: object.is_lit,
                signal: object.is_signal,
                animated: object.is_animated,
            };
            let mut lod = SceneryLod::from_bits(*state);
            let rules = rules.as_ref().filter(|_| !traits.is_exempt());
            let share = rules.map_or(1.0, |rules| lod.update(rules, object.offset, object.radius));
            *state = lod.to_bits();
            share * range.coverage(Vec3::from(object.offset).length() - object.radius)
        };
        let objects = zip(objects.slice(object_count)?, states.slice(object_count)?);
        Buffer::new(shares, capacity, count)?.fill(objects.map(share))
    })
}

/// A route's draw distance and fog under the settings' cap.
#[unsafe(no_mangle)]
pub extern "C" fn railod_settings_visibility(
    settings: In<RailodSettings>,
    route: RailodVisibility,
    result: Out<RailodVisibility>,
) -> RailodStatus {
    guard(|| {
        let range = DrawDistance::new(settings.get()?.scaled().as_ref(), route.far(), route.fog());
        result.set(|| Ok(RailodVisibility::new(Some(range.far), range.fog)))
    })
}

/// The mip bias at a distance.
#[unsafe(no_mangle)]
pub extern "C" fn railod_settings_mip_bias(
    settings: In<RailodSettings>,
    distance: f32,
    result: Out<f32>,
) -> RailodStatus {
    guard(|| result.set(|| Ok(settings.get()?.scaled().map_or(0.0, |it| it.mip_bias_at(distance)))))
}

/// How many times to halve a texture before it is uploaded.
#[unsafe(no_mangle)]
pub extern "C" fn railod_settings_halvings(
    settings: In<RailodSettings>,
    width: u32,
    height: u32,
    result: Out<u32>,
) -> RailodStatus {
    guard(|| {
        result
            .set(|| Ok(settings.get()?.scaled().map_or(0, |it| it.texture_halvings(width, height))))
    })
}

impl RailodVisibility {
    pub(crate) fn new(distance: Option<f32>, fog: Option<Fog>) -> Self {
        let Fog { start, end } = fog.unwrap_or(Fog { start: 0.0, end: 0.0 });
        Self {
            distance: distance.filter(|far| far.is_finite()).unwrap_or(0.0),
            fog_start: start,
            fog_end: end,
        }
    }

    pub(crate) fn limit(self) -> Option<f32> {
        (self.distance > 0.0).then_some(self.distance)
    }

    fn far(self) -> f32 {
        self.limit().unwrap_or(f32::INFINITY)
    }

    pub(crate) fn fog(self) -> Option<Fog> {
        (self.fog_end > 0.0).then_some(Fog { start: self.fog_start, end: self.fog_end })
    }
}
