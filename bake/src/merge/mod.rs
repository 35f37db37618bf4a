//! Joins a route's still scenery by stretch of track, so that OpenBVE needs few draws for it.
//!
//! Objects are chosen within a budget, their textures are laid on pages that the whole route shares,
//! and each stretch is joined as far along the track as it can be without showing anything hidden.

mod bleed;
mod choose;
mod groups;
mod join;
mod notice;
mod pieces;
mod saving;
mod shade;
mod sheets;
mod showing;

use std::collections::{HashMap, HashSet};

use glam::{Quat, Vec2};
use railod_tiers::Settings;
use railod_world::LoadedRoute;
use rayon::prelude::*;

use self::join::{File, Joiner};
use self::notice::Depths;
pub(crate) use self::pieces::add_settled;
use self::pieces::{Paints, Pieces};
use self::shade::Lighting;
use self::sheets::Sheets;
use self::showing::{Showing, Stands};
use crate::{Cancel, Error};

/// A route, and which of its placements may be taken out of it.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) route: &'a LoadedRoute,
    /// By placement. `None` for one that must stay.
    pub(crate) ties: &'a [Option<Tie>],
}

/// What a placement goes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tie {
    /// When one placement of a unit is taken, the others have to be placed anew.
    pub(crate) unit: u32,
    /// Whether it cannot be, and so must be taken too.
    pub(crate) is_stranded: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct MergeOptions {
    /// How many times the original's memory and loading time a copy may take in OpenBVE.
    pub(crate) growth: f32,
    /// The preset whose scenery policy applies.
    pub(crate) settings: Option<Settings>,
}

/// A `FreeObj` on rail 0.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Added {
    pub(crate) file: String,
    pub(crate) at: f64,
    /// To the right and up.
    pub(crate) offset: Vec2,
    /// Within the rail's frame.
    pub(crate) rotation: Quat,
}

/// What becomes of one route.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    /// By placement, whether it must go.
    pub(crate) taken: Vec<bool>,
    pub(crate) added: Vec<Added>,
    /// Whether the budget left out some that were worth joining.
    pub(crate) is_limited: bool,
}

pub(crate) struct Merged {
    /// Plain ASCII names, of files that lie side by side.
    pub(crate) files: Vec<(String, Vec<u8>)>,
    /// One for each source.
    pub(crate) changes: Vec<Changes>,
}

/// One route, studied.
struct Subject<'a> {
    route: &'a LoadedRoute,
    lighting: Lighting,
    stands: Stands,
    depths: Depths,
    /// By object. `None` for one that is not to be joined.
    pieces: Vec<Option<Pieces>>,
    /// By placement. `None` for one that is not to be joined.
    ties: Vec<Option<Tie>>,
}

impl<'a> Subject<'a> {
    fn new(Source { route, ties }: Source<'a>, paints: &mut Paints) -> Self {
        let lighting = Lighting::of(&route.route);
        let pieces = pieces::of_route(route, ties, &lighting, paints);
        let stands = Stands::new(route);
        let mut subject = Self {
            route,
            lighting,
            depths: Depths::new(stands.len()),
            stands,
            pieces,
            ties: ties.into(),
        };
        let can_go = |index: usize| {
            // A glow would be placed by itself, which past the end would lengthen the line.
            let is_past = route.route.placements[index].at > route.route.track.end();
            subject.pieces(index).is_some_and(|it| it.glows.is_empty() || !is_past)
        };
        let all = || ties.iter().enumerate().filter_map(|(index, tie)| Some((index, (*tie)?)));
        let stuck = all().filter(|&(index, tie)| tie.is_stranded && !can_go(index));
        let stuck: HashSet<u32> = stuck.map(|(_, tie)| tie.unit).collect();
        let is_free = |index: usize, tie: &Tie| can_go(index) && !stuck.contains(&tie.unit);
        subject.ties =
            ties.iter().zip(0..).map(|(tie, at)| tie.filter(|it| is_free(at, it))).collect();
        subject
    }

    fn pieces(&self, index: usize) -> Option<&Pieces> {
        self.pieces[self.route.route.placements[index].object as usize].as_ref()
    }

