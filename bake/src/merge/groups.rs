//! Which objects are joined with which.
//!
//! A longer stretch saves more draws, but is drawn from further off and for longer. So each object
//! joins the longest in which that shows nothing new. The last resort is those with its own range.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine3A, DVec3, Quat, Vec3};
use railod_mesh::Bounds;
use railod_models::route::{Placed, Visibility};
use rayon::prelude::*;

use super::Subject;
use super::showing::Showing;

/// Each size of stretch, and how far its objects may reach beyond it, in metres.
const STRETCHES: [(f64, f64); 2] = [(400.0, 100.0), (100.0, 50.0)];
/// The rank of a group whose members keep their own ranges.
const EXACT: usize = STRETCHES.len();

/// In the key of an animated part that stands for itself, and so is drawn just when it was.
const ALONE: i64 = -1;

/// Names a group: its rank, two numbers that tell it from others of that rank, and whether it is animated.
type Key = (usize, i64, i64, bool);

/// The groups that one placement can join, from the longest, each with its origin's track position.
pub(super) type Fits = [Option<(Key, f64)>; EXACT + 1];

/// Where a group's file stands: on rail 0, and mostly at the start of a block.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub(super) at: f64,
    pub(super) origin: DVec3,
    pub(super) rotation: Quat,
    /// The same rotation within the rail's frame.
    pub(super) turn: Quat,
    /// From the rail to the origin, for an animated one.
    pub(super) shift: Vec3,
}

impl Anchor {
    /// From an object's space to the group's.
    pub(super) fn transform(&self, placed: &Placed) -> Affine3A {
        let inverse = self.rotation.as_dquat().normalize().inverse();
        let offset = (inverse * (placed.position - self.origin)).as_vec3();
        Affine3A::from_rotation_translation(
            (inverse.as_quat() * placed.rotation).normalize(),
            offset,
        )
    }
}

pub(super) struct Group {
    pub(super) rank: usize,
    pub(super) anchor: Anchor,
    /// Indices of placements.
    pub(super) members: Vec<usize>,
    /// A still object is tied to one block unless the route says otherwise. An animated one is not.
    pub(super) is_animated: bool,
    pub(super) outline: Outline,
}

/// How far a group extends.
pub(super) struct Outline {
    /// The box round its members, in its own space.
    pub(super) bounds: Bounds,
    /// The track that their ranges cover.
    wanted: Option<Range<f64>>,
    /// Each of its files must reach from the first z to the second, to be drawn for long enough.
    pub(super) reach: Option<[f32; 2]>,
    pub(super) showing: Showing,
}

