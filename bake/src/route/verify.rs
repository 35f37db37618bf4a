//! Whether a copy reads as it was meant to. Routes are written so loosely that only reading can tell.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use glam::{DVec3, DVec4, Vec3};
use railod_models::route::{Placed, Route};

use crate::Error;
use crate::merge::Changes;

/// Metres by which one object may seem to have moved, through rounding.
const ROUNDING: f64 = 1e-3;

pub(super) fn verify(original: &Route, copy: &Route, changes: &Changes) -> Result<(), Error> {
    let ends = |route: &Route| {
        let track = &route.track;
        (track.start(), track.built_end(), track.point(track.built_end()).position)
    };
    let kept = original.placements.iter().zip(&changes.taken).filter(|(_, taken)| !**taken);
    let (before, mut after) =
        (tally(original, kept.map(|it| it.0)), tally(copy, copy.placements.iter()));
    let is_kept =
        before.iter().all(|(name, own)| after.remove(name).is_some_and(|it| it.is_like(own)));
    let fault = if ends(original) != ends(copy)
        || (original.track.end() - copy.track.end()).abs() > ROUNDING
    {
        "its track"
    } else if original.stations != copy.stations || original.sections != copy.sections {
        "its stations or signals"
    } else if !is_kept {
        "the objects that were left as they are"
    } else if after.values().map(|it| it.count).sum::<usize>() != changes.added.len() {
        "the joined scenery"
    } else {
        return Ok(());
    };
    Err(Error::Unfaithful(original.path.clone(), fault))
}

/// Sums over the placements of one file.
#[derive(Default)]
struct Tally {
    count: usize,
    /// Of a point that turns with each.
    points: DVec3,
    /// Of their ranges' ends, their track positions and their sections.
    along: DVec4,
}

impl Tally {
    fn is_like(&self, other: &Self) -> bool {
        let most = ROUNDING * self.count as f64;
        self.count == other.count
            && self.points.abs_diff_eq(other.points, most)
            && self.along.abs_diff_eq(other.along, most)
    }
}

fn tally<'a>(
    route: &'a Route,
    all: impl Iterator<Item = &'a Placed>,
) -> BTreeMap<&'a OsStr, Tally> {
    let mut tallies = BTreeMap::<_, Tally>::new();
    for Placed { object, at, position, rotation, range, section, .. } in all {
        let name = route.objects[*object as usize].path.file_name().unwrap_or_default();
        let (tally, range) = (tallies.entry(name).or_default(), range.clone().unwrap_or_default());
        tally.count += 1;
        tally.points += position + (rotation * Vec3::new(1.0, 2.0, 3.0)).as_dvec3();
        tally.along += DVec4::new(range.start, range.end, *at, section.map_or(-1.0, f64::from));
    }
    tallies
}
