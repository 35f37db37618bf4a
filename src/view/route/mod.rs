//! What the window adds for a route.

mod bar;
mod drive;
mod object;
mod signals;
mod strip;

pub(super) use self::drive::Drive;
pub(super) use self::object::PickedObject;
pub(super) use self::signals::signals;
pub(super) use self::strip::strip;
