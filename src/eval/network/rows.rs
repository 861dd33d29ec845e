//! The first layer: a row of weights for every pattern, and the sum of a position's rows.
//!
//! A slice of a row is one vector of bytes, with the four corners in one half and the four edges in
//! the other, so a quarter turn of the board is one permutation. Bytes are not widened one by one:
//! pairs are summed as 16-bit numbers and the upper bytes again on their own, and the difference
//! gives the lower bytes' sums.
#![allow(unsafe_code)]

use std::hint::black_box;

use bytemuck::{Zeroable, cast};

use super::architecture::{MAX_SHAPES, MAX_SLICES, Precision};
use super::file::Parameters;
use super::kernel::{Line, NetworkKernel};
use super::layout::{Slice, moved_group};
use super::reader::Inputs;
use super::shapes::{ROTATIONS, Shape};
use crate::eval::WeightsError;
use crate::util::memory::LargeArray;

/// For each slice, its sums as 16-bit numbers. The first vector has the groups of even number, and
/// the second the others.
type Sums<K> = [[<K as NetworkKernel>::Vector; 2]; MAX_SLICES];

pub(super) struct Rows {
    /// For each phase, a table with a row for every pattern of every shape. A row's slices are
    /// neighbours, since memory delivers those sooner than two lines far apart. With fewer than
    /// [`MAX_SHAPES`] shapes, a table begins with a row of zeros, which the missing shapes look up.
    /// The precision's limit is added to each weight, so that they can be summed as unsigned bytes.
    lines: LargeArray<Line>,
    /// The number of lines in each table.
    stride: usize,
    /// For each shape, the row of its pattern 0. Places without a shape have the row of zeros.
    firsts: [[u32; ROTATIONS]; MAX_SHAPES],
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
        let zeros = usize::from(shapes.len() < MAX_SHAPES);
        let stride = (zeros + shapes.iter().map(Shape::patterns).sum::<usize>()) * slices;
        let mut lines = LargeArray::<Line>::zeroed(architecture.phases() * stride)?;
        let mut firsts = [[0; ROTATIONS]; MAX_SHAPES];
        let (mut stored, mut first) = (parameters.rows.chunks(slices), zeros);
        let mut used_bits = [0; 64];
        for (shape, firsts) in shapes.iter().zip(&mut firsts) {
            let folds = shape.folds();
            let images: [usize; 8] = std::array::from_fn(|group| moved_group(shape.mirror, group));
            for phase in 0..architecture.phases() {
                for (fold, row) in folds.iter().zip(&mut stored) {
                    for (slice, &weights) in row.iter().enumerate() {
                        let bytes = cast::<_, [u8; 64]>(weights).map(|it| it.wrapping_add(limit));
                        used_bits = std::array::from_fn(|lane| used_bits[lane] | bytes[lane]);
                        let groups: Slice<u8> = cast(bytes);
                        let line = |pattern| phase * stride + (first + pattern) * slices + slice;
                        lines[line(fold.mirrored)] = cast(images.map(|it| groups[it]));
                        lines[line(fold.pattern)] = Line(bytes);
                    }
                }
            }
            *firsts = [first as u32; ROTATIONS];
            first += shape.patterns();
        }
        if used_bits.iter().any(|bits| bits / 2 >= limit) {
            return Err(WeightsError::Damaged("a weight has more bits than stated".to_owned()));
        }
        let precision = architecture.precision;
        Ok(Rows { lines, stride, firsts, shapes: shapes.len(), slices, precision })
    }

    /// By how much [`Rows::sum`] is too high in every channel.
    pub fn excess(&self) -> i16 {
        (self.shapes * ROTATIONS) as i16 * i16::from(self.precision.limit())
    }

    /// The sum of a position's rows.
    #[inline(always)]
    pub fn sum<K: NetworkKernel>(&self, kernel: K, inputs: &Inputs, phase: usize) -> Sums<K> {
        match (self.slices, self.precision) {
            (1, Precision::SixBits) => self.sum_in_runs::<K, 1, 4>(kernel, inputs, phase),
            (1, Precision::EightBits) => self.sum_in_runs::<K, 1, 1>(kernel, inputs, phase),
            (_, Precision::SixBits) => self.sum_in_runs::<K, MAX_SLICES, 4>(kernel, inputs, phase),
            (_, Precision::EightBits) => {
                self.sum_in_runs::<K, MAX_SLICES, 1>(kernel, inputs, phase)
            }
        }
    }

    /// Sums rows of `SLICES` slices, adding `RUN` at a time as bytes. The weights must be small
    /// enough for that.
    #[inline(always)]
    fn sum_in_runs<K: NetworkKernel, const SLICES: usize, const RUN: usize>(
        &self,
        kernel: K,
        inputs: &Inputs,
        phase: usize,
    ) -> Sums<K> {
        let table = self.lines[phase * self.stride..][..self.stride].as_chunks::<SLICES>().0;
        let last_row = table.len().checked_sub(1).expect("a table has rows") as u32;
        let mut offsets = self.firsts;
        for (offset, &pattern) in
            offsets.as_flattened_mut().iter_mut().zip(inputs.patterns.as_flattened())
        {
            let row = (*offset + u32::from(pattern)).min(last_row);
            *offset = row * size_of::<[Line; SLICES]>() as u32;
        }
        // `black_box` sends the offsets through memory, or the compiler would extract them singly.
        // Prefetches retire at once, so all the cache misses overlap, where loads would fill the
        // CPU's queues first.
        for &offset in black_box(&offsets).as_flattened() {
            let row = table.as_ptr().wrapping_byte_add(offset as usize).cast::<Line>();
            for slice in 0..SLICES {
                kernel.prefetch(row.wrapping_add(slice));
            }
        }

        let offsets = black_box(&offsets);
        let (mut pairs, mut upper) = ([K::Vector::zeroed(); SLICES], [K::Vector::zeroed(); SLICES]);
        // Turning the running sums before each rotation leaves the last one added unturned.
        for turns in (0..ROTATIONS).rev() {
            for slice in 0..SLICES {
                (pairs[slice], upper[slice]) =
                    (kernel.turn(pairs[slice]), kernel.turn(upper[slice]));
            }
            for run in offsets.as_chunks::<RUN>().0 {
                let mut bytes = [K::Vector::zeroed(); SLICES];
                for offsets in run {
                    // SAFETY: the offset is that of a row of `table`, since it was capped above. That
                    // takes a few vector instructions, where a check here would take several a row.
                    let row = unsafe { &*table.as_ptr().byte_add(offsets[turns] as usize) };
                    for slice in 0..SLICES {
                        bytes[slice] = kernel.add_bytes(bytes[slice], cast(row[slice]));
                    }
                }
                for slice in 0..SLICES {
                    pairs[slice] = kernel.add(pairs[slice], bytes[slice]);
                    upper[slice] = kernel.add(upper[slice], kernel.shift_right(bytes[slice], 8));
                }
            }
        }
        let mut sums = Sums::<K>::zeroed();
        for slice in 0..SLICES {
            let upper = upper[slice];
            let lower = kernel.add(pairs[slice], kernel.multiply(upper, cast([-256_i16; 32])));
            sums[slice] = if cfg!(target_endian = "little") {
                kernel.interleave(lower, upper)
            } else {
                kernel.interleave(upper, lower)
            };
        }
        sums
    }
}
