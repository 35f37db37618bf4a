//! What a world holds, and how that changes with time. Nothing here knows of views.

mod assets;
mod car;
mod cells;
mod kinds;
mod lights;
mod line;
mod rig;
mod scenery;
mod stretch;
mod track;
mod yard;

pub(crate) use self::assets::Assets;
pub(crate) use self::car::{Car, Mounted, Mounts, animated};
pub(crate) use self::cells::{Cell, Live, LiveSight, Spot, Visit};
pub(crate) use self::lights::{Anchor, Installed, Lights};
pub(crate) use self::line::{Line, Reach};
pub(crate) use self::rig::{Figure, Moment};
pub use self::scenery::Role;
pub(crate) use self::scenery::Scenery;
pub(crate) use self::stretch::{Member, Stretch};
pub(crate) use self::yard::{Consist, Yard};
