//! Choosing lights within a budget, and clustering them.

use std::iter::zip;

use railod_world::lights::{
    Budget, Candidate, Chosen, ClusterGrid, Frustum, Light, LightState, PreparedLight, Ranking,
    Selector,
};

use crate::boundary::{Buffer, Enum, Failure, Handle, In, Mirror, Out, Outcome, guard};
use crate::lights::{RailodLight, RailodPreparedLight};
use crate::status::RailodStatus;
use crate::vectors::RailodVec4;

/// Chooses lights for one camera, and remembers its last choice.
#[derive(Default)]
pub struct RailodSelector {
    selector: Box<Selector>,
    frustum: Option<Frustum>,
    prepared: Vec<PreparedLight>,
    // Kept so that a frame allocates nothing.
    lights: Vec<Light>,
    candidates: Vec<Candidate>,
    states: Vec<LightState>,
}

/// Which lights win when there are too many.
#[repr(u32)]
pub enum RailodRanking {
    /// The nearest to the camera.
    Nearest,
    /// Those that add most to the picture. Use it with a handful of slots.
    Contribution,
}

impl Mirror for RailodRanking {
    type Rust = Ranking;
    const VALUES: &[Ranking] = &[Ranking::Nearest, Ranking::Contribution];
}

/// How many lights are drawn at once, and which. All zeros is the least budget, nearest first.
#[repr(C)]
pub struct RailodBudget {
    /// The power of the graphics card, from 0 to 1, which sets a count for each kind of light.
    pub power: f32,
    /// If above 0, all kinds share this many places instead, up to 1,024.
    pub slots: u32,
    pub ranking: Enum<RailodRanking>,
}

/// What a camera at the origin sees.
#[repr(C)]
pub struct RailodFrustum {
    /// A quaternion that turns +Z to the line of sight.
    pub orientation: RailodVec4,
    pub vertical_fov: f32,
    /// Width over height.
    pub aspect: f32,
    /// How far it sees.
    pub distance: f32,
}

/// A light to draw.
#[repr(C)]
pub struct RailodChosen {
    /// Its place among the lights given.
    pub index: i32,
    /// What to multiply its brightness by, from 0 to 1.
    pub fade: f32,
}

/// How a view is cut into clusters. One is numbered `(slice * down + row) * across + column`, with
/// rows from the top, and `slice` is `log2(depth) * depth_scale + depth_bias`, clamped.
#[derive(Default)]
#[repr(C)]
pub struct RailodClusters {
    pub across: u32,
    pub down: u32,
    pub slices: u32,
    pub depth_scale: f32,
    pub depth_bias: f32,
    /// How many offsets there are, or must be room for.
    pub offset_count: u32,
    /// The same for indices.
    pub index_count: u32,
}

/// A selector that has seen no frame.
#[unsafe(no_mangle)]
pub extern "C" fn railod_selector_create(result: Out<Handle<RailodSelector>>) -> RailodStatus {
    guard(|| result.create(|| Ok(RailodSelector::default())))
}

/// Chooses among lights that are relative to the camera, `dt` seconds on. An infinite `dt` ends every fade.
///
/// `states` has a number for each light, which starts as 0 and is the caller's to keep between
/// frames. `capacity` must hold the whole budget, or every light if that is fewer.
#[unsafe(no_mangle)]
pub extern "C" fn railod_selector_choose(
    selector: Handle<RailodSelector>,
    budget: In<RailodBudget>,
    frustum: In<RailodFrustum>,
    dt: f32,
    lights: In<RailodLight>,
    mut states: Out<u32>,
    light_count: usize,
    chosen: Out<RailodChosen>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        let (budget, frustum) = (budget.get()?.get()?, frustum.get()?.get()?);
        let mut chosen = Buffer::new(chosen, capacity, count)?;
        chosen.require(budget.total().min(light_count))?;
        let (given, kept) = (lights.slice(light_count)?, states.slice(light_count)?);
        selector.write(|it| {
            it.take_in(given, kept)?;
            it.frustum = Some(frustum);
            it.prepared.clear();
            let whole = |index: usize| it.lights[index];
            for &Chosen { index, fade } in
                it.selector.select(&budget, &frustum, &it.candidates, &mut it.states, whole, dt)
            {
                let light = it.lights[index].prepared();
                it.prepared.push(PreparedLight { peak: light.peak * fade, ..light });
                chosen.push(RailodChosen { index: index as i32, fade });
            }
            zip(kept, &it.states).for_each(|(kept, state)| *kept = state.to_bits());
            chosen.finish()
        })
    })
}

