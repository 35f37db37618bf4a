//! Errors and panics, as a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use railod_world::WorldError;
use railod_world::models::Diagnostic;

use crate::status::RailodStatus;

thread_local! {
    static LAST_MESSAGE: RefCell<CString> = RefCell::default();
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub(crate) struct Failure(RailodStatus, String);

impl Failure {
    #[cold]
    pub(crate) fn new(status: RailodStatus, message: impl ToString) -> Self {
        Self(status, message.to_string())
    }

    pub(crate) fn invalid(message: impl ToString) -> Self {
        Self::new(RailodStatus::InvalidArgument, message)
    }

    /// `index`, if there are more things than that.
    pub(crate) fn unless_among(thing: &str, index: i32, count: usize) -> Outcome<usize> {
        let missing = || Self::invalid(format!("there is no {thing} {index} among {count}"));
        usize::try_from(index).ok().filter(|&index| index < count).ok_or_else(missing)
    }
}

impl From<WorldError> for Failure {
    fn from(error: WorldError) -> Self {
        use WorldError::*;
        match error {
            StaleTrain | StaleObject | StaleLight | StaleView | StaleAsset => {
                Self::new(RailodStatus::StaleHandle, error)
            }
            _ => Self::invalid(error),
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(RailodStatus::BadFile, diagnostic)
    }
}

/// Runs the body of an exported function.
pub(crate) fn guard(call: impl FnOnce() -> Outcome) -> RailodStatus {
    // A panic poisons the lock of whatever it left half changed, so that is never seen.
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Failure::new(RailodStatus::Internal, format!("a fault in railod: {cause}")))
    });
    let Err(Failure(status, message)) = outcome else { return RailodStatus::Ok };
    let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
    // A host may call from a destructor of its own, after the thread's variables have gone.
    _ = LAST_MESSAGE.try_with(|last| last.replace(message));
    status
}

pub(crate) fn last_message() -> *const c_char {
    LAST_MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
