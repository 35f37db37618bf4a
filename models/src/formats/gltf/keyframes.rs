//! The file's animations, and where they put a node at any time.

use glam::{Affine3A, Vec4};
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked;
use hashbrown::HashMap;

use super::buffers::Buffers;
use super::tree::{Local, Tree, local_transform, rotation};
use crate::Diagnostic;

struct Track {
    property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// For a spline, a tangent on each side of each value.
    values: Vec<Vec4>,
}

/// One animation.
pub(super) struct Clip<'a> {
    /// Its place in the file.
    pub(super) index: usize,
    pub(super) name: &'a str,
    pub(super) seconds: f32,
    /// By the index of their node in the file.
    tracks: HashMap<usize, Vec<Track>>,
}

impl<'a> Clip<'a> {
    pub(super) fn all(buffers: &Buffers<'a>) -> Result<Vec<Self>, Diagnostic> {
        let document = buffers.document;
        let read = |(index, animation): (usize, &'a gltf::json::Animation)| {
            let name = animation.name.as_deref().unwrap_or_default();
            let mut clip = Self { index, name, seconds: 0.0, tracks: HashMap::new() };
            for channel in &animation.channels {
                let sampler =
                    document.item(&animation.samplers, channel.sampler.value(), "sampler")?;
                let times = buffers.floats::<1>(sampler.input.value())?.into_flattened();
                let finite = times.iter().copied().filter(|time| time.is_finite());
                clip.seconds = finite.fold(clip.seconds, f32::max);
                let (Checked::Valid(property), Checked::Valid(interpolation)) =
                    (channel.target.path, sampler.interpolation)
                else {
                    continue;
                };
                if property == Property::MorphTargetWeights {
                    continue;
                }
                let values = buffers.floats(sampler.output.value())?;
                let each = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
                if times.is_empty() || values.len() != each * times.len() {
                    let why = "a channel's values do not match its times";
                    return Err(document.error(format_args!("animation {index}: {why}")));
                }
                let values = values.into_iter().map(Vec4::from).collect();
                let tracks: &mut Vec<Track> =
                    clip.tracks.entry(channel.target.node.value()).or_default();
                tracks.retain(|known| known.property != property);
                tracks.push(Track { property, interpolation, times, values });
            }
            Ok(clip)
        };
        document.root.animations.iter().enumerate().map(read).collect()
    }

    /// The nodes whose tracks change over time, by their indices in the file.
    pub(super) fn moved(&self) -> impl Iterator<Item = usize> {
        let changes = |track: &Track| track.values.iter().any(|value| *value != track.values[0]);
        self.tracks.iter().filter(move |(_, tracks)| tracks.iter().any(changes)).map(|it| *it.0)
    }

    /// The times of the keys that bear on a node of the tree.
    pub(super) fn keys(&self, tree: &Tree, node: usize) -> Vec<&[f32]> {
        let tracks = tree.lineage(Some(node)).filter_map(|placed| self.tracks.get(&placed.index));
        tracks.flatten().map(|track| &track.times[..]).collect()
    }

    /// From the space of a node of the tree to the model's.
    pub(super) fn transform(&self, tree: &Tree, node: usize, time: f32) -> Affine3A {
        let own = tree.lineage(Some(node)).map(|placed| {
            let Some(tracks) = self.tracks.get(&placed.index) else {
                return local_transform(placed.node);
            };
            let mut local = Local::of(placed.node);
            for track in tracks {
                match (track.property, track.at(time)) {
                    (Property::Translation, value) => local.translation = value.truncate(),
                    (Property::Rotation, value) => local.rotation = rotation(value.into()),
                    (_, value) => local.scale = value.truncate(),
                }
            }
            local.transform()
        });
        tree.base * own.fold(Affine3A::IDENTITY, |below, above| above * below)
    }
}

impl Track {
    fn at(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        let value = |at: usize| self.values[at];
        match self.interpolation {
            Interpolation::Step => value(from),
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(value(from).into()).slerp(rotation(value(to).into()), t).into()
            }
            Interpolation::Linear => value(from).lerp(value(to), t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (value(3 * from + 2) * span, value(3 * to) * span);
                value(3 * from + 1).lerp(value(3 * to + 1), t * t * (3.0 - 2.0 * t))
                    + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t)
            }
        }
    }
}
