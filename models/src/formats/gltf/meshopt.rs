//! Views that meshoptimizer compressed.

use optimesh::{indexcodec, vertexcodec, vertexfilter};

const LONGEST_STRIDE: usize = 256;
const UNDECODABLE: &str = "its data does not decode";

pub(super) struct Compressed<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) count: usize,
    pub(super) stride: usize,
    pub(super) mode: &'a str,
    pub(super) filter: &'a str,
}

/// Runs a filter on little-endian numbers of one type.
macro_rules! filter {
    ($bytes:expr, $number:ty, $filter:path) => {{
        let chunks = $bytes.as_chunks().0.iter();
        let mut numbers: Vec<$number> = chunks.map(|&it| <$number>::from_le_bytes(it)).collect();
        $filter(&mut numbers);
        numbers.into_iter().flat_map(<$number>::to_le_bytes).collect()
    }};
}

impl Compressed<'_> {
    /// The error is the cause, in words.
    pub(super) fn decode(&self) -> Result<Vec<u8>, &'static str> {
        match (self.mode, self.stride) {
            ("ATTRIBUTES", 4..=LONGEST_STRIDE) if self.stride.is_multiple_of(4) => self.vertices(),
            ("TRIANGLES", 2 | 4) if self.count.is_multiple_of(3) => {
                self.indices(indexcodec::decode_index_buffer)
            }
            ("INDICES", 2 | 4) => self.indices(indexcodec::decode_index_sequence),
            _ => Err("its mode does not suit its count and stride"),
        }
    }

    fn indices<E>(
        &self,
        decode: impl Fn(&mut [u32], &[u8]) -> Result<(), E>,
    ) -> Result<Vec<u8>, &'static str> {
        let mut indices = vec![0; self.count];
        decode(&mut indices, self.bytes).map_err(|_| UNDECODABLE)?;
        let narrowed = |index: u32| index.to_le_bytes().into_iter().take(self.stride);
        Ok(indices.into_iter().flat_map(narrowed).collect())
    }

    fn vertices(&self) -> Result<Vec<u8>, &'static str> {
        let mut bytes = vec![0; self.count * self.stride];
        vertexcodec::decode_vertex_buffer(&mut bytes, self.count, self.stride, self.bytes)
            .map_err(|_| UNDECODABLE)?;
        Ok(match (self.filter, self.stride) {
            ("NONE", _) => bytes,
            ("OCTAHEDRAL", 4) => filter!(bytes, i8, vertexfilter::decode_filter_oct8),
            ("OCTAHEDRAL", 8) => filter!(bytes, i16, vertexfilter::decode_filter_oct16),
            ("QUATERNION", 8) => filter!(bytes, i16, vertexfilter::decode_filter_quat),
            ("EXPONENTIAL", _) => filter!(bytes, u32, vertexfilter::decode_filter_exp),
            ("COLOR", 4) => filter!(bytes, u8, vertexfilter::decode_filter_color8),
            ("COLOR", 8) => filter!(bytes, u16, vertexfilter::decode_filter_color16),
            _ => return Err("its filter does not suit its stride"),
        })
    }
}
