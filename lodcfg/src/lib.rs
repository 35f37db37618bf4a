#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod config;
mod diagnostic;
mod glob;
mod index;
mod level;
mod options;
mod parts;
mod read;
mod revise;
mod source;
mod suggest;
mod syntax;
mod write;

pub use config::{LodCfg, Section, SectionName};
pub use diagnostic::{Diagnostic, MAX_DIAGNOSTICS, Severity};
pub use glob::MAX_WILD_LENGTH;
pub use index::PartsIndex;
pub use level::{Level, Object};
pub use options::Options;
pub use parts::{MAX_PATTERNS, Override, Parts, Pattern, PatternError};
pub use revise::Revision;
pub use source::{MAX_FILE_BYTES, Parsed, Source, Span};
pub use write::{WriteError, Writer};
