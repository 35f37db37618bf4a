//! What a part is, and why.

use core::fmt;

/// A part's class, with the reason for it. `Display` gives the reason as a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    /// Stays until the stand-in replaces the car.
    Body(Stays),
    /// Left out from tier 1.
    Interior(Inside),
    /// A coupler or gangway, left out from tier 2.
    Coupler(Name),
    /// Left out from tier 1 or 2.
    Small(Small),
    /// An outside lamp, which stays with the stand-in.
    Lamp(Outside),
}

/// The word that decided a part's class, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    /// The part is in a folder of this name.
    Folder(&'static str),
    /// Its file name has this in it.
    File(&'static str),
    /// It is no file, and its own name has this word.
    Part(&'static str),
}

/// Why a part belongs to the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stays {
    /// The car has no other part.
    WholeCar,
    /// The author keeps it.
    Listed,
    /// It forms this much of the shell, in square metres.
    Shell(f32),
    /// It lies within the body, but shows from outside.
    Seen,
    /// It lies within the body, but is glass.
    Glass,
    /// It is lit and outside, but too large for a lamp.
    LitPanel,
    /// It has no faces.
    Empty,
    /// No rule hides it.
    Unmatched,
}

/// Why a part belongs to the interior.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inside {
    /// The author says so.
    Listed,
    /// Its name says so.
    Named(Name),
    /// It is lit, and not outside.
    Lit,
    /// It lies well within the body.
    Position,
    /// It stands against a wall, but none of it shows from outside.
    Enclosed,
}

/// Why a part is small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Small {
    /// The author says so.
    Listed,
    /// Its name says so.
    Named(Name),
    /// Its box is under a tier's size.
    Size {
        /// The box's longest side.
        longest: f32,
        /// The size that it is under.
        limit: f32,
        /// The tier that has that size: 1 or 2.
        tier: u8,
    },
}

/// Why a lamp counts as outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outside {
    /// The author says so.
    Listed,
    /// This share of its lit area, from 0 to 1, is outside or just behind an end.
    Seen(f32),
    /// It lies wholly beyond the body.
    BeyondBody,
}

impl Class {
    /// `body`, `interior`, `coupler`, `small` or `lamp`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Body(_) => "body",
            Self::Interior(_) => "interior",
            Self::Coupler(_) => "coupler",
            Self::Small(_) => "small",
            Self::Lamp(_) => "lamp",
        }
    }

    /// The first tier that leaves the part out: 1, 2, or 3 for the stand-in. A lamp has none.
    pub fn hidden_from(&self) -> Option<u8> {
        match *self {
            Self::Small(Small::Size { tier, .. }) => Some(tier),
            Self::Interior(_) | Self::Small(_) => Some(1),
            Self::Coupler(_) => Some(2),
            Self::Body(_) => Some(3),
            Self::Lamp(_) => None,
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Body(Stays::WholeCar) => f.write_str("the car's only part"),
            Self::Body(Stays::Listed) => f.write_str("listed under Keep"),
            Self::Body(Stays::Shell(area)) => write!(f, "forms {area:.1} m² of the shell"),
            Self::Body(Stays::Seen) => f.write_str("seen from outside"),
            Self::Body(Stays::Glass) => f.write_str("glass"),
            Self::Body(Stays::LitPanel) => f.write_str("lit and outside, but too large for a lamp"),
            Self::Body(Stays::Empty) => f.write_str("has no faces"),
            Self::Body(Stays::Unmatched) => f.write_str("neither small nor well inside the body"),
            Self::Interior(Inside::Listed) => f.write_str("listed under Interior"),
            Self::Interior(Inside::Lit) => f.write_str("lit, and inside the shell"),
            Self::Interior(Inside::Position) => {
                f.write_str("well inside the body, and not seen from outside")
            }
            Self::Interior(Inside::Enclosed) => {
                f.write_str("enclosed by the body, and not seen from outside")
            }
            Self::Interior(Inside::Named(name))
            | Self::Small(Small::Named(name))
            | Self::Coupler(name) => match name {
                Name::Folder(folder) => write!(f, "in a folder named \"{folder}\""),
                Name::File(word) => write!(f, "has \"{word}\" in its file name"),
                Name::Part(word) => write!(f, "has \"{word}\" in its name"),
            },
            Self::Lamp(Outside::Listed) => f.write_str("listed under Lamp"),
            Self::Small(Small::Listed) => f.write_str("listed under Small"),
            Self::Small(Small::Size { longest, limit, .. }) => {
                write!(f, "{longest:.2} m long, under {limit} m")
            }
            Self::Lamp(Outside::Seen(share)) => write!(f, "lit, and {:.0}% outside", share * 100.0),
            Self::Lamp(Outside::BeyondBody) => f.write_str("lit, and beyond the body"),
        }
    }
}
