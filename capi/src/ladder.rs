//! A kind of car's levels, and what each draws.

use railod_world::tiers::{
    Content, CustomLevel, Dither, Frame, Ladder, Layer, LevelKind, LightPlace, Piece, Rung,
    Switches,
};

use crate::boundary::{Buffer, Enum, Failure, Handle, In, Mirror, Out, Outcome, guard};
use crate::fleet::RailodFrame;
use crate::settings::RailodSettings;
use crate::status::RailodStatus;

/// One kind of car's levels, from full detail at 0. It never changes.
pub struct RailodLadder(pub(crate) Ladder);

/// What an author's own level draws. Where its model does not load, say the stand-in.
#[repr(u32)]
pub enum RailodContent {
    Model,
    StandIn,
    None,
}

impl Mirror for RailodContent {
    type Rust = Content;
    const VALUES: &[Content] = &[Content::Model, Content::StandIn, Content::None];
}

/// An author's own level, before any scaling.
#[repr(C)]
pub struct RailodLevel {
    /// Where it starts.
    pub distance: f32,
    /// Whether the preset leaves the distance alone.
    pub is_fixed: bool,
    pub content: Enum<RailodContent>,
}

/// An author's choices for one car, named as in `lod.cfg`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodSwitches {
    pub keep_lights: bool,
    pub keep_bogies: bool,
    pub engine_tiers: bool,
    pub scale_with_preset: bool,
}

/// What a level draws.
#[repr(u32)]
pub enum RailodLevelKind {
    Full,
    Tier1,
    Tier2,
    StandIn,
    Model,
    None,
}

impl Mirror for RailodLevelKind {
    type Rust = LevelKind;
    const VALUES: &[LevelKind] = {
        use LevelKind::*;
        &[Full, Tier1, Tier2, StandIn, Model, None]
    };
}

/// One level of a ladder.
#[repr(C)]
pub struct RailodRung {
    pub kind: Enum<RailodLevelKind>,
    /// Where it starts, after scaling.
    pub start: f32,
    /// Its place among the author's levels, or -1 if it is built in.
    pub source: i32,
}

/// Which of a car's models a mesh belongs to.
#[repr(u32)]
pub enum RailodPiece {
    /// Its own model, sorted into layers.
    Exterior,
    /// Its own model, not sorted.
    Unsorted,
    Bogie,
    Coupler,
    /// The box behind the windows.
    DarkBox,
    StandIn,
    /// An author's own level.
    Model,
}

impl Mirror for RailodPiece {
    type Rust = Piece;
    const VALUES: &[Piece] = {
        use Piece::*;
        &[Exterior, Unsorted, Bogie, Coupler, DarkBox, StandIn, Model(0)]
    };
}

/// Parts that disappear together.
#[repr(u32)]
pub enum RailodLayer {
    /// Left out from tier 1.
    Fine,
    /// Left out from tier 2.
    Medium,
    /// Stays until something replaces the car.
    Body,
    /// Stays with the stand-in.
    Lamp,
}

impl Mirror for RailodLayer {
    type Rust = Layer;
    const VALUES: &[Layer] = &Layer::ALL;
}

/// What a host keeps with each of a car's meshes, to learn when it is drawn.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodTag {
    pub piece: Enum<RailodPiece>,
    pub layer: Enum<RailodLayer>,
    /// For an author's model, its place among their levels.
    pub source: i32,
}

/// The pixels to draw: those whose threshold, from 0 to just under 1, is at least `from` and under `to`.
#[repr(C)]
pub struct RailodDither {
    pub from: f32,
    pub to: f32,
}

