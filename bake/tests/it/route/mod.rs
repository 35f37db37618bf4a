//! Copies of routes for OpenBVE.

mod copying;
mod joining;
mod line;
mod rewriting;
