//! The first layer: a row of weights for every pattern, and the sum of a position's rows.
//!
//! A slice of a row is one vector of bytes, with the four corners in one half and the four edges in
//! the other, so a quarter turn of the board is one permutation. Bytes are not widened one by one:
//! pairs are summed as 16-bit numbers and the upper bytes again on their own, and the difference
//! gives the lower bytes' sums.

use std::hint::black_box;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Zeroable, cast};

use super::architecture::{MAX_SHAPES, MAX_SLICES, Precision};
use super::file::Parameters;
use super::kernel::{Line, NetworkKernel};
use super::layout::{Slice, moved_group};
use super::reader::Inputs;
use super::shapes::{MAX_PATTERNS, ROTATIONS, Shape};
use crate::eval::WeightsError;
use crate::util::memory::{IS_UNTOUCHED_FREE, LargeArray};

/// The rows of one phase, for every pattern of every shape. A row's slices are neighbours, since
/// memory delivers those sooner than two lines far apart. With fewer than [`MAX_SHAPES`] shapes,
/// the table begins with a row of zeros, which the missing shapes look up.
type Table = [Line];
const MAX_TABLE_LINES: usize = MAX_SHAPES * MAX_PATTERNS * MAX_SLICES;

/// The length of a table of which `used` lines hold rows. Where untouched memory is free, it has
/// the greatest length, so that the compiler can see that no look-up is out of bounds.
#[inline(always)]
fn table_lines(used: usize) -> usize {
    if IS_UNTOUCHED_FREE { MAX_TABLE_LINES + MAX_SLICES } else { used }
}

/// For each shape and rotation, where its row lies in a [`Table`], in bytes. No other thread sees
/// them. They are atomic because the compiler then loads each one where it is needed; otherwise it
/// loads them as vectors and extracts them, which is slower.
pub(super) struct Lookups([[AtomicU32; ROTATIONS]; MAX_SHAPES]);

/// One slice of the sum of the rows, as 16-bit numbers. The first vector has the groups of even
/// number, and the second the others.
type Channels<K> = [<K as NetworkKernel>::Vector; 2];

pub(super) struct Rows {
    /// The tables by phase, each beginning where the last one's patterns end. The
    /// precision's limit is added to each weight, so that they can be summed as unsigned bytes.
    lines: LargeArray<Line>,
    /// How many lines of each table are used.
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
        let last_start = (architecture.phases() - 1) * stride + slices - 1;
        let mut lines = LargeArray::<Line>::zeroed(last_start + table_lines(stride))?;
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

    /// Finds a position's rows.
    #[inline(always)]
    pub fn look_up(&self, inputs: &Inputs) -> Lookups {
        let (mut lookups, row_bytes) = (self.firsts, (self.slices * size_of::<Line>()) as u32);
        for (lookup, &pattern) in
            lookups.as_flattened_mut().iter_mut().zip(inputs.patterns.as_flattened())
        {
            *lookup = (*lookup + u32::from(pattern)) * row_bytes;
        }
        let mut stored = Lookups(Zeroable::zeroed());
        for (stored, &lookup) in stored.0.as_flattened_mut().iter_mut().zip(lookups.as_flattened())
        {
            *stored.get_mut() = lookup;
        }
        stored
    }

    /// Starts to load a position's rows. Prefetches retire at once, so all the cache misses
    /// overlap, where loads would fill the CPU's queues first.
    #[inline(always)]
    pub fn prefetch(&self, kernel: impl NetworkKernel, phase: usize, lookups: &Lookups) {
        let (first, last) = (self.table(phase, 0), self.table(phase, self.slices - 1));
        for offset in black_box(lookups).0.as_flattened() {
            let offset = offset.load(Relaxed) as usize;
            kernel.prefetch(first.as_ptr().wrapping_byte_add(offset));
            kernel.prefetch(last.as_ptr().wrapping_byte_add(offset));
        }
    }

    /// A phase's table, shifted so that a row's offset leads to this `slice` of the row.
    #[inline(always)]
    fn table(&self, phase: usize, slice: usize) -> &Table {
        &self.lines[phase * self.stride + slice..][..table_lines(self.stride)]
    }

    /// The sum of the rows, by slices. Slices that the network lacks are zero.
    #[inline(always)]
    pub fn sum<K: NetworkKernel>(
        &self,
        kernel: K,
        lookups: &Lookups,
        phase: usize,
    ) -> [Channels<K>; MAX_SLICES] {
        if K::HOLDS_WHOLE_ROWS && (self.slices, self.precision) == (MAX_SLICES, Precision::SixBits)
        {
            return sum_in_runs::<K, 4, MAX_SLICES>(kernel, self.table(phase, 0), lookups);
        }
        let mut sums: [Channels<K>; MAX_SLICES] = Zeroable::zeroed();
        for (slice, sum) in sums[..self.slices].iter_mut().enumerate() {
            let table = self.table(phase, slice);
            [*sum] = match self.precision {
                Precision::SixBits => sum_in_runs::<K, 4, 1>(kernel, table, lookups),
                Precision::EightBits => sum_in_runs::<K, 1, 1>(kernel, table, lookups),
            };
        }
        sums
    }
}

/// Sums the first `SLICES` slices of the rows, adding `RUN` rows at a time as bytes. The weights
/// must be small enough for that.
#[inline(always)]
fn sum_in_runs<K: NetworkKernel, const RUN: usize, const SLICES: usize>(
    kernel: K,
    table: &Table,
    lookups: &Lookups,
) -> [Channels<K>; SLICES] {
    let mut sums: [[K::Vector; 2]; SLICES] = Zeroable::zeroed();
    // Turning the running sums before each rotation leaves the last one added unturned.
    for turns in (0..ROTATIONS).rev() {
        for [pairs, upper] in &mut sums {
            (*pairs, *upper) = (kernel.turn(*pairs), kernel.turn(*upper));
        }
        for run in lookups.0.as_chunks::<RUN>().0 {
            let mut bytes = [K::Vector::zeroed(); SLICES];
            for offsets in run {
                let line =
                    offsets[turns].load(Relaxed) as usize / size_of::<Line>() % MAX_TABLE_LINES;
                for (slice, bytes) in bytes.iter_mut().enumerate() {
                    *bytes = kernel.add_bytes(*bytes, cast(table[line + slice]));
                }
            }
            for ([pairs, upper], &bytes) in sums.iter_mut().zip(&bytes) {
                *pairs = kernel.add(*pairs, bytes);
                *upper = kernel.add(*upper, kernel.shift_right(bytes, 8));
            }
        }
    }
    for sum in &mut sums {
        let [pairs, upper] = *sum;
        let lower = kernel.add(pairs, kernel.multiply(upper, cast([-256_i16; 32])));
        *sum = if cfg!(target_endian = "little") {
            kernel.interleave(lower, upper)
        } else {
            kernel.interleave(upper, lower)
        };
    }
    sums
}
