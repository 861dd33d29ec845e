//! From 3 to 6 empties: ranking moves would cost more than it saves, so parity orders them.

use super::last::{solve_one, solve_two};
use super::{NO_MOVE, QUADRANTS, stability_cut};
use crate::board::{Bitboard, Board, COLUMN_A, COLUMN_H, CORNERS, Square, count};
use crate::eval::NetworkKernel;
use crate::search::worker::Worker;

impl<K: NetworkKernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn solve_shallow(&mut self, board: Board, moves: Bitboard, bar: i32) -> i32 {
        let odd = odd_quadrants(board);
        match board.empties() {
            6 => self.solve_by_parity::<6>(board, moves, odd, bar),
            5 => self.solve_by_parity::<5>(board, moves, odd, bar),
            4 => self.solve_by_parity::<4>(board, moves, odd, bar),
            3 => self.solve_by_parity::<3>(board, moves, odd, bar),
            2 => solve_two(self.kernel, board),
            1 => solve_one(self.kernel, board.mover, Square::first_of(board.empty_squares())),
            _ => board.final_margin(),
        }
    }

    #[inline(always)]
    fn solve_three(&mut self, mut board: Board, odd: Bitboard, mut bar: i32) -> i32 {
        self.nodes += 1;
        let empty = board.empty_squares();
        let first = Square::first_of(empty & odd);
        let rest = empty ^ first.bit();
        let squares = [first, Square::first_of(rest), Square::first_of(rest & (rest - 1))];
        for sign in [1, -1] {
            let flips = [
                self.kernel.flips(board, squares[0]),
                self.kernel.flips(board, squares[1]),
                self.kernel.flips(board, squares[2]),
            ];
            let mut legal = u64::from(flips[0] != 0)
                | u64::from(flips[1] != 0) << 1
                | u64::from(flips[2] != 0) << 2;
            if legal != 0 {
                let mut best = NO_MOVE;
                loop {
                    let index = (legal | 4).trailing_zeros() as usize;
                    legal &= legal - 1;
                    self.nodes += 1;
                    best = best
                        .max(-solve_two(self.kernel, board.played(squares[index], flips[index])));
                    if std::hint::select_unpredictable(best > bar, 0, legal) == 0 {
                        return sign * best;
                    }
                }
            }
            (board, bar) = (board.passed(), -bar);
        }
        board.final_margin()
    }

    /// Compiled once for each number of empties, so that each has its own branch history.
    #[inline(always)]
    fn solve_by_parity<const EMPTIES: i32>(
        &mut self,
        board: Board,
        moves: Bitboard,
        odd: Bitboard,
        bar: i32,
    ) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let (mut board, mut moves, mut bar, mut sign) = (board, moves, bar, 1);
                if moves == 0 {
                    (board, moves, bar, sign) =
                        (board.passed(), self.kernel.moves(board.passed()), -bar, -1);
                    if moves == 0 {
                        return -board.final_margin();
                    }
                }
                if EMPTIES >= 5
                    && EMPTIES >= knob!(STABMIN, 5)
                    && let Some(bound) = stability_cut(board, bar)
                {
                    return sign * bound;
                }
                let empty = board.empty_squares();
                let sides = (empty << 1) & !COLUMN_A | (empty >> 1) & !COLUMN_H;
                let lone = if EMPTIES >= 4 {
                    !(sides | (sides | empty) << 8 | (sides | empty) >> 8)
                } else {
                    0
                };
                let mut best = NO_MOVE;
                while moves != 0 {
                    let square = Square::first_of(if EMPTIES == 3 {
                        prefer(moves, odd)
                    } else {
                        prefer(prefer(prefer(moves, odd), lone), CORNERS)
                    });
                    moves ^= square.bit();
                    let child = self.kernel.play(board, square);
                    let odd = odd ^ QUADRANTS[square.index()];
                    let reply = match EMPTIES {
                        6 => self.solve_by_parity::<5>(child, self.kernel.moves(child), odd, -bar),
                        5 => self.solve_by_parity::<4>(child, self.kernel.moves(child), odd, -bar),
                        4 => self.solve_three(child, odd, -bar),
                        _ => {
                            self.nodes += 1;
                            solve_two(self.kernel, child)
                        }
                    };
                    best = best.max(-reply);
                    moves = std::hint::select_unpredictable(best > bar, 0, moves);
                }
                sign * best
            },
        )
    }
}

/// The wanted part of a set, or all of it if there is none.
#[inline(always)]
fn prefer(set: Bitboard, wanted: Bitboard) -> Bitboard {
    std::hint::select_unpredictable(set & wanted == 0, set, set & wanted)
}

/// The quadrants with an odd number of empties. Whoever moves in one can also move last there.
#[inline(always)]
fn odd_quadrants(board: Board) -> Bitboard {
    let mut odd = 0;
    for corner in [0, 7, 56, 63] {
        odd |= QUADRANTS[corner] * (count(board.empty_squares() & QUADRANTS[corner]) as u64 & 1);
    }
    odd
}
