//! `railod bench`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use railod_models::Disk;
use railod_render::{Camera, Gpu, LinePlace, Options, Picture, Renderer, TrainId, World};
use railod_tiers::Preset;
use serde::Serialize;

use crate::args::number;
use crate::console::{Console, plain};
use crate::render::tell_notes;
use crate::stage::{Stage, StageArgs};
use crate::table::grouped;
use crate::unused::unused;

/// Frames that compile, and are not timed.
const WARM_UP: u32 = 3;
const FRAME_TIME: f32 = 1.0 / 60.0;
/// How far the camera goes round its circle in a frame, in radians. The circle is a metre in radius.
const STRIDE: f32 = 0.1;
/// In km/h.
const LINE_SPEED: f32 = 100.0;

#[derive(Args)]
pub(crate) struct Bench {
    /// A train folder, a model, a route or a scene file
    target: PathBuf,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// How fast the camera drives along a route, at 60 frames a second [default: 100]
    #[arg(long, value_name = "KM/H", value_parser = number(0.0..=100_000.0))]
    speed: Option<f32>,
    /// Also give each preset's picture error in its last frame, against off
    #[cfg(feature = "bake")]
    #[arg(long, conflicts_with_all = ["preset", "options"])]
    measure: bool,
    /// Shade every pixel with every light, to see what clustering saves
    #[arg(long)]
    no_clusters: bool,
    #[command(flatten)]
    stage: StageArgs,
}

#[derive(Serialize)]
struct Timing {
    preset: &'static str,
    frame_ms: f64,
    cpu_ms: f64,
    worst_cpu_ms: f64,
    load_ms: f64,
    later_load_ms: f64,
    draws: usize,
    triangles: u64,
    cars: usize,
    lights: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<f32>,
    adapter: String,
    software: bool,
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

impl Bench {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let options = self.stage.train.options(console)?;
        let chosen = self.stage.train.preset.is_some() || self.stage.train.options.is_some();
        let presets = if chosen { vec![options.preset] } else { Preset::ALL.to_vec() };
        let gpu = Gpu::headless()?;
        let (mut reported, mut told, mut reference) = (Vec::new(), Vec::new(), None);
        for (row, preset) in presets.into_iter().enumerate() {
            let start = Instant::now();
            let mut attempt =
                self.stage.attempt(Disk, &self.target, Options { preset, ..options.clone() });
            let reading = start.elapsed();
            attempt.report_new(&mut reported, console);

            let (mut stage, mut renderer) = (attempt.stage?, Renderer::headless(&gpu));
            let mut timing = self.time(&gpu, &mut renderer, &mut stage, reading)?;
            timing.error = self.error(&mut renderer, &stage.world, &mut reference)?;
            let mut notes = renderer.notes();
            notes.retain(|note| !told.contains(note));
            tell_notes(&notes, console);
            told.append(&mut notes);
            console.result(&timing, || {
                let Timing { preset, frame_ms, cpu_ms, draws, triangles, cars, .. } = &timing;
                let [heading, error] = timing.error.map_or([""; 2].map(String::from), |error| {
                    ["  error".into(), format!("  {error:.3}")]
                });
                let header = format!(
                    "{}\n  preset          frame  its CPU  cars  draws   triangles{heading}\n",
                    plain(&timing.adapter)
                );
                let (header, triangles) =
                    (if row == 0 { &header } else { "" }, grouped(*triangles).to_string());
                format!(
                    "{header}  {preset:11} {frame_ms:6.1} ms {cpu_ms:5.2} ms {cars:5} {draws:6} {triangles:>11}{error}\n"
                )
            })?;
        }
        Ok(())
    }

