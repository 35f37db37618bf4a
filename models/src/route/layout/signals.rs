//! Sections and the signals that show them.

use super::{Layout, Offset, Task};
use crate::route::objects::{Builtin, Head, Thing};
use crate::route::text::Arguments;
use crate::route::{Kind, Section, Structure};
use crate::text::lenient_integer;

impl Layout<'_> {
    pub(super) fn section(&mut self, is_value_based: bool, arguments: &Arguments) {
        if arguments.count() == 0 {
            return arguments.skip("a section needs an aspect or more");
        }
        let aspect = |index| arguments.integer(index).max(0).unsigned_abs();
        let mut aspects: Vec<_> = (0..arguments.count()).map(aspect).collect();
        if is_value_based {
            aspects.sort_unstable();
        }
        self.sections.push(Section { start: self.at, aspects, is_value_based });
    }

    /// `SigF`.
    pub(super) fn defined_signal(&mut self, arguments: &Arguments) {
        let index = arguments.integer(0);
        let builtin =
            Head::numbered(index).filter(|_| self.catalog.find(Structure::Signal, index).is_none());
        let builtin = builtin.map(|head| Thing::Builtin(Builtin::Signal(head)));
        let defined = || self.catalog.require(Structure::Signal, arguments, 0).map(Thing::Defined);
        if let Some(thing) = builtin.or_else(defined) {
            self.signal(thing, arguments.integer(1), Offset::read(arguments, 2), arguments);
        }
    }

    /// `Signal`, which starts a section too.
    pub(super) fn builtin_signal(&mut self, arguments: &Arguments) {
        let head = Head::of_type(lenient_integer(arguments.text(0)).unwrap_or(0));
        let aspects = head.aspects().to_vec();
        self.sections.push(Section { start: self.at, aspects, is_value_based: true });
        self.signal_beside(head, 0, Offset::read(arguments, 2), arguments);
    }

    pub(super) fn relay(&mut self, arguments: &Arguments) {
        self.signal_beside(Head::RELAY, 1, Offset::read(arguments, 0), arguments);
    }

    /// One in the middle of the track is not shown.
    fn signal_beside(&mut self, head: Head, ahead: i32, offset: Offset, arguments: &Arguments) {
        if offset.across.x != 0.0 {
            self.signal(Thing::Builtin(Builtin::Signal(head)), ahead, offset, arguments);
        }
    }

    /// It shows the section that is `ahead` of the latest. A height below 0 asks for a post.
    fn signal(&mut self, thing: Thing, ahead: i32, mut offset: Offset, arguments: &Arguments) {
        if offset.across.y < 0.0 {
            offset.across.y = Builtin::SIGNAL_HEIGHT.into();
            let (post, foot) =
                (Thing::Builtin(Builtin::SignalPost), Offset::beside(offset.across.x));
            self.add_object(0, post, Kind::Signal, foot, arguments);
        }
        let section = (self.sections.len() as u32 - 1).checked_add_signed(ahead);
        self.add(0, Task::Object { thing, kind: Kind::Signal, offset, section }, arguments);
    }
}
