//! Measuring and baking, on a small train that the tests write.

mod cancelling;
mod corpus;
mod far;
mod following;
mod gltf;
mod measuring;
mod obnd;
mod openbve;
mod properties;
mod route;
mod train;
