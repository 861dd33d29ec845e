//! The first layer: a row of weights for every pattern, and the sum of a position's rows.
//!
//! A slice of a row is one vector of bytes, with the four corners in one half and the four edges in
//! the other, so a quarter turn of the board is one permutation. Bytes are not widened one by one:
//! pairs are summed as 16-bit numbers and the upper bytes again on their own, and the difference
//! gives the lower bytes' sums.

use bytemuck::{Zeroable, cast};

use super::architecture::{MAX_SHAPES, Precision};
use super::file::Parameters;
use super::kernel::{Line, NetworkKernel};
use super::layout::{Slice, moved_group};
use super::reader::Inputs;
use super::shapes::{ROTATIONS, Shape};
use crate::eval::WeightsError;
use crate::util::memory::LargeArray;

/// For each shape and rotation, the first line of its row. Places without a shape have line 0.
pub(super) type Lookups = [[u32; ROTATIONS]; MAX_SHAPES];

pub(super) struct Rows {
    /// A row of zeros, then every pattern's row by phase and shape. The precision's limit is added
    /// to each weight, so that they can be summed as unsigned bytes.
    lines: LargeArray<Line>,
    /// By phase: the lookups of the patterns with the number 0.
    firsts: Vec<Lookups>,
    shapes: usize,
    slices: usize,
    precision: Precision,
}

impl Rows {
    /// Unfolds the stored rows, so that a pattern and its mirror image each have their own.
    pub fn new(parameters: &Parameters) -> Result<Rows, WeightsError> {
        let architecture = &parameters.architecture;
        let (shapes, slices, limit) =
            (architecture.shapes(), architecture.slices(), architecture.precision.limit());
        let patterns = shapes.iter().map(Shape::patterns).sum::<usize>() * architecture.phases();
        let mut lines = LargeArray::<Line>::zeroed((1 + patterns) * slices)?;
        let mut firsts = vec![Lookups::zeroed(); architecture.phases()];
        let (mut stored, mut first) = (parameters.rows.chunks(slices), slices);
        let mut used_bits = [0; 64];
        for (index, shape) in shapes.iter().enumerate() {
            let folds = shape.folds();
            let images: [usize; 8] = std::array::from_fn(|group| moved_group(shape.mirror, group));
            for firsts in &mut firsts {
                firsts[index] = [first as u32; ROTATIONS];
                for (fold, row) in folds.iter().zip(&mut stored) {
                    for (slice, &weights) in row.iter().enumerate() {
                        let bytes = cast::<_, [u8; 64]>(weights).map(|it| it.wrapping_add(limit));
                        used_bits = std::array::from_fn(|lane| used_bits[lane] | bytes[lane]);
                        let groups: Slice<u8> = cast(bytes);
                        lines[first + fold.mirrored * slices + slice] =
                            cast(images.map(|it| groups[it]));
                        lines[first + fold.pattern * slices + slice] = Line(bytes);
                    }
                }
                first += shape.patterns() * slices;
            }
        }
        if used_bits.iter().any(|bits| bits / 2 >= limit) {
            return Err(WeightsError::Damaged("a weight has more bits than stated".to_owned()));
        }
        Ok(Rows { lines, firsts, shapes: shapes.len(), slices, precision: architecture.precision })
    }

    /// By how much [`Rows::sum`] is too high in every channel.
    pub fn excess(&self) -> i16 {
        (self.shapes * ROTATIONS) as i16 * i16::from(self.precision.limit())
    }

    /// Finds a position's rows, and starts to load them. Prefetches retire at once, so all the cache
    /// misses overlap, where loads would fill the CPU's queues first.
    #[inline(always)]
    pub fn look_up(&self, kernel: impl NetworkKernel, phase: usize, inputs: &Inputs) -> Lookups {
        let (mut lookups, lines) = (self.firsts[phase], &*self.lines);
        for (lookup, &pattern) in
            lookups.as_flattened_mut().iter_mut().zip(inputs.patterns.as_flattened())
        {
            *lookup += u32::from(pattern) * self.slices as u32;
        }
        for slice in 0..self.slices {
            for rotations in &lookups[..self.shapes] {
                for &line in rotations {
                    kernel.prefetch(lines.as_ptr().wrapping_add(line as usize + slice));
                }
            }
        }
        lookups
    }

    /// One slice of the sum of the rows, as 16-bit numbers. The first vector has the groups of even
    /// number, and the second the others.
    #[inline(always)]
    pub fn sum<K: NetworkKernel>(
        &self,
        kernel: K,
        lookups: &Lookups,
        slice: usize,
    ) -> [K::Vector; 2] {
        match self.precision {
            Precision::SixBits => self.sum_in_runs::<K, 4>(kernel, lookups, slice),
            Precision::EightBits => self.sum_in_runs::<K, 1>(kernel, lookups, slice),
        }
    }

    /// `RUN` rows at a time are added as bytes, which their weights must be small enough for.
    #[inline(always)]
    fn sum_in_runs<K: NetworkKernel, const RUN: usize>(
        &self,
        kernel: K,
        lookups: &Lookups,
        slice: usize,
    ) -> [K::Vector; 2] {
        let lines = &self.lines[slice..];
        let runs = &lookups.as_chunks::<RUN>().0[..self.shapes.div_ceil(RUN)];
        let (mut pairs, mut upper) = (K::Vector::zeroed(), K::Vector::zeroed());
        // Turning the running sums before each rotation leaves the last one added unturned.
        for turns in (0..ROTATIONS).rev() {
            (pairs, upper) = (kernel.turn(pairs), kernel.turn(upper));
            for run in runs {
                let mut bytes = K::Vector::zeroed();
                for rotations in run {
                    bytes = kernel.add_bytes(bytes, cast(lines[rotations[turns] as usize]));
                }
                pairs = kernel.add(pairs, bytes);
                upper = kernel.add(upper, kernel.shift_right(bytes, 8));
            }
        }
        let lower = kernel.add(pairs, kernel.multiply(upper, cast([-256_i16; 32])));
        if cfg!(target_endian = "little") {
            kernel.interleave(lower, upper)
        } else {
            kernel.interleave(upper, lower)
        }
    }
}
