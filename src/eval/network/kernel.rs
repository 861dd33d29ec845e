//! What a kernel must do to run a network: arithmetic on vectors, whatever the architecture.

use bytemuck::{Pod, Zeroable, cast};

use crate::board::kernel::Kernel;

/// One vector in memory, which fills a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [u8; 64]);

/// Each operation works lane by lane, on 16-bit lanes unless it says otherwise. Results wrap, and
/// all kernels agree to the bit.
pub(crate) trait NetworkKernel: Kernel {
    /// 64 bytes, in as many registers as that takes.
    type Vector: Pod;
    /// Whether the registers have room to sum all slices of the rows in one pass.
    const HOLDS_WHOLE_ROWS: bool = false;

    /// Adds 8-bit lanes.
    fn add_bytes(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    fn add(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    /// Adds 32-bit lanes.
    fn add_wide(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    fn multiply(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    /// Multiplies signed lanes, and adds each two neighbouring products into a 32-bit lane.
    fn dot_pairs(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    /// The minimum of signed lanes.
    fn min(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    /// The maximum of signed lanes.
    fn max(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    /// Shifts in zeros, by fewer than 16 bits.
    fn shift_right(self, vector: Self::Vector, bits: i32) -> Self::Vector;

    /// Within each 16 bytes, takes lanes from the two vectors in turn: those of the lower 8 bytes
    /// for the first result, and those of the upper 8 for the second.
    fn interleave(self, left: Self::Vector, right: Self::Vector) -> [Self::Vector; 2];

    /// Within each 32 bytes, moves every 8 bytes up by one place, and the last to the first.
    fn turn(self, vector: Self::Vector) -> Self::Vector;

    /// Within each 16 bytes, byte `i` becomes the byte at `sources[i]`, which is below 16. Only
    /// training needs this, so only a kernel that is used to train needs a faster version.
    #[inline(always)]
    fn shuffle(self, vector: Self::Vector, sources: [u8; 16]) -> Self::Vector {
        let parts: [[u8; 16]; 4] = cast(vector);
        cast(parts.map(|part| sources.map(|source| part[usize::from(source) % 16])))
    }
}
