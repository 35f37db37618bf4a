//! What baking did.

use std::fmt;
use std::path::PathBuf;

use railod_models::Diagnostic;
use railod_models::output::Backup;
use railod_tiers::LevelKind;

use crate::TextureBudget;

/// What baking a train did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Baked {
    /// Each set of identical cars, from the front.
    pub kinds: Vec<BakedKind>,
    /// The parts that measuring added to `Interior`, as paths from the train folder.
    pub interior: Vec<String>,
    /// Every file written, in order.
    pub files: Vec<PathBuf>,
    /// The replaced files that a person may have written, and where each is kept.
    pub backups: Vec<Backup>,
    /// Each file that a copy took from outside the train folder, by its real path.
    pub outside: Vec<PathBuf>,
    /// What a texture budget did to a copy.
    pub textures: Option<TextureBudget>,
    /// What a copy lacks, or holds that it should not.
    pub warnings: Vec<Diagnostic>,
}

/// One set of identical cars, before and after.
#[derive(Clone, Debug, PartialEq)]
pub struct BakedKind {
    /// Their indices in the train.
    pub cars: Vec<usize>,
    /// The levels that they had, from near to far.
    pub before: Vec<Row>,
    /// The baked levels, from near to far, or why there are none.
    pub after: Result<Vec<Row>, LeftAlone>,
}

/// One level of a car.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// What it draws.
    pub kind: LevelKind,
    /// Its model's file name, if it has one.
    pub model: Option<String>,
    /// Where it starts, in metres.
    pub from: f32,
    /// How many triangles show, the car's own lamps included.
    pub triangles: u64,
    /// The draws that OpenBVE makes for them.
    pub draws: usize,
    /// Its error where it starts, in its worst state.
    pub error: f32,
    /// For a baked level, a file of each part whose motion or switching is too small to see from
    /// there, and is left out. They are paths from the train folder.
    pub frozen: Vec<String>,
}

/// Why a car got no baked level. `Display` gives the reason as a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LeftAlone {
    /// No model would save much of its draws or triangles.
    Cheap,
    /// No model's error is under the limit at any distance. This is the least that one reached.
    TooDifferent(f32),
    /// Its own levels look better than the baked ones would, and cost no more.
    Bettered,
    /// It is an MSTS shape, which is always drawn in full.
    Shape,
    /// It shows nothing that a model could be fitted to.
    Empty,
    /// For OpenBVE: its file picks a different body for different cars.
    SharedFile,
    /// Its author has `@standin` or `@none` from this distance on, and no model passes nearer.
    EndsSooner(f32),
}

impl fmt::Display for LeftAlone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cheap => f.write_str("already cheaper than a baked model"),
            Self::TooDifferent(least) => {
                write!(f, "no model gets under the error limit; the best reaches {least:.3}")
            }
            Self::EndsSooner(from) => write!(
                f,
                "no model gets under the error limit before its own last levels, from {from} m"
            ),
            Self::Bettered => f.write_str("its own levels look better and cost no more"),
            Self::Shape => f.write_str("an MSTS shape is always drawn in full"),
            Self::Empty => f.write_str("there is nothing to fit a model to"),
            Self::SharedFile => f.write_str("its file picks a different body for different cars"),
        }
    }
}
