//! End-to-end tests of the command.

#[cfg(feature = "bake")]
mod bake;
#[cfg(feature = "bake")]
mod budget;
mod check;
mod corpus;
mod corpus_routes;
mod failures;
mod gltf;
mod harness;
mod pictures;
mod route_bake;
mod route_check;
mod route_info;
mod route_scenes;
mod scenes;
mod slow;
#[cfg(target_os = "linux")]
mod weak;
#[cfg(feature = "bake")]
#[cfg(all(feature = "view", target_os = "linux"))]
mod window;
mod writing;
