//! Sorting a host's own meshes, and making their stand-ins.

use std::ffi::c_char;
use std::sync::Arc;

use railod_world::classify::{Override, Part, State};
use railod_world::mesh::{
    Attribute, Axis, Convention, Handedness, HostMesh, Indices, Material, Winding,
};
use railod_world::{HostCar, Piece};

use crate::boundary::{Buffer, Enum, Failure, Handle, In, Mirror, Out, Outcome, Text, guard};
use crate::ladder::{RailodPiece, RailodTag};
use crate::mesh::{RailodMaterial, RailodMesh, RailodTexture};
use crate::settings::RailodSettings;
use crate::status::RailodStatus;
use crate::vectors::RailodVec3;

/// One car's parts, sorted for any settings. It never changes, and holds a copy of their triangles.
pub struct RailodSorting {
    car: HostCar,
    convention: Convention,
}

/// One of a host's six directions.
#[repr(u32)]
pub enum RailodAxis {
    X,
    Y,
    Z,
    NegX,
    NegY,
    NegZ,
}

impl Mirror for RailodAxis {
    type Rust = Axis;
    const VALUES: &[Axis] = &[Axis::X, Axis::Y, Axis::Z, Axis::NegX, Axis::NegY, Axis::NegZ];
}

/// How a host's numbers describe a car.
#[repr(C)]
pub struct RailodConvention {
    pub up: Enum<RailodAxis>,
    /// The way that a car heads.
    pub forward: Enum<RailodAxis>,
    /// Metres in one of the host's units.
    pub unit: f32,
    pub is_right_handed: bool,
    /// How a triangle's corners run, seen from its front.
    pub is_counter_clockwise: bool,
}

/// The list in `[Parts]` that names a part.
#[repr(u32)]
pub enum RailodListed {
    None,
    Lamp,
    Keep,
    Interior,
    Small,
}

impl Mirror for RailodListed {
    type Rust = Option<Override>;
    const VALUES: &[Option<Override>] = {
        use Override::*;
        &[None, Some(Lamp), Some(Keep), Some(Interior), Some(Small)]
    };
}

/// Some floats for each vertex.
#[repr(C)]
pub struct RailodFloats {
    /// Starts at the first vertex's.
    pub numbers: In<f32>,
    /// How many floats on the next vertex's start. 0 is straight after.
    pub stride: usize,
}

/// Triangles of one material, in the car's space.
#[repr(C)]
pub struct RailodSurface {
    pub positions: RailodFloats,
    /// Optional. With them, a wrong winding or handedness is refused.
    pub normals: RailodFloats,
    /// Optional. (0, 0) is the top left of the texture.
    pub uvs: RailodFloats,
    pub vertex_count: usize,
    /// Three for each triangle. If null, `short_indices` are read.
    pub indices: In<u32>,
    pub short_indices: In<u16>,
    pub index_count: usize,
    /// Optional. It tells glass from paint, and gives the stand-in its colours.
    pub texture: Handle<RailodTexture>,
    /// Optional.
    pub night_texture: Handle<RailodTexture>,
    pub material: RailodMaterial,
    /// Which of its part's looks it belongs to, from 0.
    pub state: u16,
}

/// A piece of a car that can be left out on its own.
#[repr(C)]
pub struct RailodPart {
    /// Its file, from the train folder, or a name such as `Coupler_Front`. It may be empty.
    pub path: Text,
    pub surfaces: In<RailodSurface>,
    pub surface_count: usize,
    /// The state that it shows now, or -1.
    pub shown: i32,
    /// The exterior, a bogie or a coupler.
    pub piece: Enum<RailodPiece>,
    pub listed: Enum<RailodListed>,
    /// Whether it can leave the place where it stands now.
    pub moves: bool,
}

/// What can be drawn in place of some of a car.
#[repr(u32)]
pub enum RailodStandIn {
    /// At most 100 triangles with vertex colours, for the stand-in's level.
    Box,
    /// The box behind the windows at tiers 1 and 2. It is empty for a car with no interior.
    DarkBox,
    /// At most 300 triangles and a texture, for the stand-in's level. It is far slower to make.
    FarModel,
}

impl Mirror for RailodStandIn {
    type Rust = railod_world::StandIn;
    const VALUES: &[railod_world::StandIn] = {
        use railod_world::StandIn::*;
        &[Box, DarkBox, FarModel]
    };
}

/// Sorts one car. `convention` may be null, for railod's own.
#[unsafe(no_mangle)]
pub extern "C" fn railod_sorting_create(
    parts: In<RailodPart>,
    part_count: usize,
    convention: In<RailodConvention>,
    result: Out<Handle<RailodSorting>>,
) -> RailodStatus {
    guard(|| {
        result.create(|| {
            let convention =
                convention.optional().map_or(Ok(Convention::RAILOD), |it| it.get()?.get())?;
            let parts = parts.slice(part_count)?.iter().enumerate();
            let parts = parts.map(|(index, part)| part.get(index, &convention));
            Ok(RailodSorting { car: HostCar::new(parts.collect::<Outcome<Vec<_>>>()?), convention })
        })
    })
}

