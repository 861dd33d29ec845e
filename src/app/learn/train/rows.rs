//! One shape's rows while they are trained.
//!
//! Nearly all of the training time goes to fetching rows from memory, so they are 16-bit fractions,
//! at half the size of floating-point numbers. Saturating addition keeps them between -1 and 1.

use std::array::from_fn;
use std::io;

use bytemuck::{Pod, Zeroable, cast};
use rand::Rng;

use crate::board::Symmetry;
use crate::board::kernel::Kernel;
use crate::eval::NetworkKernel;
use crate::eval::network::layout::{GROUPS, Slice, moved_group};
use crate::eval::network::{Architecture, Precision, ROTATIONS, Shape};
use crate::util::memory::LargeArray;
use crate::util::random::Random;

/// The fixed-point value of 1.0, which is one more than a 16-bit weight can hold.
const ONE: f32 = 32768.0;
/// Weights are shifted right by this many bits as they are summed, so that the sum fits 16 bits.
const SUM_SHIFT: u32 = 6;
/// Steps have this many bits more than weights. They are rounded up or down in turn, so that even
/// the smallest count on average.
const STEP_SHIFT: u32 = 3;
/// The fixed-point value of a step of 1.0 at the full rate. That rate is stored as one half, to fit
/// a 16-bit factor.
pub(super) const STEP_ONE: f32 = ONE * (2 << STEP_SHIFT) as f32;

/// How weights are rounded in the forward pass, when rows are added up. Steps always move the
/// unrounded weights.
#[derive(Clone, Copy)]
pub(super) enum Quantisation {
    /// Only as much as the 16-bit sum needs.
    Off,
    /// As a weights file will hold them, so that the rest of the network learns to make up for
    /// their rounding. This is the straight-through estimator (Hinton; Bengio, Léonard and
    /// Courville).
    AsStored,
}

impl Quantisation {
    /// Weights are rounded to multiples of this power of two.
    #[inline(always)]
    fn unit(self) -> i16 {
        match self {
            Quantisation::Off => 1 << SUM_SHIFT,
            Quantisation::AsStored => (ONE / f32::from(Precision::SixBits.limit())) as i16,
        }
    }
}

/// One slice of a row, of a sum of rows or of a step. It is stored transposed, with the eight
/// groups of one channel side by side, so that a symmetry is one shuffle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Fractions([[i16; 32]; 2]);

impl Fractions {
    #[inline(always)]
    pub fn of(slice: Slice<i16>) -> Fractions {
        cast(transposed(slice))
    }

    #[inline(always)]
    fn slice(self) -> Slice<i16> {
        transposed(cast(self))
    }

    /// As channels, if this is a sum of rows.
    #[inline(always)]
    pub fn to_channels(self) -> Slice<f32> {
        let (sums, unit) = (self.slice(), (1 << SUM_SHIFT) as f32 / ONE);
        from_fn(|group| from_fn(|lane| f32::from(sums[group][lane]) * unit))
    }
}

#[inline(always)]
fn transposed(slice: Slice<i16>) -> Slice<i16> {
    from_fn(|row| from_fn(|column| slice[column][row]))
}

/// For [`NetworkKernel::shuffle`]: where the bytes of each group come from.
type Shuffle = [u8; 2 * GROUPS];

/// A stored row, times 8, plus the index of the symmetry in which a position uses it.
#[derive(Clone, Copy, Default)]
pub(super) struct Lookup(u32);

impl Lookup {
    #[inline(always)]
    pub fn row(self) -> usize {
        self.0 as usize / 8
    }
}

pub(super) struct ShapeRows {
    /// By phase, fold and slice.
    slices: LargeArray<Fractions>,
    slices_per_row: usize,
    rows_per_phase: usize,
    /// For each pattern, its lookup in the first phase before any turn.
    lookups: Vec<Lookup>,
    /// By a lookup's symmetry: from the groups of a row to those of the channels, and back.
    shuffles: [[Shuffle; 2]; 8],
    /// For each row, its share of the full rate.
    rates: Vec<i16>,
}

