//! Rails, and what runs beside them from block to block.

use std::ops::RangeInclusive;
use std::path::Path;

use glam::DVec2;
use hashbrown::HashMap;

use super::{Choice, Layout};
use crate::diagnostic::within;
use crate::route::objects::{Builtin, Thing};
use crate::route::text::Arguments;
use crate::route::{Origin, Structure};
use crate::text::{lenient_integer, lenient_number, look_up};
use crate::{Diagnostic, limits};

/// A rail as a block's commands leave it. It stays so until its next change.
#[derive(Clone, Default)]
pub(crate) struct Rail {
    pub(crate) block: u64,
    pub(crate) index: i32,
    /// Rails are built in the order in which they first started.
    pub(crate) order: Option<u32>,
    pub(crate) is_on: bool,
    /// The position of the command that turned it on.
    pub(crate) on_from: f64,
    pub(crate) start: DVec2,
    /// Where the previous block's piece arrives.
    pub(crate) end: DVec2,
    /// Whether this block has had a `Rail` or `RailEnd` for it, which fixed `end`.
    has_arrived: bool,
    pub(crate) kind: Choice,
    /// Whether `kind` was given, and so may name a cycle.
    pub(crate) may_cycle: bool,
    /// Its wall and its dike.
    pub(crate) linings: [Option<Lining>; 2],
    pub(crate) poles: Poles,
}

#[derive(Clone, Copy)]
pub(crate) struct Lining {
    /// The definitions for the left and the right.
    pub(crate) sides: [Option<u32>; 2],
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Poles {
    /// `None` while there are none.
    pub(crate) origin: Option<Origin>,
    pub(crate) thing: Option<Thing>,
    pub(crate) extra_tracks: i32,
    index: i32,
    pub(crate) place: f64,
    pub(crate) interval: f64,
}

pub(crate) struct Rails {
    /// By block, and at most one for a rail in a block.
    pub(crate) changes: Vec<Rail>,
    latest: HashMap<i32, usize>,
    started: u32,
    highest_with_poles: i32,
}

impl Rails {
    pub(super) fn new() -> Self {
        let changes = vec![Rail { order: Some(0), is_on: true, ..Rail::default() }];
        Self { changes, latest: [(0, 0)].into(), started: 1, highest_with_poles: -1 }
    }

    fn is_on(&self, index: i32) -> bool {
        self.latest.get(&index).is_some_and(|&change| self.changes[change].is_on)
    }

    fn change(&mut self, index: i32, block: u64) -> &mut Rail {
        let latest = self.latest.get(&index).copied();
        let own =
            latest.filter(|&change| self.changes[change].block == block).unwrap_or_else(|| {
                let earlier = latest.map(|change| self.changes[change].clone()).unwrap_or_default();
                let next = Rail { block, index, end: earlier.start, has_arrived: false, ..earlier };
                self.latest.insert(index, self.changes.len());
                self.changes.push(next);
                self.changes.len() - 1
            });
        &mut self.changes[own]
    }

    /// Refuses rails that would take too long to walk.
    pub(super) fn check_length(
        &self,
        path: &Path,
        blocks: &RangeInclusive<u64>,
    ) -> Result<(), Diagnostic> {
        let (mut ends, mut total) = (HashMap::new(), 0);
        for rail in self.changes.iter().rev() {
            let start = rail.block.max(*blocks.start());
            let end = ends.insert(rail.index, start).unwrap_or(blocks.end() + 1);
            total += if rail.is_on { end - start } else { 0 };
        }
        let total = usize::try_from(total).unwrap_or(usize::MAX);
        within(path, total, limits::RAIL_BLOCKS, "blocks over all rails")
    }
}

impl Layout<'_> {
    /// The rail that the first argument names, to be changed in this block.
    fn rail(&mut self, arguments: &Arguments) -> Result<Option<&mut Rail>, Diagnostic> {
        let written = lenient_number(arguments.text(0)).unwrap_or(0.0);
        arguments.within(written as usize, limits::RAIL_INDEX, "for a rail's index")?;
        if written.round_ties_even() < 0.0 {
            arguments.skip("a rail's index cannot be negative");
            return Ok(None);
        }
        arguments.within(self.rails.changes.len(), limits::RAIL_CHANGES, "changes to rails")?;
        Ok(Some(self.rails.change(arguments.integer(0), self.block)))
    }

    pub(super) fn change_rail(
        &mut self,
        arguments: &Arguments,
        change: impl FnOnce(&mut Rail),
    ) -> Result<(), Diagnostic> {
        self.rail(arguments).map(|rail| rail.into_iter().next().map_or((), change))
    }

    /// The rail type that an argument names, if it is defined.
    fn kind(&self, arguments: &Arguments, argument: usize) -> Option<Choice> {
        self.catalog.require(Structure::Rail, arguments, argument)?;
        Some(self.choice(arguments.integer(argument), arguments))
    }

