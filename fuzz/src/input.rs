//! Files and numbers from a fuzzer's bytes.

use arbitrary::{Arbitrary, Unstructured};
use glam::Vec3;
use railod_models::{Loader, MemoryFiles};

/// Divides one input into several files.
const SEPARATOR: &[u8] = b"\n----\n";

/// The files that `data` holds, of which there is at least one.
pub fn pieces(data: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(data);
    std::iter::from_fn(move || {
        let data = rest?;
        let end = data.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        rest = end.map(|end| &data[end + SEPARATOR.len()..]);
        Some(&data[..end.unwrap_or(data.len())])
    })
}

/// A loader over `names`, filled in order from the [`pieces`] of `data`, and over a sound `quad.csv`
/// and `cube.png` for them to refer to.
pub fn loader(names: &[&str], data: &[u8]) -> Loader {
    let mut files = MemoryFiles::new()
        .with("quad.csv", include_bytes!("../../models/tests/cases/quad.csv"))
        .with("cube.png", include_bytes!("../../models/tests/cases/cube.png"));
    names.iter().zip(pieces(data)).for_each(|(name, bytes)| files.insert(name, bytes));
    Loader::new(files)
}

/// Values from bytes. It gives zeros once they run out.
pub struct Input<'a>(Unstructured<'a>);

impl<'a> Input<'a> {
    pub fn new(data: &'a [u8]) -> Self {
        Self(Unstructured::new(data))
    }

    pub fn any<T: Arbitrary<'a> + Default>(&mut self) -> T {
        self.0.arbitrary().unwrap_or_default()
    }

    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.any::<u8>()) % count
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Usually from 0 to `scale`, and now and then any bits at all.
    pub fn size(&mut self, scale: f32) -> f32 {
        match self.any::<u8>() {
            255 => self.any(),
            step => f32::from(step) / 254.0 * scale,
        }
    }

    /// Usually within `scale` of the origin on each axis.
    pub fn point(&mut self, scale: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.size(2.0 * scale) - scale))
    }

    /// Up to `most` items, and no more once the bytes run out.
    pub fn list<T>(&mut self, most: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map_while(|_| (!self.0.is_empty()).then(|| item(self))).collect()
    }
}
