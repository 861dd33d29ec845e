//! The network's arithmetic in AVX2.
//!
//! Half a row, the four corners or the four edges, fills a register with one group in each 64-bit
//! lane, so a quarter turn of the board is one permutation. Bytes are not widened one by one:
//! pairs are summed as 16-bit numbers and the odd bytes again on their own, and the difference
//! gives the even bytes' sums.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::hint::black_box;

use bytemuck::cast;

use super::layout::{CHANNEL_CEILING, Head, PADDED_ROWS, Row, SQUARE_SHIFT, SUMMED_OFFSETS, Tied};
use super::{FIRST_ROWS, Inputs, NetworkKernel, ROTATIONS, SHAPE_COUNT};
use crate::board::kernel::Avx2;

impl NetworkKernel for Avx2 {
    type Lanes = __m256i;

    #[inline(always)]
    fn add(self, left: __m256i, right: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_add_epi16(left, right) }
    }

    #[inline(always)]
    fn infer(
        self,
        rows: &[Row; PADDED_ROWS],
        inputs: &Inputs,
        bias: &Tied<i16>,
        head: &Head,
    ) -> i32 {
        self.prefetch_rows(rows, inputs);
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe {
            let mut pairs = [_mm256_setzero_si256(); 2];
            let mut odd = [_mm256_setzero_si256(); 2];
            // Turning the running sums before each rotation leaves the last one added unturned.
            for turns in (0..black_box(ROTATIONS)).rev() {
                for half in 0..2 {
                    pairs[half] = _mm256_permute4x64_epi64::<0b10_01_00_11>(pairs[half]);
                    odd[half] = _mm256_permute4x64_epi64::<0b10_01_00_11>(odd[half]);
                }
                for shape in 0..SHAPE_COUNT {
                    let pattern = inputs.pattern(shape, turns);
                    let row: [__m256i; 2] = cast(rows[FIRST_ROWS[shape] + pattern]);
                    for half in 0..2 {
                        pairs[half] = _mm256_add_epi16(pairs[half], row[half]);
                        odd[half] = _mm256_add_epi16(odd[half], _mm256_srli_epi16::<8>(row[half]));
                    }
                }
            }

            let mut output = _mm256_setzero_si256();
            for half in 0..2 {
                let even = _mm256_sub_epi16(pairs[half], _mm256_slli_epi16::<8>(odd[half]));
                let bias = _mm256_broadcastsi128_si256(cast(bias[half]));
                let bias = _mm256_sub_epi16(bias, _mm256_set1_epi16(SUMMED_OFFSETS));
                let linear = _mm256_broadcastsi128_si256(cast(head.linear[half]));
                let square = _mm256_broadcastsi128_si256(cast(head.square[half]));
                for sums in
                    [_mm256_unpacklo_epi16(even, odd[half]), _mm256_unpackhi_epi16(even, odd[half])]
                {
                    let channels = _mm256_add_epi16(sums, bias);
                    let positive = _mm256_max_epi16(channels, _mm256_setzero_si256());
                    let clipped = _mm256_min_epi16(positive, _mm256_set1_epi16(CHANNEL_CEILING));
                    let squares =
                        _mm256_srli_epi16::<SQUARE_SHIFT>(_mm256_mullo_epi16(clipped, clipped));
                    output = _mm256_add_epi32(output, _mm256_madd_epi16(channels, linear));
                    output = _mm256_add_epi32(output, _mm256_madd_epi16(squares, square));
                }
            }
            cast::<_, [i32; 8]>(output).into_iter().fold(0, i32::wrapping_add)
        }
    }
}
