use bytemuck::Zeroable;
use rand::{Rng, RngCore};

use super::*;
use crate::board::Symmetry;
use crate::board::kernel::{Cpu, Portable, with_kernel};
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

#[test]
fn kernels_agree_to_the_bit() {
    let mut random = seeded(8);
    for network in [&Network::new(&wild_parameters()).unwrap(), Network::built_in()] {
        for round in 0..3000 {
            let board = random_board(&mut random, round % 65);
            let expected = score(network, Portable, board);
            for cpu in Cpu::supported() {
                let result = with_kernel!(cpu, |kernel| score(network, kernel, board));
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
