//! What `bake --texture-budget` did.

use std::fmt;

use railod_bake::{ShrunkTexture, TextureBudget};
use serde::Serialize;

use crate::table::{counted, megabytes};

#[derive(Serialize)]
pub(crate) struct Textures {
    budget: u64,
    before: u64,
    after: u64,
    error: f32,
    error_distance: f32,
    shrunk: Vec<Shrunk>,
}

#[derive(Serialize)]
struct Shrunk {
    file: String,
    from: [u32; 2],
    to: [u32; 2],
}

impl From<TextureBudget> for Textures {
    fn from(TextureBudget { budget, before, after, shrunk, error }: TextureBudget) -> Self {
        let shrunk = shrunk.into_iter().map(|ShrunkTexture { file, from, to }| Shrunk {
            file: file.to_string_lossy().into_owned(),
            from,
            to,
        });
        let error_distance = TextureBudget::ERROR_DISTANCE;
        Self { budget, before, after, error, error_distance, shrunk: shrunk.collect() }
    }
}

impl fmt::Display for Textures {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [before, after] = [self.before, self.after].map(megabytes);
        match self.shrunk.len() {
            0 => write!(f, "Shrank no texture: they take {after}."),
            count => write!(
                f,
                "Shrank {}, so that all take {after} in place of {before}. That gives an error of {:.3} at {} m.",
                counted(count, "texture"),
                self.error,
                self.error_distance
            ),
        }
    }
}
