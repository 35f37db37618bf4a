//! Reads a scene's `route`, and the keys that place things on it.

use super::table::{Read, Table, number};
use crate::{Place, SceneRoute};

/// `route` is a path, or a table with one.
pub(super) fn read(top: &Table, top_place: &Place) -> Read<Option<SceneRoute>> {
    if top.value("route").is_some_and(|value| value.get_ref().as_str().is_some()) {
        let (path, place) = (top.required("route", Table::path)?, top_place.of_value("route"));
        return Ok(Some(SceneRoute { path, at: None, seed: None, time: None, place }));
    }
    let Some(table) = top.table("route")? else { return Ok(None) };
    let time = |key| {
        table.typed(key, "a time of day with no quotes, such as 18:30:00", |value| {
            let time = value.as_datetime().filter(|stamp| stamp.date.is_none())?.time?;
            let parts = [time.hour, time.minute, time.second.unwrap_or(0)];
            Some(parts.into_iter().fold(0.0, |sum, part| sum * 60.0 + f64::from(part)))
        })
    };
    Ok(Some(SceneRoute {
        place: table.allow(&["path", "at", "seed", "time"])?,
        path: table.required("path", Table::path)?,
        at: track_position(&table, true)?,
        seed: table.index("seed")?.map(|seed| seed as u64),
        time: time("time")?,
    }))
}

/// A table's `at`.
pub(super) fn track_position(table: &Table, has_route: bool) -> Read<Option<f64>> {
    if !has_route && table.value("at").is_some() {
        return Err(table.error("at", "`at` is a track position, for a scene with a `route`"));
    }
    table.typed("at", "a number of metres", number)
}
