//! What `check` found in a route, in the shape of its JSON.

use std::cmp::Reverse;
use std::f32::consts::FRAC_PI_4;
use std::path::Path;

use anyhow::Result;
use glam::UVec2;
use railod_models::route::Route;
use railod_models::{Diagnostic, Loader};
use railod_render::{DrawList, LoadedRoute, VIEWING_DISTANCE, World};
use serde::Serialize;

use super::blame::{Blame, TextureCost, mean, mesh_files};
use super::profile::{Tally, View};
use crate::check::advice::{Advice, advise};
use crate::console::Message;
use crate::shell::path_argument;
use crate::table::{counted, grouped, megabytes};

const WORST_PLACES: usize = 5;

#[derive(Serialize)]
pub(super) struct RouteFindings<'a> {
    #[serde(skip)]
    pub(super) path: &'a Path,
    pub(super) preset: &'static str,
    pub(super) diagnostics: Vec<Message>,
    pub(super) start: f64,
    pub(super) length: f64,
    /// Those with a name.
    pub(super) stations: Vec<Station<'a>>,
    pub(super) profile: Vec<View>,
    pub(super) worst: Vec<Place<'a>>,
    pub(super) openbve: Costs,
}

#[derive(Serialize)]
pub(super) struct Station<'a> {
    pub(super) name: &'a str,
    pub(super) position: f64,
}

#[derive(Serialize)]
pub(super) struct Place<'a> {
    pub(super) at: f64,
    /// The nearest one in view, or just passed.
    pub(super) station: Option<&'a str>,
    pub(super) openbve_draws: usize,
    /// Ours, under the preset.
    pub(super) draws: usize,
    #[serde(flatten)]
    pub(super) blame: Blame,
}

/// Of the whole line.
#[derive(Serialize)]
pub(super) struct Costs {
    pub(super) mean_draws: f64,
    pub(super) most_draws: usize,
    pub(super) texture_bytes: u64,
    #[serde(flatten)]
    pub(super) blame: Blame,
    /// Its draws are those saved at the worst place.
    pub(super) advice: Vec<Advice>,
}

/// What a driver sees from a track position, with nothing left of any earlier view.
pub(super) fn view_from<'w>(
    at: f64,
    size: UVec2,
    loaded: &LoadedRoute,
    world: &'w mut World,
) -> Result<&'w DrawList> {
    world.cut(world.main_view())?;
    world.set_track_position(world.main_view(), at)?;
    Ok(world.frame(&loaded.camera(at, FRAC_PI_4, size), 0.0))
}

impl<'a> RouteFindings<'a> {
    pub(super) fn new(
        loaded: &'a LoadedRoute,
        world: &mut World,
        loader: &Loader,
        diagnostics: &[Diagnostic],
    ) -> Result<Self> {
        let (route, counter) = (&loaded.route, loaded.openbve_counter());
        let line = Tally::of_line(loaded, &counter);
        let own = route.objects.iter().filter(|object| !object.is_builtin);
        let states = own.flat_map(|object| object.model.parts[0].states.iter().flatten());
        let images = loader.texture_files(states.map(|state| &*state.mesh));

        let place = |View { at, openbve_draws, .. }| {
            let draws = view_from(at, UVec2::new(1280, 720), loaded, world)?.draws();
            let blame = Blame::new(route, &Tally::at(loaded, &counter, &[at]), &images, false);
            Ok(Place { at, station: station_near(route, at), openbve_draws, draws, blame })
        };
        let worst: Vec<_> =
            line.worst(WORST_PLACES).into_iter().map(place).collect::<Result<_>>()?;
        let at_worst = Tally::at(loaded, &counter, worst.first().map(|place| place.at).as_slice());
        let blame = Blame::new(route, &line, &images, true);
        let openbve = Costs {
            mean_draws: mean(line.views.iter().map(|view| view.openbve_draws).sum(), &line),
            most_draws: worst.first().map_or(0, |place| place.openbve_draws),
            texture_bytes: images.iter().map(|image| image.bytes(0)).sum(),
            advice: advise(&route.objects_folder, &mesh_files(route, &at_worst), &images, false),
            blame,
        };
        let named = route.stations.iter().filter(|station| !station.name.is_empty());
        Ok(Self {
            path: &route.path,
            preset: world.options().preset.name(),
            diagnostics: diagnostics.iter().map(Message::from).collect(),
            start: route.track.start(),
            length: route.track.end() - route.track.start(),
            stations: named.map(|it| Station { name: &it.name, position: it.position }).collect(),
            profile: line.views,
            worst,
            openbve,
        })
    }

    /// Such as `25.8 km of track`.
    pub(super) fn extent(&self) -> String {
        format!("{:.1} km of track", self.length / 1000.0)
    }

    /// The command that writes a faster copy, if this build has one and there is anything to gain.
    pub(super) fn bake_command(&self) -> Option<String> {
        let route = path_argument(self.path, "ROUTE");
        (cfg!(feature = "bake") && !self.worst.is_empty())
            .then(|| format!("railod bake {route} --out DIR"))
    }
}

impl Costs {
    pub(super) fn totals(&self) -> String {
        format!(
            "{} a frame on average and {} at worst, with {} of textures.",
            counted(self.mean_draws.round() as usize, "draw"),
            grouped(self.most_draws as u64),
            megabytes(self.texture_bytes)
        )
    }

    /// The `most` textures that take the most draws, and as many that take the most memory.
    pub(super) fn heaviest_textures(&self, most: usize) -> Vec<&TextureCost> {
        let all = &self.blame.textures;
        let mut largest: Vec<_> = (0..all.len()).collect();
        largest.sort_by_key(|&row| Reverse(all[row].texture_bytes));
        let others = largest.into_iter().take(most).filter(|&row| row >= most);
        all.iter().take(most).chain(others.map(|row| &all[row])).collect()
    }
}

fn station_near(route: &Route, at: f64) -> Option<&str> {
    /// A platform runs on for about this many metres past its command.
    const PLATFORM: f64 = 200.0;
    let near = at - PLATFORM..=at + f64::from(VIEWING_DISTANCE);
    let named =
        route.stations.iter().filter(|it| !it.name.is_empty() && near.contains(&it.position));
    let nearest = named.min_by(|a, b| (a.position - at).abs().total_cmp(&(b.position - at).abs()));
    nearest.map(|station| station.name.as_str())
}
