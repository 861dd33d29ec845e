//! The AVX-512 kernel: the AVX2 one, with shorter flips since leading zeros can be counted in
//! lanes.
//!
//! Finding the end of a run that way is Toshihiko Okuhara's method.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::Fourfold;
use super::lines::RAYS;
use super::{Avx2, Kernel, Loaded};
use crate::board::{Bitboard, Board, Square};

/// Proof that the CPU has the features of [`Avx2`] and those in [`Avx512::detect`], which alone
/// builds one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(pub Avx2);

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        // The first Xeons with AVX-512 slow their clock for it. The last feature rules them out.
        let supported = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| supported).map(Avx512)
    }
}

impl Kernel for Avx512 {
    type Set = Fourfold;

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512cd,avx512dq,avx512vpopcntdq")]
        fn with_features<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` proves that the CPU has every feature enabled above.
        unsafe { with_features(body) }
    }

    #[inline(always)]
    fn load(self, set: Bitboard) -> Fourfold {
        self.0.load(set)
    }

    #[inline(always)]
    fn moves_among(self, board: Loaded<Self>, empty: Bitboard) -> Bitboard {
        self.0.moves_among(Loaded { mover: board.mover, opponent: board.opponent }, empty)
    }

    #[inline(always)]
    fn loaded_flips(self, board: Loaded<Self>, square: Square) -> Fourfold {
        let rays = &RAYS[square.index()];
        let (up, down): (__m256i, __m256i) = (cast(rays.up), cast(rays.down));
        // SAFETY: `self` proves that the CPU has AVX-512.
        let flips = unsafe {
            let (mover, opponent) = (board.mover.0, board.opponent.0);
            let (zero, all) = (_mm256_setzero_si256(), _mm256_set1_epi64x(-1));

            // Each way, the first square that is not the opponent's closes a run if it is the
            // mover's. Upward that is the lowest bit, and the run is all below it.
            let ends = _mm256_andnot_si256(opponent, up);
            let closer =
                _mm256_and_si256(_mm256_and_si256(ends, mover), _mm256_sub_epi64(zero, ends));
            let below = _mm256_max_epi64(_mm256_add_epi64(closer, all), zero);

            // Downward it is the highest bit, and the run is all above it. With no such square the
            // rotation gives bit 63, above which there is nothing.
            let distance = _mm256_lzcnt_epi64(_mm256_andnot_si256(opponent, down));
            let nearest = _mm256_rorv_epi64(_mm256_set1_epi64x(i64::MIN), distance);
            let closer = _mm256_and_si256(nearest, mover);
            let above = _mm256_xor_si256(closer, _mm256_sub_epi64(zero, closer));
            _mm256_or_si256(_mm256_and_si256(below, up), _mm256_and_si256(above, down))
        };
        self.0.union_of_lanes(flips)
    }

    #[inline(always)]
    fn last_flip_counts(self, mover: Fourfold, square: Square) -> (i32, i32) {
        self.0.last_flip_counts(mover, square)
    }

    #[inline(always)]
    fn stable_opponent_discs(self, board: Board) -> Bitboard {
        self.0.stable_opponent_discs(board)
    }

    #[inline(always)]
    fn prefetch<T>(self, value: *const T) {
        self.0.prefetch(value);
    }
}