impl Subject<'_> {
    fn anchor(&self, at: f64) -> Anchor {
        // A command past the last would lengthen the line.
        let block = self.route.route.track.block(at.min(self.route.route.track.end()));
        // OpenBVE files an object in space by its mesh's own bounds, as if it were not turned.
        let is_by_space = self.route.route.visibility == Visibility::Space;
        let turn = if is_by_space { block.rail.inverse() } else { Quat::IDENTITY };
        Anchor {
            at: block.start,
            origin: block.position,
            rotation: block.rail * turn,
            turn,
            shift: Vec3::ZERO,
        }
    }

    fn placed(&self, index: usize) -> (&Placed, Bounds) {
        let bounds = self.pieces(index).map_or_else(Bounds::default, |it| it.bounds);
        (&self.route.route.placements[index], bounds)
    }

    /// The track round an animated part's position from which it needs no more than OpenBVE's reach.
    fn animated_range(&self, index: usize) -> Option<Range<f64>> {
        let (at, radius) =
            (self.placed(index).0.at, f64::from(self.pieces(index)?.animated_radius?));
        Some(at - radius..at + radius)
    }

    fn bounds_in(&self, anchor: &Anchor, index: usize) -> Bounds {
        let (placed, bounds) = self.placed(index);
        let transform = anchor.transform(placed);
        Bounds::of(bounds.corners().map(|corner| transform.transform_point3(corner)))
            .unwrap_or(bounds)
    }

    /// The range that OpenBVE gives a file at an anchor.
    fn range_of(&self, anchor: &Anchor, z: Range<f32>) -> Option<Range<f64>> {
        let route = &self.route.route;
        route.visibility.range(route.track.block_length(), anchor.at, z)
    }

    /// By placement, the groups that each candidate can join.
    pub(super) fn fits(&self, candidates: &[usize]) -> Vec<Fits> {
        let placements = &self.route.route.placements;
        // A stretch is anchored where one of its own objects is, which no random command can move.
        let mut anchors = BTreeMap::new();
        for at in candidates.iter().map(|&index| placements[index].at) {
            for (rank, (length, _)) in STRETCHES.into_iter().enumerate() {
                let stretch = (at / length).floor();
                let off = |at: f64| (at - (stretch + 0.5) * length).abs();
                let best: &mut f64 = anchors.entry((rank, stretch as i64)).or_insert(at);
                *best = if off(at) < off(*best) { at } else { *best };
            }
        }
        let is_by_block = self.route.route.visibility == Visibility::Block;
        let fit = |&index: &usize| -> Fits {
            std::array::from_fn(|rank| match STRETCHES.get(rank) {
                None => Some(self.exact_fit(index)).filter(|it| it.2).map(|it| (it.0, it.1)),
                Some(&(length, margin)) => {
                    let stretch = (placements[index].at / length).floor();
                    let (key, anchor) =
                        ((rank, stretch as i64, 0, is_by_block), anchors[&(rank, stretch as i64)]);
                    let limits = stretch * length - margin..(stretch + 1.0) * length + margin;
                    self.can_join(index, anchor, limits).then_some((key, anchor))
                }
            })
        };
        let mut all = vec![[None; EXACT + 1]; placements.len()];
        let found: Vec<_> = candidates.par_iter().map(fit).collect();
        candidates.iter().zip(found).for_each(|(&index, fits)| all[index] = fits);
        all
    }

    /// Whether an object fits a group that stays within some track, and shows nothing new there.
    fn can_join(&self, index: usize, anchor: f64, limits: Range<f64>) -> bool {
        let (anchor, (placed, _)) = (self.anchor(anchor), self.placed(index));
        let within = self.bounds_in(&anchor, index);
        let holds = |range: &Range<f64>| limits.start <= range.start && range.end <= limits.end;
        // The least and the most from where the group will be drawn.
        let showings = match self.route.route.visibility {
            Visibility::Space => {
                return self.animated_range(index).is_none() && limits.contains(&anchor.at);
            }
            Visibility::Block => {
                let radii = [
                    radius_of(within).into(),
                    (limits.end - anchor.at).max(anchor.at - limits.start),
                ];
                let fits = radii[0] <= radii[1] && limits.contains(&anchor.at);
                fits.then(|| radii.map(|radius| Showing::around(anchor.at, radius)))
            }
            Visibility::Extent => {
                (self.range_of(&anchor, within.min.z..within.max.z).filter(holds))
                    .map(|range| [&range, &limits].map(Showing::of_range))
            }
        };
        let (own, reveals) = (self.showing(index), |a: &_, b: &_| self.reveals(index, a, b));
        showings.is_some_and(|[least, most]| {
            placed.range.as_ref().map_or_else(|| !reveals(&least, &own), holds)
                && !reveals(&own, &most)
        })
    }

    /// The group that comes nearest to being drawn just when an object is, its anchor, and whether
    /// that shows nothing new.
    fn exact_fit(&self, index: usize) -> (Key, f64, bool) {
        let (route, (placed, _)) = (&self.route.route, self.placed(index));
        let (anchor, millimetres) =
            (self.anchor(placed.at), |at: f64| (at * 1000.0).round() as i64);
        let (within, is_past) = (self.bounds_in(&anchor, index), placed.at > route.track.end());
        let ranges = self.range_of(&anchor, within.min.z..within.max.z).zip(placed.range.as_ref());
        if self.animated_range(index).is_some() && !is_past {
            ((EXACT, index as i64, ALONE, true), placed.at, true)
        } else if let Some((range, own)) = ranges.filter(|_| !is_past) {
            let range = range.start.min(own.start)..range.end.max(own.end);
            // Short blocks share a range, and the anchor of any of them will do for it.
            let key = (EXACT, millimetres(range.start), millimetres(range.end), false);
            (key, anchor.at, self.looks_same_from(index, &Showing::of_range(&range)))
        } else {
            let is_by_block = route.visibility == Visibility::Block;
            ((EXACT, millimetres(anchor.at), 0, is_by_block), anchor.at, false)
        }
    }

    /// Groups for placements that have to be joined, whatever that saves.
    pub(super) fn last_resort(&self, members: &[usize]) -> Vec<Group> {
        self.groups(members, |index| Some(self.exact_fit(index)).map(|it| (it.0, it.1)))
    }

    fn groups(&self, members: &[usize], fit: impl Fn(usize) -> Option<(Key, f64)>) -> Vec<Group> {
        let mut found = BTreeMap::<Key, (f64, Vec<usize>)>::new();
        for &index in members {
            if let Some((key, anchor)) = fit(index) {
                found.entry(key).or_insert((anchor, Vec::new())).1.push(index);
            }
        }
        let found: Vec<_> = found.into_iter().collect();
        found
            .into_par_iter()
            .map(|(key, (anchor, members))| self.group(key, anchor, members))
            .collect()
    }

    /// Each member in the longest group that it can join.
    pub(super) fn longest_groups(&self, members: &[usize], fits: &[Fits]) -> Vec<Group> {
        self.groups(members, |index| fits[index].into_iter().flatten().next())
    }

    fn group(&self, (rank, _, sort, is_animated): Key, at: f64, members: Vec<usize>) -> Group {
        let mut anchor = self.anchor(at);
        let alone = members.first().copied().filter(|_| sort == ALONE && is_animated);
        if let Some((placed, _)) = alone.map(|index| self.placed(index)) {
            let parts = &self.route.route.objects[placed.object as usize].model.parts;
            let pivot = placed.position + (placed.rotation * parts[0].position).as_dvec3();
            let along = anchor.rotation * anchor.turn.inverse() * Vec3::Z * (at - anchor.at) as f32;
            let shift = anchor.rotation.inverse() * ((pivot - anchor.origin).as_vec3() - along);
            anchor = Anchor { at, origin: pivot, shift, ..anchor };
        }
        let mut outline = self.outline(&anchor, is_animated, None, &members);
        outline.showing = alone.map_or(outline.showing, |index| self.showing(index));
        Group { rank, anchor, members, is_animated, outline }
    }

    /// That of a group with more members.
    pub(super) fn outline_with(&self, group: &Group, members: &[usize]) -> Outline {
        self.outline(&group.anchor, group.is_animated, Some(&group.outline), members)
    }

    fn outline(
        &self,
        anchor: &Anchor,
        is_animated: bool,
        old: Option<&Outline>,
        members: &[usize],
    ) -> Outline {
        let route = &self.route.route;
        let boxes = members.iter().map(|&index| self.bounds_in(anchor, index));
        let bounds = boxes.chain(old.map(|it| it.bounds)).reduce(Bounds::union).unwrap_or_default();
        let ranges = members.iter().filter_map(|&index| {
            let animated = || self.animated_range(index).filter(|_| is_animated);
            route.placements[index].range.clone().or_else(animated)
        });
        let ranges = ranges.chain(old.and_then(|it| it.wanted.clone()));
        let wanted = ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        // A little short, since OpenBVE rounds a range outward.
        let inset = route.track.block_length().min(1.0) / 2.0;
        let reach =
            wanted.clone().filter(|_| is_animated || route.visibility == Visibility::Extent);
        let reach =
            reach.map(|it| [it.start + inset, it.end - inset].map(|at| (at - anchor.at) as f32));
        let [from, to] = reach.unwrap_or_default();
        let showing = match self.range_of(anchor, bounds.min.z.min(from)..bounds.max.z.max(to)) {
            Some(range) if !is_animated => Showing::of_range(&range),
            _ => Showing::around(anchor.at, radius_of(bounds).max(-from).max(to).into()),
        };
        Outline { bounds, wanted, reach, showing }
    }
}

fn radius_of(bounds: Bounds) -> f32 {
    Vec3::length(bounds.min.abs().max(bounds.max.abs()))
}
