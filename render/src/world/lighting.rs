//! Which lights shine in a frame.

use std::sync::Arc;

use glam::{DVec3, Quat};
use railod_lights::{Candidate, ClusterGrid, FlareSource, Frustum, Light, LightState, Selector};
use railod_models::Inputs;
use railod_tiers::LevelKind;

use super::World;
use super::canvas::Canvas;
use crate::{Camera, Fitting, Lighting, Mount, Sprite, Vehicle};

/// Clusters are finest from here on, in metres.
const CLUSTER_NEAR: f32 = 4.0;
/// How far lights are drawn in a world with no draw distance, in metres.
const LIGHT_RANGE: f32 = 20_000.0;
/// A flare still shows through this much of whatever is in front of its light, in metres: its housing.
const FLARE_DEPTH_ALLOWANCE: f32 = 0.5;

#[derive(Clone, Copy)]
enum Anchor {
    Fixed(DVec3),
    Car { number: usize, inside: bool },
}

struct Installed {
    anchor: Anchor,
    fitting: Arc<Fitting>,
    beam: Option<usize>,
}

/// All four lists share their numbering.
#[derive(Default)]
pub(super) struct Lights {
    installed: Vec<Installed>,
    states: Vec<LightState>,
    candidates: Vec<Candidate>,
    /// How much of each light its switch and its car's level leave.
    strengths: Vec<f32>,
    selector: Box<Selector>,
}

impl Lights {
    fn add(&mut self, anchor: Anchor, fitting: Arc<Fitting>, canvas: &mut Canvas) {
        let beam = fitting.texture.as_ref().map(|texture| canvas.beam(texture));
        self.installed.push(Installed { anchor, fitting, beam });
        self.states.push(LightState::default());
    }

    pub(super) fn add_car(&mut self, number: usize, vehicle: &Vehicle, canvas: &mut Canvas) {
        for &(ref fitting, inside) in &vehicle.lights {
            self.add(Anchor::Car { number, inside }, Arc::clone(fitting), canvas);
        }
    }

    /// Drops the lights of any car that has no new number.
    pub(super) fn renumber_cars(&mut self, renumber: impl Fn(usize) -> Option<usize>) {
        let lights =
            self.installed.drain(..).zip(self.states.drain(..)).filter_map(|(mut light, state)| {
                if let Anchor::Car { number, .. } = &mut light.anchor {
                    *number = renumber(*number)?;
                }
                Some((light, state))
            });
        (self.installed, self.states) = lights.unzip();
    }
}

impl World {
    /// Adds a light that stays at `position`.
    pub fn add_light(&mut self, position: DVec3, fitting: impl Into<Fitting>) {
        self.lights.add(Anchor::Fixed(position), Arc::new(fitting.into()), &mut self.canvas);
    }

    /// Every light as of the last frame, relative to `origin`, in the order of adding: the light,
    /// whether it was on, and whether it was within the budget.
    pub fn lights(&self, origin: DVec3) -> impl Iterator<Item = (Light, bool, bool)> {
        let mut chosen = vec![false; self.lights.installed.len()];
        for light in self.lights.selector.chosen() {
            chosen.get_mut(light.index).into_iter().for_each(|chosen| *chosen = true);
        }
        let lights = self.lights.installed.iter().zip(chosen);
        lights.map(move |(light, chosen)| {
            (light.relative_to(origin, &self.cars), self.strength(light, origin) > 0.0, chosen)
        })
    }

    pub(super) fn run_lights(&mut self, camera: &Camera, dt: f32) {
        let lighting = &mut self.canvas.list.lighting;
        lighting.lights.clear();
        lighting.beams.clear();
        lighting.grid = None;
        if self.lights.installed.is_empty() {
            return;
        }
        let mut strengths = std::mem::take(&mut self.lights.strengths);
        strengths.clear();
        strengths.extend(
            self.lights.installed.iter().map(|light| self.strength(light, camera.position)),
        );
        self.lights.strengths = strengths;

        let Lights { installed, states, candidates, strengths, selector } = &mut self.lights;
        let placed = |index: usize| installed[index].relative_to(camera.position, &self.cars);
        candidates.clear();
        candidates.extend(
            (0..installed.len())
                .map(|index| Candidate::new(&placed(index), strengths[index] > 0.0)),
        );
        let tan = camera.tan_half_fov();
        let far = self.canvas.range.far.min(LIGHT_RANGE);
        let frustum = Frustum::new(Quat::from_mat3(&camera.axes), camera.fov, tan.x / tan.y, far);

        for chosen in selector.select(&self.budget, &frustum, candidates, states, placed, dt) {
            let mut light = placed(chosen.index).prepared();
            light.peak *= chosen.fade * strengths[chosen.index];
            let Installed { fitting, beam, .. } = &installed[chosen.index];
            if let Some((flare, source)) =
                fitting.flare.as_ref().and_then(|f| Some((f, FlareSource::new(&light, &frustum)?)))
            {
                let clearness = self.canvas.clearness(light.position.length());
                self.canvas.list.sprites.extend(
                    flare.iter().map(|sprite| source.place(sprite)).map(|sprite| Sprite {
                        centre: sprite.centre,
                        half_size: sprite.half_size,
                        source: source.screen,
                        depth: source.depth - FLARE_DEPTH_ALLOWANCE,
                        color: sprite.color * clearness,
                        profile: sprite.shape.into(),
                    }),
                );
            }
            self.canvas.list.lighting.lights.push(light);
            self.canvas.list.lighting.beams.push(*beam);
        }
        cluster(
            &mut self.canvas.list.lighting,
            ClusterGrid::new(&frustum, self.clusters, CLUSTER_NEAR),
        );
    }

    /// From 0 to 1: saloon lights go with the interior, and outside ones with the car's lamps.
    fn strength(&self, light: &Installed, camera: DVec3) -> f32 {
        let when = light.fitting.when.as_ref();
        match light.anchor {
            Anchor::Fixed(position) => f32::from(when.is_none_or(|formula| {
                let train = self.consists.scenery_inputs(self.time, Some(position));
                formula.evaluate(&Inputs { camera: (camera - position).as_vec3(), ..train }) != 0.0
            })),
            Anchor::Car { number, inside } => {
                let car = &self.cars[number];
                let shining = self.car_frame(number, 0.0).draws().filter(|&(level, _)| {
                    let rung = &car.kind.levels[level].rung;
                    if inside { rung.kind == LevelKind::Full } else { rung.lights }
                });
                let share: f32 = shining.map(|(_, dither)| dither.to - dither.from).sum();
                let on = share > 0.0
                    && when.is_none_or(|formula| {
                        let train = self.consists[car.train].inputs(
                            self.time,
                            car.place,
                            self.occupied.is_some(),
                        );
                        let reversed = car.is_reversed(Mount::Body);
                        formula.evaluate(&Inputs {
                            camera: car.body().to_local(camera),
                            reversed,
                            ..train
                        }) != 0.0
                    });
                if on { share } else { 0.0 }
            }
        }
    }
}

impl Installed {
    fn relative_to(&self, origin: DVec3, cars: &[super::car::Car]) -> Light {
        let light = &self.fitting.light;
        match self.anchor {
            Anchor::Fixed(position) => {
                Light { position: light.position + (position - origin).as_vec3(), ..*light }
            }
            Anchor::Car { number, .. } => {
                let body = cars[number].body();
                light.transformed(body.rotation, (body.origin - origin).as_vec3())
            }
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
            Err(overflow) => {
                indices.resize(overflow.indices_needed + overflow.indices_needed / 4, 0)
            }
        }
    }
    lighting.grid = Some(grid);
}
