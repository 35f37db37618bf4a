//! What became of a car and its parts.

use alloc::vec::Vec;

use railod_mesh::Bounds;

use crate::class::{Class, Small};
use crate::doubt::Doubt;

/// What became of a part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sorted {
    /// What it is, and why.
    pub class: Class,
    /// The box of all its states, if it has any triangles.
    pub bounds: Option<Bounds>,
    /// Its class when it is not small, if size is what decides.
    pub(crate) if_large: Option<Class>,
}

impl Sorted {
    /// The first tier that leaves the part out: 1, 2, or 3 for the stand-in. A lamp has none.
    pub fn hidden_from(&self) -> Option<u8> {
        self.class.hidden_from()
    }

    pub(crate) fn sized(self, small: [f32; 2]) -> Self {
        let Some((large, bounds)) = self.if_large.zip(self.bounds) else { return self };
        let longest = bounds.size().max_element();
        let under = small.into_iter().zip(1..).find(|&(limit, _)| longest < limit);
        let class = under.map(|(limit, tier)| Class::Small(Small::Size { longest, limit, tier }));
        Self { class: class.unwrap_or(large), ..self }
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
    /// What looks wrong with the car. With wrong axes, units or winding the classes are wrong too,
    /// so show these to whoever can mend it.
    pub doubts: Vec<Doubt>,
}

impl Sorting {
    /// The same car under another preset's small-part sizes. It looks at no triangle again.
    #[must_use]
    pub fn resized(&self, small: [f32; 2]) -> Self {
        Self { parts: self.parts.iter().map(|part| part.sized(small)).collect(), ..self.clone() }
    }

    /// Whether the part with this index goes with the interior.
    pub fn is_interior(&self, part: usize) -> bool {
        self.parts.get(part).is_some_and(|part| matches!(part.class, Class::Interior(_)))
    }

    /// Whether the part with this index is an outside lamp. A stand-in replaces every other.
    pub fn is_lamp(&self, part: usize) -> bool {
        self.parts.get(part).is_some_and(|part| matches!(part.class, Class::Lamp(_)))
    }
}
