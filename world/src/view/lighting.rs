//! Which lights shine in a view.

use glam::{DVec3, Quat};
use railod_lights::{Budget, Candidate, ClusterGrid, FlareSource, Frustum, LightState, Selector};
use railod_mesh::Camera;
use railod_models::Inputs;

use super::eye::{Eye, Levels};
use crate::depot::Mount;
use crate::list::{DrawList, Lighting, Sprite};
use crate::state::{Anchor, Installed, Lights, Yard};

/// Clusters are finest from here on, in metres.
const CLUSTER_NEAR: f32 = 4.0;
/// How far lights are drawn in a world with no draw distance, in metres.
const LIGHT_RANGE: f32 = 20_000.0;
/// A flare still shows through this much of whatever is in front of its light, in metres: its housing.
const FLARE_DEPTH_ALLOWANCE: f32 = 0.5;

/// A view's choice among the world's lights. The lists share their numbering with those.
#[derive(Default)]
pub(crate) struct LightChooser {
    pub(crate) states: Vec<LightState>,
    pub(crate) selector: Box<Selector>,
    /// The world's seconds when it last chose. `None` after a cut, which ends every fade.
    pub(crate) chose_at: Option<f64>,
    candidates: Vec<Candidate>,
    /// How much of each light its switch and its car's level leave.
    strengths: Vec<f32>,
}

impl LightChooser {
    /// `limits` are the budget and the cluster counts.
    pub(crate) fn light(
        &mut self,
        Lights { installed, beams, .. }: &Lights,
        yard: &Yard,
        eye: &Eye,
        (budget, clusters): (&Budget, [u32; 3]),
        list: &mut DrawList,
    ) {
        let Self { states, selector, chose_at, candidates, strengths } = self;
        let dt = chose_at
            .replace(eye.now.seconds)
            .map_or(f32::INFINITY, |then| (eye.now.seconds - then) as f32);
        let camera = list.camera;
        (list.lighting.world_has_lights, list.lighting.world_has_beams) =
            (!installed.is_empty(), *beams > 0);
        if installed.is_empty() || !camera.is_perspective() {
            return;
        }
        strengths.clear();
        strengths.extend(
            installed
                .iter()
                .map(|light| strength(light, yard, eye.levels, eye.camera.position, eye.time)),
        );
        let placed = |index: usize| installed[index].relative_to(camera.position, &yard.cars);
        candidates.clear();
        candidates.extend(
            (0..installed.len())
                .map(|index| Candidate::new(&placed(index), strengths[index] > 0.0)),
        );

        let frustum = frustum(&camera, eye.range.far.min(LIGHT_RANGE));
        // From the lights' frustum, which is centred, to the picture.
        let (half, shift) =
            (camera.size.as_vec2() / 2.0, camera.shift * glam::Vec2::new(1.0, -1.0));
        let (scale, shift) = ((half + shift.abs()) / half, shift / half);
        for chosen in selector.select(budget, &frustum, candidates, states, placed, dt) {
            let mut light = placed(chosen.index).prepared();
            light.peak *= chosen.fade * strengths[chosen.index];
            let Installed { asset, beam, .. } = &installed[chosen.index];
            let source = asset
                .flare
                .as_ref()
                .and_then(|flare| Some((flare, FlareSource::new(&light, &frustum)?)));
            if let Some((flare, source)) = source {
                let clearness = list.environment.clearness(light.position.length());
                list.sprites.extend(flare.iter().map(|sprite| source.place(sprite)).map(
                    |sprite| Sprite {
                        centre: sprite.centre * scale + shift,
                        half_size: sprite.half_size * scale,
                        source: source.screen * scale + shift,
                        depth: source.depth - FLARE_DEPTH_ALLOWANCE,
                        color: sprite.color * clearness,
                        profile: sprite.shape.into(),
                    },
                ));
            }
            list.lighting.lights.push(light);
            list.lighting.beams.push(*beam);
        }
        list.lighting.tangents = tangents(&camera);
        cluster(&mut list.lighting, ClusterGrid::new(&frustum, clusters, CLUSTER_NEAR));
    }
}

fn tangents(camera: &Camera) -> glam::Vec2 {
    (camera.size.max(glam::UVec2::ONE).as_vec2() / 2.0 + camera.shift.abs()) / camera.focal_length()
}

fn frustum(camera: &Camera, far: f32) -> Frustum {
    let tangents = tangents(camera);
    Frustum::new(
        Quat::from_mat3(&camera.axes),
        2.0 * tangents.y.atan(),
        tangents.x / tangents.y,
        far,
    )
}

/// From 0 to 1: what its switch and its car's level leave of a light.
#[inline]
pub(crate) fn strength(
    light: &Installed,
    yard: &Yard,
    levels: Levels,
    camera: DVec3,
    time: f64,
) -> f32 {
    let when = light.asset.when.as_ref();
    match light.anchor {
        Anchor::Fixed(position) => f32::from(when.is_none_or(|formula| {
            let train = yard.scenery_inputs(time, Some(position));
            formula.evaluate(&Inputs { camera: (camera - position).as_vec3(), ..train }) != 0.0
        })),
        Anchor::Car { number, place } => {
            let car = &yard.cars[number];
            let share = levels.frame(number, car).light_share(&car.kind.ladder, place);
            let is_on = share > 0.0
                && when.is_none_or(|formula| {
                    let train =
                        yard.consists[car.train].inputs(time, car.place, yard.occupied.is_some());
                    let (camera, reversed) =
                        (car.body().to_local(camera), car.is_reversed(Mount::Body));
                    formula.evaluate(&Inputs { camera, reversed, ..train }) != 0.0
                });
            if is_on { share } else { 0.0 }
        }
    }
}

/// Grows the lists until every light has its place in every cluster that it reaches.
fn cluster(lighting: &mut Lighting, grid: ClusterGrid) {
    let Lighting { lights, offsets, indices, .. } = lighting;
    if lights.is_empty() {
        return;
    }
    offsets.resize(grid.cluster_count() + 1, 0);
    indices.resize(indices.capacity(), 0);
    loop {
        match grid.assign(lights, offsets, indices) {
            Ok(used) => break indices.truncate(used),
            // With room to spare, so that the next frames need not grow them again.
            Err(overflow) => {
                indices.resize(overflow.indices_needed + overflow.indices_needed / 4, 0)
            }
        }
    }
    lighting.grid = Some(grid);
}
