//! Joins still parts into one, and parts that share a motion into one each.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{Affine3A, Vec2, Vec3};
use railod_mesh::{Face, Material, Mesh, Vertex, srgb};
use railod_models::{Animation, Inputs, TrainState, VariableSet};
use railod_world::CarKind;

use super::source::{Behaviour, Source};
use crate::viewpoints::pixels_a_metre;

/// A change of state to fewer pixels than this cannot be made out.
const FEWEST_SWITCHED: f32 = 4.0;
/// A moving thing is still there when it is frozen, so it takes more to miss its motion.
const FEWEST_MOVED: f32 = 25.0;
/// What is behind glass and among seats counts for this share of its pixels.
const SHARE_OF_INSIDE: f32 = 0.2;
/// A surface smaller than this, in square metres, may fall between the pixels that look for it.
const LARGEST_UNNOTICED: f32 = 0.01;

/// Vertex colours are rounded to this many stored values, so that a gradient makes few batches.
const TINT_STEP: f32 = 5.0;

/// OpenBVE draws glass once, rather than twice, if its colour is at all clear.
pub(super) const NEARLY_SOLID: f32 = 254.0 / 255.0;

/// Triangles of one material.
#[derive(Clone)]
pub(super) struct Batch {
    pub(super) material: Material,
    pub(super) triangles: Vec<[Vertex; 3]>,
    pub(super) is_inside: bool,
    /// The square metres of it that can show.
    pub(super) seen: f32,
}

/// What will be one part of a baked level.
#[derive(Clone, Default)]
pub(super) struct Group {
    /// The default for all that is still.
    pub(super) animation: Animation,
    pub(super) position: Vec3,
    pub(super) states: Vec<Vec<Batch>>,
    /// The indices of its sources.
    pub(super) members: Vec<usize>,
}

impl Group {
    pub(super) fn shifts_texture(&self) -> bool {
        self.animation.texture_shift.iter().any(Option::is_some)
    }

    pub(super) fn moves(&self) -> bool {
        self.animation.moves()
    }

    pub(super) fn triangles(&self) -> usize {
        let in_state = |state: &Vec<Batch>| state.iter().map(|batch| batch.triangles.len()).sum();
        self.states.iter().map(in_state).max().unwrap_or(0)
    }
}

/// A car's parts as they are needed from one distance on. The first group is still.
pub(super) struct Grouping {
    pub(super) groups: Vec<Group>,
    /// A file of each part that lost a motion or a switch.
    pub(super) frozen: Vec<PathBuf>,
}

/// What a part keeps of its animation, and what is put into its vertices instead.
struct Kept {
    animation: Animation,
    position: Vec3,
    transform: Affine3A,
    uv_shift: Vec2,
}

impl Grouping {
    pub(super) fn of(sources: &[Source], kind: &CarKind, distance: f32) -> Self {
        let behaviours: Vec<_> = sources.iter().map(|it| it.behaviour(kind, distance)).collect();
        let parts = || sources.iter().zip(&behaviours);
        let pixels = |source: &Source, area: f32| {
            let share = if source.is_inside { SHARE_OF_INSIDE } else { 1.0 };
            area * share * pixels_a_metre(distance).powi(2)
        };
        // Small parts that change together are seen together.
        let switches = totals(parts().map(|(source, does)| {
            let formula = source.part.animation.as_ref().and_then(|it| it.state.as_ref());
            (formula, if does.switches { pixels(source, source.seen) } else { 0.0 })
        }));
        let moves = totals(parts().map(|(source, does)| {
            let Kept { animation, position, .. } = kept(source, does, [false, true, false]);
            ((animation, position), pixels(source, does.swept))
        }));

        let still = Group { states: vec![Vec::new()], ..Group::default() };
        let mut grouping = Self { groups: vec![still], frozen: Vec::new() };
        for (index, (source, does)) in parts().enumerate().filter(|(_, (it, _))| it.seen > 0.0) {
            let does_all = [does.switches, does.swept > 0.0, does.shifts_texture];
            let shows = [
                switches[index] >= FEWEST_SWITCHED,
                moves[index] >= FEWEST_MOVED,
                pixels(source, source.seen) >= FEWEST_MOVED,
            ];
            let keeps = [0, 1, 2].map(|which| does_all[which] && shows[which]);
            grouping.frozen.extend(source.file().filter(|_| keeps != does_all));
            let states: Vec<usize> = match keeps[0] {
                true => (0..source.part.states.len()).collect(),
                false => does.pose.state.into_iter().collect(),
            };
            if !states.is_empty() {
                let group = grouping.add(source, kept(source, does, keeps), &states, distance);
                grouping.groups[group].members.push(index);
            }
        }
        grouping.frozen.sort_unstable();
        grouping.frozen.dedup();
        grouping
    }

