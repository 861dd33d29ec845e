//! Zeroed bytes from an anonymous memory map.

use std::io;

pub(super) use memmap2::MmapMut as Bytes;

/// A huge page.
pub(super) const ALIGNMENT: usize = 2 << 20;

pub(super) fn zeroed(length: usize) -> io::Result<Bytes> {
    let mapping = Bytes::map_anon(length)?;
    #[cfg(target_os = "linux")]
    if let Err(error) = mapping.advise(memmap2::Advice::HugePage) {
        log::debug!("no huge pages: {error}");
    }
    Ok(mapping)
}
