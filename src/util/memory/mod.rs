//! Large zeroed arrays, on huge pages where the system offers them.
//!
//! Tables and weights are read at random, so with small pages nearly every look-up would also miss
//! the address translation cache. The module `system` uses memory maps, or the heap on a system
//! without them, such as WebAssembly.
#![allow(unsafe_code)]

#[cfg(any(test, not(any(unix, windows))))]
mod heap;
#[cfg(any(unix, windows))]
mod mapped;

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

#[cfg(not(any(unix, windows)))]
use heap as system;
#[cfg(any(unix, windows))]
use mapped as system;
use system::ALIGNMENT;

/// Whether the part of an array that is never used takes up no memory.
pub(crate) const IS_UNTOUCHED_FREE: bool = cfg!(any(unix, windows));

/// Like a `Box<[T]>` of zeros, but pages come only when touched and allocation can fail cleanly.
/// Its elements are never dropped.
pub(crate) struct LargeArray<T> {
    /// Owns the memory that `first` points into.
    _bytes: system::Bytes,
    first: *mut T,
    length: usize,
    elements: PhantomData<T>,
}

// SAFETY: the array owns its elements, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for LargeArray<T> {}
// SAFETY: a shared array only gives out `&[T]`.
unsafe impl<T: Sync> Sync for LargeArray<T> {}

impl<T: Zeroable> LargeArray<T> {
    pub fn zeroed(length: usize) -> io::Result<LargeArray<T>> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let padded = length
            .checked_mul(size_of::<T>())
            .and_then(|bytes| bytes.checked_next_multiple_of(ALIGNMENT)?.checked_add(ALIGNMENT));
        let mut bytes = system::zeroed(padded.ok_or(io::ErrorKind::OutOfMemory)?)?;
        let address = bytes.as_ptr().addr();
        let first = bytes[address.next_multiple_of(ALIGNMENT) - address..].as_mut_ptr().cast();
        Ok(LargeArray { _bytes: bytes, first, length, elements: PhantomData })
    }
}

impl<T> Deref for LargeArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `first` is aligned and followed by room for `length` elements in memory that
        // lives as long as `self`. The system zeroed it, and zeros are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.first, self.length) }
    }
}

impl<T> DerefMut for LargeArray<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.first, self.length) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn behaves_like_a_vector_of_zeros() {
        for length in [0, 1, 1000, ALIGNMENT / 8, ALIGNMENT / 8 + 1] {
            let mut array = LargeArray::<u64>::zeroed(length).unwrap();
            let mut vector = vec![0; length];
            for index in (0..length).rev().step_by(97) {
                (array[index], vector[index]) = (index as u64, index as u64);
            }
            assert!(*array == *vector);
        }
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(LargeArray::<u64>::zeroed(usize::MAX / 4).is_err());
    }
}
