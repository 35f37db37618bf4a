//! Which objects are worth joining, and how many of them a copy can afford.
//!
//! OpenBVE holds one mesh for all of an object's placements, but every triangle of a joined stretch.
//! The costs here were measured in the game, under Mono, with a driver that paints nothing.

use std::collections::{HashMap, HashSet};
use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use railod_models::openbve::draws;
use railod_models::route::{Kind, RouteObject};
use railod_tiers::SceneryView;
use railod_world::RouteLight;

use super::groups::Fits;
use super::pieces::{Piece, Pieces};
use super::{MergeOptions, Subject};

/// What one thing costs OpenBVE: bytes of memory, and microseconds of loading.
type Cost = [f64; 2];
const THE_GAME: Cost = [230e6, 700e3];
const TEXEL: Cost = [5.0, 0.05];
const PLACEMENT: Cost = [600.0, 90.0];
/// In an author's text file, and in one of ours.
const TRIANGLE: [Cost; 2] = [[690.0, 55.0], [450.0, 9.0]];
/// What a texture costs more on a page: for its borders and repeats, and for each of its texels.
const ON_A_PAGE: [Cost; 2] = [[80e3, 0.0], [0.7, 0.0]];
/// A command that puts back what was not joined.
const PUT_BACK: Cost = [100.0, 40.0];
/// This share of the growth that is allowed is kept for these figures' error.
const RESERVE: f64 = 0.05;
/// And at least this share is left for triangles, as fewer of them also need fewer textures.
const LEAST_FOR_TRIANGLES: f64 = 0.25;

/// A view with no more draws than this is fast on any machine.
const CHEAP_VIEW: i64 = 100;
/// Nor is one worth any memory that takes under this share of the busiest one's draws.
const CHEAP_SHARE: f64 = 0.05;
/// What runs on past the end of the line must be joined with any of its kind, and is drawn early.
/// So many metres before the end are always joined, to pay for that.
const LAST_STRETCH: f64 = 100.0;
/// An object with more triangles than this to each draw costs more to copy than to draw.
const MOST_TRIANGLES_A_DRAW: f64 = 1000.0;
/// Even an object that stands only once adds this share of its triangles, for backs and borders.
const LEAST_PRICE: f64 = 0.1;
/// Repeated stretches are free, so the choice is widened while less than this share is spent.
const WELL_SPENT: f64 = 0.85;
const WIDENINGS: usize = 6;
/// The screen for which a preset's smallest objects are judged.
const SCREEN_LINES: u32 = 1080;

pub(super) struct Chosen {
    /// Indices of placements, in order.
    pub(super) members: Vec<usize>,
    /// Those that the preset would hide from everywhere on the line.
    pub(super) unseen: Vec<usize>,
    pub(super) fits: Vec<Fits>,
    pub(super) is_limited: bool,
}

/// By object, the triangles that joining one placement adds. Its file's own go with the last of them.
fn prices(subject: &Subject) -> Vec<f64> {
    let (route, mut uses) = (&subject.route.route, HashMap::new());
    let mut counts = vec![0.0; route.objects.len()];
    route.placements.iter().for_each(|placed| counts[placed.object as usize] += 1.0);
    route
        .objects
        .iter()
        .zip(counts)
        .for_each(|(it, count)| *uses.entry(&it.path).or_insert(0.0) += count);
    let price = |(object, pieces): (&RouteObject, &Option<Pieces>)| {
        let triangles: usize =
            pieces.iter().flat_map(|it| &it.joined).map(Piece::written_triangles).sum();
        triangles as f64 * f64::max(1.0 - 1.0 / uses[&object.path], LEAST_PRICE)
    };
    route.objects.iter().zip(&subject.pieces).map(price).collect()
}

