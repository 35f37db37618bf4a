//! The player's settings, and the environment variables that override them.

use std::ffi::OsString;
use std::path::PathBuf;

use railod_tiers::{Preset, Settings};

/// How much detail to give up. The default gives up none.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// `OBND_LOD`.
    pub preset: Preset,
    /// A host's own figures, in place of the preset's. `OBND_LOD` beats them.
    pub custom: Option<Settings>,
    /// `OBND_TEST_LOD_SCALE`: multiplies every level-of-detail distance.
    pub test_scale: f32,
    /// `OBND_LOD_DEBUG`: tints each car by its level.
    pub tint: bool,
    /// `OBND_LOD_DUMP`: where [`Depot::write_dump`](crate::Depot::write_dump) lists every car's parts.
    pub dump: Option<PathBuf>,
}

/// An environment variable with a value that means nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} is {value:?}: expected {expected}")]
pub struct BadVariable {
    name: &'static str,
    value: String,
    expected: &'static str,
}

impl Default for Options {
    fn default() -> Self {
        Self::new(Preset::Off)
    }
}

impl Options {
    /// A preset with no debugging aids.
    pub fn new(preset: Preset) -> Self {
        Self { preset, custom: None, test_scale: 1.0, tint: false, dump: None }
    }

    /// A host's own figures, with no debugging aids.
    pub fn with_settings(settings: Settings) -> Self {
        Self { custom: Some(settings), ..Self::new(Preset::Balanced) }
    }

    /// Applies the `OBND_` variables that `lookup` finds, such as `|name| std::env::var_os(name)`.
    ///
    /// An empty variable counts as unset.
    pub fn overridden_by(
        self,
        lookup: impl Fn(&str) -> Option<OsString>,
    ) -> Result<Self, BadVariable> {
        let lookup = |name: &str| lookup(name).filter(|value| !value.is_empty());
        let preset = read(lookup, "OBND_LOD", "off, balanced, performance or lowend", |word| {
            word.parse().ok()
        })?;
        let test_scale =
            read(lookup, "OBND_TEST_LOD_SCALE", "a number above 0, such as 0.2", |word| {
                word.parse().ok().filter(|scale: &f32| *scale > 0.0 && scale.is_finite())
            })?;
        let tint = read(lookup, "OBND_LOD_DEBUG", "1 or 0", |word| match word {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        })?;
        Ok(Self {
            preset: preset.unwrap_or(self.preset),
            custom: self.custom.filter(|_| preset.is_none()),
            test_scale: test_scale.unwrap_or(self.test_scale),
            tint: tint.unwrap_or(self.tint),
            dump: lookup("OBND_LOD_DUMP").map(PathBuf::from).or(self.dump),
        })
    }

    /// The preset's figures at the test scale. `Off` has none.
    pub fn settings(&self) -> Option<Settings> {
        self.detail().settings.map(|settings| settings.scaled(self.test_scale))
    }

    /// Whether edges are worth smoothing, which Performance and Low-end give up.
    pub fn is_anti_aliased(&self) -> bool {
        matches!(self.preset, Preset::Off | Preset::Balanced)
    }

    pub(crate) fn detail(&self) -> Detail {
        let (settings, test_scale) = (self.custom.or(self.preset.settings()), self.test_scale);
        Detail { settings, test_scale, preset: self.custom.is_none().then_some(self.preset) }
    }
}

/// All of the options that a kind of car depends on. `Display` names it in a message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Detail {
    /// Before the test scale.
    pub(crate) settings: Option<Settings>,
    pub(crate) test_scale: f32,
    preset: Option<Preset>,
}

impl std::fmt::Display for Detail {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.preset.map_or("this quality", Preset::name))
    }
}

fn read<T>(
    lookup: impl Fn(&str) -> Option<OsString>,
    name: &'static str,
    expected: &'static str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, BadVariable> {
    let Some(value) = lookup(name) else { return Ok(None) };
    let value = value.to_string_lossy().into_owned();
    parse(&value.trim().to_lowercase()).map(Some).ok_or(BadVariable { name, value, expected })
}
