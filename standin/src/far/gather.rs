//! Finding what the real car shows through each texel of the far model, from all round.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::{Mat3A, Vec3};
use railod_mesh::{Blend, Camera, Fragment, Lens, Mesh, RenderOptions, render_with, srgb};

use super::layout::Role;
use crate::look::brightness;
use crate::relief::Relief;

/// Rings of views: the elevation in degrees, how many, and how often a train is seen from there.
const RINGS: [(f32, usize, f32); 5] =
    [(0.0, 20, 1.0), (9.0, 14, 1.0), (24.0, 14, 1.0), (50.0, 6, 0.1), (89.0, 1, 0.1)];
/// A surface this far in front of a texel is another part of the car, and hides it.
const HIDING: f32 = 0.4;
/// A card stands for the surfaces up to this far behind it.
const CARD_DEPTH: f32 = 0.6;
/// A fitting's card stands for the surfaces up to this far on either side.
const FITTING_DEPTH: f32 = 1.0;
/// A texel whose views weigh less than this in all was not seen, and its mean would be rounding.
const UNSEEN: f32 = 1e-7;
/// Steps of a normal's height, from level to straight up, at which the light is tabled.
const LIGHT_STEPS: usize = 32;
/// The light is averaged over this many headings.
const HEADINGS: usize = 16;
/// Paint is what was seen divided by the light, which must then be neither nothing nor boundless.
const DIMMEST_LIGHT: f32 = 0.01;
const BRIGHTEST_LIGHT: f32 = 4.0;
/// Added to a normal's weight, so that a black surface still has one.
const LEAST_SHADING: f32 = 0.01;
/// Pixels a side before a view is cropped to the car: twice a survey's cells, for the diagonal.
const LARGEST_VIEW: usize = 2048;
/// A card's back is mostly seen through other things, so a view of it counts for this share.
const CARD_BACK: f32 = 0.3;
/// Under this cosine, one pixel spans too many texels to say anything of them.
const GRAZING: f32 = 0.02;
/// A view that meets another part counts for this share: enough to paint what no view reaches.
const HIDDEN_TRUST: f32 = 0.02;
/// The cosine of 6 degrees, which admits one heading of each ring.
const SQUARE_ON: f32 = 0.995;

/// A point on the far model, and the sums of what was seen there.
pub(super) struct Texel {
    /// Its index in the texture.
    pub(super) index: usize,
    /// The index of its face, and its weights for that face's corners.
    pub(super) face: (usize, [f32; 4]),
    pub(super) position: Vec3,
    pub(super) normal: Vec3,
    pub(super) role: Role,
    pub(super) seen: Seen,
}

/// The mean of what the car shows at a point. Colours are linear.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    /// By day.
    pub(super) color: Vec3,
    /// In the dark.
    pub(super) glow: Vec3,
    /// The shading normal, scaled by how much the light's direction matters there.
    pub(super) normal: Vec3,
}

/// Three vectors that blend alike.
#[derive(Clone, Copy)]
struct Sample(Mat3A);

impl Default for Sample {
    fn default() -> Self {
        Self(Mat3A::ZERO)
    }
}

impl core::ops::Add for Sample {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl core::ops::Mul<f32> for Sample {
    type Output = Self;

    fn mul(self, by: f32) -> Self {
        Self(self.0 * by)
    }
}

#[derive(Default)]
pub(super) struct Seen {
    /// Its columns are a [`Sight`]'s fields, with the colours as stored values.
    sum: Sample,
    weight: f32,
    /// Views that found the car here, less those that found the sky.
    solidity: f32,
}

impl Seen {
    /// The mean look of the car here. The sky has no part in it, so a window shows the saloon alone.
    pub(super) fn look(&self) -> Option<Sight> {
        let Sample(mean) = self.sum * self.weight.recip();
        let [color, glow] = [mean.x_axis, mean.y_axis].map(|stored| srgb::decode(stored.into()));
        (self.weight > UNSEEN).then_some(Sight { color, glow, normal: mean.z_axis.into() })
    }

