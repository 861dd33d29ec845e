//! The network in floating point, and one step of gradient descent on it.

use std::io;
use std::ops::Range;

use bytemuck::Zeroable;
use rand::Rng;

use crate::board::Symmetry;
use crate::board::kernel::Kernel;
use crate::eval::network::{
    CHANNEL_CEILING, CHANNEL_SCALE, FIRST_ROWS, GROUP_WIDTH, GROUPS, HEADS, Head, Inputs,
    MOBILITIES, OUTPUT_DISCS, OUTPUT_SHIFT, Parameters, ROTATIONS, SHAPE_COUNT, SHAPES,
    SQUARE_SHIFT, Tied, folds, moved_group,
};
use crate::util::memory::LargeArray;
use crate::util::random::Random;

type Group = [f32; GROUP_WIDTH];
type Channels = [Group; GROUPS];

/// What each kind of weight is multiplied by to become an integer.
const ROW_SCALE: f32 = CHANNEL_SCALE as f32;
const LINEAR_SCALE: f32 = ((1 << OUTPUT_SHIFT) / CHANNEL_SCALE) as f32;
const SQUARE_SCALE: f32 = ((1 << (OUTPUT_SHIFT + SQUARE_SHIFT)) / CHANNEL_SCALE.pow(2)) as f32;
const MAX_ROW_WEIGHT: f32 = i8::MAX as f32 / ROW_SCALE;
const CEILING: f32 = CHANNEL_CEILING as f32 / ROW_SCALE;

/// The learning rate is multiplied by this for each kind of weight. The head's weights are in
/// every position, and their slopes are large.
const ROW_RATE: f32 = 10.0;
const BIAS_RATE: f32 = 0.2;
const HEAD_RATE: f32 = 0.001;
/// Each use of a row shrinks it by this share of its rate.
const ROW_DECAY: f32 = 0.000_05;
/// Errors count up to 8 discs, so that a few blunders in the games do not steer the weights.
const MAX_ERROR: f32 = 8.0 / OUTPUT_DISCS as f32;

/// The ranges from which an untrained head is drawn. The squares' signs alternate.
const FIRST_BIASES: Range<f32> = 0.0..0.6;
const FIRST_LINEAR_WEIGHTS: Range<f32> = -0.003..0.003;
const FIRST_SQUARE_WEIGHTS: Range<f32> = 0.014..0.026;

const LOOKUPS: usize = SHAPE_COUNT * ROTATIONS;

#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct FloatRow(Channels);

#[derive(Clone, Copy, Zeroable)]
struct FloatHead {
    bias: Tied<f32>,
    linear: Tied<f32>,
    square: Tied<f32>,
}

/// A stored row, and for each group of channels the group of the row that feeds it.
#[derive(Clone, Copy, Zeroable)]
struct Lookup {
    row: u32,
    sources: [u8; GROUPS],
}

/// A position's inputs, resolved to stored rows.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Resolved {
    lookups: [Lookup; LOOKUPS],
    mobility: [usize; 2],
    empties: usize,
}

pub(super) struct Model {
    rows: LargeArray<FloatRow>,
    mobility: [[Tied<f32>; MOBILITIES]; 2],
    heads: [FloatHead; HEADS],
    /// For each pattern, twice its stored row, plus one if it is that row's mirror image.
    folded: Vec<u32>,
    /// By shape, by whether it is mirrored, and by rotation: a [`Lookup`]'s `sources`.
    sources: [[[[u8; GROUPS]; ROTATIONS]; 2]; SHAPE_COUNT],
    /// For each stored row, a factor on its rate.
    pub row_rates: Vec<f32>,
}

impl Model {
    /// Rows start at zero, so that a pattern never seen counts for nothing. The heads start alike
    /// in every phase and differ between channels, which lets the channels take on different jobs.
    pub fn untrained(random: &mut Random) -> io::Result<Model> {
        let mut model = Model::zeroed()?;
        let mut draw = |Range { start, end }: Range<f32>| -> Tied<f32> {
            random.random::<Tied<f32>>().map(|group| group.map(|unit| start + unit * (end - start)))
        };
        let sign = |lane: usize| if lane.is_multiple_of(2) { 1.0 } else { -1.0 };
        let square = draw(FIRST_SQUARE_WEIGHTS)
            .map(|group| std::array::from_fn(|lane| sign(lane) * group[lane]));
        model.heads.fill(FloatHead {
            bias: draw(FIRST_BIASES),
            linear: draw(FIRST_LINEAR_WEIGHTS),
            square,
        });
        Ok(model)
    }

