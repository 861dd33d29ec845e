//! The network's arithmetic in AVX-512, with one register to a vector.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::NetworkKernel;
use super::avx2::TURN;
use crate::board::kernel::Avx512;

impl NetworkKernel for Avx512 {
    type Vector = __m512i;
    const HOLDS_WHOLE_ROWS: bool = true;

    #[inline(always)]
    fn add_bytes(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_add_epi8(left, right) }
    }

    #[inline(always)]
    fn add(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_add_epi16(left, right) }
    }

    #[inline(always)]
    fn add_wide(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_add_epi32(left, right) }
    }

    #[inline(always)]
    fn multiply(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_mullo_epi16(left, right) }
    }

    #[inline(always)]
    fn dot_pairs(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_madd_epi16(left, right) }
    }

    #[inline(always)]
    fn min(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_min_epi16(left, right) }
    }

    #[inline(always)]
    fn max(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_max_epi16(left, right) }
    }

    #[inline(always)]
    fn shift_right(self, vector: __m512i, bits: i32) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_srl_epi16(vector, bytemuck::cast([bits, 0, 0, 0])) }
    }

    #[inline(always)]
    fn interleave(self, left: __m512i, right: __m512i) -> [__m512i; 2] {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { [_mm512_unpacklo_epi16(left, right), _mm512_unpackhi_epi16(left, right)] }
    }

    #[inline(always)]
    fn turn(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_permutex_epi64::<TURN>(vector) }
    }

    #[inline(always)]
    fn shuffle(self, vector: __m512i, sources: [u8; 16]) -> __m512i {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_shuffle_epi8(vector, bytemuck::cast([sources; 4])) }
    }
}
