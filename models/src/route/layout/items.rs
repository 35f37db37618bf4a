//! What one command places in one block.

use std::ops::RangeInclusive;

use glam::{DQuat, DVec2, Vec3};

use super::Layout;
use crate::route::objects::{Builtin, Thing};
use crate::route::text::{Arguments, Dialect};
use crate::route::track::axes;
use crate::route::{Kind, Origin, Structure};
use crate::text::{lenient_integer, look_up};

/// Metres from the rail to a speed limit's post.
const LIMIT_DISTANCE: f64 = 2.2;
/// The transponders that have a model.
const TRANSPONDER_TYPES: RangeInclusive<i32> = 0..=4;

pub(crate) struct Item {
    pub(crate) block: u64,
    /// -1 is the ground.
    pub(crate) rail: i32,
    pub(crate) at: f64,
    pub(crate) origin: Origin,
    pub(crate) task: Task,
}

#[derive(Clone, Copy)]
pub(crate) enum Task {
    Object {
        thing: Thing,
        kind: Kind,
        offset: Offset,
        section: Option<u32>,
    },
    /// A platform's edge and deck.
    Form {
        span: Span,
        form: i32,
        roof: i32,
    },
    /// Its far edge, which stands on its second rail.
    FarEdge {
        first_rail: i32,
        form: i32,
        roof: i32,
    },
    Crack {
        second_rail: i32,
        index: i32,
    },
    View {
        offset: Offset,
        caption: u32,
    },
}

/// How far a platform reaches.
#[derive(Clone, Copy)]
pub(crate) enum Span {
    Left,
    Right,
    EdgeOnly,
    To(i32),
}

/// A place and a rotation in a rail's frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Offset {
    pub(crate) across: DVec2,
    /// Yaw, pitch and roll.
    pub(crate) degrees: Vec3,
}

impl Offset {
    /// From x, y, yaw, pitch and roll, starting at an argument.
    pub(super) fn read(arguments: &Arguments, first: usize) -> Self {
        let across = DVec2::new(arguments.length(first), arguments.length(first + 1));
        let degrees = [2, 3, 4].map(|next| (arguments.number(first + next) % 360.0) as f32);
        Self { across, degrees: degrees.into() }
    }

    pub(super) fn beside(x: f64) -> Self {
        Self { across: DVec2::new(x, 0.0), ..Self::default() }
    }

    /// `None` if it is not rotated.
    pub(crate) fn rotation(&self) -> Option<DQuat> {
        let [yaw, pitch, roll] = self.degrees.as_dvec3().to_array().map(f64::to_radians);
        (self.degrees != Vec3::ZERO).then(|| axes(yaw, pitch, roll))
    }
}

impl Task {
    /// OpenBVE does the tasks on a rail in this order.
    pub(super) fn turn(&self) -> (u8, Option<Kind>) {
        match self {
            Self::View { .. } => (0, None),
            Self::Form { .. } | Self::FarEdge { .. } => (1, None),
            Self::Crack { .. } => (2, None),
            Self::Object { kind, .. } => (3, Some(*kind)),
        }
    }
}