    pub(super) fn is_solid(&self) -> bool {
        self.solidity > 0.0
    }
}

/// The light on a surface, averaged over every way that the train might head.
pub(super) struct EvenLight([Vec3; 2 * LIGHT_STEPS + 1]);

impl EvenLight {
    pub(super) fn new(light: impl Fn(Vec3) -> Vec3) -> Self {
        Self(core::array::from_fn(|step| {
            let elevation = libm::asinf(step as f32 / LIGHT_STEPS as f32 - 1.0);
            let mean = (0..HEADINGS)
                .map(|heading| {
                    light(Camera::orbit(heading as f32 * TAU / HEADINGS as f32, elevation))
                })
                .sum::<Vec3>()
                / HEADINGS as f32;
            mean.max(Vec3::splat(DIMMEST_LIGHT)).min(Vec3::splat(BRIGHTEST_LIGHT))
        }))
    }

    pub(super) fn on(&self, normal: Vec3) -> Vec3 {
        self.0[(((normal.y + 1.0) * LIGHT_STEPS as f32 + 0.5) as usize).min(2 * LIGHT_STEPS)]
    }
}

pub(super) fn gather(mesh: &Mesh, relief: &Relief<'_>, light: &EvenLight, texels: &mut [Texel]) {
    let views: Vec<(Vec3, f32)> = (RINGS.into_iter())
        .flat_map(|(elevation, count, weight)| {
            (0..count).map(move |step| {
                (Camera::orbit(step as f32 * TAU / count as f32, elevation.to_radians()), weight)
            })
        })
        .collect();
    for (toward, often) in views {
        let lens = Lens::Orthographic(relief.grid.cell.recip());
        let camera = Camera::new(relief.space.centre(), -toward, lens, [LARGEST_VIEW; 2])
            .cropped(relief.space, 1);
        // A glow that is not additive is often a tint that darkens the windows from afar.
        let options = RenderOptions {
            blend: |material| Some(material.blend()).filter(|blend| *blend != Blend::Additive),
            ..RenderOptions::default()
        };
        let frame = render_with(mesh, &camera, options, |fragment: &Fragment<'_>| {
            let (color, glow) =
                (fragment.lit_by(light.on(fragment.normal)), fragment.lit_by(Vec3::ZERO));
            let normal = fragment.normal
                * (brightness(color - glow) + LEAST_SHADING).clamp(0.0, BRIGHTEST_LIGHT);
            let normal = if normal.is_finite() { normal } else { Vec3::ZERO };
            Sample(Mat3A::from_cols(
                srgb::encode(color).into(),
                srgb::encode(glow).into(),
                normal.into(),
            ))
        });
        let project = camera.projector();
        for texel in texels.iter_mut() {
            let cosine = texel.normal.dot(toward);
            let facing =
                if texel.role.is_card() && cosine < 0.0 { -CARD_BACK * cosine } else { cosine };
            if facing <= GRAZING {
                continue;
            }
            let at = project(texel.position);
            let Some(pixel) = camera.pixel(at.truncate()) else { continue };
            let (behind, coverage, seen) =
                (frame.depth[pixel] - at.z, frame.coverage[pixel], &mut texel.seen);
            let weight = often * facing * facing;
            let is_hidden = behind < -HIDING;
            let is_beyond = texel.role.is_card() && behind > CARD_DEPTH;
            let trust = weight * if is_hidden || is_beyond { HIDDEN_TRUST } else { 1.0 };
            seen.sum = seen.sum + frame.values[pixel] * trust;
            seen.weight += coverage * trust;
            seen.solidity += match texel.role {
                // Thin bars move between views and would be outvoted, so only the views square on count.
                Role::RoofGear
                    if is_square_on(texel.normal, toward) && behind.abs() < FITTING_DEPTH =>
                {
                    coverage
                }
                Role::RoofGear => 0.0,
                _ => trust * coverage - weight * (1.0 - coverage),
            };
        }
    }
}

/// Whether a level view faces a card, however the card leans.
fn is_square_on(normal: Vec3, toward: Vec3) -> bool {
    normal.with_y(0.0).normalize_or_zero().dot(toward).abs() > SQUARE_ON
}
