/// What a level draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LevelKind {
    /// The whole car.
    Full,
    /// The car without its interior and small parts.
    Tier1,
    /// Tier 1 without couplers, gangways and the next-smallest parts.
    Tier2,
    /// The generated box.
    StandIn,
    /// An author's own model.
    Model,
    /// Nothing, not even lights.
    None,
}

impl LevelKind {
    /// One lower-case word: `full`, `tier1`, `tier2`, `standin`, `model` or `none`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Tier1 => "tier1",
            Self::Tier2 => "tier2",
            Self::StandIn => "standin",
            Self::Model => "model",
            Self::None => "none",
        }
    }
}

/// What an author's own level replaces the car with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// A model. [`Rung::source`] leads back to it.
    Model,
    /// The generated box.
    StandIn,
    /// Nothing.
    None,
}

impl From<Content> for LevelKind {
    fn from(content: Content) -> Self {
        match content {
            Content::Model => Self::Model,
            Content::StandIn => Self::StandIn,
            Content::None => Self::None,
        }
    }
}

/// An author's own level, before any scaling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CustomLevel {
    /// Where it starts. A level with a negative or non-finite distance is left out.
    pub distance: f32,
    /// Whether the preset leaves the distance alone: `!` in `lod.cfg`.
    pub fixed: bool,
    /// What it draws.
    pub content: Content,
}

/// An author's choices for one car's levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switches {
    /// Draw the car's own lights with its custom levels. On by default.
    pub keep_lights: bool,
    /// Draw the car's own bogies with its custom levels. Off by default.
    pub keep_bogies: bool,
    /// Use tiers 1 and 2 before the first custom level or the stand-in. On by default.
    pub engine_tiers: bool,
    /// Multiply custom distances by the preset's scale. On by default.
    pub scale_with_preset: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self { keep_lights: true, keep_bogies: false, engine_tiers: true, scale_with_preset: true }
    }
}

/// One level in a [`Ladder`](crate::Ladder).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    /// What it draws.
    pub kind: LevelKind,
    /// Where it starts, after scaling.
    pub start: f32,
    /// Its place among the [`CustomLevel`]s given, or `None` if it is built in.
    pub source: Option<usize>,
    /// Where it would have started, if the full-detail distance pushed it out.
    pub pushed_from: Option<f32>,
    /// Whether the car's outside lights are drawn.
    pub lights: bool,
    /// Whether the car's bogie objects are drawn.
    pub bogies: bool,
}

impl Rung {
    pub(crate) fn built_in(kind: LevelKind, start: f32) -> Self {
        let bogies = kind != LevelKind::StandIn;
        Self { kind, start, source: None, pushed_from: None, lights: true, bogies }
    }

    /// Where it was asked to start.
    pub(crate) fn requested(&self) -> f32 {
        self.pushed_from.unwrap_or(self.start)
    }
}