impl Layout<'_> {
    pub(super) fn add(&mut self, rail: i32, task: Task, arguments: &Arguments) {
        self.items.push(Item {
            block: self.block,
            rail,
            at: self.at,
            origin: arguments.origin,
            task,
        });
    }

    pub(super) fn add_object(
        &mut self,
        rail: i32,
        thing: Thing,
        kind: Kind,
        offset: Offset,
        arguments: &Arguments,
    ) {
        self.add(rail, Task::Object { thing, kind, offset, section: None }, arguments);
    }

    pub(super) fn free_object(&mut self, arguments: &Arguments) {
        let rail = arguments.integer(0);
        let index = lenient_integer(arguments.text(1)).unwrap_or(0);
        self.highest_free_object = self.highest_free_object.max(index);
        if arguments.count() < 2 {
            arguments.skip("it needs a rail and an object");
        } else if rail < -1 {
            arguments.skip("the rail must be from 0, or -1 for the ground");
        } else if let Some(definition) = self.catalog.require(Structure::FreeObj, arguments, 1) {
            let offset = Offset::read(arguments, 2);
            self.add_object(rail, Thing::Defined(definition), Kind::FreeObj, offset, arguments);
        }
    }

    /// A command whose first argument is one of `types`, its second a beacon, and whose x is at `first`.
    pub(super) fn beacon(
        &mut self,
        types: RangeInclusive<i32>,
        first: usize,
        arguments: &Arguments,
    ) {
        if !types.contains(&arguments.integer(0)) {
            arguments.skip(format_args!("there is no type {}", arguments.text(0)));
        } else if arguments.integer(1) >= 0
            && let Some(definition) = self.catalog.require(Structure::Beacon, arguments, 1)
        {
            let offset = Offset::read(arguments, first);
            self.add_object(0, Thing::Defined(definition), Kind::Beacon, offset, arguments);
        }
    }

    pub(super) fn transponder(&mut self, kind: i32, offset: Offset, arguments: &Arguments) {
        if TRANSPONDER_TYPES.contains(&kind) {
            self.add_object(
                0,
                Thing::Builtin(Builtin::Transponder),
                Kind::Beacon,
                offset,
                arguments,
            );
        }
    }

    /// The speed is at argument `first`, and the side follows it.
    pub(super) fn limit(&mut self, rail: i32, first: usize, arguments: &Arguments) {
        let (speed, side) = (arguments.number(first), arguments.integer(first + 1));
        if side == 0 || speed < 0.0 || rail < 0 {
            return;
        }
        let offset = Offset::beside(LIMIT_DISTANCE * f64::from(side));
        let figures = (speed > 0.0).then(|| Builtin::LimitFigures(speed.round().min(999.0) as u16));
        for part in [Builtin::LimitPost].into_iter().chain(figures) {
            self.add_object(rail, Thing::Builtin(part), Kind::Sign, offset, arguments);
        }
    }

    pub(super) fn form(&mut self, arguments: &Arguments) {
        let is_rw = self.dialect == Dialect::Rw;
        let words = [("L", Span::Left), ("R", Span::Right), ("9X", Span::To(9))];
        let span =
            look_up(&words, arguments.text(1)).filter(|span| is_rw || !matches!(span, Span::To(_)));
        let span = span.unwrap_or_else(|| match (arguments.integer(1), is_rw) {
            (-1, _) | (-9, true) => Span::Left,
            (-2, _) | (9, true) => Span::Right,
            (0, _) => Span::EdgeOnly,
            (rail, _) => Span::To(rail),
        });
        let first_rail = arguments.integer(0);
        if first_rail < 0 || matches!(span, Span::To(..0)) {
            return arguments.skip("a rail's index cannot be negative");
        }
        let (roof, form) = (arguments.integer(2), arguments.integer(3));
        let lacks = |kinds: [Structure; 2], index| {
            kinds.iter().all(|&kind| self.catalog.find(kind, index).is_none())
        };
        if lacks([Structure::FormL, Structure::FormR], form) {
            arguments
                .warn_at(3, format_args!("neither `FormL({form})` nor `FormR({form})` is defined"));
        }
        if roof != 0 && lacks([Structure::RoofL, Structure::RoofR], roof) {
            arguments
                .warn_at(2, format_args!("neither `RoofL({roof})` nor `RoofR({roof})` is defined"));
        }
        self.add(first_rail, Task::Form { span, form, roof }, arguments);
        match span {
            Span::EdgeOnly => self.add(0, Task::FarEdge { first_rail, form, roof }, arguments),
            Span::To(rail) => self.add(rail, Task::FarEdge { first_rail, form, roof }, arguments),
            Span::Left | Span::Right => {}
        }
    }

    pub(super) fn crack(&mut self, arguments: &Arguments) {
        let (rail, second_rail) = (arguments.integer(0), arguments.integer(1));
        let is_defined = |kind| self.catalog.require(kind, arguments, 2).is_some();
        if rail < 0 || second_rail < 0 || rail == second_rail {
            arguments.skip("it needs two different rails");
        } else if is_defined(Structure::CrackL) && is_defined(Structure::CrackR) {
            self.add(rail, Task::Crack { second_rail, index: arguments.integer(2) }, arguments);
        }
    }

    pub(super) fn point_of_interest(&mut self, arguments: &Arguments) {
        let (offset, caption) = (Offset::read(arguments, 1), self.captions.len() as u32);
        self.captions.push(arguments.text(6).into());
        self.add(arguments.integer(0).max(0), Task::View { offset, caption }, arguments);
    }
}
