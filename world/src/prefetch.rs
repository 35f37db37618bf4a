//! Asking for memory before it is needed.
//!
//! A large world outgrows the processor's cache, and its own look-ahead stops at the end of each page.

use branches::prefetch_read_data;

const CACHE_LINE: usize = 64;
/// Memory takes about as long to arrive as a frame takes to sweep this many bytes.
const LEAD: usize = 2048;

/// For some items that will soon be read.
#[inline(always)]
pub(crate) fn fetch<T>(items: &[T]) {
    lines(items.as_ptr().cast(), size_of_val(items));
}

/// For each item of a sweep through an array.
#[inline(always)]
pub(crate) fn fetch_ahead_of<T>(item: &T) {
    lines(std::ptr::from_ref(item).cast::<u8>().wrapping_add(LEAD), size_of::<T>());
}

#[inline(always)]
fn lines(start: *const u8, bytes: usize) {
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        prefetch_read_data::<_, 0>(start.wrapping_add(line * CACHE_LINE));
    }
}
