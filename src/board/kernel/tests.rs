//! Holds every kernel against the rules, spelled out square by square.

use rand::Rng;

use super::{Cpu, Kernel, with_kernel};
use crate::board::{Bitboard, Board, Square, count, squares};
use crate::testing::{random_board, seeded};

fn plain_flips(board: Board, square: Square) -> Bitboard {
    let mut flips = 0;
    for (across, along) in [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)] {
        let step = |from: Square| {
            let column = from.column().checked_add_signed(across)?;
            Square::new(column, from.row().checked_add_signed(along)?)
        };
        let mut run = 0;
        let mut next = step(square);
        while let Some(disc) = next.filter(|disc| board.opponent & disc.bit() != 0) {
            run |= disc.bit();
            next = step(disc);
        }
        if next.is_some_and(|closer| board.mover & closer.bit() != 0) {
            flips |= run;
        }
    }
    flips
}

fn check_against_the_rules(kernel: impl Kernel) {
    let mut random = seeded(1);
    for _ in 0..4000 {
        let empties = random.random_range(1..=60);
        let board = random_board(&mut random, empties);
        let mut legal = 0;
        for square in squares(board.empty_squares()) {
            let flips = plain_flips(board, square);
            assert_eq!(kernel.flips(board, square), flips, "{board:x?} {square:?}");
            legal |= if flips == 0 { 0 } else { square.bit() };

            let full = Board { mover: board.mover, opponent: !board.mover ^ square.bit() };
            let counts = [full, full.passed()].map(|board| count(plain_flips(board, square)));
            assert_eq!(kernel.last_flip_counts(kernel.load(full.mover), square), counts.into());
        }
        assert_eq!(kernel.moves(board), legal, "{board:x?}");

        // With most discs on one side, stability spreads far.
        let turned = board.mover & (random.random::<Bitboard>() | random.random::<Bitboard>());
        let board = Board { mover: board.mover ^ turned, opponent: board.opponent ^ turned };
        assert_eq!(
            kernel.stable_opponent_discs(board),
            board.stable_opponent_discs(),
            "{board:x?}"
        );
    }
}

#[test]
fn every_kernel_follows_the_rules() {
    for cpu in Cpu::supported() {
        with_kernel!(cpu, |kernel| check_against_the_rules(kernel));
    }
}
