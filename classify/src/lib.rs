#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod body;
mod class;
mod clusters;
mod dark_box;
mod doubt;
mod inspection;
mod lamps;
mod lit;
mod names;
mod outermost;
mod part;
mod rules;
mod shell;
mod sorting;
mod strays;

pub use class::{Class, Inside, Name, Outside, Small, Stays};
pub use doubt::Doubt;
pub use inspection::{Inspection, find_lamps, sort};
pub use lamps::Lamp;
pub use lit::{is_lamp_alone, is_saloon_light};
pub use part::{Override, Part, State};
pub use railod_mesh::{self as mesh, Blend, Bounds, Triangle, glam};
pub use sorting::{Sorted, Sorting};
