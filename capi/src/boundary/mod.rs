//! What C passes, as types that check it. Rust cannot make one, so each came from a caller who is
//! bound by the header's rules. `generate` spells them as plain C types.

mod enums;
mod failure;
mod handles;
mod pointers;

pub(crate) use self::enums::{Enum, Mirror};
pub(crate) use self::failure::{Failure, Outcome, guard, last_message};
pub(crate) use self::handles::{Handle, destroy};
pub(crate) use self::pointers::{Buffer, In, Out, Text};

/// A type's name in the header, for messages.
fn name_of<T>() -> &'static str {
    let path = std::any::type_name::<T>().trim_end_matches('>');
    path.rsplit("::").next().unwrap_or(path)
}
