//! A walk along the blocks, which finds where everything stands. It loads nothing.

use std::collections::BTreeMap;

use glam::{DQuat, DVec2, DVec3};
use hashbrown::HashMap;

use super::catalog::Catalog;
use super::layout::{Choice, Item, Layout, Lining, Offset, Poles, Rail, Span, Task};
use super::objects::{Reshape, Thing};
use super::track::axes;
use super::{Kind, Origin, Spot, Structure, Track};
use crate::Diagnostic;

/// Metres between tracks, for a pole that spans several.
pub(super) const TRACK_SPACING: f64 = 3.8;
/// A block has a pole if it starts within this share of the interval from a multiple of it.
const POLE_TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub(super) position: DVec3,
    pub(super) rotation: DQuat,
}

/// A whole file, at one place.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) thing: Thing,
    pub(super) reshape: Reshape,
    pub(super) kind: Kind,
    pub(super) at: f64,
    pub(super) frame: Frame,
    /// The part of the frame's rotation that the command gave.
    pub(super) own_rotation: Option<DQuat>,
    pub(super) section: Option<u32>,
    pub(super) spot: Option<Spot>,
    pub(super) origin: Origin,
}

pub(super) enum Found {
    Object(Sighting),
    View {
        at: f64,
        frame: Frame,
        caption: u32,
    },
    /// A command needs a rail that its block lacks.
    NoRail(Origin, i32),
}

type Walked = Result<(), Diagnostic>;

pub(super) fn walk(
    track: &Track,
    layout: &Layout,
    catalog: &Catalog,
    visit: &mut dyn FnMut(Found) -> Walked,
) -> Walked {
    let (first_block, pieces) = track.pieces();
    let (mut changes, mut items) = (&layout.rails.changes[..], &layout.items[..]);
    let (rails, arrivals) = Default::default();
    let mut walker =
        Walker { catalog, visit, rails, arrivals, block: 0, start: 0.0, on: (-1, 0.0) };
    let mut running = BTreeMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        let block = first_block + index as u64;
        (walker.block, walker.start) = (block, block as f64 * track.block_length());
        for rail in take_while(&mut changes, |rail| rail.block <= block) {
            walker.rails.insert(rail.index, rail);
            match rail.order {
                Some(order) if rail.is_on => _ = running.insert(order, rail),
                Some(order) => _ = running.remove(&order),
                None => {}
            }
        }
        let next = changes.iter().take_while(|rail| rail.block == block + 1);
        walker.arrivals = next.map(|rail| (rail.index, rail.end)).collect();
        let own = take_while(&mut items, |item| item.block == block);
        let on = |rail: i32| {
            let rest = &own[own.partition_point(|item| item.rail < rail)..];
            rest.iter().take_while(move |item| item.rail == rail)
        };

        let (level, sloped) = piece.axes(track.block_length());
        let ground = Frame { position: piece.position - DVec3::Y * piece.height, rotation: level };
        let chosen = |all: &[Choice]| all[all.partition_point(|it| it.block <= block) - 1];
        walker.on = (-1, 0.0);
        walker.ground(chosen(&layout.grounds), ground)?;
        on(-1).try_for_each(|item| walker.item(item, ground))?;
        let Choice { index: weather, origin, .. } = chosen(&layout.weathers);
        let sky = Frame { position: piece.position, rotation: level };
        walker.defined(catalog.find(Structure::Weather, weather), Kind::Weather, sky, origin)?;

        let next = pieces.get(index + 1).map(|it| (it.position, it.axes(track.block_length()).0));
        for rail in running.values() {
            let beside = |at: DVec3, level: DQuat, by: DVec2| at + level * by.extend(0.0);
            let position = beside(piece.position, level, rail.start);
            let rotation = next.filter(|_| rail.index != 0).map_or(sloped, |(at, level)| {
                let way = beside(at, level, walker.arrival(rail)) - position;
                axes(way.x.atan2(way.z), way.y.atan2(way.x.hypot(way.z)), 0.0)
            });
            let frame = Frame { position, rotation };
            walker.on = (rail.index, rail.on_from);
            walker.rail(rail, frame, level)?;
            on(rail.index).try_for_each(|item| walker.item(item, frame))?;
        }
        for item in own.iter().filter(|item| item.rail >= 0) {
            if walker.running(item.rail).is_none() {
                (walker.visit)(Found::NoRail(item.origin, item.rail))?;
            }
        }
    }
    Ok(())
}

