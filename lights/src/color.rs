use core::ops::RangeInclusive;

use glam::Vec3;

const COOLEST: f32 = 1000.0;
const HOTTEST: f32 = 12_000.0;
const STEP: f32 = 50.0;
const ROWS: usize = ((HOTTEST - COOLEST) / STEP) as usize + 1;

/// The colour temperatures that [`blackbody`] knows.
pub const KELVIN_RANGE: RangeInclusive<f32> = COOLEST..=HOTTEST;

static TABLE: [Vec3; ROWS] = {
    let mut table = [Vec3::ZERO; ROWS];
    let mut row = 0;
    while row < ROWS {
        table[row] = planckian_rgb((COOLEST + STEP * row as f32) as f64);
        row += 1;
    }
    table
};

/// Krystek's rational fit (1985) to the Planckian locus in CIE 1960 (u, v), as linear sRGB.
const fn planckian_rgb(t: f64) -> Vec3 {
    let u = (0.860_117_757 + 1.541_182_54e-4 * t + 1.286_412_12e-7 * t * t)
        / (1.0 + 8.424_202_35e-4 * t + 7.081_451_63e-7 * t * t);
    let v = (0.317_398_726 + 4.228_062_45e-5 * t + 4.204_816_91e-8 * t * t)
        / (1.0 - 2.897_418_16e-5 * t + 1.614_560_53e-7 * t * t);
    let (x, y, z) = (3.0 * u, 2.0 * v, 4.0 - u - 10.0 * v);
    let r = (3.240_969_9 * x - 1.537_383_2 * y - 0.498_610_8 * z).max(0.0);
    let g = (-0.969_243_6 * x + 1.875_967_5 * y + 0.041_555_1 * z).max(0.0);
    let b = (0.055_630_1 * x - 0.203_977_0 * y + 1.056_971_5 * z).max(0.0);
    let largest = r.max(g).max(b);
    Vec3::new((r / largest) as f32, (g / largest) as f32, (b / largest) as f32)
}

/// The colour of a black body, in linear sRGB with its largest channel 1.
///
/// Outside [`KELVIN_RANGE`] it is the colour at the nearer end.
pub fn blackbody(kelvin: f32) -> Vec3 {
    let place = if kelvin > COOLEST { (kelvin.min(HOTTEST) - COOLEST) / STEP } else { 0.0 };
    let row = (place as usize).min(ROWS - 2);
    let color = TABLE[row].lerp(TABLE[row + 1], place - row as f32);
    color / color.max_element()
}

/// A typical colour temperature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Temperature {
    /// 1500 K.
    Candle,
    /// 2800 K, an incandescent bulb.
    Edison,
    /// 3700 K.
    WarmWhite,
    /// 5000 K.
    Office,
    /// 5500 K, the sun in fair weather.
    Midday,
    /// 6500 K, a lightly overcast sky.
    Daylight,
    /// 7500 K, bright fog.
    Fog,
}

impl Temperature {
    /// Every one, from warm to cold.
    pub const ALL: [Self; 7] = [
        Self::Candle,
        Self::Edison,
        Self::WarmWhite,
        Self::Office,
        Self::Midday,
        Self::Daylight,
        Self::Fog,
    ];

    const fn row(self) -> (&'static str, f32) {
        match self {
            Self::Candle => ("candle", 1500.0),
            Self::Edison => ("edison", 2800.0),
            Self::WarmWhite => ("warm-white", 3700.0),
            Self::Office => ("office", 5000.0),
            Self::Midday => ("midday", 5500.0),
            Self::Daylight => ("daylight", 6500.0),
            Self::Fog => ("fog", 7500.0),
        }
    }

    /// Its word in a file, such as `warm-white`.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    /// The temperature with this name, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|temperature| temperature.name().eq_ignore_ascii_case(name))
    }

    /// In kelvin.
    pub const fn kelvin(self) -> f32 {
        self.row().1
    }
}
