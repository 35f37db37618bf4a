use heapless::Vec;

use crate::clocks::{Rate, time_step};
use crate::preset::{BALANCED, scale_distance, usable_scale};
use crate::{Content, CustomLevel, DWELL, HYSTERESIS, LevelKind, Preset, Rung, Settings, Switches};

/// The most levels in one [`Ladder`], full detail included.
pub const MAX_LEVELS: usize = 16;

type Rungs = Vec<Rung, MAX_LEVELS>;

/// One kind of car's levels, from near to far. The first is full detail and starts at zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Ladder {
    rungs: Rungs,
    full_detail: f32,
    fade_time: f32,
    /// Where tier 1, tier 2 and the stand-in would start: custom models animate by these.
    tier_starts: [f32; 3],
    truncated: bool,
}

impl Ladder {
    /// Full detail at every distance.
    pub fn always_full() -> Self {
        Self {
            rungs: Rungs::from_array([Rung::built_in(LevelKind::Full, 0.0)]),
            full_detail: 0.0,
            fade_time: BALANCED.fade_time,
            tier_starts: [f32::INFINITY; 3],
            truncated: false,
        }
    }

    /// Full detail, tier 1, tier 2 and the stand-in, for a car with no levels of its own.
    pub fn built_in(preset: Preset) -> Self {
        Self::new(preset, 1.0, Switches::default(), [])
    }

    /// Full detail, then a second model from `switch`, whatever the preset.
    ///
    /// A distance that is not positive and finite gives full detail alone.
    pub fn two_level(switch: f32) -> Self {
        Self::of_models([switch])
    }

    /// Full detail, then a host's own models, each from its distance and whatever the preset.
    ///
    /// A distance that is not finite, or not beyond the one before, is left out.
    pub fn of_models(distances: impl IntoIterator<Item = f32>) -> Self {
        let mut ladder = Self::always_full();
        for (source, start) in distances.into_iter().enumerate() {
            ladder.append(Rung { source: Some(source), ..Rung::built_in(LevelKind::Model, start) });
        }
        ladder
    }

    /// Orders an author's levels among the preset's tiers.
    ///
    /// `test_scale` multiplies every distance, as [`Settings::scaled`] does. Of levels that share a
    /// distance the last counts. With no valid level, the stand-in ends the ladder. `Off` gives
    /// full detail alone.
    pub fn new(
        preset: Preset,
        test_scale: f32,
        switches: Switches,
        levels: impl IntoIterator<Item = CustomLevel>,
    ) -> Self {
        Self::with_settings(preset.settings(), test_scale, switches, levels)
    }

    /// Like [`new`](Self::new), with a host's own figures. `None` is level of detail off.
    ///
    /// A tier that does not start beyond the one before is left out.
    pub fn with_settings(
        settings: Option<Settings>,
        test_scale: f32,
        switches: Switches,
        levels: impl IntoIterator<Item = CustomLevel>,
    ) -> Self {
        let Some(settings) = settings.map(|settings| settings.scaled(test_scale)) else {
            return Self::always_full();
        };
        let [tier1, tier2, stand_in] =
            [settings.tier1, settings.tier2, settings.stand_in].map(|start| {
                if start < nearest_start(&settings) { nearest_start(&settings) } else { start }
            });
        let mut ladder = Self {
            full_detail: settings.full_detail.max(0.0),
            // A fade must end before the next change may begin.
            fade_time: time_step(settings.fade_time).min(DWELL),
            tier_starts: [tier1, tier2, stand_in],
            ..Self::always_full()
        };

        let mut replacements = Rungs::new();
        for (source, level) in levels.into_iter().enumerate() {
            if level.distance >= 0.0 && level.distance.is_finite() {
                let rung = custom_rung(source, level, &settings, test_scale, switches);
                insert_by_start(&mut replacements, rung);
            }
        }
        let stand_in = Rung::built_in(LevelKind::StandIn, stand_in);
        let first = *replacements.first().unwrap_or(&stand_in);

        for (kind, start) in [(LevelKind::Tier1, tier1), (LevelKind::Tier2, tier2)] {
            if switches.engine_tiers && start < first.start {
                ladder.append(Rung::built_in(kind, start));
            }
        }
        ladder.append(first);
        replacements.into_iter().skip(1).for_each(|rung| ladder.append(rung));
        ladder
    }

    /// The levels. Their starts strictly increase.
    pub fn rungs(&self) -> &[Rung] {
        &self.rungs
    }

