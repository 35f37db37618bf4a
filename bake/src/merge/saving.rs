//! Keeps the groups that save draws, and joins those that save more together.

use std::collections::HashMap;
use std::ops::Range;

use railod_models::route::Visibility;
use rayon::prelude::*;

use super::groups::{Fits, Group, Outline};
use super::join::{Joiner, Tally};
use super::showing::Showing;

/// A group is tried with this many on each side of it along the line.
const NEIGHBOURS: usize = 48;
/// And joins the first of this many, by what they would save, in which it shows nothing new.
const MOST_TRIED: usize = 6;
/// Metres of track from which a group may be drawn. Longer, it would give a graphics card several
/// times the triangles that it can show.
const LONGEST_SHOWING: f64 = 1700.0;

/// By direction and stand, how many more draws the copy takes than the original.
type Growth = [Vec<i64>; 2];

struct Entry {
    group: Group,
    tally: Tally,
    draws: i64,
    /// Whether its files serve elsewhere too, as they no longer would if it changed.
    is_shared: bool,
}

impl Joiner<'_> {
    /// The groups for some placements. No view takes more draws with them than without.
    pub(super) fn groups(&self, members: &[usize], fits: Vec<Fits>) -> Vec<Group> {
        let (mut entries, mut growth) = self.never_dearer(members, fits);
        let middle = |entry: &Entry| {
            let Range { start, end } = entry.group.outline.showing.0[0];
            start + end
        };
        entries.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        let mut order: Vec<_> = (0..entries.len()).filter(|&it| !entries[it].is_shared).collect();
        order.sort_by_key(|&it| entries[it].draws);
        for guest in order {
            self.absorb(guest, &mut entries, &mut growth);
        }
        entries.retain(|it| it.draws < it.group.members.iter().map(|&it| self.own_draws(it)).sum());
        entries.into_iter().map(|it| it.group).collect()
    }

    fn own_draws(&self, index: usize) -> i64 {
        self.subject.pieces(index).map_or(0, |it| it.draws as i64)
    }

    /// Each member in the longest group that it can join, unless that makes some view dearer.
    fn never_dearer(&self, members: &[usize], mut fits: Vec<Fits>) -> (Vec<Entry>, Growth) {
        let (subject, stands) = (self.subject, &self.subject.stands);
        let saved = |&index: &usize| (subject.showing(index), -self.own_draws(index));
        loop {
            let entry = |group: Group| {
                let tally = self.tally(&group.members);
                Entry { draws: self.draws(&tally) as i64, group, tally, is_shared: false }
            };
            let mut entries: Vec<_> =
                subject.longest_groups(members, &fits).into_par_iter().map(entry).collect();
            let growth =
                stands.profile(entries.iter().flat_map(|Entry { group, draws, .. }| {
                    group.members.iter().map(saved).chain([(group.outline.showing.clone(), *draws)])
                }));
            let is_bad = |Entry { group, draws, .. }: &&Entry| {
                let adds_at = |way: usize, stand: usize| {
                    let shown = group.members.iter().map(saved);
                    let shown = shown.filter(|(it, _)| stands.within(&it.0[way]).contains(&stand));
                    draws + shown.map(|(_, draws)| draws).sum::<i64>() > 0
                };
                (0..2).any(|way| {
                    let mut seen_from = stands.within(&group.outline.showing.0[way]);
                    seen_from.any(|stand| growth[way][stand] > 0 && adds_at(way, stand))
                })
            };
            let bad: Vec<_> = entries.par_iter().filter(is_bad).collect();
            for Entry { group, .. } in &bad {
                group.members.iter().for_each(|&index| fits[index][group.rank] = None);
            }
            if bad.is_empty() {
                let mut first = HashMap::new();
                for index in 0..entries.len() {
                    let alike =
                        *first.entry(entries[index].group.likeness(subject)).or_insert(index);
                    (entries[alike].is_shared, entries[index].is_shared) =
                        (alike != index, alike != index);
                }
                return (entries, growth);
            }
        }
    }

    /// Moves one group's members into the neighbour with which they save the most.
    fn absorb(&self, guest: usize, entries: &mut [Entry], growth: &mut Growth) {
        let (subject, own) = (self.subject, &entries[guest]);
        let length = |showing: &Showing| showing.0[0].end - showing.0[0].start;
        let cost = |entry: &Entry| entry.draws as f64 * length(&entry.group.outline.showing);
        let offer = |host: usize| {
            let other =
                Some(&entries[host]).filter(|it| !it.is_shared && it.draws > 0 && host != guest)?;
            // What is drawn by space has no stretch of track by which to compare it.
            (subject.route.route.visibility != Visibility::Space
                || own.group.is_animated && other.group.is_animated)
                .then_some(())?;
            let outline = subject.outline_with(&other.group, &own.group.members);
            let tally = Some(other.tally.with(&own.tally))
                .filter(|_| length(&outline.showing) <= LONGEST_SHOWING)?;
            let draws = self.draws(&tally) as i64;
            let gain = cost(own) + cost(other) - draws as f64 * length(&outline.showing);
            (gain > 0.0).then_some((gain, host, outline, tally, draws))
        };
        let hosts = guest.saturating_sub(NEIGHBOURS)..entries.len().min(guest + NEIGHBOURS + 1);
        let mut offers: Vec<_> = hosts.filter_map(offer).collect();
        offers.sort_by(|a, b| b.0.total_cmp(&a.0));
        let changes = |host: usize, outline: &Outline, draws: i64| {
            let old = [own, &entries[host]].map(|it| (it.group.outline.showing.clone(), -it.draws));
            let all = old.into_iter().chain([(outline.showing.clone(), draws)]);
            all.map(|(showing, draws)| (showing.0.map(|it| subject.stands.within(&it)), draws))
                .collect::<Vec<_>>()
        };
        let is_fine = |&(_, host, ref outline, _, draws): &(f64, usize, Outline, Tally, i64)| {
            let changes = changes(host, outline, draws);
            let is_dearer = |way: usize, stand: usize| {
                let here = changes.iter().filter(|(stands, _)| stands[way].contains(&stand));
                growth[way][stand] + here.map(|(_, draws)| draws).sum::<i64>() > 0
            };
            let looks_same = |group: &Group| {
                group.outline.showing == outline.showing
                    || group.members.iter().all(|&it| subject.looks_same_from(it, &outline.showing))
            };
            !(0..2).any(|way| changes[2].0[way].clone().any(|stand| is_dearer(way, stand)))
                && looks_same(&own.group)
                && looks_same(&entries[host].group)
        };
        let Some((_, host, outline, tally, draws)) =
            offers.into_iter().take(MOST_TRIED).find(is_fine)
        else {
            return;
        };
        for (stands, draws) in changes(host, &outline, draws) {
            for (growth, stands) in growth.iter_mut().zip(stands) {
                growth[stands].iter_mut().for_each(|it| *it += draws);
            }
        }
        let members = std::mem::take(&mut entries[guest].group.members);
        entries[guest].draws = 0;
        let entry = &mut entries[host];
        entry.group.members.extend(members);
        entry.group.members.sort_unstable();
        (entry.group.outline, entry.tally, entry.draws) = (outline, tally, draws);
    }
}
