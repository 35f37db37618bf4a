//! A car, surveyed once for all that is asked of it.

use alloc::vec::Vec;

use railod_mesh::{LampPoint, Survey};

use crate::class::{Class, Stays};
use crate::lamps::{self, Lamp};
use crate::part::{Part, State};
use crate::shell::Shell;
use crate::sorting::{Sorted, Sorting};
use crate::{dark_box, doubt, names, rules};

/// A car's parts with a [`Survey`] of its outside, from which come its sorting, its lamps and its
/// stand-ins.
pub struct Inspection<'a> {
    parts: &'a [Part],
    shell: Shell,
}

/// Sorts a car's parts. `small` gives the sizes under which parts go at tiers 1 and 2.
pub fn sort(parts: &[Part], small: [f32; 2]) -> Sorting {
    Inspection::new(parts).sort(small)
}

/// Finds the lamps of a car or a signal, as [`Inspection::lamps`] does.
pub fn find_lamps(parts: &[Part]) -> Vec<Lamp> {
    let is_lit = parts.iter().flat_map(Part::triangles).any(|triangle| triangle.lit);
    if is_lit { Inspection::new(parts).lamps() } else { Vec::new() }
}

impl<'a> Inspection<'a> {
    /// Surveys a car.
    pub fn new(parts: &'a [Part]) -> Self {
        Self::with_gear(parts, &[])
    }

    /// Also surveys things that are not sorted but that a stand-in replaces, such as bogie objects.
    /// In the survey their indices follow the parts'.
    pub fn with_gear(parts: &'a [Part], gear: &[State]) -> Self {
        Self { parts, shell: Shell::of(parts, gear) }
    }

    /// The survey, whose parts have the same indices.
    pub fn survey(&self) -> &Survey {
        self.shell.outermost.survey()
    }

    /// Sorts the parts. `small` gives the sizes under which they go at tiers 1 and 2.
    pub fn sort(&self, small: [f32; 2]) -> Sorting {
        let Self { parts, shell } = self;
        let shares = shell.shares(parts.len());
        let sort_one = |((part, hints), &share): ((&Part, Vec<Class>), _)| {
            let sorted = rules::sort_part(shell, part, &hints, share);
            match parts.len() {
                1 => Sorted { class: Class::Body(Stays::WholeCar), if_large: None, ..sorted },
                _ => sorted.sized(small),
            }
        };
        let sorted: Vec<Sorted> =
            parts.iter().zip(names::hints_of(parts)).zip(&shares).map(sort_one).collect();
        Sorting {
            body: shell.body,
            dark_box: dark_box::fit(&sorted, shell, &shares),
            parts: sorted,
            doubts: doubt::doubts(shell),
        }
    }

    /// The lamps in every state of every part, to be kept visible when they are under a pixel wide.
    ///
    /// Pools of light on the ground, halos, lit windows, displays and saloon lights are left out.
    pub fn lamps(&self) -> Vec<Lamp> {
        lamps::find(self.parts, &self.shell)
    }

    /// The points that a model drawn in the car's place must not cover.
    pub fn lamp_points(&self, sorting: &Sorting, lamps: &[Lamp]) -> Vec<LampPoint> {
        lamps::points(self.parts, sorting, lamps)
    }
}
