//! The few materials that stand for all of a car's, by how they look in the dark.

use glam::{Vec3, Vec4};
use railod_mesh::{Face, TimeOfDay, srgb};

use super::facet::Facet;

/// Less emission than this is lost in moonlight.
const LEAST_EMISSION: f32 = 0.004;
/// With more than this, a surface in daylight is near its full brightness wherever the sun is.
const BRIGHT: f32 = 0.3;
/// Dim surfaces with less of the car's area than this are not worth draws of their own.
const LEAST_DIM_SHARE: f32 = 0.05;
/// Emission this far from its material's, in stored values, needs a night texture to put it right.
const SAME_EMISSION: f32 = 0.04;
/// A night texture whose stored values are within this of the day's is only a darker copy.
const SAME_TEXEL: f32 = 0.1;
/// A facet's two textures are compared at this many points squared.
const TEXELS_A_SIDE: u32 = 4;
/// So much must need a night texture, in square metres of the mean view: about a pixel at 200 m.
const LEAST_NIGHT_AREA: f32 = 0.02;
/// The same for surfaces that give no light, on which it hardly shows.
const LEAST_DARK_NIGHT_AREA: f32 = 0.5;

/// Which material a facet gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finish {
    Dark,
    Dim,
    Bright,
    /// The half-clear sheet that authors lay on the ground. Nothing else is blended.
    Shadow,
}

impl Finish {
    pub(super) const ALL: [Self; 4] = [Self::Dark, Self::Dim, Self::Bright, Self::Shadow];
}

/// How one finish looks in the dark.
#[derive(Clone, Copy, Debug)]
pub(super) struct NightLook {
    /// The most of any of its facets, since a texture can only darken it.
    pub(super) emissive: Vec3,
    pub(super) has_night_texture: bool,
}

pub(super) struct Finishes([NightLook; 4]);

/// A facet's emission once its colour has been multiplied into its texture: by its strongest channel,
/// which sets how much daylight shades it, and by each channel, which is exact.
fn emissions(facet: &Facet<'_>) -> [Vec3; 2] {
    let middle = facet.face.fragment(Vec3::splat(1.0 / 3.0), Vec4::ONE, TimeOfDay::Night);
    let full = middle.color.max(middle.emissive).max(Vec3::splat(LEAST_EMISSION));
    [middle.emissive / full.max_element(), middle.emissive / full]
        .map(|share| if share.is_finite() { share.max(Vec3::ZERO) } else { Vec3::ZERO })
}

fn emission(facet: &Facet<'_>) -> Vec3 {
    emissions(facet)[0]
}

fn changes_by_night(face: &Face<'_>) -> bool {
    let changes = |at| {
        !face.texel(at, TimeOfDay::Day).abs_diff_eq(face.texel(at, TimeOfDay::Night), SAME_TEXEL)
    };
    face.material.night.is_some() && Face::spread(TEXELS_A_SIDE).any(changes)
}

impl Finishes {
    /// Gives each facet its finish.
    pub(super) fn sort(facets: &mut [Facet<'_>]) -> Self {
        for facet in facets.iter_mut().filter(|facet| facet.finish != Finish::Shadow) {
            facet.finish = match emission(facet).max_element() {
                ..LEAST_EMISSION => Finish::Dark,
                ..BRIGHT => Finish::Dim,
                _ => Finish::Bright,
            };
        }
        let dim = facets.iter().filter(|facet| facet.finish == Finish::Dim);
        let all: f32 = facets.iter().map(|facet| facet.weight).sum();
        if dim.map(|facet| facet.weight).sum::<f32>() < LEAST_DIM_SHARE * all {
            let dim = facets.iter_mut().filter(|facet| facet.finish == Finish::Dim);
            dim.for_each(|facet| facet.finish = Finish::Bright);
        }
        Self(Finish::ALL.map(|finish| {
            let own = || facets.iter().filter(|facet| facet.finish == finish && facet.weight > 0.0);
            let (emissive, least) = match finish {
                Finish::Dark => (Vec3::ZERO, LEAST_DARK_NIGHT_AREA),
                _ => (own().map(emission).fold(Vec3::ZERO, Vec3::max), LEAST_NIGHT_AREA),
            };
            let glows_otherwise = |facet: &Facet<'_>| {
                finish != Finish::Dark
                    && !srgb::encode(emissions(facet)[1])
                        .abs_diff_eq(srgb::encode(emissive), SAME_EMISSION)
            };
            let odd = own().filter(|facet| glows_otherwise(facet) || changes_by_night(&facet.face));
            let area: f32 = odd.map(|facet| facet.weight).sum();
            NightLook { emissive, has_night_texture: area >= least }
        }))
    }

    pub(super) fn of(&self, finish: Finish) -> NightLook {
        self.0[finish as usize]
    }
}
