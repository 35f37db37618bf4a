//! Tests of the public API, a module for each format.

mod animated;
mod catching_up;
mod corpus;
mod csv;
mod dds;
mod decoding;
mod formula;
mod gltf;
mod l3dobj;
mod limits;
mod loader;
mod mdl;
mod obj;
mod openbve;
mod output;
mod properties;
mod references;
mod reusing;
mod route_limits;
mod route_placing;
mod route_signals;
mod route_sky;
mod route_support;
mod route_text;
mod scene;
mod shape;
mod support;
mod textures;
mod train;
mod variables;
mod x;

#[test]
fn public_types_are_send_and_sync() {
    use railod_models::*;
    fn shared<T: Send + Sync>() {}
    shared::<(Loader, Model, Train, Scene, Diagnostic, Formula, FormulaError)>();
    shared::<route::Route>();
    shared::<(Motion, Inputs<'_>, TrainState, TrainVariable, VariableSet, UnknownVariable)>();
}
