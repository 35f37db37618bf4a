//! Which program draws what, now and in the frames to come.

use std::collections::HashSet;

use railod_world::{Blend, DrawList, Group};

use super::pipelines::{Features, Program};

/// All of a group that its program depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GroupKind {
    pass: Blend,
    jointed: bool,
    textured: bool,
}

impl From<&Group> for GroupKind {
    fn from(&Group { pass, jointed, textured, .. }: &Group) -> Self {
        Self { pass, jointed, textured }
    }
}

/// What the programs of one frame share.
#[derive(Clone, Copy)]
pub(super) struct Programs {
    common: Features,
    has_color: bool,
    has_lights: bool,
    has_beams: bool,
}

impl Programs {
    pub(super) fn new(list: &DrawList, has_color: bool) -> Self {
        let lighting = &list.lighting;
        let common = Features { on_route: list.route_light.is_some(), ..Features::default() };
        let (has_lights, has_beams) = (lighting.world_has_lights, lighting.world_has_beams);
        Self { common, has_color, has_lights, has_beams }.lit(lighting.grid.is_some())
    }

    fn lit(self, is_lit: bool) -> Self {
        let lit = is_lit && self.has_color;
        Self { common: Features { lit, projectors: lit && self.has_beams, ..self.common }, ..self }
    }

    /// Only what is opaque is worth a program for each case. On a route the cells come and go, so
    /// all their kinds are alike.
    fn features(self, kind: GroupKind, dithered: bool) -> Features {
        let (on_route, is_opaque) = (self.common.on_route, kind.pass == Blend::Opaque);
        Features {
            // One blend state serves glass and additive faces alike.
            pass: kind.pass.min(Blend::Glass),
            jointed: kind.jointed || on_route || !is_opaque,
            textured: kind.textured || on_route,
            dithered: dithered || !is_opaque,
            ..self.common
        }
    }

    /// `None` for glass in a shadow map.
    pub(super) fn batch(self, kind: GroupKind, dithered: bool) -> Option<Program> {
        let is_drawn = self.has_color || kind.pass < Blend::Glass;
        is_drawn.then(|| Program::Batch(self.features(kind, dithered)))
    }

    pub(super) fn backdrop(self, kind: GroupKind, dithered: bool) -> Option<Program> {
        let features = Features { backdrop: true, ..self.lit(false).features(kind, dithered) };
        self.has_color.then_some(Program::Batch(features))
    }

    pub(super) fn panes(self, textured: bool) -> Program {
        let kind = GroupKind { pass: Blend::Glass, jointed: true, textured };
        Program::Panes(self.features(kind, true))
    }

    /// Every program that groups of these kinds could need as they fade, or as lights come into view.
    pub(super) fn ahead(self, kinds: &HashSet<GroupKind>, mut each: impl FnMut(Program)) {
        let on_route = self.common.on_route;
        let in_cells = [Blend::Opaque, Blend::CutOut, Blend::Glass].map(|pass| GroupKind {
            pass,
            jointed: true,
            textured: true,
        });
        for &kind in kinds.iter().chain(in_cells.iter().filter(|_| on_route)) {
            for programs in [self.lit(false), self.lit(self.has_lights)] {
                let is_glass = self.has_color && kind.pass >= Blend::Glass;
                let panes = is_glass.then(|| programs.panes(kind.textured));
                let batches = [false, true].map(|dithered| programs.batch(kind, dithered));
                batches.into_iter().chain([panes]).flatten().for_each(&mut each);
            }
            let backdrops = [false, true].map(|dithered| self.backdrop(kind, dithered));
            backdrops.into_iter().flatten().filter(|_| on_route).for_each(&mut each);
        }
    }
}
