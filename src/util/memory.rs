//! Large zeroed arrays, on huge pages where the system offers them.
//!
//! Tables and weights are read at random, so with small pages nearly every look-up would also
//! miss the address translation cache.
#![allow(unsafe_code)]

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// Like a `Box<[T]>` of zeros, but untouched pages cost nothing and allocation can fail cleanly.
/// Its elements are never dropped.
pub(crate) struct LargeArray<T> {
    /// Owns the memory that `first` points into.
    _mapping: MmapMut,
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
        const { assert!(align_of::<T>() <= HUGE_PAGE) };
        let padded = length
            .checked_mul(size_of::<T>())
            .and_then(|bytes| bytes.checked_next_multiple_of(HUGE_PAGE)?.checked_add(HUGE_PAGE));
        let mut mapping = MmapMut::map_anon(padded.ok_or(io::ErrorKind::OutOfMemory)?)?;
        #[cfg(target_os = "linux")]
        if let Err(error) = mapping.advise(memmap2::Advice::HugePage) {
            log::debug!("no huge pages: {error}");
        }
        let address = mapping.as_ptr().addr();
        let first = mapping[address.next_multiple_of(HUGE_PAGE) - address..].as_mut_ptr().cast();
        Ok(LargeArray { _mapping: mapping, first, length, elements: PhantomData })
    }
}

impl<T> Deref for LargeArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `first` is aligned and followed by room for `length` elements in a mapping that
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
        for length in [0, 1, 1000, HUGE_PAGE / 8, HUGE_PAGE / 8 + 1] {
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
