//! `railod render`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use railod_models::Disk;
use railod_models::output::{Output, Seal};
use railod_render::{DrawList, Gpu, Picture, Renderer};
use serde::Serialize;

use crate::args::file_ending_in;
use crate::backups::Backups;
use crate::console::{Console, plain, shown};
use crate::stage::{Stage, StageArgs};
use crate::table::{counted, megabytes};

#[derive(Args)]
pub(crate) struct Render {
    /// A train folder, a model, a route or a scene file
    target: PathBuf,
    /// Where to write the picture
    #[arg(long, value_name = "FILE.png", value_parser = file_ending_in(&["png"]))]
    out: PathBuf,
    #[command(flatten)]
    stage: StageArgs,
}

#[derive(Serialize)]
struct Counts {
    draws: usize,
    triangles: u64,
    lights: usize,
    cars: usize,
    objects: usize,
    texture_bytes: u64,
}

#[derive(Serialize)]
struct Rendered<'a> {
    #[serde(flatten)]
    counts: &'a Counts,
    openbve_draws: usize,
    adapter: String,
    software: bool,
    backups: &'a Backups,
}

impl Counts {
    fn of(list: &DrawList, renderer: &Renderer) -> Self {
        let &DrawList { triangles, cars, objects, .. } = list;
        let (draws, lights) = (list.draws(), list.lighting.lights.len());
        Self { draws, triangles, lights, cars, objects, texture_bytes: renderer.texture_bytes() }
    }
}

impl Render {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let attempt = self.stage.attempt(Disk, &self.target, self.stage.train.options(console)?);
        console.report(&attempt.diagnostics);
        let Stage { mut world, camera, .. } = attempt.stage?;
        let (picture, counts, notes, gpu) = Gpu::headless_with(|gpu| {
            world.budget = self.stage.budget_or(gpu.budget());
            let (list, mut renderer) = (world.frame(&camera, 0.0), Renderer::headless(gpu));
            let picture = renderer.picture(list)?;
            Ok((picture, Counts::of(list, &renderer), renderer.notes(), gpu.clone()))
        })?;
        let backup = Output::new(attempt.depot.loader().files_read())
            .write_file(&self.out, png(&picture)?)?;

        let backups = Backups::from_iter(backup);
        let rendered = Rendered {
            counts: &counts,
            openbve_draws: world.openbve_draws(&camera),
            adapter: gpu.name(),
            software: gpu.is_software(),
            backups: &backups,
        };
        tell_notes(&notes, console);
        console.result(&rendered, || {
            let Counts { draws, triangles, lights, cars, objects, texture_bytes } = counts;
            let figures = [
                (cars, "car"),
                (objects, "object"),
                (lights, "light"),
                (triangles as usize, "triangle"),
                (draws, "draw"),
            ];
            let figures: Vec<_> = figures
                .into_iter()
                .filter(|&(count, _)| count > 0)
                .map(|(n, noun)| counted(n, noun))
                .collect();
            format!(
                "Wrote {}: {}, {} of textures\n{backups}",
                shown(&self.out),
                figures.join(", "),
                megabytes(texture_bytes)
            )
        })
    }
}

pub(crate) fn tell_notes(notes: &[String], console: &Console) {
    notes.iter().for_each(|note| console.tell(format_args!("note: {}\n", plain(note))));
}

pub(crate) fn png(picture: &Picture) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    let Picture { size, pixels } = picture;
    PngEncoder::new(&mut png).write_image(
        pixels.as_flattened(),
        size.x,
        size.y,
        image::ExtendedColorType::Rgb8,
    )?;
    Ok(Seal::Png.apply(png))
}
