//! What a kernel must do to run the network.

use bytemuck::Pod;

use super::inputs::Inputs;
use super::layout::{Head, PADDED_ROWS, Row, Tied};
#[cfg(target_arch = "x86_64")]
use super::shapes::{FIRST_ROWS, ROTATIONS, SHAPE_COUNT};
use crate::board::kernel::Kernel;

/// The arithmetic of the network, once for each instruction set. All kernels agree to the bit.
pub(crate) trait NetworkKernel: Kernel {
    /// Sixteen 16-bit numbers.
    type Lanes: Pod;

    /// Lane by lane; sums wrap.
    fn add(self, left: Self::Lanes, right: Self::Lanes) -> Self::Lanes;

    /// Adds the rows of all patterns to `bias`, and applies the head's weights. Sums wrap.
    fn infer(
        self,
        rows: &[Row; PADDED_ROWS],
        inputs: &Inputs,
        bias: &Tied<i16>,
        head: &Head,
    ) -> i32;

    /// Prefetches retire at once, so all the cache misses overlap. Loads would fill the CPU's
    /// queues first. Were this loop or the sum's unrolled, the compiler would spill to the stack.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn prefetch_rows(self, rows: &[Row; PADDED_ROWS], inputs: &Inputs) {
        for turns in (0..std::hint::black_box(ROTATIONS)).rev() {
            for shape in 0..SHAPE_COUNT {
                self.prefetch(&rows[FIRST_ROWS[shape] + inputs.pattern(shape, turns)]);
            }
        }
    }
}
