//! Handles are numbers that are never used twice, so a stale one is noticed and never followed.

use std::any::Any;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock, TryLockError};

use super::{Failure, Out, Outcome, name_of};
use crate::status::RailodStatus;

static OBJECTS: RwLock<BTreeMap<usize, Arc<dyn Any + Send + Sync>>> = RwLock::new(BTreeMap::new());
static LAST: AtomicUsize = AtomicUsize::new(0);

/// What C holds as a `T*`.
#[repr(transparent)]
pub struct Handle<T>(*mut (), PhantomData<T>);

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T: Any + Send + Sync> Handle<T> {
    const NULL: Self = Self(std::ptr::null_mut(), PhantomData);

    pub(crate) fn new(object: T) -> Outcome<Self> {
        // A multiple of any alignment, as C asks of a pointer to a struct.
        const STEP: usize = 16;
        let last =
            LAST.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |it| it.checked_add(STEP));
        let number =
            STEP + last.map_err(|_| Failure::new(RailodStatus::Internal, "no handles are left"))?;
        let mut objects = OBJECTS.write().unwrap_or_else(PoisonError::into_inner);
        objects.insert(number, Arc::new(RwLock::new(object)));
        Ok(Self(std::ptr::without_provenance_mut(number), PhantomData))
    }

    pub(crate) fn number(self) -> usize {
        self.0.addr()
    }

    pub(crate) fn optional(self) -> Option<Self> {
        (!self.0.is_null()).then_some(self)
    }

    pub(crate) fn read<R>(self, with: impl FnOnce(&T) -> Outcome<R>) -> Outcome<R> {
        with(&*self.find()?.try_read().map_err(Self::refusal)?)
    }

    /// It never waits, so a callback that calls back in gets an error and no deadlock.
    pub(crate) fn write<R>(self, with: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
        with(&mut *self.find()?.try_write().map_err(Self::refusal)?)
    }

    fn find(self) -> Outcome<Arc<RwLock<T>>> {
        let refuse = |status, why| Failure::new(status, format!("the {} {why}", name_of::<T>()));
        self.optional().ok_or_else(|| refuse(RailodStatus::NullPointer, "is null"))?;
        let objects = OBJECTS.read().unwrap_or_else(PoisonError::into_inner);
        let object = objects.get(&self.number()).cloned();
        drop(objects);
        let object = object.ok_or_else(|| refuse(RailodStatus::StaleHandle, "was destroyed"))?;
        object
            .downcast()
            .map_err(|_| refuse(RailodStatus::StaleHandle, "is another kind of handle"))
    }

    fn refusal<G>(error: TryLockError<G>) -> Failure {
        let (status, why) = match error {
            TryLockError::WouldBlock => (RailodStatus::Busy, "is in use by another call"),
            TryLockError::Poisoned(_) => (RailodStatus::Internal, "was spoilt by an earlier fault"),
        };
        Failure::new(status, format!("the {} {why}", name_of::<T>()))
    }
}

impl<T: Any + Send + Sync> Out<Handle<T>> {
    /// Writes a handle to what `make` makes, or null if it fails.
    pub(crate) fn create(self, make: impl FnOnce() -> Outcome<T>) -> Outcome {
        self.set(|| Ok(Handle::NULL))?;
        self.set(|| Handle::new(make()?))
    }
}

/// A call that is still using the object frees it when it ends.
pub(crate) fn destroy(number: usize) -> Outcome {
    // Dropping may call the host, so it comes after the lock is released.
    let object = OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove(&number);
    let stale = || Failure::new(RailodStatus::StaleHandle, "the handle was destroyed already");
    object.map(drop).ok_or_else(stale)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boundary::guard;

    #[test]
    fn a_panic_becomes_a_status_and_spoils_only_its_own_object() {
        let [spoilt, sound] = [1_u8, 2].map(|value| Handle::new(value).unwrap());
        assert_eq!(guard(|| spoilt.write(|_| panic!("on purpose"))), RailodStatus::Internal);
        assert_eq!(guard(|| spoilt.read(|_| Ok(()))), RailodStatus::Internal);
        assert_eq!(sound.read(|&value| Ok(value)).unwrap(), 2);
        assert_eq!(guard(|| destroy(spoilt.number())), RailodStatus::Ok);
    }

    #[test]
    fn reads_overlap_and_a_change_does_not() {
        let handle = Handle::new(1_u8).unwrap();
        assert_eq!(guard(|| handle.read(|_| handle.read(|_| Ok(())))), RailodStatus::Ok);
        assert_eq!(guard(|| handle.read(|_| handle.write(|_| Ok(())))), RailodStatus::Busy);
    }

    #[test]
    fn an_object_outlives_its_handle_until_the_call_ends() {
        let handle = Handle::new(vec![7_u8]).unwrap();
        let kept = handle.read(|bytes| destroy(handle.number()).map(|()| bytes[0]));
        assert_eq!(kept.unwrap(), 7);
        assert_eq!(guard(|| handle.read(|_| Ok(()))), RailodStatus::StaleHandle);
    }
}
