//! The network's arithmetic in 128-bit vectors, with four registers to a vector.

use bytemuck::{Pod, cast};
use wide::{i16x8, i32x4, u8x16, u16x8, u64x2};

use super::NetworkKernel;
use crate::board::kernel::Simd128;

type Vector = [i16x8; 4];

/// Combines two vectors register by register, read as lanes of some size.
#[inline(always)]
fn by_quarters<In: Pod, Out: Pod>(
    left: Vector,
    right: Vector,
    combine: impl Fn(In, In) -> Out,
) -> Vector {
    let quarter = |index: usize| cast(combine(cast(left[index]), cast(right[index])));
    [quarter(0), quarter(1), quarter(2), quarter(3)]
}

impl NetworkKernel for Simd128 {
    type Vector = Vector;

    #[inline(always)]
    fn add_bytes(self, left: Vector, right: Vector) -> Vector {
        by_quarters(left, right, |left: u8x16, right| left + right)
    }

    #[inline(always)]
    fn add(self, left: Vector, right: Vector) -> Vector {
        by_quarters(left, right, |left: i16x8, right| left + right)
    }

    #[inline(always)]
    fn add_wide(self, left: Vector, right: Vector) -> Vector {
        by_quarters(left, right, |left: i32x4, right| left + right)
    }

    #[inline(always)]
    fn multiply(self, left: Vector, right: Vector) -> Vector {
        by_quarters(left, right, |left: i16x8, right| left * right)
    }

    #[inline(always)]
    fn dot_pairs(self, left: Vector, right: Vector) -> Vector {
        by_quarters(left, right, i16x8::dot)
    }

    #[inline(always)]
    fn min(self, left: Vector, right: Vector) -> Vector {
        by_quarters(left, right, i16x8::min)
    }

    #[inline(always)]
    fn max(self, left: Vector, right: Vector) -> Vector {
        by_quarters(left, right, i16x8::max)
    }

    #[inline(always)]
    fn shift_right(self, vector: Vector, bits: i32) -> Vector {
        by_quarters(vector, vector, |lanes: u16x8, _| lanes >> bits as u32)
    }

    #[inline(always)]
    fn interleave(self, left: Vector, right: Vector) -> [Vector; 2] {
        [
            by_quarters(left, right, i16x8::interleave_low),
            by_quarters(left, right, i16x8::interleave_high),
        ]
    }

    #[inline(always)]
    fn turn(self, vector @ [first, second, third, fourth]: Vector) -> Vector {
        by_quarters([second, first, fourth, third], vector, |before: u64x2, own| {
            u64x2::from_array([before.to_array()[1], own.to_array()[0]])
        })
    }
}
