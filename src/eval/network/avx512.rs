//! The network's arithmetic in AVX-512: as in `avx2`, but a whole row fills one register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::hint::black_box;

use bytemuck::cast;

use super::layout::{CHANNEL_CEILING, Head, PADDED_ROWS, Row, SQUARE_SHIFT, SUMMED_OFFSETS, Tied};
use super::{FIRST_ROWS, Inputs, NetworkKernel, ROTATIONS, SHAPE_COUNT};
use crate::board::kernel::Avx512;

impl NetworkKernel for Avx512 {
    type Lanes = __m256i;

    #[inline(always)]
    fn add(self, left: __m256i, right: __m256i) -> __m256i {
        self.0.add(left, right)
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
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe {
            let (mut pairs, mut odd) = (_mm512_setzero_si512(), _mm512_setzero_si512());
            for turns in (0..black_box(ROTATIONS)).rev() {
                pairs = _mm512_permutex_epi64::<0b10_01_00_11>(pairs);
                odd = _mm512_permutex_epi64::<0b10_01_00_11>(odd);
                for shape in 0..SHAPE_COUNT {
                    let row = cast(rows[FIRST_ROWS[shape] + inputs.pattern(shape, turns)]);
                    pairs = _mm512_add_epi16(pairs, row);
                    odd = _mm512_add_epi16(odd, _mm512_srli_epi16::<8>(row));
                }
            }

            let even = _mm512_sub_epi16(pairs, _mm512_slli_epi16::<8>(odd));
            let bias = _mm512_sub_epi16(spread(bias), _mm512_set1_epi16(SUMMED_OFFSETS));
            let mut output = _mm512_setzero_si512();
            for sums in [_mm512_unpacklo_epi16(even, odd), _mm512_unpackhi_epi16(even, odd)] {
                let channels = _mm512_add_epi16(sums, bias);
                let positive = _mm512_max_epi16(channels, _mm512_setzero_si512());
                let clipped = _mm512_min_epi16(positive, _mm512_set1_epi16(CHANNEL_CEILING));
                let squares = _mm512_mullo_epi16(clipped, clipped);
                let squares = _mm512_srli_epi16::<{ SQUARE_SHIFT as u32 }>(squares);
                output =
                    _mm512_add_epi32(output, _mm512_madd_epi16(channels, spread(&head.linear)));
                output = _mm512_add_epi32(output, _mm512_madd_epi16(squares, spread(&head.square)));
            }
            _mm512_reduce_add_epi32(output)
        }
    }
}

/// The corners' numbers in the lower half of a register, and the edges' in the upper.
#[inline(always)]
fn spread(&[corner, edge]: &Tied<i16>) -> __m512i {
    cast([corner, corner, edge, edge])
}
