use heapless::Vec;

use crate::candidate::Status;
use crate::{Budget, Candidate, Chosen, Frustum, Light, LightKind, LightState, Ranking};

/// How long a light takes to fade when it crosses the budget's limit, in seconds.
pub const FADE_TIME: f32 = 0.3;

/// A light that has a place ranks as if it were 10% nearer, so the limit does not flicker.
const HOLDER_ADVANTAGE: f32 = 0.9 * 0.9;

/// The search first stops this far, squared, past the last frame's farthest light.
const SEARCH_MARGIN: f32 = 1.15 * 1.15;

/// Lights are sifted this many at a time, a bit each.
const BATCH: usize = u64::BITS as usize;

const MOST: usize = Budget::MAX.total();
const KINDS: usize = LightKind::ALL.len();

/// A remoteness's bits above an index: these sort by remoteness, and ties by index. Remoteness is
/// the squared distance, or one over the contribution, which grows as that does.
type Rank = u64;

fn index_of(rank: Rank) -> usize {
    rank as u32 as usize
}

fn remoteness_of(rank: Rank) -> f32 {
    f32::from_bits((rank >> 32) as u32)
}

/// Keeps, within a [`Budget`], the best-ranked lights that reach the view.
///
/// It holds about 150 KB of working space, so keep one and reuse it.
#[derive(Clone, Debug)]
pub struct Selector {
    /// For each kind, room for twice its largest budget.
    ranks: [Rank; 2 * MOST],
    pools: [Pool; KINDS],
    /// The index and the pool of each light that has a place.
    holders: Vec<(u32, u8), MOST>,
    chosen: Vec<Chosen, MOST>,
}

/// One kind's best lights so far.
#[derive(Clone, Copy, Debug)]
struct Pool {
    start: usize,
    len: usize,
    limit: usize,
    /// No light with this remoteness or more can win.
    cutoff: f32,
}

impl Pool {
    /// Keeps the best `limit`. The others will have to fade in.
    fn trim(&mut self, ranks: &mut [Rank], states: &mut [LightState]) {
        if self.len >= self.limit && self.limit > 0 {
            let (_, last, losers) =
                ranks[self.start..][..self.len].select_nth_unstable(self.limit - 1);
            for state in losers.iter().map(|&rank| index_of(rank)) {
                if states[state].status == Status::Absent {
                    states[state].status = Status::Waiting;
                }
            }
            (self.len, self.cutoff) = (self.limit, remoteness_of(*last));
        }
    }
}

impl Default for Selector {
    fn default() -> Self {
        Self::new()
    }
}

impl Selector {
    /// A selector that has seen no frame.
    pub fn new() -> Self {
        let mut end = 0;
        let pools = LightKind::ALL.map(|kind| {
            let start = end;
            end += 2 * Budget::MAX.of(kind);
            Pool { start, len: 0, limit: 0, cutoff: f32::INFINITY }
        });
        Self { ranks: [0; 2 * MOST], pools, holders: Vec::new(), chosen: Vec::new() }
    }

    /// Chooses this frame's lights, `dt` seconds after the last. An infinite `dt` ends every fade.
    ///
    /// `candidates` and `states` go together, one each for every light; it panics if their lengths
    /// differ. `light(index)` gives the whole light, relative to the camera. It is asked only for
    /// the few that lie just outside the view, to see whether they shine into it. Ranking by
    /// contribution asks for every one.
    pub fn select(
        &mut self,
        budget: &Budget,
        frustum: &Frustum,
        candidates: &[Candidate],
        states: &mut [LightState],
        light: impl Fn(usize) -> Light,
        dt: f32,
    ) -> &[Chosen] {
        assert_eq!(candidates.len(), states.len(), "one state for each light");
        let reaches = |index, candidate: &Candidate| {
            let inside = frustum.depth_inside(candidate.position);
            inside >= 0.0 || (inside >= -candidate.reach && frustum.is_reached_by(&light(index)))
        };
        let mut rank = |this: &mut Self| match budget.ranking() {
            Ranking::Nearest => {
                let squared = |_, candidate: &Candidate| candidate.position.length_squared();
                this.rank(budget, candidates, states, &reaches, &squared);
            }
            Ranking::Contribution => {
                let inverse = |index, _: &Candidate| match light(index).contribution() {
                    contribution if contribution > 0.0 => 1.0 / contribution,
                    _ => f32::INFINITY,
                };
                this.rank(budget, candidates, states, &reaches, &inverse);
            }
        };
        for (pool, limit) in self.pools.iter_mut().zip(budget.counts) {
            let guess = if pool.len == limit { pool.cutoff } else { f32::INFINITY };
            pool.limit = limit;
            pool.cutoff = if pool.limit == 0 { 0.0 } else { guess * SEARCH_MARGIN };
        }
        rank(self);

        let fell_short = |pool: &Pool| pool.len < pool.limit && pool.cutoff.is_finite();
        if self.pools.iter().any(fell_short) {
            for pool in self.pools.iter_mut().filter(|pool| pool.limit > 0) {
                pool.cutoff = if fell_short(pool) { f32::INFINITY } else { pool.cutoff.next_up() };
            }
            rank(self);
        }

        let step = libm::ceilf(dt / FADE_TIME * f32::from(u16::MAX)) as u16;
        self.give_places(states, step);
        &self.chosen
    }

