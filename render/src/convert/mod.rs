//! Every conversion from one crate's types to another's.

pub(crate) mod car;
pub(crate) mod light;
pub(crate) mod lodcfg;