    pub fn from_parameters(parameters: &Parameters) -> io::Result<Model> {
        let mut model = Model::zeroed()?;
        let float = |tied: Tied<i16>, scale: f32| {
            tied.map(|group| group.map(|weight| f32::from(weight) / scale))
        };
        for (row, stored) in model.rows.iter_mut().zip(parameters.rows.iter()) {
            row.0 = stored.map(|group| group.map(|weight| f32::from(weight) / ROW_SCALE));
        }
        model.mobility = parameters.mobility.map(|side| side.map(|tied| float(tied, ROW_SCALE)));
        model.heads = parameters.heads.map(|head| FloatHead {
            bias: float(head.bias, ROW_SCALE),
            linear: float(head.linear, LINEAR_SCALE),
            square: float(head.square, SQUARE_SCALE),
        });
        Ok(model)
    }

    pub fn to_parameters(&self, epochs: u32) -> Parameters<'static> {
        let integer = |tied: Tied<f32>, scale: f32| {
            tied.map(|group| group.map(|weight| (weight * scale).round() as i16))
        };
        let rows = folds().zip(self.rows.iter()).map(|(fold, FloatRow(row))| {
            std::array::from_fn(|group| {
                // A pattern that is its own mirror image must have a row that is, too.
                let twin = if fold.row == fold.mirrored_row {
                    moved_group(fold.mirror, group)
                } else {
                    group
                };
                std::array::from_fn(|lane| {
                    ((row[group][lane] + row[twin][lane]) / 2.0 * ROW_SCALE).round() as i8
                })
            })
        });
        Parameters {
            epochs,
            mobility: self.mobility.map(|side| side.map(|tied| integer(tied, ROW_SCALE))),
            heads: self.heads.map(|head| Head {
                bias: integer(head.bias, ROW_SCALE),
                linear: integer(head.linear, LINEAR_SCALE),
                square: integer(head.square, SQUARE_SCALE),
            }),
            rows: rows.collect(),
        }
    }

    fn zeroed() -> io::Result<Model> {
        let mut folded = vec![0; FIRST_ROWS[SHAPE_COUNT]];
        for (fold, stored) in folds().zip(0..) {
            folded[fold.mirrored_row] = 2 * stored + 1;
            folded[fold.row] = 2 * stored;
        }
        let mut sources = [[[[0; GROUPS]; ROTATIONS]; 2]; SHAPE_COUNT];
        for (shape, sources) in SHAPES.iter().zip(&mut sources) {
            for (turns, group) in
                (0..ROTATIONS).flat_map(|turns| (0..GROUPS).map(move |group| (turns, group)))
            {
                let target = moved_group(Symmetry::new(false, turns), group);
                sources[0][turns][target] = group as u8;
                sources[1][turns][target] = moved_group(shape.mirror, group) as u8;
            }
        }
        let rows = LargeArray::zeroed(folds().count())?;
        Ok(Model {
            row_rates: vec![1.0; rows.len()],
            rows,
            mobility: Zeroable::zeroed(),
            heads: Zeroable::zeroed(),
            folded,
            sources,
        })
    }

    /// Finds the rows of a position and starts loading them.
    #[inline(always)]
    pub fn resolve(&self, kernel: impl Kernel, inputs: &Inputs) -> Resolved {
        let mut lookups = [Lookup::zeroed(); LOOKUPS];
        for (index, lookup) in lookups.iter_mut().enumerate() {
            let (shape, turns) = (index / ROTATIONS, index % ROTATIONS);
            let folded = self.folded[FIRST_ROWS[shape] + inputs.pattern(shape, turns)];
            *lookup = Lookup {
                row: folded / 2,
                sources: self.sources[shape][folded as usize % 2][turns],
            };
            for cache_line in self.rows[lookup.row as usize].0.iter().step_by(2) {
                kernel.prefetch(cache_line);
            }
        }
        Resolved { lookups, mobility: inputs.mobility, empties: inputs.empties }
    }

    pub fn rows_of(position: &Resolved) -> impl Iterator<Item = usize> {
        position.lookups.iter().map(|lookup| lookup.row as usize)
    }

    #[inline(always)]
    fn channels(&self, position: &Resolved) -> Channels {
        let mut bias = self.heads[position.empties].bias;
        for (side, &mobility) in self.mobility.iter().zip(&position.mobility) {
            add_tied(&mut bias, &side[mobility], 1.0);
        }
        let mut channels: Channels = std::array::from_fn(|group| bias[group / ROTATIONS]);
        for lookup in &position.lookups {
            let FloatRow(row) = &self.rows[lookup.row as usize];
            for (sums, source) in channels.iter_mut().zip(lookup.sources) {
                add_scaled(sums, &row[usize::from(source) % GROUPS], 1.0);
            }
        }
        channels
    }

    /// Moves the weights toward giving a position the score `discs`. Returns the error before.
    #[inline(always)]
    pub fn learn(&mut self, position: &Resolved, discs: f32, rate: f32) -> f32 {
        let channels = self.channels(position);
        let head = &mut self.heads[position.empties];

        // The output, and its slope in every channel and in every weight of the head.
        let mut slopes: Channels = Zeroable::zeroed();
        let mut head_slopes = FloatHead::zeroed();
        let mut outputs = [0.0; GROUP_WIDTH];
        for group in 0..GROUPS {
            // The four corners share their weights, and so do the four edges.
            let kind = group / ROTATIONS;
            let (linear, square) = (head.linear[kind], head.square[kind]);
            for lane in 0..GROUP_WIDTH {
                let channel = channels[group][lane];
                let clipped = channel.clamp(0.0, CEILING);
                let active = if channel < CEILING { clipped } else { 0.0 };
                outputs[lane] += linear[lane] * channel + square[lane] * clipped * clipped;
                slopes[group][lane] = linear[lane] + 2.0 * square[lane] * active;
                head_slopes.bias[kind][lane] += slopes[group][lane];
                head_slopes.linear[kind][lane] += channel;
                head_slopes.square[kind][lane] += clipped * clipped;
            }
        }
        let error = outputs.iter().sum::<f32>() - discs / OUTPUT_DISCS as f32;
        let step = -rate * error.clamp(-MAX_ERROR, MAX_ERROR);

        add_tied(&mut head.linear, &head_slopes.linear, step * HEAD_RATE);
        add_tied(&mut head.square, &head_slopes.square, step * HEAD_RATE);
        add_tied(&mut head.bias, &head_slopes.bias, step * BIAS_RATE);
        for (side, &mobility) in self.mobility.iter_mut().zip(&position.mobility) {
            add_tied(&mut side[mobility], &head_slopes.bias, step * BIAS_RATE);
        }
        for lookup in &position.lookups {
            let row_rate = ROW_RATE * self.row_rates[lookup.row as usize];
            let (step, keep) = (step * row_rate, 1.0 - ROW_DECAY * rate * row_rate);
            let FloatRow(row) = &mut self.rows[lookup.row as usize];
            for (slopes, source) in slopes.iter().zip(lookup.sources) {
                let weights = &mut row[usize::from(source) % GROUPS];
                *weights = std::array::from_fn(|lane| {
                    storable(weights[lane] * keep + step * slopes[lane])
                });
            }
        }
        error * OUTPUT_DISCS as f32
    }
}

/// The nearest weight that fits a row. Unlike `clamp`, this compiles to two vector instructions.
#[inline(always)]
fn storable(weight: f32) -> f32 {
    let weight = if weight < MAX_ROW_WEIGHT { weight } else { MAX_ROW_WEIGHT };
    if weight > -MAX_ROW_WEIGHT { weight } else { -MAX_ROW_WEIGHT }
}

#[inline(always)]
fn add_tied(sums: &mut Tied<f32>, values: &Tied<f32>, factor: f32) {
    add_scaled(sums.as_flattened_mut(), values.as_flattened(), factor);
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * factor;
    }
}
