//! The network's arithmetic in AVX2, with two registers to a vector.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::NetworkKernel;
use crate::board::kernel::Avx2;

type Vector = [__m256i; 2];

/// The permutation for a quarter turn: two bits for each 64-bit lane name the lane it comes from.
pub(super) const TURN: i32 = 0b10_01_00_11;

/// Applies an intrinsic to both halves of two vectors.
macro_rules! by_halves {
    ($intrinsic:ident, $left:expr, $right:expr) => {
        // SAFETY: it is used only in methods whose `self` proves that the CPU has AVX2.
        unsafe { [$intrinsic($left[0], $right[0]), $intrinsic($left[1], $right[1])] }
    };
}

impl NetworkKernel for Avx2 {
    type Vector = Vector;
    const HOLDS_WHOLE_ROWS: bool = true;

    #[inline(always)]
    fn add_bytes(self, left: Vector, right: Vector) -> Vector {
        by_halves!(_mm256_add_epi8, left, right)
    }

    #[inline(always)]
    fn add(self, left: Vector, right: Vector) -> Vector {
        by_halves!(_mm256_add_epi16, left, right)
    }

    #[inline(always)]
    fn add_wide(self, left: Vector, right: Vector) -> Vector {
        by_halves!(_mm256_add_epi32, left, right)
    }

    #[inline(always)]
    fn multiply(self, left: Vector, right: Vector) -> Vector {
        by_halves!(_mm256_mullo_epi16, left, right)
    }

    #[inline(always)]
    fn dot_pairs(self, left: Vector, right: Vector) -> Vector {
        by_halves!(_mm256_madd_epi16, left, right)
    }

    #[inline(always)]
    fn min(self, left: Vector, right: Vector) -> Vector {
        by_halves!(_mm256_min_epi16, left, right)
    }

    #[inline(always)]
    fn max(self, left: Vector, right: Vector) -> Vector {
        by_halves!(_mm256_max_epi16, left, right)
    }

    #[inline(always)]
    fn shift_right(self, vector: Vector, bits: i32) -> Vector {
        let bits: __m128i = bytemuck::cast([bits, 0, 0, 0]);
        by_halves!(_mm256_srl_epi16, vector, [bits; 2])
    }

    #[inline(always)]
    fn interleave(self, left: Vector, right: Vector) -> [Vector; 2] {
        [
            by_halves!(_mm256_unpacklo_epi16, left, right),
            by_halves!(_mm256_unpackhi_epi16, left, right),
        ]
    }

    #[inline(always)]
    fn turn(self, [low, high]: Vector) -> Vector {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { [_mm256_permute4x64_epi64::<TURN>(low), _mm256_permute4x64_epi64::<TURN>(high)] }
    }

    #[inline(always)]
    fn shuffle(self, vector: Vector, sources: [u8; 16]) -> Vector {
        let sources: Vector = bytemuck::cast([sources; 4]);
        by_halves!(_mm256_shuffle_epi8, vector, sources)
    }
}