    pub(super) fn start_rail(&mut self, arguments: &Arguments) -> Result<(), Diagnostic> {
        if lenient_number(arguments.text(0)).is_none_or(|index| index <= 0.5) {
            arguments.skip("only a rail from 1 can be started or moved");
            return Ok(());
        }
        let kind = (!arguments.text(3).is_empty()).then(|| self.kind(arguments, 3)).flatten();
        let (next_order, at) = (self.rails.started, self.at);
        let Some(rail) = self.rail(arguments)? else { return Ok(()) };
        for axis in (0..2).filter(|axis| arguments.count() > axis + 1) {
            rail.start[axis] = arguments.given_length(axis + 1).unwrap_or(rail.start[axis]);
            if !rail.has_arrived {
                rail.end[axis] = rail.start[axis];
            }
        }
        rail.on_from = if rail.is_on { rail.on_from } else { at };
        (rail.is_on, rail.has_arrived) = (true, true);
        rail.kind.origin = rail.kind.origin.or(Some(arguments.origin));
        if let Some(kind) = kind {
            (rail.kind, rail.may_cycle) = (kind, true);
        }
        let is_new = *rail.order.get_or_insert(next_order) == next_order;
        self.rails.started += u32::from(is_new);
        Ok(())
    }

    pub(super) fn end_rail(&mut self, arguments: &Arguments) -> Result<(), Diagnostic> {
        match lenient_integer(arguments.text(0)).unwrap_or(0) {
            0 => arguments.skip("only a rail from 1 can end"),
            index if !self.rails.is_on(index) => {
                arguments.skip(format_args!("rail {index} is not there"))
            }
            _ => self.change_rail(arguments, |rail| {
                (rail.is_on, rail.has_arrived) = (false, true);
                for axis in 0..2 {
                    rail.end[axis] = arguments.given_length(axis + 1).unwrap_or(rail.end[axis]);
                }
            })?,
        }
        Ok(())
    }

    pub(super) fn rail_type(&mut self, arguments: &Arguments) -> Result<(), Diagnostic> {
        let Some(kind) = self.kind(arguments, 1) else { return Ok(()) };
        self.change_rail(arguments, |rail| (rail.kind, rail.may_cycle) = (kind, true))
    }

    /// Starts a wall or a dike.
    pub(super) fn line(
        &mut self,
        lining: usize,
        kinds: [Structure; 2],
        arguments: &Arguments,
    ) -> Result<(), Diagnostic> {
        let Some(wanted) = sides(arguments.text(1)) else {
            arguments.skip("the side must be -1 or L, 1 or R, or 0 for both");
            return Ok(());
        };
        let index = arguments.integer(2).max(0);
        let sides =
            [0, 1].map(|side| self.catalog.find(kinds[side], index).filter(|_| wanted[side]));
        if sides == [None, None] {
            let kind = kinds[usize::from(!wanted[0])];
            arguments.skip(format_args!("`{kind:?}({index})` is not defined"));
            return Ok(());
        }
        let started = Some(Lining { sides, origin: arguments.origin });
        if lenient_integer(arguments.text(0)).is_some_and(i32::is_negative) {
            arguments.warn_at(0, "a rail's index cannot be negative, and counts as 0");
            self.rails.change(0, self.block).linings[lining] = started;
            return Ok(());
        }
        self.change_rail(arguments, |rail| rail.linings[lining] = started)
    }

    pub(super) fn poles(&mut self, arguments: &Arguments) -> Result<(), Diagnostic> {
        let (catalog, highest) = (self.catalog, self.rails.highest_with_poles);
        let default_interval = 2.0 * self.settings.block_length;
        let Some(Rail { index: rail, poles, .. }) = self.rail(arguments)? else { return Ok(()) };
        // OpenBVE gives the default only to a rail above all that have had poles.
        let interval = if *rail > highest { default_interval } else { poles.interval };
        poles.interval = arguments.given_length(3).unwrap_or(interval);
        poles.place = arguments.given_number(2).unwrap_or(poles.place);
        let extra_tracks = arguments.given_integer(1).unwrap_or(poles.extra_tracks);
        let index = arguments.given_integer(4).unwrap_or(poles.index);
        let builtin = Builtin::pole(extra_tracks).filter(|_| index == 0).map(Thing::Builtin);
        match catalog.pole(extra_tracks, index).map(Thing::Defined).or(builtin) {
            None => arguments.skip(format_args!("`Pole({extra_tracks}; {index})` is not defined")),
            thing => {
                *poles =
                    Poles { origin: Some(arguments.origin), thing, extra_tracks, index, ..*poles }
            }
        }
        if poles.interval == 0.0 {
            arguments.warn("these poles have no interval, so none is placed");
        }
        self.rails.highest_with_poles = highest.max(*rail);
        Ok(())
    }
}

/// Whether the left and the right are meant.
fn sides(written: &str) -> Option<[bool; 2]> {
    let (left, right, both) = ([true, false], [false, true], [true, true]);
    #[rustfmt::skip]
    let words = [
        ("-1", left), ("L", left), ("Left", left), ("1", right), ("+1", right), ("R", right),
        ("Right", right), ("0", both), ("B", both), ("Both", both),
    ];
    look_up(&words, written)
}
