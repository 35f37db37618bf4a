/// The most lumens that one light counts for.
pub const MAX_FLUX: f32 = 200_000.0;

/// The flux that looks as bright as the sun.
pub const SUN_FLUX: f32 = 30_000.0;

/// ln 0.4 / ln 0.6, which leaves 40% of the brightness at 40% of the radius.
pub const FALLOFF_POWER: f32 = 1.793_744_7;

/// A kind of lamp, which fixes how many lumens a watt gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// An incandescent bulb.
    Edison,
    /// A fluorescent tube.
    Fluorescent,
    /// A halogen bulb.
    Halogen,
    /// Light-emitting diodes.
    Led,
    /// A mercury-vapour lamp.
    MercuryVapor,
    /// A metal-halide lamp.
    MetalHalide,
    /// A high-pressure sodium lamp.
    SodiumHigh,
    /// A low-pressure sodium lamp.
    SodiumLow,
}

impl Source {
    /// Every source.
    pub const ALL: [Self; 8] = [
        Self::Edison,
        Self::Fluorescent,
        Self::Halogen,
        Self::Led,
        Self::MercuryVapor,
        Self::MetalHalide,
        Self::SodiumHigh,
        Self::SodiumLow,
    ];

    const fn row(self) -> (&'static str, f32) {
        match self {
            Self::Edison => ("edison", 17.5),
            Self::Fluorescent => ("fluorescent", 75.0),
            Self::Halogen => ("halogen", 24.0),
            Self::Led => ("led", 100.0),
            Self::MercuryVapor => ("mercury-vapor", 65.0),
            Self::MetalHalide => ("metal-halide", 95.0),
            // As Train Simulator NEXT has them. Real lamps are the other way round.
            Self::SodiumHigh => ("sodium-high", 200.0),
            Self::SodiumLow => ("sodium-low", 130.0),
        }
    }

    /// Its word in a file, such as `metal-halide`.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    /// The source with this name, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|source| source.name().eq_ignore_ascii_case(name))
    }

    /// Lumens per watt.
    pub const fn efficacy(self) -> f32 {
        self.row().1
    }

    /// The lumens from this many watts, before the [`MAX_FLUX`] cap.
    pub fn flux(self, watts: f32) -> f32 {
        self.efficacy() * watts
    }
}

/// `flux` between zero and [`MAX_FLUX`]. NaN gives zero.
pub(crate) fn capped(flux: f32) -> f32 {
    if flux > 0.0 { flux.min(MAX_FLUX) } else { 0.0 }
}

/// How bright a light is at its emitter, where 1 is the sun: the fourth root of its share of [`SUN_FLUX`].
pub fn peak_brightness(flux: f32) -> f32 {
    libm::sqrtf(libm::sqrtf(capped(flux) / SUN_FLUX))
}

/// The share of a light's brightness left at a distance. It is zero outside the two radii.
pub fn falloff(distance: f32, inner_radius: f32, radius: f32) -> f32 {
    if distance >= inner_radius.max(0.0) && distance < radius {
        libm::powf(1.0 - distance / radius, FALLOFF_POWER)
    } else {
        0.0
    }
}

/// The intensity of a flux spread over a [solid angle](crate::Cone::solid_angle), in steradians.
pub fn candela_from_lumens(lumens: f32, solid_angle: f32) -> f32 {
    lumens / solid_angle
}

/// The flux of an intensity kept up over a [solid angle](crate::Cone::solid_angle), in steradians.
pub fn lumens_from_candela(candela: f32, solid_angle: f32) -> f32 {
    candela * solid_angle
}

/// The illuminance on a surface that faces a small source.
pub fn lux_from_candela(candela: f32, distance: f32) -> f32 {
    candela / (distance * distance)
}

/// The intensity that gives a facing surface this illuminance.
pub fn candela_from_lux(lux: f32, distance: f32) -> f32 {
    lux * distance * distance
}