impl ShapeRows {
    /// Rows of zeros, so that a pattern never seen counts for nothing.
    pub fn new(shape: &Shape, architecture: &Architecture) -> io::Result<ShapeRows> {
        let mut lookups = vec![Lookup::default(); shape.patterns()];
        for (fold, row) in shape.folds().into_iter().zip(0..) {
            lookups[fold.mirrored] = Lookup(8 * row + ROTATIONS as u32);
            lookups[fold.pattern] = Lookup(8 * row);
        }
        let mut shuffles = [[[[0; 2]; GROUPS]; 2]; 8];
        for (symmetry, [forward, back]) in shuffles.iter_mut().enumerate() {
            for group in 0..GROUPS {
                let source =
                    if symmetry < ROTATIONS { group } else { moved_group(shape.mirror, group) };
                let target = moved_group(Symmetry::new(false, symmetry), group);
                let bytes = |group: usize| [2 * group as u8, 2 * group as u8 + 1];
                (forward[target], back[source]) = (bytes(source), bytes(target));
            }
        }
        let shuffles = cast(shuffles);
        let (rows_per_phase, slices_per_row) = (shape.stored_rows(), architecture.slices());
        let rows = rows_per_phase * architecture.phases();
        let slices = LargeArray::zeroed(rows * slices_per_row)?;
        Ok(ShapeRows {
            slices,
            slices_per_row,
            rows_per_phase,
            lookups,
            shuffles,
            rates: vec![i16::MAX; rows],
        })
    }

    pub fn rows(&self) -> usize {
        self.rates.len()
    }

    #[inline(always)]
    pub fn look_up(&self, phase: usize, patterns: [u16; ROTATIONS]) -> [Lookup; ROTATIONS] {
        let first = 8 * phase * self.rows_per_phase;
        from_fn(|turns| {
            Lookup(self.lookups[usize::from(patterns[turns])].0 + (first + turns) as u32)
        })
    }

    #[inline(always)]
    pub fn prefetch(&self, kernel: impl Kernel, lookups: [Lookup; ROTATIONS]) {
        for lookup in lookups {
            let first = self.slices.as_ptr().wrapping_add(lookup.row() * self.slices_per_row);
            for line in 0..2 * self.slices_per_row {
                kernel.prefetch(first.wrapping_byte_add(64 * line));
            }
        }
    }

    /// Adds one slice of the rows to `sums`.
    #[inline(always)]
    pub fn add_to(
        &self,
        kernel: impl NetworkKernel,
        sums: &mut Fractions,
        lookups: [Lookup; ROTATIONS],
        slice: usize,
        quantisation: Quantisation,
    ) {
        let unit = quantisation.unit();
        for lookup in lookups {
            let Fractions(row) = &self.slices[lookup.row() * self.slices_per_row + slice];
            let [shuffle, _] = self.shuffles[lookup.0 as usize % 8];
            for (sums, half) in sums.0.iter_mut().zip(row) {
                let weights: [i16; 32] =
                    from_fn(|lane| (half[lane].saturating_add(unit / 2) & -unit) >> SUM_SHIFT);
                *sums = cast(kernel.add(cast(*sums), kernel.shuffle(cast(weights), shuffle)));
            }
        }
    }

