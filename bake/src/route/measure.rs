//! A copy's draws and pictures beside its original's.

use std::path::PathBuf;

use railod_world::LoadedRoute;
use rayon::prelude::*;

use super::picture::picture;
use super::{BakedRoute, DrawsAt, ErrorAt};
use crate::merge::Changes;
use crate::{Cancel, picture_error};

/// Draws are counted this many metres apart, or further on a line so long that there would be more places.
const PLACES: (f64, f64) = (25.0, 4000.0);
/// A picture is taken in each of so many parts of the line, unless they would be shorter than this.
const PARTS: (usize, f64) = (8, 500.0);

pub(super) fn measure(
    original: &LoadedRoute,
    copy: &LoadedRoute,
    changes: &Changes,
    file: PathBuf,
    cancel: &Cancel,
) -> BakedRoute {
    let (start, end) = (original.route.track.start(), original.route.track.end());
    let step = PLACES.0 * ((end - start) / PLACES.0 / PLACES.1).ceil().max(1.0);
    let counters = [original, copy].map(LoadedRoute::openbve_counter);
    let count = |place: usize| {
        // Objects come and go at round positions, where a count would hang on rounding.
        let at = start + place as f64 * step + 1.0;
        let [before, after] = counters.each_ref().map(|counter| {
            let mut sum = 0;
            counter(at, &mut |_, draws| sum += draws);
            sum
        });
        DrawsAt { at, before, after }
    };
    let draws: Vec<_> =
        (0..((end - start) / step).max(1.0) as usize).into_par_iter().map(count).collect();

    let parts = PARTS.0.min(((end - start) / PARTS.1) as usize).max(1);
    let error = |part: &[DrawsAt]| {
        cancel.check().ok()?;
        let at = part.iter().max_by_key(|it| it.before)?.at;
        let [before, after] = [original, copy].map(|route| picture(route, at));
        Some(ErrorAt { at, error: picture_error(&before, &after)? })
    };
    BakedRoute {
        file,
        objects: changes.taken.len(),
        joined: changes.taken.iter().filter(|&&taken| taken).count(),
        is_limited: changes.is_limited,
        errors: draws.par_chunks(draws.len().div_ceil(parts)).filter_map(error).collect(),
        draws,
    }
}