    /// Returns the index of the group that took it.
    fn add(&mut self, source: &Source, kept: Kept, states: &[usize], distance: f32) -> usize {
        let Kept { animation, position, transform, uv_shift } = kept;
        let is_same = |group: &Group| {
            (&group.animation, group.position, group.states.len())
                == (&animation, position, states.len())
        };
        let place = self.groups.iter().position(is_same).unwrap_or_else(|| {
            self.groups.push(Group {
                animation,
                position,
                states: vec![Vec::new(); states.len()],
                members: Vec::new(),
            });
            self.groups.len() - 1
        });
        // What a moving part hides or shows of itself was tried at too few poses to go by.
        let is_still = place == 0;
        for (batches, &state) in self.groups[place].states.iter_mut().zip(states) {
            let Some(own) = &source.part.states[state] else { continue };
            let mut mesh = Mesh::default();
            mesh.append(&own.mesh, transform, uv_shift);
            for (index, surface) in mesh.surfaces.iter().enumerate() {
                let faces = || mesh.faces_of(surface).filter(|face| face.triangle().is_sound());
                let area: f32 = faces().map(|face| face.area_vector().length()).sum();
                let seen = source.surfaces_seen[state].as_ref().map(|seen| seen[index]);
                if is_still && seen == Some(0.0) && area > LARGEST_UNNOTICED {
                    continue;
                }
                let (material, tinted) =
                    (seen_from(distance, &surface.material), by_tint(&mesh, faces()));
                let seen = seen.unwrap_or(area.min(source.seen)) / tinted.len() as f32;
                batches.extend(tinted.into_iter().map(|(tint, triangles)| {
                    let color = material.color * Vec3::from(tint.map(srgb::to_linear)).extend(1.0);
                    let material = Material { color, ..material.clone() };
                    Batch { material, triangles, is_inside: source.is_inside, seen }
                }));
            }
        }
        place
    }
}

/// Some faces by the mean of their vertices' colours, which a baked texture then holds.
fn by_tint<'a>(
    mesh: &Mesh,
    faces: impl Iterator<Item = Face<'a>>,
) -> BTreeMap<[u8; 3], Vec<[Vertex; 3]>> {
    let mut tinted = BTreeMap::<_, Vec<_>>::new();
    for face in faces {
        let mean = face.indices().into_iter().map(|at| mesh.color(at).color).sum::<Vec3>() / 3.0;
        let rounded = |channel| (f32::from(srgb::to_byte(channel)) / TINT_STEP).round() * TINT_STEP;
        tinted.entry(mean.to_array().map(|it| rounded(it) as u8)).or_default().push(face.corners());
    }
    tinted
}

/// A glow that has stopped fading by a distance is plain glass or light, and can share their draws.
fn seen_from(distance: f32, material: &Material) -> Material {
    // The near end of a car is closer than its middle.
    let has_settled = material.glow.is_some_and(|glow| glow.share_at(distance * 0.4) > 0.98);
    let color = material.color.with_w(material.color.w.min(NEARLY_SOLID));
    if has_settled { Material { glow: None, color, ..material.clone() } } else { material.clone() }
}

/// For each of some keyed amounts, the sum of all that have its key.
fn totals<K: PartialEq>(amounts: impl Iterator<Item = (K, f32)>) -> Vec<f32> {
    let mut sums: Vec<(K, f32)> = Vec::new();
    let place = |(key, amount): (K, f32)| {
        (amount > 0.0).then(|| {
            let place = sums.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
                sums.push((key, 0.0));
                sums.len() - 1
            });
            sums[place].1 += amount;
            place
        })
    };
    let places: Vec<Option<usize>> = amounts.map(place).collect();
    places.into_iter().map(|place| place.map_or(0.0, |place| sums[place].1)).collect()
}

/// Leaves as little as it can in the animation and the position, so that more parts share them.
fn kept(source: &Source, does: &Behaviour, [switch, motion, shift]: [bool; 3]) -> Kept {
    let (part, pose) = (&source.part, &does.pose);
    let mut kept = Kept {
        animation: Animation::default(),
        position: Vec3::ZERO,
        transform: pose.transform,
        uv_shift: if shift { Vec2::ZERO } else { pose.uv_shift },
    };
    let Some(own) = part.animation.as_deref() else { return kept };
    let animation = &mut kept.animation;
    animation.state = own.state.clone().filter(|_| switch);
    animation.texture_shift = if shift { own.texture_shift.clone() } else { Default::default() };
    if motion && does.turns {
        (animation.translate, animation.rotate) = (own.translate.clone(), own.rotate.clone());
        (animation.damping, animation.scale) = (own.damping, own.scale.clone());
        // Wheels on one axle turn about one line.
        let axes: Vec<_> = own.rotate.iter().flatten().map(|it| it.direction.as_vec3()).collect();
        let along = match axes[..] {
            [axis] if own.scale.iter().all(Option::is_none) && axis.abs().max_element() == 1.0 => {
                part.position.project_onto(axis)
            }
            _ => Vec3::ZERO,
        };
        (kept.position, kept.transform) =
            (part.position - along, Affine3A::from_translation(along));
    } else if motion {
        let (state, mut offset) = (TrainState::default(), part.position);
        for (slot, channel) in animation.translate.iter_mut().zip(&own.translate) {
            match channel {
                Some(fixed) if fixed.formula.is_constant() => {
                    let metres = fixed.formula.evaluate(&Inputs::new(&state));
                    offset += (fixed.direction * metres).as_vec3();
                }
                _ => slot.clone_from(channel),
            }
        }
        kept.transform.translation = offset.into();
    }
    if animation.formulas().next().is_some() {
        animation.refresh = own.refresh;
    }
    // The camera is measured from the part's own position.
    if animation.reads().meets(VariableSet::CAMERA) {
        kept.transform = Affine3A::from_translation(kept.position - part.position) * kept.transform;
        kept.position = part.position;
    }
    kept
}
