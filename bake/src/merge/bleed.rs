//! How much of a driver's view would show a texture's neighbours, if it lay on a page.
//!
//! OpenBVE makes mip maps down to one texel, and by default filters along no slant. Ground and track
//! soon reach levels that no border could keep apart, while a sign or a tree never does.

use std::collections::{BTreeMap, HashSet};
use std::f32::consts::FRAC_PI_4;

use glam::{Mat2, Vec2, Vec3Swizzles};
use railod_mesh::Vertex;
use rayon::prelude::*;

use super::Subject;
use super::pieces::Paints;

const SCREEN: [u32; 2] = [1280, 720];
/// An object is looked at from these distances before it, each of which stands for this share of itself.
const DISTANCES: ([f64; 6], f32) = ([10.0, 20.0, 40.0, 80.0, 160.0, 320.0], 0.7);
/// A texture is in use for this many metres round each object that shows it.
const IN_USE: f64 = 300.0;
/// So many placements of an object, and triangles of a piece, stand for the rest.
const MOST_SAMPLED: [usize; 2] = [24, 48];
const LEVELS: usize = 14;

/// The pixels that one coat covers at each mip level, summed over metres of track.
#[derive(Clone, Default)]
pub(super) struct Coverage {
    by_level: [f32; LEVELS],
    /// The routes and stretches in which it is used.
    pub(super) stretches: HashSet<(usize, i64)>,
}

impl Coverage {
    /// The wrong pixels in an average view that shows it, if it is a patch of this size. Along an axis
    /// whose size is infinite, nothing can bleed.
    pub(super) fn bleeding(&self, size: Vec2, border: f32) -> f32 {
        let wrong = self.by_level.iter().zip(0..).map(|(pixels, level)| {
            let span = 2_f32.powi(level);
            let kept = 1.0 - Vec2::splat((span - border).max(0.0)) / (size + span);
            pixels * (1.0 - kept.element_product())
        });
        wrong.sum::<f32>() / (self.stretches.len().max(1) as f32 * IN_USE as f32)
    }
}

/// One for each coat, from the placements that are to be joined.
pub(super) fn coverages(paints: &Paints, uses: &[(&Subject, &[usize])]) -> Vec<Coverage> {
    let mut all = vec![Coverage::default(); paints.coats.len()];
    for (number, &(subject, members)) in uses.iter().enumerate() {
        let placements = &subject.route.route.placements;
        let mut by_object = BTreeMap::<u32, Vec<usize>>::new();
        members.iter().for_each(|&it| by_object.entry(placements[it].object).or_default().push(it));
        let by_object: Vec<_> = by_object.into_values().collect();
        let measured: Vec<_> =
            by_object.par_iter().map(|own| measure(subject, paints, own)).collect();
        for (own, measured) in by_object.iter().zip(measured) {
            let mut stretches: Vec<_> =
                own.iter().map(|&it| (number, (placements[it].at / IN_USE) as i64)).collect();
            stretches.dedup();
            for (coat, by_level) in measured {
                all[coat].by_level.iter_mut().zip(by_level).for_each(|(sum, own)| *sum += own);
                all[coat].stretches.extend(&stretches);
            }
        }
    }
    all
}

/// Every so many of some things, each with how many it stands for.
fn sampled<T>(all: &[T], most: usize) -> impl Iterator<Item = (&T, f32)> {
    // An odd step does not fall in with pairs of triangles, or of tracks.
    let step = all.len().div_ceil(most).max(1) | 1;
    all.iter().step_by(step).map(move |it| (it, all.len() as f32 / all.len().div_ceil(step) as f32))
}

/// For some placements of one object. What hides them is not counted.
fn measure(subject: &Subject, paints: &Paints, own: &[usize]) -> Vec<(usize, [f32; LEVELS])> {
    let placements = &subject.route.route.placements;
    let Some(pieces) = &subject.pieces[placements[own[0]].object as usize] else {
        return Vec::new();
    };
    let mut found: Vec<_> =
        pieces.joined.iter().chain(&pieces.glows).map(|it| (it.coat, [0.0; LEVELS])).collect();
    for (placed, copies) in
        sampled(own, MOST_SAMPLED[0]).map(|(&it, copies)| (&placements[it], copies))
    {
        for distance in DISTANCES.0 {
            let camera = subject.route.camera(placed.at - distance, FRAC_PI_4, SCREEN);
            let (origin, volume) = (camera.relative(placed.position), camera.volume());
            let project = |vertex: &Vertex| {
                let (screen, depth) = volume.project(origin + placed.rotation * vertex.position);
                (screen * camera.size.as_vec2() / 2.0).extend(depth)
            };
            for (piece, (_, by_level)) in pieces.joined.iter().zip(&mut found) {
                let Some(size) = paints.coats[piece.coat].paint.size() else { continue };
                for (corners, triangles) in sampled(&piece.triangles, MOST_SAMPLED[1]) {
                    let [a, b, c] = corners.each_ref().map(project);
                    let on_screen = Mat2::from_cols((b - a).xy(), (c - a).xy());
                    let is_front = on_screen.determinant() < 0.0 || piece.material.two_sided;
                    let half = camera.size.as_vec2() / 2.0;
                    let (min, max) = (a.min(b).min(c), a.max(b).max(c));
                    let seen = (max.xy().min(half) - min.xy().max(-half)).max(Vec2::ZERO);
                    let pixels = (on_screen.determinant().abs() / 2.0).min(seen.element_product());
                    if !is_front || min.z < 1.0 || pixels < 1e-3 {
                        continue;
                    }
                    let [a, b, c] = corners.map(|corner| corner.uv * size);
                    let steps = Mat2::from_cols(b - a, c - a) * on_screen.inverse();
                    let span = steps.x_axis.length().max(steps.y_axis.length()).max(1.0);
                    by_level[(span.log2().round() as usize).min(LEVELS - 1)] +=
                        pixels * triangles * copies * distance as f32 * DISTANCES.1;
                }
            }
        }
    }
    found
}
