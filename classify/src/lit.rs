//! What can be said of lights and lit parts without a car's shell.

use glam::Vec3;
use railod_mesh::{Blend, Bounds, Triangle};

use crate::clusters::lit_clusters;
use crate::part::{Part, State};

/// More solid lit surface than this, in square metres, is a panel that the author made emissive.
pub(crate) const LARGEST_LAMP: f32 = 4.0;
/// A run of lit faces no taller or broader than this is a strip of light, however long.
const BROADEST_STRIP: f32 = 0.4;
/// A level sheet under this height lies on the track: it is a pool of light, or a shadow.
const HIGHEST_POOL: f32 = 0.5;
/// The cosine from the vertical within which a sheet is level.
const LEVEL: f32 = 0.95;

/// The lamp test: at least half of the faces are lit. A lamp that is switched off is still a lamp, so
/// one such state is enough.
pub(crate) fn is_lit(part: &Part) -> bool {
    part.states.iter().any(|State { mesh, .. }| {
        mesh.lit_polygons() > 0 && mesh.lit_polygons() >= mesh.polygons().div_ceil(2)
    })
}

/// Whether a triangle is light or shade that falls on the track.
pub(crate) fn lies_on_track(triangle: &Triangle) -> bool {
    (triangle.lit || triangle.blend == Blend::Glass)
        && triangle.bounds().max.y < HIGHEST_POOL
        && triangle.normal().y.abs() > LEVEL
}

/// The area of a part's lit faces that pass `counts`, in its state that has most. Strips of light
/// and pools on the track are left out.
pub(crate) fn panel_area(part: &Part, counts: impl Fn(&Triangle) -> bool) -> f32 {
    let in_state = |state: &State| {
        let area = |cluster: &[usize]| {
            let triangles = || cluster.iter().map(|&index| &state.triangles[index]);
            let size = triangles().map(Triangle::bounds).reduce(Bounds::union)?.size();
            let level =
                |up: f32| triangles().map(|face| (face.area_vector().y * up).max(0.0)).sum();
            let plan = f32::max(level(1.0), level(-1.0));
            // It may run right round the car. Unlike a ceiling, it then leaves most of its box empty.
            let is_ring =
                plan <= (BROADEST_STRIP * 2.0 * (size.x + size.z)).min(size.x * size.z / 2.0);
            let is_strip =
                size.y <= BROADEST_STRIP && (is_ring || size.x.min(size.z) <= BROADEST_STRIP);
            let counted = triangles().filter(|face| counts(face) && !lies_on_track(face));
            (!is_strip).then(|| counted.map(Triangle::area).sum::<f32>())
        };
        lit_clusters(&state.triangles).iter().filter_map(|cluster| area(cluster)).sum::<f32>()
    };
    part.shapes().map(in_state).fold(0.0, f32::max)
}

/// Whether a part is lit, but too large for a lamp.
pub(crate) fn is_panel(part: &Part) -> bool {
    panel_area(part, |triangle| triangle.blend == Blend::Opaque) > LARGEST_LAMP
}

/// Whether a part of something that has no inside, such as a bogie or a coupler, is a lamp.
pub fn is_lamp_alone(part: &Part) -> bool {
    is_lit(part) && !is_panel(part)
}

/// Whether a light, shining along the unit `direction`, is inside a car's body and goes with its interior.
///
/// One that shines out of an end does not: a headlight may sit well behind the tip of a sloping nose.
pub fn is_saloon_light(
    body: Bounds,
    position: impl Into<Vec3>,
    direction: impl Into<Vec3>,
) -> bool {
    /// How thick the sides, the roof and the ends are taken to be.
    const WALLS: Vec3 = Vec3::new(0.25, 0.05, 0.3);
    const LONGEST_NOSE: f32 = 3.0;
    /// The cosine of 45 degrees.
    const ALONG_THE_TRACK: f32 = 0.7;
    let offset = position.into() - body.centre();
    let room = body.size() / 2.0 - offset.abs();
    let shines_out_of_an_end =
        room.z < LONGEST_NOSE && direction.into().z * offset.z.signum() > ALONG_THE_TRACK;
    room.cmpge(WALLS).all() && !shines_out_of_an_end
}
