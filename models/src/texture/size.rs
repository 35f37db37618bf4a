//! The limit on an image's size, which every decoder checks before it allocates.

use crate::limits::{IMAGE_PIXELS, IMAGE_SIDE};

/// The error is the cause, in words.
pub(super) fn check_size(width: u32, height: u32) -> Result<(), String> {
    match u64::from(width) * u64::from(height) {
        0 => Err("the image has no pixels".into()),
        1..=IMAGE_PIXELS if width.max(height) <= IMAGE_SIDE => Ok(()),
        _ => Err(format!(
            "{width} x {height} is over the limit of {IMAGE_SIDE} pixels a side and {IMAGE_PIXELS} in all"
        )),
    }
}
