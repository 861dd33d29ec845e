//! The network's arithmetic in plain Rust.

use std::array::from_fn;

use bytemuck::cast;

use super::NetworkKernel;
use crate::board::kernel::Portable;

type Vector = [i16; 32];

#[inline(always)]
fn by_lanes<T: Copy, const LANES: usize>(
    left: [T; LANES],
    right: [T; LANES],
    combine: impl Fn(T, T) -> T,
) -> [T; LANES] {
    from_fn(|lane| combine(left[lane], right[lane]))
}

impl NetworkKernel for Portable {
    type Vector = Vector;

    #[inline(always)]
    fn add_bytes(self, left: Vector, right: Vector) -> Vector {
        cast(by_lanes::<_, 64>(cast(left), cast(right), u8::wrapping_add))
    }

    #[inline(always)]
    fn add(self, left: Vector, right: Vector) -> Vector {
        by_lanes(left, right, i16::wrapping_add)
    }

    #[inline(always)]
    fn add_wide(self, left: Vector, right: Vector) -> Vector {
        cast(by_lanes::<_, 16>(cast(left), cast(right), i32::wrapping_add))
    }

    #[inline(always)]
    fn multiply(self, left: Vector, right: Vector) -> Vector {
        by_lanes(left, right, i16::wrapping_mul)
    }

    #[inline(always)]
    fn dot_pairs(self, left: Vector, right: Vector) -> Vector {
        let product = |lane: usize| i32::from(left[lane]) * i32::from(right[lane]);
        cast::<[i32; 16], _>(from_fn(|pair| product(2 * pair).wrapping_add(product(2 * pair + 1))))
    }

    #[inline(always)]
    fn min(self, left: Vector, right: Vector) -> Vector {
        by_lanes(left, right, i16::min)
    }

    #[inline(always)]
    fn max(self, left: Vector, right: Vector) -> Vector {
        by_lanes(left, right, i16::max)
    }

    #[inline(always)]
    fn shift_right(self, vector: Vector, bits: i32) -> Vector {
        vector.map(|lane| (lane as u16 >> bits) as i16)
    }

    #[inline(always)]
    fn interleave(self, left: Vector, right: Vector) -> [Vector; 2] {
        [0, 4].map(|first| {
            from_fn(|lane| [&left, &right][lane % 2][lane / 8 * 8 + first + lane % 8 / 2])
        })
    }

    #[inline(always)]
    fn turn(self, vector: Vector) -> Vector {
        let halves: [[u64; 4]; 2] = cast(vector);
        cast(halves.map(|[first, second, third, last]| [last, first, second, third]))
    }
}
