//! The few materials that stand for all of a car's, by how they look in the dark.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use railod_mesh::{Face, TimeOfDay, srgb};

use super::facet::Facet;

/// Less emission than this is lost in moonlight.
const LEAST_EMISSION: f32 = 0.004;
/// With more than this, a surface in daylight is near its full brightness wherever the sun is.
const BRIGHT: f32 = 0.3;
/// Dim surfaces with less of the car's area than this are not worth draws of their own.
const LEAST_DIM_SHARE: f32 = 0.05;
/// A glow that is out by less than this, in stored values, looks the same.
const SAME_GLOW: f32 = 0.04;
/// A night texture whose stored values are within this of the day's is only a darker copy.
const SAME_TEXEL: f32 = 0.1;
/// A facet's two textures are compared at this many points squared.
const TEXELS_A_SIDE: u32 = 4;
/// So much must need a night texture, in square metres of the mean view: about a pixel at 200 m.
const LEAST_NIGHT_AREA: f32 = 0.02;

/// Which material a facet gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finish {
    Dark,
    /// It glows evenly, and daylight still shades it.
    Dim,
    /// Whatever else gives light.
    Bright,
    /// The half-clear sheet that authors lay on the ground. Nothing else is blended.
    Shadow,
}

impl Finish {
    pub(super) const ALL: [Self; 4] = [Self::Dark, Self::Dim, Self::Bright, Self::Shadow];
}

/// How light falls on one finish. Colours are linear.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shading {
    pub(super) color: Vec3,
    pub(super) emissive: Vec3,
    /// A material that has one is not shaded, so its textures can hold any glow.
    pub(super) has_night_texture: bool,
}

impl Shading {
    const DARK: Self = Self { color: Vec3::ONE, emissive: Vec3::ZERO, has_night_texture: false };
    const ANY_GLOW: Self = Self { color: Vec3::ONE, emissive: Vec3::ONE, has_night_texture: true };

    /// What a texel is multiplied by under some light.
    #[inline]
    pub(super) fn under(&self, light: Vec3) -> Vec3 {
        (self.color * light + self.emissive).min(Vec3::ONE)
    }
}

pub(super) struct Finishes([Shading; 4]);

/// A facet's colour and emission, and the most that they come to. That much goes into its texture.
fn strengths(facet: &Facet<'_>) -> [Vec3; 3] {
    let middle = facet.face.fragment(Vec3::splat(1.0 / 3.0), Vec4::ONE, TimeOfDay::Night);
    let unshaded = if middle.material.unlit { middle.color } else { Vec3::ZERO };
    let emission = (middle.emissive + unshaded).max(Vec3::ZERO).min(Vec3::ONE);
    let color = middle.color.max(Vec3::splat(LEAST_EMISSION));
    [color, emission, (color + emission).min(Vec3::ONE)]
}

/// The shading that suits the most of a finish.
fn usual_shading(facets: &[Facet<'_>], finish: Finish) -> Shading {
    let mut areas = BTreeMap::new();
    for facet in facets.iter().filter(|facet| facet.finish == finish) {
        let [color, emission, most] = strengths(facet);
        let bytes = [color, emission].map(|part| (part / most).to_array().map(srgb::to_byte));
        *areas.entry(bytes).or_insert(0.0) += facet.weight;
    }
    let usual = areas.into_iter().max_by(|a, b| f32::total_cmp(&a.1, &b.1));
    usual.map_or(Shading::DARK, |(bytes, _)| {
        let [color, emissive] = bytes.map(|part| part.map(srgb::to_linear).into());
        Shading { color, emissive, has_night_texture: false }
    })
}

/// Whether a facet would look wrong by night with its day texture and this shading.
fn is_odd(facet: &Facet<'_>, shading: Shading) -> bool {
    let [_, emission, most] = strengths(facet);
    !srgb::encode(most * shading.emissive).abs_diff_eq(srgb::encode(emission), SAME_GLOW)
        || changes_by_night(&facet.face)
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
            let [color, emission, _] = strengths(facet).map(Vec3::max_element);
            facet.finish = match emission {
                ..LEAST_EMISSION => Finish::Dark,
                _ if emission < BRIGHT * color => Finish::Dim,
                _ => Finish::Bright,
            };
        }
        let area = |facets: &[Facet<'_>], counts: &dyn Fn(&Facet<'_>) -> bool| -> f32 {
            facets.iter().filter(|facet| counts(facet)).map(|facet| facet.weight).sum()
        };
        let dim = usual_shading(facets, Finish::Dim);
        let is_dim = |facet: &Facet<'_>| facet.finish == Finish::Dim && !is_odd(facet, dim);
        let has_dim = area(facets, &is_dim) >= LEAST_DIM_SHARE * area(facets, &|_| true);
        for facet in facets.iter_mut().filter(|facet| facet.finish == Finish::Dim) {
            if !has_dim || !is_dim(facet) {
                facet.finish = Finish::Bright;
            }
        }
        Self(Finish::ALL.map(|finish| {
            let usual = usual_shading(facets, finish);
            let is_wrong = |facet: &Facet<'_>| facet.finish == finish && is_odd(facet, usual);
            match finish {
                Finish::Dark => Shading::DARK,
                _ if area(facets, &is_wrong) >= LEAST_NIGHT_AREA => Shading::ANY_GLOW,
                _ => usual,
            }
        }))
    }

    pub(super) fn of(&self, finish: Finish) -> Shading {
        self.0[finish as usize]
    }
}