    /// Whether the farthest levels were left out, because there were more than [`MAX_LEVELS`].
    pub fn is_truncated(&self) -> bool {
        self.truncated
    }

    /// A car nearer than this is at full detail at once.
    pub fn full_detail(&self) -> f32 {
        self.full_detail
    }

    /// How long a cross-fade lasts, in seconds.
    pub fn fade_time(&self) -> f32 {
        self.fade_time
    }

    /// The level of a car first seen at this distance.
    pub fn level_at(&self, distance: f32) -> usize {
        self.rungs[1..].iter().take_while(|rung| distance >= rung.start).count()
    }

    /// The squared distances `[inner, outer)` between which a car keeps its level.
    pub(crate) fn band(&self, level: usize) -> (f32, f32) {
        let inner = match level {
            0 => 0.0,
            _ => (self.rungs[level].start * HYSTERESIS).max(self.full_detail),
        };
        let outer = self.rungs.get(level + 1).map_or(f32::INFINITY, |next| next.start);
        (inner * inner, outer * outer)
    }

    /// Where a car at `level` belongs, hysteresis included. NaN keeps the level.
    pub(crate) fn target(&self, mut level: usize, distance_squared: f32) -> usize {
        while level + 1 < self.rungs.len() && distance_squared >= self.band(level).1 {
            level += 1;
        }
        while level > 0 && distance_squared < self.band(level).0 {
            level -= 1;
        }
        level
    }

    /// The animation rate, and the squared distances `[inner, outer)` over which it holds.
    pub(crate) fn rate(&self, level: usize, distance_squared: f32) -> (Rate, f32, f32) {
        let everywhere = |rate| (rate, 0.0, f32::INFINITY);
        match self.rungs[level].kind {
            LevelKind::Full => everywhere(Rate::EVERY_FRAME),
            LevelKind::Tier1 => everywhere(Rate::TIER1),
            LevelKind::Tier2 => everywhere(Rate::TIER2),
            LevelKind::StandIn | LevelKind::None => everywhere(Rate::STOPPED),
            LevelKind::Model => {
                let [tier1, tier2, stand_in] = self.tier_starts.map(|start| start * start);
                match distance_squared {
                    d if d >= stand_in => (Rate::STOPPED, stand_in, f32::INFINITY),
                    d if d >= tier2 => (Rate::TIER2, tier2, stand_in),
                    d if d >= tier1 => (Rate::TIER1, tier1, tier2),
                    _ => (Rate::EVERY_FRAME, 0.0, tier1),
                }
            }
        }
    }

    fn append(&mut self, rung: Rung) {
        // An extreme test scale can round two starts together.
        if rung.start.is_finite() && self.rungs.last().is_none_or(|last| rung.start > last.start) {
            self.truncated |= self.rungs.push(rung).is_err();
        }
    }
}

/// Any nearer, and the full-detail distance would cut into a level's hysteresis band.
fn nearest_start(settings: &Settings) -> f32 {
    scale_distance(settings.full_detail, 1.0 / HYSTERESIS)
}

fn custom_rung(
    source: usize,
    level: CustomLevel,
    settings: &Settings,
    test_scale: f32,
    switches: Switches,
) -> Rung {
    let follows_preset = switches.scale_with_preset && !level.fixed;
    let preset_scale = if follows_preset { settings.custom_scale } else { 1.0 };
    let requested = scale_distance(level.distance, preset_scale * usable_scale(test_scale));
    let nearest = nearest_start(settings);
    let drawn = level.content != Content::None;
    Rung {
        kind: level.content.into(),
        start: requested.max(nearest),
        source: Some(source),
        pushed_from: (requested < nearest).then_some(requested),
        lights: drawn && switches.keep_lights,
        bogies: drawn && switches.keep_bogies,
    }
}

/// Keeps the nearest `MAX_LEVELS`, which is one more than fit beside full detail, so that
/// overflow is still noticed.
fn insert_by_start(rungs: &mut Rungs, rung: Rung) {
    let place = rungs.partition_point(|other| other.start < rung.start);
    if let Some(rival) = rungs.get_mut(place).filter(|rival| rival.start == rung.start) {
        if rung.requested() >= rival.requested() {
            *rival = rung;
        }
    } else if place < MAX_LEVELS {
        rungs.truncate(MAX_LEVELS - 1);
        let inserted = rungs.insert(place, rung);
        debug_assert!(inserted.is_ok());
    }
}
