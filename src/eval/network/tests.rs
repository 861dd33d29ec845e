use std::collections::HashMap;

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use rand::RngCore;

use super::file::BUILT_IN;
use super::layout::*;
use super::shapes::View;
use super::*;
use crate::board::kernel::{Cpu, Kernel, Portable, with_kernel};
use crate::board::{Position, Square, Symmetry};
use crate::eval::fitted::Calibration;
use crate::testing::{random_board, seeded};
use crate::util::random::Random;

/// Small, but with every view, two slices, two blocks of hidden units and three phases.
pub(crate) const EVERY_FEATURE: &str = r#"
width = 128
hidden = 32
phases = [20, 40]
discs = ["a1 b1 a2 b2", "c1 d1 e1 f1", "a1 b2 c3", "d4", "b3 c2"]
taken = ["a1 b1 c1 a2 a3"]
moves = ["d1 e1 d2 e2"]
replies = ["a1 h1"]
everything = ["b1 a2 b2"]
"#;

fn noise<T: Pod>(count: usize, random: &mut Random) -> Vec<T> {
    let mut values = vec![Zeroable::zeroed(); count];
    random.fill_bytes(cast_slice_mut(&mut values));
    values
}

/// Weights over their whole range, so that every sum wraps somewhere.
fn wild(architecture: Architecture) -> Parameters<'static> {
    let random = &mut seeded(7);
    let mut rows: Vec<Slice<i8>> = noise(architecture.stored_slices(), random);
    let spare_bits = 8 - architecture.precision as u8;
    cast_slice_mut::<_, i8>(&mut rows).iter_mut().for_each(|weight| *weight >>= spare_bits);
    Parameters {
        epochs: 3,
        calibration: Calibration::default(),
        mobility: noise(architecture.slices(), random),
        heads: (0..HEADS).map(|_| noise(architecture.head_roles().len(), random)).collect(),
        rows: rows.into(),
        architecture,
    }
}

fn every_feature() -> Architecture {
    Architecture::parse(EVERY_FEATURE).unwrap()
}

fn score(network: &Network, kernel: impl NetworkKernel, board: Board) -> i32 {
    network.evaluate(kernel, board, kernel.moves(board))
}

/// The network as `docs/training.md` describes it, straight from the squares and the stored rows.
struct PlainNetwork<'a> {
    parameters: &'a Parameters<'a>,
    /// For each shape, phase and pattern: the stored row, and the symmetry to apply to that row.
    rows: HashMap<[usize; 3], (&'a [Slice<i8>], Symmetry)>,
}

fn plain_pattern(shape: &Shape, board: Board, turns: usize) -> usize {
    let sets = [board.mover, board.opponent, Portable.moves(board), Portable.moves(board.passed())];
    let digit = |square: Square| {
        let [own, other, may_move, may_reply] = sets.map(|set| usize::from(set & square.bit() > 0));
        match shape.view {
            View::Discs => own + 2 * other,
            View::Taken => own + other,
            View::Moves => may_move + 2 * (own + other),
            View::Replies => may_reply + 2 * (own + other),
            View::Everything => may_move + 2 * may_reply + 4 * own + 5 * other,
        }
    };
    let turn = Symmetry::new(false, turns);
    shape.places().map(|(square, place)| digit(turn.square(square)) * usize::from(place)).sum()
}

