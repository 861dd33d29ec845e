//! Eight 64-bit numbers in an AVX-512 register, with safe operators that work lane by lane.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Neg, Not, Sub};

use bytemuck::cast;

use super::Avx512;

/// A bit for each lane.
pub(crate) type Mask = u8;

/// Eight 64-bit lanes. Only an [`Avx512`] token builds one, which proves that the CPU has AVX-512.
#[derive(Clone, Copy)]
pub(crate) struct Lanes(__m512i);

impl Avx512 {
    #[inline(always)]
    pub fn lanes(self, numbers: [u64; 8]) -> Lanes {
        Lanes(cast(numbers))
    }
}

/// Defines methods that each run one instruction on `self` and at most one other operand.
macro_rules! instructions {
    ($($(#[$doc:meta])* $public:vis fn $name:ident($($other:ident)?) = $intrinsic:path;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $public fn $name(self $(, $other: Lanes)?) -> Lanes {
            // SAFETY: `self` proves that the CPU has AVX-512.
            Lanes(unsafe { $intrinsic(self.0 $(, $other.0)?) })
        }
    )*};
}

macro_rules! operators {
    ($($operator:ident::$name:ident = $intrinsic:path;)*) => {$(
        impl $operator for Lanes {
            type Output = Lanes;
            instructions! { fn $name(other) = $intrinsic; }
        }
    )*};
}

operators! {
    Add::add = _mm512_add_epi64;
    Sub::sub = _mm512_sub_epi64;
    BitAnd::bitand = _mm512_and_si512;
    BitOr::bitor = _mm512_or_si512;
    BitXor::bitxor = _mm512_xor_si512;
}

impl Neg for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn neg(self) -> Lanes {
        self.all(0) - self
    }
}

impl Not for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn not(self) -> Lanes {
        self.all(-1) ^ self
    }
}

impl Lanes {
    instructions! {
        pub fn min(other) = _mm512_min_epi64;
        pub fn max(other) = _mm512_max_epi64;
        pub fn max_unsigned(other) = _mm512_max_epu64;
        pub fn count_ones() = _mm512_popcnt_epi64;
        pub fn leading_zeros() = _mm512_lzcnt_epi64;
        pub fn rotate_right(distance) = _mm512_rorv_epi64;
        pub fn shift_right(distance) = _mm512_srlv_epi64;
        /// Subtracts from numbers below 65,536, stopping at zero.
        pub fn saturating_sub(other) = _mm512_subs_epu16;
        /// Each lane of `self` names the lane of `source` that takes its place.
        pub fn pick_from(source) = _mm512_permutexvar_epi64;
    }

    /// The same number in every lane.
    #[inline(always)]
    pub fn all(self, number: i64) -> Lanes {
        Lanes(cast([number; 8]))
    }

    #[inline(always)]
    pub fn to_array(self) -> [i64; 8] {
        cast(self.0)
    }

    /// `self`, with the lanes in `mask` taken from `other`.
    #[inline(always)]
    pub fn replace(self, mask: Mask, other: Lanes) -> Lanes {
        // SAFETY: `self` proves that the CPU has AVX-512.
        Lanes(unsafe { _mm512_mask_mov_epi64(self.0, mask, other.0) })
    }

    /// The lanes that are not zero.
    #[inline(always)]
    pub fn nonzero(self) -> Mask {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_test_epi64_mask(self.0, self.0) }
    }

    /// The lanes that are no greater than `other`'s.
    #[inline(always)]
    pub fn at_most(self, other: Lanes) -> Mask {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { _mm512_cmple_epi64_mask(self.0, other.0) }
    }

    /// Lane 0 changes places with lane 1, lane 2 with lane 3, and so on.
    #[inline(always)]
    pub fn swap_pairs(self) -> Lanes {
        // SAFETY: `self` proves that the CPU has AVX-512.
        Lanes(unsafe { _mm512_shuffle_epi32::<0b01_00_11_10>(self.0) })
    }
}
