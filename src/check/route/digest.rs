//! A route's findings, for the window.

use std::sync::Arc;

use anyhow::Result;
use railod_render::{Depot, LoadedRoute, World};

use super::findings::{self, RouteFindings};
use super::profile::stretches;
use super::text::{HEAVIEST_OBJECTS, HEAVIEST_TEXTURES, metres, objects, textures};
use crate::check::digest::{Digest, Place, fixes};
use crate::console::plain;
use crate::table::counted;

/// Bars in the chart.
const STRETCHES: usize = 120;

pub(in crate::check) fn digest(loaded: &Arc<LoadedRoute>, depot: &Depot) -> Result<Digest> {
    let mut world = World::new(depot.options());
    world.set_route(Some(loaded));
    let RouteFindings { profile, worst, openbve: costs, .. } =
        RouteFindings::new(loaded, &mut world, depot.loader(), &[])?;
    let place = |&findings::Place { at, station, openbve_draws, .. }: &findings::Place| {
        let near = station.map(|name| format!(", near {}", plain(name))).unwrap_or_default();
        Place { at, about: format!("{} at {}{near}", counted(openbve_draws, "draw"), metres(at)) }
    };
    let heaviest_objects = objects(costs.blame.objects.iter().take(HEAVIEST_OBJECTS));
    let heaviest_textures = textures(&costs.heaviest_textures(HEAVIEST_TEXTURES));
    Ok(Digest {
        totals: costs.totals(),
        profile: stretches(&profile, STRETCHES).collect(),
        worst: worst.iter().map(place).collect(),
        tables: vec![
            ("The heaviest objects, in an average frame", heaviest_objects.into()),
            ("The heaviest textures", heaviest_textures.into()),
        ],
        fixes: fixes(&costs.advice),
    })
}