impl PlainNetwork<'_> {
    fn new<'a>(parameters: &'a Parameters) -> PlainNetwork<'a> {
        let architecture = &parameters.architecture;
        let (mut stored, mut rows) =
            (parameters.rows.chunks(architecture.slices()), HashMap::new());
        for (index, shape) in architecture.shapes().iter().enumerate() {
            for phase in 0..architecture.phases() {
                for (fold, row) in shape.folds().iter().zip(&mut stored) {
                    rows.insert([index, phase, fold.mirrored], (row, shape.mirror));
                    rows.insert([index, phase, fold.pattern], (row, Symmetry::new(false, 0)));
                }
            }
        }
        PlainNetwork { parameters, rows }
    }

    fn channels(&self, board: Board, slice: usize) -> Slice<i16> {
        let Parameters { architecture, heads, mobility, .. } = self.parameters;
        let empties = board.empties() as usize % HEADS;
        let mut channels = Slice::<i16>::zeroed();
        let mut add = |weight: &dyn Fn(usize, usize) -> i16| {
            for (group, channels) in channels.iter_mut().enumerate() {
                for (lane, channel) in channels.iter_mut().enumerate() {
                    *channel = channel.wrapping_add(weight(group, lane));
                }
            }
        };
        add(&|group, lane| heads[empties][slice][tied(group, lane)]);
        for (biases, side) in mobility[slice].iter().zip([board, board.passed()]) {
            let moves = (Portable.moves(side).count_ones() as usize).min(MOBILITIES - 1);
            add(&|group, lane| biases[moves][tied(group, lane)]);
        }
        for (index, shape) in architecture.shapes().iter().enumerate() {
            for turns in 0..ROTATIONS {
                let pattern = plain_pattern(shape, board, turns);
                let (row, mirror) = self.rows[&[index, architecture.phase(empties), pattern]];
                let back = Symmetry::new(false, ROTATIONS - turns);
                add(&|group, lane| {
                    row[slice][moved_group(mirror, moved_group(back, group))][lane].into()
                });
            }
        }
        channels
    }

    fn score(&self, board: Board) -> i32 {
        let Parameters { architecture, heads, .. } = self.parameters;
        let (head, slices) = (&heads[board.empties() as usize % HEADS], architecture.slices());
        let (mut output, mut features) = (0_i64, Vec::new());
        for slice in 0..slices {
            let [mut sums, mut squared_sums] = [[0_i16; BLOCK]; 2];
            for (group, channels) in self.channels(board, slice).into_iter().enumerate() {
                for (lane, channel) in channels.into_iter().enumerate() {
                    let place = tied(group, lane);
                    let square =
                        i64::from(channel.clamp(0, CHANNEL_CEILING)).pow(2) >> SQUARE_SHIFT;
                    output += i64::from(channel) * i64::from(head[slices + slice][place])
                        + square * i64::from(head[2 * slices + slice][place]);
                    sums[place] = sums[place].wrapping_add(channel);
                    squared_sums[place] += (square >> FEATURE_SHIFT) as i16;
                }
            }
            features.extend(sums.into_iter().chain(squared_sums).map(i64::from));
        }
        for units in head[3 * slices..].chunks(features.len() + 2) {
            let (inputs, [biases, outputs]) = units.split_last_chunk().unwrap();
            for unit in 0..BLOCK {
                let products = features.iter().zip(inputs).map(|(it, by)| it * i64::from(by[unit]));
                let input =
                    (products.sum::<i64>() as i32 >> HIDDEN_SHIFT) + i32::from(biases[unit]);
                output += i64::from(input.max(0)) * i64::from(outputs[unit]);
            }
        }
        ((i64::from(output as i32) * i64::from(OUTPUT_DISCS * DISC)) >> OUTPUT_SHIFT) as i32
    }
}

/// A channel's place in a block.
fn tied(group: usize, lane: usize) -> usize {
    group / 4 * GROUP_WIDTH + lane
}

