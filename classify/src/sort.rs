//! The rules, in order.

use alloc::vec::Vec;

use crate::names::Names;
use crate::shell::{Share, Shell};
use crate::{
    Bounds, Class, Finish, Inside, Outside, Override, Part, Small, State, Stays, Triangle, dark_box,
};

/// How far in from the body's sides, roof and ends an interior part lies.
const INSET: f32 = 0.25;
/// What reaches lower than this stands on the rails. Wheels often lie behind cut-out rods and frames.
const LOWEST_INTERIOR: f32 = 0.15;
/// More solid lit surface than this is a panel that the author made emissive.
const LARGEST_LAMP: f32 = 4.0;

/// What became of a part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sorted {
    /// What it is, and why.
    pub class: Class,
    /// The box of all its states, if it has any triangles.
    pub bounds: Option<Bounds>,
}

impl Sorted {
    /// The first tier that leaves the part out: 1, 2, or 3 for the stand-in. A lamp has none.
    pub fn hidden_from(&self) -> Option<u8> {
        self.class.hidden_from()
    }
}

/// What became of a car.
#[derive(Clone, Debug, PartialEq)]
pub struct Sorting {
    /// The box of the shell. It is a point at the origin for a car with no triangles.
    pub body: Bounds,
    /// In the order given.
    pub parts: Vec<Sorted>,
    /// A box behind the windows, to draw in place of the interior. None if there is no interior, or no room.
    pub dark_box: Option<Bounds>,
}

/// Sorts a car's parts. `small` gives the sizes under which parts go at tiers 1 and 2.
pub fn sort(parts: &[Part], small: [f32; 2]) -> Sorting {
    let shell = Shell::of(parts);
    let shares = shell.shares(parts.len());
    let rules = Rules { shell: &shell, names: Names::of(parts), small };
    let sort_one = |(part, &share): (&Part, &Share)| {
        let bounds = part.states.iter().filter_map(State::bounds).reduce(Bounds::union);
        let class = if parts.len() == 1 {
            Class::Body(Stays::WholeCar)
        } else {
            rules.class(part, bounds, share)
        };
        Sorted { class, bounds }
    };
    let sorted: Vec<Sorted> = parts.iter().zip(&shares).map(sort_one).collect();
    Sorting {
        body: shell.body,
        dark_box: dark_box::fit(parts, &sorted, &shell, &shares),
        parts: sorted,
    }
}

struct Rules<'a> {
    shell: &'a Shell,
    names: Names,
    small: [f32; 2],
}

impl Rules<'_> {
    fn class(&self, part: &Part, bounds: Option<Bounds>, share: Share) -> Class {
        let structural = share.is_structural();
        let lamp = || (!structural && is_lit(part)).then(|| self.outside(part));
        match part.listed {
            Some(Override::Keep) => {
                return lamp()
                    .flatten()
                    .filter(|_| !is_panel(part))
                    .map_or(Class::Body(Stays::Listed), Class::Lamp);
            }
            Some(Override::Interior) => return Class::Interior(Inside::Listed),
            Some(Override::Small) => return Class::Small(Small::Listed),
            None => {}
        }
        if let Some(class) =
            self.names.hints(part).find(|hint| !(structural && matches!(hint, Class::Interior(_))))
        {
            return class;
        }
        let Some(bounds) = bounds else { return Class::Body(Stays::Empty) };
        match lamp() {
            Some(None) => return Class::Interior(Inside::Lit),
            Some(Some(_)) if is_panel(part) => return Class::Body(Stays::LitPanel),
            Some(Some(outside)) => return Class::Lamp(outside),
            None => {}
        }
        let stays = if structural {
            Stays::Shell(share.total)
        } else if !self.is_well_inside(bounds) {
            Stays::Unmatched
        } else if is_glass(part) {
            Stays::Glass
        } else if self.is_seen(part) {
            Stays::Seen
        } else {
            return Class::Interior(Inside::Position);
        };
        let longest = bounds.size().max_element();
        match self.small.into_iter().zip(1..).find(|&(limit, _)| longest < limit) {
            Some((limit, tier)) => Class::Small(Small::Size { longest, limit, tier }),
            None => Class::Body(stays),
        }
    }

    fn is_well_inside(&self, part: Bounds) -> bool {
        let (below, above) = (part.min - self.shell.body.min, self.shell.body.max - part.max);
        above.min_element() >= INSET
            && below.x.min(below.z) >= INSET
            && part.min.y >= LOWEST_INTERIOR
    }

    /// A glimpse through a crack between two panels does not count.
    fn is_seen(&self, part: &Part) -> bool {
        part.states.iter().any(|state| {
            let (seen, area) =
                weigh(state.sound_triangles(), |triangle| self.shell.seen_share(triangle));
            seen > (area * 0.02).min(0.1)
        })
    }

    fn outside(&self, part: &Part) -> Option<Outside> {
        let lit_share = |state: &State| {
            let lit = state.sound_triangles().filter(|triangle| triangle.lit);
            let (outside, area) = weigh(lit, |triangle| self.shell.lamp_share(triangle));
            outside / area.max(f32::MIN_POSITIVE)
        };
        let share = part.states.iter().map(lit_share).fold(0.0, f32::max);
        let beyond = |bounds: Bounds| bounds.intersection(self.shell.body).is_none();
        let lit_states = part.states.iter().filter(|state| state.lit_faces > 0);
        if share >= 0.25 {
            Some(Outside::Seen(share))
        } else {
            lit_states.filter_map(State::bounds).any(beyond).then_some(Outside::BeyondBody)
        }
    }
}

/// A lamp that is switched off is still a lamp, so one lit state is enough.
fn is_lit(part: &Part) -> bool {
    part.states.iter().any(|state| crate::is_mostly_lit(state.lit_faces, state.faces))
}

fn is_panel(part: &Part) -> bool {
    let is_lit_surface =
        |triangle: &Triangle| f32::from(triangle.lit && triangle.finish == Finish::Solid);
    part.states.iter().any(|state| weigh(state.sound_triangles(), is_lit_surface).0 > LARGEST_LAMP)
}

fn is_glass(part: &Part) -> bool {
    let (glass, area) =
        weigh(part.triangles(), |triangle| f32::from(triangle.finish == Finish::Glass));
    glass > 0.0 && glass * 2.0 >= area
}

/// The area that `share` picks out, and the whole area.
fn weigh<'a>(
    triangles: impl Iterator<Item = &'a Triangle>,
    share: impl Fn(&Triangle) -> f32,
) -> (f32, f32) {
    triangles.fold((0.0, 0.0), |(picked, whole), triangle| {
        let area = triangle.area();
        (picked + area * share(triangle), whole + area)
    })
}
