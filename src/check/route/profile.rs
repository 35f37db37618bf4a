//! OpenBVE's draws along a route, and the objects that take them.

use std::cmp::Reverse;

use railod_render::{LoadedRoute, VIEWING_DISTANCE};
use rayon::prelude::*;
use serde::Serialize;

/// Metres between views. OpenBVE shows and hides scenery in steps of about this length.
const STEP: f64 = 25.0;
/// A line of over 500 km gets longer steps, so that there are no more views than this.
const MOST_VIEWS: f64 = 20_000.0;
/// An object shows for a few blocks more than the viewing distance. Views this many metres apart
/// share none that stands still, so they are different places.
const APART: f64 = VIEWING_DISTANCE as f64 + 200.0;

/// What OpenBVE draws for a driver at one track position.
#[derive(Clone, Copy, Serialize)]
pub(super) struct View {
    pub(super) at: f64,
    pub(super) openbve_draws: usize,
    pub(super) objects: usize,
}

/// What one of a route's objects costs, summed over some views.
#[derive(Clone, Copy, Default)]
pub(super) struct Spending {
    pub(super) shown: usize,
    pub(super) draws: usize,
    /// The first placement of it that shows.
    pub(super) placement: Option<usize>,
}

/// Some views, and their cost by object.
pub(super) struct Tally {
    pub(super) views: Vec<View>,
    pub(super) objects: Vec<Spending>,
}

pub(super) trait Counter: Fn(f64, &mut dyn FnMut(usize, usize)) + Sync {}

impl<T: Fn(f64, &mut dyn FnMut(usize, usize)) + Sync> Counter for T {}

impl Spending {
    pub(super) fn add(&mut self, other: Self) {
        self.shown += other.shown;
        self.draws += other.draws;
        self.placement = self.placement.into_iter().chain(other.placement).min();
    }
}

impl Tally {
    /// From the route's start to its last command.
    pub(super) fn of_line(loaded: &LoadedRoute, counter: &impl Counter) -> Self {
        let (start, end) = (loaded.route.track.start(), loaded.route.track.end());
        let step = STEP * ((end - start) / STEP / MOST_VIEWS).ceil().max(1.0);
        let steps = 0..=((end - start) / step) as u32;
        let positions: Vec<_> = steps.map(|count| start + f64::from(count) * step).collect();
        let share = positions.len().div_ceil(rayon::current_num_threads());
        let tallies = positions.par_chunks(share).map(|some| Self::at(loaded, counter, some));
        tallies.reduce(|| Self::at(loaded, counter, &[]), Self::joined)
    }

    pub(super) fn at(loaded: &LoadedRoute, counter: &impl Counter, positions: &[f64]) -> Self {
        let route = &loaded.route;
        let mut objects = vec![Spending::default(); route.objects.len()];
        let view = |&at: &f64| {
            let mut view = View { at, openbve_draws: 0, objects: 0 };
            counter(at, &mut |index, draws| {
                if draws > 0 {
                    let spent = Spending { shown: 1, draws, placement: Some(index) };
                    objects[route.placements[index].object as usize].add(spent);
                    view.openbve_draws += draws;
                    view.objects += 1;
                }
            });
            view
        };
        Self { views: positions.iter().map(view).collect(), objects }
    }

    fn joined(mut self, later: Self) -> Self {
        self.views.extend(later.views);
        self.objects.iter_mut().zip(later.objects).for_each(|(own, other)| own.add(other));
        self
    }

    /// The views with the most draws, worst first, and no two of the same place.
    pub(super) fn worst(&self, most: usize) -> Vec<View> {
        let mut worst = Vec::<View>::new();
        for _ in 0..most {
            let is_new = |view: &&View| worst.iter().all(|it| (it.at - view.at).abs() >= APART);
            let next = self.views.iter().filter(is_new).min_by_key(|it| Reverse(it.openbve_draws));
            worst.extend(next.filter(|view| view.openbve_draws > 0));
        }
        worst
    }
}

/// The most draws in each of at most `count` equal stretches, with the position where it starts.
pub(super) fn stretches(views: &[View], count: usize) -> impl Iterator<Item = (f64, usize)> {
    let most = |some: &[View]| some.iter().map(|view| view.openbve_draws).max().unwrap_or(0);
    views.chunks(views.len().div_ceil(count).max(1)).map(move |some| (some[0].at, most(some)))
}