#[test]
fn every_kernel_agrees_with_plain_arithmetic_to_the_bit() {
    let mut random = seeded(8);
    for parameters in [wild(Architecture::first()), wild(every_feature()), Parameters::built_in()] {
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
fn the_last_pattern_of_the_largest_architecture_has_its_row() {
    let shapes = ["'a1 b1 c1 d1 e1 f1 g1 h1 a2 b2 c2 d2 e2 f2 g2 h2'"; MAX_SHAPES].join(", ");
    let parameters = wild(Architecture::parse(&format!("width = 64\ntaken = [{shapes}]")).unwrap());
    let (network, board) = (Network::new(&parameters).unwrap(), random_board(&mut seeded(6), 1));
    assert_eq!(score(&network, Portable, board), PlainNetwork::new(&parameters).score(board));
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
fn the_built_in_weights_are_whole() {
    assert!(Parameters::from_bytes(BUILT_IN).unwrap().to_bytes() == BUILT_IN);
}

#[test]
fn a_weights_file_reads_back_and_any_damage_is_named() {
    let parameters = wild(every_feature());
    let bytes = parameters.to_bytes();
    assert!(Parameters::from_bytes(&bytes).unwrap() == parameters);

    let error = |bytes: &[u8]| Network::from_bytes(bytes).err().unwrap().to_string();
    let changed = |index: usize| {
        let mut bytes = bytes.clone();
        bytes[index] ^= 4;
        error(&bytes)
    };
    assert!(changed(0).contains("not an outflank weights file"));
    assert!(changed(MAGIC.len()).contains("version 7"));
    assert!(changed(MAGIC.len() + 12).contains("the architecture"));
    assert!(changed(bytes.len() / 2).contains("checksum"));
    assert!(error(&[&bytes[..], b"x"].concat()).contains("follow"));
    for length in [MAGIC.len(), 100, bytes.len() / 2, bytes.len() - 1] {
        assert!(error(&bytes[..length]).contains("cut short"));
    }

    let mut too_large = parameters.clone();
    too_large.rows.to_mut()[5][0][0] = i8::MAX;
    assert!(error(&too_large.to_bytes()).contains("more bits than stated"));
    let mut no_margins = parameters;
    no_margins.calibration.margins = Some(Zeroable::zeroed());
    assert!(error(&no_margins.to_bytes()).contains("out of range"));
}

#[test]
fn an_architecture_reads_back_and_a_bad_one_is_refused_by_its_key() {
    assert_eq!(Architecture::parse(&every_feature().to_string()), Ok(every_feature()));
    for (text, cause) in [
        ("width = 64", "from 1 to 16 shapes"),
        ("width = 65\ndiscs = ['a1']", "width: expected a multiple of 64"),
        ("width = 64\nhidden = 8\ndiscs = ['a1']", "hidden: expected a multiple of 16"),
        ("width = 64\nphases = [30, 20]\ndiscs = ['a1']", "phases: expected"),
        ("width = 64\ndiscs = ['a1 b1']", "discs: `a1 b1` is not its own mirror image"),
        ("width = 64\nmoves = ['a1 a1']", "moves: `a1 a1` must name some squares, each once"),
        ("width = 64\ntaken = ['a9']", "taken: `a9` names something that is no square"),
        ("width = 64\neverything = ['a1 b1 c1 d1 e1 f1 g1 h1']", "has too many squares"),
        ("width = 64\ndisks = ['a1']", "line 2"),
    ] {
        let error = Architecture::parse(text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

/// The scores of every tenth position of the game in which each side takes its first move.
fn scores_along_a_game(network: &Network) -> Vec<i32> {
    let first_moves = |position: &Position| position.play(position.legal_moves().next()?);
    let positions = std::iter::successors(Some(Position::START), first_moves);
    positions.step_by(10).map(|it| score(network, Portable, it.board())).collect()
}

/// A whole file has 7 MB, so the fixture holds only the first of its rows, which then repeat.
pub(crate) fn version_1_file() -> Vec<u8> {
    const BYTES_BEFORE_ROWS: usize = 7704;
    const ROW_BYTES: usize = 110_727 * 64;
    let abridged = include_bytes!("../../../tests/fixtures/version1.weights-abridged");
    let (body, checksum) = abridged.split_last_chunk::<4>().unwrap();
    let (start, rows) = body.split_at(BYTES_BEFORE_ROWS);
    start.iter().chain(rows.iter().cycle().take(ROW_BYTES)).chain(checksum).copied().collect()
}

#[test]
fn a_network_of_format_version_1_still_opens_and_scores_alike() {
    let network = Network::from_bytes(&version_1_file()).unwrap();
    assert_eq!(scores_along_a_game(&network), [-1486, -2868, -2198, -1132, -3718, -859, -1358]);
}

#[test]
fn a_network_of_format_version_2_still_opens_whole_and_borrows_the_move_ranking() {
    let bytes = include_bytes!("../../../tests/fixtures/version2.weights");
    let (network, built_in) = (Network::from_bytes(bytes).unwrap(), &Network::built_in().fitted);
    assert_eq!(scores_along_a_game(&network), [-115, -1476, -1854, -2062, -1415, -744, 1128]);
    assert!(network.fitted.biases != built_in.biases && network.fitted.margins != built_in.margins);
    assert!(network.fitted.ordering == built_in.ordering);

    let mut parameters = Parameters::from_bytes(bytes).unwrap();
    let rewritten = parameters.to_bytes();
    assert_eq!(rewritten[MAGIC.len()], 3);
    parameters.calibration.ordering = None;
    assert!(Parameters::from_bytes(&rewritten).unwrap() == parameters);
}

#[test]
fn a_network_of_format_version_3_still_opens_with_all_that_was_fitted_to_it() {
    let bytes = include_bytes!("../../../tests/fixtures/version3.weights");
    let (network, built_in) = (Network::from_bytes(bytes).unwrap(), &Network::built_in().fitted);
    assert_eq!(scores_along_a_game(&network), [-115, -1476, -1854, -2062, -1415, -744, 1128]);
    assert!(network.fitted.biases != built_in.biases && network.fitted.margins != built_in.margins);
    assert!(network.fitted.ordering != built_in.ordering);
}

#[test]
fn the_static_bias_is_that_of_the_built_in_network_alone() {
    let of_static = |evaluator: crate::Evaluator| evaluator.weights().fitted().biases.of_static;
    let own = Parameters::built_in().calibration.biases.unwrap().of_static;
    assert_ne!(own, [0; 65]);
    assert_eq!(of_static(crate::Evaluator::network()), own);
    assert_eq!(of_static(crate::Evaluator::classic()), [0; 65]);
    assert_eq!(completed(&Calibration::default()).biases.of_static, [0; 65]);
}
