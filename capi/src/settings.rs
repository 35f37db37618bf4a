//! Presets, their figures, and `options.cfg`.

use std::ffi::c_char;

use railod_world::tiers::{Preset, Settings};
use railod_world::{Options, lodcfg};

use crate::boundary::{Buffer, Enum, Failure, In, Mirror, Out, guard};
use crate::status::RailodStatus;

/// The player's choice of how much detail to give up.
#[repr(u32)]
pub enum RailodPreset {
    Off,
    Balanced,
    Performance,
    LowEnd,
}

impl Mirror for RailodPreset {
    type Rust = Preset;
    const VALUES: &[Preset] = &Preset::ALL;
}

/// A preset's figures, any of which a host may change. All zeros is level of detail off.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RailodSettings {
    /// Without this, everything is at full detail and no other field is read.
    pub enabled: bool,
    /// Multiplies every distance, to see all the levels on a short stretch of track.
    pub test_scale: f32,
    /// A car nearer than this is always at full detail.
    pub full_detail: f32,
    /// Where the interior and the small parts go.
    pub tier1: f32,
    /// Where couplers, gangways and the next-smallest parts go.
    pub tier2: f32,
    /// Where the stand-in replaces the car.
    pub stand_in: f32,
    /// Tier 1 hides a part whose longest edge is under this.
    pub small_part_tier1: f32,
    /// The same for tier 2.
    pub small_part_tier2: f32,
    /// Multiplies the distances of an author's own levels.
    pub custom_scale: f32,
    /// How long a cross-fade lasts. 0 suits a host that cannot dither.
    pub fade_time: f32,
    /// Scenery is hidden below this radius, in pixels.
    pub scenery_min_radius: f32,
    /// Scenery nearer than this is never hidden.
    pub scenery_never_hidden: f32,
    /// Nothing is drawn beyond this. 0 is no cap.
    pub draw_distance_cap: f32,
    /// The mip bias of far textures.
    pub mip_bias: f32,
    /// The longest side of an uploaded texture. 0 is no cap.
    pub texture_size_cap: u32,
}

/// A preset's figures.
#[unsafe(no_mangle)]
pub extern "C" fn railod_settings_of(
    preset: Enum<RailodPreset>,
    result: Out<RailodSettings>,
) -> RailodStatus {
    guard(|| result.set(|| Ok(preset.get()?.settings().map(Into::into).unwrap_or_default())))
}

/// The preset that the bytes of an `options.cfg` name, or off.
#[unsafe(no_mangle)]
pub extern "C" fn railod_options_preset(
    bytes: In<u8>,
    length: usize,
    result: Out<Enum<RailodPreset>>,
) -> RailodStatus {
    guard(|| {
        let name = lodcfg::Options::read(bytes.slice(length)?).value.level_of_detail;
        result.set(|| Ok(Enum::new(name.parse().map_err(Failure::invalid)?)))
    })
}

/// What is wrong with that setting, a line each.
#[unsafe(no_mangle)]
pub extern "C" fn railod_options_messages(
    bytes: In<u8>,
    length: usize,
    text: Out<c_char>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        Buffer::new(text, capacity, count)?
            .lines(lodcfg::Options::read(bytes.slice(length)?).diagnostics)
    })
}

/// Writes both conversions from one list of the fields that need none.
macro_rules! convert {
    ($($field:ident),+) => {
        impl From<Settings> for RailodSettings {
            fn from(settings: Settings) -> Self {
                Self {
                    enabled: true,
                    test_scale: 1.0,
                    draw_distance_cap: settings.draw_distance_cap.unwrap_or(0.0),
                    texture_size_cap: settings.texture_size_cap.unwrap_or(0),
                    $($field: settings.$field),+
                }
            }
        }

        impl RailodSettings {
            pub(crate) fn unscaled(&self) -> Option<Settings> {
                self.enabled.then_some(Settings {
                    draw_distance_cap: Some(self.draw_distance_cap).filter(|&cap| cap > 0.0),
                    texture_size_cap: Some(self.texture_size_cap).filter(|&cap| cap > 0),
                    $($field: self.$field),+
                })
            }
        }
    };
}

convert!(
    full_detail,
    tier1,
    tier2,
    stand_in,
    small_part_tier1,
    small_part_tier2,
    custom_scale,
    fade_time,
    scenery_min_radius,
    scenery_never_hidden,
    mip_bias
);

impl RailodSettings {
    pub(crate) fn scaled(&self) -> Option<Settings> {
        self.options().settings()
    }

    pub(crate) fn options(&self) -> Options {
        let with_scale =
            |own| Options { test_scale: self.test_scale, ..Options::with_settings(own) };
        self.unscaled().map(with_scale).unwrap_or_default()
    }
}
