//! The rules, in order.

use glam::Vec3;
use railod_mesh::{Blend, Bounds, Triangle};

use crate::class::{Class, Inside, Outside, Small, Stays};
use crate::lit::{LARGEST_LAMP, is_lit, is_panel, panel_area};
use crate::part::{Override, Part, State, weigh};
use crate::shell::{Share, Shell, share};
use crate::sorting::Sorted;

/// How far in from the body's sides, roof and ends an interior part lies.
const INSET: f32 = 0.25;
/// What reaches lower than this stands on the rails. Wheels often lie behind cut-out rods and frames.
const LOWEST_INTERIOR: f32 = 0.15;
/// A lamp is outside when this share of its lit area is.
const OUTSIDE_SHARE: f32 = 0.25;
/// A part is seen when this share of it is, or this many square metres. Less is a glimpse through a crack.
const GLIMPSE: (f32, f32) = (0.02, 0.1);
/// A part near a wall is furniture if this share of it stands well out in the room. A seat has
/// more, and a blind or a door leaf none.
const IN_THE_ROOM: f32 = 0.3;

/// `hints` are the classes that its path suggests.
pub(crate) fn sort_part(shell: &Shell, part: &Part, hints: &[Class], share: Share) -> Sorted {
    let bounds = part.shapes().filter_map(State::bounds).reduce(Bounds::union);
    let rules = Rules { shell, part };
    let (class, by_size) = match rules.decide(hints, bounds, share) {
        Ok(class) => (class, false),
        Err(stays) => (Class::Body(stays), true),
    };
    Sorted { class, bounds, if_large: by_size.then_some(class) }
}

struct Rules<'a> {
    shell: &'a Shell,
    part: &'a Part,
}

impl Rules<'_> {
    /// A class, or else why the part stays unless it is small.
    fn decide(
        &self,
        hints: &[Class],
        bounds: Option<Bounds>,
        share: Share,
    ) -> Result<Class, Stays> {
        let part = self.part;
        let is_lit = is_lit(part);
        let is_strip = || is_lit && panel_area(part, |_| true) < LARGEST_LAMP / 2.0;
        let structural =
            share.unlit >= Share::LEAST_UNLIT || (share.is_structural() && !is_strip());
        let lit_place = || (!structural && is_lit).then(|| self.outside());
        let as_lamp = |outside| (!is_panel(part)).then_some(Class::Lamp(outside));
        let lamp = || lit_place().flatten().and_then(as_lamp);

        let hint =
            hints.iter().copied().find(|hint| !(structural && matches!(hint, Class::Interior(_))));
        match (part.listed, hint) {
            (Some(Override::Lamp), _) => return Ok(Class::Lamp(Outside::Listed)),
            (Some(Override::Keep), _) => return Ok(lamp().unwrap_or(Class::Body(Stays::Listed))),
            (Some(Override::Interior), _) => return Ok(Class::Interior(Inside::Listed)),
            (Some(Override::Small), _) => return Ok(Class::Small(Small::Listed)),
            // A tail lamp is often modelled with the coupler that it stands over.
            (None, Some(coupler @ Class::Coupler(_))) => return Ok(lamp().unwrap_or(coupler)),
            (None, Some(hint)) => return Ok(hint),
            (None, None) => {}
        }
        let Some(bounds) = bounds else { return Ok(Class::Body(Stays::Empty)) };
        match lit_place() {
            Some(None) => Ok(Class::Interior(Inside::Lit)),
            Some(Some(outside)) => Ok(as_lamp(outside).unwrap_or(Class::Body(Stays::LitPanel))),
            None if structural => Err(Stays::Shell(share.total)),
            None => self.by_position(bounds).map(Class::Interior),
        }
    }

    fn by_position(&self, bounds: Bounds) -> Result<Inside, Stays> {
        let body = self.shell.body;
        let room = body.grown(Vec3::splat(-INSET));
        let room = Bounds { min: room.min.with_y(LOWEST_INTERIOR), ..room };
        let holds = |space: Bounds| space.contains(bounds.min) && space.contains(bounds.max);
        if holds(room) {
            match self.shows(|triangle| self.shell.seen_share(triangle)) {
                _ if self.is_glass() => Err(Stays::Glass),
                true => Err(Stays::Seen),
                false => Ok(Inside::Position),
            }
        } else if holds(Bounds { min: body.min.with_y(LOWEST_INTERIOR), ..body })
            && self.is_enclosed(room)
        {
            Ok(Inside::Enclosed)
        } else {
            Err(Stays::Unmatched)
        }
    }

    /// Whether a part that comes near a wall is still inside it: sealed in, or out in the room behind a window.
    fn is_enclosed(&self, room: Bounds) -> bool {
        let (in_room, area) =
            weigh(self.part.triangles(), |face| share(face, |point| room.contains(point)));
        let skin = if in_room >= IN_THE_ROOM * area { 0.0 } else { INSET };
        !self.part.moves
            && !self.is_glass()
            && !self.shows(|triangle| self.shell.skin_share(triangle, skin))
    }

    fn shows(&self, share: impl Fn(&Triangle) -> f32) -> bool {
        self.part.shapes().any(|state| {
            let (seen, area) = weigh(state.sound_triangles(), &share);
            seen > (area * GLIMPSE.0).min(GLIMPSE.1)
        })
    }

    fn is_glass(&self) -> bool {
        let (glass, area) =
            weigh(self.part.triangles(), |triangle| f32::from(triangle.blend == Blend::Glass));
        glass > 0.0 && glass * 2.0 >= area
    }

    fn outside(&self) -> Option<Outside> {
        let lit_share = |state: &State| {
            let lit = state.sound_triangles().filter(|triangle| triangle.lit);
            let (outside, area) = weigh(lit, |triangle| self.shell.lamp_share(triangle));
            outside / area.max(f32::MIN_POSITIVE)
        };
        let share = self.part.shapes().map(lit_share).fold(0.0, f32::max);
        let beyond = |bounds: Bounds| bounds.intersection(self.shell.body).is_none();
        let lit_states = self.part.states.iter().filter(|state| state.mesh.lit_polygons() > 0);
        if share >= OUTSIDE_SHARE {
            Some(Outside::Seen(share))
        } else {
            lit_states.filter_map(State::bounds).any(beyond).then_some(Outside::BeyondBody)
        }
    }
}
