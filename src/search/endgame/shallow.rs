//! The solver for 3 to 5 empties. Ranking would cost more than it saves, so parity orders moves.
//!
//! Parity ordering tries first the moves in a region with an odd number of empties, where the mover
//! can expect the last move too. The regions are the four quadrants. At 4 empties and fewer, a cut
//! by stable discs saves only about what it costs.

use std::hint::select_unpredictable;

use super::isolation::Isolation;
use super::last::{Two, solve_one, solve_two};
use super::{NO_MOVE, SearchKernel, stability_cut};
use crate::board::kernel::Loaded;
use crate::board::{Bitboard, Board, CORNERS, Square, count};
use crate::search::worker::{Part, Worker};

/// With fewer empties than this, solving is as quick as counting the stable discs.
const MIN_STABILITY_EMPTIES: i32 = 5;

/// The quadrant that each square lies in.
static QUADRANTS: [Bitboard; 64] = {
    let (mut quadrants, mut square) = ([0; 64], 0);
    while square < 64 {
        quadrants[square] = 0x0f0f_0f0f << (square & 0b100_100);
        square += 1;
    }
    quadrants
};

/// A board's empty squares. They are passed down, and not read from each new board, so that the CPU
/// can choose among them while it still flips discs.
#[derive(Clone, Copy)]
struct Empties {
    squares: Bitboard,
    /// The quadrants with an odd number of empties. Whoever moves in one can also move last there.
    odd: Bitboard,
}

impl Empties {
    #[inline(always)]
    fn of(board: Board) -> Empties {
        let (squares, mut odd) = (board.empty_squares(), 0);
        for corner in [0, 7, 56, 63] {
            odd |= QUADRANTS[corner] * (count(squares & QUADRANTS[corner]) as u64 & 1);
        }
        Empties { squares, odd }
    }

    #[inline(always)]
    fn without(self, square: Square) -> Empties {
        Empties { squares: self.squares ^ square.bit(), odd: self.odd ^ QUADRANTS[square.index()] }
    }
}

impl<K: SearchKernel> Worker<'_, K> {
    pub(super) fn solve_shallow(&mut self, board: Board, moves: Bitboard, threshold: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let (loaded, empties) = (Loaded::new(self.kernel, board), Empties::of(board));
                match board.empties() {
                    5 => self.solve_by_parity::<5>(loaded, moves, empties, threshold),
                    4 => self.solve_by_parity::<4>(loaded, moves, empties, threshold),
                    3 => self.solve_three(loaded, empties, threshold),
                    2 => solve_two(self.kernel, loaded, first_two(empties.squares), threshold),
                    1 => solve_one(self.kernel, loaded.mover, Square::first_of(empties.squares)),
                    _ => board.final_margin(),
                }
            },
        )
    }

    /// This is compiled once for each `EMPTIES`, so that the CPU predicts their branches apart.
    #[inline(always)]
    fn solve_by_parity<const EMPTIES: i32>(
        &mut self,
        mut board: Loaded<K>,
        mut moves: Bitboard,
        empties: Empties,
        mut threshold: i32,
    ) -> i32 {
        let kernel = self.kernel;
        kernel.enter(
            #[inline(always)]
            move || {
                self.count_nodes(if EMPTIES == 5 { Part::Five } else { Part::LastFour }, 1);
                let mut sign = 1;
                if moves == 0 {
                    (board, threshold, sign) = (board.passed(), -threshold, -1);
                    moves = kernel.moves_among(board, empties.squares);
                    if moves == 0 {
                        return -board.board().final_margin();
                    }
                }
                if EMPTIES >= MIN_STABILITY_EMPTIES
                    && let Some(bound) = stability_cut(kernel, board.board(), threshold)
                {
                    return sign * bound;
                }
                let lone = Isolation::of(empties.squares).lone;
                let mut best = NO_MOVE;
                while moves != 0 {
                    let square =
                        Square::first_of(prefer(prefer(prefer(moves, empties.odd), lone), CORNERS));
                    let child = board.played(kernel, square, kernel.loaded_flips(board, square));
                    let left = empties.without(square);
                    let reply = if EMPTIES == 5 {
                        let replies = kernel.moves_among(child, left.squares);
                        self.solve_by_parity::<4>(child, replies, left, -threshold)
                    } else {
                        self.solve_three(child, left, -threshold)
                    };
                    best = best.max(-reply);
                    if best > threshold {
                        break;
                    }
                    moves ^= square.bit();
                }
                sign * best
            },
        )
    }

    #[inline(always)]
    fn solve_three(&mut self, board: Loaded<K>, empties: Empties, threshold: i32) -> i32 {
        self.count_nodes(Part::LastFour, 1);
        match self.try_three(board, empties, threshold) {
            Some(score) => score,
            None => -self.solve_three_after_a_pass(board.board().passed(), empties, -threshold),
        }
    }

    #[inline(never)]
    fn solve_three_after_a_pass(&mut self, board: Board, empties: Empties, threshold: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let score = self.try_three(Loaded::new(self.kernel, board), empties, threshold);
                score.unwrap_or(board.final_margin())
            },
        )
    }

    #[inline(always)]
    fn try_three(&mut self, board: Loaded<K>, empties: Empties, threshold: i32) -> Option<i32> {
        let first = Square::first_of(empties.squares & empties.odd);
        let others = first_two(empties.squares ^ first.bit());
        let (score, nodes) = self.kernel.try_three(board, first, others, threshold)?;
        self.count_nodes(Part::LastFour, nodes);
        Some(score)
    }
}

#[inline(always)]
fn first_two(set: Bitboard) -> Two {
    (Square::first_of(set), Square::first_of(set & (set - 1)))
}

/// The squares of `set` that are `wanted`, or all of `set` if none is.
#[inline(always)]
fn prefer(set: Bitboard, wanted: Bitboard) -> Bitboard {
    select_unpredictable(set & wanted == 0, set, set & wanted)
}
