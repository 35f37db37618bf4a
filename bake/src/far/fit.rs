//! Correcting the tiles' colours until the model's pictures match the car's.
//!
//! A pixel is the mean of the texels under it, so each view is a sparse linear map. The maps are
//! solved together by spreading each pixel's error back over its texels, a few times.

use glam::{Vec2, Vec3, Vec3A};
use railod_mesh::{Mesh, TimeOfDay, srgb};
use rayon::prelude::*;

use super::card::Card;
use super::finish::{Finish, Shading};
use super::pages::Pages;
use super::paint::{Tile, texel_at};
use super::views::{SAMPLES, View, Views, even_sky, pixels};

/// A texel's painted colour counts like this many samples, which steadies those that few views see.
const DOUBT: f32 = 1.0;
/// Little is gained after this many.
const STEPS: usize = 10;

/// What one view reads, and how wrong it is.
struct Map {
    /// For each pixel, the car less the model.
    errors: Vec<Vec3>,
    reads: Vec<Read>,
}

/// One sample of a pixel.
struct Read {
    pixel: u32,
    /// Counted through all the tiles.
    texel: u32,
    /// How much the light there passes on of a change to the texel.
    gain: f32,
}

struct Model<'a> {
    mesh: Mesh,
    cards: &'a [Card],
    tiles: &'a [Tile],
    triangles: Vec<(usize, Shading)>,
    /// Where each tile's texels start.
    starts: Vec<usize>,
}

impl Model<'_> {
    fn map(&self, view: &View, time: TimeOfDay) -> Map {
        let (sky, camera) = (even_sky(time), &view.camera);
        let frame = sky.render(&self.mesh, camera);
        let gain = |&(card, shading): &(usize, Shading)| {
            // Without a night texture, the day's has to serve. A shadow is as true as it can be.
            let is_fitted = self.cards[card].finish != Finish::Shadow
                && (time == TimeOfDay::Day || shading.has_night_texture);
            let light = shading.under(sky.light(self.tiles[card].normals[0]));
            is_fitted.then(|| srgb::encode(light).element_sum() / 3.0)
        };
        let gains: Vec<Option<f32>> = self.triangles.iter().map(gain).collect();
        let width = frame.size[0];
        let read = |(sample, triangle): (usize, &Option<u32>)| {
            let triangle = (*triangle)? as usize;
            let (gain, card) = (gains[triangle]?, self.triangles[triangle].0);
            let (x, y, size) = (sample % width, sample / width, self.tiles[card].size);
            let (start, along) = camera.ray(Vec2::new(x as f32, y as f32) + 0.5);
            let point = camera.position.as_vec3() + start + along * frame.depth[sample];
            let place = self.cards[card].place(point);
            Some(Read {
                pixel: (y / SAMPLES * (width / SAMPLES) + x / SAMPLES) as u32,
                texel: (self.starts[card] + texel_at(place.truncate(), size)) as u32,
                gain,
            })
        };
        let reads = frame.triangle.iter().enumerate().filter_map(read).collect();
        let pairs = view.pixels(time).iter().zip(pixels(frame, time));
        Map { errors: pairs.map(|(car, model)| car - model).collect(), reads }
    }
}

/// Moves `colors` to where the maps' errors are least.
fn solve(maps: &[Map], colors: &mut [Vec3]) {
    let mut weights = vec![DOUBT; colors.len()];
    for read in maps.iter().flat_map(|map| &map.reads) {
        weights[read.texel as usize] += read.gain * read.gain;
    }
    let share = 1.0 / (SAMPLES * SAMPLES) as f32;
    let mut changes = vec![Vec3A::ZERO; colors.len()];
    for _ in 0..STEPS {
        let mut pulls: Vec<Vec3A> = changes.iter().map(|change| change * -DOUBT).collect();
        for map in maps {
            let mut errors: Vec<Vec3A> = map.errors.iter().map(|&error| error.into()).collect();
            for read in &map.reads {
                errors[read.pixel as usize] -= changes[read.texel as usize] * (read.gain * share);
            }
            for read in &map.reads {
                pulls[read.texel as usize] += errors[read.pixel as usize] * read.gain;
            }
        }
        for (texel, change) in changes.iter_mut().enumerate() {
            let color = Vec3A::from(colors[texel]);
            *change = (*change + pulls[texel] / weights[texel]).max(-color).min(1.0 - color);
        }
    }
    colors.iter_mut().zip(changes).for_each(|(color, change)| *color += Vec3::from(change));
}

fn colors(tile: &mut Tile, time: TimeOfDay) -> &mut [Vec3] {
    if time == TimeOfDay::Day { &mut tile.day } else { &mut tile.night }
}

pub(super) fn fit(tiles: &mut [Tile], cards: &[Card], pages: &Pages<'_>, views: &Views) {
    let mut count = 0;
    let start = |tile: &Tile| {
        count += tile.day.len();
        count - tile.day.len()
    };
    let starts = tiles.iter().map(start).collect();
    let model =
        Model { mesh: pages.mesh(tiles), cards, tiles, triangles: pages.triangles(), starts };
    let has_night = model.triangles.iter().any(|(_, shading)| shading.has_night_texture);
    let maps = [TimeOfDay::Day, TimeOfDay::Night].map(|time| {
        let is_wanted =
            |view: &&View| !view.pixels(time).is_empty() && (has_night || time == TimeOfDay::Day);
        (
            time,
            views
                .all
                .par_iter()
                .filter(is_wanted)
                .map(|view| model.map(view, time))
                .collect::<Vec<_>>(),
        )
    });
    for (time, maps) in maps.into_iter().filter(|(_, maps)| !maps.is_empty()) {
        let mut all: Vec<Vec3> =
            tiles.iter_mut().flat_map(|tile| colors(tile, time).to_vec()).collect();
        solve(&maps, &mut all);
        tiles
            .iter_mut()
            .flat_map(|tile| colors(tile, time))
            .zip(all)
            .for_each(|(old, new)| *old = new);
    }
}
