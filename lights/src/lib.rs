#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

mod budget;
mod candidate;
mod cluster;
mod color;
mod distant;
mod error;
mod flare;
mod frustum;
mod illuminance;
mod light;
mod lists;
mod photometry;
mod prepared;
mod select;
mod shape;
mod spec;
mod volume;

pub use budget::{Budget, Ranking};
pub use candidate::{Candidate, Chosen, LightState};
pub use cluster::{ClusterGrid, ClusterOverflow};
pub use color::{KELVIN_RANGE, Temperature, blackbody};
pub use distant::{DistantLamp, LampSprite};
pub use error::LightError;
pub use flare::{
    BUILT_IN_FLARES, FlareShape, FlareSource, FlareSprite, PlacedSprite, built_in_flare,
};
pub use frustum::Frustum;
pub use glam;
pub use light::Light;
pub use photometry::{
    FALLOFF_POWER, MAX_FLUX, SUN_FLUX, Source, candela_from_lumens, candela_from_lux, falloff,
    lumens_from_candela, lux_from_candela, peak_brightness,
};
pub use prepared::PreparedLight;
pub use select::{FADE_TIME, Selector};
pub use shape::{Cone, LightKind, Shape};
pub use spec::{Caution, LightSpec, Power, Tone};
