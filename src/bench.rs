//! `railod bench`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use railod_models::Disk;
use railod_render::{Camera, Gpu, Options, Renderer};
use railod_tiers::Preset;
use serde::Serialize;

use crate::console::{Console, plain};
use crate::stage::{Stage, StageArgs};
use crate::table::grouped;

/// Frames that upload and compile, and are not timed.
const WARM_UP: u32 = 3;
const FRAME_TIME: f32 = 1.0 / 60.0;
/// How far the camera goes round its circle in a frame, in radians. The circle is a metre in radius.
const STRIDE: f32 = 0.1;

#[derive(Args)]
pub(crate) struct Bench {
    /// A train folder, a model or a scene file
    target: PathBuf,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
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
    draws: usize,
    triangles: u64,
    cars: usize,
    lights: usize,
    adapter: String,
}

impl Bench {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let options = self.stage.train.options(console)?;
        let chosen = self.stage.train.preset.is_some() || self.stage.train.options.is_some();
        let presets = if chosen { vec![options.preset] } else { Preset::ALL.to_vec() };
        let gpu = Gpu::headless()?;
        let mut reported = Vec::new();
        for (row, preset) in presets.into_iter().enumerate() {
            let mut attempt =
                self.stage.attempt(Disk, &self.target, Options { preset, ..options.clone() });
            attempt.report_new(&mut reported, console);

            let timing = self.time(&gpu, attempt.stage?, preset)?;
            console.result(&timing, || {
                let Timing { preset, frame_ms, draws, triangles, cars, adapter, .. } = &timing;
                let header = format!(
                    "{}\n  preset          frame  cars  draws   triangles\n",
                    plain(adapter)
                );
                let (header, triangles) =
                    (if row == 0 { &header } else { "" }, grouped(*triangles).to_string());
                format!(
                    "{header}  {preset:11} {frame_ms:6.1} ms {cars:5} {draws:6} {triangles:>11}\n"
                )
            })?;
        }
        Ok(())
    }

    fn time(
        &self,
        gpu: &Gpu,
        Stage { mut world, camera, .. }: Stage,
        preset: Preset,
    ) -> Result<Timing> {
        world.budget = self.stage.budget_or(gpu.budget());
        if self.no_clusters {
            world.clusters = [1; 3];
        }
        let mut renderer = Renderer::headless(gpu);
        let target = renderer.target(camera.size)?.create_view(&Default::default());
        let mut times = Vec::new();
        for frame in 0..WARM_UP + self.frames {
            let (across, along) = (frame as f32 * STRIDE).sin_cos();
            let step = camera.axes.x_axis * across + camera.axes.z_axis * (along - 1.0);
            let start = Instant::now();
            world.roll(FRAME_TIME);
            renderer.draw(
                world.frame(
                    &Camera { position: camera.position + step.as_dvec3(), ..camera },
                    FRAME_TIME,
                ),
                &target,
            )?;
            gpu.wait()?;
            times.push(start.elapsed());
        }
        let timed = &mut times[WARM_UP as usize..];
        timed.sort_unstable();
        let list = world.list();
        Ok(Timing {
            preset: preset.name(),
            frame_ms: timed[timed.len() / 2].as_secs_f64() * 1000.0,
            draws: list.draws(),
            triangles: list.triangles,
            cars: list.cars,
            lights: list.lighting.lights.len(),
            adapter: gpu.name(),
        })
    }
}
