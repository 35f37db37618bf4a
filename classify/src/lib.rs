#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod body;
mod bounds;
mod class;
mod dark_box;
mod depth;
mod lamps;
mod light;
mod names;
mod part;
mod shell;
mod sort;

pub use bounds::Bounds;
pub use class::{Class, Inside, Outside, Small, Stays};
pub use lamps::{Lamp, find_lamps};
pub use light::{is_mostly_lit, is_saloon_light};
pub use part::{Finish, Override, Part, State, Triangle};
pub use sort::{Sorted, Sorting, sort};