pub(super) fn choose(subject: &Subject, options: MergeOptions) -> Chosen {
    let placements = &subject.route.route.placements;
    let prices = prices(subject);
    let triangles = |index: &usize| prices[placements[*index].object as usize];
    let free = (0..placements.len()).filter(|&index| subject.ties[index].is_some());
    let (unseen, free): (Vec<_>, Vec<_>) =
        free.partition(|&index| is_unseen(subject, index, options));

    let busy = profile(subject);
    let busiest = busy.iter().copied().max().unwrap_or(0);
    let cheap = CHEAP_VIEW.max((busiest as f64 * CHEAP_SHARE) as i64);
    let last_stretch = subject.route.route.track.end() - LAST_STRETCH;
    let worth = |index: usize| {
        let views = &busy[subject.stands.within(&subject.showing(index).0[0])];
        let peak = views.iter().copied().max().filter(|_| placements[index].at < last_stretch);
        let peak = Some(peak.unwrap_or(busiest)).filter(|&peak| peak > cheap)?;
        let price = triangles(&index) / subject.pieces(index)?.draws.max(1) as f64;
        // A frame rate is as bad as its worst place, so draws there count for far more.
        (price <= MOST_TRIANGLES_A_DRAW).then(|| ((peak as f64).powi(3) / price, index))
    };
    let mut ranked: Vec<_> = free.into_iter().filter_map(worth).collect();
    let candidates: Vec<_> = ranked.iter().map(|&(_, index)| index).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

    let fits = subject.fits(&candidates);
    let best = |mut allowance: f64| {
        let best = ranked.iter().map(|&(_, index)| index).take_while(|index| {
            allowance -= triangles(index);
            allowance >= 0.0
        });
        let mut best: Vec<_> = best.collect();
        best.sort_unstable();
        best
    };
    let spent = |members: &[usize]| {
        let (groups, mut known) = (subject.longest_groups(members, &fits), HashSet::new());
        let distinct = groups.iter().filter(|group| known.insert(group.likeness(subject)));
        distinct.flat_map(|group| &group.members).map(triangles).sum::<f64>()
    };
    let budget = budget(subject, options.growth.into());
    let (mut allowance, mut members) = (budget, best(budget));
    let mut widening = budget / spent(&members).max(1.0);
    for _ in 0..WIDENINGS {
        if members.len() == ranked.len() || widening * WELL_SPENT < 1.0 {
            break;
        }
        let wider = best(allowance * widening);
        match spent(&wider) {
            spent if spent > budget => widening = widening.sqrt(),
            spent => {
                (allowance, members, widening) =
                    (allowance * widening, wider, budget / spent.max(1.0))
            }
        }
    }
    let is_limited = members.len() < ranked.len();
    members.extend(subject.stranded_by(members.iter().chain(&unseen).copied()));
    members.sort_unstable();
    Chosen { is_limited, members, unseen, fits }
}

/// OpenBVE's draws from each stand, looking forward.
fn profile(subject: &Subject) -> Vec<i64> {
    let route = &subject.route.route;
    let time = RouteLight::new(&route.atmosphere.at(route.track.start(), None)).openbve_time();
    let cost = |model: &railod_models::Model| {
        model.at_rest().map(|(mesh, _)| draws(mesh, time) as i64).sum()
    };
    let costs: Vec<i64> = route.objects.iter().map(|object| cost(&object.model)).collect();
    let all = route
        .placements
        .iter()
        .zip(0..)
        .map(|(it, at)| (subject.showing(at), costs[it.object as usize]));
    let [forward, _] = subject.stands.profile(all);
    forward
}

/// How many distinct triangles the joined stretches may hold.
fn budget(subject: &Subject, growth: f64) -> f64 {
    let route = &subject.route.route;
    let (mut meshes, mut textures) = (HashSet::new(), HashMap::new());
    let (mut triangles, mut replaced) = (0.0, 0.0);
    for (object, pieces) in route.objects.iter().zip(&subject.pieces) {
        let states = object.model.parts.iter().flat_map(|part| part.states.iter().flatten());
        for state in states.filter(|state| meshes.insert(&state.path)) {
            triangles += state.mesh.triangles() as f64;
            replaced += pieces.as_ref().map_or(0.0, |_| state.mesh.triangles() as f64);
            for texture in state.mesh.surfaces.iter().flat_map(|it| it.material.textures()) {
                let (_, is_paged) =
                    textures.entry(Arc::as_ptr(texture)).or_insert((texture.pixels.len(), false));
                *is_paged |= pieces.is_some();
            }
        }
    }
    let paged = || textures.values().filter(|(_, is_paged)| *is_paged).map(|(texels, _)| texels);
    let texels = textures.values().map(|(texels, _)| texels).sum::<usize>() as f64;
    let free = route.placements.iter().zip(&subject.ties).filter(|(_, tie)| tie.is_some());
    let put_back = free.filter(|(placed, _)| placed.kind != Kind::FreeObj).count() as f64;
    let by = |what: usize| {
        let whole = THE_GAME[what]
            + texels * TEXEL[what]
            + route.placements.len() as f64 * PLACEMENT[what]
            + triangles * TRIANGLE[0][what];
        let allowed = whole * (growth - 1.0) * (1.0 - RESERVE);
        let fixed = paged().count() as f64 * ON_A_PAGE[0][what]
            + paged().sum::<usize>() as f64 * ON_A_PAGE[1][what]
            + put_back * PUT_BACK[what];
        (allowed - fixed).max(allowed * LEAST_FOR_TRIANGLES) / TRIANGLE[1][what]
    };
    // Most of the files that could go are no longer loaded, which leaves time for ours.
    by(0).min(by(1) + replaced * 0.75 * TRIANGLE[0][1] / TRIANGLE[1][1])
}

fn is_unseen(subject: &Subject, index: usize, options: MergeOptions) -> bool {
    let placed = &subject.route.route.placements[index];
    let Some((settings, pieces)) = options.settings.zip(subject.pieces(index)) else {
        return false;
    };
    let rules = SceneryView::new(&settings, FRAC_PI_4, SCREEN_LINES, 0.0);
    let centre = placed.position + (placed.rotation * pieces.bounds.centre()).as_dvec3();
    let is_lit = !pieces.glows.is_empty() || pieces.joined.iter().any(|it| it.material.is_lit());
    let hidden_from = f64::from(rules.gone_from(pieces.bounds.size().length() / 2.0));
    !is_lit
        && placed.range.is_some()
        && subject.stands.distance(centre, &subject.showing(index)) > hidden_from
}
