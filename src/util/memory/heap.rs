//! Zeroed bytes from the heap, where the system has no memory maps.

use std::io;

pub(super) type Bytes = Vec<u8>;

/// A cache line.
pub(super) const ALIGNMENT: usize = 64;

pub(super) fn zeroed(length: usize) -> io::Result<Bytes> {
    bytemuck::try_zeroed_vec(length).map_err(|()| io::ErrorKind::OutOfMemory.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heap_gives_zeros_or_an_error() {
        assert_eq!(zeroed(ALIGNMENT).unwrap(), [0; ALIGNMENT]);
        assert_eq!(zeroed(usize::MAX / 2 + 1).unwrap_err().kind(), io::ErrorKind::OutOfMemory);
    }
}
