//! `railod lights`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use glam::{DVec3, UVec2, Vec3};
use serde::Serialize;

use crate::args::{self, BudgetArg, TrainArgs};
use crate::console::Console;
use crate::stage::{Stage, StageArgs};
use crate::table::Table;

#[derive(Args)]
pub(crate) struct Lights {
    /// A scene file, or a train folder with a lights.toml
    scene: PathBuf,
    /// The point to measure at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = args::point)]
    at: DVec3,
    /// How many lights are drawn at once
    #[arg(long, ignore_case = true, default_value = "min")]
    budget: BudgetArg,
    /// The viewport that decides which lights reach the view
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = args::size)]
    size: UVec2,
    #[command(flatten)]
    train: TrainArgs,
}

#[derive(Serialize)]
struct Effects {
    lights: Vec<Effect>,
}

#[derive(Serialize)]
struct Effect {
    r#type: &'static str,
    flux: f32,
    color: [f32; 3],
    brightness: f32,
    lux: f32,
    on: bool,
    selected: bool,
}

impl Lights {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let args = StageArgs { train: self.train, ..StageArgs::plain(self.size) };
        let Stage { mut world, camera, .. } = args.open(&self.scene, console)?;
        world.budget = self.budget.into();
        world.frame(&camera, 0.0);
        let lights = world.lights(self.at).map(|(light, on, selected)| Effect {
            r#type: light.shape.kind().name(),
            flux: light.capped_flux(),
            color: light.color.into(),
            brightness: if on { light.prepared().brightness(Vec3::ZERO) } else { 0.0 },
            lux: if on { light.illuminance_facing(Vec3::ZERO) } else { 0.0 },
            on,
            selected,
        });
        let effects = Effects { lights: lights.collect() };
        console.result(&effects, || {
            let mut table =
                Table::new([">light", "type", ">lumens", "colour", ">of the sun", ">lux", "drawn"]);
            for (number, light) in (1..).zip(&effects.lights) {
                let [r, g, b] = light.color.map(railod_render::mesh::srgb::to_byte);
                let drawn = if light.selected {
                    "yes"
                } else if light.on {
                    "no"
                } else {
                    "off"
                };
                let (flux, color) =
                    (format!("{:.0}", light.flux), format!("{r:02x}{g:02x}{b:02x}"));
                let (brightness, lux) =
                    (format!("{:.1}%", light.brightness * 100.0), format!("{:.2}", light.lux));
                table.row([&number, &light.r#type, &flux, &color, &brightness, &lux, &drawn]);
            }
            table
        })
    }
}
