//! The models that a car's levels are chosen from, all made in memory.

mod distant;
mod finish;
mod group;
mod packing;
mod simplify;
mod source;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use railod_models::Model;
use rayon::prelude::*;

use self::group::{Group, Grouping};
use self::packing::packed;
use self::simplify::{drop_hidden, simplified};
pub(crate) use self::source::Place;
use self::source::Source;
use crate::viewpoints::pixels_a_metre;
use crate::{BakeOptions, Error, Gauge, Simulator};

/// Where a level may start, in metres.
pub(crate) const DISTANCES: [f32; 17] = [
    20.0, 25.0, 30.0, 40.0, 50.0, 65.0, 85.0, 110.0, 140.0, 170.0, 200.0, 260.0, 350.0, 460.0,
    600.0, 850.0, 1200.0,
];
/// Each simplified candidate's nearest distance, and how far it may move a surface, in metres. That
/// grows from a third of a pixel to a whole one.
const SIMPLIFIED: [(f32, f32); 5] =
    [(50.0, 0.012), (85.0, 0.03), (140.0, 0.07), (200.0, 0.14), (350.0, 0.3)];
/// Each far model's label, the nearest that its textures allow, and what the budget is divided by.
const FAR: [(&str, f32, usize); 3] = [("far", 85.0, 1), ("far2", 110.0, 3), ("far3", 200.0, 6)];
/// Texels for each pixel at a candidate's nearest distance. With fewer, filtering twice blurs it.
const TEXELS_A_PIXEL: f32 = 1.5;
/// Texels a metre: enough to keep window frames, and no more than a copy's memory can bear.
const DENSITIES: RangeInclusive<f32> = 18.0..=65.0;
/// Where the farthest models are meant for.
const FAR_AWAY: f32 = 200.0;
/// The least that a far model can be made of.
const FEWEST_FAR_TRIANGLES: usize = 100;

/// A model that could be a level.
pub(crate) struct Candidate {
    /// Ends its files' names.
    pub(crate) label: String,
    /// Nearer than this, something that it froze would be missed.
    pub(crate) nearest: f32,
    pub(crate) model: Model,
    /// A file of each part that it froze.
    pub(crate) frozen: Vec<PathBuf>,
}

/// A set of identical cars, studied.
pub(crate) struct Subject<'a> {
    pub(crate) gauge: &'a Gauge<'a>,
    sources: Vec<Source>,
}

#[derive(Clone, Copy)]
enum Recipe {
    /// Every triangle that shows.
    Packed,
    Within(f32),
    /// The least tolerance that leaves no more triangles than the far model may have.
    Budget,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(gauge: &'a Gauge<'a>, cars: &[Place]) -> Self {
        Self { gauge, sources: Source::all(gauge, cars) }
    }

    fn grouping(&self, distance: f32) -> Grouping {
        Grouping::of(&self.sources, self.gauge.kind, distance)
    }

    /// What is left of a level's triangles once the car's lamps have had theirs.
    fn budget(&self, triangles: usize) -> usize {
        let lamps = self.gauge.cost(&self.gauge.lamps(), FAR_AWAY).triangles as usize;
        triangles.saturating_sub(lamps).max(triangles.min(FEWEST_FAR_TRIANGLES))
    }

    fn groups(&self, recipe: Recipe, distance: f32, triangles: usize) -> Grouping {
        let Grouping { groups, frozen } = self.grouping(distance);
        let within = |tolerance: f32| {
            let mut groups = simplified(&groups, tolerance);
            drop_hidden(&mut groups[0], self.gauge.kind.body());
            groups
        };
        let groups = match recipe {
            Recipe::Packed => groups,
            Recipe::Within(tolerance) => within(tolerance),
            Recipe::Budget => {
                let budget = self.budget(triangles);
                let tolerances = std::iter::successors(Some(0.1), |metres| Some(metres * 1.6));
                let fits =
                    |it: &Vec<Group>| it.iter().map(Group::triangles).sum::<usize>() <= budget;
                let tolerances = tolerances.take_while(|_| !self.gauge.cancel.is_cancelled());
                tolerances.take(8).map(within).find(fits).unwrap_or_default()
            }
        };
        Grouping { groups, frozen }
    }
}

/// Each subject's candidates for use from `nearest` on.
///
/// All but the far models share their textures along the train.
pub(crate) fn candidates(
    subjects: &[&Subject],
    nearest: f32,
    &BakeOptions { far_triangles: triangles, simulator, ref cancel, .. }: &BakeOptions,
) -> Result<Vec<Vec<Candidate>>, Error> {
    // Lighter ones save only triangles, which is no use to OpenBVE.
    let far = if simulator == Simulator::OpenBve { &FAR[..1] } else { &FAR[..] };
    let far = |subject: &&Subject| {
        let make = |&(label, from, one_in): &(&str, f32, usize)| {
            let made = distant::far(subject, nearest.max(from), triangles / one_in, simulator)?;
            Some(Candidate { label: label.into(), ..made })
        };
        far.par_iter().filter_map(make).collect()
    };
    let mut all: Vec<Vec<Candidate>> = subjects.par_iter().map(far).collect();

    let passed = SIMPLIFIED.iter().filter(|&&(distance, _)| distance <= nearest).count();
    let simplified = SIMPLIFIED.into_iter().zip(1..).skip(passed.saturating_sub(1));
    let mut recipes = vec![("packed".to_owned(), Recipe::Packed, nearest)];
    recipes.extend(simplified.map(|((distance, tolerance), number)| {
        (format!("simple{number}"), Recipe::Within(tolerance), distance.max(nearest))
    }));
    recipes.push(("least".into(), Recipe::Budget, nearest.max(SIMPLIFIED[2].0)));
    for (label, recipe, nearest) in recipes {
        let group = |subject: &&Subject| {
            cancel.check()?;
            let Grouping { groups, frozen } = subject.groups(recipe, nearest, triangles);
            Ok((groups, frozen))
        };
        let (groups, frozen): (Vec<_>, Vec<_>) =
            subjects.par_iter().map(group).collect::<Result<_, Error>>()?;
        cancel.check()?;
        let density =
            (pixels_a_metre(nearest) * TEXELS_A_PIXEL).clamp(*DENSITIES.start(), *DENSITIES.end());
        let models = packed(&groups, density).into_iter().flatten().zip(frozen);
        for (own, (model, frozen)) in all.iter_mut().zip(models) {
            let candidate = Candidate { label: label.clone(), nearest, model, frozen };
            own.extend((!candidate.model.parts.is_empty()).then_some(candidate));
        }
    }
    Ok(all)
}
