//! Which models a car gets, and from what distances.

use railod_mesh::Mesh;
use railod_standin::BOX_TRIANGLES;
use railod_tiers::LevelKind;

use crate::{Gauge, LeftAlone, Row};

/// Where a level may start, in metres. The first is the nearest that every preset allows once it has scaled it.
const DISTANCES: [f32; 20] = [
    85.0, 100.0, 120.0, 140.0, 160.0, 180.0, 200.0, 230.0, 260.0, 300.0, 350.0, 400.0, 460.0,
    530.0, 600.0, 700.0, 850.0, 1000.0, 1200.0, 1500.0,
];
/// The middle model pays if it has at most this share of the car's triangles.
const MIDDLE_SHARE: f32 = 0.6;

/// A model that has earned its place.
pub(crate) struct BakedLevel {
    /// Its files' name, without an extension.
    pub(crate) stem: String,
    pub(crate) model: Mesh,
    pub(crate) row: Row,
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

/// A car's levels, from near to far. Their files' names start with `stem`.
pub(crate) fn choose(gauge: &Gauge, stem: &str, limit: f32) -> Result<Vec<BakedLevel>, LeftAlone> {
    let replaced = gauge.replaced().triangles.len();
    // Whatever triangles it might save, a car as simple as the box is not worth a texture.
    if replaced <= BOX_TRIANGLES {
        return Err(LeftAlone::Cheap);
    }
    let far = gauge.far_model();
    if far.triangles.is_empty() {
        return Err(LeftAlone::Empty);
    } else if replaced <= far.triangles.len() {
        return Err(LeftAlone::Cheap);
    }
    let place = |stem: String, model: Mesh, distances: &[f32]| {
        let level = gauge.as_level(&model);
        let (from, error) = nearest(distances, limit, |distance| {
            gauge.viewpoints().error(&level, distance).unwrap_or(1.0)
        })?;
        let triangles = level.triangles.len() as u64;
        let row = Row {
            kind: LevelKind::Model,
            model: Some(format!("{stem}.b3d")),
            from,
            triangles,
            error,
        };
        Ok::<_, f32>(BakedLevel { stem, model, row })
    };
    let [middle_stem, far_stem] = ["middle", "far"].map(|level| format!("{stem}_{level}"));
    let far = place(far_stem, far, &DISTANCES);

    // A level that lasts for one step of distance is not worth its memory.
    let before_far = far.as_ref().map_or(DISTANCES.len(), |far| {
        DISTANCES.partition_point(|&from| from < far.row.from).saturating_sub(1)
    });
    let middle = (before_far > 0).then(|| gauge.middle_model());
    let middle = middle.filter(|model| {
        (1.0..=MIDDLE_SHARE * replaced as f32).contains(&(model.triangles.len() as f32))
    });
    match (
        middle.map_or(Err(f32::INFINITY), |model| {
            place(middle_stem, model, &DISTANCES[..before_far])
        }),
        far,
    ) {
        (Err(middle), Err(far)) => Err(LeftAlone::TooDifferent(middle.min(far))),
        (middle, far) => Ok(middle.into_iter().chain(far).collect()),
    }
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
        assert_eq!(nearest(&DISTANCES, 0.2, |at| 750.0 / at), Err(0.5));
    }
}
