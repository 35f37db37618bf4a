//! Tests of the public API, a module for each format.

mod corpus;
