//! Flags that several commands share, and their parsers.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use encoding_rs::Encoding;
use glam::{DVec3, UVec2, Vec3};
use railod_lights::Budget;
use railod_models::TrainState;
use railod_models::mesh::srgb;
use railod_models::route::Chance;
use railod_tiers::Preset;

/// For commands that read models.
#[derive(Args, Clone, Default)]
pub(crate) struct ReadArgs {
    /// The encoding of text with no byte-order mark, such as shift_jis [default: utf-8]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub(crate) encoding: Option<&'static Encoding>,
    /// Multiply the size of glTF models by this
    #[arg(long, value_name = "FACTOR", value_parser = number(1e-6..=1e6))]
    pub(crate) scale: Option<f32>,
    /// Tip glTF models about X; 90 takes +Z to +Y
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, value_parser = number(-360.0..=360.0))]
    pub(crate) tilt: Option<f32>,
    /// Turn glTF models about Y, after any tilt; 90 takes +Z to +X
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, value_parser = number(-360.0..=360.0))]
    pub(crate) turn: Option<f32>,
}

/// For commands that read routes.
#[derive(Args, Clone, Default)]
pub(crate) struct ChanceArgs {
    /// Seed a route's $Rnd and weighted $Include [default: every random number is 0]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
}

impl ChanceArgs {
    pub(crate) fn chance(&self) -> Chance {
        self.seed.map_or(Chance::First, Chance::Seed)
    }
}

/// For commands that load a train.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Loading")]
pub(crate) struct TrainArgs {
    /// How much detail to give up [default: OBND_LOD, then --options, then balanced]
    #[arg(long, ignore_case = true, value_parser = preset())]
    pub(crate) preset: Option<Preset>,
    /// Take the preset from a simulator's options.cfg
    #[arg(long, value_name = "FILE")]
    pub(crate) options: Option<PathBuf>,
    /// Set a formula variable, such as leftDoors=1 or 'pluginstate[21]=1'
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub(crate) set: Vec<(String, f64)>,
    /// Try another lod.cfg, whose models lie beside it
    #[arg(long, value_name = "FILE")]
    pub(crate) lod_cfg: Option<PathBuf>,
    /// The distance at which a two-level MDL model turns coarse
    #[arg(long, value_name = "M", value_parser = number(0.001..=1e6))]
    pub(crate) switch: Option<f32>,
    #[command(flatten)]
    pub(crate) read: ReadArgs,
    /// A file that the command reads later, and that the parts dump must not replace.
    #[arg(skip)]
    pub(crate) later_input: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum BudgetArg {
    /// 908 lights
    Min,
    /// 3,648 lights
    Max,
}

impl From<BudgetArg> for Budget {
    fn from(budget: BudgetArg) -> Self {
        match budget {
            BudgetArg::Min => Self::MIN,
            BudgetArg::Max => Self::MAX,
        }
    }
}

pub(crate) fn preset() -> impl TypedValueParser<Value = Preset> {
    PossibleValuesParser::new(Preset::ALL.map(Preset::name)).try_map(|word| word.parse::<Preset>())
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected a label such as windows-1252, shift_jis or gbk")
}

pub(crate) fn assignment(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as leftDoors=1")?;
    let value = finite(value).ok_or("the value must be a number")?;
    TrainState::default().set(name.trim(), value).map_err(|unknown| unknown.to_string())?;
    Ok((name.trim().to_owned(), value))
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite())
}

pub(crate) fn number(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let value = finite(text).map(|value| value as f32).filter(|value| range.contains(value));
        value.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

/// A track position, which is too long for an `f32`.
pub(crate) fn metres(text: &str) -> Result<f64, &'static str> {
    finite(text).ok_or("expected a number of metres")
}

/// Seconds from midnight.
pub(crate) fn clock(text: &str) -> Result<f64, &'static str> {
    let part = |text: &str, limit: u32| text.trim().parse().ok().filter(|&it: &u32| it < limit);
    let time = text
        .split_once(':')
        .and_then(|(hours, minutes)| Some((part(hours, 24)?, part(minutes, 60)?)));
    time.map(|(hours, minutes)| f64::from(hours * 3600 + minutes * 60))
        .ok_or("expected a time such as 18:30")
}

pub(crate) fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or("expected a width and a height, such as 1280x720")
}

pub(crate) fn point(text: &str) -> Result<DVec3, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(finite).collect();
    let point = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok());
    point.map(DVec3::from).ok_or("expected three numbers, such as 0,1.5,40")
}

/// From sRGB in hexadecimal to linear.
pub(crate) fn color(text: &str) -> Result<Vec3, &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let valid = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let value = u32::from_str_radix(digits, 16).ok().filter(|_| valid);
    let [_, rgb @ ..] =
        value.ok_or("expected six hexadecimal digits, such as 9fb6d6")?.to_be_bytes();
    Ok(Vec3::from(rgb.map(srgb::to_linear)))
}

/// Refuses another extension, which would mislabel the file, or replace a model by a slip of the hand.
pub(crate) fn file_ending_in(
    extensions: &'static [&str],
) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let path = PathBuf::from(text);
        let fits = path
            .extension()
            .is_none_or(|given| extensions.iter().any(|&known| given.eq_ignore_ascii_case(known)));
        fits.then_some(path).ok_or_else(|| format!("the name should end in .{}", extensions[0]))
    }
}
