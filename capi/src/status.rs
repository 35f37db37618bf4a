//! Statuses, the version, and ending a handle.

use std::ffi::{c_char, c_void};

use crate::boundary::{destroy, guard, last_message};

/// The version of this header: major * 10000 + minor * 100 + patch.
pub const RAILOD_VERSION: u32 = 100;

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum RailodStatus {
    /// It did what was asked.
    Ok,
    /// A pointer or a handle is null, and may not be.
    NullPointer,
    /// A handle was destroyed or is of another kind, or an id's thing was removed.
    StaleHandle,
    /// An array is too short. The call's count says how long it must be.
    ShortBuffer,
    /// A number, a name or a mesh is wrong.
    InvalidArgument,
    /// A file cannot be loaded.
    BadFile,
    /// Another call is using the handle.
    Busy,
    /// A fault in railod. A handle that the call was changing can now only be destroyed.
    Internal,
}

/// The `RAILOD_VERSION` that the library was built with. Until 1.0, major and minor must match yours.
#[unsafe(no_mangle)]
pub extern "C" fn railod_version() -> u32 {
    RAILOD_VERSION
}

/// Why this thread's last failed call failed. It is never null, and is good until another fails.
#[unsafe(no_mangle)]
pub extern "C" fn railod_last_error() -> *const c_char {
    last_message()
}

/// Ends a handle of any kind. Null is allowed, and does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn railod_destroy(handle: *mut c_void) -> RailodStatus {
    guard(|| if handle.is_null() { Ok(()) } else { destroy(handle.addr()) })
}

#[test]
fn the_version_is_the_packages() {
    let parts = [RAILOD_VERSION / 10000, RAILOD_VERSION / 100 % 100, RAILOD_VERSION % 100];
    assert_eq!(parts.map(|part| part.to_string()).join("."), env!("CARGO_PKG_VERSION"));
}