    /// What the last [`select`](Self::select) returned.
    pub fn chosen(&self) -> &[Chosen] {
        &self.chosen
    }

    /// Fills each pool with its best lights inside the cutoff, and lists those that hold places.
    fn rank(
        &mut self,
        budget: &Budget,
        candidates: &[Candidate],
        states: &mut [LightState],
        reaches: &impl Fn(usize, &Candidate) -> bool,
        remoteness: &impl Fn(usize, &Candidate) -> f32,
    ) {
        self.holders.clear();
        self.pools.iter_mut().for_each(|pool| pool.len = 0);
        for (batch, first) in candidates.chunks(BATCH).zip((0..).step_by(BATCH)) {
            let cutoffs = LightKind::ALL.map(|kind| self.pools[budget.pool_of(kind)].cutoff);
            let is_near = |place, candidate: &Candidate| {
                remoteness(first + place, candidate) < cutoffs[candidate.kind as usize]
            };
            let mut contenders = Self::sift(batch, &mut states[first..], is_near);
            while contenders != 0 {
                let index = first + contenders.trailing_zeros() as usize;
                contenders &= contenders - 1;
                let candidate = &candidates[index];
                if candidate.on && reaches(index, candidate) {
                    let pool = budget.pool_of(candidate.kind);
                    self.enter(index, pool, remoteness(index, candidate), states);
                } else {
                    states[index].status = Status::Absent;
                }
            }
        }
        self.pools.iter_mut().for_each(|pool| pool.trim(&mut self.ranks, states));
    }

    /// Returns a bit for each light that is near enough or holds a place, and turns the rest away.
    /// Every light passes through here, so it has no branch to mispredict.
    fn sift(
        batch: &[Candidate],
        states: &mut [LightState],
        is_near: impl Fn(usize, &Candidate) -> bool,
    ) -> u64 {
        let mut contenders = 0;
        for (place, (candidate, state)) in batch.iter().zip(states).enumerate().rev() {
            let contends = is_near(place, candidate) | state.status.has_place();
            let turned_away = if candidate.on { Status::Waiting } else { Status::Absent };
            state.status = core::hint::select_unpredictable(contends, state.status, turned_away);
            contenders = contenders << 1 | u64::from(contends);
        }
        contenders
    }

    /// Enters a light that is on and reaches the view.
    fn enter(&mut self, index: usize, pool: usize, remoteness: f32, states: &mut [LightState]) {
        let status = &mut states[index].status;
        if status.has_place() && self.holders.push((index as u32, pool as u8)).is_err() {
            *status = Status::Waiting;
        }
        let advantage = if *status == Status::Holding { HOLDER_ADVANTAGE } else { 1.0 };
        let remoteness = remoteness * advantage;
        let pool = &mut self.pools[pool];
        if remoteness < pool.cutoff {
            self.ranks[pool.start + pool.len] =
                Rank::from(remoteness.to_bits()) << 32 | index as Rank;
            pool.len += 1;
            if pool.len == 2 * pool.limit {
                pool.trim(&mut self.ranks, states);
            }
        } else if *status == Status::Absent {
            *status = Status::Waiting;
        }
    }

    /// Winners keep their places, losers fade out of theirs, and what is left goes to newcomers.
    fn give_places(&mut self, states: &mut [LightState], step: u16) {
        self.chosen.clear();
        let mut choose = |index: usize, state: &LightState| {
            let fade = f32::from(state.fade) / f32::from(u16::MAX);
            let pushed = self.chosen.push(Chosen { index, fade });
            debug_assert!(pushed.is_ok(), "no budget is larger than the list");
        };
        for &(index, _) in &self.holders {
            states[index as usize].status = Status::Leaving;
        }

        let mut newcomers = [0; KINDS];
        let mut free = self.pools.map(|pool| pool.limit);
        for (kind, pool) in self.pools.iter().enumerate() {
            for place in pool.start..pool.start + pool.len {
                let rank = self.ranks[place];
                let state = &mut states[index_of(rank)];
                if state.status == Status::Leaving {
                    *state = LightState {
                        status: Status::Holding,
                        fade: state.fade.saturating_add(step),
                    };
                    choose(index_of(rank), state);
                    free[kind] -= 1;
                } else {
                    self.ranks[pool.start + newcomers[kind]] = rank;
                    newcomers[kind] += 1;
                }
            }
        }

        for &(index, pool) in &self.holders {
            let state = &mut states[index as usize];
            if state.status == Status::Leaving {
                state.fade = state.fade.saturating_sub(step);
                if state.fade > 0 && free[usize::from(pool)] > 0 {
                    choose(index as usize, state);
                    free[usize::from(pool)] -= 1;
                } else {
                    state.status = Status::Waiting;
                }
            }
        }

        for (kind, pool) in self.pools.iter().enumerate() {
            let ranks = &mut self.ranks[pool.start..][..newcomers[kind]];
            if free[kind] < ranks.len() {
                ranks.select_nth_unstable(free[kind]);
            }
            for (order, &rank) in ranks.iter().enumerate() {
                let state = &mut states[index_of(rank)];
                if order < free[kind] {
                    let fade = if state.status == Status::Absent { u16::MAX } else { step };
                    *state = LightState { status: Status::Holding, fade };
                    choose(index_of(rank), state);
                } else {
                    state.status = Status::Waiting;
                }
            }
        }
    }
}
