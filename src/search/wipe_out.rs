//! The scan for forced wipe-outs: lines on which one side loses every disc, whatever it plays.
//!
//! The side with few discs usually has the better position, so an evaluator likes it right up to
//! the move that takes them all, and ProbCut would skip that move. The scan asks no evaluator and
//! tries every defence, so what it finds is proven. Its positions cost a small part of a node each,
//! and are not counted. The idea of such a scan is from Takuto Yamana's Egaroucid.

use super::node::Node;
use crate::board::kernel::{Kernel, in_line_with};
use crate::board::{Bitboard, Board, CORNERS, Square, count, squares};
use crate::eval::MAX_SCORE;

/// The longest scan. Each move of the attacker makes it about ten times as large, so longer lines
/// are left to the search, whose nodes scan in their turn.
pub(super) const MAX_PLIES: i32 = 8;
/// A node scans if a side has at most this many discs, plus one for every two plies of the scan.
/// That covers nearly all wipe-outs in random games.
const ENDANGERED_DISCS: i32 = 5;
/// A deep node can afford more: it allows one more disc for every `DEPTH_PER_DISC` plies of depth.
const DEPTH_PER_DISC: i32 = 6;

/// How far a scan looks.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// The plies that are left. A pass of the attacker is free.
    plies: i32,
    /// The scan gives up on a defender with more discs than this, plus one for every two plies.
    discs: i32,
}

impl Reach {
    /// A scan that finds every wipe-out within `plies`, however many discs the defender has.
    pub fn complete(plies: i32) -> Reach {
        Reach { plies, discs: 64 }
    }

    /// A scan of `plies` that gives up on a defender who is not short of discs.
    #[inline(always)]
    pub fn usual(plies: i32) -> Reach {
        Reach { plies, discs: ENDANGERED_DISCS }
    }

    /// The scan that is worth its time at a node: as deep as the node on the principal variation,
    /// and about half as deep elsewhere.
    #[inline(always)]
    pub fn of(node: &Node) -> Reach {
        let depth = node.depth();
        let plies = if node.is_null_window() { 1 + depth / 2 } else { depth };
        Reach { plies: plies.min(MAX_PLIES), discs: ENDANGERED_DISCS + depth / DEPTH_PER_DISC }
    }

    #[inline(always)]
    fn less_a_ply(self) -> Reach {
        Reach { plies: self.plies - 1, ..self }
    }

    /// Whether a side with these discs could lose them all. A corner can never be flipped.
    #[inline(always)]
    fn endangers(self, discs: Bitboard) -> bool {
        self.plies > 0 && discs & CORNERS == 0 && count(discs) <= self.discs + self.plies / 2
    }
}

/// The mover's score, if either side can take every disc within reach.
#[inline(always)]
pub(super) fn scan(kernel: impl Kernel, board: Board, reach: Reach) -> Option<i32> {
    if winning_attack(kernel, board, reach).is_some() {
        Some(MAX_SCORE)
    } else {
        is_defenceless(kernel, board, reach).then_some(-MAX_SCORE)
    }
}

/// A move by which the mover takes every disc, at once or by force.
#[inline(always)]
pub(super) fn winning_attack(kernel: impl Kernel, board: Board, reach: Reach) -> Option<Square> {
    if !reach.endangers(board.opponent) {
        None
    } else if reach.plies <= 2 {
        wipe_out_in_one(kernel, board)
    } else {
        long_attack(kernel, board, reach)
    }
}

/// Whether the mover loses every disc, whatever it plays.
#[inline(always)]
fn is_defenceless(kernel: impl Kernel, board: Board, reach: Reach) -> bool {
    let reach = reach.less_a_ply();
    board.mover == 0 || reach.endangers(board.mover) && every_defence_fails(kernel, board, reach)
}

/// A move that flips all of the opponent's discs.
#[inline(always)]
fn wipe_out_in_one(kernel: impl Kernel, board: Board) -> Option<Square> {
    // Such a move is in line with every opposing disc, which is seldom true of any square.
    let mut candidates = board.empty_squares();
    for disc in squares(board.opponent) {
        candidates &= in_line_with(disc);
        if candidates == 0 {
            return None;
        }
    }
    while candidates != 0 && board.opponent != 0 {
        let square = Square::first_of(candidates);
        if kernel.flips(board, square) == board.opponent {
            return Some(square);
        }
        candidates ^= square.bit();
    }
    None
}

#[expect(clippy::manual_find, reason = "`find` would not be inlined into the kernel's code")]
fn long_attack(kernel: impl Kernel, board: Board, reach: Reach) -> Option<Square> {
    kernel.enter(
        #[inline(always)]
        move || {
            for square in squares(kernel.moves(board)) {
                if is_defenceless(kernel, kernel.play(board, square), reach.less_a_ply()) {
                    return Some(square);
                }
            }
            None
        },
    )
}

/// Whether every move loses all discs. `reach` is what the attacker has left after that move.
fn every_defence_fails(kernel: impl Kernel, board: Board, reach: Reach) -> bool {
    kernel.enter(
        #[inline(always)]
        move || {
            let moves = kernel.moves(board);
            if moves == 0 {
                return winning_attack(kernel, board.passed(), reach).is_some();
            }
            if moves & CORNERS != 0 {
                return false;
            }
            for square in squares(moves) {
                let child = kernel.play(board, square);
                let fails = winning_attack(kernel, child, reach).is_some()
                    || reach.plies > 1
                        && kernel.moves(child) == 0
                        && is_defenceless(kernel, child.passed(), reach);
                if !fails {
                    return false;
                }
            }
            true
        },
    )
}
