//! The caller's memory.

use std::ffi::{CStr, c_char};
use std::fmt::Display;

use super::{Failure, Outcome, name_of};
use crate::status::RailodStatus;

/// Points to what the caller lends for the call.
#[repr(transparent)]
pub struct In<T>(*const T);

/// Points to where the caller wants something written.
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// UTF-8 that ends in a zero.
#[repr(transparent)]
pub struct Text(In<c_char>);

/// Refuses what can be known not to point to `count` of `T`.
fn check<T>(pointer: *const T, count: usize) -> Outcome {
    let refuse =
        |status, why| Err(Failure::new(status, format!("a pointer to {} {why}", name_of::<T>())));
    if pointer.is_null() {
        refuse(RailodStatus::NullPointer, "is null")
    } else if !pointer.is_aligned() {
        refuse(RailodStatus::InvalidArgument, "is not aligned")
    } else if std::alloc::Layout::array::<T>(count).is_err() {
        refuse(RailodStatus::InvalidArgument, "has an impossible count")
    } else {
        Ok(())
    }
}

impl<T> In<T> {
    pub(crate) fn get(&self) -> Outcome<&T> {
        Ok(&self.slice(1)?[0])
    }

    pub(crate) fn optional(&self) -> Option<&Self> {
        (!self.0.is_null()).then_some(self)
    }

    /// `count` must come from the caller too. With none, the pointer may be null.
    pub(crate) fn slice(&self, count: usize) -> Outcome<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check(self.0, count)?;
        // SAFETY: the header asks for this many, unchanged until the call returns.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }
}

impl<T> Out<T> {
    /// `make` runs only if its result can be written.
    pub(crate) fn set(&self, make: impl FnOnce() -> Outcome<T>) -> Outcome {
        check(self.0, 1)?;
        let value = make()?;
        // SAFETY: the header asks for room for one.
        unsafe { self.0.write(value) };
        Ok(())
    }

    /// An array that the caller has filled, to be changed in place.
    pub(crate) fn slice(&mut self, count: usize) -> Outcome<&mut [T]> {
        if count == 0 {
            return Ok(&mut []);
        }
        check(self.0, count)?;
        // SAFETY: the header asks for this many, overlapping no other argument.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.0, count) })
    }
}

impl Out<u32> {
    /// The same for an array that the caller need not have filled.
    pub(crate) fn zeroed(&mut self, count: usize) -> Outcome<&mut [u32]> {
        if count > 0 {
            check(self.0, count)?;
            // SAFETY: the header asks for room for this many.
            unsafe { self.0.write_bytes(0, count) };
        }
        self.slice(count)
    }
}

impl Text {
    pub(crate) fn get(&self) -> Outcome<&str> {
        check(self.0.0, 1)
            .map_err(|_| Failure::new(RailodStatus::NullPointer, "a string is null"))?;
        // SAFETY: the header asks for a string that ends in a zero.
        let text = unsafe { CStr::from_ptr(self.0.0) };
        text.to_str().map_err(|_| Failure::invalid(format!("{text:?} is not UTF-8")))
    }
}

/// The caller's array for a list, and where to say how long the list is.
pub(crate) struct Buffer<T> {
    items: Out<T>,
    capacity: usize,
    count: Out<usize>,
    len: usize,
}

impl<T> Buffer<T> {
    pub(crate) fn new(items: Out<T>, capacity: usize, count: Out<usize>) -> Outcome<Self> {
        count.set(|| Ok(0))?;
        if capacity > 0 {
            check(items.0, capacity)?;
        }
        Ok(Self { items, capacity, count, len: 0 })
    }

    /// Whether the caller only asks how long the list is.
    pub(crate) fn is_query(&self) -> bool {
        self.items.0.is_null()
    }

    /// Fails, and tells the caller how many are needed, unless there is room for so many.
    pub(crate) fn require(&self, needed: usize) -> Outcome {
        self.count.set(|| Ok(needed))?;
        if needed <= self.capacity {
            return Ok(());
        }
        let message =
            format!("room for {needed} of {} is needed, not {}", name_of::<T>(), self.capacity);
        Err(Failure::new(RailodStatus::ShortBuffer, message))
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        assert!(self.len < self.capacity, "room is required first");
        // SAFETY: the header asks for room for `capacity`, and `new` checked the pointer.
        unsafe { self.items.0.add(self.len).write(item) };
        self.len += 1;
    }

    /// Tells the caller how many were pushed.
    pub(crate) fn finish(self) -> Outcome {
        self.count.set(|| Ok(self.len))
    }

    /// Writes the whole list, or none of it.
    pub(crate) fn fill(
        mut self,
        list: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    ) -> Outcome {
        let list = list.into_iter();
        if self.is_query() {
            return self.count.set(|| Ok(list.len()));
        }
        self.require(list.len())?;
        list.for_each(|item| self.push(item));
        Ok(())
    }
}

impl Buffer<c_char> {
    pub(crate) fn text(self, text: &str) -> Outcome {
        self.fill(Vec::from_iter(text.bytes().chain([0]).map(|byte| byte as c_char)))
    }

    pub(crate) fn lines(self, lines: impl IntoIterator<Item: Display>) -> Outcome {
        self.text(&lines.into_iter().map(|line| format!("{line}\n")).collect::<String>())
    }
}