    fn showing(&self, index: usize) -> Showing {
        let placed = &self.route.route.placements[index];
        let around = || {
            let radius = self.pieces(index).and_then(|it| it.animated_radius);
            Showing::around(placed.at, radius.unwrap_or(0.0).into())
        };
        // That only comes near for an object that is drawn by space.
        placed.range.as_ref().map_or_else(around, Showing::of_range)
    }

    /// The stranded placements that must go if some others do.
    fn stranded_by(&self, taken: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let taken: HashSet<usize> = taken.into_iter().collect();
        let units: HashSet<u32> =
            taken.iter().filter_map(|&it| Some(self.ties[it]?.unit)).collect();
        let follows = |index: &usize| {
            self.ties[*index].is_some_and(|it| it.is_stranded && units.contains(&it.unit))
        };
        (0..self.ties.len()).filter(|it| follows(it) && !taken.contains(it)).collect()
    }
}

/// `progress` hears how many of [`STEPS`] are done, and what is next. It fails once `cancel` is cancelled.
pub(crate) fn merge(
    sources: &[Source],
    options: MergeOptions,
    cancel: &Cancel,
    progress: &dyn Fn(usize, &str) -> Result<(), Error>,
) -> Result<Merged, Error> {
    progress(0, "choosing scenery")?;
    let (mut paints, mut subjects, mut chosen) =
        (Paints::new(options.settings), Vec::new(), Vec::new());
    for &source in sources {
        let subject = Subject::new(source, &mut paints);
        cancel.check()?;
        chosen.push(choose::choose(&subject, options));
        subjects.push(subject);
    }

    progress(1, "laying out textures")?;
    let uses: Vec<_> =
        subjects.iter().zip(&chosen).map(|(it, own)| (it, &own.members[..])).collect();
    let sheets = Sheets::new(&paints, &uses);

    progress(2, "joining stretches")?;
    let (mut names, mut changes) = (Names::default(), Vec::new());
    for (subject, chosen) in subjects.iter().zip(chosen) {
        let joiner = Joiner { subject, paints: &paints, sheets: &sheets };
        let mut groups = joiner.groups(&chosen.members, chosen.fits);
        let members = groups.iter().flat_map(|group| &group.members);
        let stranded = subject.stranded_by(members.chain(&chosen.unseen).copied());
        groups.extend(subject.last_resort(&stranded));
        let mut own = Changes {
            taken: vec![false; subject.route.route.placements.len()],
            added: Vec::new(),
            is_limited: chosen.is_limited,
        };
        let members = groups.iter().flat_map(|group| &group.members);
        members.chain(&chosen.unseen).for_each(|&index| own.taken[index] = true);
        cancel.check()?;
        for (file, added) in joiner.join(&groups) {
            let file = names.name(file);
            own.added.extend(added.into_iter().map(|added| Added { file: file.clone(), ..added }));
        }
        own.added.sort_by(|a, b| a.at.total_cmp(&b.at));
        changes.push(own);
    }

    progress(3, "writing textures")?;
    let Names { mut files, sheets: mut used, .. } = names;
    used.sort_unstable();
    used.dedup();
    let used = used.into_par_iter().filter(|_| !cancel.is_cancelled());
    files.par_extend(used.flat_map_iter(|sheet| sheets.files(sheet, &paints)));
    cancel.check()?;
    Ok(Merged { files, changes })
}

/// How many times [`merge`] reports.
pub(crate) const STEPS: usize = 4;

/// Gives each distinct file one name.
#[derive(Default)]
struct Names {
    files: Vec<(String, Vec<u8>)>,
    by_checksum: HashMap<u32, Vec<usize>>,
    sheets: Vec<usize>,
}

impl Names {
    fn name(&mut self, file: File) -> String {
        match file {
            File::Model { extension, bytes, sheets } => {
                self.sheets.extend(sheets);
                self.add(extension, bytes)
            }
            File::Animated(part, position) => {
                let text = join::animated(&self.name(*part), position);
                self.add("animated", text)
            }
        }
    }

    fn add(&mut self, extension: &str, bytes: Vec<u8>) -> String {
        let alike = self.by_checksum.entry(crc32fast::hash(&bytes)).or_default();
        let known = alike.iter().copied().find(|&index| self.files[index].1 == bytes);
        let index = known.unwrap_or_else(|| {
            alike.push(self.files.len());
            self.files.push((format!("scenery{}.{extension}", self.files.len()), bytes));
            self.files.len() - 1
        });
        self.files[index].0.clone()
    }
}
