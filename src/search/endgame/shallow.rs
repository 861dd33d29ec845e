//! From 3 to 6 empties: ranking moves would cost more than it saves, so parity orders them.
//!
//! Parity ordering tries first the moves in a region with an odd number of empties, where the mover
//! can expect the last move too. The regions are the four quadrants.

use std::hint::select_unpredictable;

use super::last::{solve_one, solve_two};
use super::{NO_MOVE, QUADRANTS, SearchKernel, stability_cut};
use crate::board::{Bitboard, Board, COLUMN_A, COLUMN_H, CORNERS, Square, count};
use crate::search::worker::Worker;

/// Smaller endgames are solved as quickly as their stable discs are counted.
const MIN_STABILITY_EMPTIES: i32 = 5;

impl<K: SearchKernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn solve_shallow(&mut self, board: Board, moves: Bitboard, threshold: i32) -> i32 {
        let (empty, odd) = (board.empty_squares(), odd_quadrants(board));
        match board.empties() {
            6 => self.solve_by_parity::<6>(board, moves, odd, threshold),
            5 => self.solve_by_parity::<5>(board, moves, odd, threshold),
            4 => self.solve_by_parity::<4>(board, moves, odd, threshold),
            3 => self.solve_three(board, empty, odd, threshold),
            2 => solve_two(self.kernel, board, first_two(empty), threshold),
            1 => solve_one(self.kernel, board.mover, Square::first_of(empty)),
            _ => board.final_margin(),
        }
    }

    /// Compiled once for each number of empties, so that each has its own branch history.
    #[inline(always)]
    fn solve_by_parity<const EMPTIES: i32>(
        &mut self,
        mut board: Board,
        mut moves: Bitboard,
        odd: Bitboard,
        mut threshold: i32,
    ) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let mut sign = 1;
                if moves == 0 {
                    (board, threshold, sign) = (board.passed(), -threshold, -1);
                    moves = self.kernel.moves(board);
                    if moves == 0 {
                        return -board.final_margin();
                    }
                }
                if EMPTIES >= MIN_STABILITY_EMPTIES
                    && let Some(bound) = stability_cut(board, threshold)
                {
                    return sign * bound;
                }
                let empty = board.empty_squares();
                let lone = lone_squares(empty);
                let mut best = NO_MOVE;
                while moves != 0 {
                    let square =
                        Square::first_of(prefer(prefer(prefer(moves, odd), lone), CORNERS));
                    let child = self.kernel.play(board, square);
                    let odd = odd ^ QUADRANTS[square.index()];
                    let reply = match EMPTIES {
                        6 => self.solve_by_parity::<5>(
                            child,
                            self.kernel.moves(child),
                            odd,
                            -threshold,
                        ),
                        5 => self.solve_by_parity::<4>(
                            child,
                            self.kernel.moves(child),
                            odd,
                            -threshold,
                        ),
                        _ => self.solve_three(child, empty ^ square.bit(), odd, -threshold),
                    };
                    best = best.max(-reply);
                    // One hard-to-predict branch for both ways out of the loop, not two.
                    moves = select_unpredictable(best > threshold, 0, moves ^ square.bit());
                }
                sign * best
            },
        )
    }

    /// Trying three squares is cheaper than generating moves. They are passed down, and not read
    /// from each new board, so that the CPU can look them up while it still flips discs.
    #[inline(always)]
    fn solve_three(
        &mut self,
        mut board: Board,
        empty: Bitboard,
        odd: Bitboard,
        mut threshold: i32,
    ) -> i32 {
        self.nodes += 1;
        let first = Square::first_of(empty & odd);
        let [second, third] = first_two(empty ^ first.bit());
        for sign in [1, -1] {
            if let Some((score, nodes)) =
                self.kernel.try_three(board, [first, second, third], threshold)
            {
                self.nodes += nodes;
                return sign * score;
            }
            (board, threshold) = (board.passed(), -threshold);
        }
        board.final_margin()
    }
}

#[inline(always)]
fn first_two(set: Bitboard) -> [Square; 2] {
    [Square::first_of(set), Square::first_of(set & (set - 1))]
}

/// The wanted part of a set, or all of it if there is none.
#[inline(always)]
fn prefer(set: Bitboard, wanted: Bitboard) -> Bitboard {
    select_unpredictable(set & wanted == 0, set, set & wanted)
}

/// The squares with no empty neighbour.
#[inline(always)]
fn lone_squares(empty: Bitboard) -> Bitboard {
    let beside = (empty << 1) & !COLUMN_A | (empty >> 1) & !COLUMN_H;
    !(beside | (beside | empty) << 8 | (beside | empty) >> 8)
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