/// Orders an author's levels, if any, among the tiers. `switches` may be null, for the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn railod_ladder_create(
    settings: In<RailodSettings>,
    switches: In<RailodSwitches>,
    levels: In<RailodLevel>,
    level_count: usize,
    result: Out<Handle<RailodLadder>>,
) -> RailodStatus {
    let level = |level: &RailodLevel| {
        Ok(CustomLevel {
            distance: level.distance,
            fixed: level.is_fixed,
            content: level.content.get()?,
        })
    };
    guard(|| {
        result.create(|| {
            let (settings, switches) =
                (settings.get()?, switches.optional().map(In::get).transpose()?);
            let switches = switches.copied().map(Switches::from).unwrap_or_default();
            let levels =
                levels.slice(level_count)?.iter().map(level).collect::<Outcome<Vec<_>>>()?;
            Ok(RailodLadder(Ladder::with_settings(
                settings.unscaled(),
                settings.test_scale,
                switches,
                levels,
            )))
        })
    })
}

/// Its levels, from near to far.
#[unsafe(no_mangle)]
pub extern "C" fn railod_ladder_rungs(
    ladder: Handle<RailodLadder>,
    items: Out<RailodRung>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    let rung = |rung: &Rung| RailodRung {
        kind: Enum::new(rung.kind),
        start: rung.start,
        source: rung.source.map_or(-1, |source| source as i32),
    };
    guard(|| {
        ladder.read(|ladder| {
            Buffer::new(items, capacity, count)?.fill(ladder.0.rungs().iter().map(rung))
        })
    })
}

/// Whether a level draws a mesh. This is all that a host without fades needs.
#[unsafe(no_mangle)]
pub extern "C" fn railod_ladder_draws(
    ladder: Handle<RailodLadder>,
    level: i32,
    tag: RailodTag,
    result: Out<bool>,
) -> RailodStatus {
    guard(|| {
        ladder.read(|RailodLadder(ladder)| {
            let rung = ladder.rungs()[Failure::unless_among("level", level, ladder.rungs().len())?];
            result.set(|| Ok(rung.layers(tag.piece()?).has(tag.layer.get()?)))
        })
    })
}

/// The pixels that a mesh covers in a frame, fades included. `from` equals `to` if it is not drawn.
#[unsafe(no_mangle)]
pub extern "C" fn railod_ladder_dither(
    ladder: Handle<RailodLadder>,
    frame: In<RailodFrame>,
    tag: RailodTag,
    result: Out<RailodDither>,
) -> RailodStatus {
    with_frame(ladder, frame, |ladder, frame| {
        let dither = frame.dither(ladder, tag.piece()?, tag.layer.get()?);
        let Dither { from, to } = dither.unwrap_or(Dither { from: 0.0, to: 0.0 });
        result.set(|| Ok(RailodDither { from, to }))
    })
}

/// What to multiply one of the car's lights by in a frame, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn railod_ladder_light_share(
    ladder: Handle<RailodLadder>,
    frame: In<RailodFrame>,
    is_in_saloon: bool,
    result: Out<f32>,
) -> RailodStatus {
    let place = if is_in_saloon { LightPlace::Saloon } else { LightPlace::Outside };
    with_frame(ladder, frame, |ladder, frame| result.set(|| Ok(frame.light_share(ladder, place))))
}

fn with_frame(
    ladder: Handle<RailodLadder>,
    frame: In<RailodFrame>,
    call: impl FnOnce(&Ladder, Frame) -> Outcome,
) -> RailodStatus {
    guard(|| ladder.read(|RailodLadder(ladder)| call(ladder, frame.get()?.on(ladder)?)))
}

impl From<RailodSwitches> for Switches {
    fn from(switches: RailodSwitches) -> Self {
        let RailodSwitches { keep_lights, keep_bogies, engine_tiers, scale_with_preset } = switches;
        Self { keep_lights, keep_bogies, engine_tiers, scale_with_preset }
    }
}

impl RailodTag {
    fn piece(&self) -> Outcome<Piece> {
        Ok(match self.piece.get()? {
            Piece::Model(_) => Piece::Model(self.source as usize),
            piece => piece,
        })
    }
}
