//! The stretch of track from which OpenBVE draws a static object.

use std::ops::Range;

/// Short blocks are grouped into steps of at least this many metres.
const LEAST_STEP: f64 = 20.0;

/// `Options.ObjectVisibility`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Visibility {
    /// 0: an object belongs to its block, whatever its size.
    #[default]
    Block,
    /// 1: to the track that it reaches along, and a block to either side.
    Extent,
    /// 2: to no track. It is drawn when the camera is near.
    Space,
}

impl Visibility {
    /// The range of an object placed at `at`, whose mesh spans `z` after its own rotation.
    pub fn range(self, block_length: f64, at: f64, z: Range<f32>) -> Option<Range<f64>> {
        match self {
            Self::Block => {
                let start = super::track::block_number(at, block_length) as f64 * block_length;
                Some(start..start + block_length)
            }
            Self::Extent => {
                let step = block_length * (LEAST_STEP / block_length).ceil();
                let own = (at / step).floor();
                let first = ((at + f64::from(z.start)) / step).floor().min(own - 1.0);
                let last = ((at + f64::from(z.end)) / step).ceil().max(own + 2.0);
                Some(first * step..last * step)
            }
            Self::Space => None,
        }
    }
}