/// Each part's tag under some settings, in the order given.
#[unsafe(no_mangle)]
pub extern "C" fn railod_sorting_tags(
    sorting: Handle<RailodSorting>,
    settings: In<RailodSettings>,
    items: Out<RailodTag>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        let tags = sorting.read(|it| Ok(it.car.tags(settings.get()?.scaled().as_ref())))?;
        let tag = |(piece, layer)| RailodTag {
            piece: Enum::new(piece),
            layer: Enum::new(layer),
            source: 0,
        };
        Buffer::new(items, capacity, count)?.fill(tags.into_iter().map(tag))
    })
}

/// Each part's class and the reason for it, a line each.
#[unsafe(no_mangle)]
pub extern "C" fn railod_sorting_reasons(
    sorting: Handle<RailodSorting>,
    settings: In<RailodSettings>,
    text: Out<c_char>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        sorting.read(|it| {
            Buffer::new(text, capacity, count)?
                .lines(it.car.reasons(settings.get()?.scaled().as_ref()))
        })
    })
}

/// What looks wrong with the car, such as its axes or units, a line each.
#[unsafe(no_mangle)]
pub extern "C" fn railod_sorting_messages(
    sorting: Handle<RailodSorting>,
    text: Out<c_char>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| sorting.read(|it| Buffer::new(text, capacity, count)?.lines(&it.car.sorting().doubts)))
}

/// The middle of the car's body, on the host's axes.
#[unsafe(no_mangle)]
pub extern "C" fn railod_sorting_centre(
    sorting: Handle<RailodSorting>,
    result: Out<RailodVec3>,
) -> RailodStatus {
    guard(|| {
        let [x, y, z] =
            sorting.read(|it| Ok(it.convention.export_point(it.car.sorting().body.centre())))?;
        result.set(|| Ok(RailodVec3 { x, y, z }))
    })
}

/// One of the car's stand-ins, on the host's axes and with its winding.
#[unsafe(no_mangle)]
pub extern "C" fn railod_sorting_stand_in(
    sorting: Handle<RailodSorting>,
    kind: Enum<RailodStandIn>,
    result: Out<Handle<RailodMesh>>,
) -> RailodStatus {
    let make = |it: &RailodSorting| {
        Ok(RailodMesh::of_mesh(&it.convention.export(it.car.stand_in(kind.get()?))))
    };
    guard(|| result.create(|| sorting.read(make)))
}

impl RailodConvention {
    fn get(&self) -> Outcome<Convention> {
        if !(self.unit > 0.0 && self.unit.is_finite()) {
            return Err(Failure::invalid(format!("a unit cannot be {} m", self.unit)));
        }
        let hand = if self.is_right_handed { Handedness::Right } else { Handedness::Left };
        let winding =
            if self.is_counter_clockwise { Winding::CounterClockwise } else { Winding::Clockwise };
        let convention = Convention::new(hand, self.up.get()?, self.forward.get()?, winding);
        Ok(convention
            .ok_or_else(|| Failure::invalid("forward lies along up"))?
            .with_unit(self.unit))
    }
}

impl RailodFloats {
    fn get<const N: usize>(&self, vertices: usize) -> Outcome<Attribute<'_, N>> {
        let stride = if self.stride == 0 { N } else { self.stride };
        if stride < N {
            return Err(Failure::invalid(format!("a stride of {stride} is under {N} floats")));
        }
        // Interleaved data may end right after the last vertex's own numbers.
        let length =
            vertices.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(N));
        Ok(Attribute { numbers: self.numbers.slice(length)?, stride })
    }

    fn optional<const N: usize>(&self, vertices: usize) -> Outcome<Option<Attribute<'_, N>>> {
        self.numbers.optional().map(|_| self.get(vertices)).transpose()
    }
}

impl RailodSurface {
    fn get(&self) -> Outcome<HostMesh<'_>> {
        let [day, night] = [self.texture, self.night_texture].map(|it| {
            it.optional().map(|it| it.read(|texture| Ok(Arc::clone(&texture.0)))).transpose()
        });
        Ok(HostMesh {
            positions: self.positions.get(self.vertex_count)?,
            normals: self.normals.optional(self.vertex_count)?,
            uvs: self.uvs.optional(self.vertex_count)?,
            indices: match self.indices.optional() {
                Some(long) => Indices::Long(long.slice(self.index_count)?),
                None => Indices::Short(self.short_indices.slice(self.index_count)?),
            },
            material: Material { day: day?, night: night?, ..self.material.get() },
        })
    }
}

impl RailodPart {
    fn get(&self, index: usize, convention: &Convention) -> Outcome<(Piece, Part)> {
        let (path, piece) = (self.path.get()?, self.piece.get()?);
        let wrong = |why: String| Failure::invalid(format!("part {index} ({path}): {why}"));
        if !matches!(piece, Piece::Exterior | Piece::Bogie | Piece::Coupler) {
            return Err(wrong("only an exterior, a bogie or a coupler can be sorted".into()));
        }
        let mut looks = Vec::new();
        for surface in self.surfaces.slice(self.surface_count)? {
            let state = usize::from(surface.state);
            looks.resize_with(looks.len().max(state + 1), Vec::new);
            looks[state].push(surface.get()?);
        }
        let import =
            |look| convention.import(look).map(State::from).map_err(|it| wrong(it.to_string()));
        let states = looks.into_iter().map(import).collect::<Outcome<Vec<_>>>()?;
        let shown = usize::try_from(self.shown).ok().filter(|&shown| shown < states.len());
        Ok((
            piece,
            Part {
                path: path.into(),
                states,
                shown,
                listed: self.listed.get()?,
                moves: self.moves,
            },
        ))
    }
}
