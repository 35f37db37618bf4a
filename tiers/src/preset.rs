use core::{fmt, str::FromStr};

/// The player's choice of how much detail to give up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Preset {
    /// Everything at full detail.
    #[default]
    Off,
    /// Changes that are hard to see.
    Balanced,
    /// Nearer changes, and a capped draw distance.
    Performance,
    /// The nearest changes, and capped textures too.
    LowEnd,
}

/// One preset's figures. Distances and sizes are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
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
    /// Tier 2 hides a part whose longest edge is under this.
    pub small_part_tier2: f32,
    /// Multiplies the distances of an author's own levels.
    pub custom_scale: f32,
    /// How long a cross-fade lasts, in seconds: at most [`DWELL`](crate::DWELL).
    pub fade_time: f32,
    /// Scenery is hidden below this on-screen radius, in pixels.
    pub scenery_min_radius: f32,
    /// Scenery nearer than this is never hidden.
    pub scenery_never_hidden: f32,
    /// Nothing is drawn beyond this.
    pub draw_distance_cap: Option<f32>,
    /// The mip bias of far textures.
    pub mip_bias: f32,
    /// The longest side of an uploaded texture, in pixels.
    pub texture_size_cap: Option<u32>,
}

pub(crate) const BALANCED: Settings = Settings {
    full_detail: 60.0,
    tier1: 120.0,
    tier2: 300.0,
    stand_in: 700.0,
    small_part_tier1: 0.5,
    small_part_tier2: 1.0,
    custom_scale: 1.0,
    fade_time: 0.35,
    scenery_min_radius: 1.0,
    scenery_never_hidden: 300.0,
    draw_distance_cap: None,
    mip_bias: 0.0,
    texture_size_cap: None,
};

const PERFORMANCE: Settings = Settings {
    full_detail: 40.0,
    tier1: 70.0,
    tier2: 160.0,
    stand_in: 350.0,
    small_part_tier1: 0.8,
    small_part_tier2: 1.2,
    custom_scale: 0.6,
    fade_time: 0.30,
    scenery_min_radius: 2.0,
    scenery_never_hidden: 200.0,
    draw_distance_cap: Some(1000.0),
    mip_bias: 0.5,
    texture_size_cap: None,
};

const LOW_END: Settings = Settings {
    full_detail: 30.0,
    tier1: 45.0,
    tier2: 100.0,
    stand_in: 200.0,
    small_part_tier1: 1.0,
    small_part_tier2: 1.2,
    custom_scale: 0.4,
    fade_time: 0.25,
    scenery_min_radius: 3.0,
    scenery_never_hidden: 150.0,
    draw_distance_cap: Some(700.0),
    mip_bias: 1.0,
    texture_size_cap: Some(2048),
};

impl Preset {
    /// Every preset, from the most detail to the least.
    pub const ALL: [Self; 4] = [Self::Off, Self::Balanced, Self::Performance, Self::LowEnd];

    /// The word for this preset in `options.cfg`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Balanced => "balanced",
            Self::Performance => "performance",
            Self::LowEnd => "lowend",
        }
    }

    /// The preset's figures. `Off` has none.
    pub const fn settings(self) -> Option<Settings> {
        match self {
            Self::Off => None,
            Self::Balanced => Some(BALANCED),
            Self::Performance => Some(PERFORMANCE),
            Self::LowEnd => Some(LOW_END),
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Preset {
    type Err = UnknownPreset;

    /// Reads a preset's [name](Self::name), in any case.
    fn from_str(word: &str) -> Result<Self, UnknownPreset> {
        let named = |preset: &Self| preset.name().eq_ignore_ascii_case(word.trim());
        Self::ALL.into_iter().find(named).ok_or(UnknownPreset)
    }
}

/// A word that names no [`Preset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownPreset;

impl fmt::Display for UnknownPreset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("expected off, balanced, performance or lowend")
    }
}

impl core::error::Error for UnknownPreset {}

impl Settings {
    /// Multiplies every distance, to see all the levels on a short stretch of track.
    ///
    /// A factor that is not positive and finite counts as 1.
    #[must_use]
    pub fn scaled(self, test_scale: f32) -> Self {
        let scale = |distance| scale_distance(distance, usable_scale(test_scale));
        Self {
            full_detail: scale(self.full_detail),
            tier1: scale(self.tier1),
            tier2: scale(self.tier2),
            stand_in: scale(self.stand_in),
            scenery_never_hidden: scale(self.scenery_never_hidden),
            draw_distance_cap: self.draw_distance_cap.map(scale),
            ..self
        }
    }

    /// The sizes under which parts go at tiers 1 and 2, as `railod-classify` takes them.
    pub fn small_parts(&self) -> [f32; 2] {
        [self.small_part_tier1, self.small_part_tier2]
    }

    /// The mip bias at a distance: zero inside the full-detail distance, all of it from tier 1.
    pub fn mip_bias_at(&self, distance: f32) -> f32 {
        if distance >= self.tier1 {
            self.mip_bias
        } else if distance > self.full_detail {
            self.mip_bias * (distance - self.full_detail) / (self.tier1 - self.full_detail)
        } else {
            0.0
        }
    }

    /// How many times to halve a texture so that it fits the size cap.
    pub fn texture_halvings(&self, width: u32, height: u32) -> u32 {
        let cap = self.texture_size_cap.unwrap_or(u32::MAX).max(1);
        (0..u32::BITS).take_while(|halvings| width.max(height) >> halvings > cap).count() as u32
    }
}

pub(crate) fn usable_scale(scale: f32) -> f32 {
    if scale > 0.0 && scale.is_finite() { scale } else { 1.0 }
}

/// The product to the nearest millimetre, so that 200 x 0.6 ties with 120.
pub(crate) fn scale_distance(distance: f32, scale: f32) -> f32 {
    let millimetres = libm::round(f64::from(distance) * f64::from(scale) * 1000.0);
    ((millimetres / 1000.0) as f32).min(f32::MAX)
}
