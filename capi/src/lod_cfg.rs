//! Reading `lod.cfg`.

use std::ffi::c_char;

use railod_world::lodcfg::{Level, LodCfg, Object, Parsed, Parts, PartsIndex, Section};
use railod_world::part_override;
use railod_world::tiers::Content;

use crate::boundary::{Buffer, Enum, Failure, Handle, In, Out, Outcome, Text, guard};
use crate::ladder::{RailodLevel, RailodSwitches};
use crate::sorting::RailodListed;
use crate::status::RailodStatus;

/// A train's `lod.cfg`. It never changes.
pub struct RailodLodCfg(Parsed<LodCfg>, PartsIndex<Parts>);

/// Reads the bytes of a `lod.cfg`. A fault in them fails nothing. No bytes is a train without one.
#[unsafe(no_mangle)]
pub extern "C" fn railod_lod_cfg_create(
    bytes: In<u8>,
    length: usize,
    result: Out<Handle<RailodLodCfg>>,
) -> RailodStatus {
    guard(|| {
        result.create(|| {
            let mut cfg = LodCfg::read(bytes.slice(length)?);
            let index = PartsIndex::new(std::mem::take(&mut cfg.value.parts));
            Ok(RailodLodCfg(cfg, index))
        })
    })
}

/// What was wrong with the file, a line each.
#[unsafe(no_mangle)]
pub extern "C" fn railod_lod_cfg_messages(
    cfg: Handle<RailodLodCfg>,
    text: Out<c_char>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| cfg.read(|cfg| Buffer::new(text, capacity, count)?.lines(&cfg.0.diagnostics)))
}

/// The switches of the car with this index in its own train folder.
#[unsafe(no_mangle)]
pub extern "C" fn railod_lod_cfg_switches(
    cfg: Handle<RailodLodCfg>,
    car: i32,
    result: Out<RailodSwitches>,
) -> RailodStatus {
    with_section(
        cfg,
        car,
        |&Section { keep_lights, keep_bogies, engine_tiers, scale_with_preset, .. }| {
            result.set(|| {
                Ok(RailodSwitches { keep_lights, keep_bogies, engine_tiers, scale_with_preset })
            })
        },
    )
}

/// That car's own levels, as written.
#[unsafe(no_mangle)]
pub extern "C" fn railod_lod_cfg_levels(
    cfg: Handle<RailodLodCfg>,
    car: i32,
    items: Out<RailodLevel>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    let level = |level: &Level| RailodLevel {
        distance: level.distance,
        is_fixed: level.fixed,
        content: Enum::new(match level.object {
            Object::Model(_) => Content::Model,
            Object::StandIn => Content::StandIn,
            Object::None => Content::None,
        }),
    };
    with_section(cfg, car, |section| {
        Buffer::new(items, capacity, count)?.fill(section.levels.iter().map(level))
    })
}

/// The path from the train folder to one of those levels' model. It is empty for a level with none.
#[unsafe(no_mangle)]
pub extern "C" fn railod_lod_cfg_model(
    cfg: Handle<RailodLodCfg>,
    car: i32,
    level: i32,
    text: Out<c_char>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    with_section(cfg, car, |Section { levels, .. }| {
        let object = &levels[Failure::unless_among("level", level, levels.len())?].object;
        Buffer::new(text, capacity, count)?.text(if let Object::Model(path) = object {
            path
        } else {
            ""
        })
    })
}

/// What `[Parts]` says of a part. `paths` are its mesh files and the files that brought it in.
#[unsafe(no_mangle)]
pub extern "C" fn railod_lod_cfg_listed(
    cfg: Handle<RailodLodCfg>,
    paths: In<Text>,
    path_count: usize,
    result: Out<Enum<RailodListed>>,
) -> RailodStatus {
    guard(|| {
        let paths = paths.slice(path_count)?.iter().map(Text::get).collect::<Outcome<Vec<_>>>()?;
        let list = cfg.read(|cfg| Ok(cfg.1.find(paths).map(|(list, _)| list)))?;
        result.set(|| Ok(Enum::new(list.map(part_override))))
    })
}

fn with_section(
    cfg: Handle<RailodLodCfg>,
    car: i32,
    call: impl FnOnce(&Section) -> Outcome,
) -> RailodStatus {
    guard(|| {
        let car =
            usize::try_from(car).map_err(|_| Failure::invalid(format!("there is no car {car}")))?;
        cfg.read(|cfg| call(cfg.0.value.for_car(car)))
    })
}