    /// Moves one slice of the rows by a step for the channels, each at its own rate. `turn` should
    /// count up from call to call.
    #[inline(always)]
    pub fn take_step(
        &mut self,
        kernel: impl NetworkKernel,
        Fractions(step): &Fractions,
        lookups: [Lookup; ROTATIONS],
        slice: usize,
        turn: usize,
    ) {
        // Shifts round down. Every other step is worked out with the opposite sign, so that this
        // does not add up to a drift.
        let sign: i16 = if turn.is_multiple_of(2) { 1 } else { -1 };
        let (rounding, signs) = ((turn / 2 % (1 << STEP_SHIFT)) as i16, cast([sign; 32]));
        for lookup in lookups {
            let rate = i32::from(self.rates[lookup.row()].wrapping_mul(sign));
            let Fractions(row) = &mut self.slices[lookup.row() * self.slices_per_row + slice];
            let [_, shuffle] = self.shuffles[lookup.0 as usize % 8];
            for half in 0..2 {
                let step: [i16; 32] = cast(kernel.shuffle(cast(step[half]), shuffle));
                let scaled: [i16; 32] = from_fn(|lane| {
                    (((i32::from(step[lane]) * rate) >> 16) as i16).wrapping_add(rounding)
                        >> STEP_SHIFT
                });
                let change: [i16; 32] = cast(kernel.multiply(cast(scaled), signs));
                row[half] = from_fn(|lane| row[half][lane].saturating_add(change[lane]));
            }
        }
    }

    /// Sets each row's share of the full rate, from 0 to 1.
    pub fn set_rates(&mut self, rates: impl Iterator<Item = f32>) {
        self.rates = rates.map(|rate| (rate * ONE) as i16).collect();
    }

    /// Weight decay: a row at the full rate loses this share, and others less in proportion.
    pub fn shrink(&mut self, share: f32) {
        for (row, &rate) in self.slices.chunks_mut(self.slices_per_row).zip(&self.rates) {
            let loss = (share * f32::from(rate)) as i32;
            for weight in row.iter_mut().flat_map(|slice| slice.0.as_flattened_mut()) {
                *weight -= ((i32::from(*weight) * loss + (1 << 14)) >> 15) as i16;
            }
        }
    }

    /// Adds noise of up to `reach(row)` to each slice whose corners are all alike. Without it the
    /// four corners, and the four edges, would get the same gradients and stay alike for ever, so
    /// three quarters of the channels would be wasted.
    pub fn break_symmetry(&mut self, reach: impl Fn(usize) -> f32, random: &mut Random) {
        for (index, fractions) in self.slices.iter_mut().enumerate() {
            let (reach, slice) =
                ((reach(index / self.slices_per_row) * ONE) as i16, fractions.slice());
            if reach > 0 && slice[1..4].iter().all(|corner| *corner == slice[0]) {
                for weight in fractions.0.as_flattened_mut() {
                    *weight = weight.saturating_add(random.random_range(-reach..=reach));
                }
            }
        }
    }

    /// Fills one phase from stored rows, which may have more slices or fewer.
    pub fn load<'a>(
        &mut self,
        phase: usize,
        stored: impl Iterator<Item = &'a [Slice<i8>]>,
        precision: Precision,
    ) {
        let step = ONE / super::scale::channel_scale(precision);
        let rows = self.slices.chunks_mut(self.slices_per_row).skip(phase * self.rows_per_phase);
        for (slice, stored) in rows.zip(stored).flat_map(|(row, stored)| row.iter_mut().zip(stored))
        {
            *slice = Fractions::of(
                stored.map(|group| group.map(|weight| (f32::from(weight) * step) as i16)),
            );
        }
    }

    /// The rows as a weights file holds them.
    pub fn store(&self, shape: &Shape, stored: &mut Vec<Slice<i8>>) {
        let limit = f32::from(Precision::SixBits.limit());
        for (row, fold) in self.slices.chunks(self.slices_per_row).zip(shape.folds().iter().cycle())
        {
            // A pattern that is its own mirror image must have a row that is, too.
            let twin = |group| {
                if fold.pattern == fold.mirrored { moved_group(shape.mirror, group) } else { group }
            };
            stored.extend(row.iter().map(|fractions| -> Slice<i8> {
                let slice = fractions.slice();
                from_fn(|group| {
                    let (own, twin) = (slice[group], slice[twin(group)]);
                    from_fn(|lane| {
                        let mean = f32::from(own[lane]).midpoint(twin[lane].into());
                        (mean / ONE * limit).round().min(limit - 1.0) as i8
                    })
                })
            }));
        }
    }
}
