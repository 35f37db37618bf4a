//! The colour table of a paletted BMP, which decoders do not hand out.

use crate::bytes::Bytes;

const FILE_HEADER: usize = 14;
/// OS/2's header, after which an entry has three bytes and not four.
const CORE_HEADER: u32 = 12;

/// Empty for any other file: OpenBVE matches a key exactly in a PNG or GIF, paletted or not.
pub(crate) fn bmp_palette(file: &[u8]) -> Vec<[u8; 3]> {
    file.starts_with(b"BM").then(|| entries(file)).flatten().unwrap_or_default()
}

fn entries(file: &[u8]) -> Option<Vec<[u8; 3]>> {
    let header = Bytes(file).u32_at(FILE_HEADER)?;
    let (bits, used, entry_bytes) = match header {
        CORE_HEADER => (*file.get(24)?, None, 3),
        40..=124 => (*file.get(28)?, Bytes(file).u32_at(46), 4),
        _ => return None,
    };
    let most = (bits <= 8).then(|| 1 << bits)?;
    let used = used.filter(|used| (1..most).contains(used)).unwrap_or(most);
    let table = file.get(FILE_HEADER + header as usize..)?.chunks_exact(entry_bytes);
    Some(table.take(used as usize).map(|bgr| [bgr[2], bgr[1], bgr[0]]).collect())
}