fn take_while<'a, T>(rest: &mut &'a [T], is_wanted: impl Fn(&T) -> bool) -> &'a [T] {
    let (taken, left) = rest.split_at(rest.iter().take_while(|it| is_wanted(it)).count());
    *rest = left;
    taken
}

struct Walker<'a> {
    catalog: &'a Catalog<'a>,
    visit: &'a mut dyn FnMut(Found) -> Walked,
    rails: HashMap<i32, &'a Rail>,
    /// Where the rails that change in the next block arrive in it.
    arrivals: HashMap<i32, DVec2>,
    block: u64,
    start: f64,
    /// The rail that is being furnished, and the position from which it is on.
    on: (i32, f64),
}

impl<'a> Walker<'a> {
    fn running(&self, index: i32) -> Option<&'a Rail> {
        self.rails.get(&index).copied().filter(|rail| rail.is_on)
    }

    fn arrival(&self, rail: &Rail) -> DVec2 {
        self.arrivals.get(&rail.index).copied().unwrap_or(rail.start)
    }

    /// How far the second rail lies to the right of the first, at each end of the block.
    fn gap(&self, first: i32, second: i32) -> Option<[f64; 2]> {
        let (first, second) = (self.running(first)?, self.running(second)?);
        let gap = [second.start.x - first.start.x, self.arrival(second).x - self.arrival(first).x];
        (gap[0] != 0.0).then_some(gap)
    }

    /// At the start of the block.
    fn sighting(
        &self,
        thing: Thing,
        reshape: Reshape,
        kind: Kind,
        frame: Frame,
        origin: Origin,
    ) -> Sighting {
        let (at, own_rotation, section) = (self.start, None, None);
        // OpenBVE warns of a `FreeObj` that comes before its rail's start, even in the same block.
        let is_plain = reshape == Reshape::None && kind != Kind::Weather && self.on.1 <= at;
        let spot = is_plain.then_some(Spot { rail: self.on.0, ..Spot::default() });
        Sighting { thing, reshape, kind, at, frame, own_rotation, section, spot, origin }
    }

    fn at_start(
        &mut self,
        thing: Thing,
        reshape: Reshape,
        kind: Kind,
        frame: Frame,
        origin: Origin,
    ) -> Walked {
        let sighting = self.sighting(thing, reshape, kind, frame, origin);
        (self.visit)(Found::Object(sighting))
    }

    fn defined(
        &mut self,
        definition: Option<u32>,
        kind: Kind,
        frame: Frame,
        origin: Option<Origin>,
    ) -> Walked {
        let Some(definition) = definition else { return Ok(()) };
        let origin = origin.unwrap_or(self.catalog.definitions[definition as usize].origin);
        self.at_start(Thing::Defined(definition), Reshape::None, kind, frame, origin)
    }

    fn ground(&mut self, Choice { index, origin, .. }: Choice, frame: Frame) -> Walked {
        let index = self.catalog.cycle(Structure::Ground, index).map_or(index, entry(self.block));
        self.defined(self.catalog.find(Structure::Ground, index), Kind::Ground, frame, origin)
    }

    fn rail(&mut self, rail: &Rail, frame: Frame, level: DQuat) -> Walked {
        let Choice { block, index, origin } = rail.kind;
        let cycle = self.catalog.cycle(Structure::Rail, index).filter(|_| rail.may_cycle);
        let index = cycle.map_or(index, entry(self.block - block));
        self.defined(self.catalog.find(Structure::Rail, index), Kind::Rail, frame, origin)?;
        self.pole(rail.poles, frame, level)?;
        for (lining, kind) in rail.linings.into_iter().zip([Kind::Wall, Kind::Dike]) {
            let Some(Lining { sides, origin }) = lining else { continue };
            sides.into_iter().try_for_each(|side| self.defined(side, kind, frame, Some(origin)))?;
        }
        Ok(())
    }

    fn pole(&mut self, poles: Poles, mut frame: Frame, level: DQuat) -> Walked {
        let Some((thing, origin)) = poles.thing.zip(poles.origin) else { return Ok(()) };
        let count = self.start / poles.interval;
        let mut reshape = Reshape::None;
        if poles.extra_tracks > 0 {
            frame.position -= level * DVec3::X * (TRACK_SPACING * poles.place);
        } else if poles.place > 0.0 {
            reshape = Reshape::Mirror;
        }
        let is_due = (count - count.round()).abs() <= POLE_TOLERANCE;
        if !is_due {
            return Ok(());
        }
        let sighting = self.sighting(thing, reshape, Kind::Pole, frame, origin);
        let is_moved = poles.extra_tracks > 0 && poles.place != 0.0;
        (self.visit)(Found::Object(Sighting {
            spot: sighting.spot.filter(|_| !is_moved),
            ..sighting
        }))
    }

    fn item(&mut self, &Item { rail, at, origin, task, .. }: &Item, frame: Frame) -> Walked {
        use Structure::*;
        const FORMS: [[Structure; 4]; 2] =
            [[FormL, FormCL, RoofL, RoofCL], [FormR, FormCR, RoofR, RoofCR]];
        let (catalog, along) = (self.catalog, at - self.start);
        let moved = |offset: Offset, own: Option<DQuat>| Frame {
            position: frame.position + frame.rotation * offset.across.extend(along),
            rotation: own.map_or(frame.rotation, |own| frame.rotation * own),
        };
        // Which side, whether it has a deck, and the gap that the deck must span.
        let ((is_right, has_deck, gap), form, roof) = match task {
            Task::Object { thing, kind, offset, section } => {
                let (own_rotation, reshape) = (offset.rotation(), Reshape::None);
                let frame = moved(offset, own_rotation);
                let spot = Some(Spot { rail, offset: offset.across, degrees: offset.degrees });
                let sighting = Sighting {
                    thing,
                    reshape,
                    kind,
                    at,
                    frame,
                    own_rotation,
                    section,
                    spot,
                    origin,
                };
                return (self.visit)(Found::Object(sighting));
            }
            Task::View { offset, caption } => {
                return (self.visit)(Found::View {
                    at,
                    frame: moved(offset, offset.rotation()),
                    caption,
                });
            }
            Task::Crack { second_rail, .. } if self.running(second_rail).is_none() => {
                return (self.visit)(Found::NoRail(origin, second_rail));
            }
            Task::Crack { second_rail, index } => {
                let Some(gap) = self.gap(rail, second_rail) else { return Ok(()) };
                let found = catalog.find(if gap[0] < 0.0 { CrackL } else { CrackR }, index);
                return found.map(Thing::Defined).into_iter().try_for_each(|thing| {
                    self.at_start(thing, Reshape::stretch(gap), Kind::Crack, frame, origin)
                });
            }
            Task::Form { span: Span::Left, form, roof } => ((false, true, None), form, roof),
            Task::Form { span: Span::Right, form, roof } => ((true, true, None), form, roof),
            Task::Form { span: Span::EdgeOnly, form, roof } => {
                ((false, false, None), form, catalog.find(FormL, form).map_or(0, |_| roof))
            }
            Task::Form { span: Span::To(second), form, roof } => match self.gap(rail, second) {
                Some(gap) => ((gap[0] > 0.0, true, Some(gap)), form, roof),
                None => return Ok(()),
            },
            Task::FarEdge { first_rail, form, roof } => {
                let x = |rail| self.rails.get(&rail).map_or(0.0, |rail| rail.start.x);
                ((x(first_rail) >= x(rail), false, None), form, roof)
            }
        };
        for (kind, index) in FORMS[usize::from(is_right)].into_iter().zip([form, form, roof, roof])
        {
            let is_deck = kind.is_stretched();
            let Some(found) = catalog.find(kind, index).filter(|_| has_deck || !is_deck) else {
                continue;
            };
            let reshape = gap.filter(|_| is_deck).map_or(Reshape::None, Reshape::stretch);
            self.at_start(Thing::Defined(found), reshape, Kind::Form, frame, origin)?;
        }
        Ok(())
    }
}

fn entry(count: u64) -> impl Fn(&[i32]) -> i32 {
    move |cycle| cycle[(count % cycle.len() as u64) as usize]
}
