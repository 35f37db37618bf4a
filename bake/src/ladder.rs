//! Which of its candidates a car gets, and from what distances.

use glam::Affine3A;
use railod_tiers::LevelKind;

use crate::candidate::{Candidate, DISTANCES};
use crate::figure::Cost;
use crate::{Gauge, LeftAlone, Row, Simulator};

/// A level is worth its files and memory if it leaves at most this share of the draws of the one before.
const MOST_DRAWS_LEFT: f64 = 0.8;

/// A candidate that has earned its place.
pub(crate) struct BakedLevel {
    pub(crate) candidate: Candidate,
    pub(crate) from: f32,
    pub(crate) error: f32,
    pub(crate) cost: Cost,
}

/// What a ladder must keep to.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub(crate) simulator: Simulator,
    pub(crate) error: f32,
    /// No level starts here or beyond.
    pub(crate) end: f32,
    /// The levels that the car has now, and would lose to a baked one that starts before them.
    pub(crate) rivals: &'a [Row],
}

/// The nearest of the distances at which an error that falls with distance is under `limit`, and
/// the error there. Failing that, the least error met.
fn nearest(distances: &[f32], limit: f32, error: impl Fn(f32) -> f32) -> Result<(f32, f32), f32> {
    let (mut found, mut least) = (None, f32::INFINITY);
    let mut open = 0..distances.len();
    // Most models pass at once, so the nearest is tried first.
    let mut index = 0;
    while !open.is_empty() {
        let error = error(distances[index]);
        least = least.min(error);
        if error < limit {
            (found, open.end) = (Some((distances[index], error)), index);
        } else {
            open.start = index + 1;
        }
        index = open.start.midpoint(open.end);
    }
    found.ok_or(least)
}

fn pays(cost: Cost, before: Cost, simulator: Simulator) -> bool {
    // Or of its triangles. In OpenBVE they cost little in a frame, and much while loading.
    let most_triangles_left = match simulator {
        Simulator::Obnd | Simulator::Gltf => 0.7,
        Simulator::OpenBve => 0.2,
    };
    cost.draws as f64 <= MOST_DRAWS_LEFT * before.draws as f64
        || (cost.draws <= before.draws
            && cost.triangles as f64 <= most_triangles_left * before.triangles as f64)
}

/// A car's levels, from near to far.
pub(crate) fn choose(
    gauge: &Gauge,
    candidates: Vec<Candidate>,
    limits: Limits,
) -> Result<Vec<BakedLevel>, LeftAlone> {
    let (mut passed, mut least) = (Vec::<BakedLevel>::new(), None::<f32>);
    let pays = |cost, before| pays(cost, before, limits.simulator);
    let is_empty = candidates.is_empty();
    for candidate in candidates {
        let figure = gauge.staying().with(&candidate.model, Affine3A::IDENTITY, |_| true);
        let cost = gauge.cost(&figure, candidate.nearest);
        if !pays(cost, gauge.cost(&gauge.full, candidate.nearest)) {
            continue;
        }
        // It is of no use from where a level that is about as cheap has passed.
        let betters = passed.iter().filter(|known| !pays(cost, known.cost));
        let end = betters.map(|known| known.from).fold(limits.end, f32::min);
        let further = DISTANCES.into_iter().filter(|&distance| distance > candidate.nearest);
        let distances = [candidate.nearest].into_iter().chain(further);
        let distances: Vec<f32> = distances.filter(|&distance| distance < end).collect();
        match nearest(&distances, limits.error, |at| gauge.worst_error(&figure, at, limits.error)) {
            Ok((from, error)) => passed.push(BakedLevel { candidate, from, error, cost }),
            Err(error) => least = Some(least.map_or(error, |least| least.min(error))),
        }
    }
    if passed.is_empty() {
        return Err(match least {
            _ if is_empty => LeftAlone::Empty,
            None => LeftAlone::Cheap,
            Some(_) if limits.end.is_finite() => LeftAlone::EndsSooner(limits.end),
            Some(least) => LeftAlone::TooDifferent(least),
        });
    }

    passed.sort_by(|a, b| a.from.total_cmp(&b.from).then(a.cost.cmp(&b.cost)));
    let mut ladder: Vec<BakedLevel> = Vec::new();
    for level in passed {
        let follows = |last: &BakedLevel| last.from < level.from && pays(level.cost, last.cost);
        if ladder.last().is_none_or(follows) {
            ladder.push(level);
        }
    }
    // A car's own levels end at the first baked one, so all up to a beaten one must go.
    let is_beaten = |index: &usize| {
        let (level, until) =
            (&ladder[*index], ladder.get(index + 1).map_or(limits.end, |it| it.from));
        limits.rivals.iter().enumerate().any(|(place, rival)| {
            let rival_until = limits.rivals.get(place + 1).map_or(f32::INFINITY, |it| it.from);
            let cost = Cost { draws: rival.draws, triangles: rival.triangles };
            rival.kind != LevelKind::Full
                && (rival.from < until && level.from < rival_until)
                && rival.error < level.error
                && cost.is_no_more_than(level.cost)
        })
    };
    if let Some(beaten) = (0..ladder.len()).rfind(is_beaten) {
        ladder.drain(..=beaten);
    }
    if ladder.is_empty() { Err(LeftAlone::Bettered) } else { Ok(ladder) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_distance_under_the_limit_is_found() {
        for wanted in DISTANCES {
            assert_eq!(
                nearest(&DISTANCES, 0.2, |at| if at < wanted { 0.2 } else { 0.1 }),
                Ok((wanted, 0.1))
            );
        }
        assert_eq!(nearest(&DISTANCES, 0.2, |at| 600.0 / at), Err(0.5));
    }

    #[test]
    fn no_saving_in_triangles_pays_for_another_draw() {
        let cost = |draws, triangles| Cost { draws, triangles };
        let pays = |cost, before| pays(cost, before, Simulator::Obnd);
        assert!(pays(cost(3, 600), cost(3, 6000)) && pays(cost(30, 6100), cost(300, 6000)));
        assert!(!pays(cost(4, 60), cost(3, 6000)) && !pays(cost(9, 5000), cost(10, 6000)));
    }
}