    fn time(
        &self,
        gpu: &Gpu,
        renderer: &mut Renderer,
        Stage { world, camera, escort, .. }: &mut Stage,
        reading: Duration,
    ) -> Result<Timing> {
        let is_on_track = world.track_position(world.main_view()).is_some();
        ensure!(is_on_track || self.speed.is_none(), unused("--speed", "it is for a route"));
        world.budget = self.stage.budget_or(gpu.budget());
        if self.no_clusters {
            world.clusters = [1; 3];
        }
        let start = Instant::now();
        renderer.load_for(world.frame(camera, 0.0))?;
        gpu.wait()?;
        let load_ms = milliseconds(reading + start.elapsed());
        // A window spreads this over its first frames.
        let start = Instant::now();
        renderer.load(world.library())?;
        gpu.wait()?;
        let later_load_ms = milliseconds(start.elapsed());

        let target = renderer.target(camera.size)?.create_view(&Default::default());
        let (mut whole, mut on_cpu) = (Vec::new(), Vec::new());
        for frame in 0..WARM_UP + self.frames {
            let start = Instant::now();
            world.roll(FRAME_TIME);
            let camera = if is_on_track {
                self.drive(world, camera, *escort)?
            } else {
                circling(camera, frame)
            };
            renderer.draw(world.frame(&camera, FRAME_TIME), &target)?;
            on_cpu.push(start.elapsed());
            gpu.wait()?;
            whole.push(start.elapsed());
        }
        let [whole, on_cpu] = [&mut whole, &mut on_cpu].map(|times| {
            let timed = &mut times[WARM_UP as usize..];
            timed.sort_unstable();
            [timed[timed.len() / 2], timed[timed.len() - 1]].map(milliseconds)
        });
        let list = world.list();
        Ok(Timing {
            preset: world.options().preset.name(),
            frame_ms: whole[0],
            cpu_ms: on_cpu[0],
            worst_cpu_ms: on_cpu[1],
            load_ms,
            later_load_ms,
            draws: list.draws(),
            triangles: list.triangles,
            cars: list.cars,
            lights: list.lighting.lights.len(),
            error: None,
            adapter: gpu.name(),
            software: gpu.is_software(),
        })
    }

    /// Carries the camera, and the train of `--train`, one frame along the track, as far as its end.
    fn drive(
        &self,
        world: &mut World,
        camera: &mut Camera,
        escort: Option<TrainId>,
    ) -> Result<Camera> {
        let view = world.main_view();
        let Some((route, from)) = world.route().cloned().zip(world.track_position(view)) else {
            return Ok(*camera);
        };
        let step = f64::from(self.speed.unwrap_or(LINE_SPEED) / 3.6 * FRAME_TIME);
        let to = (from + step).min(route.route.track.end().max(from));
        *camera = route.carried(camera, from, to);
        world.set_track_position(view, to)?;
        if let Some((train, place)) =
            escort.and_then(|train| Some((train, world.line_place(train)?)))
        {
            world.put_on_line(train, LinePlace { at: place.at + to - from, ..place })?;
        }
        Ok(*camera)
    }

    /// The first picture that it is given becomes the reference.
    #[cfg(feature = "bake")]
    fn error(
        &self,
        renderer: &mut Renderer,
        world: &World,
        reference: &mut Option<Picture>,
    ) -> Result<Option<f32>> {
        let Some(picture) = self.measure.then(|| renderer.picture(world.list())).transpose()?
        else {
            return Ok(None);
        };
        Ok(railod_bake::picture_error(reference.get_or_insert_with(|| picture.clone()), &picture))
    }

    #[cfg(not(feature = "bake"))]
    fn error(&self, _: &mut Renderer, _: &World, _: &mut Option<Picture>) -> Result<Option<f32>> {
        Ok(None)
    }
}

fn circling(camera: &Camera, frame: u32) -> Camera {
    let (across, along) = (frame as f32 * STRIDE).sin_cos();
    let step = camera.axes.x_axis * across + camera.axes.z_axis * (along - 1.0);
    Camera { position: camera.position + step.as_dvec3(), ..*camera }
}
