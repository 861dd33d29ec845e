use std::collections::HashMap;

use bytemuck::Zeroable;
use rand::{Rng, RngCore};

use super::*;
use crate::board::Symmetry;
use crate::board::kernel::{Cpu, Kernel, Portable, with_kernel};
use crate::testing::{random_board, seeded};

/// Weights over the whole range of their types, so that every sum wraps somewhere.
fn wild_parameters() -> Parameters<'static> {
    let mut random = seeded(7);
    let mut rows = vec![Zeroable::zeroed(); folds().count()];
    random.fill_bytes(bytemuck::cast_slice_mut(&mut rows));
    let mut heads = [Head::zeroed(); HEADS];
    random.fill_bytes(bytemuck::cast_slice_mut(&mut heads));
    Parameters { epochs: 3, mobility: random.random(), heads, rows: rows.into() }
}

fn score(network: &Network, kernel: impl NetworkKernel, board: Board) -> i32 {
    network.evaluate(kernel, board, kernel.moves(board))
}

/// The network as `docs/training.md` describes it, straight from the stored rows.
struct PlainNetwork<'a> {
    parameters: &'a Parameters<'a>,
    /// For each pattern, its stored row, and the symmetry that turns that row into the pattern's.
    rows: HashMap<usize, (usize, Symmetry)>,
    reader: PatternReader,
}

impl PlainNetwork<'_> {
    fn new<'a>(parameters: &'a Parameters) -> PlainNetwork<'a> {
        let both = |(stored, fold): (usize, layout::Fold)| {
            [
                (fold.mirrored_row, (stored, fold.mirror)),
                (fold.row, (stored, Symmetry::new(false, 0))),
            ]
        };
        let rows = folds().enumerate().flat_map(both).collect();
        PlainNetwork { parameters, rows, reader: PatternReader::new() }
    }

    fn channel(&self, inputs: &Inputs, group: usize, lane: usize) -> i16 {
        let Parameters { heads, mobility, rows, .. } = self.parameters;
        let biases = [0, 1].map(|side| mobility[side][inputs.mobility[side]]);
        let biases = biases.into_iter().chain([heads[inputs.empties].bias]);
        let mut sum: i64 = biases.map(|bias| i64::from(bias[group / 4][lane])).sum();
        for (shape, first_row) in FIRST_ROWS[..SHAPE_COUNT].iter().enumerate() {
            for turns in 0..ROTATIONS {
                let (stored, mirror) = self.rows[&(first_row + inputs.pattern(shape, turns))];
                let turned_back = moved_group(Symmetry::new(false, ROTATIONS - turns), group);
                sum += i64::from(rows[stored][moved_group(mirror, turned_back)][lane]);
            }
        }
        sum as i16
    }

    fn score(&self, board: Board) -> i32 {
        let inputs = self.reader.read(Portable, board, Portable.moves(board));
        let head = self.parameters.heads[inputs.empties];
        let mut output = 0;
        for (group, lane) in
            (0..GROUPS * GROUP_WIDTH).map(|it| (it / GROUP_WIDTH, it % GROUP_WIDTH))
        {
            let channel = self.channel(&inputs, group, lane);
            let square = i64::from(channel.clamp(0, CHANNEL_CEILING)).pow(2) >> SQUARE_SHIFT;
            output += i64::from(channel) * i64::from(head.linear[group / 4][lane])
                + square * i64::from(head.square[group / 4][lane]);
        }
        ((i64::from(output as i32) * i64::from(OUTPUT_DISCS * DISC)) >> OUTPUT_SHIFT) as i32
    }
}

#[test]
fn every_kernel_agrees_with_plain_arithmetic_to_the_bit() {
    let mut random = seeded(8);
    for parameters in [wild_parameters(), Parameters::from_bytes(BUILT_IN).unwrap()] {
        let (network, plain) = (Network::new(&parameters).unwrap(), PlainNetwork::new(&parameters));
        for round in 0..1300 {
            let board = random_board(&mut random, round % 65);
            let expected = plain.score(board);
            for cpu in Cpu::supported() {
                let result = with_kernel!(cpu, |kernel| score(&network, kernel, board));
                assert_eq!(result, expected, "{cpu:?} {board:x?}");
            }
        }
    }
}

#[test]
fn symmetric_positions_score_the_same() {
    let mut random = seeded(9);
    for round in 0..600 {
        let board = random_board(&mut random, round % 60);
        let scores =
            Symmetry::all().map(|turn| score(Network::built_in(), Portable, turn.board(board)));
        let scores: Vec<i32> = scores.collect();
        assert_eq!(scores, [scores[0]; 8], "{board:x?}");
    }
}

#[test]
fn a_weights_file_reads_back_and_any_damage_is_named() {
    let parameters = wild_parameters();
    let bytes = parameters.to_bytes();
    assert!(Parameters::from_bytes(&bytes).unwrap() == parameters);

    let error = |bytes: &[u8]| Parameters::from_bytes(bytes).err().unwrap().to_string();
    let changed = |index: usize| {
        let mut bytes = bytes.clone();
        bytes[index] ^= 2;
        error(&bytes)
    };
    assert!(changed(0).contains("not an outflank weights file"));
    assert!(changed(MAGIC.len()).contains("version 3"));
    assert!(changed(bytes.len() / 2).contains("checksum"));
    assert!(error(&[&bytes[..], b"x"].concat()).contains("follow"));
    for length in [MAGIC.len(), 100, bytes.len() / 2, bytes.len() - 1] {
        assert!(error(&bytes[..length]).contains("cut short"));
    }
}