/// The lights last chosen, in the same order, ready for a shader.
#[unsafe(no_mangle)]
pub extern "C" fn railod_selector_lights(
    selector: Handle<RailodSelector>,
    items: Out<RailodPreparedLight>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        selector.read(|it| {
            Buffer::new(items, capacity, count)?.fill(it.prepared.iter().map(Into::into))
        })
    })
}

/// Lists those lights by cluster: cluster `c` is lit by `indices[offsets[c]]` up to `indices[offsets[c + 1]]`.
///
/// There are at most 255 tiles each way and 64 slices, which are finest from `nearest` on. If an array
/// is short, `result` says how long both must be.
#[unsafe(no_mangle)]
pub extern "C" fn railod_selector_cluster(
    selector: Handle<RailodSelector>,
    across: u32,
    down: u32,
    slices: u32,
    nearest: f32,
    mut offsets: Out<u32>,
    offset_capacity: usize,
    mut indices: Out<u32>,
    index_capacity: usize,
    result: Out<RailodClusters>,
) -> RailodStatus {
    guard(|| {
        selector.read(|it| {
            let frustum =
                it.frustum.ok_or_else(|| Failure::invalid("no lights have been chosen yet"))?;
            let grid = ClusterGrid::new(&frustum, [across, down, slices], nearest);
            let used = grid.assign(
                &it.prepared,
                offsets.zeroed(offset_capacity)?,
                indices.zeroed(index_capacity)?,
            );
            result.set(|| {
                Ok(RailodClusters::new(&grid, used.unwrap_or_else(|short| short.indices_needed)))
            })?;
            used.map(drop).map_err(|short| Failure::new(RailodStatus::ShortBuffer, short))
        })
    })
}

impl RailodSelector {
    fn take_in(&mut self, lights: &[RailodLight], states: &[u32]) -> Outcome {
        self.lights.clear();
        self.candidates.clear();
        for given in lights {
            let light = given.get()?;
            self.candidates.push(Candidate::new(&light, !given.is_off));
            self.lights.push(light);
        }
        self.states.clear();
        self.states.extend(states.iter().copied().map(LightState::from_bits));
        Ok(())
    }
}

impl RailodBudget {
    pub(crate) fn get(&self) -> Outcome<Budget> {
        let budget = match self.slots {
            0 => Budget::for_power(self.power),
            slots => Budget::shared(slots as usize),
        };
        Ok(budget.ranked_by(self.ranking.get()?))
    }
}

impl RailodFrustum {
    fn get(&self) -> Outcome<Frustum> {
        let fov = field_of_view(self.vertical_fov)?;
        if !(self.aspect > 0.0 && self.distance > 0.0) {
            return Err(Failure::invalid("a frustum's aspect and distance must be above 0"));
        }
        Ok(Frustum::new(self.orientation.rotation(), fov, self.aspect, self.distance))
    }
}

/// Catches degrees given for radians.
pub(crate) fn field_of_view(radians: f32) -> Outcome<f32> {
    let wrong = || Failure::invalid(format!("a field of view cannot be {radians} radians"));
    (radians > 0.0 && radians < std::f32::consts::PI).then_some(radians).ok_or_else(wrong)
}

impl RailodClusters {
    pub(crate) fn new(grid: &ClusterGrid, indices: usize) -> Self {
        let [across, down, slices] = grid.counts();
        let (depth_scale, depth_bias) = (grid.depth_scale(), grid.depth_bias());
        let (offset_count, index_count) = (grid.cluster_count() as u32 + 1, indices as u32);
        Self { across, down, slices, depth_scale, depth_bias, offset_count, index_count }
    }
}
